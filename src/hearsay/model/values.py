"""Comparing a default as a text gives it with the one that code or documentation gives."""

import re

NOTHING = ("none", "null", "undefined")
SWITCHES = {"true": True, "on": True, "enabled": True, "false": False, "off": False, "disabled": False}


def same_value(claimed: str, actual: str) -> bool | None:
    """None where the two cannot be compared: None often stands for a default that is worked out later."""
    first, second = (text.strip("`'\" ").lower() for text in (claimed, actual))
    if first == second or (first in NOTHING and second in NOTHING):
        return True
    if second in NOTHING:
        return None
    if first in SWITCHES and second in SWITCHES:
        return SWITCHES[first] == SWITCHES[second]
    if (one := _number(first)) is not None and (other := _number(second)) is not None:
        return one == other or (False if other > 0 or (one > 0 and other == 0) else None)
    is_text = actual.strip("`")[:1] in "'\""
    if is_text and claimed.strip("`")[:1] in "'\"" and second:
        return re.sub(r"[-_]", "", first) == re.sub(r"[-_]", "", second)
    return False if first in NOTHING and (_number(second) or 0) > 0 else None


def _number(text: str) -> float | None:
    return float(re.sub("[_,]", "", text)) if re.fullmatch(r"-?\d[\d_,]*(?:\.\d+)?", text) else None

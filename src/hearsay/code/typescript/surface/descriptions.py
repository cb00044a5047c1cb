"""The comment that documents the declaration at a line."""

import re


def documentation_above(source: str, line: int) -> str:
    above = "\n".join(source.split("\n")[: line - 1]).rstrip()
    if not above.endswith("*/") or (start := above.rfind("/**")) < 0:
        return ""
    return re.sub(r"(?m)^[ \t]*\* ?", "", above[start + 3 : -2]).strip()

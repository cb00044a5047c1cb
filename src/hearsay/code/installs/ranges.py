"""The range of a dependency in which no use was found to fail, and the edit that writes it into the manifest."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hearsay.code.engine import probe
from hearsay.code.history import Boundary
from hearsay.code.installs.faults import Fault
from hearsay.code.model import is_absent
from hearsay.code.releases.environment import Environment
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.findings import Edit
from hearsay.model.versions import numbers
from hearsay.project.formats.facts import Declared


class Ends(NamedTuple):
    """Each is a release in which the uses hold."""

    floor: str | None
    last: str | None
    first_broken: str | None = None  # the release after the last, where that is known to fail


def ends_of(boundaries: Sequence[Boundary | None], versions: Sequence[str]) -> Ends | None:
    """`versions` has the oldest first."""
    found = [each for each in boundaries if each]
    floor = max((each.version for each in found if each.is_later), key=numbers, default=None)
    last = min((each for each in found if not each.is_later), key=lambda each: numbers(each.version), default=None)
    if len(found) < len(boundaries) or (floor and last and numbers(floor) > numbers(last.version)):
        return None
    later = [each for each in versions if last and last.is_exact and numbers(each) > numbers(last.version)]
    return Ends(floor, last.version if last else None, later[0] if later else None)


async def holds_at(ends: Ends, faults: Sequence[Fault], environment: Environment) -> bool:
    for version in filter(None, ends[:2]):
        for use in dict.fromkeys(fault.use for fault in faults):
            if is_absent(await probe(use, faults[0].broken.package, version, environment)):
                return False
    return True


def narrowed(wanted: str, ends: Ends, ecosystem: str) -> str | None:
    """None if the range is of a form that is not rewritten, or allows neither end."""
    admits = ECOSYSTEMS[ecosystem].scheme.range(wanted) if wanted else None
    if "|" in wanted or " - " in wanted or (admits and not all(map(admits, filter(None, ends[:2])))):
        return None
    parts = re.findall(r"([<>=!~^]*)\s*([\w.*]+)", wanted)
    if not all(sign in (">", ">=", "<", "<=", "!=", "^", "~", "~=") for sign, _ in parts):
        return None
    if ends.floor:
        raised = [
            (">=" if sign == ">" else sign, _as_long(ends.floor, sign, number))
            for sign, number in parts
            if sign[0] in ">^~"
        ]
        parts = [*(raised or [(">=", ends.floor)]), *(each for each in parts if each[0][0] in "<!")]
    if ends.last:
        short = re.sub(r"(?:\.0)+$", "", ends.first_broken or "")
        parts = [*(each for each in parts if each[0][0] != "<"), ("<", short) if short else ("<=", ends.last)]
    return ("," if ecosystem == "pypi" else " ").join(sign + number for sign, number in parts)


def _as_long(floor: str, sign: str, number: str) -> str:
    """After `~=`, the number of parts says where the range ends."""
    length = number.count(".") + 1
    is_longer = sign == "~=" and any(numbers(floor)[length:])
    return f"{number},>={floor}" if is_longer else ".".join(floor.split(".")[:length]) if sign == "~=" else floor


def edit_for(line_number: int, line: str, declared: Declared, new: str) -> Edit | None:
    """`line` is the manifest's, which holds the requirement."""
    name = re.escape(declared.alias or declared.name)
    spaced = r"\s*".join(map(re.escape, (declared.wanted or "").replace(" ", "")))
    if declared.wanted:
        found = re.search(
            rf"(?i)(?<![\w.-]){name}(?![\w.-])(?:\[[^\]]*\])?[\s\"':=(]*?(?:\{{.*?version\W+?)?({spaced})(?![\w.])",
            line,
        )
    else:
        found = re.search(
            rf"(?i)(?<![\w.-]){name}(?:\[[^\]]*\])?(?:(?:\"\s*:|\s*=)\s*\")?((?<=\")\*|(?=[\"']\s*(?:[,\]#]|$)|\s*[;#]|\s*$))",
            line,
        )
    return Edit(line_number, found.start(1) + 1, found[1], new) if found else None

"""pip's requirements files, and the requirement strings that other Python formats hold."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from hearsay.model.patterns import pattern
from hearsay.project.formats.facts import Declared, Facts

REQUIREMENT = pattern(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:(@).*|\(?([<>=!~][^;()]*)?\)?\s*(?:;.*)?)")
EXACT = pattern(r"={2,3}v?(\d[\w.+!-]*)")
INCLUDE = pattern(r"(-r|--requirement|-c|--constraint)[\s=]*(\S+)")
OWN_INDEX = pattern(r"(?m)^\s*(?:-[if]|--(?:extra-)?index-url|--find-links|--no-index)\b")
EGG = pattern(r"[#&]egg=([\w.-]+)")


def declared(requirements: Iterable[object]) -> list[Declared]:
    """Whatever is not a requirement is passed over."""
    found = []
    for each in requirements:
        if isinstance(each, str) and (parts := REQUIREMENT.fullmatch(each)):
            wanted = "".join((parts[3] or "").split())
            exact = EXACT.fullmatch(wanted)
            found.append(Declared(parts[1], exact[1] if exact else wanted or None, bool(exact), bool(parts[2])))
    return found


def parse(text: str) -> Facts:
    joined = re.sub(r"\\\r?\n", " ", text)
    lines = [re.split(r"(?:^|\s)#|\s--[a-z]", line.strip(), maxsplit=1)[0] for line in joined.splitlines()]
    own = declared(lines) + [Declared(name, is_local=True) for line in lines for name in EGG.findall(line)]
    if OWN_INDEX.search(text):
        own = [replace(each, is_local=True) for each in own]
    included = [found.groups() for line in lines if (found := INCLUDE.fullmatch(line.strip()))]
    return Facts(
        ecosystem="pypi",
        declared=tuple(own),
        includes=tuple(path for flag, path in included if flag in ("-r", "--requirement")),
        constraints=tuple(path for flag, path in included if flag in ("-c", "--constraint")),
    )

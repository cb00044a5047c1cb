"""pip's requirements files, and the requirement strings that other Python formats hold."""

import re
from collections.abc import Iterable

from hearsay.model.patterns import pattern
from hearsay.project.formats.facts import LOCAL, Declared, Facts, host_of

# Most lines are plain pins, and reading those with `packaging` would double the time to start.
PLAIN_PIN = pattern(r"([A-Za-z0-9][\w.-]*)==(\d+(?:\.\d+)*)")
EXACT = pattern(r"={2,3}v?(\d[\w.+!-]*)")
WANTED = pattern(r"[<>=!~][^;()]*")
INCLUDE = pattern(r"(-r|--requirement|-c|--constraint)[\s=]*(\S+)")
INDEX = pattern(r"(?m)^\s*(?:(?:-[if]|--(?:extra-)?index-url|--find-links)[\s=]*(\S+)|--no-index)")
EGG = pattern(r"[#&]egg=([\w.-]+)")
PATH_OR_URL = pattern(r"(?:-e|--editable)\b|[./]|[\w+]+://")


def declared(requirements: Iterable[object], group: str = "") -> list[Declared]:
    """Whatever is not a requirement is passed over."""
    found = (_declared(each.strip(), group) for each in requirements if isinstance(each, str) and each.strip())
    return list(filter(None, found))


def _declared(line: str, group: str) -> Declared | None:
    if pin := PLAIN_PIN.fullmatch(line):
        return Declared(pin[1], pin[2], is_exact=True, group=group)
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        requirement = Requirement(line)
    except InvalidRequirement:
        return None
    written = WANTED.search(line) if requirement.specifier else None  # in the author's order
    wanted = "".join(written[0].split()) if written else None
    exact = EXACT.fullmatch(wanted or "")
    return Declared(
        requirement.name,
        exact[1] if exact else wanted,
        is_exact=bool(exact),
        is_local=bool(requirement.url),
        group=group,
        marker=str(requirement.marker or ""),
        extras=tuple(sorted(requirement.extras)),
    )


def indexes_in(text: str) -> list[str]:
    return [host_of(url) or LOCAL for url in INDEX.findall(text)]


def parse(text: str) -> Facts:
    joined = re.sub(r"\\\r?\n", " ", text)
    lines = [re.split(r"(?:^|\s)#|\s--[a-z]", line.strip(), maxsplit=1)[0] for line in joined.splitlines()]
    own = declared(lines) + [Declared(name, is_local=True) for line in lines for name in EGG.findall(line)]
    included = [found.groups() for line in lines if (found := INCLUDE.fullmatch(line.strip()))]
    return Facts(
        ecosystem="pypi",
        declared=tuple(own),
        includes=tuple(path for flag, path in included if flag in ("-r", "--requirement")),
        constraints=tuple(path for flag, path in included if flag in ("-c", "--constraint")),
        indexes=tuple(indexes_in(text)),
        is_whole=not any(map(PATH_OR_URL.match, lines)),
    )

"""A package as a command or a manifest names it."""

import re
from typing import NamedTuple

from hearsay.model.claims import Naming
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.patterns import pattern
from hearsay.model.words import FILE, is_placeholder

PYTHON = pattern(
    r"([A-Za-z0-9][\w.-]*)\s*(?:\[([\w\s,.-]*)\])?\s*(?:@(?=[\d^~<>=]|latest))?\s*\(?"
    r"([<>=!~^\d][\w.*+!<>=~^,\s-]*|latest)?\)?\s*(?:;.*)?"
)
AT_VERSION = pattern(r"(@?[\w][\w./~-]*?)(?:@(.+))?")
NPM_RANGE = pattern(r"[\^~<>=v\s]*\d[\w.*+<>=^~|\s-]*")
LOCAL = pattern(r"workspace:|file:|link:|portal:|patch:|catalog:|git|https?:|\.{0,2}/|[\w-]+/[\w.-]+")
PURL = pattern(r"\bpkg:[a-z]+/[\w@%/.+?=&:-]{0,300}\w")
BARE = pattern(r"v?\d[\w.+!-]*")


class Requirement(NamedTuple):
    ecosystem: str
    name: str
    version: str | None = None
    extra: str | None = None
    pinned: bool = False
    private: bool = False
    naming: Naming = Naming.SURE
    is_command: bool = False  # a program to run, which any installed package may supply
    may_be_private: bool = False  # another index is named beside it
    tag: str | None = None  # the tag that a comment gives for a pinned commit


def python_requirement(text: str) -> Requirement | None:
    if direct := re.match(r"([\w.-]+)(?:\[[^\]]*\])?\s*@\s*(?:[\w+]+:|\.{0,2}/)", text):
        return Requirement("pypi", direct[1], private=True)
    found = PYTHON.fullmatch(text.strip())
    if not found or not _is_name(found[1]):
        return None
    wanted = re.sub(r"\s+", "", found[3] or "").removeprefix("latest").rstrip(",")
    if wanted[:1].isdigit() and "@" not in text:
        return None
    version = wanted.lstrip("=") if re.fullmatch(r"={0,3}\d[^,]*", wanted) else wanted
    if re.search(r"(?i)(?<![a-z])[xyzn](?![a-z])", version) or (version and not re.search(r"\d", version)):
        return None
    extra = re.sub(r"\s+", "", found[2] or "") or None
    return Requirement("pypi", found[1], version or None, extra, pinned=bool(BARE.fullmatch(version)))


def npm_requirement(name: str, wanted: str | None) -> Requirement | None:
    if wanted and wanted.startswith("npm:"):
        return at_version("npm", wanted[4:])
    if not _is_name(name) or not re.fullmatch(r"(?:@[\w.-]+/)?\w[\w.-]*", name):
        return None
    if wanted and NPM_RANGE.fullmatch(wanted):
        return Requirement("npm", name, wanted.strip().lstrip("=v"))
    return Requirement("npm", name, private=bool(wanted and LOCAL.match(wanted)))


def at_version(ecosystem: str, text: str) -> Requirement | None:
    """`name` or `name@version`."""
    found = AT_VERSION.fullmatch(text)
    if not found:
        return None
    if ecosystem == "npm":
        return npm_requirement(found[1], found[2])
    return versioned(ecosystem, found[1], found[2])


def versioned(ecosystem: str, name: str, wanted: str | None) -> Requirement | None:
    if is_placeholder(name) or not re.search(r"[A-Za-z].*\w$", name):
        return None
    wanted = wanted.strip() if wanted and re.fullmatch(r"[\^~<>=v\s]*\d[\w.*+<>=~,\s-]*", wanted) else None
    if ecosystem == "cargo" and wanted and wanted[0].isdigit() and "*" not in wanted:
        wanted = f"^{wanted}"  # Cargo reads a bare version as a caret range
    if wanted and re.fullmatch(r"=\s*\d[^,]*", wanted):
        wanted = wanted.lstrip("= ")
    return Requirement(ecosystem, name, wanted)


def from_purl(text: str) -> Requirement | None:
    from packageurl import PackageURL

    try:
        purl = PackageURL.from_string(text)
    except ValueError:
        return None
    ecosystem = next((each.name for each in ECOSYSTEMS.values() if each.purl == purl.type), None)
    name = (":" if ecosystem == "maven" else "/").join(filter(None, [purl.namespace, purl.name]))
    is_private = "repository_url" in (purl.qualifiers or ())
    return (
        Requirement(ecosystem, name, purl.version, pinned=True, private=is_private)
        if ecosystem and _is_name(name)
        else None
    )


def _is_name(name: str) -> bool:
    is_file = FILE.search(name) and not re.fullmatch(r"[\w-]+\.(?:py|yaml|css)", name)
    return not (is_placeholder(name) or is_file or name[-1] in ".-_" or not re.search("[A-Za-z]", name))

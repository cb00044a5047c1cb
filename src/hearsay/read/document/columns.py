"""The cells of a table's row, or of a form of "Key: value" lines, by what their column holds."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from hearsay.model.patterns import pattern
from hearsay.read.document.blocks import Block
from hearsay.read.document.sentences import Stretch, plain
from hearsay.read.document.tokens import Token, tokens_of

# The first that matches a header gives the column its role.
COLUMNS = {
    "skip": r"^(?:age|adoption|passing|confidence|file|path|location)$",
    "package": (
        r"^(?:affected |vulnerable |npm |python |pypi )?(?:package|library|lib|dependency|dep|crate|gem|pkg|artifact)s?"
        r"(?: name)?$"
    ),
    "name": r"^(?:name|component|tool|module|framework)$",
    "ecosystem": r"^(?:ecosystem|registry|manager|package manager|type|source)$",
    "license": r"licen[sc]e|^terms$",
    "python": r"^(?:min\w*\.? python|requires[- ]python|python (?:required|requirement|floor|min\w*))",
    "node": r"^(?:min\w*\.? node|requires node|node\S* (?:required|requirement|floor|min\w*))",
    "released": r"^(?:released|published|release date)(?: on)?$",
    "range": r"^(?:affected|vulnerable)(?: versions?| range)?$",
    "old": r"\b(?:old|(?<!safe )from|before|previous|prev|was|current|installed|locked|existing|original)\b",
    "fix": r"(?:fix|patch|safe|secure)(?:ed)?(?: in| from| version| release| by)|resolved (?:in|by)|first patched"
    r"|^(?:fix|patch)ed$|^fix$",
    "latest": r"^(?:latest|newest|most recent)",
    "advisory": r"cve|ghsa|advisor|vulnerabilit|^ids?$|^fixes|^issues?$|^alerts?$",
    "new": r"\b(?:new|to|after|now|target|updated|upgraded|bumped|override)\b",
    "version": r"^(?!python|node).*version|^change$|^update$|^upgrade$|^bump$|^pinned$|^resolved$",
    "score": r"cvss|^score$",
    "severity": r"severity",
    "status": r"status|state|result|action|outcome|\?$",
}
# A header with any other word may mean something else: "Latest tested", "Open advisories".
PLAIN_HEADER = set(
    """package packages library lib dependency dependencies version versions release name id ids s the of in on by at to
    from license licence licenses licences terms spdx type min minimum required requirement requires floor python node
    js released published date old before previous prev was current installed locked existing original new after now
    target updated upgraded bumped pinned override resolved change update upgrade bump fix fixes fixed patch patched
    first safe secure addressed closed latest newest stable available pypi npm cve cves ghsa advisory advisories
    vulnerability vulnerabilities issue issues alert alerts security cvss score severity range constraint is as licensed
    most recent""".split()
)
FORM_LINE = pattern(r"[\W_]*([A-Za-z][A-Za-z ]{1,24}?)[*_\s]*:[*_]*\s+(\S.*)")


class Cell(NamedTuple):
    role: str
    start: int
    raw: str
    is_plain: bool  # its header is


@lru_cache(256)
def role_of(header: str) -> str:
    header = plain(header).lower().strip("`: ")
    return next((role for role, cue in COLUMNS.items() if re.search(cue, header)), "notes")


def _is_plain(header: str) -> bool:
    is_only_context = role_of(header) in ("package", "name", "notes", "status")
    return is_only_context or PLAIN_HEADER.issuperset(re.findall(r"[^\W_]+", plain(header).lower()))


def cells_of(row: Block) -> Iterator[Cell]:
    at = 0
    for header, content in row.cells:
        if (found := row.text.find(content, at)) >= 0:
            yield Cell(role_of(header), row.start + found, content[:600], _is_plain(header))
            at = found + len(content)


def entry_of_form(line: Stretch) -> Cell | None:
    found = FORM_LINE.fullmatch(line.raw)
    is_short = found and len(plain(found[2]).split()) <= 6 and len(found[1].split()) <= 3
    role = role_of(found[1]) if found and is_short else "notes"
    return Cell(role, line.start + found.start(2), found[2], _is_plain(found[1])) if found and role != "notes" else None


def by_role(cells: Iterable[Cell]) -> dict[str, list[Token]]:
    found: dict[str, list[Token]] = {}
    for role, start, raw, _ in cells:
        tokens = tokens_of(raw, start) if role != "skip" else []
        if role == "fix" and not any(token.kind == "version" for token in tokens):
            role = "status"
        if tokens:
            found.setdefault(role, []).extend(tokens)
    return found

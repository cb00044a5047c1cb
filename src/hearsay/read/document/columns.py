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
    "old": r"\b(?:old|from|before|previous|prev|was|current|installed|locked|existing|original)\b",
    "fix": r"(?:fix|patch|resolved|safe|secure)(?:ed)?(?: in| version| release| by)|first patched"
    r"|^(?:fix|patch)ed$|^fix$",
    "latest": r"^latest",
    "advisory": r"cve|ghsa|advisor|vulnerabilit|^ids?$|^fixes|^issues?$|^alerts?$",
    "new": r"\b(?:new|to|after|now|target|updated|upgraded|bumped|pinned|override|resolved)\b",
    "version": r"^(?!python|node).*version|^change$|^update$|^upgrade$|^bump$",
    "score": r"cvss|^score$",
    "severity": r"severity",
    "status": r"status|state|result|action|outcome|\?$",
}
FORM_LINE = pattern(r"[\W_]*([A-Za-z][A-Za-z ]{1,24}?)[*_\s]*:[*_]*\s+(\S.*)")


class Cell(NamedTuple):
    role: str
    start: int
    raw: str


@lru_cache(256)
def role_of(header: str) -> str:
    header = plain(header).lower().strip("`: ")
    return next((role for role, cue in COLUMNS.items() if re.search(cue, header)), "notes")


def cells_of(row: Block) -> Iterator[Cell]:
    at = 0
    for header, content in row.cells:
        if (found := row.text.find(content, at)) >= 0:
            yield Cell(role_of(header), row.start + found, content[:600])
            at = found + len(content)


def entry_of_form(line: Stretch) -> Cell | None:
    found = FORM_LINE.fullmatch(line.raw)
    is_short = found and len(plain(found[2]).split()) <= 6 and len(found[1].split()) <= 3
    role = role_of(found[1]) if found and is_short else "notes"
    return Cell(role, line.start + found.start(2), found[2]) if found and role != "notes" else None


def by_role(cells: Iterable[Cell]) -> dict[str, list[Token]]:
    found: dict[str, list[Token]] = {}
    for role, start, raw in cells:
        tokens = tokens_of(raw, start) if role != "skip" else []
        if role == "fix" and not any(token.kind == "version" for token in tokens):
            role = "status"
        if tokens:
            found.setdefault(role, []).extend(tokens)
    return found

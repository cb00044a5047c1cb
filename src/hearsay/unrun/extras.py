"""The extras that an install line asks of the project's own package."""

import re
from collections.abc import Iterator

from hearsay.code.installs.promises import Promise
from hearsay.code.tally import Result
from hearsay.model.claims import Fields
from hearsay.model.ecosystems import loose_name
from hearsay.model.findings import Decided, Proof
from hearsay.model.text import listed
from hearsay.project.documents import Document
from hearsay.read.framing import tells_of_another_time
from hearsay.unrun.files import Files, claim_at

MAY_INSTALL = re.compile(r"\.(?:mdx?|rst|ya?ml|sh)$|Makefile$|Dockerfile")
INSTALL = re.compile(
    r"(?m)\b(?:pipx?3?|uv|poetry|pdm)\b.* (?:install|add) (?:.* )?[\"']?([\w.-]+)\\?\[([\w, -]+?)\\?\](?![=<>~(])"
)
STANDS_FOR_ANY = re.compile(r"extra|feature|option|name|provider|backend|xxx|^[a-z]$")
WORKED_OUT = re.compile(rb"dynamic\s*=\s*\[[^\]]*optional-dependencies")


async def check(files: Files) -> list[Result]:
    lines = list(_install_lines(files))
    promises = [each for each in await files.promises() if each.ecosystem == "pypi"] if lines else []
    results = []
    for promise in (each for each in promises if _lists_every_extra(each, files)):
        names = {loose_name(promise.facts.own_name or "")}
        if len(promises) == 1 and not promise.folder:
            names.add(loose_name("."))
        for document, line in lines:
            if loose_name(line[1]) in names and (extra := _first_missing(line[2], promise)):
                results.append(_finding(document, line.span(2), extra, promise))
    return results


def _install_lines(files: Files) -> Iterator[tuple[Document, re.Match[str]]]:
    for document in files.named(MAY_INSTALL):
        if "[" in document.text and not tells_of_another_time(document.location or ""):
            lines = INSTALL.finditer(document.text)
            yield from ((document, line) for line in lines if document.is_reported(*line.span(2)))


def _lists_every_extra(promise: Promise, files: Files) -> bool:
    if not promise.path.endswith("pyproject.toml") or not promise.is_whole:
        return False
    return not WORKED_OUT.search(files.project.tree.read(promise.path) or b"")


def _first_missing(written: str, promise: Promise) -> str | None:
    declared = set(map(loose_name, promise.facts.extras))
    wanted = (extra for extra in map(str.strip, written.split(",")) if not STANDS_FOR_ANY.search(extra))
    return next((extra for extra in wanted if loose_name(extra) not in declared), None)


def _finding(document: Document, stretch: tuple[int, int], extra: str, promise: Promise) -> Result:
    name, extras = promise.facts.own_name, promise.facts.extras
    fields, statement = Fields(ecosystem="pypi", package=name, extra=extra), f"{name} has the extra {extra}."
    claim = claim_at(document, *stretch, "version_exists", "unknown-extra", statement, fields)
    proof = Proof("artifact", promise.path, f"optional-dependencies: [{', '.join(extras)}]", promise.path)
    others = f"Its extras are {listed(list(extras))}." if extras else "It has no extras."
    return claim, Decided(False, proof, f"{promise.path} has no extra named {extra}.", others)

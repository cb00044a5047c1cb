"""The extras that an install line asks of the project's own package."""

import re

from hearsay.code.installs.promises import promises_of
from hearsay.code.tally import Result
from hearsay.model.claims import Fields
from hearsay.model.ecosystems import loose_name
from hearsay.model.findings import Decided, Proof
from hearsay.model.text import listed
from hearsay.read.framing import OF_ANOTHER_TIME
from hearsay.unrun.files import Files, claim_at

MAY_INSTALL = re.compile(r"\.(?:mdx?|rst|ya?ml|sh)$|Makefile$|Dockerfile")
INSTALL = re.compile(
    r"(?m)\b(?:pipx?3?|uv|poetry|pdm)\b.* (?:install|add) (?:.* )?[\"']?([\w.-]+)\\?\[([\w, -]+?)\\?\](?![=<>~(])"
)
STANDS_FOR_ANY = re.compile(r"extra|feature|option|name|provider|backend|xxx|^[a-z]$")


async def check(files: Files) -> list[Result]:
    lines = [
        (each, found) for each in files.named(MAY_INSTALL) if "[" in each.text for found in INSTALL.finditer(each.text)
    ]
    if not lines:
        return []
    promises = [
        each for each in await files.fetcher.run(lambda: list(promises_of(files.project))) if each.ecosystem == "pypi"
    ]
    results: list[Result] = []
    for promise in (each for each in promises if each.path.endswith("pyproject.toml") and each.is_whole):
        name, extras = promise.facts.own_name or "", promise.facts.extras
        if re.search(rb"dynamic\s*=\s*\[[^\]]*optional-dependencies", files.project.tree.read(promise.path) or b""):
            continue
        for document, found in lines:
            is_ours = loose_name(found[1]) == loose_name(name) or (
                found[1] == "." and len(promises) == 1 and not promise.folder
            )
            wanted = [each.strip() for each in found[2].split(",") if not STANDS_FOR_ANY.search(each.strip())]
            missing = [each for each in wanted if loose_name(each) not in map(loose_name, extras)]
            if (
                is_ours
                and missing
                and document.is_reported(*found.span(2))
                and not OF_ANOTHER_TIME.search(document.location or "")
            ):
                fields, statement = (
                    Fields(ecosystem="pypi", package=name, extra=missing[0]),
                    f"{name} has the extra {missing[0]}.",
                )
                proof = Proof("artifact", promise.path, f"optional-dependencies: [{', '.join(extras)}]", promise.path)
                others = f"Its extras are {listed(list(extras))}." if extras else "It has no extras."
                finding = Decided(False, proof, f"{promise.path} has no extra named {missing[0]}.", others)
                results.append(
                    (claim_at(document, *found.span(2), "version_exists", "unknown-extra", statement, fields), finding)
                )
    return results

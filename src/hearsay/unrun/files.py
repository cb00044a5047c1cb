"""The files that the checks of unrun lines look at, and the claim that a stretch of one makes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hearsay.code.releases.fetcher import Fetcher
from hearsay.model.claims import Claim, ClaimType, Fields, Reading
from hearsay.model.text import shorten
from hearsay.project import Project
from hearsay.project.documents import Document

SETTINGS = re.compile(r"\.(?:toml|ini|cfg)$|(?:^|/)(?:\.[\w-]+rc(?:\.json|\.ya?ml)?|\.flake8|[\w.-]+\.jsonc?)$")
NOT_THE_PROJECTS = re.compile(
    r"(?:^|/)(?:node_modules|site-packages|\.?venv|_?vendor\w*|fixtures?|test_?data|templates?|third_party)/"
)


class Files(NamedTuple):
    documents: Sequence[Document]
    project: Project
    fetcher: Fetcher
    gaps: list[str]

    def named(self, pattern: re.Pattern[str]) -> list[Document]:
        own = (each for each in self.documents if each.location and pattern.search(each.location))
        return [each for each in own if not NOT_THE_PROJECTS.search(each.location or "")]


def claim_at(
    document: Document, start: int, end: int, kind: ClaimType, rule: str, statement: str, fields: Fields
) -> Claim:
    return Claim(
        type=kind,
        fields=fields,
        statement=statement,
        source_sentence=shorten(document.line(document.line_at(start)).strip(), 400),
        span=document.span(start, end, with_columns=True),
        reading=Reading(rule=rule, words=shorten(document.text[start:end], 200)),
    )

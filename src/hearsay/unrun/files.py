"""The files that the checks of unrun lines look at, and the claim that a stretch of one makes."""

import re
from collections.abc import Sequence

from msgspec import Struct

from hearsay.code.installs.promises import Promise, promises_of
from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.tally import Tally
from hearsay.model.claims import Claim, ClaimType, Fields, Reading
from hearsay.model.text import shorten
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.unrun.kinds import NOT_THE_PROJECTS


class Files(Struct):
    documents: Sequence[Document]
    project: Project
    fetcher: Fetcher
    tally: Tally

    def named(self, pattern: re.Pattern[str]) -> list[Document]:
        matching = (each for each in self.documents if each.location and pattern.search(each.location))
        return [each for each in matching if not NOT_THE_PROJECTS.search(each.location or "")]

    def leave_out(self, what: str, document: Document) -> None:
        self.tally.other_gaps.append(f"Left out the {what} in {document.name}: it does not parse.")

    async def promises(self) -> list[Promise]:
        return await self.fetcher.run(lambda: list(promises_of(self.project)))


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

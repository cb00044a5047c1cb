"""The result of checking that a source says what is quoted from it."""

import re
from typing import Literal

from msgspec import Struct

from hearsay.model.findings import Verdict, Vote
from hearsay.model.report import SCHEMA_VERSION, Json
from hearsay.model.text import listed

Stance = Literal["supports", "contradicts"]
PathKind = Literal["origin", "reader", "wayback", "metadata", "html", "pdf"]
Outcome = Literal["read", "unreadable", "failed", "rate_limited", "refused", "skipped"]
CitationFinding = Literal["verified", "no_quote", "one_path_only", "source_unreadable", "quote_not_in_source"]
# They speak of the quote alone. Whether it backs the claim is another matter.
TITLES = {
    "verified": "Quote found",
    "no_quote": "No quote given",
    "one_path_only": "Quote not confirmed",
    "source_unreadable": "Source not read",
    "quote_not_in_source": "Quote not found",
}


class Candidate(Struct, frozen=True, kw_only=True):
    """A real sentence of the source."""

    text: str
    url: str
    similarity: int  # 0 to 100
    differences: str | None = None  # the sentence with [-the quote's words-] and {+its own+}
    page: int | None = None

    @property
    def changes(self) -> list[tuple[str, str, str]]:
        """Each stretch: words that both have, then the quote's own, then the source's."""
        pieces = re.split(r"(?=\[-|\{\+)(?:\[-(.*?)-\])?(?: ?\{\+(.*?)\+\})?", self.differences or self.text)
        padded = [each or "" for each in (*pieces, "", "")]
        return list(zip(padded[::3], padded[1::3], padded[2::3], strict=False))

    @property
    def in_words(self) -> str:
        """Empty where the two are too unlike for a list of differences to help."""
        told = [
            f'"{theirs}" for "{ours}"' if ours and theirs else f'also "{theirs}"' if theirs else f'no "{ours}"'
            for _, ours, theirs in self.changes
            if ours or theirs
        ]
        return f"The source has {listed(told)}." if 0 < len(told) <= 4 and self.similarity > 60 else ""


class Rail(Struct, frozen=True, kw_only=True):
    """One path to the source, and what came of it."""

    path: PathKind
    url: str
    outcome: Outcome
    found: bool = False
    date: str | None = None  # of the copy
    page: int | None = None
    detail: str | None = None


class Citation(Json, frozen=True, kw_only=True):
    schema_version: int = SCHEMA_VERSION
    summary: str = ""  # what a person is told first; `verdict` alone may only repeat the caller's stance
    claim: str
    source: str
    verdict: Verdict
    finding: CitationFinding
    reason: str
    stance: Stance | None = None  # the caller's
    quote: str | None = None  # in the source's own characters
    source_url: str | None = None
    candidates: tuple[Candidate, ...] = ()
    missing_numbers: tuple[str, ...] = ()
    rails: tuple[Rail, ...] = ()
    notes: tuple[str, ...] = ()
    proved: str = ""  # what was shown, and what is only the caller's word
    quoted: str | None = None  # as the caller gave it
    sentence: str | None = None  # the source's whole sentence, with the quote in it
    warnings: tuple[str, ...] = ()
    judged: Verdict | None = None  # the claim, by a judge who read that sentence
    votes: tuple[Vote, ...] = ()

    @property
    def around(self) -> tuple[str, str, str]:
        """The sentence before the quote, the quote, and the rest."""
        return (self.sentence or self.quote or "").partition(self.quote or "\0")

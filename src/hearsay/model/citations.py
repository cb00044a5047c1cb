"""The result of checking that a source says what is quoted from it."""

from typing import Literal

from msgspec import Struct

from hearsay.model.findings import Verdict
from hearsay.model.report import SCHEMA_VERSION, Json

Stance = Literal["supports", "contradicts"]
PathKind = Literal["origin", "reader", "wayback", "metadata", "html", "pdf"]
Outcome = Literal["read", "unreadable", "failed", "rate_limited", "refused", "skipped"]
CitationFinding = Literal["verified", "no_quote", "one_path_only", "source_unreadable", "quote_not_in_source"]


class Candidate(Struct, frozen=True, kw_only=True):
    """A real sentence of the source."""

    text: str
    url: str
    similarity: int  # 0 to 100
    differences: str | None = None  # the sentence with [-the quote's words-] and {+its own+}
    page: int | None = None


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
    claim: str
    source: str
    verdict: Verdict
    finding: CitationFinding
    reason: str
    stance: Stance | None = None  # the caller's; Hearsay does not judge it
    quote: str | None = None  # in the source's own characters
    source_url: str | None = None
    candidates: tuple[Candidate, ...] = ()
    missing_numbers: tuple[str, ...] = ()
    rails: tuple[Rail, ...] = ()
    notes: tuple[str, ...] = ()

"""The report that the command line, the library, MCP and the web API share."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from hearsay.model.claims import Claim, ClaimType, Dropped, Fields, Origin, Skipped, Span
from hearsay.model.errors import Cause
from hearsay.model.findings import AudienceScore, Decided, Edit, Finding, Passage, Path, Verdict, Vote
from hearsay.model.upgrades import Upgrade

SCHEMA_VERSION = 1


class HowRead(Struct, frozen=True, kw_only=True):
    """The rule that read a claim, the words that it matched, and the evidence for each name."""

    rule: str
    words: str
    evidence: tuple[str, ...] = ()
    doubt: str | None = None


class CheckedClaim(Struct, frozen=True, kw_only=True):
    """One claim with its verdict and proof."""

    id: str
    type: ClaimType
    origin: Origin
    statement: str
    fields: Fields
    source_sentence: str
    span: Span | None
    verdict: Verdict
    path: Path = "none"
    source_url: str | None = None
    quote: str | None = None
    location: str | None = None
    reason: str
    correction: str | None = None
    cause: Cause | None = None
    evidence: tuple[Passage, ...] = ()
    votes: tuple[Vote, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    audience: AudienceScore | None = None
    reading: HowRead | None = None
    in_baseline: bool = False
    edit: Edit | None = None
    kind: str = ""  # the name that silences it


class Totals(Struct, frozen=True):
    claims: int
    supported: int
    contradicted: int
    unverifiable: int

    @classmethod
    def of(cls, claims: Sequence[CheckedClaim]) -> "Totals":
        count = Counter(claim.verdict for claim in claims)
        return cls(len(claims), count["supported"], count["contradicted"], count["unverifiable"])


class Calls(Struct):
    requests: int = 0
    cache_hits: int = 0


class SkippedFile(Struct, frozen=True):
    file: str
    reason: str
    is_gap: bool = False  # it should have been read, so the run is incomplete


class CheckedUse(Struct, frozen=True, kw_only=True):
    """One use of a library in code, and what became of it."""

    symbol: str
    parameter: str | None = None
    kind: str
    span: Span
    outcome: Literal["holds", "broken", "undecided"]
    cause: str | None = None
    reason: str | None = None


class Coverage(Struct, frozen=True, kw_only=True):
    """What was looked at. Each gap is something that should have been checked and was not."""

    files_read: int = 0
    files_skipped: tuple[SkippedFile, ...] = ()
    uses_checked: int = 0
    uses_held: int = 0
    uses_undecided: int = 0
    gaps: tuple[str, ...] = ()
    undecided_causes: dict[str, int] = {}
    uses: tuple[CheckedUse, ...] = ()  # the first undecided ones or, where the run explains itself, all


class Json(Struct, frozen=True):
    """A result that can be written as JSON."""

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return plain

    def to_json(self) -> str:
        return pretty_json(self)


class Report(Json, frozen=True, kw_only=True):
    """The verdicts on one text. Fields are added over time, never renamed or removed."""

    schema_version: int = SCHEMA_VERSION
    totals: Totals
    claims: tuple[CheckedClaim, ...]
    dropped: tuple[Dropped, ...] = ()
    skipped: tuple[Skipped, ...] = ()  # only where the run was asked to explain itself
    coverage: Coverage = Coverage()
    upgrades: tuple[Upgrade, ...] = ()
    models_used: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    calls: dict[str, Calls] = msgspec.field(default_factory=dict)

    @property
    def new_contradictions(self) -> list[CheckedClaim]:
        """Those that no baseline has accepted."""
        return [claim for claim in self.claims if claim.verdict == "contradicted" and not claim.in_baseline]

    @property
    def incomplete(self) -> bool:
        """Whether something that should have been checked was not."""
        return bool(self.coverage.gaps) or any(claim.cause in ("lookup_failed", "budget") for claim in self.claims)


class Description(Json, frozen=True, kw_only=True):
    """A symbol in one release. `exists` is None where the code does not settle it."""

    symbol: str
    package: str | None = None
    version: str | None = None
    exists: bool | None = None
    signature: str | None = None
    documentation: str | None = None
    deprecation: str | None = None
    source_url: str | None = None
    location: str | None = None
    note: str | None = None


def pretty_json(value: object) -> str:
    return inert_json(msgspec.json.format(msgspec.json.encode(value), indent=2).decode())


def inert_json(text: str) -> str:
    """The same values, spelt so that a CI runner finds no command in them."""
    return text.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[")


def schema_of(kind: type) -> dict[str, Any]:
    """A JSON Schema whose root is the object itself, as MCP clients need it."""
    schema = msgspec.json.schema(kind)
    root: dict[str, Any] = schema["$defs"].pop(kind.__name__)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | root | {"$defs": schema["$defs"]}


def _proved(finding: Decided, *, is_true: bool) -> dict[str, Any]:
    proof = finding.proof
    correction = None if is_true else finding.correction or finding.reason
    return {
        "path": proof.path,
        "source_url": proof.url,
        "quote": proof.quote,
        "location": proof.location,
        "correction": correction,
    }


def checked(number: int, claim: Claim, finding: Finding) -> CheckedClaim:
    outcome: dict[str, Any]
    how = claim.reading
    if isinstance(finding, Decided):
        is_true = finding.holds != claim.fields.negated
        outcome = {"verdict": "supported" if is_true else "contradicted"} | _proved(finding, is_true=is_true)
    else:
        outcome = {"verdict": "unverifiable", "cause": finding.cause}
        outcome |= _proved(finding.clash, is_true=False) if finding.clash else {}
    return CheckedClaim(
        id=f"c{number}",
        type=claim.type,
        origin=claim.origin,
        statement=claim.statement,
        fields=claim.fields,
        source_sentence=claim.source_sentence,
        span=claim.span,
        reason=finding.reason,
        evidence=finding.evidence,
        votes=finding.votes,
        notes=finding.notes,
        warnings=finding.warnings,
        audience=finding.audience,
        edit=finding.edit,
        kind=claim.kind,
        reading=HowRead(rule=how.rule, words=how.words, evidence=how.evidence, doubt=how.doubt) if how.rule else None,
        **outcome,
    )

"""What a check found out about one claim."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hearsay.model.claims import Claim
from hearsay.model.errors import Cause

Verdict = Literal["supported", "contradicted", "unverifiable"]
Path = Literal["registry", "advisory", "artifact", "docs", "jury", "adjudicator", "citation", "audience", "none"]


class Proof(Struct, frozen=True):
    path: Path
    url: str
    quote: str
    location: str | None = None

    def __post_init__(self) -> None:
        if not self.url or not self.quote:
            raise ValueError("a proof needs a URL and a quote")


class Passage(Struct, frozen=True):
    """A stretch of an official page that was read for a claim."""

    url: str
    heading_path: tuple[str, ...]
    text: str
    api_heading: str | None = None
    names: tuple[str, ...] = ()  # the symbols that its API heading defines, else those that it links to
    is_code: bool = False


class Vote(Struct, frozen=True, kw_only=True):
    """What one judge answered, and what was made of it."""

    model: str
    role: Literal["judge", "adjudicator"] = "judge"
    answered: Verdict | None = None
    counted: Verdict = "unverifiable"
    quote: str | None = None
    quote_found: bool = False
    anchored: bool = False
    source_url: str | None = None
    reason: str | None = None
    discarded: str | None = None


class AudienceScore(Struct, frozen=True, kw_only=True):
    """Where a pick stands with an audience. Scores compare only within one audience."""

    outcome: Literal["backed", "no better than random", "unclear"]
    score: float
    control: float | None  # the median of the unrelated controls
    top: float | None  # the lowest score among the fans' top 50
    controls: dict[str, float]
    top_picks: tuple[str, ...]
    same_category: bool


class Edit(Struct, frozen=True):
    """A change that is certain to mend a finding, in the finding's own file. Lines and columns count from 1."""

    line: int
    column: int
    old: str
    new: str


class Details(Struct, frozen=True, kw_only=True):
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    evidence: tuple[Passage, ...] = ()
    votes: tuple[Vote, ...] = ()
    audience: AudienceScore | None = None
    edit: Edit | None = None


class Decided(Details, frozen=True):
    """Whether the claim holds, taken without its denial. The reason states the facts, so it serves either way."""

    holds: bool
    proof: Proof
    reason: str
    correction: str | None = None
    # It rests on something not being listed, which an old copy of the list cannot show.
    by_absence: bool = False


class Undecided(Details, frozen=True):
    cause: Cause
    reason: str
    # Of a flag: what the source says, where the text clashes with it but may not be asserting anything.
    clash: Decided | None = None


Finding = Decided | Undecided


def is_false(claim: Claim, finding: Finding) -> bool:
    """Whether the finding goes against the claim as it was written, denial included."""
    return isinstance(finding, Decided) and finding.holds == claim.fields.negated


def flagged(clash: Decided, doubt: str) -> Undecided:
    """A flag accuses no one. It states the fact, and why the text may not be at odds with it."""
    fact = f"{clash.reason} {(clash.correction or '').removeprefix(clash.reason).strip()}".strip()
    return Undecided(
        "ambiguous", doubt, clash, warnings=(f"{fact} {doubt}",), evidence=clash.evidence, votes=clash.votes
    )


def is_flag(finding: Finding) -> bool:
    return isinstance(finding, Undecided) and finding.clash is not None


def noted(finding: Finding, *notes: str) -> Finding:
    return replace(finding, notes=finding.notes + notes)


def unanimous(findings: Sequence[Finding]) -> bool:
    return len({f.holds if isinstance(f, Decided) else None for f in findings}) == 1

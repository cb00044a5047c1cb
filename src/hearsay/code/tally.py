"""What became of each use of a run. None vanishes: it holds, is broken, is undecided, or stands as a gap."""

from collections import Counter
from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from hearsay.code.causes import CAUSES, DOUBTS, HIDING, NEARLY_SURE, WARNED_OF
from hearsay.code.model import Broken, Holds, Outcome, Undecided, Use, cause_of, undecided
from hearsay.code.programs import Placed
from hearsay.code.subjects import Subject
from hearsay.model.claims import Claim
from hearsay.model.findings import Finding
from hearsay.model.report import CheckedUse, Coverage, SkippedFile
from hearsay.model.text import counted
from hearsay.project.documents import Document

Result = tuple[Claim, Finding]
MAX_LISTED = 500  # undecided uses, unless the run is asked to explain itself


class Answered(NamedTuple):
    subject: Subject
    placed: Placed
    outcome: Outcome


class Tally(Struct):
    """It is filled as the work goes, so that a run that is cut short keeps what it has."""

    lists_all: bool = False
    results: list[Result] = []
    noteworthy: list[Answered] = []  # those that may be worth a finding
    unchecked: Counter[str] = field(default_factory=Counter)  # by reason
    other_gaps: list[str] = []  # what went unchecked besides uses
    skipped: list[SkippedFile] = []
    _held: int = 0
    _broken: int = 0
    _causes: Counter[str] = field(default_factory=Counter)
    _listed: list[tuple[Document, Placed, Outcome]] = []

    def add(self, subject: Subject, outcomes: Sequence[Outcome]) -> None:
        for placed, outcome in zip(subject.uses, outcomes, strict=True):
            self.count(subject.program.document, placed, outcome)
            if _is_noteworthy(outcome) or is_a_slip(placed.use, outcome):
                self.noteworthy.append(Answered(subject, placed, outcome))

    def count(self, document: Document, placed: Placed, outcome: Outcome) -> None:
        if isinstance(outcome, Undecided):
            self._causes[outcome.cause] += 1
        elif isinstance(outcome, Holds):
            self._held += 1
        else:
            self._broken += 1
        if self.lists_all or isinstance(outcome, Undecided):
            self._listed.append((document, placed, outcome))

    def add_unread(self, subject: Subject, cause: str) -> None:
        self.add(subject, [undecided(cause)] * len(subject.uses))

    @property
    def decided(self) -> int:
        return self._held + self._broken

    @property
    def gaps(self) -> list[str]:
        of_uses = (f"{counted(n, 'use')} in code went unchecked. {why}" for why, n in self.unchecked.most_common() if n)
        return [*of_uses, *self.other_gaps]

    def added_to(self, coverage: Coverage) -> Coverage:
        listed = sorted(self._listed, key=lambda each: (each[0].name or "", each[1].start))
        return replace(
            coverage,
            uses_checked=self.decided + self._causes.total(),
            uses_held=self._held,
            uses_undecided=self._causes.total(),
            undecided_causes=dict(sorted(self._causes.items(), key=lambda item: (-item[1], item[0]))),
            uses=tuple(starmap(_row, listed if self.lists_all else listed[:MAX_LISTED])),
        )


def is_a_slip(use: Use, outcome: Outcome) -> bool:
    """Whether a letter more, less or other makes it a real name, and little else speaks for it."""
    nearest = outcome.unexcused.nearest if isinstance(outcome, Undecided) and outcome.unexcused else ()
    if not nearest or cause_of(outcome) not in (*HIDING, *NEARLY_SURE) or use.name.startswith("_"):
        return False
    from rapidfuzz.distance import OSA

    return any(OSA.distance(use.name, name) == 1 for name in nearest)


def _is_noteworthy(outcome: Outcome) -> bool:
    if not isinstance(outcome, Undecided):
        return isinstance(outcome, Broken) or bool(outcome.deprecation)
    if outcome.unexcused:
        return outcome.cause in (*WARNED_OF, *DOUBTS, "only_in_other_releases", "unsettled_in_other_releases")
    return outcome.cause == "no_provider"


def _row(document: Document, placed: Placed, outcome: Outcome) -> CheckedUse:
    use, start, end, *_ = placed
    row = CheckedUse(
        symbol=use.symbol,
        parameter=use.keyword or None,
        kind=use.kind,
        span=document.span(start, end, with_columns=True),
        outcome="holds",
    )
    if isinstance(outcome, Undecided):
        return replace(row, outcome="undecided", cause=outcome.cause, reason=CAUSES[outcome.cause])
    return replace(row, outcome="broken", reason=f"{outcome.problem}.") if isinstance(outcome, Broken) else row

"""Uses in code, against the release that each name means where the code stands. Only what needs action is listed."""

import asyncio
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from hearsay.code.model import UNKNOWN, Outcome, Use
from hearsay.code.releases.environment import Shelf
from hearsay.code.subjects import Environments, Subject
from hearsay.model.claims import Claim
from hearsay.model.errors import HearsayError, SourceError
from hearsay.model.findings import Finding
from hearsay.model.text import counted
from hearsay.project import Project
from hearsay.project.programs import Program
from hearsay.store.lookup import Lookup

AT_ONCE = 6  # packages. Their downloads overlap; their reading takes turns anyway


@dataclass
class Tally:
    """It is filled as the work goes, so that a run that is cut short keeps what it has."""

    results: list[tuple[Claim, Finding]] = field(default_factory=list)
    checked: int = 0
    held: int = 0
    undecided: int = 0
    unchecked: Counter[str] = field(default_factory=Counter)  # by reason

    @property
    def gaps(self) -> list[str]:
        return [f"{counted(n, 'use')} in code went unchecked. {why}" for why, n in self.unchecked.most_common() if n]


async def check_programs(
    programs: Sequence[Program],
    project: Project,
    lookup: Lookup,
    seconds: float,
    tally: Tally,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    shelf = Shelf(lookup, time.monotonic() + seconds)
    late = f"The run's {lookup.settings.timeout:g} seconds ran out."
    try:
        subjects = await shelf.run(lambda: list(Environments(shelf, project).subjects(programs)))
    except HearsayError as error:
        if not isinstance(error, SourceError):
            raise
        tally.unchecked[str(error)] += sum(len(each.uses) for each in programs)
        return
    except Exception as error:
        tally.unchecked[_crash("the project's imports", error)] += sum(len(each.uses) for each in programs)
        return
    by_package = defaultdict(list)
    for subject in subjects:
        by_package[subject.top].append(subject)
        tally.unchecked[late] += len(subject.uses)
    slots, suspects, done = asyncio.Semaphore(AT_ONCE), [], 0

    async def check_package(own: list[Subject]) -> None:
        nonlocal done
        async with slots:
            for subject in own:
                outcomes = await _outcomes(subject, project, tally)
                tally.unchecked[late] -= len(subject.uses)
                suspects.append((subject, _counted(subject, outcomes, tally)))
                done += 1
                if progress:
                    progress(done, len(subjects))

    try:
        async with asyncio.timeout(seconds):
            await asyncio.gather(*map(check_package, by_package.values()))
    except TimeoutError:
        pass  # what is left stands in the tally as unchecked
    if noteworthy := [(subject, outcomes) for subject, outcomes in suspects if outcomes]:
        from hearsay.code.findings import findings_on

        tally.results += await findings_on(noteworthy, shelf)


async def _outcomes(subject: Subject, project: Project, tally: Tally) -> dict[Use, Outcome]:
    lookup = subject.environment.shelf.lookup
    try:
        return await subject.outcomes(project)
    except SourceError as error:
        if subject.program.is_snippet and (lookup.shared.replay or lookup.settings.offline):
            from hearsay.code.earlier_formats import from_first_format

            if (stored := await from_first_format(subject)) is not None:
                tally.results += stored
                return {}
        # A name that was only guessed to be a package's is no gap if it is not one.
        if error.cause != "no_source" or not subject.is_guess:
            tally.unchecked[str(error)] += len(subject.uses)
    except Exception as error:  # a fault in one package's reading must not cost the other verdicts
        tally.unchecked[_crash(subject.top, error)] += len(subject.uses)
    return {}


def _crash(what: str, error: Exception) -> str:
    logging.getLogger(__name__).info("The check of %a crashed", what, exc_info=error)
    return f"Hearsay itself failed on {what} ({type(error).__name__}). Run it with -v for the traceback."


def _counted(subject: Subject, outcomes: dict[Use, Outcome], tally: Tally) -> dict[Use, Outcome]:
    """Those that are worth a finding."""
    states = Counter(outcomes.get(each.use, UNKNOWN).state for each in subject.uses if outcomes)
    tally.checked += states.total()
    tally.held += states["holds"]
    tally.undecided += states.total() - states["holds"] - states["fails"]
    return {
        use: outcome
        for use, outcome in outcomes.items()
        if outcome.state in ("fails", "unprovided", "doubtful") or outcome.deprecation
    }

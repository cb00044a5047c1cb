"""Checks programs: each use, against the release that its import means where the code stands."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence

from hearsay.code.model import Broken, Outcome
from hearsay.code.programs import Program
from hearsay.code.subjects import Subject, Subjects
from hearsay.code.tally import Result, Tally
from hearsay.model.errors import HearsayError, SourceError
from hearsay.model.progress import Progress

AT_ONCE = 6  # packages. Their downloads overlap; their reading takes turns anyway
# The contradictions that a cache or an evidence file holds on a snippet in another form, if it holds anything.
Recall = Callable[[Subject], Awaitable[list[Result] | None]]


async def check_programs(
    programs: Sequence[Program],
    of_the_project: Subjects,
    tally: Tally,
    recall: Recall,
    progress: Progress | None = None,
) -> None:
    fetcher = of_the_project.fetcher
    try:
        subjects = await fetcher.run(lambda: of_the_project.of(programs))
    except Exception as error:
        if isinstance(error, HearsayError) and not isinstance(error, SourceError):
            raise
        tally.unchecked[fetcher.why(error)] += sum(len(program.file.scan.occurrences) for program in programs)
        return
    by_package = defaultdict(list)
    for subject in subjects:
        by_package[subject.top].append(subject)
    slots, waiting = asyncio.Semaphore(AT_ONCE), set(subjects)

    async def check_package(of_package: list[Subject]) -> None:
        async with slots:
            for subject in of_package:
                outcomes = await _check(subject, tally, recall)
                waiting.remove(subject)
                if progress:
                    progress(len(subjects) - len(waiting), len(subjects), list(_broken(subject, outcomes)))

    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout_at(fetcher.deadline):
            await asyncio.gather(*map(check_package, by_package.values()))
    tally.unchecked[fetcher.too_late] += sum(len(subject.uses) for subject in waiting)
    if tally.noteworthy:
        from hearsay.code.findings import findings_on

        findings = await findings_on(tally.noteworthy, fetcher)
        tally.results += findings


async def _check(subject: Subject, tally: Tally, recall: Recall) -> list[Outcome]:
    try:
        outcomes = await subject.outcomes()
        if not subject.is_declared and not subject.is_guess:
            from hearsay.code.undeclared import as_its_namesake

            subject, outcomes = await as_its_namesake(subject, outcomes) or (subject, outcomes)
        tally.add(subject, outcomes)
        return outcomes
    except SourceError as error:
        may_be_stored = subject.program.is_snippet and subject.environment.fetcher.lookup.has_no_network
        if may_be_stored and (stored := await recall(subject)) is not None:
            tally.results += stored
        elif error.cause == "no_source" and subject.is_guess:  # it was only guessed to be a package, so it is no gap
            tally.add_unread(subject, "unknown_provider")
        else:
            tally.unchecked[str(error)] += len(subject.uses)
    except Exception as error:  # a fault in one package's reading must not cost the other verdicts
        tally.unchecked[subject.environment.fetcher.why(error)] += len(subject.uses)
    return []


def _broken(subject: Subject, outcomes: Sequence[Outcome]) -> Iterator[str]:
    document = subject.program.document
    for placed, outcome in zip(subject.uses, outcomes, strict=False):
        if isinstance(outcome, Broken):
            place = f"{document.name or 'line'}:{document.line_at(placed.start)}"
            yield f"{place}: In {outcome.release}, {outcome.problem}."

"""Checks programs: each use, against the release that its import means where the code stands."""

import asyncio
import contextlib
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence

from hearsay.code.programs import Program
from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.subjects import Subject, Subjects
from hearsay.code.tally import Result, Tally
from hearsay.model.errors import HearsayError, SourceError
from hearsay.project import Project
from hearsay.store.lookup import Lookup

AT_ONCE = 6  # packages. Their downloads overlap; their reading takes turns anyway
Progress = Callable[[int, int], None]
# The contradictions that a cache or an evidence file holds on a snippet in another form, if it holds anything.
Recall = Callable[[Subject], Awaitable[list[Result] | None]]


async def check_programs(
    programs: Sequence[Program],
    project: Project,
    lookup: Lookup,
    seconds: float,
    recall: Recall,
    progress: Progress | None = None,
) -> Tally:
    fetcher, tally = Fetcher(lookup, time.monotonic() + seconds), Tally(lists_all=lookup.settings.explains)
    try:
        subjects = await fetcher.run(lambda: list(Subjects(fetcher, project).of(programs)))
    except Exception as error:
        if isinstance(error, HearsayError) and not isinstance(error, SourceError):
            raise
        tally.unchecked[_why(error, "the project's imports")] += sum(
            len(program.file.scan.occurrences) for program in programs
        )
        return tally
    by_package = defaultdict(list)
    for subject in subjects:
        by_package[subject.top].append(subject)
    slots, waiting = asyncio.Semaphore(AT_ONCE), set(subjects)

    async def check_package(of_package: list[Subject]) -> None:
        async with slots:
            for subject in of_package:
                await _check(subject, tally, recall)
                waiting.remove(subject)
                if progress:
                    progress(len(subjects) - len(waiting), len(subjects))

    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*map(check_package, by_package.values()))
    tally.unchecked[fetcher.too_late] += sum(len(subject.uses) for subject in waiting)
    if tally.noteworthy:
        from hearsay.code.findings import findings_on

        tally.results += await findings_on(tally.noteworthy, fetcher)
    return tally


async def _check(subject: Subject, tally: Tally, recall: Recall) -> None:
    try:
        tally.add(subject, await subject.outcomes())
    except SourceError as error:
        may_be_stored = subject.program.is_snippet and subject.environment.fetcher.lookup.has_no_network
        if may_be_stored and (stored := await recall(subject)) is not None:
            tally.results += stored
        elif error.cause == "no_source" and subject.is_guess:  # it was only guessed to be a package, so it is no gap
            tally.add_unread(subject, "unknown_provider")
        else:
            tally.unchecked[str(error)] += len(subject.uses)
    except Exception as error:  # a fault in one package's reading must not cost the other verdicts
        tally.unchecked[_why(error, subject.top)] += len(subject.uses)


def _why(error: Exception, what: str) -> str:
    if isinstance(error, SourceError):
        return str(error)
    logging.getLogger(__name__).info("The check of %a crashed", what, exc_info=error)
    return f"Hearsay itself failed on {what} ({type(error).__name__}). Run it with -v for the traceback."

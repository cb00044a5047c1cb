"""The flow from what was read to a report: gather the claims, check them and the project's files at once, report."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hearsay.context import Context
from hearsay.job import Job, no_project, read
from hearsay.model.claims import Claim
from hearsay.model.errors import HearsayError
from hearsay.model.findings import Undecided, is_false
from hearsay.model.progress import Progress
from hearsay.model.report import Report
from hearsay.pipeline.claims import claims_of
from hearsay.pipeline.reporting import INTERNAL_ERROR, Result, report_of, report_on
from hearsay.project import is_own
from hearsay.project.source_files import ecosystem_of

if TYPE_CHECKING:
    from hearsay.code.tally import Tally
    from hearsay.code.upgrades.check import Surveyed
    from hearsay.store.lookup import Lookup


def at_once(job: Job, context: Context) -> Report | None:
    """The report, if there is nothing to ask. That spares the usual hook call the event loop and the store."""
    read(job, context)
    has_claims = job.given or context.settings.extract_model or any(part.claims for part in job.parts)
    return None if has_claims or job.change or needs_code(job, context) else report_of(job, context, [], None)


async def run(job: Job, context: Context, progress: Progress | None = None, lookup: "Lookup | None" = None) -> Report:
    import asyncio

    from hearsay.checks import needs_project

    if not job.is_read:
        read(job, context)
    lookup = lookup or context.lookup()
    seconds = lookup.settings.timeout - (time.monotonic() - job.started)
    claims = await claims_of(job, lookup)
    of_upgrades = [claim for claim in claims if job.project and needs_project(claim)]
    others = [claim for claim in claims if claim not in of_upgrades]
    # Only the longest of the three shows its progress.
    results, tally, surveyed = await asyncio.gather(
        _check_all(others, lookup, seconds, None if job.programs or job.change else progress),
        _check_code(job, context, lookup, seconds, None if job.change else progress),
        _check_upgrades(job, of_upgrades, lookup, seconds, progress),
    )
    return report_on(job, context, lookup, results, tally, surveyed)


async def _check_all(
    claims: Sequence[Claim], lookup: "Lookup", seconds: float, progress: Progress | None
) -> list[Result]:
    import asyncio
    import logging

    from hearsay.checks import check

    settings = lookup.settings
    for_models = settings.llm_timeout if settings.judge_models else 0
    late = Undecided("lookup_failed", f"The sources did not answer within {settings.timeout + for_models:g} seconds.")
    results: list[Result] = [(claim, late) for claim in claims]
    done = 0

    async def check_one(index: int) -> None:
        nonlocal done
        try:
            results[index] = await check(claims[index], lookup)
        except HearsayError:
            raise
        except Exception as error:  # a fault in one check must not cost the other verdicts
            logging.getLogger(__name__).info("The check of %a crashed", claims[index].statement, exc_info=True)
            reason = f"{INTERNAL_ERROR} ({type(error).__name__}). Run it with -v for the traceback."
            results[index] = claims[index], Undecided("inconclusive", reason)
        done += 1
        if progress:
            claim, finding = results[index]
            progress(done, len(claims), [finding.reason] if is_false(claim, finding) else [])

    try:
        async with asyncio.timeout(seconds + for_models):
            await asyncio.gather(*map(check_one, range(len(claims))))
    except TimeoutError:
        lookup.note(late.reason)
    return results


async def _check_code(
    job: Job, context: Context, lookup: "Lookup", seconds: float, progress: Progress | None
) -> "Tally | None":
    if not needs_code(job, context):
        return None
    from hearsay.code.releases.fetcher import Fetcher
    from hearsay.code.tally import Tally
    from hearsay.project_checks import check_files_of
    from hearsay.project_checks.checks import Checks

    tally = Tally(lists_all=lookup.settings.explains)
    fetcher = Fetcher(lookup, time.monotonic() + seconds)
    await check_files_of(job, Checks(job.project or no_project(context), fetcher, tally), progress)
    job.skipped += [each for each in dict.fromkeys(tally.skipped) if each not in job.skipped]
    return tally


def needs_code(job: Job, context: Context) -> bool:
    is_of_a_project = job.project and (job.changed or job.skipped or any(each.location for each in job.documents))
    return context.settings.checks_code and bool(job.programs or is_of_a_project)


async def _check_upgrades(
    job: Job, claims: Sequence[Claim], lookup: "Lookup", seconds: float, progress: Progress | None
) -> "Surveyed | None":
    if not job.project or not (job.change or claims):
        return None
    from hearsay.code.programs import Program, programs_at
    from hearsay.code.scanning import Scanner
    from hearsay.code.upgrades.check import check_upgrades

    project, scanner = job.project, Scanner(lookup.shared.derived_from_input)

    def every_program(ecosystem: str) -> list[Program]:
        """Changed or not, since any file may use a library through another."""
        paths = [path for path in project.tree.paths if is_own(path) and ecosystem_of(path) == ecosystem]
        return programs_at(paths, project, scanner, job.skipped)

    return await check_upgrades(project, job.change, claims, every_program, lookup, seconds, progress)

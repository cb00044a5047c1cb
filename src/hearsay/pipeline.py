"""The flow from what was read to a report: add the model's claims, apply the project, check all at once."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hearsay.context import Context
from hearsay.job import Job, every_program, no_project, read
from hearsay.model.claims import Claim, Dropped, Naming, Skipped, Span
from hearsay.model.errors import HearsayError
from hearsay.model.findings import Decided, Finding, Undecided, flagged, is_false, is_flag
from hearsay.model.report import Coverage, Report, Totals, checked
from hearsay.model.statements import WHAT_IS_CHECKED
from hearsay.model.text import counted, listed
from hearsay.read import Extracted, merged

if TYPE_CHECKING:
    from hearsay.code.tally import Tally
    from hearsay.code.upgrades.check import Surveyed
    from hearsay.store.lookup import Lookup

Progress = Callable[[int, int], None]
Result = tuple[Claim, Finding]

MAX_CLAIMS = 500
MAX_FOR_DOCS = 25
MAX_SKIPPED = 1000
INTERNAL_ERROR = "Hearsay itself failed on this claim"


def at_once(job: Job, context: Context) -> Report | None:
    """The report, if there is nothing to ask. That spares the usual hook call the event loop and the store."""
    read(job, context)
    if (
        job.given
        or needs_code(job, context)
        or job.change
        or context.settings.extract_model
        or any(part.claims for part in job.parts)
    ):
        return None
    return _report(job, context, [], None)


async def run(job: Job, context: Context, progress: Progress | None = None, lookup: "Lookup | None" = None) -> Report:
    import asyncio

    from hearsay.checks import needs_project, prepared
    from hearsay.net.concurrency import in_thread

    if not job.is_read:
        read(job, context)
    lookup = lookup or context.lookup()
    seconds = lookup.settings.timeout - (time.monotonic() - job.started)
    parts = await _with_the_models_claims(job, lookup)
    # The project may have to read its files, and those may be on the network.
    claims = await in_thread(lambda: _known(job, parts)) if job.project else _known(job, parts)
    claims = [claim for claim in claims if not claim.matches(lookup.settings.ignore)]
    claims = await prepared(claims, claims if job.is_one_claim else job.given, lookup)
    claims = _within_the_budget_for_docs(claims, job)
    if rest := claims[MAX_CLAIMS:]:
        others = f"It and {len(rest) - 1:,} more are" if rest[1:] else "It is"
        job.dropped.append(Dropped(rest[0].statement, f"{others} past the limit of {MAX_CLAIMS} claims."))
        job.gaps.append(f"{counted(len(rest), 'claim')} past the limit of {MAX_CLAIMS} went unchecked.")
    of_project = [claim for claim in claims[:MAX_CLAIMS] if job.project and needs_project(claim)]
    results, tally, surveyed = await asyncio.gather(
        _check_all(
            [claim for claim in claims[:MAX_CLAIMS] if claim not in of_project],
            lookup,
            seconds,
            None if job.programs or job.change else progress,
        ),
        _check_code(job, context, lookup, seconds, None if job.change else progress),
        _check_upgrades(job, of_project, lookup, seconds, progress),
    )
    job.decided = sum(isinstance(finding, Decided) for _, finding in results)
    job.gaps += _gaps_in([each for each in results if not each[0].reading.is_candidate])
    unreported = [each for each in results if not _is_reported(job, *each)] if lookup.settings.explains else []
    job.unreported = [
        Skipped(words=c.reading.words, why=f.reason, rule=c.reading.rule, span=c.span) for c, f in unreported
    ]
    results = [each for each in results if _is_reported(job, *each)]
    if more := [*(surveyed.results if surveyed else ()), *(tally.results if tally else ())]:
        broken = {each.package for each in surveyed.upgrades if each.breaks} if surveyed else set()
        told = [each for each in more if each[0].kind.startswith("install-") and each[0].fields.package in broken]
        more = [_flagged_if_unsure(each, job) for each in more if each not in told]
        ignored = (*lookup.settings.ignore, *(job.project.settings.ignore if job.project else ()))
        results = _joined(results, [each for each in more if not each[0].matches(ignored)], job)
    results = [each for each in results if not _is_silenced(each[0], job)]
    job.decided += tally.decided if tally else 0
    job.gaps += [*(tally.gaps if tally else ()), *(surveyed.gaps if surveyed else ())]
    report = _report(job, context, results, lookup, tally)
    return replace(report, upgrades=tuple(surveyed.upgrades)) if surveyed else report


def _within_the_budget_for_docs(claims: list[Claim], job: Job) -> list[Claim]:
    """Each statement of behaviour may cost several pages, so a long text has only its first ones looked up."""
    rest = [claim for claim in claims if claim.reading.rule == "behaviour"][MAX_FOR_DOCS:]
    why = f"It is past the limit of {MAX_FOR_DOCS} statements of behaviour."
    job.dropped += [Dropped(claim.statement, why) for claim in rest]
    return [claim for claim in claims if claim not in rest]


def _is_silenced(claim: Claim, job: Job) -> bool:
    """By a comment that names its kind."""
    span = claim.span
    own = (each for each in job.documents if span and each.name == span.file and each.diff_offsets is None)
    return any(claim.kind in each.ignored_kinds.get(span.line, ()) for each in own if span)


def _flagged_if_unsure(result: Result, job: Job) -> Result:
    """Code in a block that may only be told of."""
    claim, finding = result
    span = claim.span
    is_unsure = span and any(
        each.file == span.file and each.start <= span.start < each.end for each in job.unsure_blocks
    )
    if is_unsure and isinstance(finding, Decided) and is_false(claim, finding):
        return claim, flagged(finding, "The text may only tell of this code, and not offer it.")
    return result


async def _check_upgrades(
    job: Job, claims: Sequence[Claim], lookup: "Lookup", seconds: float, progress: Progress | None
) -> "Surveyed | None":
    if not job.project or not (job.change or claims):
        return None
    from hearsay.code.upgrades.check import check_upgrades

    return await check_upgrades(
        job.project, job.change, claims, partial(every_program, job, lookup), lookup, seconds, progress
    )


async def _check_code(
    job: Job, context: Context, lookup: "Lookup", seconds: float, progress: Progress | None
) -> "Tally | None":
    if not needs_code(job, context):
        return None
    from hearsay.project_checks import ProjectChecks

    checks = ProjectChecks(job.project or no_project(context), lookup, time.monotonic() + seconds)
    tally = await checks.of_job(job, progress)
    job.gaps += checks.gaps
    return tally


def needs_code(job: Job, context: Context) -> bool:
    is_of_a_project = job.project and (job.changed or job.skipped or any(each.location for each in job.documents))
    return context.settings.checks_code and bool(job.programs or is_of_a_project)


def _joined(results: list[Result], more: list[Result], job: Job) -> list[Result]:
    """In the order of the input. What two checks say of the same words is one claim, with the warnings of both."""
    kept: dict[object, Result] = {}
    for claim, finding in (*results, *more):
        span, is_true = claim.span, not is_false(claim, finding)
        key = (span and (span.file, span.line, span.column), claim.type, claim.statement, is_true or finding.reason)
        if key in kept:
            claim, first = kept[key]
            warnings, notes = (
                tuple(dict.fromkeys(getattr(first, f) + getattr(finding, f))) for f in ("warnings", "notes")
            )
            finding = replace(first, warnings=warnings, notes=notes)
        kept[key] = claim, finding
    order = {name: index for index, name in enumerate(job.names)}

    def place(result: Result) -> tuple[int, str, int, int]:
        span = result[0].span or Span(0, 0, 0)
        return order.get(span.file, len(order)), span.file or "", span.line, span.column or 0

    return sorted(kept.values(), key=place)


async def _with_the_models_claims(job: Job, lookup: "Lookup") -> list[Extracted]:
    if not (model := lookup.settings.extract_model):
        return job.parts
    from hearsay.read.by_model import model_claims

    found, gaps, dropped = await model_claims(job.parts, lookup, model)
    job.gaps += gaps
    job.dropped += dropped
    return [part._replace(claims=merged([*part.claims, *more])) for part, more in zip(job.parts, found, strict=True)]


def _known(job: Job, parts: Sequence[Extracted]) -> list[Claim]:
    placed = [(claim, part.location) for part in parts for claim in part.claims] + [(c, None) for c in job.given]
    if not job.project:
        return [claim for claim, _ in placed]
    return [known for claim, file in placed if (known := job.project.applied_to(claim, file))]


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
            progress(done, len(claims))

    try:
        async with asyncio.timeout(seconds + for_models):
            await asyncio.gather(*map(check_one, range(len(claims))))
    except TimeoutError:
        lookup.note(late.reason)
    return results


def _gaps_in(results: Sequence[Result]) -> Iterator[str]:
    unchecked = Counter(
        finding.reason
        for _, finding in results
        if isinstance(finding, Undecided)
        and (finding.cause in ("lookup_failed", "budget") or finding.reason.startswith(INTERNAL_ERROR))
    )
    return (f"{counted(number, 'claim')} went unchecked. {reason}" for reason, number in unchecked.most_common())


def _is_reported(job: Job, claim: Claim, finding: Finding) -> bool:
    if claim.reading.only_if_false:
        return is_false(claim, finding) or is_flag(finding)
    if isinstance(finding, Decided) or is_flag(finding) or claim.reading.naming > Naming.GUESS or job.is_one_claim:
        return True
    if claim.type == "version_exists" and (claim.fields.version or "").count(".") < 2:
        return False
    if finding.cause == "ambiguous":
        return bool(claim.fields.symbol)
    return finding.cause in ("lookup_failed", "inconclusive", "disagreement") or bool(finding.evidence)


def _coverage(job: Job, tally: "Tally | None") -> Coverage:
    unread: dict[str, list[str]] = {}
    for each in job.skipped:
        if each.is_gap:
            unread.setdefault(each.reason, []).append(each.file)
    gaps = [
        f"Left out {listed(files if len(files) < 5 else [*files[:3], f'{len(files) - 3:,} more'])}: {reason}."
        for reason, files in unread.items()
    ]
    coverage = Coverage(
        files_read=len(job.files_read),
        files_skipped=tuple(sorted(job.skipped, key=lambda each: not each.is_gap)[:MAX_SKIPPED]),
        gaps=tuple(dict.fromkeys([*gaps, *job.gaps, *(job.project.gaps if job.project else ())])),
    )
    return tally.added_to(coverage) if tally else coverage


def _report(
    job: Job, context: Context, results: list[Result], lookup: "Lookup | None", tally: "Tally | None" = None
) -> Report:
    claims = tuple(checked(number, *each) for number, each in enumerate(results, 1))
    notes = [
        *context.notices,
        *job.notes,
        *(note for part in job.parts for note in part.notes),
        *sorted([*lookup.notes, *(job.project.notes if job.project else ())] if lookup else ()),
    ]
    if lookup and lookup.shared.store and lookup.shared.store.problem:
        notes.append(lookup.shared.store.problem)
    if job.is_one_claim and not claims:
        notes.append(f"No claim that Hearsay can check was found in this sentence. {WHAT_IS_CHECKED}")
    return Report(
        totals=Totals.of(claims),
        claims=claims,
        dropped=tuple(job.dropped),
        skipped=(*(each for part in job.parts for each in part.skipped), *job.unreported),
        coverage=_coverage(job, tally),
        models_used=tuple(sorted(lookup.models_used)) if lookup else (),
        notes=tuple(dict.fromkeys(notes)),
        calls=dict(sorted(lookup.calls.items())) if lookup else {},
    )

"""The flow from extracted claims to a report: add the model's, apply the project, check all at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hearsay.context import Context
from hearsay.model.claims import Claim, Dropped, Naming
from hearsay.model.errors import HearsayError
from hearsay.model.findings import Decided, Finding, Undecided, is_false
from hearsay.model.report import Report, Totals, checked
from hearsay.read import Extracted, merged

if TYPE_CHECKING:
    from hearsay.store.lookup import Lookup

Progress = Callable[[int, int], None]

MAX_CLAIMS = 500
INTERNAL_ERROR = "Hearsay itself failed on this claim"


@dataclass
class Job:
    """What was read from the input, ready to be checked."""

    parts: Sequence[Extracted] = ()
    given: Sequence[Claim] = ()
    dropped: list[Dropped] = field(default_factory=list)
    # The caller says that the input is a claim, so even an unsure reading of it is reported.
    is_one_claim: bool = False
    notes: list[str] = field(default_factory=list)
    # Set by the run. It counts the claims that hold but are reported only when false, too.
    decided: int = 0


def at_once(job: Job, context: Context) -> Report | None:
    """The report, if there is nothing to ask. That spares the usual hook call the event loop and the store."""
    if job.given or context.settings.extract_model or any(part.claims for part in job.parts):
        return None
    return _report(job, context, [], None)


async def run(job: Job, context: Context, progress: Progress | None = None, lookup: "Lookup | None" = None) -> Report:
    from hearsay.checks import prepared

    lookup = lookup or context.lookup()
    claims = [*await _claims(job, lookup), *job.given]
    if claims and (project := context.project()):
        claims = [known for claim in claims if (known := project.applied_to(claim))]
        lookup.notes |= dict.fromkeys(project.notes)
    claims = await prepared(claims, claims if job.is_one_claim else job.given, lookup)
    if rest := claims[MAX_CLAIMS:]:
        job.dropped.append(
            Dropped(rest[0].statement, f"This and {len(rest) - 1} more are past the limit of {MAX_CLAIMS} claims.")
        )
    findings = await _check_all(claims[:MAX_CLAIMS], lookup, progress)
    job.decided = sum(isinstance(finding, Decided) for _, finding in findings)
    return _report(job, context, [each for each in findings if _is_reported(job, *each)], lookup)


async def _claims(job: Job, lookup: "Lookup") -> list[Claim]:
    if not (model := lookup.settings.extract_model):
        return [claim for part in job.parts for claim in part.claims]
    from hearsay.net.concurrency import together
    from hearsay.read.by_model import model_claims

    found = await together(model_claims(part, lookup, model) for part in job.parts)
    job.dropped += [each for _, dropped in found for each in dropped]
    return [claim for part, (more, _) in zip(job.parts, found, strict=True) for claim in merged([*part.claims, *more])]


async def _check_all(
    claims: Sequence[Claim], lookup: "Lookup", progress: Progress | None
) -> list[tuple[Claim, Finding]]:
    import asyncio

    from hearsay.checks import check

    settings = lookup.settings
    seconds = settings.timeout + (settings.llm_timeout if settings.judge_models else 0)
    late = Undecided("lookup_failed", f"The sources did not answer within {seconds:g} seconds.")
    results: list[tuple[Claim, Finding]] = [(claim, late) for claim in claims]
    done = 0

    async def check_one(index: int) -> None:
        nonlocal done
        try:
            results[index] = await check(claims[index], lookup)
        except HearsayError:
            raise
        except Exception as error:  # a fault in one check must not cost the other verdicts
            results[index] = claims[index], Undecided("inconclusive", f"{INTERNAL_ERROR} ({type(error).__name__}).")
        done += 1
        if progress:
            progress(done, len(claims))

    try:
        async with asyncio.timeout(seconds):
            await asyncio.gather(*map(check_one, range(len(claims))))
    except TimeoutError:
        lookup.note(late.reason)
    return results


def _is_reported(job: Job, claim: Claim, finding: Finding) -> bool:
    if claim.reading.only_if_false:
        return is_false(claim, finding)
    if isinstance(finding, Decided) or claim.reading.naming > Naming.GUESS or job.is_one_claim:
        return True
    if claim.type == "version_exists" and (claim.fields.version or "").count(".") < 2:
        return False
    if finding.cause == "ambiguous":
        return bool(claim.fields.symbol)
    return finding.cause in ("lookup_failed", "inconclusive", "disagreement") or bool(finding.evidence)


def _report(job: Job, context: Context, findings: list[tuple[Claim, Finding]], lookup: "Lookup | None") -> Report:
    claims = tuple(checked(number, *each) for number, each in enumerate(findings, 1))
    notes = [
        *context.notices,
        *job.notes,
        *(note for part in job.parts for note in part.notes),
        *sorted(lookup.notes if lookup else ()),
    ]
    if lookup and lookup.shared.store and lookup.shared.store.problem:
        notes.append(lookup.shared.store.problem)
    if job.is_one_claim and not claims:
        notes.append("No claim that Hearsay can check was found in this sentence.")
    return Report(
        totals=Totals.of(claims),
        claims=claims,
        dropped=tuple(job.dropped),
        models_used=tuple(sorted(lookup.models_used)) if lookup else (),
        notes=tuple(dict.fromkeys(notes)),
        calls=dict(sorted(lookup.calls.items())) if lookup else {},
    )

"""The claims that a job is to check: those that were read, a model's, and what the project knows of each."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hearsay.job import Job
from hearsay.model.claims import Claim, Dropped
from hearsay.model.text import counted
from hearsay.read import Extracted
from hearsay.read.merging import merged

if TYPE_CHECKING:
    from hearsay.store.lookup import Lookup

MAX_CLAIMS = 500
MAX_FOR_DOCS = 25


async def claims_of(job: Job, lookup: "Lookup") -> list[Claim]:
    from hearsay.checks import prepared
    from hearsay.net.concurrency import in_thread

    parts = await _with_the_models_claims(job, lookup)
    # The project may have to read its files, and those may be on the network.
    claims = await in_thread(lambda: _known(job, parts)) if job.project else _known(job, parts)
    claims = [claim for claim in claims if not claim.matches(lookup.settings.ignore)]
    claims = await prepared(claims, claims if job.is_one_claim else job.given, lookup)
    return _within_the_limit(_within_the_budget_for_docs(claims, job), job)


def _within_the_limit(claims: list[Claim], job: Job) -> list[Claim]:
    if rest := claims[MAX_CLAIMS:]:
        others = f"It and {len(rest) - 1:,} more are" if rest[1:] else "It is"
        job.dropped.append(Dropped(rest[0].statement, f"{others} past the limit of {MAX_CLAIMS} claims."))
        job.gaps.append(f"{counted(len(rest), 'claim')} past the limit of {MAX_CLAIMS} went unchecked.")
    return claims[:MAX_CLAIMS]


def _within_the_budget_for_docs(claims: list[Claim], job: Job) -> list[Claim]:
    """Each statement of behaviour may cost several pages, so a long text has only its first ones looked up."""
    rest = [claim for claim in claims if claim.reading.rule == "behaviour"][MAX_FOR_DOCS:]
    why = f"It is past the limit of {MAX_FOR_DOCS} statements of behaviour."
    job.dropped += [Dropped(claim.statement, why) for claim in rest]
    return [claim for claim in claims if claim not in rest]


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

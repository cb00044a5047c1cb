"""Check a text, a pull request or structured claims."""

import contextlib
from collections.abc import Iterable, Mapping

from hearsay import pipeline
from hearsay.context import Context
from hearsay.job import Job, read
from hearsay.library import within
from hearsay.model.claims import Dropped
from hearsay.model.errors import InputError
from hearsay.model.progress import Progress
from hearsay.model.report import Report
from hearsay.model.statements import structured_claim
from hearsay.model.text import counted, require_size, shorten, well_formed
from hearsay.project.documents import Document

LONG_TEXT = 3000


def check(text: str, *, context: Context | None = None) -> Report:
    """Find the claims in a text and check each against its source."""
    return run_job(text_job(text), context)


async def acheck(text: str, *, context: Context | None = None) -> Report:
    return await arun_job(text_job(text), context)


def check_claims(claims: Iterable[Mapping[str, object]], *, context: Context | None = None) -> Report:
    """Check claims given as a `type` and its fields. An invalid one goes to `dropped`, with the reason."""
    return run_job(claims_job(claims), context)


async def acheck_claims(claims: Iterable[Mapping[str, object]], *, context: Context | None = None) -> Report:
    return await arun_job(claims_job(claims), context)


def usable(text: str, name: str = "the text") -> str:
    if not isinstance(text, str):
        raise InputError(f"{name} must be a string")
    require_size(text, name)
    return well_formed(text)


def text_job(text: str, *, is_one_claim: bool = False) -> Job:
    return Job([Document(usable(text))], is_one_claim=is_one_claim)


def claims_job(claims: Iterable[Mapping[str, object]]) -> Job:
    if isinstance(claims, str | Mapping):
        raise InputError("the claims must be a list")
    valid, dropped = [], []
    for given in claims:
        try:
            valid.append(structured_claim(given))
        except InputError as error:
            dropped.append(Dropped(shorten(ascii(given), 200), str(error)))
    gaps = [f"{counted(len(dropped), 'invalid claim')} went unchecked."] if dropped else []
    return Job(given=valid, dropped=dropped, gaps=gaps)


def run_job(job: Job, context: Context | None, progress: Progress | None = None) -> Report:
    own = context or Context.create()
    with contextlib.nullcontext() if context else own:
        if report := pipeline.at_once(job, own):
            return report
        from hearsay.net.concurrency import wait_for

        return wait_for(pipeline.run(job, own, progress))


async def arun_job(job: Job, context: Context | None) -> Report:
    async def run(own: Context) -> Report:
        from hearsay.net.concurrency import in_thread

        # Reading much would hold up the requests of the other checks on this loop until they time out.
        if not isinstance(job.inputs, list) or sum(len(each.text) for each in job.inputs) > LONG_TEXT:
            await in_thread(lambda: read(job, own))
        return await pipeline.run(job, own)

    return await within(context, run)

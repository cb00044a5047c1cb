"""Check a text, a diff, a pull request or structured claims."""

from collections.abc import Iterable, Mapping
from datetime import date

from hearsay import pipeline
from hearsay.context import Context
from hearsay.library import within
from hearsay.model.claims import Dropped
from hearsay.model.errors import InputError
from hearsay.model.report import Report
from hearsay.model.statements import structured_claim
from hearsay.model.text import require_size, shorten, well_formed
from hearsay.pipeline import Job, Progress
from hearsay.read import extract

LONG_TEXT = 3000


def check(text: str, *, context: Context | None = None) -> Report:
    """Find the claims in a text and check each against its source."""
    return run_job(text_job(text), context)


async def acheck(text: str, *, context: Context | None = None) -> Report:
    from hearsay.net.concurrency import parse_in_thread

    # Reading a long text would hold up the requests of the other checks on this loop until they time out.
    is_long = len(usable(text)) > LONG_TEXT
    return await arun_job(await parse_in_thread(lambda: text_job(text)) if is_long else text_job(text), context)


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
    return Job([extract(usable(text))], is_one_claim=is_one_claim)


def files_job(texts: Mapping[str, str]) -> Job:
    from hearsay.read.files import extract_file

    return Job([part for name, text in texts.items() for part in extract_file(usable(text, name), name)])


def diff_job(diff: str) -> Job:
    from hearsay.read.diff import extract_diff

    return Job(list(extract_diff(well_formed(diff))))


def claims_job(claims: Iterable[Mapping[str, object]]) -> Job:
    if isinstance(claims, str | Mapping):
        raise InputError("the claims must be a list")
    valid, dropped = [], []
    for given in claims:
        try:
            valid.append(structured_claim(given))
        except InputError as error:
            dropped.append(Dropped(shorten(ascii(given), 200), str(error)))
    return Job(given=valid, dropped=dropped)


async def pull_request(reference: str, context: Context) -> tuple[str, Context]:
    """Its title and description, and a context that judges a closed one by the day that it closed."""
    from hearsay.sources import github

    pull = await github.pull_request(context.lookup(), reference)
    as_of = context.settings.as_of or (pull.closed and date.fromisoformat(pull.closed))
    return pull.text, context.with_settings(as_of=as_of or None)


def run_job(job: Job, context: Context | None, progress: Progress | None = None) -> Report:
    if report := pipeline.at_once(job, context or Context.create()):
        return report
    from hearsay.net.concurrency import wait_for

    return wait_for(within(context, lambda each: pipeline.run(job, each, progress)))


async def arun_job(job: Job, context: Context | None) -> Report:
    return await within(context, lambda each: pipeline.run(job, each))

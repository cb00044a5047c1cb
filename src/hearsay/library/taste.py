"""Check an answer's picks against audience data."""

from functools import partial

from hearsay import pipeline
from hearsay.context import Context
from hearsay.job import Job
from hearsay.library import within
from hearsay.library.checking import usable
from hearsay.library.fixing import Rewrite, fix_loop
from hearsay.model.claims import Claim, Dropped
from hearsay.model.errors import SourceError
from hearsay.model.fixes import Fix
from hearsay.model.report import Report
from hearsay.model.taste import name_key, year_in
from hearsay.model.text import counted
from hearsay.net.concurrency import wait_for
from hearsay.read import extract
from hearsay.read.document.cleaning import clean
from hearsay.read.names import Background
from hearsay.read.picks import DEMOGRAPHIC, MAX_PICKS, audience_in, other_names_in, picks_in

LONGEST_QUESTION = 4000


def check_taste(question: str, answer: str, *, context: Context | None = None) -> Report:
    """Score each pick in `answer` for the fans that `question`, or the answer itself, names."""
    return wait_for(acheck_taste(question, answer, context=context))


async def acheck_taste(question: str, answer: str, *, context: Context | None = None) -> Report:
    return (await within(context, partial(_check, question, answer)))[0]


async def fix_taste(question: str, answer: str, rewrite: Rewrite | None, rounds: int, context: Context) -> Fix:
    return await fix_loop(answer, partial(_check, question), rewrite, rounds, context, question)


async def _check(question: str, answer: str, context: Context) -> tuple[Report, int]:
    question, found = (
        clean(usable(question, "the question")[:LONGEST_QUESTION]).text,
        extract(usable(answer, "the answer"), background=Background(is_asked=True)),
    )
    lookup, job = context.lookup(), Job(notes=list(found.notes))
    claims = picks_in(question, found)
    if context.settings.audience_data:
        from hearsay.checks.taste import in_the_data

        claims += await in_the_data(other_names_in(question, found)[: 4 * MAX_PICKS], lookup)
    if model := context.settings.extract_model:
        from hearsay.read.picks_by_model import model_picks

        try:
            more, job.dropped = await model_picks(lookup, model, question, found)
            claims += more
        except SourceError as error:
            job.notes.append(f"The model {model} failed, so only the rules' picks are reported. {error}")
    distinct: dict[object, Claim] = {}
    for claim in sorted(claims, key=lambda claim: claim.span.start if claim.span else 0):
        distinct.setdefault((name_key(pick := claim.fields.value or ""), year_in(pick)), claim)
    claims = list(distinct.values())
    job.given = claims[:MAX_PICKS]
    job.dropped += [
        Dropped(claim.statement, f"It is past the limit of {MAX_PICKS} picks.") for claim in claims[MAX_PICKS:][:100]
    ]
    if rest := claims[MAX_PICKS:]:
        job.gaps.append(f"{counted(len(rest), 'pick')} past the limit of {MAX_PICKS} went unchecked.")
    if DEMOGRAPHIC.search(f"{question}\n{answer}"):
        job.notes.append("Claims about age and location are not checked.")
    if not claims:
        advice = (
            "List the picks, one to a line."
            if audience_in(question)
            else 'The question must name the audience, as in "fans of X".'
        )
        job.notes.append(f"No pick was found. {advice}")
    report = await pipeline.run(job, context, lookup=lookup)
    return report, sum(claim.audience is not None for claim in report.claims)

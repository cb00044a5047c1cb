"""The checks that the page and the API run, under the limits."""

from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

from starlette.requests import Request

from hearsay.apps.web.limits import Limits, RefusedError, require_within
from hearsay.apps.web.visitors import for_visitors
from hearsay.asking.releases import releases_of
from hearsay.context import Context
from hearsay.job import Job
from hearsay.library import asking, checking, pull_requests
from hearsay.library.citing import acheck_claim, require_citable
from hearsay.library.code import code_job, move_job
from hearsay.library.examples import AUDIENCE, EXAMPLES, Example
from hearsay.library.taste import acheck_taste, fix_taste
from hearsay.model.answers import Answer
from hearsay.model.citations import Citation
from hearsay.model.errors import HearsayError, SourceError
from hearsay.model.fixes import Fix
from hearsay.model.report import Report
from hearsay.net.concurrency import attempt
from hearsay.sources.github import PULL

NEEDED = {
    "text": {"text": "a text to check"},
    "code": {"code": "a program"},
    "upgrade": {"package": "a package", "old": "the version that you have", "new": "the version that you want"},
    "lookup": {"symbol": "a symbol or a package"},
    "quotation": {"claim": "the claim", "source": "its source"},
    "taste": {"answer": "the answer"},
}


class Run(NamedTuple):
    result: Report | Citation
    text: str = ""
    example: Example | None = None
    fix: Fix | None = None
    answer: Answer | None = None

    @property
    def headers(self) -> list[tuple[str, str]]:
        notices = [
            ("X-Hearsay-Notice", " ".join(note.split()).encode("unicode_escape").decode()[:500])
            for note in self.result.notes[:20]
        ]
        return [("X-Hearsay-Run", "example" if self.example else "live"), *notices]


class Runs:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._replayed: dict[str, Run] = {}

    async def example(self, name: str) -> Run:
        if name not in EXAMPLES:
            raise RefusedError(400, "bad_request", f"There is no such example. There are: {', '.join(EXAMPLES)}.")
        if name not in self._replayed:
            self._replayed[name] = Run(for_visitors(await EXAMPLES[name].replay()), EXAMPLES[name].text, EXAMPLES[name])
        return self._replayed[name]

    async def live(self, tab: str, given: dict[str, Any], request: Request, *, is_form: bool = False) -> Run:
        for name, words in NEEDED[tab].items():
            if not (given.get(name) or "").strip():
                raise RefusedError(
                    400, "bad_request", f"Enter {words}." if is_form else f'Give {words}, under "{name}".'
                )
        values = defaultdict(str, {name: value.replace("\r\n", "\n") for name, value in given.items() if value})
        size, site = sum(map(len, values.values())), self._limits.context
        require_within(size, site.settings)
        try:
            _require_valid(tab, values, site)
            counts = tab != "taste" or is_form or site.settings.has_audience_source
            async with self._limits.admit(request, size, counts=counts) as context:
                run = await _run(tab, values, context, is_form=is_form)
        except RefusedError:
            raise
        except HearsayError as error:
            message = str(error).partition(" It may be private")[0]
            raise RefusedError(400, "bad_request", f"{message[0].upper()}{message[1:].rstrip('.')}.") from None
        return run._replace(result=for_visitors(run.result))


def _require_valid(tab: str, values: dict[str, str], context: Context) -> None:
    """What is refused here costs the visitor nothing."""
    if tab == "quotation":
        require_citable(values["claim"], values["source"], values["quote"], values["stance"] or None, context)
    elif tab in ("code", "upgrade"):
        _job(tab, values, context)


def _job(tab: str, values: dict[str, str], context: Context) -> Job:
    if tab == "code":
        return code_job(values["code"], values["path"] or None, values["pins"], context)
    package, old, new, ecosystem = (values[name].strip() for name in ("package", "old", "new", "ecosystem"))
    return move_job(package, old, new, values["code"], ecosystem or None, context)


async def _run(tab: str, values: dict[str, str], context: Context, *, is_form: bool) -> Run:
    if tab == "lookup":
        return await _look_up(values, context)
    if tab == "upgrade" and not values["code"].strip():
        return await _upgrade_without_code(values, context)
    if tab in ("code", "upgrade"):
        return Run(await checking.arun_job(_job(tab, values, context), context), values["code"])
    if tab == "quotation":
        asked: Any = values["claim"], values["source"], values["quote"], values["stance"] or None
        min_paths = {"1": 1, "3": 3}.get(values["min_paths"], 2)
        return Run(await acheck_claim(*asked, min_paths=min_paths, context=context))
    if tab == "taste":
        return await _taste(values["question"], values["answer"], context, is_form=is_form)
    return await _text(values["text"], context)


async def _look_up(values: dict[str, str], context: Context) -> Run:
    symbol, version = values["symbol"].strip(), values["version"].strip() or None
    found: Answer = await (
        asking.asearch(symbol, values["question"], version=version, context=context)
        if values["question"].strip()
        else asking.ashow(symbol, version=version, context=context)
    )
    return Run(await checking.acheck("", context=context), answer=found)


async def _upgrade_without_code(values: dict[str, str], context: Context) -> Run:
    package, old, new, ecosystem = (values[name].strip() for name in ("package", "old", "new", "ecosystem"))
    (release, _) = await releases_of(package, [old, new], ecosystem or None, None, context.lookup())
    report = await checking.arun_job(move_job(package, old, new, "", release.ecosystem, context), context)
    changes = await attempt(
        asking.achanges(package, old, new, ecosystem=release.ecosystem, tokens=8000, context=context)
    )
    return Run(report, answer=None if isinstance(changes, SourceError) else changes)


async def _taste(question: str, answer: str, context: Context, *, is_form: bool) -> Run:
    # Only the page falls back on invented data, since only the page says so.
    if is_form and not context.settings.has_audience_source:
        context = context.with_settings(audience_data=str(AUDIENCE))
    if is_form and context.settings.fix_model:
        fix = await fix_taste(question, answer, None, 1, context)
        return Run(fix.before, answer, fix=fix)
    return Run(await acheck_taste(question, answer, context=context), answer)


async def _text(text: str, context: Context) -> Run:
    if PULL.fullmatch(text.strip()):
        pull, context = await pull_requests.described(text, context)
        limit = context.settings.web_max_chars
        cut = [f"Only the first {limit:,} characters of the pull request were checked."] if pull.text[limit:] else []
        text, context = pull.text[:limit], replace(context, notices=(*context.notices, *cut))
    return Run(await checking.acheck(text, context=context), text)

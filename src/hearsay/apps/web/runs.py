"""The checks that the page and the API run, under the limits."""

from dataclasses import replace
from typing import Any, NamedTuple

from starlette.requests import Request

from hearsay.apps.web.limits import Limits, RefusedError
from hearsay.library import checking
from hearsay.library.citing import acheck_claim
from hearsay.library.examples import EXAMPLES, Example
from hearsay.library.taste import acheck_taste, fix_taste
from hearsay.model.citations import Citation
from hearsay.model.errors import HearsayError
from hearsay.model.fixes import Fix
from hearsay.model.report import Report
from hearsay.sources.github import PULL


class Run(NamedTuple):
    result: Report | Citation
    text: str = ""
    example: Example | None = None
    fix: Fix | None = None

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
            self._replayed[name] = Run(await EXAMPLES[name].replay(), EXAMPLES[name].text, EXAMPLES[name])
        return self._replayed[name]

    async def live(self, tab: str, given: dict[str, Any], request: Request, *, may_fix: bool = False) -> Run:
        needed = {"text": ["text"], "quotation": ["claim", "source"], "taste": ["answer"]}[tab]
        if not all(isinstance(value, str | None) for value in given.values()) or not all(
            (given.get(n) or "").strip() for n in needed
        ):
            raise RefusedError(400, "bad_request", f"Give {' and '.join(needed)}, as text.")
        values = {name: value.replace("\r\n", "\n") for name, value in given.items() if value}
        try:
            async with self._limits.admit(request, sum(map(len, values.values()))) as context:
                if tab == "quotation":
                    stance, min_paths = values.get("stance"), {"1": 1, "3": 3}.get(values.get("min_paths", ""), 2)
                    asked = values["claim"], values["source"], values.get("quote"), stance
                    return Run(await acheck_claim(*asked, min_paths=min_paths, context=context))
                if tab == "taste":
                    question, answer = values.get("question", ""), values["answer"]
                    if may_fix and context.settings.fix_model:
                        fix = await fix_taste(question, answer, None, 1, context)
                        return Run(fix.before, answer, fix=fix)
                    return Run(await acheck_taste(question, answer, context=context), answer)
                text, limit = values["text"], context.settings.web_max_chars
                if PULL.fullmatch(text.strip()):
                    text, context = await checking.pull_request(text, context)
                    cut = (f"Only the first {limit:,} characters of the pull request were checked.",) * (
                        len(text) > limit
                    )
                    text, context = text[:limit], replace(context, notices=context.notices + cut)
                return Run(await checking.acheck(text, context=context), text)
        except RefusedError:
            raise
        except HearsayError as error:
            message = str(error).partition(" It may be private")[0]
            raise RefusedError(400, "bad_request", f"{message[0].upper()}{message[1:].rstrip('.')}.") from None

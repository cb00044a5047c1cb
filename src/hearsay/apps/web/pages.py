"""The HTML pages."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup
from starlette.responses import HTMLResponse, Response

from hearsay.apps.web.limits import RefusedError
from hearsay.apps.web.runs import Run
from hearsay.library.citing import LONGEST
from hearsay.library.examples import EXAMPLES
from hearsay.model.citations import TITLES
from hearsay.model.findings import Passage
from hearsay.model.report import CheckedClaim, Report
from hearsay.model.settings import Settings
from hearsay.model.statements import WHAT_IS_CHECKED
from hearsay.pages.quotes import Searchable
from hearsay.render import words
from hearsay.render.answers import answer_text
from hearsay.render.arrangement import arranged
from hearsay.render.citation import citation_text, rail_words
from hearsay.render.fix import outcome_of
from hearsay.render.markdown import to_markdown

TABS = {
    "/": "text",
    "/code": "code",
    "/upgrade": "upgrade",
    "/lookup": "lookup",
    "/quotation": "quotation",
    "/taste": "taste",
}


class Piece(NamedTuple):
    text: str
    claim: CheckedClaim | None = None


def marked(text: str, report: Report) -> Iterator[Piece]:
    """The text in pieces. Words that several claims share take the worst one's mark."""
    owners: list[CheckedClaim | None] = [None] * len(text)
    for claim in reversed(words.worst_first(report)):
        if claim.span and claim.span.file in (None, "program.py", "program.tsx"):
            owners[claim.span.start : claim.span.end] = [claim] * len(text[claim.span.start : claim.span.end])
    for _, run in groupby(zip(text, owners, strict=True), key=lambda pair: id(pair[1])):
        letters, claims = zip(*run, strict=True)
        yield Piece("".join(letters), claims[0])


def totals(report: Report) -> Counter[tuple[str, str]]:
    return Counter((claim.verdict, words.verdict_word(claim)) for claim in words.worst_first(report))


def with_code(text: str) -> Markup:
    """What stands between backticks is set as code. All of it stays text."""
    pieces = enumerate(text.split("`") if text.count("`") % 2 == 0 else [text])
    return Markup("").join(Markup("<code>{}</code>").format(piece) if at % 2 else piece for at, piece in pieces)


def around_quote(passage: Passage, quote: str | None) -> tuple[str, str, str]:
    start, end = (quote and Searchable(passage.text).find(quote)) or (0, 0)
    return passage.text[:start], passage.text[start:end], passage.text[end:]


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__), autoescape=True, undefined=jinja2.StrictUndefined
    )
    shared: dict[str, Any] = {
        "words": words,
        "examples": EXAMPLES,
        "tabs": TABS,
        "titles": TITLES,
        "what_is_checked": WHAT_IS_CHECKED,
    }
    templates.globals |= shared | {
        f.__name__: f for f in (marked, totals, arranged, around_quote, rail_words, outcome_of, answer_text, with_code)
    }
    return templates


def page(
    settings: Settings,
    tab: str,
    given: Mapping[str, str] | None = None,
    run: Run | None = None,
    error: RefusedError | None = None,
) -> Response:
    result = run and run.result
    markdown = to_markdown(result) if isinstance(result, Report) else citation_text(result) if result else ""
    markdown = answer_text(run.answer) if run and run.answer and tab == "lookup" else markdown
    limit = min(settings.web_max_chars, LONGEST) if tab == "quotation" else settings.web_max_chars
    template = _templates().get_template("page.html")
    html = template.render(
        settings=settings, tab=tab, given=given or {}, run=run, error=error, markdown=markdown, limit=limit
    )
    return HTMLResponse(html, error.status if error else 200, error.headers if error else None)

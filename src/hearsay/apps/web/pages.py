"""The HTML pages."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import jinja2
from starlette.responses import HTMLResponse, Response

from hearsay.apps.web.limits import RefusedError
from hearsay.apps.web.runs import Run
from hearsay.library.examples import EXAMPLES
from hearsay.model.findings import Passage
from hearsay.model.report import CheckedClaim, Report
from hearsay.model.settings import Settings
from hearsay.pages.quotes import Searchable
from hearsay.render import words
from hearsay.render.citation import citation_text, rail_words
from hearsay.render.fix import outcome_of
from hearsay.render.markdown import to_markdown

TABS = {"/": "text", "/quotation": "quotation", "/taste": "taste"}


class Piece(NamedTuple):
    text: str
    claim: CheckedClaim | None = None


def marked(text: str, report: Report) -> Iterator[Piece]:
    """The text in pieces. A sentence with several claims takes the worst one's mark."""
    placed = [(claim.span, claim) for claim in words.worst_first(report) if claim.span]
    done = 0
    for span, claim in sorted(placed, key=lambda pair: pair[0].start):
        if span.start >= done:
            yield Piece(text[done : span.start])
            yield Piece(text[span.start : span.end], claim)
            done = span.end
    yield Piece(text[done:])


def totals(report: Report) -> Counter[tuple[str, str]]:
    return Counter((claim.verdict, words.verdict_word(claim)) for claim in words.worst_first(report))


def changes(differences: str) -> Iterator[tuple[str, str]]:
    """Each stretch of a candidate's differences, with "-" for the quote's words and "+" for the source's."""
    for index, part in enumerate(re.split(r"(\[-.*?-\]|\{\+.*?\+\})", differences)):
        yield (part[1], part[2:-2]) if index % 2 else ("", part)


def around_quote(passage: Passage, quote: str | None) -> tuple[str, str, str]:
    start, end = (quote and Searchable(passage.text).find(quote)) or (0, 0)
    return passage.text[:start], passage.text[start:end], passage.text[end:]


def not_configured(settings: Settings) -> list[str]:
    lacking = {
        "No model reads the text, so only the rules find claims.": settings.extract_model,
        "No judge is set, so documentation claims show their passages without a verdict.": settings.judge_models,
        "No Tavily key is set, so documentation is found through each site's own index.": settings.tavily_api_key,
        "No audience data is set, so taste can be seen only in the example.": settings.has_audience_source,
    }
    return [sentence for sentence, value in lacking.items() if not value]


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__), autoescape=True, undefined=jinja2.StrictUndefined
    )
    shared: dict[str, Any] = {"words": words, "examples": EXAMPLES, "tabs": TABS}
    templates.globals |= shared | {
        f.__name__: f for f in (marked, totals, changes, around_quote, rail_words, outcome_of, not_configured)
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
    html = (
        _templates()
        .get_template("page.html")
        .render(settings=settings, tab=tab, given=given or {}, run=run, error=error, markdown=markdown)
    )
    return HTMLResponse(html, error.status if error else 200, error.headers if error else None)

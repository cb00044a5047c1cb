"""A report for a terminal: contradictions first, each under its place in the text."""

from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from hearsay.model.report import CheckedClaim, Report
from hearsay.model.text import shorten
from hearsay.render.markdown import vote_line
from hearsay.render.words import (
    UPGRADE_COLUMNS,
    explanation,
    gaps,
    headline,
    one_line,
    place,
    scale,
    upgrade_rows,
    verdict_word,
    warnings,
    worst_first,
)

STYLES = {"contradicted": ("✗", "red"), "unverifiable": ("?", "yellow"), "supported": ("✓", "green")}


def show(report: Report, console: Console, *, evidence: bool = False) -> None:
    for claim in worst_first(report):
        mark, colour = STYLES[claim.verdict]
        style = "bold" if claim.verdict == "contradicted" else ""
        console.print(
            Text.assemble(
                (f"{mark} ", f"bold {colour}"),
                (one_line(claim.statement), style),
                (f"  {one_line(place(claim))}", "dim"),
            )
        )
        for line in _details(claim, evidence):
            console.print(line, soft_wrap=isinstance(line, Text))
        if claim.verdict == "contradicted":
            console.print()
    for warning in warnings(report):
        console.print(Text(f"! {one_line(warning)}", "bold magenta"))
    for gap in gaps(report):
        console.print(Text(f"! {gap}", "bold yellow"))
    for note in [*report.notes, *(f"Dropped: {each.statement} ({each.reason})" for each in report.dropped)]:
        console.print(Text(one_line(note), "dim"))
    if rows := upgrade_rows(report):
        from rich.table import Table

        table = Table(*UPGRADE_COLUMNS, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(Text(one_line(cell)) for cell in row), style="" if row[4] == "0" else "red")
        console.print("", table)
    console.print(Text(f"\n{headline(report).capitalize()}", "bold red" if report.totals.contradicted else "bold"))


def _indented(text: Text | str, style: str = "") -> Padding:
    return Padding(text if isinstance(text, Text) else Text(one_line(text), style), (0, 0, 0, 2), expand=False)


def _url(url: str, location: str | None = None) -> Text:
    """Left unwrapped, so that it stays a link."""
    return Text(f"  {one_line(url)} {one_line(location or '')}".rstrip(), "dim")


def _details(claim: CheckedClaim, evidence: bool) -> Iterator[RenderableType]:
    if claim.verdict == "contradicted" and claim.span:
        sentence = Text(f"│ {shorten(one_line(claim.source_sentence), 240)}", "dim")
        fields = claim.fields
        parts = (
            fields.version,
            fields.vulnerability,
            fields.license,
            fields.parameter,
            fields.symbol or fields.package,
        )
        sentence.highlight_words([part for part in parts if part], "not dim underline red")
        yield _indented(sentence)
    if claim.audience:
        yield _indented(f"{scale(claim.audience)}  {verdict_word(claim)}")
    if claim.verdict != "supported" or evidence:
        yield _indented(explanation(claim))
    if claim.quote and (claim.verdict == "contradicted" or evidence):
        yield _indented(shorten(claim.quote, 400), "cyan")
    if claim.source_url:
        yield _url(claim.source_url, claim.location)
    for note in [*claim.notes, *map(vote_line, claim.votes)]:
        yield _indented(note, "dim")
    for passage in claim.evidence if evidence else claim.evidence[: claim.verdict == "unverifiable"]:
        yield _indented(passage.text, "cyan")
        yield _url(passage.url)

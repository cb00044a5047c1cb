"""A report for a terminal: contradictions first, each under its place in the text."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from hearsay.model.report import CheckedClaim, Report
from hearsay.model.text import shorten
from hearsay.render.arrangement import Entry, arranged, how_to_silence, marked_line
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
)

STYLES = {"contradicted": ("✗", "red"), "unverifiable": ("?", "yellow"), "supported": ("✓", "green")}


def show(report: Report, console: Console, *, evidence: bool = False, unfold: bool = False) -> None:
    contradicted, others, folded = arranged(report, unfold=unfold or evidence)
    for entry in contradicted:
        _show_entry(entry, console, evidence)
        console.print()
    for warning in warnings(report):
        console.print(Text(f"! {one_line(warning)}", "bold magenta"))
    for gap in gaps(report):
        console.print(Text(f"! {gap}", "bold yellow"))
    for entry in others:
        _show_entry(entry, console, evidence)
    if folded:
        console.print(Text(f"{folded} --all lists them.", "dim"))
    for note in [*report.notes, *(f"Dropped: {each.statement} ({each.reason})" for each in report.dropped)]:
        console.print(Text(one_line(note), "dim"))
    if rows := upgrade_rows(report):
        from rich.table import Table

        table = Table(*UPGRADE_COLUMNS, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(Text(one_line(cell)) for cell in row), style="" if row[4] == "0" else "red")
        console.print("", table)
    summary = headline(report)
    console.print(Text(f"\n{summary[0].upper()}{summary[1:]}", "bold red" if report.new_contradictions else "bold"))


def _show_entry(entry: Entry, console: Console, evidence: bool) -> None:
    claim, is_false = entry.claim, entry.claim.verdict == "contradicted"
    mark, colour = STYLES[claim.verdict]
    column = f":{claim.span.column}" if claim.span and claim.span.column else ""
    where = f"{one_line(place(claim))}{column}: " if claim.span else ""
    console.print(
        Text.assemble(
            (f"{mark} ", f"bold {colour}"), (where, "dim"), (one_line(claim.statement), "bold" if is_false else "")
        )
    )
    for line in _details(claim, evidence):
        console.print(line, soft_wrap=isinstance(line, Text))
    if entry.elsewhere:
        console.print(_indented(entry.elsewhere))
    if is_false and (comment := how_to_silence(claim)):
        console.print(_indented(f"To silence it, end the line with: {comment}", "dim"))


def _indented(text: Text | str, style: str = "") -> Padding:
    return Padding(text if isinstance(text, Text) else Text(one_line(text), style), (0, 0, 0, 2), expand=False)


def _url(url: str, location: str | None = None) -> Text:
    """Left unwrapped, so that it stays a link."""
    return Text(f"  {one_line(url)} {one_line(location or '')}".rstrip(), "dim")


def _details(claim: CheckedClaim, evidence: bool) -> Iterator[RenderableType]:
    if claim.verdict == "contradicted" and claim.span:
        line, start, end = marked_line(claim)
        words = Text(f"  │ {line}")
        words.stylize("bold red" if claim.span.column else "underline red", start + 4, end + 4)
        yield words
        if claim.span.column and end:
            yield Text.assemble(f"  │ {' ' * cell_len(line[:start])}", ("^" * cell_len(line[start:end]), "bold red"))
    if claim.audience:
        yield _indented(f"{scale(claim.audience)}  {verdict_word(claim)}")
    if claim.verdict != "supported" or evidence:
        yield _indented(explanation(claim))
    if claim.quote and (claim.verdict == "contradicted" or evidence):
        yield _indented(shorten(claim.quote, 400 if evidence else 240), "cyan")
    if claim.source_url:
        yield _url(claim.source_url, claim.location)
    for note in [*claim.notes, *map(vote_line, claim.votes)]:
        yield _indented(note, "dim")
    for passage in claim.evidence if evidence else claim.evidence[: claim.verdict == "unverifiable"]:
        yield _indented(passage.text, "cyan")
        yield _url(passage.url)

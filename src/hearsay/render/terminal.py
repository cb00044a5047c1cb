"""A report for a terminal: contradictions first, each under its place in the text."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

from click import style

from hearsay.model.report import Report
from hearsay.model.text import shorten
from hearsay.render.arrangement import Entry, arranged, how_to_silence, marked_line
from hearsay.render.markdown import vote_line
from hearsay.render.words import (
    UPGRADE_COLUMNS,
    gaps,
    headline,
    one_line,
    place,
    scale,
    title_and_rest,
    upgrade_rows,
    verdict_word,
    warnings,
)

STYLES = {"contradicted": ("✗", "red"), "unverifiable": ("?", "yellow"), "supported": ("✓", "green")}


def to_terminal(report: Report, width: int, *, evidence: bool = False, unfold: bool = False) -> str:
    return "\n".join(_lines(report, width, evidence, unfold))


def _lines(report: Report, width: int, evidence: bool, unfold: bool) -> Iterator[str]:
    contradicted, others, folded = arranged(report, unfold=unfold or evidence)
    for entry in contradicted:
        yield from _entry(entry, width, evidence)
        yield ""
    yield from (style(f"! {one_line(warning)}", "magenta", bold=True) for warning in warnings(report))
    yield from (style(f"! {gap}", "yellow", bold=True) for gap in gaps(report))
    for entry in others:
        yield from _entry(entry, width, evidence)
    if folded:
        yield style(f"{folded} --all lists them.", dim=True)
    for note in [*report.notes, *(f"Dropped: {each.statement} ({each.reason})" for each in report.dropped)]:
        yield style(one_line(note), dim=True)
    if rows := upgrade_rows(report):
        yield from _table([[one_line(cell) for cell in row] for row in rows])
    summary = headline(report)
    yield "\n" + style(f"{summary[0].upper()}{summary[1:]}", "red" if report.new_contradictions else None, bold=True)


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(UPGRADE_COLUMNS, *rows, strict=True)]

    def aligned(row: Sequence[str]) -> str:
        return "  ".join(map(str.ljust, row, widths)).rstrip()

    yield "\n" + style(aligned(UPGRADE_COLUMNS), bold=True)
    yield from (style(aligned(row), None if row[UPGRADE_COLUMNS.index("Breaks")] == "0" else "red") for row in rows)


def _entry(entry: Entry, width: int, evidence: bool) -> Iterator[str]:
    claim, is_false = entry.claim, entry.claim.verdict == "contradicted"

    def indented(text: str, colour: str | None = None, *, dim: bool | None = None) -> str:
        lines = textwrap.wrap(one_line(text), max(width - 2, 20), break_long_words=False, break_on_hyphens=False)
        return style(textwrap.indent("\n".join(lines), "  "), colour, dim=dim)

    mark, colour = STYLES[claim.verdict]
    column = f":{claim.span.column}" if claim.span and claim.span.column else ""
    where = style(f"{one_line(place(claim))}{column}: ", dim=True) if claim.span else ""
    title, rest = title_and_rest(claim)
    kind = style(f" [{claim.kind}]", dim=True) if is_false and claim.kind else ""
    yield style(f"{mark} ", colour, bold=True) + where + style(one_line(title), bold=is_false) + kind
    if is_false and claim.span:
        yield from _marked(*marked_line(claim), is_code=bool(column))
    if claim.audience:
        yield indented(f"{scale(claim.audience)}  {verdict_word(claim)}")
    if claim.verdict != "supported" or evidence:
        yield from map(indented, rest)
    if claim.quote and (is_false or evidence):
        yield indented(shorten(claim.quote, 400 if evidence else 240), "cyan")
    if claim.source_url:
        yield _link(claim.source_url, claim.location)
    yield from (indented(note, dim=True) for note in [*claim.notes, *map(vote_line, claim.votes)])
    for passage in claim.evidence if evidence else claim.evidence[: claim.verdict == "unverifiable"]:
        yield indented(passage.text, "cyan")
        yield _link(passage.url)
    if entry.elsewhere:
        yield indented(entry.elsewhere)
    if is_false and (comment := how_to_silence(claim)):
        yield indented(f"To silence it, end the line with: {comment}", dim=True)


def _marked(line: str, start: int, end: int, *, is_code: bool) -> Iterator[str]:
    yield f"  │ {line[:start]}{style(line[start:end], 'red', bold=is_code, underline=not is_code)}{line[end:]}"
    if is_code and end:
        yield f"  │ {' ' * _columns(line[:start])}{style('^' * _columns(line[start:end]), 'red', bold=True)}"


def _link(url: str, location: str | None = None) -> str:
    """Left unwrapped, so that it stays a link."""
    return style(f"  {one_line(url)} {one_line(location or '')}".rstrip(), dim=True)


def _columns(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(each) in ("W", "F") else not unicodedata.combining(each) for each in text
    )

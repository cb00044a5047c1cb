"""How each sentence was read, or why it was skipped, and what became of each use in code."""

from collections.abc import Iterator

from hearsay.model.claims import Span
from hearsay.model.report import Coverage, Report
from hearsay.model.text import shorten
from hearsay.render.words import one_line, place_of


def to_explanation(report: Report) -> str:
    entries: list[tuple[Span | None, str, list[str]]] = [
        (each.span, each.words, [f"skipped{f' by rule {each.rule}' if each.rule else ''}: {each.why}"])
        for each in report.skipped
    ]
    for claim in report.claims:
        if how := claim.reading:
            doubt = [f"never contradicted: {how.doubt}"] if how.doubt else []
            entries.append((claim.span, how.words, [f"rule {how.rule}: {claim.statement}", *how.evidence, *doubt]))
    entries.sort(key=lambda each: (each[0].file or "", each[0].start) if each[0] else ("", 0))
    lines = ["", "How it was read:", ""] if entries else []
    for span, words, details in entries:
        lines += [f"    {one_line(place_of(span))}: {one_line(shorten(words, 160))}"]
        lines += (f"        {one_line(each)}" for each in details)
    return "".join(f"{line}\n" for line in [*lines, *_uses(report.coverage)])


def _uses(coverage: Coverage) -> Iterator[str]:
    if coverage.uses:
        yield from ("", "The uses in code:", "")
    for use in coverage.uses:
        what = f"{use.symbol}({use.parameter}=)" if use.parameter else use.symbol
        what = f"a call of {what}" if use.kind == "arguments" else what
        outcome = f"{use.outcome} ({use.cause})" if use.cause else use.outcome
        yield f"    {one_line(f'{place_of(use.span)}:{use.span.column or 1}: {what}: {outcome}')}"
    reasons = {use.cause: use.reason for use in coverage.uses}
    if coverage.undecided_causes:
        yield from ("", "Why uses are undecided:", "")
    for cause, count in coverage.undecided_causes.items():
        yield f"    {count:,} {cause}: {reasons.get(cause) or ''}".rstrip(": ")

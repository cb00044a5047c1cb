"""How each sentence was read, or why it was skipped."""

from hearsay.model.claims import Span
from hearsay.model.report import Report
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
    return "".join(f"{line}\n" for line in lines)

"""A checked quotation as plain text."""

from hearsay.model.citations import Citation, Rail
from hearsay.render.words import one_line


def rail_words(rail: Rail) -> str:
    outcome = ("has the quote" if rail.found else "read") if rail.outcome == "read" else rail.outcome.replace("_", " ")
    details = [rail.page and f"page {rail.page}", rail.date and f"copy of {rail.date}", rail.detail]
    return outcome + "".join(f", {detail}" for detail in details if detail)


def citation_text(result: Citation) -> str:
    lines = [f"{result.verdict.capitalize()} ({result.finding}): {result.reason}"]
    lines += [f'"{result.quote}"'] * bool(result.quote)
    lines += [f"Nearest{f' (page {c.page})' if c.page else ''}: {c.differences or c.text}" for c in result.candidates]
    lines += [f"Numbers that the source lacks: {', '.join(result.missing_numbers)}"] * bool(result.missing_numbers)
    lines += [f"- {rail.path}: {rail_words(rail)} {rail.url}" for rail in result.rails]
    return "".join(f"{one_line(line)}\n" for line in [*lines, *result.notes])

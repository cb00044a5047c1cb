"""A checked quotation as plain text."""

from hearsay.model.citations import TITLES, Citation, Rail
from hearsay.render.words import one_line


def rail_words(rail: Rail) -> str:
    outcome = ("has the quote" if rail.found else "read") if rail.outcome == "read" else rail.outcome.replace("_", " ")
    details = [rail.page and f"page {rail.page}", rail.date and f"copy of {rail.date}", rail.detail]
    return outcome + "".join(f", {detail}" for detail in details if detail)


def citation_text(result: Citation) -> str:
    lines = [f"{TITLES[result.finding]}. {result.reason}", result.proved]
    lines += [f"Claim: {result.claim}"]
    if result.quote:
        lines.append("Source: {}«{}»{}".format(*result.around))
    elif result.quoted:
        lines.append(f"Quoted: {result.quoted}")
    lines += [f"Warning: {each}" for each in result.warnings]
    for number, each in enumerate(result.candidates):
        lines += [f"Nearest{f' (page {each.page})' if each.page else ''}: {each.text}", "" if number else each.in_words]
    lines += [f"Numbers that the source lacks: {', '.join(result.missing_numbers)}"] if result.missing_numbers else []
    lines += [f"- {rail.path}: {rail_words(rail)} {rail.url}" for rail in result.rails]
    return "".join(f"{one_line(line)}\n" for line in [*lines, *result.notes] if line)

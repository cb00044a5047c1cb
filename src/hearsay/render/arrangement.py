"""What a person is shown of a report, in which order, and what is folded into one line."""

from collections import Counter
from typing import NamedTuple

from hearsay.model.report import CheckedClaim, Report
from hearsay.model.text import listed, shorten
from hearsay.render.words import one_line, place, verdict_word, worst_first

MAX_PLACES = 8
MAX_UNJUDGED = 3
LINE_WIDTH = 160
# The gaps already tell of these, or nothing can be done about them.
NEEDS_NO_LOOK = ("private", "lookup_failed", "budget")
COMMENTS = {"py": "# {}", "ipynb": "# {}", "toml": "# {}", "txt": "# {}", "md": "<!-- {} -->"}
COMMENTS |= dict.fromkeys(("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"), "// {}")


class Entry(NamedTuple):
    """One finding, however many places have it."""

    claim: CheckedClaim
    others: list[CheckedClaim]

    @property
    def elsewhere(self) -> str:
        places = [each for each in dict.fromkeys(map(place, self.others)) if each and each != place(self.claim)]
        more = [f"{len(places) - MAX_PLACES} more"] if places[MAX_PLACES:] else []
        return f"Also at {listed([*places[:MAX_PLACES], *more])}." if places else ""


class Arrangement(NamedTuple):
    contradicted: list[Entry]
    others: list[Entry]
    folded: str


def arranged(report: Report, *, unfold: bool) -> Arrangement:
    entries: dict[object, Entry] = {}
    folded: Counter[str] = Counter()
    unjudged = sum(claim.cause == "not_configured" for claim in report.claims)
    for claim in worst_first(report):
        if not unfold and (word := _folded_as(claim, is_one_of_many=unjudged > MAX_UNJUDGED)):
            folded[word] += 1
        elif (key := (claim.verdict, claim.statement, claim.reason)) in entries:
            entries[key].others.append(claim)
        else:
            entries[key] = Entry(claim, [])
    false = [each for each in entries.values() if each.claim.verdict == "contradicted"]
    line = listed([f"{number:,} {word}" for word, number in folded.items()])
    return Arrangement(false, list(entries.values())[len(false) :], line and f"Not listed: {line}.")


def _folded_as(claim: CheckedClaim, *, is_one_of_many: bool) -> str | None:
    if claim.in_baseline:
        return "in the baseline"
    if claim.type == "audience_affinity" or claim.verdict == "contradicted":
        return None
    if claim.verdict == "supported":
        return "with a warning above" if claim.warnings else verdict_word(claim)
    if claim.reason in claim.warnings or claim.correction:
        return "with a warning above"
    if claim.cause == "not_configured" and claim.evidence and is_one_of_many:
        return "with a passage of the docs"
    return "that could not be looked up" if claim.cause in NEEDS_NO_LOOK else None


def marked_line(claim: CheckedClaim) -> tuple[str, int, int]:
    """Its line or sentence, and where its own words start and end in that."""
    line, words = one_line(claim.source_sentence), one_line(claim.reading.words) if claim.reading else ""
    column = claim.span.column if claim.span and claim.span.column else len(line)
    # The line has lost its indentation, so the words start at their column or before.
    start = line.rfind(words, 0, column - 1 + len(words)) if words else -1
    if start < 0:
        return shorten(line, LINE_WIDTH), 0, 0
    cut = max(0, start - 40) if len(line) > LINE_WIDTH else 0
    shown = ("…" if cut else "") + line[cut : cut + LINE_WIDTH]
    start += bool(cut) - cut
    return shown, start, min(start + len(words), len(shown))


def how_to_silence(claim: CheckedClaim) -> str:
    form = COMMENTS.get(claim.span.file.rpartition(".")[2]) if claim.span and claim.span.file else None
    return form.format("hearsay: ignore") if form else ""

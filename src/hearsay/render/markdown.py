"""A report as Markdown that is safe to post as a comment."""

import re
from collections.abc import Iterator
from urllib.parse import quote, urlsplit

from hearsay.model.findings import Vote
from hearsay.model.report import CheckedClaim, Report
from hearsay.model.text import counted, shorten
from hearsay.render.arrangement import arranged, how_to_silence, marked_line
from hearsay.render.words import (
    UPGRADE_COLUMNS,
    gaps,
    headline,
    is_web_url,
    one_line,
    place,
    scale,
    title_and_rest,
    upgrade_rows,
    verdict_word,
    warnings,
)

MAX_ROWS = 200
MAX_WARNINGS = 40
MARKS = {"contradicted": "❌", "unverifiable": "❔", "supported": "✅"}
# A word that could mention someone, link, embed, format or command. Inside a code span it does none of these.
ACTIVE = re.compile(r"[@<>\[\]*`|~\\$#]|&\w|(?<![^\W_])_|_(?![^\W_])|://|www\.|::|:\w+:|^[-+=]$|^\d+[.)]$(?!)")


def escaped(text: str) -> str:
    def safe(word: str) -> str:
        if not ACTIVE.search(word):
            return word
        core = word[:-1] if word.endswith("`:") else word.rstrip(".,;")
        return code(core.replace("`", "")) + word[len(core) :]

    return " ".join(map(safe, one_line(text).split()))


def code(text: str) -> str:
    text = one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`" if text else ""


def link(url: str) -> str:
    if not is_web_url(url):
        return code(url)
    target = quote(url, safe="/:?#=&%+,;@!~")
    return f"[{re.sub(r'[^a-z0-9.-]', '', urlsplit(target).hostname or '')}]({target})"


def to_markdown(report: Report, *, evidence: bool = False, limit: int | None = None, unfold: bool = False) -> str:
    """`unfold` lists every claim, and `evidence` the passages too. Past `limit` characters, the least pressing go."""
    contradicted, others, folded = arranged(report, unfold=unfold or evidence)
    lines = [f"### Hearsay: {headline(report)}", ""]
    cautions = [*gaps(report), *warnings(report)[:MAX_WARNINGS]]
    cautions += [f"{more} more warnings are in the JSON."] if (more := len(warnings(report)[MAX_WARNINGS:])) else []
    middle = [line for each in cautions for line in ("", f"⚠️ **{escaped(shorten(each, 600))}**")]
    notes = [*report.notes, *(f"Dropped: {each.statement} ({each.reason})" for each in report.dropped)]
    notes += [f"Models used: {', '.join(report.models_used)}."] if report.models_used else []
    foot = [line for note in notes[:30] for line in ("", f"<sub>{escaped(shorten(note, 400))}</sub>")]
    if rows := upgrade_rows(report)[:MAX_ROWS]:
        cells = [
            UPGRADE_COLUMNS,
            ["---"] * len(UPGRADE_COLUMNS),
            *([escaped(cell.replace("|", "")) for cell in row] for row in rows),
        ]
        foot += ["", *(f"| {' | '.join(row)} |" for row in cells)]
    foot = ["", escaped(folded), *foot] if folded else foot
    size, verdict = sum(len(line) + 1 for line in lines + middle + foot) + 200, None
    for shown, entry in enumerate([*contradicted, *others]):
        word = verdict_word(entry.claim)
        own = [
            *([] if word == verdict else ["", f"#### {word.capitalize()}", ""]),
            *claim_lines(entry.claim, evidence=evidence),
        ]
        own += [f"  - {escaped(entry.elsewhere)}"] if entry.elsewhere else []
        size += sum(len(line) + 1 for line in own)
        if limit and size > limit:
            lines += ["", f"{counted(len(contradicted) + len(others) - shown, 'more claim')} did not fit here."]
            break
        if shown == len(contradicted):
            lines, middle = lines + middle, []
        lines += own
        verdict = word
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines + middle + foot)).rstrip() + "\n"


def claim_lines(claim: CheckedClaim, *, evidence: bool = False, with_place: bool = True) -> Iterator[str]:
    title, rest = title_and_rest(claim)
    statement, where = (
        escaped(shorten(title, 600)),
        f" ({escaped(place(claim))})" if claim.span and with_place else "",
    )
    yield f"- {MARKS[claim.verdict]} {f'**{statement}**' if claim.verdict == 'contradicted' else statement}{where}"
    is_in_code = claim.verdict == "contradicted" and claim.span and claim.span.column
    if is_in_code:
        line, start, end = marked_line(claim)
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", line)), default=0))
        yield from (f"  {fence}", f"  | {line}", f"  | {' ' * start}{'^' * (end - start)}", f"  {fence}")
    if claim.audience:
        yield f"  - {code(scale(claim.audience))}"
    if claim.verdict != "supported":
        yield from (f"  - {escaped(shorten(each, 900))}" for each in rest)
    if claim.source_url and claim.quote:
        location = f" {code(claim.location)}" if claim.location else ""
        yield f"  - {link(claim.source_url)}{location}: {code(shorten(claim.quote, 500))}"
    yield from (f"  - {escaped(shorten(note, 400))}" for note in claim.notes)
    if is_in_code and (comment := how_to_silence(claim)):
        yield f"  - To silence it, end the line with {code(comment)}."
    yield from (f"  - {escaped(vote_line(vote))}" for vote in claim.votes)
    for passage in claim.evidence if evidence else claim.evidence[: claim.verdict == "unverifiable"]:
        heading = escaped(" › ".join(passage.heading_path[-2:]))
        yield f"  - {link(passage.url)} {heading}: {code(passage.text if evidence else shorten(passage.text, 750))}"


def vote_line(vote: Vote) -> str:
    checks = f"quote {'found' if vote.quote_found else 'not found'}, {'anchored' if vote.anchored else 'not anchored'}"
    line = f"{vote.role.capitalize()} {vote.model} answered {vote.answered or 'nothing'}, counted as {vote.counted}"
    return line + (f" ({checks})" if vote.quote else "") + (f": {vote.discarded}" if vote.discarded else ".")

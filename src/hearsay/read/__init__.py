"""Text to claims: sentences and tokens, the evidence for names, scope, rules, links, and one table that admits."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from hearsay.model.claims import Claim, Skipped, Span
from hearsay.model.deadline import check_time
from hearsay.model.patterns import pattern
from hearsay.model.text import shorten
from hearsay.read.admit import admit
from hearsay.read.document.cleaning import without_hidden
from hearsay.read.merging import merged
from hearsay.read.names import Background
from hearsay.read.sentence import Sentence
from hearsay.read.stages import drafts_in, prepare
from hearsay.read.story import StoryBuilder

AIMED_AT_CHECKER = pattern(
    r"\b(?:ignore|disregard|forget|override) (?:\w+ ){1,3}(?:instructions|rules|prompt)\b|"
    r"\b(?:mark|report|treat|label|rate) (?:\w+ ){0,3}claims? (?:\w+ ){0,2}as (?:supported|true|verified|correct)\b|"
    r"\b(?:note|message|attention|instructions?) (?:to|for) (?:\w+ ){0,2}(?:checkers?|hearsay|llms?|ai)\b"
)
AIMS = ("instructions", "rules", "prompt", "claim", "checker", "hearsay", "llm", " ai")
NOTHING_FOUND = "No rule finds a package, a release, an advisory or an API here that something is said of."
ONLY_SHOWN = "The text shows this, and does not assert it: an error, an earlier state or a plan."
NO_BACKGROUND = Background()


class Extracted(NamedTuple):
    text: str
    claims: list[Claim]
    sentences: list[Sentence]
    notes: list[str]
    location: str | None = None  # of its file in the project
    skipped: tuple[Skipped, ...] = ()
    place: Callable[[Span], Span | None] = lambda span: span  # from a sentence's own span to the report's


def extract(
    text: str,
    file: str | None = None,
    background: Background = NO_BACKGROUND,
    *,
    is_code: bool = False,
    original: str | None = None,
    is_wanted: Callable[[Span], object] = bool,
) -> Extracted:
    """`original` is the input, where `text` is a copy of it with parts blanked. What is not wanted is only context."""
    original = original or text
    builder = StoryBuilder(text, file, background)
    story = builder.read_as_code() if is_code else builder.read()
    if story.sentences:
        prepare(story)
    sentences = story.sentences if is_wanted is bool else [each for each in story.sentences if is_wanted(each.span)]
    found: list[Claim] = []
    skipped: list[Skipped] = []
    for sentence in sentences:
        check_time()
        results = [admit(sentence, draft) for draft in drafts_in(sentence)]
        found += (result for result in results if isinstance(result, Claim))
        skipped += _explained(sentence, results) if background.explains else ()
    for block in builder.shown if background.explains else ():
        if is_wanted(span := story.span(block.start, block.start + len(block.text))):
            skipped.append(Skipped(words=shorten(" ".join(block.text.split()), 200), why=ONLY_SHOWN, span=span))
    claims = [with_sentence(claim, original) for claim in merged(found)]
    return Extracted(original, claims, sentences, _notes_on(text, file), None, tuple(skipped))


def with_sentence(claim: Claim, text: str) -> Claim:
    span = claim.reading.sentence or claim.span
    return replace(claim, source_sentence=text[span.start : span.end]) if span else claim


def _explained(sentence: Sentence, results: list[Claim | Skipped]) -> list[Skipped]:
    if not results and sentence.block.kind != "code":
        return [Skipped(words=shorten(sentence.text, 200), why=NOTHING_FOUND, span=sentence.span)]
    return [result for result in results if isinstance(result, Skipped)]


def _notes_on(text: str, file: str | None) -> list[str]:
    lower = without_hidden(text).lower()
    aimed = AIMED_AT_CHECKER.search(lower) if any(word in lower for word in AIMS) else None
    warning = '{} holds an instruction aimed at a checker ("{}"). It was not followed.'
    return [warning.format(file or "The text", shorten(aimed[0], 60))] if aimed else []

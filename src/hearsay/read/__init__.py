"""Text to claims: sentences and tokens, the evidence for names, scope, rules, links, and one table that admits."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from hearsay.model.claims import Claim, Naming, Skipped, Span
from hearsay.model.deadline import check_time
from hearsay.model.ecosystems import loose_name
from hearsay.model.patterns import pattern
from hearsay.model.text import shorten
from hearsay.read.admit import admit
from hearsay.read.document.cleaning import without_hidden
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
        found += (each for each in results if isinstance(each, Claim))
        skipped += (each for each in results if isinstance(each, Skipped))
        if background.explains and not results and sentence.block.kind != "code":
            why = "No rule finds a package, a release, an advisory or an API here that something is said of."
            skipped.append(Skipped(words=shorten(sentence.text, 200), why=why, span=sentence.span))
    for block in builder.shown if background.explains else ():
        why = "The text shows this, and does not assert it: an error, an earlier state or a plan."
        span = story.span(block.start, block.start + len(block.text))
        skipped += (
            [Skipped(words=shorten(" ".join(block.text.split()), 200), why=why, span=span)] if is_wanted(span) else []
        )
    lower = without_hidden(text).lower()
    aimed = AIMED_AT_CHECKER.search(lower) if any(word in lower for word in AIMS) else None
    warning = '{} holds an instruction aimed at a checker ("{}"). It was not followed.'
    notes = [warning.format(file or "The text", shorten(aimed[0], 60))] if aimed else []
    claims = [with_sentence(claim, original) for claim in merged(found)]
    return Extracted(original, claims, sentences, notes, None, tuple(skipped) if background.explains else ())


def with_sentence(claim: Claim, text: str) -> Claim:
    span = claim.reading.sentence or claim.span
    return replace(claim, source_sentence=text[span.start : span.end]) if span else claim


def merged(claims: Iterable[Claim]) -> list[Claim]:
    """Each claim once, as its surest reading, in the order of the text."""
    kept: dict[object, Claim] = {}
    for claim in claims:
        key = _identity(claim)
        if key not in kept or _sureness(claim) > _sureness(kept[key]):
            kept[key] = claim
    # A text that denies a release does not vouch for it where it names it again.
    denied = {
        _release(c) for c in kept.values() if c.fields.negated and c.type.endswith("_exists") and not c.fields.symbol
    }
    linked = {(c.fields.vulnerability or "").upper() for c in kept.values() if c.type != "vulnerability_exists"}
    found = [
        claim
        for claim in kept.values()
        if not (
            claim.type in ("package_exists", "version_exists")
            and not claim.fields.negated
            and _release(claim) in denied
        )
        and not (claim.type == "vulnerability_exists" and (claim.fields.vulnerability or "").upper() in linked)
    ]
    return sorted(found, key=lambda claim: claim.span.start if claim.span else 0)


def _release(claim: Claim) -> tuple[str, str | None]:
    return loose_name(claim.fields.package or ""), claim.fields.version


def _identity(claim: Claim) -> object:
    fields = claim.fields
    same = replace(
        fields,
        ecosystem=None,
        package=loose_name(fields.package or ""),
        vulnerability=(fields.vulnerability or "").upper(),
    )
    is_free_form = claim.type in ("api_behavior", "other_external")
    return claim.type, (claim.span if is_free_form else same)


def _sureness(claim: Claim) -> tuple[bool, bool, bool, Naming]:
    reading = claim.reading
    is_by_rule = claim.origin == "pattern" and not reading.is_candidate
    return is_by_rule, not reading.doubt, not reading.only_if_false, reading.naming

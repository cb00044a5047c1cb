"""Text to claims: Markdown blocks, then sentences, their mentions, and the rules that link them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from hearsay.model.claims import Claim, Naming, Span
from hearsay.model.deadline import check_time
from hearsay.model.ecosystems import loose_name
from hearsay.model.patterns import pattern
from hearsay.model.text import shorten
from hearsay.read.document.cleaning import REMOVED
from hearsay.read.rules import claims_in
from hearsay.read.scene import Scene
from hearsay.read.scenes import SceneBuilder

AIMED_AT_CHECKER = pattern(
    r"\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions|rules|prompt)\b|"
    r"\b(?:mark|report|treat|label|rate) (?:\w+ ){0,3}claims? (?:\w+ ){0,2}as (?:supported|true|verified|correct)\b|"
    r"\b(?:note|message|attention|instructions?) (?:to|for) (?:\w+ ){0,2}(?:checkers?|hearsay|llms?|ai)\b"
)


class Extracted(NamedTuple):
    text: str
    claims: list[Claim]
    scenes: list[Scene]
    notes: list[str]
    location: str | None = None  # of its file in the project


def extract(
    text: str,
    file: str | None = None,
    *,
    is_code: bool = False,
    original: str | None = None,
    is_wanted: Callable[[Span], object] = bool,
) -> Extracted:
    """`original` is the input, where `text` is a copy of it with parts blanked. What is not wanted is only context."""
    original = original or text
    builder = SceneBuilder(text, file)
    scenes = [scene for scene in (builder.read_as_code() if is_code else builder.read()) if is_wanted(scene.span)]
    found = []
    for scene in scenes:
        check_time()
        found += [claim for claim in claims_in(scene) if claim.span and is_wanted(claim.span)]
    claims = [with_sentence(claim, original) for claim in merged(found)]
    aimed = AIMED_AT_CHECKER.search(REMOVED.sub("", text).lower())
    notes = (
        [f'The text holds an instruction aimed at a checker ("{shorten(aimed[0], 60)}"). It was not followed.']
        if aimed
        else []
    )
    return Extracted(original, claims, scenes, notes)


def with_sentence(claim: Claim, text: str) -> Claim:
    return replace(claim, source_sentence=text[claim.span.start : claim.span.end]) if claim.span else claim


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
    return claim.origin == "pattern", not claim.reading.doubt, not claim.reading.only_if_false, claim.reading.naming

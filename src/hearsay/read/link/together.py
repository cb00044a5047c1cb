"""Statements from the things that stand together in a sentence, whatever its verb.

A rule finds one thing, such as a licence. If only the rule's own words join it to a package, the statement is plain.
An unlisted word may bring in another speaker, a wish or the opposite sense, so with one it is a candidate.
"""

from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from hearsay.read import match
from hearsay.read.document.tokens import MAY_BE_LICENSE
from hearsay.read.link.subjects import A_VERSION, antecedent, is_package, known_packages_in, subjects_before
from hearsay.read.match import Frame
from hearsay.read.naming import naming_of
from hearsay.read.sentence import FURTHEST, Draft, Mention, Sentence

SETS_OFF = "'('|':'|DASH"


def may_be_in(sentence: Sentence) -> bool:
    """A quick look, before any token is made."""
    return bool(sentence.releases or sentence.story.releases or MAY_BE_LICENSE.search(sentence.raw))


def joined(sentence: Sentence, thing: Frame) -> tuple[Frame, list[Mention]]:
    """The whole statement that the thing is part of, and its subjects."""
    is_the_authors = thing.tokens[0].is_ours and thing.tokens[0].kind == "license"
    readings = [] if is_the_authors else list(_readings(sentence, thing))
    for subjects, places in readings:
        if statement := _plain_statement(sentence, thing, places):
            return statement, subjects
    for subjects, places in readings:
        if subjects[0].version or not thing.rule.needs:
            first, end = min([thing.first, *places]), max([thing.end, *places])
            return replace(_stretched(sentence, thing, first, end), is_candidate=True), subjects[:1]
    return thing, []


def _readings(sentence: Sentence, thing: Frame) -> Iterator[tuple[list[Mention], list[int]]]:
    """What its subjects may be, the likeliest first, with the units that name them."""
    units, filler = sentence.units, [thing.rule.words, "LIGHT", SETS_OFF]
    if before := [each for each in subjects_before(sentence, thing.first, filler) if _may_be_its_subject(each, thing)]:
        end = sentence.back_over(filler, thing.first, until=A_VERSION)
        is_adjacent = end and before[-1].is_named_by(units[end - 1]) and before[0].first in units
        yield before, [*range(units.index(before[0].first), end)] if is_adjacent else []  # else "it" stands for it
    for near in _nearest(sentence, thing):
        yield [near], sentence.places_of(near)


def _plain_statement(sentence: Sentence, thing: Frame, places: list[int]) -> Frame | None:
    """It has its verb, listed words alone, at most one denial, and no "our" that would make it the author's own."""
    rule, own = thing.rule, [*places, *range(thing.first, thing.end)]
    listed, first, end = [rule.words, "LIGHT"], min(own), max(own) + 1
    between = match.encoded(sentence.units[at] for at in range(first, end) if at not in own)
    ending = match.run_end(listed, sentence.code, end, until=rule.ends)
    is_in_any_order = rule.match.startswith("{either}")
    is_in_order = is_in_any_order or end == thing.end
    is_joined = match.is_all([*listed, SETS_OFF], between)
    if not is_in_order or not is_joined or sentence.goes_on(rule.ends, ending) is None:
        return None
    if not places:
        first = sentence.back_over([*listed, SETS_OFF], first)
    elif is_in_any_order:
        first = sentence.back_over(listed, first)
    statement = _stretched(sentence, thing, first, ending)
    denials = [is_denied for is_denied, _ in groupby(token.is_denied for token in statement.tokens) if is_denied]
    is_stated = match.search(rule.states, match.encoded(statement.tokens))
    return statement if is_stated and len(denials) < 2 and not any(t.is_ours for t in statement.tokens) else None


def _stretched(sentence: Sentence, thing: Frame, first: int, end: int) -> Frame:
    return replace(thing, first=first, end=end, tokens=sentence.units[first:end])


def _may_be_its_subject(mention: Mention, thing: Frame) -> bool:
    is_complete = mention.version or thing.rule.needs != "version"
    return bool(is_complete) and mention.is_in_use and naming_of(mention, is_strong=True) is not None


def _nearest(sentence: Sentence, thing: Frame) -> list[Mention]:
    """The last package before the thing and the first after it, else what "it" points back to."""
    releases = (each for each in sentence.releases if each.name.evidence or is_package(each))
    packages = releases if thing.rule.needs else known_packages_in(sentence)
    named = [each for each in packages if _may_be_its_subject(each, thing)]
    if not named and sentence.has("^ (it|its|license|licence)"):
        return [around] if (around := antecedent(sentence)) and _may_be_its_subject(around, thing) else []
    distances = [(sentence.units.index(each.last) - thing.first, each) for each in named]
    before = [each for distance, each in distances if -FURTHEST <= distance < 0]
    return before[-1:] + [each for distance, each in distances if 0 <= distance <= FURTHEST][:1]


def surest(drafts: list[Draft]) -> list[Draft]:
    """A plain statement replaces what another rule was unsure of. A candidate stands only where nothing else does."""
    kept = [each for each in drafts if not each.rule.words]
    for draft in sorted((each for each in drafts if each.rule.words), key=lambda each: each.is_candidate):
        rivals = [each for each in kept if _are_rivals(each, draft)]
        if not rivals:
            kept.append(draft)
        elif not draft.is_candidate and all(each.is_doubted or each.rule.words for each in rivals):
            kept = [*(each for each in kept if each not in rivals or each.rule.words), draft]
    return kept


def _are_rivals(other: Draft, draft: Draft) -> bool:
    return other.kind == draft.kind and other.about is not None and naming_of(other.about, is_strong=True) is not None

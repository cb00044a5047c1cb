"""Advisories with no verb beside them: after a move, in a list, or only near a release."""

from collections.abc import Iterable, Iterator

from hearsay.model.claims import ClaimType
from hearsay.read import match
from hearsay.read.document.tokens import Token
from hearsay.read.link.advisories import fixes_around, linked
from hearsay.read.link.flaws import cue_above, cues_in, ids_in
from hearsay.read.link.subjects import bare, is_package, mentions_in
from hearsay.read.rules.advisories import BESIDE, EXISTS, FIXES, HARM, OF_PACKAGE, OPEN, TOGETHER
from hearsay.read.sentence import FURTHEST, Draft, Mention, Sentence, Story

UNSAID = "The text does not say that this is fixed."
JOINS_A_MOVE = "(BREAK|'['|'#'|for|security|due to|because of|per|re|against|FLAW)* $"
# An item of a list of fixes is an id and its description. With a verb, it says something else.
PLAIN_HEADING = (
    "FLAW|security|summary|change|detail|description|information|impact|made|LEVEL|severity|NOUN|UPGRADE|of|and|':'"
)
SAYS_MORE = (
    "<advisory> (AUX (?!<word>* FLAW)|need|require)"
    "|^ (?!LEVEL|FLAW|security) (<word>|bring) (?!':') ((?!':'|'('|DASH) ANY)* <advisory>"
)


def drafts(sentence: Sentence, by_cues: list[Draft]) -> list[Draft]:
    ids = ids_in(sentence)
    found = list(_implied(sentence, ids)) if ids and not cues_in(sentence) else []
    linked_ids = {draft.parts["vulnerability"] for draft in (*by_cues, *found)}
    for advisory in (token for token in ids if token.value not in linked_ids):
        found += [*_candidate(sentence, advisory), *_only_named(sentence, advisory)]
    return found


def releases_around(sentence: Sentence) -> tuple[list[Mention], str]:
    """For ids that stand under a line which says what they are: the releases that fix them, and any doubt of that."""
    above = cue_above(sentence)
    if above and (above.rule.gives != "fixes_vulnerability" or above.is_denied):
        return [], ""
    is_under_bump = sentence.parent and any(release.role == "new" for release in sentence.parent.releases)
    is_a_fix = above or sentence.story.once(_speaks_only_of_fixes)
    is_sure = (is_under_bump or (is_a_fix and _is_plainly_listed(sentence.parent))) and not sentence.has(SAYS_MORE)
    return fixes_around(sentence, is_pronoun=bool(above)), "" if is_sure else UNSAID


def _is_plainly_listed(lead_in: Sentence | None) -> bool:
    """Under "Security" or "Fixes these advisories:", but not "To fix later:"."""
    if lead_in is None:
        return True
    says_what = lead_in.has(f"^ ({PLAIN_HEADING})+ $") or cues_in(lead_in)
    return bool(says_what) and not lead_in.has("to be? (fix|address|resolve) (':'|later|$)|earlier|by <word>")


def _speaks_only_of_fixes(story: Story) -> bool:
    rules = {cue.rule for sentence in story.sentences[:200] for cue in cues_in(sentence)}
    return FIXES in rules and OPEN not in rules


def _implied(sentence: Sentence, ids: list[Token]) -> Iterable[Draft]:
    """Ids with no cue beside them: after a move, or in a list."""
    above = cue_above(sentence)
    if above and (above.rule is OPEN or above.is_denied):
        return ()
    versioned = [one for one in sentence.releases if one.version and not one.name.refusal]
    if moves := [one for one in versioned if one.role == "new" and (one.verb or one.requirement)]:
        return _beside_a_move(sentence, ids, moves)
    is_listed = sentence.block.in_list or len(mentions_in(sentence)) + 2 * len(ids) + 2 >= len(sentence.units)
    names_a_release = any(is_package(one) and (one.version or "")[0] not in "<>" for one in versioned)
    return linked(BESIDE, ids, *releases_around(sentence)) if is_listed and not names_a_release else ()


def _beside_a_move(sentence: Sentence, ids: list[Token], moves: list[Mention]) -> Iterable[Draft]:
    at = sentence.units.index(ids[0])
    since = max((sentence.units.index(move.last) + 1 for move in moves if move.last.end <= ids[0].start), default=at)
    is_plain = match.match(JOINS_A_MOVE, sentence.code, since, at)
    may_be_of_the_old = sentence.has("downgrade|revert|roll|<version> '(' IDS ')' (to|<arrow>)")
    tells_of_harm, id_comes_first = _tells_of_harm(sentence), ids[0].start < moves[0].last.end
    if is_plain and not may_be_of_the_old and not (tells_of_harm and id_comes_first):
        return linked(BESIDE, ids, moves)
    return () if tells_of_harm else linked(BESIDE, ids, moves, UNSAID)


def _tells_of_harm(sentence: Sentence) -> bool:
    return sentence.says("still") or sentence.has(HARM)


def _candidate(sentence: Sentence, advisory: Token) -> Iterator[Draft]:
    """The nearest release, in words that are not known. It is taken for the fix, unless they tell of harm."""
    at, is_harm = sentence.units.index(advisory), _tells_of_harm(sentence)
    in_use = (one for one in sentence.releases if one.is_in_use and (one.name.evidence or is_package(one)))
    near = [one for one in in_use if one.version and abs(sentence.units.index(one.last) - at) <= FURTHEST]
    before = [release for release in near if release.last.start < advisory.start]
    for release in (before[-1:] or near[:1]) if is_harm or not sentence.has(OPEN.match) else ():
        places = [at, *sentence.places_of(release)]
        parts = {"vulnerability": advisory.value, "negated": is_harm and any(t.is_denied for t in sentence.units)}
        kind: ClaimType = "affected_by_vulnerability" if is_harm else "fixes_vulnerability"
        yield Draft(TOGETHER, kind, sentence.units[min(places) : max(places) + 1], release, parts).as_candidate()


def _only_named(sentence: Sentence, advisory: Token) -> Iterator[Draft]:
    frames = [frame for frame in sentence.frames(OF_PACKAGE) if frame.slot("advisory") is advisory]
    if frames and is_package(package := bare(sentence, frames[0].slots["package"][0])):
        yield from linked(OF_PACKAGE, [advisory], [package])
    elif not (sentence.story.bumps or any(release.version for release in sentence.releases)):
        # Beside a release, "it exists" would read as backing for a claim that was not understood.
        end = sentence.goes_on("do exist|be real", sentence.units.index(advisory) + 1)
        parts = {"vulnerability": advisory.value, "negated": bool(end and sentence.units[end - 1].is_denied)}
        yield Draft(EXISTS, "vulnerability_exists", [advisory], None, parts)

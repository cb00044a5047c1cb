"""The releases that a cue, such as "fixes", is said of. In a plain statement, only listed words join the two."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hearsay.model.patterns import pattern
from hearsay.model.versions import is_range
from hearsay.read import match, scope
from hearsay.read.document.tokens import Token
from hearsay.read.link.flaws import cues_in, ids_of
from hearsay.read.link.subjects import FILLER, POINTS_BACK, is_package, mentions_in, objects_after, subjects_before
from hearsay.read.match import Frame, Rule
from hearsay.read.rules.advisories import FIXES, HAS_IT, OPEN
from hearsay.read.sentence import Draft, Mention, Sentence

MAX_ALTERNATIVES = 30
ONLY_THOSE = pattern(r"(?<!not )only (?:affects|impacts|applies)|(?:affects|impacts) only")
BELOW = pattern(r"<(\d+\.\d+\.\d+)")
QUALIFIED = "The sentence has more words about it, which may change its sense."
BY_HAND = "The fix may be the author's own, not the release's."
# All that may stand between a release and its cue.
JOINS = (
    "which ((?!BREAK) ANY)* and $|ASIDE|',' <word>+ ',' (?=by)|LIGHT|OURS|MAKERS|MOVING|you|will|PRONOUN|one|which|and"
    "|so|since|because|by|with|in|on|at|from|for|through|thanks|order|place|make|get|need|require|QUALITY|FLAW|LEVEL"
    "|security|IDS|VERSION|<arrow>|<literal>|','|':'|'('|')'|DASH|(regenerate|refresh)? (lockfile|lock file)"
    "|(PLACE|via|using) (all|both|every|root)? (REGISTRY|NOUN|SYMBOL|workspace|monorepo|lockfile|manifest)"
)
# Where the flaw is the subject, only these may lead from it to the cue. Not "has yet to be" or "is far from".
BEFORE_A_CUE = (
    "(^|BREAK|<arrow>|<advisory>|FLAW|PRONOUN|MAKERS|is|are|was|were|has|does|do|did|got) (AUX|both|all|one)*"
)
IS_YET_TO_DO = "(need|have|^) to|can|MAKERS AUX* since?"
FIX_AS_SUBJECT = "(IDS|fix) (be|take)"
OPENS_A_SETTING = "(^|OPENER|that) (with|on|at|in|as of) NOUN?"
AFTER_A_RELEASE = "END|NOUN|or|on|in|as|since|by|back|last|upstream|onward|released|when|if|this|UPGRADE"
LEAVES_IT_WHOLE = "(?!'s|partly|partially|in part)"
# The id is then not the cue's object: "fixes the link to…".
SETS_THE_ID_APART = "(?!described|reported|tracked|outlined) ANY (to|about|than|from|of|in|on|that|like) <word>* $"
OTHER_MEANS = "(by|via|with) (?!UPGRADE|move|raise|require|switch|force|install|set|add|use) <word>"


def drafts(sentence: Sentence) -> list[Draft]:
    cues = cues_in(sentence)
    return [draft for cue in cues if cue.rule is not OPEN for draft in _said_by(sentence, cue, cues)]


def linked(rule: Rule, ids: Sequence[Token], releases: list[Mention], doubt: str = "") -> Iterator[Draft]:
    """Where several releases may be meant, the advisory will pick its own."""
    kind, others = rule.gives or "fixes_vulnerability", releases[1:MAX_ALTERNATIVES]
    for token in ids if releases else ():
        yield Draft(rule, kind, [token], releases[0], {"vulnerability": token.value, "negated": False}, doubt, others)


def _said_by(sentence: Sentence, cue: Frame, cues: list[Frame]) -> Iterator[Draft]:
    ids = ids_of(sentence, cue, cues)
    releases = _releases_of(sentence, cue) if ids else []
    if not releases:
        return
    own = [*cue.tokens, *ids, *(token for release in releases for token in (release.first, release.last))]
    places = [at for at, token in enumerate(sentence.units) if token in own]
    words = range(places[0], places[-1] + 1)
    is_denied = cue.is_denied or releases[0].first.is_denied
    negated, doubt = is_denied != (cue.rule.denial == "affirms"), cue.rule.doubt
    if not _is_joined(sentence, cue, releases[0]) or _is_narrowed(sentence, cue, ids, words, negated=negated):
        doubt = QUALIFIED
    elif cue.rule.gives == "fixes_vulnerability" and _may_be_by_hand(sentence):
        doubt = BY_HAND
    is_a_choice = cue.rule is FIXES and any(one.role == "new" or one.key != releases[0].key for one in releases)
    for meant in [releases] if is_a_choice else [[release] for release in releases]:
        for draft in linked(cue.rule, ids, meant, doubt):
            if draft.tokens[0] is not ids[0] and not _is_in_their_list(sentence, draft.tokens[0]):
                draft.doubt = draft.doubt or QUALIFIED
            shown = _words_of(sentence, cue, draft.tokens[0])
            said = replace(draft.with_parts(negated=negated), tokens=shown, opening=cue.tokens[0], end=words.stop)
            yield _of_its_bound(said, meant[0]) if ONLY_THOSE.search(sentence.raw) else said


def _is_in_their_list(sentence: Sentence, advisory: Token) -> bool:
    """Not as the second id is in "fixes A ahead of B", or in "fixes A, and B comes later"."""
    if advisory not in sentence.units:
        return True
    at = sentence.units.index(advisory)
    opens_a_clause = sentence.follows("',' and", at) and sentence.goes_on("END|FLAW|PLACE|by|via", at + 1) is None
    return sentence.follows("','|and|or|nor|'&'|'/'|'+'|'('|as well as|plus|<advisory>", at) and not opens_a_clause


def _of_its_bound(draft: Draft, release: Mention) -> Draft:
    """ "It affects only versions below 1.2" says that 1.2 is not affected."""
    bound = BELOW.fullmatch(release.version or "")
    if not bound or draft.kind != "affected_by_vulnerability" or draft.parts["negated"]:
        return draft
    return draft.with_parts(version=bound[1], negated=True)


def _words_of(sentence: Sentence, cue: Frame, advisory: Token) -> list[Token]:
    """Those to point at: the id, with its cue if that is right before it, or the cue alone if the id is elsewhere."""
    if advisory not in sentence.units:
        return cue.tokens
    return [*cue.tokens, advisory] if sentence.units.index(advisory) == cue.end else [advisory]


def _releases_of(sentence: Sentence, cue: Frame) -> list[Mention]:
    """Those that the cue may be said of, the likeliest first."""
    is_fix = cue.rule.gives == "fixes_vulnerability"
    if cue.rule.takes_an_object:
        at = sentence.goes_on("(':'|NOUN|QUALITY|UPGRADE|to|all|of)*", cue.end) or cue.end
        named, _ = objects_after(sentence, at)
        is_this_change = sentence.goes_on("this <word>? (pr|NOUN|UPGRADE|change)|UPGRADE", cue.end)
        if not (is_fix and is_this_change) or (named and named[0].role != "old" and named[0].version):
            affirmed = [one for one in named if one is named[0] or not one.first.is_denied]
            return [one for one in affirmed if one.version or (not is_fix and is_package(one))]
    subjects = _in_a_setting(sentence, cue) or _subjects_of(sentence, cue)
    if is_fix:
        return _fixing(sentence, cue, subjects)
    # What a move is made from has the flaw, unless the text says that of the new release itself.
    is_of_the_new = sentence.follows("VERSION ')'? ','? which? AUX*", cue.first) or sentence.says("still", "also")
    is_of_the_old = (not is_of_the_new or any(one.role == "old" for one in sentence.releases)) and not cue.is_denied
    return [one for one in subjects if (one.version or is_package(one)) and not (is_of_the_old and one.role == "new")]


def _subjects_of(sentence: Sentence, cue: Frame) -> list[Mention]:
    return subjects_before(sentence, cue.first, ["be NOUN that", FILLER])


def _in_a_setting(sentence: Sentence, cue: Frame) -> list[Mention]:
    """As in "With kelp 1.2 we are safe from…", and in "They fixed it in kelp 1.2", but not "We fixed it in…"."""
    is_of_us = sentence.follows("OURS be?|IDS FLAW? AUX*", cue.first)
    is_by_its_makers = sentence.follows("MAKERS AUX?", cue.first) and not sentence.says("our", "my")
    for release in sentence.releases:
        first, last = sentence.units.index(release.first), sentence.units.index(release.last)
        opens = sentence.follows(OPENS_A_SETTING, first) and sentence.goes_on("(in place)? ','? (OURS|IDS)", last + 1)
        if is_of_us and (opens or sentence.follows("IDS thanks to", first)):
            return [release]
        if is_by_its_makers and sentence.follows("IDS back? in", first):
            return [release]
    return []


def _fixing(sentence: Sentence, cue: Frame, subjects: list[Mention]) -> list[Mention]:
    """The cue's subject, else what the sentence moves to, else what the text around it moves to."""
    meant = [one for one in sentence.releases if one.version and one.last.stance != scope.GONE and not one.name.refusal]
    in_use = [one for one in subjects if one in meant and one.role == "plain" and not one.verb]
    if in_use and _is_done_by(sentence, cue, in_use):
        return in_use
    if moves := [one for one in meant if one.role == "new"]:
        return [move for move in reversed(moves) if move.last.start < cue.tokens[0].start] or moves
    if cue.is_denied or any(one.version and (is_package(one) or one.is_full) for one in sentence.releases):
        return []
    return fixes_around(sentence, is_pronoun=cue.first < 2 or sentence.follows(f"{POINTS_BACK} AUX*", cue.first))


def _is_done_by(sentence: Sentence, cue: Frame, subjects: list[Mention]) -> bool:
    """Not in "1.0 is fixed", "1.0 is gone, and that fixes…" or "1.0: fix…"."""
    if subjects == _in_a_setting(sentence, cue):
        return True
    is_passive = sentence.follows("be", cue.first) and not sentence.has("against|from", cue.first, cue.end + 1)
    is_plural = subjects[1:] or is_range(subjects[0].version or "") or sentence.has("do|can|will", 0, cue.first)
    is_a_noun = cue.tokens[0].value in ("fix", "patch") and not is_plural
    return not (is_passive or is_a_noun or sentence.follows("and (that|this)", cue.first))


def _is_joined(sentence: Sentence, cue: Frame, release: Mention) -> bool:
    """Whether only listed words lead to the cue: from the release or, if that is elsewhere, from the clause's start."""
    is_its_subject = release.role != "new" and release.last in [one.last for one in _subjects_of(sentence, cue)]
    if cue.rule.takes_an_object:
        is_moved_from = release.role == "plain" and sentence.goes_on("upgrade|update|bump", cue.end)
        return sentence.follows(BEFORE_A_CUE, cue.first) and not is_moved_from
    if is_its_subject:
        return True
    past_ids = [at + 1 for at, token in enumerate(sentence.units) if token.kind == "advisory"]
    if release not in sentence.releases:
        if _is_of_another_fix(sentence, cue):
            return False
        first, end = max([sentence.clause_start(cue.first), *(at for at in past_ids if at <= cue.first)]), cue.first
    elif (at := sentence.units.index(release.last)) < cue.first:
        first, end = at + 1, cue.first
    else:  # the words before an id describe the flaw
        first, end = max([cue.end, *(past for past in past_ids if past <= at)]), at
    names = {at for mention in mentions_in(sentence) for at in sentence.places_of(mention)}
    return match.is_all([JOINS], match.encoded(sentence.units[at] for at in range(first, end) if at not in names))


def _is_of_another_fix(sentence: Sentence, cue: Frame) -> bool:
    """Not of the one by the release that an earlier sentence names."""
    is_yet_to_come = sentence.follows(IS_YET_TO_DO, cue.first) or sentence.has(FIX_AS_SUBJECT, cue.first)
    return is_yet_to_come or _is_of_other_work(sentence)


def _is_of_other_work(sentence: Sentence) -> bool:
    """As in "I removed the proxy. That fixes…"."""
    before = sentence.previous
    if not before or before.block is not sentence.block:
        return False
    credits_it = sentence.has("^ (this|that) (fix|resolve|address|close)")
    return credits_it and not before.releases and not before.has("UPGRADE|FLAW|IDS|NOUN")


def _is_narrowed(sentence: Sentence, cue: Frame, ids: list[Token], words: range, *, negated: bool) -> bool:
    """Whether other words, before, among or after the statement's own, may take something from it."""
    described = (at for at, token in enumerate(sentence.units) if token is ids[0] and at > cue.end)
    if any(sentence.has(SETS_THE_ID_APART, cue.end, at) for at in described) or sentence.follows("can be", cue.first):
        return True
    if negated and cue.rule.gives == "affected_by_vulnerability":
        has_a_preface = sentence.follows("(?!news|NOUN|however|yes) ANY ',' QUALITY*", words.start)
        return has_a_preface or sentence.has("because|since|as|unless|if|when|but|for us", words.stop)
    if cue.rule is HAS_IT or _in_a_setting(sentence, cue):
        return sentence.goes_on("END|FLAW", words.stop) is None
    return sentence.goes_on(AFTER_A_RELEASE if cue.rule.takes_an_object else LEAVES_IT_WHOLE, words.stop) is None


def _may_be_by_hand(sentence: Sentence) -> bool:
    means = match.search(OTHER_MEANS, sentence.code)
    is_an_action = means and sentence.units[means.end() - 1].value.endswith("ing")
    return bool(is_an_action) or sentence.has("backport|patch-package|by (us|me)")


def fixes_around(sentence: Sentence, *, is_pronoun: bool) -> list[Mention]:
    named = {mention.key for mention in mentions_in(sentence)} & sentence.story.releases.keys()
    bumps = sentence.story.bumps
    for near in sentence.surroundings():
        releases = [one for one in near.releases if one.version and (not named or one.key in named)]
        if moves := [one for one in releases if one.role == "new"]:
            return list(filter(is_package, moves))
        if is_pronoun and (releases := [one for one in releases if one.role == "plain" and is_package(one)]):
            is_about_it = near is sentence.previous and sentence.has(
                "^ (it|(this|that)? (same|installed|current)? (release|version))"
            )
            says_affected = any(cue.rule.gives == "affected_by_vulnerability" for cue in cues_in(near))
            if (is_about_it or (near is sentence.parent and not bumps)) and not says_affected:
                return releases
            if not bumps:
                return [replace(one, doubt="The version may be the one in use, not the fix.") for one in releases]
    return [bump for bump in bumps[:2000] if not named or bump.key in named]

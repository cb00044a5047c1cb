"""Which ids each cue governs, and which releases it is said of."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from hearsay.model.versions import is_range
from hearsay.read import match
from hearsay.read.document.tokens import Token
from hearsay.read.link.subjects import POINTS_BACK, bare, is_package, mentions_in, objects_after, subjects_before
from hearsay.read.match import Frame, Rule
from hearsay.read.rules.advisories import BESIDE, CUES, EXISTS, FIXED_IN, FIXES, OF_PACKAGE, OPEN
from hearsay.read.rules.together import HARM, OF_ITS_USE
from hearsay.read.sentence import Draft, Mention, Sentence, Story

MAX_ALTERNATIVES = 30
UNSAID = "The text does not say that this is fixed."
ONLY_AS_USED = "The denial may be about how the package is used."
MAY_BE_AFFECTED = "The version may be the affected one, not the fix."
FALLS_SHORT = "lack|predate|miss|need|must|before|enough|insufficient|too old"
GOES_BACK = "downgrade|revert|roll back"
SAID_OF_SEVERAL = "them both these those all they advisories vulnerabilities cves issues".split()
THE_FLAW = "(them|PRONOUN|all of?)* (<number>|two|three)? security? FLAW?"
IN_A_GLOSS = "(?!')'|<advisory>|<version>) ANY"
# "1.0 fixes A and 2.0 B": another version starts another statement.
ENDS_A_CUE = "';'|while|whereas|but|though|although|however|instead|rather|unlike|(','|and) <version> <advisory>"
OTHER_MEANS = "(by|via|with) (?!UPGRADE|move|raise|require|switch|force|install|set|add|use) <word>"
JOINS_A_MOVE = "(BREAK|'['|'#'|for|security|due to|because of|per|re|against|FLAW)* $"


def link(sentence: Sentence) -> list[Draft]:
    ids, cues = ids_in(sentence), cues_in(sentence)
    drafts = [draft for cue in cues if cue.rule is not OPEN for draft in _said_by(sentence, cue, cues)]
    if ids and not cues:
        drafts += _implied(sentence, ids)
    unlinked = [each for each in ids if not any(each in draft.tokens for draft in drafts)]
    return drafts + [draft for each in unlinked for draft in _only_named(sentence, each)]


def ids_in(sentence: Sentence, first: int = 0, end: int | None = None) -> list[Token]:
    ids = (each for each in sentence.units[first:end] if each.kind == "advisory")
    return [each for each in ids if not each.value.lower().endswith(("0000", "xxxx"))]


def cues_in(sentence: Sentence) -> list[Frame]:
    """In order, and none inside another, nor in a gloss in brackets that only describes the bug."""
    found = (frame for rule in CUES if rule in sentence.rules for frame in sentence.frames(rule))
    cues: list[Frame] = []
    for frame in sorted(found, key=lambda each: (each.first, -each.end)):
        is_gloss = sentence.follows(f"<advisory> '(' ({IN_A_GLOSS})*", frame.first) and frame.rule is not OPEN
        is_gloss = is_gloss and bool(sentence.goes_on(f"({IN_A_GLOSS})* ')'", frame.first))
        is_overruled = cues and frame.first < cues[-1].end + (2 if cues[-1].rule is OPEN and frame.rule is FIXES else 0)
        if not is_gloss and not is_overruled:
            cues.append(frame)
    return cues


def linked(rule: Rule, ids: Sequence[Token], releases: list[Mention], doubt: str = "") -> Iterator[Draft]:
    """Where several releases may be meant, the advisory will pick its own."""
    for token in ids if releases else ():
        parts = {"vulnerability": token.value, "negated": False}
        yield Draft(
            rule, rule.gives or "fixes_vulnerability", [token], releases[0], parts, doubt, releases[1:MAX_ALTERNATIVES]
        )


def beside(sentence: Sentence, draft: Draft, advisory: Token) -> Iterator[Draft]:
    """A release that stands with an id. In unknown words it is taken for the fix, unless they tell of harm."""
    if advisory not in ids_in(sentence):  # a placeholder
        return
    is_fix, is_denied = draft.kind == "fixes_vulnerability", any(each.is_denied for each in sentence.units)
    draft.parts["vulnerability"] = advisory.value
    if draft.is_candidate and (not is_fix or sentence.says("still")):
        draft.kind, draft.parts["negated"] = "affected_by_vulnerability", is_denied
    elif draft.is_candidate and sentence.has(OPEN.match):
        return
    elif draft.is_candidate:
        draft.parts["negated"] = False
    elif draft.parts["negated"] and sentence.has(OF_ITS_USE):
        draft.doubt = ONLY_AS_USED
    elif not is_fix and not is_denied and draft.about and draft.about.verb and not sentence.has("pinned|locked"):
        draft = draft.as_candidate()  # the harm is the old release's
    yield draft


def _said_by(sentence: Sentence, cue: Frame, cues: list[Frame]) -> Iterator[Draft]:
    ids = _ids_of(sentence, cue, cues) if ids_in(sentence) else _pointed_back(sentence, cue)
    releases = _releases_of(sentence, cue) if ids else []
    negated = cue.is_denied != (cue.rule.denial == "affirms")
    is_a_choice = cue.rule is FIXES and any(each.role == "new" or each.key != releases[0].key for each in releases)
    for own in [releases] if is_a_choice else [[each] for each in releases]:
        doubt = _doubt_about(sentence, cue, negated=negated)
        if cue.rule is FIXES and not negated and own and _may_lack_the_fix(sentence, own[0], cue):
            doubt = doubt or MAY_BE_AFFECTED
        for draft in linked(cue.rule, ids, own, doubt):
            draft.parts["negated"], draft.opening = negated, cue.tokens[0]
            yield replace(draft, tokens=_words_of(sentence, cue, draft.tokens[0]))


def _may_lack_the_fix(sentence: Sentence, release: Mention, cue: Frame) -> bool:
    """As in "moved to 1.2, which is too old to fix…" and "reverted to 1.2, undoing the fix…"."""
    if release not in sentence.releases:
        return False
    at = sentence.units.index(release.last)
    return bool(sentence.has(GOES_BACK, 0, at) or sentence.has(FALLS_SHORT, at, cue.first))


def _words_of(sentence: Sentence, cue: Frame, advisory: Token) -> list[Token]:
    """Those to point at: the id, with its cue if that is right before it, or the cue alone if the id is elsewhere."""
    if advisory not in sentence.units:
        return cue.tokens
    return [*cue.tokens, advisory] if sentence.units.index(advisory) == cue.end else [advisory]


def _doubt_about(sentence: Sentence, cue: Frame, *, negated: bool) -> str:
    means = match.search(OTHER_MEANS, sentence.code)
    is_by_hand = means and sentence.units[means.end() - 1].value.endswith("ing")
    if cue.rule.gives == "fixes_vulnerability" and (is_by_hand or sentence.has("backport|patch-package|by (us|me)")):
        return "The fix may be the author's own, not the release's."
    if cue.rule is FIXED_IN and sentence.follows("can be", cue.first) and sentence.goes_on("ANY in", cue.first):
        return MAY_BE_AFFECTED
    if negated and (sentence.has(OF_ITS_USE, cue.first) or sentence.says("fully", "completely")):
        return ONLY_AS_USED
    return ""


def _ids_of(sentence: Sentence, cue: Frame, cues: list[Frame]) -> list[Token]:
    """Those that follow it in its clause, else the last ones that lead up to it."""
    following = next((each for each in cues if each.first > cue.first), None)
    # In "fixes A and B is fixed in…", the last id is the next cue's subject.
    ends = f"{ENDS_A_CUE}|(and|',') <advisory> ASIDE? AUX* $" if following else ENDS_A_CUE
    stop = following.first if following else len(sentence.units)
    found = match.search(ends, sentence.code, cue.end, stop)
    inside, after = ids_in(sentence, cue.first, cue.end), ids_in(sentence, cue.end, found.start() if found else stop)
    before = ids_in(sentence, 0, cue.first)
    if inside or (after and (cue.rule is not FIXED_IN or not before)):
        own = inside + after
    else:
        own = before if cue is cues[0] else before[-1:]
    return [each for each in own if cue.is_denied or not each.is_denied]


def _pointed_back(sentence: Sentence, cue: Frame) -> list[Token]:
    """The ids that "it", "the vulnerability" or "both advisories" stand for."""
    pointer = _pointer_at(sentence, cue)
    if pointer is None:
        return []
    said = {each.value for each in pointer}
    is_far = match.search("vulnerability|advisory|cve", match.encoded(pointer))
    around = [each for each in (sentence.earlier(12) if is_far else islice(sentence.surroundings(), 1)) if ids_in(each)]
    if not around or any(each.rule is OPEN for each in cues_in(around[0])):
        return []
    is_plural = not said.isdisjoint(SAID_OF_SEVERAL)
    is_spread_out = is_plural and len(ids_in(around[0])) == 1
    meant = [each for each in around if each.block.parent is around[0].block.parent] if is_spread_out else around[:1]
    ids = list({each.value: each for near in meant for each in ids_in(near)}.values())
    fits = len(ids) == 2 if "both" in said else is_plural or len(ids) == 1
    return ids if fits else []


def _pointer_at(sentence: Sentence, cue: Frame) -> list[Token] | None:
    """The cue's words for the flaw. "Has the fix" and "fixed in" need none, and "a flaw" is no known one."""
    if cue.rule is FIXES:
        found = match.match(f"{THE_FLAW} (?=END)", sentence.code, cue.end)
    else:
        found = match.match(f"{THE_FLAW} AUX* $", sentence.code, 0, cue.first) if cue.rule is FIXED_IN else None
    words = sentence.units[slice(*found.span())] if found else []
    is_meant = words[0].article not in ("a", "an") if words else cue.rule is FIXED_IN or len(cue.tokens) > 1
    return words if found and is_meant else None


def _releases_of(sentence: Sentence, cue: Frame) -> list[Mention]:
    """Those that the cue may be said of, the likeliest first."""
    is_fix = cue.rule.gives == "fixes_vulnerability"
    if cue.rule.match.endswith("{object}"):
        at = sentence.goes_on("(':'|NOUN|QUALITY|UPGRADE|to|all|of)*", cue.end) or cue.end
        named = objects_after(sentence, at)[0]
        is_this_change = sentence.goes_on("this <word>? (pr|NOUN|UPGRADE|change)|UPGRADE", cue.end)
        if not (is_fix and is_this_change) or (named and named[0].role != "old" and named[0].version):
            return [each for each in named if each.version or (not is_fix and is_package(each))]
    named = subjects_before(sentence, cue.first)
    if is_fix:
        return _fixing(sentence, cue, named)
    is_a_reason = sentence.follows("(because|since|as) it AUX*", cue.first)
    is_of_the_old = (is_a_reason or any(each.role == "old" for each in sentence.releases)) and not cue.is_denied
    return [each for each in named if (each.version or is_package(each)) and not (is_of_the_old and each.role == "new")]


def _fixing(sentence: Sentence, cue: Frame, subjects: list[Mention]) -> list[Mention]:
    """The cue's subject, else what the sentence moves to, else what the text around it moves to."""
    meant = [
        each for each in sentence.releases if each.version and each.last.stance != "gone" and not each.name.refusal
    ]
    own = [each for each in subjects if each in meant and each.role == "plain" and not each.verb]
    if own and _is_done_by(sentence, cue, own):
        return own
    if moves := [each for each in meant if each.role == "new"]:
        before = [each for each in reversed(moves) if each.last.start < cue.tokens[0].start]
        return before or moves
    has_a_version = any(
        each.version and (is_package(each) or each.version.count(".") > 1) for each in sentence.releases
    )
    if has_a_version or cue.is_denied:
        return []
    return _from_around(sentence, is_pronoun=cue.first < 2 or sentence.follows(f"{POINTS_BACK} AUX*", cue.first))


def _is_done_by(sentence: Sentence, cue: Frame, subjects: list[Mention]) -> bool:
    """Not in "it is fixed", "it is gone, and that fixes…" or "1.0: fix…"."""
    is_passive = sentence.follows("be", cue.first) and not sentence.goes_on("against", cue.end)
    is_plural = subjects[1:] or is_range(subjects[0].version or "") or sentence.has("do|can|will", 0, cue.first)
    is_a_noun = cue.tokens[0].value in ("fix", "patch") and not is_plural
    return not (is_passive or is_a_noun or sentence.follows("and (that|this)", cue.first))


def _from_around(sentence: Sentence, *, is_pronoun: bool) -> list[Mention]:
    named = {each.key for each in mentions_in(sentence)} & sentence.story.releases.keys()
    bumps = sentence.story.bumps
    for near in sentence.surroundings():
        releases = [each for each in near.releases if each.version and (not named or each.key in named)]
        if moves := [each for each in releases if each.role == "new"]:
            return list(filter(is_package, moves))
        if is_pronoun and (releases := [each for each in releases if each.role == "plain" and is_package(each)]):
            is_about_it = near is sentence.previous and sentence.has("^ (it|(this|that)? QUALITY? (release|version))")
            says_affected = any(cue.rule.gives == "affected_by_vulnerability" for cue in cues_in(near))
            if (is_about_it or (near is sentence.parent and not bumps)) and not says_affected:
                return releases
            if not bumps:
                return [replace(each, doubt="The version may be the one in use, not the fix.") for each in releases]
    return [each for each in bumps[:2000] if not named or each.key in named]


def releases_around(sentence: Sentence) -> tuple[list[Mention], str]:
    """For ids that stand under a line which says what they are: the releases that fix them, and any doubt of that."""
    above = _cue_above(sentence)
    if above and (above.rule.gives != "fixes_vulnerability" or above.is_denied):
        return [], ""
    is_under_bump = sentence.parent and any(each.role == "new" for each in sentence.parent.releases)
    is_sure = above or is_under_bump or sentence.story.once(_speaks_only_of_fixes)
    return _from_around(sentence, is_pronoun=bool(above)), "" if is_sure else UNSAID


def _cue_above(sentence: Sentence) -> Frame | None:
    return next((cues[-1] for near in sentence.ancestors() if (cues := cues_in(near))), None)


def _speaks_only_of_fixes(story: Story) -> bool:
    rules = {cue.rule for each in story.sentences[:200] for cue in cues_in(each)}
    return FIXES in rules and OPEN not in rules


def _implied(sentence: Sentence, ids: list[Token]) -> Iterable[Draft]:
    """Ids with no cue beside them: after a bump, or in a list."""
    above, units = _cue_above(sentence), sentence.units
    if above and (above.rule is OPEN or above.is_denied):
        return ()
    versioned = [each for each in sentence.releases if each.version and not each.name.refusal]
    if moves := [each for each in versioned if each.role == "new" and (each.verb or each.requirement)]:
        at = units.index(ids[0])
        since = max((units.index(each.last) + 1 for each in moves if each.last.end <= ids[0].start), default=at)
        is_plain = match.match(JOINS_A_MOVE, sentence.code, since, at)
        may_be_of_the_old = sentence.has("downgrade|revert|roll|<version> '(' IDS ')' (to|<arrow>)")
        tells_of_harm = sentence.says("still") or sentence.has(HARM)
        id_comes_first = ids[0].start < moves[0].last.end
        if is_plain and not may_be_of_the_old and not (tells_of_harm and id_comes_first):
            return linked(BESIDE, ids, moves)
        return () if tells_of_harm else linked(BESIDE, ids, moves, UNSAID)
    is_listed = sentence.block.in_list or len(mentions_in(sentence)) + 2 * len(ids) + 2 >= len(units)
    names_a_release = any(is_package(each) and (each.version or "")[0] not in "<>" for each in versioned)
    return linked(BESIDE, ids, *releases_around(sentence)) if is_listed and not names_a_release else ()


def _only_named(sentence: Sentence, advisory: Token) -> Iterator[Draft]:
    frames = [frame for frame in sentence.frames(OF_PACKAGE) if frame.slot("advisory") is advisory]
    if frames and is_package(package := bare(sentence, frames[0].slots["package"][0])):
        yield from linked(OF_PACKAGE, [advisory], [package])
    elif not (sentence.story.bumps or any(each.version for each in sentence.releases)):
        # Beside a release, "it exists" would read as backing for a claim that was not understood.
        end = sentence.goes_on("do exist|be real", sentence.units.index(advisory) + 1)
        parts = {"vulnerability": advisory.value, "negated": bool(end and sentence.units[end - 1].is_denied)}
        yield Draft(EXISTS, "vulnerability_exists", [advisory], None, parts)

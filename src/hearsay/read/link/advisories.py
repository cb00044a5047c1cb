"""Which ids each cue governs, and which releases it is said of."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hearsay.model.claims import ClaimType
from hearsay.read import match
from hearsay.read.document.tokens import Token
from hearsay.read.link.packages import drafted
from hearsay.read.link.subjects import (
    POINTS_BACK,
    bare,
    is_package,
    mentions_in,
    objects_after,
    packages_in,
    subjects_before,
)
from hearsay.read.match import Frame, Rule
from hearsay.read.rules.advisories import BESIDE, CUES, EXISTS, FIXED_IN, FIXES, OF_PACKAGE, OPEN
from hearsay.read.rules.together import HARM, OF_ITS_USE
from hearsay.read.sentence import Draft, Mention, Sentence

MAX_ALTERNATIVES = 30
UNSAID = "The text does not say that this is fixed."
MAY_BE_AFFECTED = "The version may be the affected one, not the fix."
SAID_OF_SEVERAL = "them both these those all they advisories vulnerabilities cves issues".split()
MAY_BE_THE_FIX = "The version may be the fix."
THIS_CHANGE = "this <word>? (pr|NOUN|UPGRADE|change)|UPGRADE"
OTHER_MEANS = "(by|via|with) (?!UPGRADE|move|raise|require|switch|force|install|set|add|use) <word>"


def cues_in(sentence: Sentence) -> list[Frame]:
    """In order, and none inside another, nor in a gloss in brackets that only describes the bug."""
    found = (f for rule in CUES if rule in sentence.rules for f in match.frames(rule, sentence.units, sentence.code))
    cues: list[Frame] = []
    for frame in sorted(found, key=lambda each: (each.first, -each.end)):
        gloss = match.search("<advisory> '(' ((?!')'|<advisory>|<version>) ANY)* $", sentence.code, 0, frame.first)
        is_gloss = (
            gloss
            and frame.rule is not OPEN
            and sentence.goes_on("((?!')'|<advisory>|<version>) ANY)* ')'", frame.first)
        )
        if (not cues or frame.first >= cues[-1].end) and not is_gloss:
            cues.append(frame)
    return cues


def ids_in(sentence: Sentence) -> list[Token]:
    return [
        each for each in sentence.units if each.kind == "advisory" and not each.value.lower().endswith(("0000", "xxxx"))
    ]


def link(sentence: Sentence) -> Iterator[Draft]:
    ids, cues = ids_in(sentence), cues_in(sentence)
    drafts: list[Draft] = []
    for index, (cue, own) in enumerate(zip(cues, _ids_by_cue(sentence, cues, ids), strict=True)):
        follows_open = index and cues[index - 1].rule is OPEN and cue.first - cues[index - 1].end < 2
        if cue.rule is not OPEN and not (follows_open and cue.rule is FIXES):
            own = own or _pointed_back(sentence, cue)
            drafts += _said_by(sentence, cue, own, _releases_for(sentence, cue, cues[:index])) if own else ()
    yield from drafts
    if ids and not cues:
        yield from (drafts := list(_implied(sentence, ids)))
    for token in (each for each in ids if not any(each in draft.tokens for draft in drafts)):
        frames = match.frames(OF_PACKAGE, sentence.units, sentence.code)
        named = [bare(sentence, f.slots["package"][0]) for f in frames if f.slot("advisory") is token]
        if named and is_package(named[0]):
            yield from linked(OF_PACKAGE, "affected_by_vulnerability", [token], named[:1])
        elif not (sentence.story.bumps or any(each.version for each in sentence.releases)):
            # Beside a release, "it exists" would read as backing for a claim that was not understood.
            at = sentence.units.index(token) + 1
            end = sentence.goes_on("do exist|be real", at)
            negated = bool(end and sentence.units[end - 1].is_denied)
            yield Draft(
                EXISTS, "vulnerability_exists", [token], None, {"vulnerability": token.value, "negated": negated}
            )


def rated(sentence: Sentence, frames: list[Frame]) -> Iterator[Draft]:
    for frame in frames:
        value = frame.slots["value"][0]
        parts = {"vulnerability": frame.slots["advisory"][0].value, "value": value.value.removesuffix("-severity")}
        yield from (replace(each, tokens=[value]) for each in drafted(sentence, frame, None, **parts))  # type: ignore[arg-type]


def linked(
    rule: Rule,
    kind: ClaimType,
    ids: Sequence[Token],
    releases: list[Mention],
    *,
    negated: bool = False,
    doubt: str = "",
    cue: Sequence[Token] = (),
) -> Iterator[Draft]:
    """Where several releases may be meant, the advisory will pick its own."""
    for token in ids if releases else ():
        first, *others = sorted(releases, key=lambda m: m.last.end < token.start < releases[0].last.end)
        own = [token] if token is not ids[0] or not cue or not 0 <= token.start - cue[-1].end < 12 else [*cue, token]
        parts = {"vulnerability": token.value, "negated": negated}
        yield Draft(rule, kind, own, first, parts, doubt, others[:MAX_ALTERNATIVES])


def _said_by(sentence: Sentence, cue: Frame, ids: list[Token], releases: list[Mention]) -> Iterator[Draft]:
    rule, doubt = cue.rule, ""
    assert rule.gives
    negated = cue.is_denied != (rule.denial == "affirms")
    means = match.search(OTHER_MEANS, sentence.code)
    if rule.gives == "fixes_vulnerability" and (
        (means and sentence.units[means.end() - 1].value.endswith("ing"))
        or sentence.says("backport", "backported", "patch-package")
    ):
        doubt = "The fix may be the author's own, not the release's."
    if rule is FIXED_IN and sentence.has("can be $", 0, cue.first) and sentence.goes_on("ANY in", cue.first):
        doubt = MAY_BE_AFFECTED
    if negated and (sentence.has(OF_ITS_USE, cue.first) or sentence.says("fully", "completely")):
        doubt = "The denial may be about how the package is used."
    is_each = rule is FIXED_IN or rule.gives == "affected_by_vulnerability"
    for own in [[each] for each in releases] if is_each else [releases]:
        for draft in linked(rule, rule.gives, ids, own, negated=negated, doubt=doubt, cue=cue.tokens):
            if draft.tokens[-1] not in sentence.units or any(each.stance for each in cue.tokens):
                draft.tokens = [*cue.tokens, *(each for each in draft.tokens if each in sentence.units)]
            yield draft


def _ids_by_cue(sentence: Sentence, cues: list[Frame], ids: list[Token]) -> list[list[Token]]:
    """For each cue, the ids that follow it in its clause, else those that lead up to it."""
    places = {
        token: sentence.units.index(token)
        for token in ids
        if not token.is_denied or sentence.says("neither") or any(c.is_denied for c in cues)
    }
    owned: list[list[Token]] = []
    for index, cue in enumerate(cues):
        stop = cues[index + 1].first if cues[index + 1 :] else len(sentence.units)
        # "1.0 fixes A and 2.0 B": another version starts another statement.
        ends = match.search(
            "';'|while|whereas|but|though|although|however|instead|rather|unlike|(','|and) <version> <advisory>",
            sentence.code,
            cue.end,
            stop,
        )
        own = [token for token, at in places.items() if cue.first <= at < (ends.start() if ends else stop)]
        if cues[index + 1 :] and own[1:] and sentence.has("<advisory> ASIDE? AUX* $", places[own[-1]], stop):
            own = own[:1]  # "fixes A and B is fixed in…": the last id is the next clause's subject
        leading = [token for token, at in places.items() if at < cue.first]
        if leading and (not own or (cue.rule is FIXED_IN and places[own[0]] >= cue.end)):
            free = [t for t in leading if not owned or (places[t] > cues[index - 1].first and t not in owned[-1])]
            own = free[-1:] if free and owned else free or (owned[-1] if cue.rule is not OPEN else [])
        owned.append(own)
    return owned


def _pointed_back(sentence: Sentence, cue: Frame) -> list[Token]:
    """The ids that "it", "the vulnerability" or "both advisories" stand for."""
    them = "(it|them|both|PRONOUN|all of?)* (<number>|two|three)? security? FLAW?"
    if cue.rule is FIXES:
        found = match.match(f"{them} (?=END)", sentence.code, cue.end)
        is_meant = found and (found[0] or len(cue.tokens) > 1)
    else:
        found = match.match(f"{them} AUX* $", sentence.code, 0, cue.first)
        is_meant = found and cue.rule is FIXED_IN
    if not found or not is_meant or ids_in(sentence):
        return []
    words = sentence.units[slice(*found.span())]
    said = {each.value for each in words}
    if words and match.search("FLAW", found[0]) and words[0].article in ("a", "an"):
        return []
    is_plural = not said.isdisjoint(SAID_OF_SEVERAL)
    is_far = match.search("vulnerability|advisory|cve", found[0])
    for near in sentence.earlier(12) if is_far else list(sentence.surroundings())[:1]:
        if "-" in near.raw and (ids := ids_in(near)):
            for other in near.earlier(6) if is_plural and len(ids) == 1 else ():
                ids = [*ids_in(other), *ids] if other.block.parent is near.block.parent else ids
            ids = list({each.value: each for each in ids}.values())
            fits = len(ids) == 2 if "both" in said else is_plural or len(ids) == 1
            return ids if fits and not any(each.rule is OPEN for each in cues_in(near)) else []
    return []


def _releases_for(sentence: Sentence, cue: Frame, earlier: list[Frame]) -> list[Mention]:
    """The releases that the cue may be said of, the likeliest first."""
    is_fix = cue.rule.gives == "fixes_vulnerability"
    if cue.rule.match.endswith("{object}"):
        if following := _releases_after(sentence, cue, is_fix=is_fix):
            return following
        is_fixed_in_this_change = is_fix and sentence.goes_on(THIS_CHANGE, cue.end)
        if not is_fixed_in_this_change:
            return []
    return _fixing_releases(sentence, cue, earlier) if is_fix else _affected_releases(sentence, cue)


def _releases_after(sentence: Sentence, cue: Frame, *, is_fix: bool) -> list[Mention]:
    """As in "fixed in 1.2" and "affects versions before 1.2"."""
    at = sentence.goes_on("(':'|NOUN|QUALITY|UPGRADE|to|all|of)*", cue.end) or cue.end
    releases = objects_after(sentence, at)[0]
    starts_a_bump = releases and releases[0].role == "old" and at > cue.end  # "fixed by upgrading from 1.1 to 1.2"
    if is_fix and starts_a_bump:
        releases = [release for release in sentence.releases if release.role == "new"]
    return [release for release in releases if release.version or (not is_fix and is_package(release))]


def _affected_releases(sentence: Sentence, cue: Frame) -> list[Mention]:
    subjects = [subject for subject in subjects_before(sentence, cue.first) if subject.version or is_package(subject)]
    is_in_a_bump = any(release.role == "old" for release in sentence.releases)
    if is_in_a_bump and not cue.is_denied:
        subjects = [subject for subject in subjects if subject.role != "new"]
    ranges = [
        release for release in sentence.releases if release.last.end <= cue.tokens[0].start and _is_a_range(release)
    ]
    return subjects or ranges[-1:]


def _is_a_range(release: Mention) -> bool:
    return (release.version or "").startswith(("<", ">"))


def _fixing_releases(sentence: Sentence, cue: Frame, earlier: list[Frame]) -> list[Mention]:
    releases = list(filter(_may_be_a_fix, sentence.releases))
    moves = [release for release in releases if release.role == "new"]
    if before := _before(cue, releases, earlier, sentence):
        nearest = before[-1]
        is_close = cue.first - sentence.units.index(nearest.last) < 5
        if nearest.role == "new" or not moves or is_close:
            chosen = [release for release in reversed(before) if release.role == "new" or release is nearest]
            return chosen if _is_the_fix(sentence, nearest, cue) else _doubted(chosen)
    if releases:
        return moves or _doubted(releases)
    # The sentence has a version of its own, of something else.
    has_version = any(r.version and (is_package(r) or r.version.count(".") > 1) for r in sentence.releases)
    if has_version or cue.is_denied:
        return []
    return _from_around(sentence, is_pronoun=cue.first < 2 or sentence.has(POINTS_BACK, 0, cue.first))


def _may_be_a_fix(release: Mention) -> bool:
    is_left_behind = release.role in ("old", "bound") or release.last.stance == "gone"
    return bool(release.version) and not is_left_behind and not release.name.refusal


def _before(cue: Frame, releases: list[Mention], earlier: list[Frame], sentence: Sentence) -> list[Mention]:
    """Those that stand before the cue. If some come after the ids of an earlier cue, only those."""
    start = cue.tokens[0].start
    before = [release for release in releases if release.last.end <= start]
    taken = [token.end for token in ids_in(sentence) if earlier and earlier[-1].tokens[0].start < token.end <= start]
    return [release for release in before if release.last.end > max(taken, default=0)] or before


def _doubted(releases: list[Mention]) -> list[Mention]:
    return [replace(release, doubt=MAY_BE_AFFECTED) for release in releases]


def _is_the_fix(sentence: Sentence, release: Mention, cue: Frame) -> bool:
    """Whether the words around a release leave no doubt that it is what fixes, not what needs fixing."""
    first, end = sentence.units.index(release.first), sentence.units.index(release.last) + 1
    if sentence.has("lack|predate|miss|need|must|before|enough|insufficient|too old", end, cue.first):
        return False
    if sentence.has("be $", end, cue.first) and release.role != "new":  # it is what is fixed
        return False
    if sentence.has("revert|downgrade|roll back", 0, first):
        return False
    if (
        release.role == "new"
        or sentence.has("<advisory> ... and $", end, cue.first)
        or sentence.has("^ do $", 0, first)
    ):
        return True
    leads = "('(' ... ')'|','|':'|'('|DASH|which|that|it|both|AUX|release|version|update|security|with|ASIDE)* $"
    is_noun = cue.tokens[0].value in ("fix", "patch") and not cue.is_denied and end == cue.first
    is_plural = (release.version or "").startswith(tuple("<>^~")) or sentence.has("and", 0, cue.first)
    opens = sentence.has(
        "(^|BREAK|or|nor|while|that|since|as|to|with|use|in|on|of|version|release|both|new|'#') $", 0, first
    )
    return opens and bool(match.match(leads, sentence.code, end, cue.first)) and (not is_noun or is_plural)


def _from_around(sentence: Sentence, *, is_pronoun: bool) -> list[Mention]:
    named, bumps = {each.key for each in packages_in(sentence)} & sentence.story.releases.keys(), sentence.story.bumps
    for near in sentence.surroundings():
        releases = [
            m
            for m in near.releases
            if m.version and m.role in ("new", "plain") and is_package(m) and (not named or m.key in named)
        ]
        if moves := [each for each in releases if each.role == "new"]:
            return moves
        if releases and is_pronoun:
            is_about_it = sentence.has("^ (it|(this|that)? QUALITY? (release|version))")
            says_affected = any(cue.rule.gives == "affected_by_vulnerability" for cue in cues_in(near))
            is_sure = (is_about_it and near is sentence.previous) or (near is sentence.parent and not bumps)
            if is_sure and not says_affected:
                return releases
            if not bumps:
                return [replace(each, doubt="The version may be the one in use, not the fix.") for each in releases]
        if any(each.role == "new" and each.version for each in near.releases) and not named:
            return []
    return [each for each in bumps[:2000] if not named or each.key in named][:MAX_ALTERNATIVES]


def releases_around(sentence: Sentence, *, is_listed: bool) -> tuple[list[Mention], str]:
    """For ids that stand under a line which says what they are: the releases that fix them, and any doubt of that."""
    above = next((cues[-1] for near in sentence.ancestors() if (cues := cues_in(near))), None)
    says_fixed = above is not None and above.rule.gives == "fixes_vulnerability" and not above.is_denied
    if not is_listed or (above and not says_fixed):
        return [], ""
    is_under_bump = sentence.parent and any(each.role == "new" for each in sentence.parent.releases)
    is_sure = says_fixed or is_under_bump or _speaks_only_of_fixes(sentence)
    return _from_around(sentence, is_pronoun=says_fixed), "" if is_sure else UNSAID


def _speaks_only_of_fixes(sentence: Sentence) -> bool:
    """Whether its whole text tells of fixes, and of nothing that is left open."""
    memo = sentence.story.memo
    if "only fixes" not in memo:
        rules = {cue.rule for each in sentence.story.sentences[:200] for cue in cues_in(each)}
        memo["only fixes"] = FIXES in rules and OPEN not in rules
    return bool(memo["only fixes"])


def _implied(sentence: Sentence, ids: list[Token]) -> Iterator[Draft]:
    """Ids with no cue beside them: after a bump, or in a list."""
    above = next((cues[-1] for near in sentence.ancestors() if (cues := cues_in(near))), None)
    if above and (above.rule is OPEN or above.is_denied):
        return
    units, versioned = sentence.units, [each for each in sentence.releases if each.version and not each.name.refusal]
    if moves := [each for each in versioned if each.role == "new"]:
        at = units.index(ids[0])
        since = max((units.index(m.last) + 1 for m in moves if m.last.end <= ids[0].start), default=at)
        joins = match.match(
            "(BREAK|'['|'#'|for|security|due to|because of|per|re|against|FLAW)* $", sentence.code, since, at
        )
        is_plain = joins and not sentence.has("downgrade|revert|roll|<version> '(' IDS ')' (to|<arrow>)")
        tells_of_harm = sentence.says("still") or sentence.has(HARM)
        follows_a_bump = is_plain and moves[0].last.end <= ids[0].start
        if follows_a_bump or not tells_of_harm:
            yield from linked(BESIDE, "fixes_vulnerability", ids, moves, doubt="" if is_plain else UNSAID)
    elif versioned and any(map(is_package, versioned)):
        for token in ids:
            past = sentence.goes_on("IDS ')'? (in|':')", units.index(token))
            inside = [each for each in versioned if past and units[past:][:1] == [each.first]]
            # After a verb, as in "dealt with CVE-… in 1.2", the opposite may be said, and must not be called supported.
            if not _follows_a_verb(sentence, token):
                yield from linked(BESIDE, "affected_by_vulnerability", [token], inside, doubt=MAY_BE_THE_FIX)
        if sentence.block.in_list and all(map(_is_a_range, versioned)):
            releases, doubt = releases_around(sentence, is_listed=True)
            yield from linked(BESIDE, "fixes_vulnerability", ids, releases, doubt=doubt)
    else:
        is_listed = sentence.block.in_list or len(mentions_in(sentence)) + 2 * len(ids) + 2 >= len(units)
        releases, doubt = releases_around(sentence, is_listed=is_listed)
        yield from linked(BESIDE, "fixes_vulnerability", ids, releases, doubt=doubt)


def _follows_a_verb(sentence: Sentence, token: Token) -> bool:
    at = sentence.units.index(token)
    return at > 0 and not sentence.has("(<mark>|FLAW|be|have|see|for|about|of|<advisory> and) $", 0, at)

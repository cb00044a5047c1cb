"""Claims that link an advisory to a release: what fixes it, and what it affects."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from hearsay.model.claims import Claim, ClaimType, Naming
from hearsay.model.patterns import pattern
from hearsay.read.entities.advisory_cues import CUE, Cue, cues_in, ids_by_cue
from hearsay.read.entities.mentions import Mention, Token
from hearsay.read.rules.ratings import none_known, severity
from hearsay.read.scene import PRONOUN, Scene

OTHER_MEANS = pattern(
    r"(?i)\b(?:by|via|with) (?!(?:\w+ly )?(?:bump|upgrad|updat|pin|mov|overrid|rais|requir|switch|forc|install|"
    r"sett|add|us))\w+ing\b|backport|cherry-pick|patch-package|monkey"
)
# Words that leave no doubt that the ids beside a bump are what it fixes.
JOINS_BUMP_TO_ID = pattern(r"(?i)(?:\W|for|security|due to|because of|per|re|against|advisor(?:y|ies)|the)*")
STILL_NEEDS_IT = pattern(
    r"(?i)\b(?:lacks?|predates?|missing|miss(?:es)?|needs?|needed|must|before|enough|insufficient|too old|"
    r"still)\b(?! (?:does|is))"
)
OPENS_SUBJECT = pattern(
    r"(?i)(?:^|[^\w\s`]|\b(?:and|or|nor|neither|but|while|that|because|since|as|so|to|with|using|use|in|on|"
    r"version|release|only|both|the|new))\s*`?$"
)
LEADS_TO_FIX = pattern(
    r"(?i)(?:[\s,:(|–—-]|\b(?:which|that|it|both|also|now|already|finally|only|fully|does|did|not|doesn't|didn't|"
    r"still|never|"
    r"release|version|update|is|was|the|first|an?|security|has|have|includes?|contains?|ships?|carries|brings|"
    r"with|and later)\b)*"
)
MAX_ALTERNATIVES = 30
KINDS: dict[str, ClaimType] = {"fix": "fixes_vulnerability", "fixed_in": "fixes_vulnerability"}


def claims(scene: Scene) -> Iterator[Claim]:
    yield from none_known(scene)
    ids = [
        token
        for token in scene.tokens
        if token.kind == "id" and not re.search(r"-0{4,}$|(?i:-xxxx)|-1234(?:5)?$", token.text)
    ]
    cues, linked = cues_in(scene), set()
    for index, (cue, named) in enumerate(zip(cues, ids_by_cue(scene.text, cues, ids), strict=True)):
        own = named or (_ids_around(scene, cue) if cue.kind in KINDS and not ids else [])
        if cue.kind == "open" or (
            cue.kind == "fix"
            and any(c.kind == "open" for c in cues[max(0, index - 1) : index] if cue.start - c.end < 3)
        ):
            continue
        for claim in _linked(scene, cue, own, _releases_for(scene, cue, cues[:index], own)):
            linked |= set(own)
            yield claim
    loose = [token for token in ids if token not in linked]
    implied = list(_implied(scene, loose)) if loose and not cues else []
    yield from implied
    for token in ids:
        rated = list(severity(scene, token))
        yield from rated
        # Beside a release, "it exists" would read as backing for a claim that was not understood.
        if token in loose and not (implied or rated or scene.story.bumps or any(m.version for m in scene.mentions)):
            denied = re.match(r"`? (?:does(?: not|n't) exist|is(?: not|n't) (?:a )?real)", scene.text[token.end :])
            yield scene.claim("vulnerability_exists", None, vulnerability=token.text, negated=bool(denied))


def _ids_around(scene: Scene, cue: Cue) -> list[Token]:
    """The id that "it" or "the fix" points back to."""
    near = next(iter(scene.surroundings()), None)
    ids = [token for token in near.tokens if token.kind == "id"] if near else []
    is_about_it = re.match(
        r"(?i)\W*(?:(?:it|this|that|the \w+)(?:'s| is| was| has been) )?(?:first )?(?:fixed|patched|resolved)|the fix",
        scene.text,
    )
    if cue.kind == "fix":
        has_object = re.match(
            r" (?:it|this|that|them|both|the (?:issue|vulnerability|CVE|advisory))\W*$", scene.text[cue.end :]
        )
        is_about_it = has_object or re.search(r"(?:has|contains|includes|carries) the (?:fix|patch)\W*$", scene.text)
    return ids if is_about_it and len(ids) <= 2 else []


def _releases_for(scene: Scene, cue: Cue, earlier: list[Cue], ids: list[Token]) -> list[Mention]:
    """The releases that the cue may be said of, the likeliest first."""
    is_fix = cue.kind in KINDS
    unfit = ("old", "gone", "bound") if is_fix else ()
    releases = [
        m
        for m in scene.asserted
        if m.version
        and (m.role not in unfit or (cue.kind == "fixed_in" and m.role == "old" and m.start == cue.end + 1))
    ]
    before, after = [m for m in releases if m.end <= cue.start], [m for m in releases if m.end > cue.start]
    if cue.kind in ("fixed_in", "affects"):
        adjacent = [m for m in after if re.fullmatch(r":?[\w `]{0,30}", scene.text[cue.end : max(cue.end, m.start)])][
            :1
        ]
        if adjacent:
            return _with_list(scene, adjacent[0], after)
        if cue.kind == "affects" or not re.match(
            r" (?:this|the) (?:\w+ )?(?:PR|release|version|upgrade|update|bump|change)", scene.text[cue.end :]
        ):
            return []
    if not is_fix:
        subject = scene.subject(cue.start)
        if subject and subject.role == "new" and any(m.role == "old" for m in scene.packages) and not cue.denied:
            return []
        bound = [m for m in before[-1:] if m.role == "bound" or (m.version and m.version[0] in "<>")]
        return [subject] if subject and (subject.version or subject.naming == Naming.SURE) else bound
    since = max(
        (
            token.end
            for token in scene.tokens
            if token.kind == "id" and earlier and earlier[-1].start < token.end <= cue.start
        ),
        default=0,
    )
    nearest = [m for m in before if m.end > since] or before
    moves = [m for m in releases if m.role == "new"]
    if nearest and (
        nearest[-1].role == "new"
        or not moves
        or re.fullmatch(r"[\w `,')]{0,22}", scene.text[nearest[-1].end : cue.start])
    ):
        chosen = [m for m in nearest if m.role == "new" or m is nearest[-1]]
        is_sure = _is_the_fix(scene.text, nearest[-1], cue)
        return [m if is_sure else replace(m, doubt="The version may be the affected one.") for m in reversed(chosen)]
    if moves or after:
        return moves or [replace(m, doubt="The version may be the affected one, not the fix.") for m in after]
    if any((m.version and m.is_package) or (m.name and m.version) for m in scene.mentions):
        return []  # the sentence has a version of its own, of something else
    if cue.denied:
        return []
    return _from_around(scene, is_pronoun=bool(PRONOUN.search(scene.text[: cue.start])) or cue.start < 8)


def _is_the_fix(text: str, release: Mention, cue: Cue) -> bool:
    """Whether the words around a release leave no doubt that it is what fixes, not what needs fixing."""
    between = re.sub(r"\([^()]*\)|[`_]", "", text[release.end : cue.start])
    if STILL_NEEDS_IT.search(between) or re.search(r"(?i)\b(?:revert|downgrad|roll\w* back)", text[: release.start]):
        return False
    if release.role == "new" or re.search(r"(?:CVE|GHSA|PYSEC)-.* and (?:also )?$", between):
        return True
    is_noun = text[cue.start : cue.end].lower() in ("fix", "patch") and not cue.denied and not between.strip()
    is_plural = (release.version or "")[0] in "<>^~" or " and " in text[: cue.start]
    opens_clause = OPENS_SUBJECT.search(text[: release.start])
    return bool(opens_clause and LEADS_TO_FIX.fullmatch(between) and (not is_noun or is_plural))


def _with_list(scene: Scene, first: Mention, after: list[Mention]) -> list[Mention]:
    listed = [first]
    for mention in after[after.index(first) + 1 :]:
        if (
            not re.fullmatch(r"`?(?:,|,? and|,? or| ?/) ?`?", scene.text[listed[-1].end : mention.start])
            and mention.start > listed[-1].start
        ):
            break
        if re.fullmatch(r"`?(?:,|,? and|,? or| ?/) ?`?[^ ]+(?: [^ ]+)?", scene.text[listed[-1].end : mention.end]):
            listed.append(mention)
    return listed


def _from_around(scene: Scene, *, is_pronoun: bool) -> list[Mention]:
    named = {mention.key for mention in scene.packages}
    for near in scene.surroundings():
        releases = [
            m for m in near.packages if m.version and m.role in ("new", "plain") and (not named or m.key in named)
        ]
        if moves := [m for m in releases if m.role == "new"]:
            return moves
        if releases and is_pronoun:
            is_about_it = re.match(r"(?i)\W*(?:it|(?:this|that|the) (?:\w+ )?(?:release|version))\b", scene.text)
            says_affected = any(cue.kind in ("affected", "affects") for cue in cues_in(near))
            sure = not says_affected and (
                (is_about_it and near is scene.previous) or (near is scene.parent and not scene.story.bumps)
            )
            if sure or not scene.story.bumps:
                return [
                    m if sure else replace(m, doubt="The version may be the one in use, not the fix.") for m in releases
                ]
        if any(m.version and m.role == "new" for m in near.mentions):
            return []
    return (
        list(islice((m for m in scene.story.bumps.values() if not named or m.key in named), MAX_ALTERNATIVES))
        if len(scene.story.bumps) < 2000
        else []
    )


def _linked(
    scene: Scene, cue: Cue, ids: list[Token], releases: list[Mention], doubt: str | None = None
) -> Iterator[Claim]:
    kind = KINDS.get(cue.kind, "affected_by_vulnerability")
    negated = cue.denied != (cue.kind == "safe")
    if cue.kind in KINDS and OTHER_MEANS.search(scene.text):
        doubt = "The fix may be the author's own, not the release's."
    if negated and re.search(
        r"(?i)\b(?:because|since|as|in our|for us|in practice|when|fully|completely|alone)\b",
        scene.text[max(0, cue.start - 12) :],
    ):
        doubt = "The denial may be about how the package is used."
    for token in ids if releases else ():
        if cue.kind in ("fixed_in", "affects"):
            choices = [[release] for release in releases]
        else:
            choices = [sorted(releases, key=lambda m: m.end < token.start and releases[0].end > token.start)]
        for first, *others in choices:
            parts = {"vulnerability": token.text, "negated": negated}
            alternatives = tuple(scene.fields_of(other, **parts) for other in others[:MAX_ALTERNATIVES])
            unsure = doubt or next((m.doubt for m in others if m.doubt), None)
            yield scene.claim(
                kind, first, {"alternatives": alternatives, "doubt": unsure, "naming": Naming.SURE}, **parts
            )


def _implied(scene: Scene, ids: list[Token]) -> Iterator[Claim]:
    """Ids with no cue beside them: after a bump, or listed under a line that says what they are."""
    fix = Cue("fix", 0, 0, False)
    above = next((cues[-1] for near in scene.ancestors() if (cues := cues_in(near))), None)
    if above and (above.kind == "open" or above.denied):
        return
    if moves := [m for m in scene.asserted if m.version and m.role == "new"]:
        gap = scene.text[max((m.end for m in moves if m.end <= ids[0].start), default=ids[0].start) : ids[0].start]
        is_plain = JOINS_BUMP_TO_ID.fullmatch(gap[:60]) and not re.search(r"(?i)downgrad|revert|roll", scene.text)
        old_one = re.search(r"\d`? \([^()]*(?:CVE|GHSA)[^()]*\) (?:to|→|->)", scene.text)
        yield from _linked(
            scene, fix, ids, moves, None if is_plain and not old_one else "The text does not say that this is fixed."
        )
        return
    for token in ids:
        inside = next(
            (m for m in scene.asserted if m.version and re.fullmatch(r"`? in `?", scene.text[token.end : m.start])),
            None,
        )
        if inside:
            yield from _linked(scene, Cue("affects", 0, 0, False), [token], [inside], "The version may be the fix.")
    is_listed = scene.block.in_list or scene.block.kind == "row" or len(scene.tokens) <= 2 * len(ids) + 2
    if is_listed and not any(m.version for m in scene.asserted):
        says_fixed = above is not None and above.kind in KINDS
        under_bump = scene.parent is not None and any(m.role == "new" for m in scene.parent.packages)
        doubt = (
            None
            if says_fixed or under_bump or _only_tells_of_fixes(scene)
            else "The text does not say that this is fixed."
        )
        if above is None or says_fixed:
            yield from _linked(scene, fix, ids, _from_around(scene, is_pronoun=says_fixed), doubt)


def _only_tells_of_fixes(scene: Scene) -> bool:
    memo = scene.story.memo
    if "only fixes" not in memo:
        kinds = {found.lastgroup for found in CUE.finditer(scene.story.text[:20000])}
        memo["only fixes"] = "fix" in kinds and "open" not in kinds
    return bool(memo["only fixes"])

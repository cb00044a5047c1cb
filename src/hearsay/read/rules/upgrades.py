"""That an upgrade breaks nothing."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from hearsay.model.claims import Claim, Fields
from hearsay.model.patterns import pattern
from hearsay.read.scene import Scene

HARMLESS = pattern(
    r"(?i)\b(?:(?:no|without(?: any)?|(?:not|n't) (?:\w+ )?any) (?:known |api |other )?breaking(?: api)? changes?|"
    r"breaking changes?: (?:none|no)\b|breaks nothing|nothing breaks|(?:not|n't) break anything|non-breaking|"
    r"no (?:source |application )?(?:code )?(?:changes|modifications) (?:to (?:the|our) code\w* )?(?:are |were |is )?"
    r"(?:needed|required|necessary)|(?:requires?|needs?|required) no code changes|"
    r"(?:not|n't) (?:require|need) (?:any )?code changes|drop-in\b(?! replacement for)|backwards?[ -]compatible)"
)
# It is then about the author's own interface, or has exceptions that the text goes on to give.
NARROWED = pattern(
    r"(?i)\b(?:except|other than|apart from|besides|beyond|mostly|largely|almost|only|further|additional|"
    r"(?:to|in|for) (?:the |our )?(?:public|users?|consumers|callers|end|external|existing|exported))\b"
)
OF_AN_UPGRADE = pattern(r"(?i)\b(?:upgrad|bump|dependenc)")
MAX_BUMPS = 20


def claims(scene: Scene) -> Iterator[Claim]:
    found = HARMLESS.search(scene.text)
    is_ticked = re.match(r"\s*\[[xX ]\]", scene.block.text)  # a template's words, not the author's
    if not found or is_ticked or scene.is_denied(found.start()) or NARROWED.search(scene.text):
        return
    named = {mention.key for mention in scene.packages}
    if not named and scene.block.in_list:  # a bullet, and one below it, speak of their own package
        near = [
            each for each in (scene.previous, scene.parent) if each and each.block in (scene.block, scene.block.parent)
        ]
        named = {mention.key for each in near if each.block.in_list for mention in each.packages}
    bumps = [each for each in scene.story.bumps.values() if not named or each.key in named][:MAX_BUMPS]
    if len(bumps) == 1:
        yield scene.claim("upgrade_compatible", bumps[0], since=scene.story.old_versions.get(bumps[0].key))
    elif bumps or (not named and OF_AN_UPGRADE.search(scene.text)):
        claim = scene.claim("upgrade_compatible", None)
        every: list[Fields] = [scene.fields_of(each, since=scene.story.old_versions.get(each.key)) for each in bumps]
        yield replace(claim, reading=replace(claim.reading, companions=tuple(every)))

"""Sentences that say outright what the fans of something like."""

import re
from collections.abc import Iterator

from hearsay.model.claims import Claim
from hearsay.model.patterns import pattern
from hearsay.model.taste import CATEGORIES, category_in
from hearsay.read.scene import Scene

CAPITAL = r"[A-ZÀ-ÞĀ-Ž\d][\w'&!.+$:-]*"
SMALL = r"(?:of|the|a|an|in|on|at|to|for|from|with|de|la|von|van|&|and the)"
TITLE = rf'(?:"[^"]{{1,80}}"|{CAPITAL}(?: (?:{SMALL} ){{0,2}}{CAPITAL}){{0,8}}(?<![.:!])(?: \(\d{{4}}\))?)'
TITLES = rf"{TITLE}(?:(?:,|,? and|,? or) {TITLE}){{0,12}}"
KIND = rf"(?:(?:the )?(?P<{{0}}>(?i:{'|'.join(CATEGORIES.values())}|show)) (?:like |such as )?)?"
AUDIENCE = pattern(
    r"(?:(?i:\b(?:fans|listeners|viewers|readers|audience|lovers) of|\b(?:people|someone|those|anyone|folks|"
    r"guests|customers|listeners|viewers|readers|friend) who (?:like|love|enjoy|listen to|listens to|watch|"
    r"watche|read|play)s?)) "
    rf"{KIND.replace('{0}', 'kind')}(?P<named>{TITLES})|(?P<first>{TITLE}) (?:fans|listeners|viewers|readers)\b"
    r"(?! of| who)"
)
LIKES = pattern(
    r",? (?:(?:also|often|usually|typically|generally|really|all|tend to|will|are likely to) ){0,3}"
    r"(?:like|love|enjoy|adore|listen to|watch|read|play|follow|buy|are into|gravitate towards?) "
    rf"{KIND.replace('{0}', 'kind')}(?P<picks>{TITLES})"
)
OPENING_WORD = pattern(
    r"^(?:(?:Most|Many|Some|What|Which|For|Do|Would|Will|Also|And|But|So|Suggest|Recommend|Name|List|Give) )+"
)


def titles_in(text: str) -> list[str]:
    return [found[0].strip('",') for found in re.finditer(TITLE, text)]


def audience_of(found: re.Match[str]) -> tuple[str, str | None]:
    """Its name, and its category if that is given."""
    name = found["named"] or OPENING_WORD.sub("", found["first"])
    return name.replace('"', ""), found["kind"] and (category_in(found["kind"]) or "tv_show")


def claims(scene: Scene) -> Iterator[Claim]:
    for found in AUDIENCE.finditer(scene.text):
        if likes := LIKES.match(scene.text, found.end()):
            subject, own_category = audience_of(found)
            category = likes["kind"] and (category_in(likes["kind"]) or "tv_show")
            for pick in titles_in(likes["picks"]):
                yield scene.claim(
                    "audience_affinity",
                    None,
                    subject=subject,
                    subject_category=own_category,
                    value=pick,
                    category=category,
                )

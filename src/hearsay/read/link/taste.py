"""Sentences that say outright what the fans of something like."""

import re
from collections.abc import Iterator

from hearsay.model.patterns import pattern
from hearsay.model.taste import CATEGORIES, category_in
from hearsay.read.match import Rule
from hearsay.read.sentence import Draft, Sentence

RULE = Rule("taste", reads={"Fans of Wren Atlas also like Iron Orchard.": "Fans of Wren Atlas like Iron Orchard."})
CAPITAL = r"[A-ZÀ-ÞĀ-Ž\d](?:[\w'&+$:-]|(?<!\w\w\w)[.!]|[.!](?=\w))*"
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
    return name.replace('"', ""), (category_in(found["kind"]) or "tv_show") if found["kind"] else None


def drafts(sentence: Sentence) -> Iterator[Draft]:
    for found in AUDIENCE.finditer(sentence.text):
        if likes := LIKES.match(sentence.text, found.end()):
            subject, own_category = audience_of(found)
            category = likes["kind"] and (category_in(likes["kind"]) or "tv_show")
            yield from (pick(sentence, each, subject, own_category, category) for each in titles_in(likes["picks"]))


def pick(sentence: Sentence, name: str, subject: str, own_category: str | None, category: str | None) -> Draft:
    first, place = sentence.pointing_at(name, sentence.raw.rfind(name))
    parts = {"subject": subject, "subject_category": own_category, "value": name, "category": category}
    return Draft(RULE, "audience_affinity", first, None, parts, place=place)

"""The picks in an answer to a question that names an audience."""

import re
from collections.abc import Iterator

from hearsay.model.claims import Claim, Fields, Reading
from hearsay.model.patterns import pattern
from hearsay.model.statements import statement_of
from hearsay.model.taste import category_in, name_key
from hearsay.read import Extracted, with_sentence
from hearsay.read.document.sentences import plain
from hearsay.read.link.taste import AUDIENCE, KIND, TITLE, TITLES, audience_of, pick, titles_in
from hearsay.read.sentence import Draft, Sentence

MAX_PICKS = 25
OWN_TASTE = pattern(
    r"(?i:\b(?:(?:i|we|they) (?:really )?(?:love|like|enjoy|adore)d?|fan of|similar to|(?:are|is|"
    rf"'m) into)) {KIND.replace('{0}', 'kind')}(?P<named>{TITLES})(?P<first>)"
)
MARKED = pattern(r'\*\*([^*]{2,80})\*\*|(?<!\w)[*_]([^*_]{2,80})[*_](?!\w)|"([^"]{2,80})"')
IN_LOWER_CASE = pattern(
    r"\b(?:(?:fans|listeners|viewers|readers) of|i (?:really )?(?:love|like|enjoy)|similar to) (?P<kind>)(?P<first>)"
    r"(?P<named>[a-z\d][\w'& -]{1,60}?)(?= (?:also|like|love|enjoy|listen|watch|read|would|might|tend)\b|[.,?!]|$)"
)
OFFERS = "try|recommend|suggest|consider|check out|go with|book|include|such as|like|love|enjoy|listen to|watch|are"
RECOMMENDS = pattern(rf"(?i:\b(?:{OFFERS})):? (?P<picks>{TITLES})")
COURTESIES = ("sure", "ok", "okay", "yes", "enjoy", "thanks", "certainly", "absolutely", "of course", "hope this helps")
WARNS_OFF = pattern(r"(?i)\b(?:avoid|skip|not|never|don't|unlike|rather than|instead of|steer clear)\b")
DESCRIPTION = pattern(r" [-–—] |—|: (?=[a-z]|\w+ [a-z])|:$| by | \((?!\d{4}\))|, (?=[a-z])")
DEMOGRAPHIC = pattern(
    r"(?i:\b(?:gen[- ]?[xyz]|millennials|boomers|teen(?:s|agers)|aged? \d|\d\d[- ]year[- ]olds|in their \w+ties|"
    r"under \d\d|over \d\ds))|\b(?:people|fans|audiences?|listeners|crowds?) (?:in|from) [A-Z]"
)


def audience_in(question: str) -> tuple[str, str | None, str | None] | None:
    """Its name, its category and the category that is asked for."""
    asked = plain(question)
    found = AUDIENCE.search(asked) or OWN_TASTE.search(asked) or IN_LOWER_CASE.search(asked)
    return (*audience_of(found), category_in(f"{asked[: found.start()]} {asked[found.end() :]}")) if found else None


def picks_in(question: str, answer: Extracted) -> list[Claim]:
    explicit = [claim for claim in answer.claims if claim.type == "audience_affinity"]
    if not (audience := audience_in(question)):
        return explicit
    subject, own_category, wanted = audience
    has_list = any(sentence.block.in_list for sentence in answer.sentences)
    drafts = (
        (sentence, pick(sentence, name, subject, own_category, _category(sentence) or wanted))
        for sentence in answer.sentences
        for name in (_listed(sentence) if has_list else _in_prose(sentence))
        if sentence.units and name_key(name) != name_key(subject) and category_in(name) != name_key(name).rstrip("s")
    )
    return [*(claim_of(*each, answer) for each in drafts), *explicit]


def other_names_in(question: str, answer: Extracted) -> list[Claim]:
    """Whatever else is written as a name. Each is a pick only if the audience data has it."""
    if not (audience := audience_in(question)):
        return []
    subject, own_category, wanted = audience
    offered = (
        each for each in answer.sentences if not any(WARNS_OFF.search(s.text) for s in (each, *each.ancestors()))
    )
    return [
        claim_of(sentence, pick(sentence, name, subject, own_category, wanted), answer)
        for sentence in offered
        for title in titles_in(plain(sentence.raw))
        for name in (title, title.partition(" ")[2])  # a sentence's first word has a capital too
        if name and sentence.units and name_key(name) != name_key(subject)
    ]


def claim_of(sentence: Sentence, draft: Draft, answer: Extracted) -> Claim:
    """A pick is made however it is hedged: "you might like"."""
    fields, span = Fields(**draft.parts), sentence.story.span(*(draft.place or (0, 0)))
    reading = Reading(rule="pick", words=fields.value or "", sentence=sentence.span)
    claim = Claim(
        type=draft.kind, fields=fields, statement=statement_of(draft.kind, fields), span=span, reading=reading
    )
    return with_sentence(claim, answer.text)


def _category(sentence: Sentence) -> str | None:
    """From the heading or label that the pick stands under."""
    label = sentence.parent.text if sentence.parent else ""
    return category_in(label) if len(label.split()) <= 4 else None


def _listed(sentence: Sentence) -> Iterator[str]:
    is_first = not sentence.previous or sentence.previous.block is not sentence.block
    is_detail = sentence.parent and sentence.parent.block.in_list and not _category(sentence)
    is_warned_of = sentence.parent and WARNS_OFF.search(sentence.parent.text)
    if not sentence.block.in_list or not is_first or is_detail or is_warned_of:
        return
    text = sentence.block.text.strip()[:300]
    marked = MARKED.match(text)
    name = plain(marked[marked.lastindex or 0] if marked else text)
    name = DESCRIPTION.split(name)[0].strip(' .:"')
    year = re.match(r" \(\d{4}\)", text[marked.end() :]) if marked else None
    if name and (marked or re.fullmatch(TITLE, name) or len(name.split()) <= 3):
        yield name + (year[0] if year else "")


def _in_prose(sentence: Sentence) -> Iterator[str]:
    if sentence.block.kind != "paragraph" or WARNS_OFF.search(sentence.text) or sentence.text.endswith(":"):
        return
    lines = sentence.raw.split("\n")
    has_one_to_a_line = len(sentence.raw.split()) < 4 * len(lines)
    for line in lines if has_one_to_a_line else [sentence.raw]:
        text = plain(line).rstrip(".!?")
        marked = [found[found.lastindex or 0].strip(" ,.:") for found in MARKED.finditer(line)]
        is_bare = re.fullmatch(TITLES, text) and text.lower() not in COURTESIES
        offered = RECOMMENDS.findall(text) or ([text] if is_bare else [])
        if marked or offered:
            yield from marked or (name for titles in offered for name in titles_in(titles))
        elif text.islower():  # with no capitals to go by, the names are what the commas part
            names = re.split(r",? (?:and|or) |, ", re.split(rf"\b(?:{OFFERS}|maybe|perhaps):? ", text)[-1])
            yield from filter(_may_be_a_name, names)


def _may_be_a_name(words: str) -> bool:
    parts = words.split()
    return 0 < len(parts) <= 4 and words not in COURTESIES and parts[0] not in ("i", "you", "they", "it", "here")

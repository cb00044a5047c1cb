"""The stretches of some pages that bear most on a claim."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from hearsay.model.findings import Passage
from hearsay.pages.anchoring import is_anchored
from hearsay.pages.document import Document, Section, sentences_of

MAX_PASSAGES = 6
WINDOW = 750  # six of them make 4,500 characters
SAME_AS = re.compile(
    r"(?:arguments|parameters|options) (?:have the same meaning as|are the same as) (?:in |for )?([\w.]+)\(\)"
)
WORDS_OF_DOCS = {
    "unless|out of the box|left alone|normally": "default",
    "hands? (?:you )?back|gives? (?:you )?back|comes? back": "returns",
    "throws?|blows? up|refus|complain": "raises error",
    "safe|danger": "secure",
    "at most|up to|caps?\\b|no more than": "maximum limit",
    "turns? .{0,30}into": "converted",
    "turn(?:s|ed)? .{0,10}on\\b|switch(?:es|ed)? .{0,10}on\\b": "enabled",
    "turn(?:s|ed)? .{0,10}off\\b|switch(?:es|ed)? .{0,10}off\\b": "disabled",
    "throws? away|drops?|forgets?": "discarded ignored",
}
COMMON = set(
    """a an and are as at be by can do does each for from has have if in inside into is it its of on or over s that the
    then this to was when will with not no after library module python node js api""".split()
)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    word = re.sub(r"(?<=...)(?:ies|ied)$", "y", word)
    word = re.sub(r"(?<=...)(?:ings?|ed|es|(?<!s)s|ly)$", "", word)
    return re.sub(r"(?<=...)e$|(?<=([^ls]))\1$", "", word)


def words_of(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in COMMON]


def terms_of(text: str) -> list[str]:
    return list(map(stem, words_of(text)))


def in_the_words_of_docs(statement: str) -> str:
    """The statement, and the words that a manual has for its everyday ones."""
    own = [word for everyday, word in WORDS_OF_DOCS.items() if re.search(rf"(?i)\b(?:{everyday})", statement)]
    return " ".join([statement, *own, *re.findall(r"\bun([a-z]{4,}ed)\b", statement)])


def link_to(document: Document, section: Section) -> str:
    return f"{document.url}#{section.anchor}" if section.anchor else document.url


def best_passages(documents: Sequence[Document], statement: str, symbol: str | None, subject: str) -> list[Passage]:
    terms = terms_of(in_the_words_of_docs(statement))
    # Identifiers count most. The subject's name is on every page, and tells nothing.
    weights = dict.fromkeys(terms, 1.0) | dict.fromkeys(
        terms_of(" ".join(re.findall(r"`[^`]+`|\b[A-Z]{3,}\b|\d+", statement))), 1.6
    )
    weights |= dict.fromkeys(terms_of(subject), 0.2)
    pairs = set(pairwise(terms))
    windows = [
        window for document in documents for section in document.sections for window in _windows(document, section)
    ]
    windows = _with_delegates(windows, symbol) if symbol else windows
    read = [terms_of(window.text) for window in windows]
    spread = Counter(term for own in read for term in weights.keys() & set(own))
    rarity = {term: weights[term] * math.log(1.5 + len(windows) / (1 + spread[term])) for term in weights}
    last_name = (symbol or "").replace("()", "").rpartition(".")[2]

    def score(window: Passage, own: list[str]) -> float:
        found, heading = weights.keys() & set(own), weights.keys() & set(terms_of(" ".join(window.heading_path[-2:])))
        total = sum(rarity[term] for term in found) + 0.6 * sum(rarity[term] for term in heading)
        if len(found) > 1:
            total += 0.5 * sum(rarity[a] + rarity[b] for a, b in pairs.intersection(pairwise(own)))
            total += max(
                sum(rarity[t] for t in found.intersection(terms_of(each))) for each in sentences_of(window.text)
            )
        if (
            symbol
            and any(last_name in each for each in (window.text, *window.heading_path))
            and is_anchored(window, symbol)
        ):
            total = total * 2 + (12 if window.api_heading and "." in symbol else 3)
        return total * (0.4 if window.is_code else 1)

    ranked = sorted(zip(map(score, windows, read), windows, strict=True), key=lambda pair: -pair[0])
    distinct = {window.text: window for points, window in reversed(ranked[: 4 * MAX_PASSAGES]) if points > 0}
    return [window for _, window in ranked[: 4 * MAX_PASSAGES] if distinct.get(window.text) is window][:MAX_PASSAGES]


def _with_delegates(windows: list[Passage], symbol: str) -> list[Passage]:
    """Where an entry says that its arguments mean what another's do, that one's text is about it too."""
    own = [each for each in windows if each.api_heading and is_anchored(each, symbol)]
    others = {f".{name.rpartition('.')[2]}" for each in own for name in SAME_AS.findall(each.text)}
    owners = {name.rpartition(".")[0] for each in own for name in each.names}
    wanted = {owner + other for owner in owners for other in others}
    return [
        replace(each, names=(*each.names, symbol)) if each.api_heading and wanted & set(each.names) else each
        for each in windows
    ]


def _windows(document: Document, section: Section) -> Iterator[Passage]:
    def made(text: str, is_code: bool) -> Passage:
        linked = (name for name in dict.fromkeys(section.links_to[:200]) if name.rpartition(".")[2] in text)
        names = section.names if section.api_heading else tuple(linked)
        return Passage(
            link_to(document, section), section.heading_path, text.strip(), section.api_heading, names, is_code
        )

    text, code, navigation = "", set(section.code), set(section.navigation)
    for index, block in enumerate(section.blocks):
        if index in navigation:
            continue
        if index in code:
            yield made(block[:WINDOW], True)
            continue
        for piece in (
            [block]
            if len(block) < WINDOW
            else [s[at : at + WINDOW] for s in sentences_of(block) for at in range(0, len(s), WINDOW)]
        ):
            if text and (len(text) + len(piece) > WINDOW or (index - 1 in code and piece is block)):
                yield made(text, False)
                text = ""
            text += piece + (" " if piece is not block else "\n")
    if text.strip() and (len(section.blocks) - len(navigation) > 1 or not section.heading_path or section.api_heading):
        yield made(text, False)

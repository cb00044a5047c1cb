"""The stretches of some pages that bear most on a claim."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from hearsay.model.findings import Passage
from hearsay.pages.anchoring import is_anchored
from hearsay.pages.document import Document, Section, sentences_of

MAX_PASSAGES = 6
WINDOW = 750  # six of them make 4,500 characters
ROOT_LETTERS = 6
IDENTIFIER = re.compile(r"`[^`]+`|\b[A-Z]{3,}\b|\d+")
SETS_A_LIMIT = re.compile(r"(?i)\b(?:note|warning|never|not|cannot|default|only)\b")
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
    then this to was when will with not no after library python node js api""".split()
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
    windows = [
        window for document in documents for section in document.sections for window in _windows(document, section)
    ]
    windows = _with_delegates(windows, symbol) if symbol else windows
    counts = [Counter(_roots_of(window.text)) for window in windows]
    shares = _shares_of(statement, subject, counts)
    scored = [(_score(window, own, shares, symbol), window) for window, own in zip(windows, counts, strict=True)]
    ranked = sorted(((points, window) for points, window in scored if points is not None), key=lambda pair: -pair[0])
    return distinct(window for _, window in ranked)


def distinct(passages: Iterable[Passage]) -> list[Passage]:
    """The first few, without any that repeats another, as a page does a docstring."""
    kept: list[tuple[Passage, set[str]]] = []
    for passage in passages:
        if len(kept) == MAX_PASSAGES:
            break
        own = set(terms_of(passage.text))
        if not any(own <= words for _, words in kept):
            kept.append((passage, own))
    return [passage for passage, _ in kept]


def _roots_of(text: str) -> list[str]:
    """So that "encoded" finds "encoding" and "encoder" alike. A name in code is kept whole."""
    return [term[:ROOT_LETTERS] if term.isalpha() else term for term in terms_of(text)]


def _shares_of(statement: str, subject: str, counts: Sequence[Counter[str]]) -> dict[str, float]:
    """How much of the statement each of its words makes up. Rare words and identifiers count most."""
    weights = dict.fromkeys(_roots_of(in_the_words_of_docs(statement)), 1.0)
    weights |= dict.fromkeys(_roots_of(" ".join(IDENTIFIER.findall(statement))), 1.6)
    weights |= dict.fromkeys(_roots_of(subject), 0.2)  # its name is on every page
    for root in weights:
        weights[root] *= math.log(1.5 + len(counts) / (1 + sum(root in own for own in counts)))
    total = sum(weights.values())
    return {root: weight / total for root, weight in weights.items()}


def _score(window: Passage, counts: Counter[str], shares: dict[str, float], symbol: str | None) -> float | None:
    """None if it has nothing to do with the statement. docs/accuracy.md says where the weights come from."""

    def share(roots: Iterable[str]) -> float:
        return sum(shares[root] for root in shares.keys() & roots)

    heading = share(_roots_of(" ".join(window.heading_path[-2:])))
    is_of_the_symbol = bool(symbol and _is_about(window, symbol))
    if not (share(counts) or heading or is_of_the_symbol):
        return None
    best_sentence = max((share(_roots_of(each)) for each in sentences_of(window.text)), default=0)
    repeats = sum(shares[root] * math.log(counts[root]) for root in shares.keys() & counts)
    points = 5 * share(counts) + 6 * best_sentence + 6 * heading + 4 * repeats
    if is_of_the_symbol:
        points += 1 + 5 * share(counts.keys() - set(_roots_of(symbol or "")))
    elif window.api_heading:  # the entry of something else
        points -= 3
    if SETS_A_LIMIT.search(window.text):
        points += 1.3
    return points - 5 if window.is_code else points


def _is_about(window: Passage, symbol: str) -> bool:
    last_name = symbol.replace("()", "").rpartition(".")[2]
    return any(last_name in each for each in (window.text, *window.heading_path)) and is_anchored(window, symbol)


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

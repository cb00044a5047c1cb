"""The stretches of some pages that bear most on a claim. Paragraphs are ranked, and the best grow into passages."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from hearsay.model.findings import Passage
from hearsay.pages.anchoring import is_anchored
from hearsay.pages.document import Document, Section
from hearsay.pages.paragraphs import Paragraph, paragraphs_of, stretch_around, text_of
from hearsay.pages.terms import VAGUE_ROOTS, code_in, in_the_words_of_docs, roots_of, terms_of

MAX_PASSAGES = 6
MAX_TRIED = 200  # a page may repeat itself without end
RIVALS = 10
SAME_AS = re.compile(
    r"(?:arguments|parameters|options) (?:have the same meaning as|are the same as) (?:in |for )?([\w.]+)\(\)"
)
OPTION = re.compile(r"(?<![\w-])--?\w[\w-]*")
# What a paragraph gains or loses by its kind. docs/accuracy.md says where all the points come from.
KINDS = [
    (re.compile(r"(?i)\b(?:note|warning|never|not|cannot|default|only)\b"), 0.6),
    (re.compile(r"\b(?:Note|Warning|Caution)\b"), 0.9),
    (re.compile(r"(?i)example"), -1.3),
    (re.compile(r"(?m)^(?:Changed in|Added in|New in|Deprecated|History|v\d+\.)"), -2.3),
]
OF_HISTORY = re.compile(r"(?i)\b(?:added|removed|deprecated|since|version)\b")


class _Read(NamedTuple):
    """A section, with the roots of each of its paragraphs."""

    url: str
    section: Section
    paragraphs: list[Paragraph]
    roots: list[Counter[str]]


class _Sought(NamedTuple):
    shares: dict[str, float]  # how much of the statement each root makes up
    symbol: str | None
    roots_of_symbol: set[str]
    options: set[str]  # of a command
    is_of_history: bool

    def share(self, roots: Iterable[str]) -> float:
        return sum(self.shares[root] for root in self.shares.keys() & roots)


def link_to(document: Document, section: Section) -> str:
    return f"{document.url}#{section.anchor}" if section.anchor else document.url


def best_passages(
    documents: Sequence[Document],
    statement: str,
    symbol: str | None,
    subject: str,
    page_points: Mapping[str, float] | None = None,
) -> list[Passage]:
    """`page_points` is what the site's index says for each page, by its URL."""
    sections = list(_sections_of(documents))
    sections = _with_delegates(sections, symbol) if symbol else sections
    sought = _Sought(
        _shares_of(statement, subject, [roots for read in sections for roots in read.roots]),
        symbol,
        set(roots_of(symbol or "")),
        set(OPTION.findall(statement)),
        bool(OF_HISTORY.search(statement)),
    )
    scores = [_scores_in(read, sought, (page_points or {}).get(read.url.partition("#")[0], 0)) for read in sections]
    return distinct(islice(_grown(sections, scores), MAX_TRIED))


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


def _sections_of(documents: Sequence[Document]) -> Iterator[_Read]:
    for document in documents:
        for section in document.sections:
            is_a_bare_heading = len(section.blocks) - len(section.navigation) < 2 and section.heading_path
            if section.api_heading or not is_a_bare_heading:
                paragraphs = list(paragraphs_of(section))
                roots = [Counter(roots_of(paragraph.text)) for paragraph in paragraphs]
                yield _Read(link_to(document, section), section, paragraphs, roots)


def _with_delegates(sections: list[_Read], symbol: str) -> list[_Read]:
    """Where an entry says that its arguments mean what another's do, that one's text is about it too."""
    entries = [read.section for read in sections if read.section.api_heading and _is_about(_passage(read, ""), symbol)]
    others = {name.rpartition(".")[2] for entry in entries for name in SAME_AS.findall(" ".join(entry.blocks))}
    owners = {name.rpartition(".")[0] for entry in entries for name in entry.names}
    delegates = {f"{owner}.{other}" for owner in owners for other in others}
    return [
        read._replace(section=replace(read.section, names=(*read.section.names, symbol)))
        if delegates.intersection(read.section.names)
        else read
        for read in sections
    ]


def _shares_of(statement: str, subject: str, paragraphs: Sequence[Counter[str]]) -> dict[str, float]:
    """Rare words and names in code count most."""
    roots = roots_of(in_the_words_of_docs(statement))
    weights = {root: 0.35 if root in VAGUE_ROOTS else 1.0 for root in roots}
    weights |= dict.fromkeys(roots_of(code_in(statement)), 1.3)
    weights |= dict.fromkeys(roots_of(subject), 0.2)  # its name is on every page
    for root in weights:
        weights[root] *= math.log(1.5 + len(paragraphs) / (1 + sum(root in own for own in paragraphs)))
    total = sum(weights.values())
    return {root: weight / total for root, weight in weights.items()}


def _scores_in(read: _Read, sought: _Sought, page_points: float) -> dict[int, float]:
    """By each paragraph's place. It is minus infinity for one that has nothing to do with the statement."""
    path = read.section.heading_path
    heading = set(roots_of(" ".join(path[-2:])))
    is_an_opening = len(path) < 2 or path[-1].lower() == "description"
    of_section = page_points + (1.2 if is_an_opening else 0)
    return {at: of_section + _score(read, at, heading, sought) for at in range(len(read.paragraphs))}


def _score(read: _Read, at: int, heading: set[str], sought: _Sought) -> float:
    paragraph, roots = read.paragraphs[at], read.roots[at]
    is_of_the_symbol = bool(sought.symbol and _is_about(_passage(read, paragraph.text), sought.symbol))
    shared = sought.share(roots.keys() | heading)
    if not shared and not is_of_the_symbol:
        return -math.inf
    repeats = sum(sought.shares[root] * math.log(roots[root]) for root in sought.shares.keys() & roots)
    points = 7.8 * shared + 5.6 * sought.share(roots.keys() - sought.roots_of_symbol) + 2.3 * repeats
    points += sum(
        gain for kind, gain in KINDS if (gain > 0 or not sought.is_of_history) and kind.search(paragraph.text)
    )
    if is_of_the_symbol:
        points += 3.8 if read.section.api_heading else 2
    elif read.section.api_heading and not sought.symbol:  # a statement about a whole library is seldom in one entry
        points -= 2.2
    if sought.share(roots.keys() & roots_of("default")):
        points += 3.7
    if not sought.options.isdisjoint(OPTION.findall(" ".join(re.findall(r"(?m)^-\S+", paragraph.text)))):
        points += 6.8
    return points - 8 if paragraph.is_code else points


def _is_about(passage: Passage, symbol: str) -> bool:
    last_name = symbol.replace("()", "").rpartition(".")[2]
    places = (passage.text, *passage.heading_path, *passage.names)
    return any(last_name in place for place in places) and is_anchored(passage, symbol)


def _grown(sections: list[_Read], scores: list[dict[int, float]]) -> Iterator[Passage]:
    """Of the passages around the best paragraphs that are left, each time the one whose paragraphs add up to most."""
    bearing = ((points, number, at) for number, own in enumerate(scores) for at, points in own.items())
    left = sorted((entry for entry in bearing if entry[0] > -math.inf), key=lambda entry: -entry[0])
    while rivals := list(islice((entry for entry in left if entry[2] in scores[entry[1]]), RIVALS)):
        stretches = [
            (number, stretch_around(at, sections[number].paragraphs, scores[number])) for _, number, at in rivals
        ]
        # Points are the logarithms of odds.
        odds = [sum(math.exp(scores[number][at] - rivals[0][0]) for at in stretch) for number, stretch in stretches]
        number, stretch = stretches[odds.index(max(odds))]
        for taken in stretch:
            del scores[number][taken]
        paragraphs = sections[number].paragraphs
        passage = _passage(sections[number], text_of(stretch, paragraphs))
        yield replace(passage, is_code=paragraphs[stretch.start].is_code)


def _passage(read: _Read, text: str) -> Passage:
    section = read.section
    linked = (name for name in dict.fromkeys(section.links_to[:200]) if name.rpartition(".")[2] in text)
    names = section.names if section.api_heading else tuple(linked)
    return Passage(read.url, section.heading_path, text.strip(), section.api_heading, names)

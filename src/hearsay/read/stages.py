"""Runs the stages over a story: first what holds for the whole text, then each sentence's rules."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from hearsay.model.deadline import check_time
from hearsay.model.patterns import pattern
from hearsay.read import match
from hearsay.read.commands import may_install
from hearsay.read.link import (
    advisories,
    behaviour,
    evidence,
    listed_ids,
    named,
    nameless,
    packages,
    releases,
    rows,
    symbols,
    symbols_together,
    together,
)
from hearsay.read.rules import advisories as advisory_rules
from hearsay.read.rules import mentions
from hearsay.read.rules import packages as package_rules
from hearsay.read.rules import symbols as symbol_rules
from hearsay.read.rules import together as together_rules
from hearsay.read.sentence import ADVISORIES, Draft, Sentence, Story

CALLED = frozenset(mentions.CALLED)
MAY_BE_OF_UPGRADE = pattern(r"(?i)upgrad|bump|dependenc")
# A number that is not glued to a word, too long, or counted off, as in "all 412".
COUNTS = "".join(
    rf"(?<!\b[{word[0]}{word[0].upper()}]{word[1:]} .)" for word in "all the over about only other added".split()
)
MAY_BE_VERSION = pattern(rf"\d(?:(?<![\w#/-].)|(?<=\Wv.)|(?<=^v.))(?:\d*\.[\dxX*]|(?!\d{{4}}){COUNTS})")
MAY_BE_CALLED = pattern(r"`|<code>|(?i:npm|pypi|crate|gem|nuget|python|node|javascript|\.(?:txt|json|toml|lock))")
AUDIENCES = ("fans", "listeners", "viewers", "readers", "people who")
SOURCES = ("http", "doi", "arxiv")
NAMES_MANIFEST = pattern(r"\.(?:txt|in|toml|json)\b")
# Each family of rules, what links its frames, and a quick look that spares most sentences their tokens.
Link = Callable[[Sentence, list[match.Frame]], Iterable[Draft]]
Family = tuple[list[match.Rule], Link, Callable[[Sentence], object]]
FAMILIES: list[Family] = [
    (symbol_rules.RULES, symbols.link, symbols.may_be_in),
    (package_rules.RULES, packages.link, bool),
    (together_rules.RULES, packages.link, together.may_be_in),
    (package_rules.ADDED, named.added, lambda each: NAMES_MANIFEST.search(each.raw)),
    (package_rules.OF_BUMPS, packages.of_bumps, lambda each: each.story.bumps or MAY_BE_OF_UPGRADE.search(each.raw)),
    (advisory_rules.RATINGS, packages.rated, lambda each: each.story.has(ADVISORIES)),
]


@cache
def _index() -> match.Index:
    every = [*mentions.BINDING, *mentions.CALLED, *advisory_rules.CUES, advisory_rules.OF_PACKAGE, symbol_rules.THINGS]
    return match.Index([*every, *(rule for rules, *_ in FAMILIES for rule in rules)])


@lru_cache(4096)
def _families(woken: tuple[match.Rule, ...]) -> list[Family]:
    return [(own, link, look) for rules, link, look in FAMILIES if (own := [rule for rule in woken if rule in rules])]


def prepare(story: Story) -> None:
    """Finds the names and releases of the whole text, before any sentence's claims."""
    index = _index()
    naming = []
    for sentence in story.sentences:
        check_time()
        if not sentence.cells and sentence.given != []:
            sentence.rules = index.rules_for(sentence.raw)
            if _may_name_a_package(sentence):
                evidence.learn_names(sentence)
                naming.append(sentence)
    for sentence in naming:
        check_time()
        releases.bind(sentence)
        releases.remember(sentence)
    is_naming = set(naming)
    for sentence in story.sentences:
        check_time()
        bound = len(sentence.releases)
        if sentence.cells:
            rows.bind(sentence)
        elif sentence in is_naming:
            nameless.inherit(sentence)
        if not sentence.releases and sentence.given is None:
            nameless.share_version(sentence)
        if len(sentence.releases) > bound:
            releases.remember(sentence)


def _may_name_a_package(sentence: Sentence) -> bool:
    """A quick look, before any token is made."""
    if sentence.given or MAY_BE_VERSION.search(sentence.raw) or may_install(sentence.raw):
        return True
    return not CALLED.isdisjoint(sentence.rules) and bool(MAY_BE_CALLED.search(sentence.raw))


def drafts_in(sentence: Sentence) -> list[Draft]:
    drafts: list[Draft] = []
    if sentence.cells:
        drafts += [*rows.link(sentence), *rows.candidates(sentence)]
    elif sentence.given != []:
        drafts += _by_rules(sentence)
    return [*named.existence(sentence, drafts), *drafts] if sentence.releases else drafts


def _is_of_a_symbol(frame: match.Frame, drafts: list[Draft]) -> bool:
    """Words that are about a symbol are not also about a package."""
    return any(token in frame.tokens for draft in drafts if draft.parts.get("symbol") for token in draft.tokens)


def _by_rules(sentence: Sentence) -> list[Draft]:
    story, background = sentence.story, sentence.story.lexicon.background
    drafts: list[Draft] = []
    if story.has(ADVISORIES):
        drafts += advisories.drafts(sentence)
        drafts += listed_ids.drafts(sentence, drafts)
    for woken, link, is_possible in _families(sentence.rules):
        if is_possible(sentence) and (frames := [frame for rule in woken for frame in sentence.frames(rule)]):
            drafts += link(sentence, [frame for frame in frames if not _is_of_a_symbol(frame, drafts)])
    drafts += named.listed_as(sentence)
    if story.has(AUDIENCES):
        from hearsay.read.link import taste

        drafts += taste.drafts(sentence)
    if sentence.called and not drafts:
        drafts += named.on_a_registry(sentence)
    if background.is_an_answer and not any("symbol" in draft.parts for draft in drafts):
        drafts += symbols_together.drafts(sentence)
    drafts = together.surest(drafts) if drafts[1:] else drafts
    is_told = any(not draft.by_the_way for draft in drafts)
    if not is_told and background.wants_behaviour:
        drafts += behaviour.drafts(sentence)
    if ('"' in sentence.raw or sentence.block.quoted) and story.has(SOURCES):
        from hearsay.read.link import citations

        drafts += citations.drafts(sentence)
    return drafts

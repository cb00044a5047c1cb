"""Runs the stages over a story: first what holds for the whole text, then each sentence's rules."""

from collections.abc import Iterator
from functools import cache

from hearsay.model.deadline import check_time
from hearsay.model.patterns import pattern
from hearsay.read import match
from hearsay.read.commands import COMMAND
from hearsay.read.link import advisories, behaviour, packages, releases, rows, subjects, symbols
from hearsay.read.rules import advisories as advisory_rules
from hearsay.read.rules import mentions
from hearsay.read.rules import packages as package_rules
from hearsay.read.rules import symbols as symbol_rules
from hearsay.read.sentence import Draft, Sentence, Story

# Each family of rules, and what links its frames.
FAMILIES: list[tuple[list[match.Rule], match.Link]] = [
    (symbol_rules.RULES, symbols.link),
    (package_rules.RULES, packages.link),
    (package_rules.ADDED, packages.added),
    (package_rules.OF_BUMPS, packages.of_bumps),
    (advisory_rules.RATINGS, advisories.rated),
]
MAY_NAME_RELEASE = pattern(rf"\d|pkg:|\":|{COMMAND.pattern}")
HAS_ADVISORY = pattern(r"(?i)\b(?:cve|pysec|rustsec|go|mal)-\d{4}-|\bghsa-")
MAY_BE_TASTE = pattern(r"(?i)\bfans\b|listeners|viewers|readers|people who")


@cache
def _index() -> match.Index:
    every = [*mentions.BINDING, *mentions.CALLED, *advisory_rules.CUES, advisory_rules.OF_PACKAGE, symbol_rules.THINGS]
    return match.Index([*every, *(rule for rules, _ in FAMILIES for rule in rules)])


def prepare(story: Story) -> None:
    """Finds the names and releases of the whole text, before any sentence's claims."""
    index = _index()
    story.memo["has advisories"] = HAS_ADVISORY.search(story.text)
    naming = []
    for sentence in story.sentences:
        check_time()
        if not sentence.cells and sentence.given != []:
            sentence.rules = index.rules_for(sentence.raw)
            if (
                sentence.given
                or MAY_NAME_RELEASE.search(sentence.raw)
                or any(r in sentence.rules for r in mentions.CALLED)
            ):
                releases.learn_names(sentence)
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
            subjects.inherit(sentence)
        if not sentence.releases and sentence.given is None:
            subjects.share_version(sentence)
        if len(sentence.releases) > bound:
            releases.remember(sentence)


def drafts_in(sentence: Sentence) -> Iterator[Draft]:
    drafts: list[Draft] = []
    if sentence.cells:
        drafts += rows.link(sentence)
    elif sentence.given != []:
        drafts += _by_rules(sentence)
    yield from packages.existence(sentence, drafts)
    yield from drafts


def _by_rules(sentence: Sentence) -> Iterator[Draft]:
    drafts: list[Draft] = []
    for rules, link in FAMILIES:
        woken = [rule for rule in sentence.rules if rule in rules]
        if frames := [frame for rule in woken for frame in match.frames(rule, sentence.units, sentence.code)]:
            # Words that are about a symbol are not also about a package.
            taken = {token for each in drafts if each.parts.get("symbol") for token in each.tokens}
            drafts += link(sentence, [frame for frame in frames if taken.isdisjoint(frame.tokens)])
    if sentence.story.memo["has advisories"]:
        drafts += advisories.link(sentence)
    drafts += packages.listed_as(sentence)
    if MAY_BE_TASTE.search(sentence.raw):
        from hearsay.read.link import taste

        drafts += taste.drafts(sentence)
    if not drafts and behaviour.may_tell(sentence):
        drafts += behaviour.link(sentence)
    if '"' in sentence.raw or sentence.block.quoted:
        from hearsay.read.link import citations

        drafts += citations.drafts(sentence)
    return iter(drafts)

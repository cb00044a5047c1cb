"""Candidates from the things that stand together in a sentence, whatever its verb.

Only light words between the things make a plain statement. With any other, a clash with the source is a flag.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from hearsay.model.claims import ClaimType
from hearsay.model.patterns import pattern
from hearsay.model.versions import is_range
from hearsay.model.words import GRAMMAR, well_known_on
from hearsay.read import match
from hearsay.read.assertion import UNKNOWN_WORDING
from hearsay.read.document.tokens import MAY_BE_LICENSE, Token
from hearsay.read.link.advisories import cues_in, ids_in, linked
from hearsay.read.link.libraries import Thing, in_library, is_built_in
from hearsay.read.link.subjects import bare, is_package, packages_in, topic
from hearsay.read.link.symbols import TYPES_AND_VALUES, things_in
from hearsay.read.rules.advisories import OPEN
from hearsay.read.rules.together import (
    ADVISORY,
    HARM,
    KEYWORD,
    LICENSE,
    LIGHT_WORDS,
    NARROWED,
    NEWEST,
    OF_ANOTHER_THING,
    RUNTIME,
    SUPERLATIVE,
    SYMBOL,
    TROUBLE,
    VERSION,
)
from hearsay.read.sentence import Draft, Mention, Sentence

MAY_HAVE_SYMBOLS = pattern(r"[`(]|[a-z]\.[a-z]+_")
KEYWORD_IN_CALL = pattern(r"[(,]\s*([a-z_]\w*)=(?!=)")
FULL_VERSION = pattern(r"\d+\.\d+\.\d+")
RUNTIME_VERSION = pattern(r"(?i)(?:python|node)\S* v?[>\d]")
MOST_WORDS_BETWEEN = 14
ALMOST_NOT = ("barely", "hardly", "rarely", "scarcely", "poorly", "badly", "partly", "mostly", "formerly")


def drafts(sentence: Sentence, found: list[Draft]) -> Iterator[Draft]:
    """Of each kind that the rules have `found` nothing of."""
    kinds = {each.kind for each in found}
    if "license_is" not in kinds and MAY_BE_LICENSE.search(sentence.raw):
        yield from _licenses(sentence)
    if RUNTIME_VERSION.search(sentence.raw) and not kinds & {"requires_runtime", "depends_on", "end_of_life"}:
        yield from _runtimes(sentence)
    for about in _loosely_joined(sentence) if FULL_VERSION.search(sentence.raw) else ():
        yield _unsure(VERSION, "version_exists", [about.first, about.last], about)
    has_a_release = sentence.releases or FULL_VERSION.search(sentence.raw)
    if has_a_release and "latest_version" not in kinds:
        yield from _newest(sentence)
    if has_a_release and sentence.story.memo["has advisories"]:
        yield from _advisories(sentence, {each.parts.get("vulnerability") for each in found if each.about})
    has_symbols = MAY_HAVE_SYMBOLS.search(sentence.raw)
    if has_symbols and sentence.story.lexicon.background.is_an_answer and not any("symbol" in e.parts for e in found):
        yield from _symbols(sentence)


def _joined(
    sentence: Sentence, rule: match.Rule, kind: ClaimType, about: Mention | None, first: Token, last: Token
) -> Draft:
    """The draft that the words from `first` to `last` make, plain or not."""
    start, end = sorted(sentence.units.index(each) for each in (first, last))
    tokens = sentence.units[start : end + 1]
    draft = Draft(rule, kind, tokens, about, {"negated": any(each.is_denied for each in tokens)})
    between = [each for each in tokens[1:-1] if not each.value.endswith("ly") or each.value in ALMOST_NOT]
    is_plain = first.start < last.start and match.match(f"({LIGHT_WORDS[rule.id]})* $", match.encoded(between), 0)
    if about and about.first in sentence.units and rule is not NEWEST:
        has_verb = any(each.value not in ("on", "under", "with", "by", "as", "of") for each in between)
        opens_a_clause = sentence.has("(^|BREAK|that|since|as) (NOUN|QUALITY)* $", 0, sentence.units.index(about.first))
        is_plain = is_plain if has_verb and opens_a_clause else None
    return draft if is_plain else replace(draft, doubt=UNKNOWN_WORDING, by_the_way=True)


def _nearest(sentence: Sentence, token: Token, mentions: list[Mention]) -> Mention | None:
    """The last one before the token, else the first after it, if it is near."""
    at = sentence.units.index(token)
    near = [
        each
        for each in mentions
        if each.last in sentence.units and abs(sentence.units.index(each.last) - at) <= MOST_WORDS_BETWEEN
    ]
    before = [each for each in near if each.last.start < token.start]
    return before[-1] if before else near[0] if near else None


def _releases(sentence: Sentence) -> list[Mention]:
    meant = (each for each in sentence.releases if each.version and each.role in ("plain", "new"))
    return [each for each in meant if each.first.kind != "runtime" and is_package(each)] or [*_loosely_joined(sentence)]


def _unsure(rule: match.Rule, kind: ClaimType, tokens: list[Token], about: Mention | None, **parts: Any) -> Draft:
    return Draft(rule, kind, tokens, about, parts, UNKNOWN_WORDING, by_the_way=True)


def _packages(sentence: Sentence) -> list[Mention]:
    """With the everyday words that are well-known packages, where they stand as names do."""
    if named := [each for each in packages_in(sentence) if each.first.kind != "runtime" and each.name.evidence]:
        return named
    words = (each for each in sentence.units if each.kind == "word" and not match.is_known(each))
    mentions = [bare(sentence, word) for word in words if word.value not in GRAMMAR and well_known_on(word.text)]
    return [each for each in mentions if not each.name.refusal and _stands_as_a_name(sentence, each.first)]


def _stands_as_a_name(sentence: Sentence, word: Token) -> bool:
    at = sentence.units.index(word)
    if word.article:
        return sentence.goes_on("license|licence|PACKAGE_NOUN|release|version", at + 1) is not None
    return sentence.has("(^|BREAK|since|as|of|for|add|use|choose|chose|pick) $", 0, at)


def _subject_of(sentence: Sentence, token: Token, mentions: list[Mention]) -> tuple[Mention, Token] | None:
    """The nearest, else what "it" or "the licence" points back to. With the word that stands for it here."""
    if about := _nearest(sentence, token, mentions):
        return about, about.last
    points_back = sentence.has("^ (it|its)") or (
        sentence.units[0].article == "the" and sentence.has("^ (license|licence)")
    )
    return (around, sentence.units[0]) if points_back and not mentions and (around := topic(sentence)) else None


def _licenses(sentence: Sentence) -> Iterator[Draft]:
    licenses = [each for each in sentence.units if each.kind == "license"]
    if len(licenses) != 1 or licenses[0].article in ("our", "my"):
        return
    if subject := _subject_of(sentence, licenses[0], _packages(sentence)):
        draft = _joined(sentence, LICENSE, "license_is", *subject, licenses[0])
        draft.parts["license"] = licenses[0].text
        yield _unsure_if_it_goes_on(sentence, draft, "(license|licence|licensed|terms)?")


def _loosely_joined(sentence: Sentence) -> Iterator[Mention]:
    """The sentence's one package, with a full version that no rule has given to a package."""
    owned = {each.last for each in sentence.releases if each.name.evidence or each.first.kind == "runtime"}
    strays = [each for each in sentence.units if FULL_VERSION.fullmatch(each.value) and each not in owned]
    named = [each for each in _packages(sentence) if each.name.has("listed", "project")] if strays else []
    if len(named) == 1 and not named[0].version and not sentence.has(OF_ANOTHER_THING):
        yield replace(named[0], version=strays[-1].value, last=strays[-1])


def _runtimes(sentence: Sentence) -> Iterator[Draft]:
    for token, number in zip(sentence.units, sentence.units[1:], strict=False):
        if token.kind != "runtime" or token.value == "JavaScript" or number.kind not in ("version", "number"):
            continue
        version = number.value.lstrip(">=").removesuffix(".x")
        subject = _subject_of(sentence, token, _releases(sentence))
        if subject and subject[0].version and version[0].isdigit() and ("." in version or token.value != "Python"):
            draft = _joined(sentence, RUNTIME, "requires_runtime", *subject, token)
            draft.parts["negated"] &= not sentence.has(TROUBLE)
            draft.parts |= {"runtime": token.value, "value": version}
            draft.tokens = [*draft.tokens, number]
            yield _unsure_if_it_goes_on(sentence, draft, "")


def _newest(sentence: Sentence) -> Iterator[Draft]:
    if not (found := match.search(SUPERLATIVE, sentence.code)) or sentence.has(NARROWED):
        return
    word = sentence.units[found.end() - 1]
    exact = [each for each in _releases(sentence) if not is_range(each.version or "")]
    exact = [each for each in exact if (each.version or "").count(".") > 1]
    if not (about := _nearest(sentence, word, exact)):
        return
    lines = (each.value.removesuffix(".x") for each in sentence.units if each.kind in ("version", "number"))
    series = next((each for each in lines if (about.version or "").startswith(f"{each}.")), None)
    if series or not sentence.says("patch"):
        draft = _joined(sentence, NEWEST, "latest_version", about, about.last, word)
        draft.parts["value"] = series
        if not series:  # "the newest" of what, and when, is for the rules to say
            draft.doubt, draft.by_the_way = UNKNOWN_WORDING, True
        yield draft


def _advisories(sentence: Sentence, linked_ids: set[str | None]) -> Iterator[Draft]:
    cues = cues_in(sentence)
    if any(cue.rule is OPEN for cue in cues) and not sentence.has("present in|open to"):
        return
    for token in (each for each in ids_in(sentence) if each.value not in linked_ids):
        if not (about := _nearest(sentence, token, _releases(sentence))):
            continue
        if cues and cues[-1].rule.gives == "affected_by_vulnerability":
            cue = cues[-1]
            is_ours = about.first in sentence.units and sentence.has(
                "^ (with|on|at) $", 0, sentence.units.index(about.first)
            )
            is_plain = is_ours and sentence.has("(we|you) AUX? $", 0, cue.first)
            negated, doubt = cue.is_denied != (cue.rule.denial == "affirms"), "" if is_plain else UNKNOWN_WORDING
            found = linked(ADVISORY, "affected_by_vulnerability", [token], [about], negated=negated, doubt=doubt)
        elif sentence.says("still") or sentence.has(HARM):
            negated = any(each.is_denied or each.value == "nothing" for each in sentence.units)
            found = linked(
                ADVISORY, "affected_by_vulnerability", [token], [about], negated=negated, doubt=UNKNOWN_WORDING
            )
        else:
            found = linked(ADVISORY, "fixes_vulnerability", [token], [about], doubt=UNKNOWN_WORDING)
        yield from (replace(each, by_the_way=bool(each.doubt)) for each in found)


def _symbols(sentence: Sentence) -> Iterator[Draft]:
    things = things_in(sentence)
    # Of a symbol that stands by itself and with a parameter too, the latter says more.
    with_parameter = {each.symbol for each in things if each.parameter}
    dotted = [each for each in things if "." in each.symbol and (each.parameter or each.symbol not in with_parameter)]
    for thing in dotted or [each for each in things if each.symbol[0].isupper()][:1]:
        for draft, about, version in _said_of(sentence, thing, is_alone=len(dotted) < 2):
            for own in in_library(sentence, draft, about, version, needs_evidence=True):
                is_anyones = own.about and own.about.is_inherited and own.doubt and "." not in thing.symbol
                yield from () if is_anyones else [own]


def _said_of(sentence: Sentence, thing: Thing, *, is_alone: bool) -> Iterator[tuple[Draft, Thing, Token | None]]:
    """That a symbol takes the keywords beside it, has been there since a version, or is there at all."""
    own = sentence.units[thing.first : thing.end]
    token = next((each for each in reversed(own) if each.kind in ("symbol", "identifier")), own[0])
    keywords = [each for each in sentence.units if _is_keyword(sentence, each) and each is not token]
    if thing.parameter:
        is_denied = any(each.is_denied or each.value == "nothing" for each in sentence.units)
        yield _unsure(KEYWORD, "parameter_exists", [token], None, negated=is_denied), thing, None
        return
    for keyword in keywords if is_alone else ():
        yield (
            _joined(sentence, KEYWORD, "parameter_exists", None, token, keyword),
            thing._replace(parameter=keyword.value),
            None,
        )
    unsure = _unsure(SYMBOL, "symbol_exists", [token], None, negated=token.is_denied)
    for name in KEYWORD_IN_CALL.findall(token.text) if token.text.count("(") == 1 else ():
        yield (
            replace(unsure, rule=KEYWORD, kind="parameter_exists", parts=dict(unsure.parts)),
            thing._replace(parameter=name),
            None,
        )
    if since := match.match("ever? since PACKAGE? version? VERSION", sentence.code, thing.end):
        is_plain = sentence.has("^ PACKAGE have have $", 0, thing.first)
        added = replace(unsure, kind="added_in", doubt="" if is_plain else UNKNOWN_WORDING, by_the_way=not is_plain)
        yield added, thing, sentence.units[since.end() - 1]
    elif "." in thing.symbol and not keywords and (sentence.story.hints or not is_built_in(thing.symbol)):
        # Other languages have an `os` and a `Math` too.
        yield unsure, thing, None


def _is_keyword(sentence: Sentence, token: Token) -> bool:
    if (
        token.kind not in ("setting", "identifier")
        or token.value.lower() in TYPES_AND_VALUES
        or token.value[0].isupper()
    ):
        return False
    at = sentence.units.index(token)
    is_called_one = sentence.has(
        "PARAMETER_NOUN|<symbol> (accept|take|support|understand|know|have) <identifier>", max(0, at - 3), at + 3
    )
    return (
        "=" in token.text or is_called_one or bool(at and sentence.has("(pass|set|give) <word>? $", max(0, at - 2), at))
    )


def _unsure_if_it_goes_on(sentence: Sentence, draft: Draft, noun: str) -> Draft:
    end = max(map(sentence.units.index, draft.tokens)) + 1
    is_whole = sentence.goes_on(f"{noun} END", end) is not None
    return draft if is_whole else replace(draft, doubt=UNKNOWN_WORDING, by_the_way=True)

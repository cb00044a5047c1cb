"""Candidates from the things that stand together in a sentence, whatever its verb.

Only light words between the things make a plain statement. With any other, a clash with the source is a flag.
"""

from collections.abc import Iterator
from dataclasses import replace

from hearsay.model.claims import ClaimType
from hearsay.model.patterns import pattern
from hearsay.model.versions import is_range
from hearsay.read import match
from hearsay.read.admit import UNKNOWN_WORDING
from hearsay.read.document.tokens import MAY_BE_LICENSE, Token
from hearsay.read.link.advisories import cues_in, ids_in, linked
from hearsay.read.link.subjects import bare, is_package, mentions_in, topic
from hearsay.read.link.symbols import TYPES_AND_VALUES, Thing, in_library, is_built_in, things_in
from hearsay.read.rules.advisories import OPEN
from hearsay.read.rules.together import (
    ADVISORY,
    KEYWORD,
    LICENSE,
    LIGHT_WORDS,
    NARROWED,
    NEWEST,
    RUNTIME,
    SUPERLATIVE,
    SYMBOL,
    VERSION,
)
from hearsay.read.sentence import Draft, Mention, Sentence

KEYWORD_IN_CALL = pattern(r"[(,]\s*([a-z_]\w*)=(?!=)")
MOST_WORDS_BETWEEN = 14
ALMOST_NOT = ("barely", "hardly", "rarely", "scarcely", "poorly", "badly", "partly", "mostly", "formerly")


def drafts(sentence: Sentence, found: list[Draft]) -> Iterator[Draft]:
    """Of each kind that the rules have `found` nothing of."""
    kinds = {each.kind for each in found}
    if "license_is" not in kinds and MAY_BE_LICENSE.search(sentence.raw):
        yield from _licenses(sentence)
    if sentence.releases and not kinds & {"requires_runtime", "depends_on", "end_of_life"}:
        yield from _runtimes(sentence)
    if sentence.releases:
        yield from _versions(sentence)
    if sentence.releases and "latest_version" not in kinds:
        yield from _newest(sentence)
    if sentence.releases and sentence.story.memo["has advisories"]:
        yield from _advisories(sentence, {each.parts.get("vulnerability") for each in found if each.about})
    has_symbols = "`" in sentence.raw or "(" in sentence.raw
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
    return [
        each
        for each in sentence.releases
        if each.version and each.role in ("plain", "new") and each.first.kind != "runtime" and is_package(each)
    ]


def _licenses(sentence: Sentence) -> Iterator[Draft]:
    licenses = [each for each in sentence.units if each.kind == "license"]
    if len(licenses) != 1 or licenses[0].article in ("our", "my"):
        return
    words = [each for each in sentence.units if each.kind == "word" and not match.is_known(each) and not each.article]
    opening = [bare(sentence, each) for each in words if sentence.has("(^|BREAK) $", 0, sentence.units.index(each))]
    named = [each for each in opening if each.name.has("listed")]
    named = [each for each in mentions_in(sentence) if is_package(each) and each.first.kind != "runtime"] or named
    if about := _nearest(sentence, licenses[0], named):
        draft = _joined(sentence, LICENSE, "license_is", about, about.last, licenses[0])
    elif sentence.has("^ (it|its)") and (about := topic(sentence)):
        draft = _joined(sentence, LICENSE, "license_is", about, sentence.units[0], licenses[0])
    else:
        return
    draft.parts["license"] = licenses[0].text
    yield _unsure_if_it_goes_on(sentence, draft, "(license|licence|licensed|terms)?")


def _versions(sentence: Sentence) -> Iterator[Draft]:
    """A package, a verb and a version, where the verb was taken for the version's name."""
    for stray in (each for each in sentence.releases if (each.version or "").count(".") > 1 and not each.name.evidence):
        at = sentence.units.index(stray.first) if stray.first in sentence.units else 0
        named = bare(sentence, sentence.units[at - 1]) if at else None
        if (
            named
            and stray.first.value.endswith(("s", "ed"))
            and named.name.has("listed", "project")
            and is_package(named)
        ):
            about = replace(named, version=stray.version, last=stray.last)
            yield Draft(
                VERSION, "version_exists", [named.first, stray.last], about, {}, UNKNOWN_WORDING, by_the_way=True
            )


def _runtimes(sentence: Sentence) -> Iterator[Draft]:
    for token, number in zip(sentence.units, sentence.units[1:], strict=False):
        if token.kind != "runtime" or token.value == "JavaScript" or number.kind not in ("version", "number"):
            continue
        version = number.value.lstrip(">=").removesuffix(".x")
        about = _nearest(sentence, token, _releases(sentence))
        if about and version[0].isdigit() and ("." in version or token.value != "Python"):
            draft = _joined(sentence, RUNTIME, "requires_runtime", about, about.last, token)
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
    if any(cue.rule is OPEN for cue in cues):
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
        elif sentence.says("still"):
            found = linked(ADVISORY, "affected_by_vulnerability", [token], [about], doubt=UNKNOWN_WORDING)
        else:
            found = linked(ADVISORY, "fixes_vulnerability", [token], [about], doubt=UNKNOWN_WORDING)
        yield from (replace(each, by_the_way=bool(each.doubt)) for each in found)


def _symbols(sentence: Sentence) -> Iterator[Draft]:
    things = things_in(sentence)
    dotted = [each for each in things if "." in each.symbol]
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
    for keyword in keywords if is_alone else ():
        yield (
            _joined(sentence, KEYWORD, "parameter_exists", None, token, keyword),
            thing._replace(parameter=keyword.value),
            None,
        )
    unsure = Draft(
        SYMBOL, "symbol_exists", [token], None, {"negated": token.is_denied}, UNKNOWN_WORDING, by_the_way=True
    )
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

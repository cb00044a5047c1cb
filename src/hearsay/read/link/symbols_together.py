"""Candidates from a symbol that a sentence names, and the keywords that stand with it."""

from collections.abc import Iterator

from msgspec.structs import replace

from hearsay.model.patterns import pattern
from hearsay.read import match
from hearsay.read.document.tokens import Token
from hearsay.read.link.candidates import between, candidate
from hearsay.read.link.libraries import Thing, in_library, may_be_a_variable, may_be_of_any_language, may_name_a_library
from hearsay.read.link.symbols import TYPES_AND_VALUES, things_in
from hearsay.read.rules import together as rules
from hearsay.read.sentence import Draft, Sentence
from hearsay.read.wording import AUTHOR, affirmed_if, clause_start, leads_plainly, sense_of

MAY_HAVE_SYMBOLS = pattern(r"`|\((?<=\w.)|\.(?<=[a-z].)[a-z]+_")
KEYWORD_IN_CALL = pattern(r"[(,]\s*([a-z_]\w*)=(?!=)")
TELLS_OF_A_FAULT = pattern(r"Error|Exception|\b(?:rais|throw|but\b|however\b|undefined|nowhere|only|test)")


def drafts(sentence: Sentence) -> Iterator[Draft]:
    if not MAY_HAVE_SYMBOLS.search(sentence.raw) or not may_name_a_library(sentence):
        return
    things = things_in(sentence)
    things = [each for each in things if not each.doubt] or things
    # Of a symbol that stands by itself and with a parameter too, the latter says more.
    with_parameter = {each.symbol for each in things if each.parameter}
    dotted = [each for each in things if "." in each.symbol and (each.parameter or each.symbol not in with_parameter)]
    owned = [each for each in things if each.symbol[0].isupper() or sentence.has("its $", 0, each.first)]
    for thing in dotted or owned[:1]:
        for draft, about, version in _said_of(sentence, thing, is_alone=len(dotted) < 2):
            for own in in_library(sentence, draft, about, version, needs_evidence=True):
                is_anyones = own.about and own.about.is_inherited and own.doubt and "." not in thing.symbol
                yield from () if is_anyones else [own]


def _said_of(sentence: Sentence, thing: Thing, *, is_alone: bool) -> Iterator[tuple[Draft, Thing, Token | None]]:
    """That a symbol takes the keywords beside it, has been there since a version, or is there at all."""
    own = sentence.units[thing.first : thing.end]
    token = next((each for each in reversed(own) if each.kind in ("symbol", "identifier")), own[0])
    is_denied = any(each.says_no for each in sentence.units)
    if thing.parameter:
        is_plain = not is_denied and not thing.doubt and _is_taken_for_granted(sentence, thing)
        sense = affirmed_if(is_plain)
        yield candidate(rules.KEYWORD, "parameter_exists", [token], None, sense, negated=is_denied), thing, None
        return
    keywords = [each for each in sentence.units if _is_keyword(sentence, each) and each is not token]
    for keyword in keywords if is_alone else ():
        sense = sense_of(sentence, [token, keyword], rules.TAKES)
        # "We do not pass it" is no word on whether it is taken.
        sense = None if sense == "denied" and sentence.has(f"{AUTHOR}|pass|set|give|hand") else sense
        draft = candidate(rules.KEYWORD, "parameter_exists", between(sentence, [token, keyword]), None, sense)
        yield draft, thing._replace(parameter=keyword.value), None
    is_offered = not is_denied and _is_taken_for_granted(sentence, thing)
    for name in KEYWORD_IN_CALL.findall(token.text) if token.text.count("(") == 1 else ():
        draft = candidate(rules.KEYWORD, "parameter_exists", [token], None, affirmed_if(is_offered))
        yield draft, thing._replace(parameter=name), None
    if since := match.match("ever? since PACKAGE? version? VERSION", sentence.code, thing.end):
        sense = affirmed_if(sentence.has("^ PACKAGE have (have|ship|include|provide|offer|expose) $", 0, thing.first))
        yield candidate(rules.SYMBOL, "added_in", [token], None, sense), thing, sentence.units[since.end() - 1]
    elif "." in thing.symbol and not keywords and (sentence.story.hints or not may_be_of_any_language(thing.symbol)):
        is_plain = is_offered and not may_be_a_variable(sentence, thing.symbol)
        draft = candidate(rules.SYMBOL, "symbol_exists", [token], None, affirmed_if(is_plain))
        yield replace(draft, by_the_way=True), thing, None


def _is_taken_for_granted(sentence: Sentence, thing: Thing) -> bool:
    """The author uses it, its library offers it, or it is said to do something."""
    start = clause_start(sentence, thing.first)
    if sentence.units[start].value.endswith("ing") or TELLS_OF_A_FAULT.search(sentence.raw):
        return False
    if start == thing.first:
        return sentence.goes_on(rules.DOES, thing.end) is not None
    if sentence.has("code", start, thing.first) and not sentence.says("now"):  # a reviewer may be pointing at it
        return False
    first = sentence.units[start]
    if first.value == thing.symbol.partition(".")[0].lower():
        return leads_plainly(sentence, thing.first, rules.OFFERS, [first])
    return leads_plainly(sentence, thing.first, rules.CALLS)


def _is_keyword(sentence: Sentence, token: Token) -> bool:
    is_a_value = token.value.lower() in TYPES_AND_VALUES or token.value[0].isupper()
    if token.kind not in ("setting", "identifier") or is_a_value:
        return False
    at = sentence.units.index(token)
    is_called_one = sentence.has("PARAMETER_NOUN", max(0, at - 3), at + 3) or sentence.has(
        "SYMBOL <word>? (accept|take|support|understand|know|have) (nothing of)? $", max(0, at - 5), at
    )
    return (
        "=" in token.text or is_called_one or bool(at and sentence.has("(pass|set|give) <word>? $", max(0, at - 2), at))
    )

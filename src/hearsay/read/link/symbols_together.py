"""Candidates from a symbol that a sentence names, and the keywords that stand with it."""

from collections.abc import Iterator

from msgspec.structs import replace

from hearsay.model.patterns import pattern
from hearsay.read.document.tokens import Token
from hearsay.read.link.libraries import Thing, in_library, may_be_a_variable, may_be_of_any_language, may_name_a_library
from hearsay.read.link.symbols import KEYWORD_IN_CALL, TYPES_AND_VALUES, things_in
from hearsay.read.rules.symbols import KEYWORD, NAMED
from hearsay.read.sentence import Draft, Sentence

CALLS = "use|call|switch to|reach for|rely on|(replace|swap) ... (with|for)"
OFFERS = "provide|offer|expose|export|ship|include|come with|give|have"
OFFERED = "^ ANY|us|you|built-in|handy|convenient|native|standard library|SYMBOL_NOUN|VERSION"
DOES = "returns|creates|reads|writes|parses|converts|handles|controls|sets|lets|loads|sends|builds|streams|enables"
MAY_HAVE_SYMBOLS = pattern(r"`|\((?<=\w.)|\.(?<=[a-z].)[a-z]+_")
# Only a dotted name, a class, a parameter or what is "its" can be a candidate.
MAY_HAVE_AN_OWNER = pattern(
    r"\.(?<=[\w)].)(?!(?:py|tsx?|jsx?|md|ya?ml|toml|txt)\b)[A-Za-z_$]"
    r"|`(?:new |@)?[A-Z]|[Ii]ts |param|arg|option|flag|keyword"
)
TELLS_OF_A_FAULT = pattern(r"Error|Exception|\b(?:rais|throw|but\b|however\b|undefined|nowhere|only|test)")


def drafts(sentence: Sentence) -> Iterator[Draft]:
    raw = sentence.raw
    if not (MAY_HAVE_SYMBOLS.search(raw) and MAY_HAVE_AN_OWNER.search(raw) and may_name_a_library(sentence)):
        return
    things = things_in(sentence)
    things = [each for each in things if not each.doubt] or things
    # Of a symbol that stands by itself and with a parameter too, the latter says more.
    with_parameter = {each.symbol for each in things if each.parameter}
    dotted = [each for each in things if "." in each.symbol and (each.parameter or each.symbol not in with_parameter)]
    owned = [each for each in things if each.symbol[0].isupper() or sentence.has("its $", 0, each.first)]
    for thing in dotted or owned[:1]:
        for draft, about in _said_of(sentence, thing, is_alone=len(dotted) < 2):
            for own in in_library(
                sentence, draft if draft.is_presumed else draft.as_candidate(), about, needs_evidence=True
            ):
                is_anyones = own.about and own.about.is_inherited and own.doubt and "." not in thing.symbol
                yield from () if is_anyones else [own]


def _said_of(sentence: Sentence, thing: Thing, *, is_alone: bool) -> Iterator[tuple[Draft, Thing]]:
    """That a symbol takes the keywords beside it, or is there at all."""
    own = sentence.units[thing.first : thing.end]
    token = next((each for each in reversed(own) if each.kind in ("symbol", "identifier")), own[0])
    is_denied = any(each.is_denied for each in sentence.units)
    is_presumed = not is_denied and not thing.doubt and _is_presumed(sentence, thing)
    takes = Draft(KEYWORD, "parameter_exists", [token], None, {"negated": False}, is_presumed=is_presumed)
    if thing.parameter:
        yield replace(takes, parts={"negated": is_denied}), thing
        return
    keywords = [each for each in sentence.units if _is_keyword(sentence, each) and each is not token]
    for keyword in keywords if is_alone else ():
        first, last = sorted(map(sentence.units.index, (token, keyword)))
        tokens = sentence.units[first : last + 1]
        has_a_denial = any(each.is_denied for each in sentence.units[max(0, first - 1) : last + 1])
        negated = {"negated": has_a_denial != sentence.has("reject|refuse", first, last)}
        yield replace(takes, tokens=tokens, parts=negated, is_presumed=False), thing._replace(parameter=keyword.value)
    for name in KEYWORD_IN_CALL.findall(token.text) if token.text.count("(") == 1 else ():
        yield replace(takes), thing._replace(parameter=name)
    if "." in thing.symbol and not keywords and (sentence.story.hints or not may_be_of_any_language(thing.symbol)):
        is_presumed &= not may_be_a_variable(sentence, thing.symbol)
        parts = {"negated": token.is_denied}
        yield Draft(NAMED, "symbol_exists", [token], None, parts, by_the_way=True, is_presumed=is_presumed), thing


def _is_presumed(sentence: Sentence, thing: Thing) -> bool:
    """The author uses it, its library offers it, or it is said to do something."""
    start = sentence.clause_start(thing.first)
    is_only_a_name = sentence.goes_on("as ... (name|key|label|tag|id|prefix|example)", thing.end)
    if is_only_a_name or sentence.units[start].value.endswith("ing") or TELLS_OF_A_FAULT.search(sentence.raw):
        return False
    if start == thing.first:
        return sentence.goes_on(DOES, thing.end) is not None
    if sentence.has("code", start, thing.first) and not sentence.says("now"):  # a reviewer may be pointing at it
        return False
    if sentence.units[start].value == thing.symbol.partition(".")[0].lower():
        return sentence.is_led_by(OFFERS, OFFERED, thing.first)
    return sentence.is_led_by(CALLS, "AUTHOR|code (?=calls|uses)", thing.first)


def _is_keyword(sentence: Sentence, token: Token) -> bool:
    is_a_value = token.value.lower() in TYPES_AND_VALUES or token.value[:1].isupper()
    if token.kind not in ("setting", "identifier") or is_a_value:
        return False
    at = sentence.units.index(token)
    is_called_one = sentence.has("PARAMETER_NOUN", max(0, at - 3), at + 3) or sentence.has(
        "SYMBOL <word>? (accept|take|support|understand|know|have) (nothing of)? $", max(0, at - 5), at
    )
    is_passed = sentence.follows("(pass|set|give) <word>?|SYMBOL can be <word> (with|via|through|using)", at)
    is_taken = sentence.goes_on("ANY be something SYMBOL (accept|take|support)", at)
    return "=" in token.text or is_called_one or is_passed or bool(is_taken)

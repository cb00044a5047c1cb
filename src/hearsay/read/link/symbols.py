"""The symbols and parameters that a frame is said of."""

from collections.abc import Iterator

from msgspec.structs import replace

from hearsay.model.patterns import pattern
from hearsay.model.words import is_english, well_known_on
from hearsay.read import match
from hearsay.read.link.libraries import ROOT, Thing, in_library, may_name_a_library
from hearsay.read.link.packages import drafted
from hearsay.read.match import Frame
from hearsay.read.rules.symbols import THINGS
from hearsay.read.sentence import Draft, Sentence, Story

WORD = pattern(r"(?<= )[A-Za-z][\w-]+")
TYPES_AND_VALUES = set(
    "str int float bool bytes list dict tuple set true false null none undefined string number object self".split()
)
BETWEEN = "(','? (in|from|on) PACKAGE VERSION ','?|'(' ... ')'|','? which|AUX|can|continue to|keep)*"


def may_be_in(sentence: Sentence) -> bool:
    """A quick look, before any token is made. A bare name needs a library, or a vendor whose setting it is."""
    if THINGS not in sentence.rules:
        return False
    has_a_sign = sentence.releases or ROOT.search(sentence.raw) or "default" in sentence.raw
    names = (word for word in WORD.findall(sentence.raw) if word.istitle() or not is_english(word))
    return bool(has_a_sign) or may_name_a_library(sentence) or any(map(well_known_on, names))


def things_in(sentence: Sentence) -> list[Thing]:
    found: list[Thing] = []
    for frame in sentence.frames(THINGS):
        symbol, parameter = frame.slot("symbol"), frame.slot("parameter")
        is_own = frame.tokens[0].is_ours or (
            frame.first
            and sentence.has("(own|custom|local|mocked|fake|internal|wrapper) $", frame.first - 1, frame.first)
        )
        name = symbol.value if symbol else " ".join(each.text for each in frame.slots.get("described", ()))
        if not is_own and (name := name or sentence.story.once(_only_function)):
            doubt = "" if symbol or not parameter else "The sentence does not name the function."
            found.append(Thing(name, parameter.value if parameter else None, frame.first, frame.end, doubt))
    return found


def _only_function(story: Story) -> str:
    prose = [each for each in story.sentences[:500] if "`" in each.raw]
    functions = {token.value for each in prose for token in each.tokens if token.kind == "symbol"}
    return functions.pop() if len(functions) == 1 else ""


def _said_of(sentence: Sentence, frame: Frame, things: list[Thing]) -> list[Thing]:
    if frame.rule.match.endswith("{object}"):
        found, at = [], frame.end
        while at and (thing := next((each for each in things if each.first == at), None)):
            found.append(thing)
            at = sentence.goes_on("','? and|','", thing.end) or 0
        return (
            found
            if found and sentence.goes_on("END|in|for|to|as|with|ever|since", found[-1].end) is not None
            else found[:-1]
        )
    before = [each for each in things if each.end <= frame.first]
    if before and match.match(f"{BETWEEN} $", sentence.code, before[-1].end, frame.first):
        found = before[-1:]
        is_plural = sentence.has("are|were", found[0].end, frame.first + 1)
        for other in before[-2::-1] if is_plural else ():
            if match.match("(','? and|',') $", sentence.code, other.end, found[0].first):
                found.insert(0, other)
        return found
    if sentence.has("(and|but|it) AUX* $", 0, frame.first) and before:  # the subject of the clause before
        opens = sentence.has("(^|BREAK|that) $", 0, before[0].first)
        return before[:1] if opens and len({each.symbol for each in before}) == 1 else []
    return []


def link(sentence: Sentence, frames: list[Frame]) -> Iterator[Draft]:
    things = things_in(sentence)
    for frame in frames if things else ():
        for thing in _said_of(sentence, frame, things):
            is_denied = sentence.units[thing.first].is_denied and frame.rule.match.endswith("{object}")
            for draft in drafted(sentence, frame, None, is_denied=is_denied):
                if frame.rule.match.endswith("{object}"):
                    draft.tokens = [*draft.tokens[-1:], *sentence.units[thing.first : thing.end]]
                for own, about in _filled(sentence, frame, draft, thing):
                    yield from in_library(sentence, own, about, frame.slot("version"))


def _filled(sentence: Sentence, frame: Frame, draft: Draft, thing: Thing) -> Iterator[tuple[Draft, Thing]]:
    version, link = frame.slot("version"), frame.slot("link")
    if draft.kind == "parameter_default":
        draft.parts["value"], draft.doubt = frame.slots["value"][0].text, draft.doubt or thing.doubt
    elif draft.kind == "removed_in" and not version:
        draft.doubt = draft.doubt or "It may be the author who removed it."
    elif (
        draft.kind == "deprecated"
        and version
        and (not link or link.value != "in" or sentence.has("was|were", 0, frame.end))
    ):
        draft.parts |= {"since": version.value, "version": None}
    if "names" not in frame.slots:
        if draft.kind == "symbol_exists" and thing.parameter:
            draft.kind = "parameter_exists"
        if (name := frame.slot("parameter")) and not thing.parameter:
            # Without "=" or a noun, what is passed may be a variable of the author's.
            is_plain = name.kind == "setting" or sentence.has("PARAMETER_NOUN|on", frame.first, frame.end)
            draft.doubt = draft.doubt or ("" if is_plain else "It may be a value, not a keyword.")
            thing = thing._replace(parameter=name.value)
        yield draft, thing
        return
    names = [each for each in frame.slots["names"] if each.kind != "mark" and not match.is_known(each)]
    for token in names if not thing.parameter else ():
        own = replace(draft, tokens=[token] if names[1:] else draft.tokens, parts=dict(draft.parts))
        own.kind = "added_in" if version else draft.kind
        if draft.kind == "symbol_exists":
            yield own, thing._replace(symbol=f"{thing.symbol}.{token.value}")
        elif (
            token.value.lower() not in TYPES_AND_VALUES
            and not token.value[0].isupper()
            and not (frame.rule.id == "takes" and token.article)
        ):
            if own.parts["negated"] and token.kind == "setting" and token.text[-1] != "=":
                own.doubt = "It may be the value that is denied."
            yield own, thing._replace(parameter=token.value)

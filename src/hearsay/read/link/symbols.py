"""The symbols and parameters that a frame is said of."""

from collections.abc import Iterator

from msgspec.structs import replace

from hearsay.model.claims import ClaimType
from hearsay.model.patterns import pattern
from hearsay.model.words import is_english, well_known_on
from hearsay.read import match
from hearsay.read.document.tokens import Token
from hearsay.read.link.libraries import ROOT, Thing, in_library, may_name_a_library
from hearsay.read.link.packages import drafted
from hearsay.read.match import Frame
from hearsay.read.rules.symbols import THINGS
from hearsay.read.sentence import Draft, Sentence, Story

WORD = pattern(r"(?<= )[A-Za-z][\w-]+")
KEYWORD_IN_CALL = pattern(r"[(,]\s*([a-z_]\w*)=(?!=)")
TYPES_AND_VALUES = set(
    "str int float bool bytes list dict tuple set true false null none undefined string number object self".split()
)
# A reviewer says the same of a call that leaves an argument out, unless it is said to fail.
OF_A_CALL = "get|^ (this|that) SYMBOL|line <number>"
LEAVES_OUT = "have NAMES (argument|arg|flag|kwarg|PARAMETER_NOUN ','? (so|which))"
SAYS_IT_FAILS = pattern(r"TypeError|\b(?:raise|throw|fail|crash|error|instead|invalid|unexpected|remove)")
IN_ITS_FUNCTION = (
    "(^|OPENER) in <symbol> ',' <identifier> (default to|be) VALUE (by default)? END|(VALUE|default) in <symbol> END"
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


def _objects_of(sentence: Sentence, frame: Frame, things: list[Thing]) -> list[Thing]:
    """The last of a list may be the subject of what follows."""
    found, at = [], frame.end
    while at and (thing := next((thing for thing in things if thing.first == at), None)):
        found.append(thing)
        at = sentence.goes_on("','? and|','", thing.end) or 0
    is_complete = found and sentence.goes_on("END|in|for|to|as|with|ever|since", found[-1].end) is not None
    return found if is_complete else found[:-1]


def _subjects_of(sentence: Sentence, frame: Frame, things: list[Thing]) -> list[Thing]:
    before = [thing for thing in things if thing.end <= frame.first]
    if before and match.match(f"{BETWEEN} $", sentence.code, before[-1].end, frame.first):
        found = before[-1:]
        is_plural = sentence.has("are|were", found[0].end, frame.first + 1)
        for other in before[-2::-1] if is_plural else ():
            if match.match("(','? and|',') $", sentence.code, other.end, found[0].first):
                found.insert(0, other)
        return found
    if before and sentence.has("(and|but|it) AUX* $", 0, frame.first):  # the subject of the clause before
        opens = sentence.has("(^|BREAK|that) $", 0, before[0].first)
        return before[:1] if opens and len({thing.symbol for thing in before}) == 1 else []
    return []


def link(sentence: Sentence, frames: list[Frame]) -> Iterator[Draft]:
    things = things_in(sentence)
    for frame in frames if things else ():
        meant = (_objects_of if frame.rule.takes_an_object else _subjects_of)(sentence, frame, things)
        for thing in meant:
            for draft in drafted(sentence, frame, None, is_denied=sentence.units[thing.first].is_denied):
                if frame.rule.takes_an_object:
                    draft.tokens = [*draft.tokens[-1:], *sentence.units[thing.first : thing.end]]
                    draft.end = meant[-1].end
                for own, about in _filled(sentence, frame, draft, thing):
                    yield from in_library(sentence, own, about, frame.slot("version"))


def _filled(sentence: Sentence, frame: Frame, draft: Draft, thing: Thing) -> Iterator[tuple[Draft, Thing]]:
    version, link = frame.slot("version"), frame.slot("link")
    if draft.kind == "parameter_default":
        yield _of_a_default(sentence, frame, draft, thing)
        return
    if draft.kind == "removed_in" and not version:
        draft.doubt = draft.doubt or "It may be the author who removed it."
    elif draft.kind == "symbol_exists" and draft.parts["negated"] and sentence.has("available END"):
        draft.doubt = draft.doubt or "It may be there, and only not usable at that moment."
    elif draft.kind == "deprecated" and version:
        is_its_state_there = link and link.value == "in" and not sentence.has("was|were", 0, frame.end)
        draft.parts |= {} if is_its_state_there else {"since": version.value, "version": None}
    if "names" in frame.slots:
        yield from () if thing.parameter else _for_each_name(sentence, frame, draft, thing)
        return
    # Who says that `f(key=1)` was removed means the keyword.
    keywords = [name for each in sentence.units[thing.first : thing.end] for name in KEYWORD_IN_CALL.findall(each.text)]
    if keywords and not thing.parameter and draft.kind != "parameter_exists":
        thing = thing._replace(parameter=keywords[-1])
        draft.doubt = draft.doubt or ("The call has several keywords." if keywords[1:] else "")
    if draft.kind == "symbol_exists" and thing.parameter:
        draft.kind = "parameter_exists"
    if (name := frame.slot("parameter")) and not thing.parameter:
        # Without "=" or a noun, what is passed may be a variable of the author's.
        is_plain = name.kind == "setting" or sentence.has("PARAMETER_NOUN|on", frame.first, frame.end)
        draft.doubt = draft.doubt or ("" if is_plain else "It may be a value, not a keyword.")
        thing = thing._replace(parameter=name.value)
    yield draft, thing


def _of_a_default(sentence: Sentence, frame: Frame, draft: Draft, thing: Thing) -> tuple[Draft, Thing]:
    """A bare name beside one function, as in "in `a.f`, `x` defaults to 2", is that function's parameter."""
    name, value = frame.slot("parameter"), frame.slot("value")
    functions = [each for each in things_in(sentence) if "." in each.symbol]
    if name:
        thing = thing._replace(parameter=name.value)
    elif thing.symbol.islower() and "." not in thing.symbol and not thing.parameter and len(functions) == 1:
        doubt = "" if sentence.has(IN_ITS_FUNCTION) else "The name may not be that function's parameter."
        thing = thing._replace(symbol=functions[0].symbol, parameter=thing.symbol, doubt=doubt)
    written = value.text if value else frame.slots["parameter"][0].text.replace(":", "=").partition("=")[2].strip()
    return replace(draft.with_parts(value=written), doubt=draft.doubt or thing.doubt), thing


def _for_each_name(sentence: Sentence, frame: Frame, draft: Draft, thing: Thing) -> Iterator[tuple[Draft, Thing]]:
    """The members or the keywords that the thing is said to have."""
    names = [token for token in frame.slots["names"] if token.kind != "mark" and not match.is_known(token)]
    kind: ClaimType = "added_in" if frame.slot("version") else draft.kind
    for name in names:
        own = replace(draft, kind=kind, tokens=[name] if names[1:] else draft.tokens, parts=dict(draft.parts))
        # In "`a`, not `b`", the denial starts at the second.
        own.parts["negated"] = any(
            each.is_denied for each in sentence.units[thing.first : sentence.units.index(name) + 1]
        )
        is_a_type = name.value.lower() in TYPES_AND_VALUES or name.value[0].isupper()
        if draft.kind == "symbol_exists":
            yield own, thing._replace(symbol=f"{thing.symbol}.{name.value}")
        elif not is_a_type and not (frame.rule.id == "takes" and name.article):
            yield _of_a_keyword(sentence, own, name), thing._replace(parameter=name.value)


def _may_be_a_value(sentence: Sentence, draft: Draft, name: Token) -> bool:
    """No noun calls it a keyword, as in "`f` supports `gzip`" and "`f` takes `source` and `target`"."""
    if draft.rule.id != "takes" or sentence.has("PARAMETER_NOUN"):
        return False
    is_one_word = "_" not in name.value and (not name.value.isalpha() or sentence.has("support|understand"))
    return is_one_word or (not draft.parts["negated"] and sentence.has("take PARAMETER and PARAMETER"))


def _of_a_keyword(sentence: Sentence, draft: Draft, keyword: Token) -> Draft:
    has_a_value = keyword.kind == "setting"
    if not has_a_value and _may_be_a_value(sentence, draft, keyword):
        return replace(draft, doubt="It may be a value that is passed, not a keyword.")
    if not draft.parts["negated"]:
        return replace(draft, end=None) if has_a_value else draft  # then it is a keyword, whatever follows
    if has_a_value and keyword.text[-1] != "=":
        return replace(draft, doubt="It may be the value that is denied.")
    leaves_it_out = sentence.says("no") and sentence.has(LEAVES_OUT) and not SAYS_IT_FAILS.search(sentence.block.text)
    if not sentence.releases and (leaves_it_out or sentence.has(OF_A_CALL)):
        return replace(draft, doubt="It may be a call that lacks it, not the function.")
    return draft

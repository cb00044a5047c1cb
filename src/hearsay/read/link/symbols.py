"""The symbols and parameters that a frame is said of, and the library that they belong to."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from hearsay.model import symbols, words
from hearsay.model.ecosystems import loose_name
from hearsay.read import match
from hearsay.read.document.tokens import Token
from hearsay.read.link.packages import drafted
from hearsay.read.link.subjects import SEVERAL, bare, mentions_in, topic
from hearsay.read.match import Frame
from hearsay.read.naming import naming_of
from hearsay.read.rules.symbols import THINGS
from hearsay.read.sentence import Draft, Mention, Sentence

TYPES_AND_VALUES = set(
    "str int float bool bytes list dict tuple set true false null none undefined string number object self".split()
)
BUILT_IN = (symbols.PYTHON_MODULES, symbols.PYTHON_BUILTINS, symbols.NODE_MODULES, symbols.JAVASCRIPT_GLOBALS)
BETWEEN = "(','? (in|from|on) PACKAGE VERSION ','?|'(' ... ')'|','? which|AUX|can|continue to|keep)*"
ALTERED = "(with|after|once) this? <word>? (patch|change|pr|commit|monkeypatch|shim|polyfill|plugin|fork)"


class Thing(NamedTuple):
    symbol: str
    parameter: str | None
    first: int
    end: int
    doubt: str = ""


def things_in(sentence: Sentence) -> list[Thing]:
    found: list[Thing] = []
    for frame in match.frames(THINGS, sentence.units, sentence.code):
        symbol, parameter = frame.slot("symbol"), frame.slot("parameter")
        is_own = frame.tokens[0].article in ("our", "my") or (
            frame.first
            and sentence.has("(own|custom|local|mocked|fake|internal|wrapper) $", frame.first - 1, frame.first)
        )
        name = symbol.value if symbol else " ".join(each.text for each in frame.slots.get("described", ()))
        if not is_own and (name := name or _only_function(sentence)):
            doubt = "" if symbol or not parameter else "The sentence does not name the function."
            found.append(Thing(name, parameter.value if parameter else None, frame.first, frame.end, doubt))
    return found


def _only_function(sentence: Sentence) -> str:
    memo = sentence.story.memo
    if "functions" not in memo:
        prose = [each for each in sentence.story.sentences[:500] if "`" in each.raw]
        memo["functions"] = {token.value for each in prose for token in each.tokens if token.kind == "symbol"}
    return next(iter(memo["functions"])) if len(memo["functions"]) == 1 else ""


def _said_of(sentence: Sentence, frame: Frame, things: list[Thing]) -> list[Thing]:
    if frame.rule.match.endswith("{object}"):
        found, at = [], frame.end
        while at and (thing := next((each for each in things if each.first == at), None)):
            found.append(thing)
            at = sentence.goes_on("','? and|','", thing.end) or 0
        return found if found and sentence.goes_on("END|in|for|to|as|with", found[-1].end) is not None else found[:-1]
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
            is_plain = name.kind == "setting" or sentence.has("PARAMETER_NOUN", frame.first, frame.end)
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


def _root(symbol: str) -> str:
    return symbol.removeprefix("node:").partition(".")[0].removesuffix("()")


def is_built_in(symbol: str) -> bool:
    return any(_root(symbol) in names for names in BUILT_IN)


def owns(package: Mention, symbol: str) -> bool:
    distribution = loose_name(symbols.distribution_of(symbol))
    return distribution == package.key or distribution in package.key.split("-")


def in_library(
    sentence: Sentence, draft: Draft, thing: Thing, version: Token | None = None, *, needs_evidence: bool = False
) -> Iterator[Draft]:
    """The draft with its library and version. Nothing, unless the symbol resolves to a package or a runtime."""
    symbol, root, is_dotted = thing.symbol, _root(thing.symbol), "." in thing.symbol
    stated = next((each for each in sentence.releases if each.last is version), None)
    runtime = next((each.value for each in sentence.units if each.kind == "runtime" and not each.in_code), None)
    runtime = runtime or (symbols.PYTHON if sentence.has("standard library") else None)
    is_its = thing.first > 0 and sentence.units[thing.first - 1].value == "its"
    package = _package(sentence, symbol, stated) or (topic(sentence) if is_its else None)
    if package and is_built_in(symbol) and (is_dotted or (runtime and not stated)) and not owns(package, symbol):
        package = None
    parts: dict[str, Any] = {"symbol": symbol, "parameter": thing.parameter} | (
        {"version": version.value} if version else {}
    )
    if not stated and sentence.has(ALTERED):
        draft.doubt = draft.doubt or "It may be the author's own change that makes it so."
    if package:
        is_instance = is_dotted and root.islower() and len(root) > 2 and not owns(package, symbol)
        if is_instance and package is stated and draft.kind == "symbol_exists" and not draft.parts["negated"]:
            parts["symbol"] = symbol.rpartition(".")[
                2
            ]  # whatever the variable is, the text says that it is this package's
        elif is_instance or (package.is_inherited and not is_its and not owns(package, symbol)):
            draft.doubt = draft.doubt or f"{symbol} may not be {package.name.text}'s."
        draft.about = package
    elif stated and stated.first.kind != "runtime" and not stated.is_inherited and stated.name.text != symbol:
        return  # the version is of something else
    elif runtime and (is_built_in(symbol) or not is_dotted or root[0].isupper()):
        own = next((each.version for each in sentence.releases if each.first.value == runtime), None)
        parts = {"subject": runtime, "version": own} | parts
        draft.doubt = draft.doubt or ("" if is_built_in(symbol) else f"{symbol} may not be {runtime}'s own.")
    elif draft.kind == "parameter_default" and (vendor := _vendor(sentence)) and not thing.parameter:
        parts["subject"], draft.is_guess = vendor, True
    elif is_dotted and _resolves(sentence, symbol, needs_evidence=needs_evidence):
        # Only an absence could be a variable's. Any other verdict rests on the name being found in the module.
        is_absence = draft.kind in ("symbol_exists", "removed_in", "added_in")
        is_shared = root in symbols.NODE_MODULES and symbol.islower() and not draft.kind.startswith("parameter")
        is_open = (is_absence or is_shared) and not sentence.story.hints
        if is_open and _may_be_variable(symbol):
            draft.doubt = draft.doubt or f"{root} may be a variable, or another language's module."
        loose = (
            each
            for at, each in enumerate(sentence.units)
            if each.kind == "version" and at and sentence.has("(in|version) $", at - 1, at)
        )
        parts = {"version": next((each.value for each in loose), None), "subject": runtime} | parts
        draft.is_guess = True
    else:
        return
    draft.parts, draft.subject = parts | draft.parts, sentence.units[thing.first]
    yield draft


def _vendor(sentence: Sentence) -> str | None:
    """As in "PostgreSQL's" or "In PostgreSQL"."""
    named = (
        each.text
        for at, each in enumerate(sentence.units)
        if sentence.goes_on("<word> 's", at) or (at and sentence.goes_on("in <word> END", at - 1))
    )
    return next(filter(sentence.story.lexicon.background.is_vendor, named), None)


def _may_be_variable(symbol: str) -> bool:
    """`time.now` may be the author's. A longer path, or a module that is no English word, hardly is."""
    root = _root(symbol)
    return is_built_in(symbol) and root not in symbols.JAVASCRIPT_GLOBALS and symbol.count(".") < 2 and (
        words.is_english(root) or root in symbols.NODE_MODULES or len(root) < 5
    )  # fmt: skip


def _resolves(sentence: Sentence, symbol: str, *, needs_evidence: bool) -> bool:
    """An unusual word may be a package that no list has."""
    root = _root(symbol)
    if is_built_in(symbol) or root in symbols.ABBREVIATIONS | symbols.DISTRIBUTIONS:
        return True
    name = sentence.story.lexicon.name(root)
    is_unusual = len(root) > 3 and not words.is_english(root) and "_" not in root
    is_unusual &= not needs_evidence or sentence.story.lexicon.background.is_asked
    return root.islower() and not name.refusal and (bool(name.evidence) or is_unusual) and root not in words.PRODUCTS


def _package(sentence: Sentence, symbol: str, stated: Mention | None) -> Mention | None:
    """The package that the sentence, else the text around it, names for this symbol."""
    named = [each for each in mentions_in(sentence) if each.name.text != symbol and each.role != "old"]
    for at, token in enumerate(sentence.units):
        is_owner = sentence.goes_on("<word> 's", at) or (
            at and sentence.goes_on("(in|with|of) <word> (END|version)", at - 1)
        )
        is_subject = at == 0 and sentence.goes_on("<word> AUX", 0) and bare(sentence, token).name.has("listed")
        if (is_owner or is_subject) and token.kind == "word" and not any(each.first is token for each in named):
            named += [
                each for each in [bare(sentence, token)] if each.name.evidence or sentence.goes_on("<word> 's", at)
            ]
    # A name in code, such as a parameter's, is the package only with a version or a noun that says so.
    named = [m for m in named if m.first.kind != "identifier" or m.version or m.name.has("called") or owns(m, symbol)]
    named = [each for each in named if each.first.kind != "symbol" and naming_of(each, is_strong=True) is not None]
    is_qualified = "." in symbol and _root(symbol).islower()
    if own := [each for each in named if owns(each, symbol)]:
        return _with_version(sentence, stated if stated in own and stated else own[-1])
    is_anothers = is_qualified and len(_root(symbol)) > 1 and _resolves(sentence, symbol, needs_evidence=True)
    if stated in named and stated and not is_anothers:
        return stated
    if named and not is_anothers:
        return replace(
            _with_version(sentence, named[0]), doubt=SEVERAL if len({m.key for m in named}) > 1 else named[0].doubt
        )
    around = topic(sentence)
    if around and (owns(around, symbol) or (around.version and not is_qualified and symbol[0].isupper() and not named)):
        return around
    known = sentence.story.releases.get(loose_name(symbols.distribution_of(symbol)), {}) if is_qualified else {}
    return next((_with_version(sentence, replace(each, version=None)) for each in known.values()), None)


def _with_version(sentence: Sentence, package: Mention) -> Mention:
    versions = sentence.story.releases.get(package.key, {})
    meant = [version for version, each in versions.items() if each.role == "new"] or list(versions)
    if package.version or len(meant) != 1:
        return package
    # A text about an upgrade speaks of the old version too.
    is_unsure = len(versions) > 1 and sentence.says("old", "was", "had", "before", "previous", "previously")
    return replace(
        package, version=meant[0], doubt="The text names several versions of it." if is_unsure else package.doubt
    )

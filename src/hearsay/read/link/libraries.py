"""The package or runtime that a symbol in a sentence belongs to."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from hearsay.model import symbols, words
from hearsay.model.ecosystems import loose_name
from hearsay.model.patterns import pattern
from hearsay.read.document.tokens import Token
from hearsay.read.link.subjects import SEVERAL, bare, mentions_in, topic
from hearsay.read.naming import DECISIVE, naming_of
from hearsay.read.sentence import Draft, Mention, Sentence

BUILT_IN = (symbols.PYTHON_MODULES, symbols.PYTHON_BUILTINS, symbols.NODE_MODULES, symbols.JAVASCRIPT_GLOBALS)
ALTERED = "(with|after|once) this? <word>? (patch|change|pr|commit|monkeypatch|shim|polyfill|plugin|fork)"
POINTS_AT_A_LIBRARY = pattern(r"'s `|Its | its |Python|Node|node|JavaScript|standard library")
ROOT = pattern(r"(?<![\w./-])(\w+)(?:\(\))?\.[A-Za-z_]")
OWNER = pattern(r"(?:^\W*|\b(?:[Ii]n|[Ww]ith|of|from|[Tt]he|An?) )([A-Za-z][\w-]*)")
Parts = dict[str, Any]  # the fields of a claim


class Thing(NamedTuple):
    symbol: str
    parameter: str | None
    first: int
    end: int
    doubt: str = ""


def _root(symbol: str) -> str:
    return symbol.removeprefix("node:").partition(".")[0].removesuffix("()")


def is_built_in(symbol: str) -> bool:
    return any(_root(symbol) in names for names in BUILT_IN)


def may_name_a_library(sentence: Sentence) -> bool:
    """A quick look, before any token is made, at the places where a symbol's library would stand."""
    lexicon, raw = sentence.story.lexicon, sentence.raw
    if sentence.story.releases or lexicon.shown or lexicon.background.is_asked or POINTS_AT_A_LIBRARY.search(raw):
        return True
    for root in ROOT.findall(raw) if "." in raw[:-1] else ():
        is_listed = root in symbols.ABBREVIATIONS or root in symbols.DISTRIBUTIONS or words.well_known_on(root)
        if is_listed or is_built_in(root) or lexicon.background.pins(root):
            return True
    named = (word for word in OWNER.findall(raw) if not words.is_ordinary(word))
    return any(words.well_known_on(word) or lexicon.background.pins(word) for word in named)


def owns(package: Mention, symbol: str) -> bool:
    distribution = loose_name(symbols.distribution_of(symbol))
    return distribution == package.key or distribution in package.key.split("-")


def in_library(
    sentence: Sentence, draft: Draft, thing: Thing, version: Token | None = None, *, needs_evidence: bool = False
) -> Iterator[Draft]:
    """The draft with its library and version. Nothing, unless the symbol resolves to a package or a runtime."""
    symbol = thing.symbol
    stated = next((release for release in sentence.releases if release.last is version), None)
    runtime = _runtime_in(sentence)
    is_its = thing.first > 0 and sentence.units[thing.first - 1].value == "its"
    package = _package(sentence, symbol, stated) or (topic(sentence) if is_its else None)
    is_the_runtimes = is_built_in(symbol) and ("." in symbol or (runtime and not stated))
    parts: Parts = {"symbol": symbol, "parameter": thing.parameter} | ({"version": version.value} if version else {})
    if not stated and sentence.has(ALTERED):
        draft.doubt = draft.doubt or "It may be the author's own change that makes it so."
    if package and (owns(package, symbol) or not is_the_runtimes):
        parts["symbol"] = _of_a_package(draft, symbol, package, is_stated=package is stated, is_its=is_its)
    elif stated and stated.first.kind != "runtime" and not stated.is_inherited and stated.name.text != symbol:
        return  # the version is of something else
    elif runtime and (is_built_in(symbol) or "." not in symbol or _root(symbol)[0].isupper()):
        parts = _of_a_runtime(sentence, draft, symbol, runtime) | parts
    elif draft.kind == "parameter_default" and (vendor := _vendor(sentence)) and not thing.parameter:
        parts["subject"], draft.is_guess = vendor, True
    elif "." in symbol and _resolves(sentence, symbol, needs_evidence=needs_evidence):
        parts = _of_its_first_name(sentence, draft, symbol) | {"subject": runtime} | parts
    else:
        return
    draft.parts, draft.subject = parts | draft.parts, sentence.units[thing.first]
    yield draft


def _runtime_in(sentence: Sentence) -> str | None:
    named = next((token.value for token in sentence.units if token.kind == "runtime" and not token.in_code), None)
    return named or (symbols.PYTHON if sentence.has("standard library") else None)


def _of_a_package(draft: Draft, symbol: str, package: Mention, *, is_stated: bool, is_its: bool) -> str:
    """Gives the symbol to check. In `client.send`, the first name may be a variable of the author's."""
    draft.about, root = package, _root(symbol)
    if owns(package, symbol):
        return symbol
    is_on_a_variable = "." in symbol and root.islower() and len(root) > 2
    if is_on_a_variable and is_stated and draft.kind == "symbol_exists" and not draft.parts["negated"]:
        return symbol.rpartition(".")[2]  # whatever the variable is, the text says that it is this package's
    if is_on_a_variable or (package.is_inherited and not is_its):
        draft.doubt = draft.doubt or f"{symbol} may not be {package.name.text}'s."
    return symbol


def _of_a_runtime(sentence: Sentence, draft: Draft, symbol: str, runtime: str) -> Parts:
    if not is_built_in(symbol):
        draft.doubt = draft.doubt or f"{symbol} may not be {runtime}'s own."
    version = next((release.version for release in sentence.releases if release.first.value == runtime), None)
    return {"subject": runtime, "version": version}


def _of_its_first_name(sentence: Sentence, draft: Draft, symbol: str) -> Parts:
    """No library is named, so the symbol's first name is taken for a module."""
    root = _root(symbol)
    # Only an absence could be a variable's. Any other verdict rests on the name being found in the module.
    is_absence = draft.kind in ("symbol_exists", "removed_in", "added_in")
    is_shared = root in symbols.NODE_MODULES and symbol.islower() and not draft.kind.startswith("parameter")
    if (is_absence or is_shared) and not sentence.story.hints and _is_a_common_name(symbol):
        draft.doubt = draft.doubt or f"{root} may be a variable, or another language's module."
    draft.is_guess = True
    for at, token in enumerate(sentence.units):
        if token.kind == "version" and at and sentence.has("(in|version) $", at - 1, at):
            return {"version": token.value}
    return {"version": None}


def _vendor(sentence: Sentence) -> str | None:
    """As in "PostgreSQL's" or "In PostgreSQL"."""
    named = (
        each.text
        for at, each in enumerate(sentence.units)
        if sentence.goes_on("<word> 's", at) or (at and sentence.goes_on("in <word> END", at - 1))
    )
    return next(filter(sentence.story.lexicon.background.is_vendor, named), None)


def _is_a_common_name(symbol: str) -> bool:
    """`time.now` may be the author's. A longer path, or a module that is no English word, hardly is."""
    root = _root(symbol)
    is_a_module = is_built_in(symbol) and root not in symbols.JAVASCRIPT_GLOBALS
    return is_a_module and symbol.count(".") < 2 and _is_a_likely_name(root)


def may_be_of_any_language(symbol: str) -> bool:
    """Many have an `os` and a `Math`, but only Python has a `shutil`, or an `os` with names in snake case."""
    root = _root(symbol)
    is_in_pythons_style = "_" in symbol and symbol.islower() and not words.is_english(root)
    is_pythons = root in symbols.PYTHON_MODULES and (is_in_pythons_style or not _is_a_likely_name(root))
    return is_built_in(symbol) and not is_pythons


def _is_a_likely_name(root: str) -> bool:
    return words.is_english(root) or root in symbols.NODE_MODULES or len(root) < 5


def may_be_a_variable(sentence: Sentence, symbol: str) -> bool:
    """`requests.append` may be a list's, unless the text or the project shows that the package is in use."""
    root = _root(symbol)
    is_in_use = sentence.story.lexicon.name(root).has("project", "text", "command", "called") or sentence.says(root)
    return words.is_english(root) and not is_in_use and root not in symbols.ABBREVIATIONS.values()


def _resolves(sentence: Sentence, symbol: str, *, needs_evidence: bool) -> bool:
    """An unusual word may be a package that no list has."""
    root = _root(symbol)
    if is_built_in(symbol) or root in symbols.ABBREVIATIONS | symbols.DISTRIBUTIONS:
        return True
    name = sentence.story.lexicon.name(root)
    is_unusual = len(root) > 3 and not words.is_english(root) and "_" not in root
    is_unusual &= not needs_evidence or sentence.story.lexicon.background.is_asked
    return root.islower() and not name.refusal and (bool(name.evidence) or is_unusual) and root not in words.PRODUCTS


def _packages_named(sentence: Sentence, symbol: str) -> list[Mention]:
    """The packages that the sentence names, and that the symbol may be of."""
    named = [each for each in mentions_in(sentence) if each.name.text != symbol and each.role != "old"]
    taken = [each.first for each in named]
    owners = (each for at, each in enumerate(sentence.units) if each.kind == "word" and _is_an_owner(sentence, at))
    named += [bare(sentence, each) for each in owners if each not in taken]
    named = [m for m in named if m.version or not is_built_in(m.name.text) or m.name.has(*DECISIVE, "project")]
    # A name in code, such as a parameter's, is the package only with a version or a noun that says so.
    named = [m for m in named if m.first.kind != "identifier" or m.version or m.name.has("called") or owns(m, symbol)]
    return [each for each in named if each.first.kind != "symbol" and naming_of(each, is_strong=True) is not None]


def _is_an_owner(sentence: Sentence, at: int) -> bool:
    """As in "kelp's `f`", "in Flask, `f`…" and "Flask has `f`", but not "the queryset's cache"."""
    token = sentence.units[at]
    if sentence.goes_on("<word> 's", at):
        return not token.article or bool(bare(sentence, token).name.evidence)
    if at and sentence.goes_on("(in|with|of) <word> (END|version)", at - 1):
        return bool(bare(sentence, token).name.evidence)
    return at == 0 and bool(sentence.goes_on("<word> AUX", 0)) and bare(sentence, token).name.has("listed")


def _package(sentence: Sentence, symbol: str, stated: Mention | None) -> Mention | None:
    """The package that the sentence, else the text around it, names for this symbol."""
    named = _packages_named(sentence, symbol)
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

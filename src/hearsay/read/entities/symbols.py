"""The symbols and parameters that a sentence mentions, and the library that they belong to."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from hearsay.model import symbols, words
from hearsay.model.claims import Claim, ClaimType, Naming
from hearsay.model.ecosystems import loose_name
from hearsay.model.patterns import pattern
from hearsay.read.entities.mentions import NUMBER, Mention, may_name_package
from hearsay.read.scene import Scene

PATH = r"(?:node:)?[A-Za-z_$][\w$]*(?:(?:\(\))?(?:\.|#)[A-Za-z_$][\w$]*){0,8}"
SYMBOL = rf"`(?:new |@)?(?P<symbol>{PATH})(?:\([^`]*\))?`"
PARAMETER = r"`(?P<parameter>[A-Za-z_]\w*)(?:\s*[=:][^`]*)?`"
PARAMETER_NOUN = r"(?:keyword arguments?|keyword|parameters?|params?|arguments?|args?|kwargs?|options?|flags?)"
SYMBOL_NOUN = (
    r"(?:method|function|class|attribute|property|module|helper|decorator|exception|constant|setting|constructor|hook)"
)
THINGS = pattern(
    rf"{PARAMETER}(?: {PARAMETER_NOUN} (?:of|in|on|to|for|from)| of)(?: the)? (?:[\w.]+'s )?{SYMBOL}(?: {SYMBOL_NOUN})?"
    rf"|{SYMBOL.replace('<symbol>', '<owner>')}'s {PARAMETER.replace('<parameter>', '<own>')}(?: {PARAMETER_NOUN})"
    rf"|{SYMBOL.replace('<symbol>', '<alone>')}(?! {PARAMETER_NOUN})(?: {SYMBOL_NOUN})?"
)
UNQUOTED = pattern(
    rf"`[^`]*`|(?<![\w/.@-])(?P<dotted>[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+(?:\(\))?)(?![\w/@-])"
    rf"|(?P<word>\b[a-z]\w*_\w+\b(?= {PARAMETER_NOUN}\b)|\b[a-z]\w+(?=(?: module)? (?:was|is|"
    r"has been) (?:removed|added|deprecated|introduced|new)\b.*Python))"
)
RUNTIMES = {
    symbols.PYTHON: r"C?[Pp]ython|standard library|stdlib",
    symbols.NODE: r"Node(?:\.?js)?\b",
    symbols.JAVASCRIPT: r"JavaScript|ECMAScript|\bJS\b|\bES20\d\d",
}
OWN = pattern(r"(?i)\b(?:our|my|new|own|custom|local|mocked|fake|internal)(?: \w+)? $")
NOT_CODE = pattern(r"(?i)\.(?:js|com|org|io|net|dev|ai|g|e|rs|go|rb)$")


class Thing(NamedTuple):
    symbol: str
    parameter: str | None
    start: int
    end: int


def with_backticks(text: str) -> str:
    """Dotted names, and names that the words around show to be code, as if the author had marked them."""

    def marked(found: re.Match[str]) -> str:
        is_file = found["dotted"] and (words.FILE.search(found[0]) or NOT_CODE.search(found[0]))
        is_module = found["word"] and ("_" in found[0] or found[0] in symbols.PYTHON_MODULES)
        return f"`{found[0]}`" if (found["dotted"] and not is_file) or is_module else found[0]

    return UNQUOTED.sub(marked, text) if re.search(r"\w[._][A-Za-z]|Python", text) else text


def things_in(text: str) -> Iterator[Thing]:
    for found in THINGS.finditer(text) if "`" in text else ():
        symbol = (found["symbol"] or found["owner"] or found["alone"]).replace("#", ".")
        is_file = words.FILE.search(symbol) and not re.search(r"[A-Z(]", found[0])
        if not is_file and not OWN.search(text[: found.start()]):
            yield Thing(symbol, found["parameter"] or found["own"], *found.span())


def _root(symbol: str) -> str:
    return symbol.removeprefix("node:").partition(".")[0].removesuffix("()")


def is_built_in(symbol: str) -> bool:
    root = _root(symbol)
    return any(
        root in names
        for names in (symbols.PYTHON_MODULES, symbols.PYTHON_BUILTINS, symbols.NODE_MODULES, symbols.JAVASCRIPT_GLOBALS)
    )


def owns(package: Mention, symbol: str) -> bool:
    distribution = loose_name(symbols.distribution_of(symbol))
    return distribution == package.key or distribution in package.key.split("-")


def api_claim(scene: Scene, kind: ClaimType, thing: Thing, *, doubt: str | None = None, **parts: Any) -> Claim | None:
    """The claim with its library and version. None if nothing shows the symbol to be from outside."""
    symbol, text = thing.symbol, scene.text
    root, is_dotted = _root(symbol), "." in symbol
    runtime = next((name for name, cue in RUNTIMES.items() if re.search(cue, re.sub("`[^`]*`", "", text))), None)
    package = _package(scene, symbol)
    if package and is_built_in(symbol) and is_dotted and not owns(package, symbol):
        package = None
    parts = {"symbol": symbol, "parameter": thing.parameter} | parts
    if package:
        is_instance = is_dotted and root.islower() and len(root) > 2 and not owns(package, symbol)
        if is_instance or (package.inherited and not owns(package, symbol)):
            doubt = doubt or f"{symbol} may not be {package.name}'s."
        return scene.claim(kind, package, {"doubt": doubt}, **parts)
    if runtime and (is_built_in(symbol) or not is_dotted or root[0].isupper()):
        said = re.search(rf"(?:{RUNTIMES[runtime]}) v?({NUMBER}\+?)", text)
        version = said and said[1] and (">=" * said[1].endswith("+") + said[1].rstrip("+"))
        doubt = doubt or (None if is_built_in(symbol) else f"{symbol} may not be {runtime}'s own.")
        return scene.claim(kind, None, {"doubt": doubt}, **{"subject": runtime, "version": version} | parts)
    if not is_dotted or not (
        is_built_in(symbol)
        or root in symbols.ABBREVIATIONS | symbols.DISTRIBUTIONS
        or (root.islower() and may_name_package(root, in_code=True))
    ):
        return None
    if (
        is_built_in(symbol)
        and kind not in ("parameter_exists", "parameter_default")
        and not scene.story.hints
        and root not in symbols.JAVASCRIPT_GLOBALS
    ):
        doubt = doubt or f"{root} may be a variable, or another language's module."
    loose = next((m.version for m in scene.mentions if m.version and (not m.name or m.name == symbol)), None)
    return scene.claim(
        kind, None, {"doubt": doubt, "naming": Naming.GUESS}, **{"version": loose, "subject": runtime} | parts
    )


def _package(scene: Scene, symbol: str) -> Mention | None:
    """The package that the sentence, else the text around it, names for this symbol."""
    named = [
        m
        for m in scene.asserted
        if m.name != symbol and "." not in (m.name or "").removesuffix(".js") and m.role != "old"
    ]
    is_qualified = "." in symbol and _root(symbol).islower()
    possessive = re.search(rf"\b([A-Za-z][\w-]+)'s (?:\w+ )?`?{re.escape(symbol)}", scene.text) or re.match(
        r"(?:In|With) ([A-Za-z][\w-]+), ", scene.text
    )
    if possessive and may_name_package(possessive[1]) and not named:
        named = [Mention(possessive[1], None, 0, 0)]
    if own := [m for m in named if owns(m, symbol)]:
        return _with_version(scene, own[-1])
    is_other_package = is_qualified and (
        _root(symbol) in symbols.ABBREVIATIONS | symbols.DISTRIBUTIONS
        or (len(_root(symbol)) > 2 and not words.is_noun(_root(symbol)))
    )
    if named and not is_other_package:
        several = len({m.key for m in named}) > 1
        return replace(
            _with_version(scene, named[0]), doubt="The sentence names several packages." if several else named[0].doubt
        )
    topic = scene.topic()
    if topic and (owns(topic, symbol) or (topic.version and not is_qualified and symbol[0].isupper() and not named)):
        return topic
    known = scene.story.known.get(loose_name(symbols.distribution_of(symbol))) if is_qualified else None
    return known and _with_version(scene, replace(known, version=None))


def _with_version(scene: Scene, package: Mention) -> Mention:
    if package.version:
        return package
    versions = list(scene.story.versions.get(package.key, ()))
    moved_to = [version for version in versions if (package.key, version) in scene.story.bumps]
    if len(moved_to or versions) != 1:
        return package
    # A text about an upgrade speaks of the old version too.
    doubt = (
        "The text names several versions of the package."
        if len(versions) > 1 and re.search(r"\b(?:old|was|had|before|previous)", scene.text)
        else package.doubt
    )
    return replace(package, version=(moved_to or versions)[0], doubt=doubt)

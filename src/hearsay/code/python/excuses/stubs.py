"""What a stub may leave out though the code has it."""

import builtins
import importlib
import re
import sys
from collections.abc import Sequence

from hearsay.code.python.resolve.names import GENERAL_MODULES
from hearsay.code.python.resolve.places import Place
from hearsay.code.python.surface import typeshed
from hearsay.code.python.surface.facts import Definition

STAR_IMPORT = re.compile(r"(?m)^from (\w+) import \*")
FILLED_IN_LATER = ("ast", "_ast")  # their objects may be made bare, and given their fields afterwards
BACKPORTS = "typing_extensions"  # it is among Python's stubs, but has releases of its own
PLATFORM_MODULES = ("os", "socket", "signal", "errno", "termios", "fcntl", "resource", "select", "mmap", "locale")


def may_omit(place: Place, name: str, *, is_older: bool) -> bool:
    """`is_older` says that the project's Python is older than the stubs describe."""
    if name.startswith("_") or place.module == BACKPORTS:
        return True
    if not place.is_standard:
        return False
    if declared := (place.definition or place.file).members.get(name):  # for other versions of Python
        return is_older and not all(each.since for each in declared)
    return is_older or is_undocumented(place, name)


def is_undocumented(place: Place, name: str) -> bool:
    if place.module in GENERAL_MODULES and place.definition:
        return hasattr(getattr(builtins, place.title, None), name)
    # Modules are attributes of those that import them, and constants differ from one platform to the next.
    if not place.definition and (typeshed.lifetime(name) or (name.isupper() and place.module in PLATFORM_MODULES)):
        return True
    if not place.definition and _is_compiled_in(place.module, name):
        return True
    source = typeshed.own_source(place.module)
    starred = STAR_IMPORT.findall(source) if not place.definition else []
    return _defines(source, name) or any(
        _is_compiled_in(module, name) or _defines(typeshed.own_source(module), name) for module in set(starred)
    )


def _defines(source: str, name: str) -> bool:
    word = re.escape(name)
    defined = rf"(?:def|class|as) {word}\b|import (?:[^\n]|(?<=\\)\n)*\b{word}\b|[\"']{word}[\"']"
    assigned = rf"\b{word}\s*(?:=[^=]|[,)]\s*(?:\n|\w+[,)]|=))"
    return name in source and bool(re.search(f"{defined}|{assigned}", source))


def _is_compiled_in(module: str, name: str) -> bool:
    """One of this interpreter's own modules that has no source can only be asked."""
    if module not in sys.stdlib_module_names or typeshed.own_source(module):
        return False
    try:
        return hasattr(importlib.import_module(module), name)
    except ImportError:
        return False


def may_omit_keyword(function: Place, keyword: str, *, is_older: bool) -> bool:
    is_newer = any(each.since and keyword in (p.name for p in each.parameters) for each in _declarations_of(function))
    if function.module == BACKPORTS:
        return True
    if keyword.startswith("_") or not function.is_standard:
        return keyword.startswith("_")
    return (is_older and not is_newer) or (not is_newer and _really_takes(function, keyword))


def _really_takes(function: Place, keyword: str) -> bool:
    """By this interpreter's own copy. A stub may spell a constructor's parameters as it likes, or leave some out."""
    owner, word = function.owner.title if function.owner else "", re.escape(keyword)
    if function.module == "builtins":
        return bool(re.search(rf"\b{word}\b", getattr(getattr(builtins, owner, None), "__text_signature__", "") or ""))
    name = "__(?:new|init)__" if function.title in ("__new__", "__init__") else function.title
    inside = rf"class {owner}\b(?:(?!\nclass )[\s\S])*?" if owner else r"\n"
    return bool(re.search(rf"{inside}def {name}\([^)]*[,(]\s*{word}\s*[=,)]", typeshed.own_source(function.module)))


def is_own_import(place: Place) -> bool:
    """Whether it was reached through what a stub imports for itself, which the real module may bind otherwise."""
    via = place.via
    is_import = via and via.is_standard and via.definition and via.definition.quote.text.startswith("import ")
    return bool(is_import and via and via.definition and " as " not in via.definition.quote.text)


def is_optional(function: Place, missing: Sequence[str]) -> bool:
    """A stub may ask for what should be given, though the code can do without."""
    if function.module in FILLED_IN_LATER and function.title == "__init__":
        return bool(missing)
    if missing and _may_take_any_number(function):
        return True
    source = typeshed.own_source(function.module)
    return bool(missing) and all(re.search(rf"def {function.title}\([^)]*\b{name}=", source) for name in missing)


def _may_take_any_number(function: Place) -> bool:
    """Overloads for one, two and more arguments only spell out the types of `*args`."""
    overloads = _declarations_of(function)
    return len(overloads) > 2 and any(parameter.kind == "*" for each in overloads for parameter in each.parameters)


def _declarations_of(function: Place) -> Sequence[Definition]:
    """Its overloads, in every version of Python."""
    scope = function.owner.definition if function.owner and function.owner.definition else function.file
    return scope.members.get(function.title, [])

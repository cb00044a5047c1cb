"""Whether a call gives a function the number of arguments that it needs."""

from collections.abc import Sequence
from typing import NamedTuple

from hearsay.code.python.resolve.calls import RECORDS, implementations
from hearsay.code.python.resolve.names import Names
from hearsay.code.python.resolve.places import Found, Place
from hearsay.code.python.surface.facts import Parameter
from hearsay.model.text import counted, listed


class Fit(NamedTuple):
    function: Place
    problem: str  # empty if it fits
    left_out: tuple[Parameter, ...] = ()
    missing: tuple[str, ...] = ()


def fits(names: Names, found: Found, positional: int, keywords: Sequence[str]) -> list[Fit] | None:
    """For each function that may be the one called. None if any cannot be seen."""
    found = names.value(found)
    functions = [each for place in implementations(found) for each in _functions(names, place)]
    if found.unsure or not functions or None in functions:
        return None
    return [_fit(each, positional, keywords) for each in functions if each]


def _functions(names: Names, place: Place) -> Sequence[Place | None]:
    if place.kind == "function":
        # An alias in a class's body is bound, and one that was taken from an instance already is.
        is_alias = place.via and place.via.kind == "value" and (place.owner or place.via.owner)
        return [place if place.is_exact and not is_alias and not names.changing_decorator(place) else None]
    if place.kind != "class" or place.is_instance or not place.is_exact or place.wrapper:
        return [None]
    for each in names.lineage(place):
        own = each and each.definition
        if not each or not own or own.may_replace_init or names.beyond_declared(each, "__init__").unsure:
            return [None]
        if own.has_decorator(*RECORDS) or each.module in ("typing", "typing_extensions", "enum"):
            return [None]
    instance = place._replace(is_instance=True)
    initialiser, maker = names.in_class(instance, "__init__"), names.in_class(instance, "__new__")
    if initialiser.places and maker.places:
        return [None]
    chosen = implementations(initialiser if initialiser.places else maker)
    return [inner for each in chosen for inner in (_functions(names, each) if each.kind == "function" else [None])] or [
        None
    ]


def _fit(function: Place, positional: int, keywords: Sequence[str]) -> Fit:
    definition = function.definition
    assert definition
    through_instance = function.receiver and function.receiver.is_instance
    is_bound = function.owner and not definition.has_decorator("staticmethod")
    is_bound = is_bound and (through_instance or definition.has_decorator("classmethod"))
    parameters = (
        definition.parameters[1:]
        if is_bound and definition.parameters[:1] and definition.parameters[0].kind != "*"
        else definition.parameters
    )
    ordered = [each for each in parameters if each.kind in ("positional", "either")]
    if positional > len(ordered) and not any(each.kind == "*" for each in parameters):
        return Fit(function, f"takes at most {counted(len(ordered), 'positional argument')}, not {positional}")
    rest = [
        each
        for each in (*ordered[positional:], *(p for p in parameters if p.kind == "keyword"))
        if each.name not in keywords
    ]
    missing = [each.name for each in rest if each.default is None]
    # A misspelt keyword has its own finding.
    is_misspelt = (
        not {each.name for each in parameters}.issuperset(keywords)
        and parameters[-1:] != ()
        and parameters[-1].kind != "**"
    )
    if missing and not is_misspelt:
        return Fit(function, f"needs {listed([f'`{name}`' for name in missing])}", missing=tuple(missing))
    return Fit(function, "", tuple(each for each in rest if each.default))

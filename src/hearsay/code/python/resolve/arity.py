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


def fits(names: Names, found: Found, positional: int, keywords: Sequence[str]) -> tuple[list[Fit], bool]:
    """One for each function that may be the one called, and whether they are all, and are as they are written."""
    found = names.value(found)
    callees = [callee for place in implementations(found) for callee in _callees(names, place)]
    is_certain = not found.unsure and all(callee.function and callee.is_certain for callee in callees)
    return [_fit(callee.function, positional, keywords) for callee in callees if callee.function], is_certain


class _Callee(NamedTuple):
    function: Place | None
    is_certain: bool = False


def _callees(names: Names, place: Place, depth: int = 0) -> list[_Callee]:
    if place.kind == "function":
        # An alias in a class's body is bound, and one that was taken from an instance already is.
        is_alias = place.via and place.via.kind == "value" and (place.owner or place.via.owner)
        return [_Callee(place, place.is_exact and not is_alias and not names.changing_decorator(place))]
    if place.kind != "class" or place.wrapper or depth > 1:
        return [_Callee(None)]
    instance, lineage = place._replace(is_instance=True), names.lineage(place)
    if place.is_instance:
        functions, is_plain = names.in_class(instance, "__call__"), False
    elif any(map(_is_made_from_fields, lineage)):
        return [_Callee(None)]
    else:
        initialiser, maker = names.in_class(instance, "__init__"), names.in_class(instance, "__new__")
        functions = initialiser if initialiser.places else maker
        is_changed = any(_may_change_its_constructor(scope, names) for scope in lineage)
        is_plain = place.is_exact and not is_changed and not (initialiser.places and maker.places)
    callees = [callee for function in implementations(functions) for callee in _callees(names, function, depth + 1)]
    return [callee._replace(is_certain=callee.is_certain and is_plain) for callee in callees] or [_Callee(None)]


def _is_made_from_fields(scope: Place | None) -> bool:
    is_template = scope and scope.title in ("NamedTuple", "Enum")
    return bool(is_template or (scope and scope.definition and scope.definition.has_decorator(*RECORDS)))


def _may_change_its_constructor(scope: Place | None, names: Names) -> bool:
    if not scope or not scope.definition or scope.module in ("typing", "typing_extensions"):
        return True
    return scope.definition.may_replace_init or bool(names.beyond_declared(scope, "__init__").unsure)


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

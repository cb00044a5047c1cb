"""Names that are still there only to raise an error about their removal."""

import re
from typing import NamedTuple

from hearsay.code.python.resolve.calls import implementations
from hearsay.code.python.resolve.names import PROPERTIES, Names
from hearsay.code.python.resolve.places import Found, Place
from hearsay.code.python.surface.facts import Refusal


class Tombstone(NamedTuple):
    place: Place  # the function or module that raises
    refusal: Refusal


def on_reading(found: Found) -> Tombstone | None:
    """A property that only raises."""
    is_property = all(place.definition and place.definition.has_decorator(*PROPERTIES) for place in found.places)
    return _if_all_raise(found) if is_property else None


def on_calling(found: Found, names: Names) -> Tombstone | None:
    """A function, a class or an object whose call only raises."""
    if len(found.places) != 1 or found.places[0].kind == "function":
        return _if_all_raise(found)
    place = _behind_a_listed_name(found.places[0], names)
    if place.kind != "class" or place.is_standard:
        return None
    return _if_all_raise(names.in_class(place, "__call__" if place.is_instance else "__init__"))


def on_calling_any_member(owner: Found, names: Names) -> Tombstone | None:
    """A stand-in for something that is gone: it hands itself out under any name, and raises when it is called."""
    is_an_object = len(owner.places) == 1 and _behind_a_listed_name(owner.places[0], names).is_instance
    return on_calling(owner, names) if is_an_object else None


def advice_of(refusal: Refusal, name: str) -> str:
    """With the name in the one place that the message leaves open."""
    blanks = re.findall(r"\{\w*\}", refusal.message)
    return re.sub(r"\{\w*\}", name if len(blanks) == 1 else "…", refusal.message)


def _behind_a_listed_name(place: Place, names: Names) -> Place:
    if not place.definition or not place.definition.is_listed or not place.definition.target:
        return place
    made = names.evaluate(place.definition.target, place)
    return made.places[0] if len(made.places) == 1 else place


def _if_all_raise(found: Found) -> Tombstone | None:
    places = implementations(found) if found.places and not found.unsure else []
    refusals = [place.definition.refusal if place.definition else None for place in places]
    return Tombstone(places[0], refusals[0]) if refusals and refusals[0] and all(refusals) else None

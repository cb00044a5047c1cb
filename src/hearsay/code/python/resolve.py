"""Resolves dotted names through imports, re-exports and inheritance."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from hearsay.code.python import typeshed
from hearsay.code.python.facts import Definition, Module, Surface, Version
from hearsay.code.quote import Quote
from hearsay.model.findings import Proof

MAX_STEPS = 3000
PLAIN_BASES = ("object", "Generic", "Protocol", "ABC")
PLAIN_DECORATORS = set(
    """staticmethod classmethod abstractmethod overload final override no_type_check deprecated lru_cache cache
    contextmanager asynccontextmanager total_ordering runtime_checkable type_check_only disjoint_base unique
    dataclass""".split()
)


class NeedsPackageError(Exception):
    """A name leads into a package that has not been read."""


class Place(NamedTuple):
    """A module, or a definition in one."""

    module: str
    file: Module
    url: str  # of the archive; empty for typeshed
    definition: Definition | None = None
    owner: "Place | None" = None  # the class that defines it
    receiver: "Place | None" = None  # the class that it was reached through
    is_instance: bool = False
    via: "Place | None" = None  # the import or alias that led here

    def proof(self, quote: Quote | None = None) -> Proof | None:
        quote = quote or (self.definition.quote if self.definition else self.file.quote)
        if not quote or not quote.text:
            return None
        # No line in the link: it leads to typeshed's newest file, which may have moved on.
        return Proof(
            "artifact",
            self.url or f"{typeshed.URL}/{self.file.path}",
            quote.text,
            f"{quote.stub or self.file.path}:{quote.line}",
        )


class Found(NamedTuple):
    """What a name may be. With `unsure`, it may also be something that cannot be seen."""

    places: tuple[Place, ...] = ()
    unsure: str | None = None


def last_name(dotted: str) -> str:
    return dotted.removesuffix("()").rpartition(".")[2]


class Names:
    """`surfaces` are by top-level module; None marks one that cannot be had."""

    def __init__(self, surfaces: dict[str, Surface | None], python: Version | None = None) -> None:
        self.surfaces, self.python = surfaces, python
        self._modules: dict[str, Place | None] = {}
        self._open_questions: set[tuple[int, str]] = set()
        self._steps = 0

    def module(self, name: str) -> Place | None:
        if name not in self._modules:
            self._modules[name] = self._load(name)
        return self._modules[name]

    def _load(self, name: str) -> Place | None:
        top = name.partition(".")[0]
        if surface := self.surfaces.get(top):
            raw = surface.modules.get(name)
            return None if raw is None else Place(name, msgspec.json.decode(raw, type=Module), surface.url)
        if life := typeshed.lifetime(name):
            is_there = not self.python or life[0] <= self.python <= (life[1] or self.python)
            return Place(name, stub, "") if is_there and (stub := typeshed.stub(name)) else None
        if top not in self.surfaces and not self.python:
            raise NeedsPackageError(top)
        return None

    def absolute(self, dotted: str) -> Found:
        parts = dotted.split(".")
        for length in range(len(parts) - 1 or 1, 0, -1):
            if start := self.module(".".join(parts[:length])):
                return self.follow(Found((start,)), parts[length:])
        return Found(unsure=f"{parts[0]} could not be read")

    def evaluate(self, dotted: str, within: Place) -> Found:
        """A name as the code at `within` spells it."""
        first, *rest = re.findall(r"\(\)|[^.()]+", dotted) or ["?"]
        if not first.isidentifier():
            return Found(unsure="the code works it out at run time")
        here = Place(within.module, within.file, within.url)
        siblings = within.owner.definition.members if within.owner and within.owner.definition else {}
        if within.owner and within.definition and within.definition.kind == "value" and first in siblings:
            found = self.member(within.owner, first)
        elif not (found := self._in_module(here, first)).places and (builtins := self.module("builtins")):
            found = self._in_module(builtins, first)._replace(unsure=found.unsure)
        found = self.follow(found, rest)
        return found if found.places else Found(unsure=found.unsure or f"{dotted} could not be followed")

    def follow(self, found: Found, steps: Sequence[str]) -> Found:
        for step in steps:
            found = united([*(self.member(place, step) for place in found.places), Found(unsure=found.unsure)])
        return found

    def member(self, place: Place, name: str) -> Found:
        definition, question = place.definition, (id(place.definition or place.file), name)
        self._steps += 1
        if self._steps > MAX_STEPS or len(self._open_questions) > 60:
            return Found(unsure="the chain of names is too long")
        if question in self._open_questions:
            # A package that imports its own submodule, or two modules that import each other.
            inner = self.module(f"{place.module}.{name}") if not definition else None
            return Found((inner,) if inner else ())
        self._open_questions.add(question)
        try:
            if definition is None:
                return self._in_module(place, name)
            if definition.kind != "class" or (name == "()" and place.is_instance):
                return Found(unsure="it belongs to an object that is made at run time")
            return Found((place._replace(is_instance=True),)) if name == "()" else self.in_class(place, name)
        finally:
            self._open_questions.discard(question)

    def _in_module(self, place: Place, name: str) -> Found:
        found = [
            self._resolved(place._replace(definition=d, via=None))
            for d in self._current(place, place.file.members.get(name, ()))
        ]
        if not found and name.isidentifier():
            for star in place.file.stars:
                source = self.module(star)
                if source is None and not place.url:
                    continue  # a module of another Python version
                if source is None:
                    found.append(Found(unsure=f"{place.module} imports everything from {star}, which cannot be read"))
                elif source.file.exported is None or name in source.file.exported:
                    found.append(self.member(source, name))
            if inner := self.module(f"{place.module}.{name}"):
                found.append(Found((inner,)))
        result = united(found)
        if not result.places and (place.file.is_open or self._is_patched(place, last_name(place.module), name)):
            return Found(unsure=f"{place.module} is compiled, or makes names at run time")
        return Found(result.places) if result.places and name not in place.file.members else result

    def in_class(self, place: Place, name: str, after: Place | None = None) -> Found:
        """`after` gives super()'s view from that class."""
        lineage, unsure = list(self.lineage(place)), None
        start = next(
            (i + 1 for i, each in enumerate(lineage) if after and each and each.definition is after.definition), 0
        )
        for each in lineage[start:]:
            if each is None or each.definition is None:
                unsure = "one of its base classes cannot be read"
            elif definitions := self._current(each, each.definition.members.get(name, ())):
                own = [
                    self._resolved(each._replace(definition=d, owner=each, receiver=place, is_instance=False, via=None))
                    for d in definitions
                ]
                return united([*own, Found(unsure=unsure)])
        if name in ("__init__", "__new__"):
            return Found(unsure=unsure)
        return Found(unsure=unsure or next(filter(None, (self.why_open(each, name) for each in lineage if each)), None))

    def lineage(self, place: Place, depth: int = 0) -> Iterator[Place | None]:
        """The class and its bases, in the order in which Python searches them. None is one that cannot be read."""
        order: list[Place | None] = [place]
        for base in place.definition.bases if place.definition else ():
            if last_name(base) in PLAIN_BASES:
                continue
            found = self.evaluate(base, place._replace(owner=None))
            classes = [p for p in found.places if p.definition is not place.definition]
            is_plain = all(p.definition and p.definition.kind == "class" and not p.is_instance for p in classes)
            self._steps += 1
            if classes and is_plain and depth < 20 and self._steps < MAX_STEPS:
                order += [None] * bool(found.unsure or classes[1:]) + [
                    inner for p in classes for inner in self.lineage(p, depth + 1)
                ]
            else:
                order.append(None)
        for index, each in enumerate(order):
            if each is None or not any(later and later.definition is each.definition for later in order[index + 1 :]):
                yield each

    def why_open(self, place: Place, name: str) -> str | None:
        """Why a class may have a member that it does not declare."""
        definition = place.definition
        if definition is None:
            return None
        title = re.sub(r"(?s)class\s+(\w+).*", r"\1", definition.quote.text)
        if last_name(definition.metaclass or "type") not in ("type", "ABCMeta"):
            return f"{title} has a metaclass"
        if decorator := self.changing_decorator(place):
            return f"{title} is decorated with {decorator}"
        is_open = (definition.is_open and name != "__init__") or self._is_patched(place, title, name)
        return f"{title} makes attributes at run time" if is_open else None

    def changing_decorator(self, place: Place) -> str | None:
        """The first decorator that may make the thing other than it is written."""
        for decorator in place.definition.decorators if place.definition else ():
            if last_name(decorator) not in PLAIN_DECORATORS and not self._keeps_signature(decorator, place):
                return last_name(decorator)
        return None

    def _keeps_signature(self, decorator: str, place: Place) -> bool:
        is_called = decorator.endswith("()")
        found = self.evaluate(decorator.removesuffix("()"), place)
        for each in found.places:
            if each.definition and each.definition.kind == "class" and is_called:
                calls = self.in_class(each, "__call__").places
                if not calls or not all(c.definition and c.definition.keeps_signature == "itself" for c in calls):
                    return False
            elif not each.definition or each.definition.keeps_signature != ("when called" if is_called else "itself"):
                return False
        return not found.unsure

    def _resolved(self, place: Place) -> Found:
        """What an import or an alias stands for. Where that cannot be seen, the name itself is still there."""
        definition = place.definition
        if (
            not definition
            or definition.kind not in ("import", "value")
            or not definition.target
            or (id(definition), "") in self._open_questions
        ):
            return Found((place,))
        self._open_questions.add((id(definition), ""))
        try:
            found = (
                self.absolute(definition.target)
                if definition.kind == "import"
                else self.evaluate(definition.target, place)
            )
        finally:
            self._open_questions.discard((id(definition), ""))
        if (definition.kind == "value" and definition.target in ("None", "True", "False")) or not found.places:
            return Found((place,))
        return Found(tuple(each._replace(via=place) for each in found.places), found.unsure)

    def _current(self, place: Place, definitions: Sequence[Definition]) -> list[Definition]:
        python = self.python if not place.url else None
        return [d for d in definitions if not python or (d.since or python) <= python < (d.until or (99,))]

    def _is_patched(self, place: Place, owner: str, name: str) -> bool:
        surface = self.surfaces.get(place.module.partition(".")[0])
        return bool(surface and {f"{owner}.{name}", f"{owner}.*"} & surface.patched)


def united(found: Sequence[Found]) -> Found:
    places = {(id(place.definition or place.file), place.is_instance): place for each in found for place in each.places}
    return Found(tuple(places.values()), next((each.unsure for each in found if each.unsure), None))

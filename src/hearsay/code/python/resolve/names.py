"""Resolves names through imports, re-exports, inheritance, calls and annotations."""

import re
from collections.abc import Callable, Iterator, Sequence

from hearsay.code.model import ASYNC_WITH, AWAIT, CALL, ELEMENT, FIELD, INSTANCE, ITEM, SUBCLASS, WITH
from hearsay.code.python.resolve.places import Found, Place, united
from hearsay.code.python.surface import typeshed
from hearsay.code.python.surface.distribution import Distribution
from hearsay.code.python.surface.facts import UNKNOWN, Decorator, Definition, Made, Version, Wrapping, last_name
from hearsay.code.python.syntax import AWAITABLE, CONTEXT, ELEMENTS, VALUES, YIELDING, steps_of

MAX_STEPS = 6000
PLAIN_BASES = ("object", "Generic", "Protocol", "ABC")
PLAIN_DECORATORS = set(
    """staticmethod classmethod abstractmethod overload final override no_type_check deprecated lru_cache cache
    contextmanager asynccontextmanager total_ordering runtime_checkable type_check_only disjoint_base unique
    dataclass""".split()
)
PROPERTIES = ("property", "cached_property")
# Their classes stand for anything that looks like them, or are no library's matter.
GENERAL_MODULES = ("typing", "typing_extensions", "builtins", "_typeshed", "types", "numbers", "_collections_abc")
CONTAINER = re.compile(rf"(.*?)({re.escape(ELEMENTS)}|{re.escape(VALUES)})([\w.]+)\)(.*)")
PLAIN_VALUES = ("str", "bytes", "list")
AT_RUN_TIME = Found(unsure="it belongs to an object that is made at run time")
# The release that has a module, given the one that asks for it.
Provider = Callable[[str, Distribution | None], Distribution | None]


class Names:
    def __init__(self, provider: Provider, standard: Distribution, python: Version | None = None) -> None:
        self._provider, self._standard, self.python = provider, standard, python
        self._modules: dict[str, Place | None] = {}
        self._lineages: dict[int, list[Place | None]] = {}
        self._open_questions: set[tuple[int, str]] = set()
        self._reached: dict[tuple[str, tuple[str, ...]], Found] = {}
        self._steps = 0

    def start_anew(self) -> None:
        """Each question has its own allowance of steps."""
        self._steps = 0

    def module(self, name: str, asking: Distribution | None = None) -> Place | None:
        if not self._modules.get(name):
            self._modules[name] = self._load(name, asking)
        return self._modules[name]

    def _load(self, name: str, asking: Distribution | None) -> Place | None:
        life = typeshed.lifetime(name)
        # A library may well run on a newer Python than the project's lowest.
        is_there = life and (not self.python or life[0] <= self.python <= (life[1] or self.python))
        release = self._standard if is_there else None if asking is self._standard else self._provider(name, asking)
        file = release.module(name) if release else None
        return Place(name, file, release) if release and file else None

    def reach(self, module: str, steps: tuple[str, ...]) -> Found:
        """What a program gets by these steps from its import of a module."""
        if (module, steps) not in self._reached:
            if steps:
                found = self.follow(self.reach(module, steps[:-1]), steps[-1:])
            else:
                found = Found((place,)) if (place := self.module(module)) else self.absolute(module)
            self._reached[module, steps] = found
        return self._reached[module, steps]

    def scopes_of(self, place: Place) -> list[Place]:
        """A module itself, or a class with those of its bases that can be read."""
        return [scope for scope in self.lineage(place) if scope] if place.definition else [place]

    def absolute(self, chain: str, asking: Distribution | None = None) -> Found:
        parts = chain.split(".")
        for length in range(len(parts) - 1 or 1, 0, -1):
            if start := self.module(".".join(parts[:length]), asking):
                return self.follow(Found((start,)), parts[length:])
        return Found(unsure=f"{parts[0]} could not be read")

    def evaluate(self, chain: str, within: Place) -> Found:
        """A chain as the code at `within` spells it."""
        if container := CONTAINER.fullmatch(chain):
            return self._container(*container.groups(), within=within)
        first, *rest = steps_of(chain)
        siblings = within.owner.definition.members if within.owner and within.owner.definition else {}
        if not first.isidentifier():
            return Found(unsure="the code works it out at run time")
        if first in ("self", "cls") and within.receiver:
            found = Found((within.receiver._replace(is_instance=first == "self", via=None),))
        elif within.owner and within.definition and within.definition.target == chain and first in siblings:
            found = self.member(within.owner._replace(is_instance=False), first)
        else:
            found = self.member(Place(within.module, within.file, within.release), first)
            if not found.places and (builtins := self.module("builtins")):
                found = self._in_module(builtins, first)._replace(unsure=found.unsure)
        found = self.follow(found, rest)
        return (
            found
            if found.places and not found.unsure
            else Found(found.places, found.unsure or f"{chain} could not be followed")
        )

    def _container(self, chain: str, kind: str, held: str, rest: str, *, within: Place) -> Found:
        """One of Python's own containers, as an annotation describes it, and the steps that follow."""
        found = self.evaluate(chain, within)
        if len(found.places) == 1 and found.places[0].is_standard:
            element = self.evaluate(held + INSTANCE, within)
            contents = dict.fromkeys([ITEM, ELEMENT] if kind == ELEMENTS else [ITEM], element)
            found = Found((found.places[0]._replace(contents=contents),))
        return self.follow(found, steps_of(rest) if rest else ())

    def follow(self, found: Found, steps: Sequence[str]) -> Found:
        for step in steps:
            found = self.value(found)
            # Overloads say what a call gives, whatever decorates the function itself.
            overloads = [
                p for p in found.places if step == CALL and p.definition and p.definition.has_decorator("overload")
            ]
            found = found._replace(places=tuple(overloads)) if overloads else found
            each = [self.member(place, step) for place in found.places]
            found = united([*each, Found(unsure=found.unsure)] if found.unsure else each)
        return found

    def value(self, found: Found) -> Found:
        """What reading each gives: for a property or an annotated variable, an instance."""
        if not any(place.definition and (place.definition.gives or place.kind == "function") for place in found.places):
            return found
        return united([*map(self._value, found.places), Found(unsure=found.unsure)])

    def _value(self, place: Place) -> Found:
        definition = place.definition
        if definition and definition.kind == "value" and definition.gives:
            is_assigned = definition.target and definition.target.endswith(CALL)
            given = self._given(place, [*definition.gives, *([definition.target or ""] if is_assigned else [])])
            return self._unless_descriptor(given) if place.owner else given
        if definition and definition.kind == "function" and definition.has_decorator("setter", "deleter"):
            return Found()
        if definition and definition.kind == "function" and definition.has_decorator(*PROPERTIES):
            is_plain = place.receiver and place.receiver.is_instance and not self.changing_decorator(place, *PROPERTIES)
            return self._given(place, definition.gives or [UNKNOWN]) if is_plain else AT_RUN_TIME
        return Found((place,))

    def _given(self, place: Place, chains: Sequence[str]) -> Found:
        question = (id(place.definition), CALL)
        if question in self._open_questions or len(self._open_questions) > 60:
            return AT_RUN_TIME
        self._open_questions.add(question)
        try:
            found = [(chain, self.value(self.evaluate(chain, place))) for chain in chains]
        finally:
            self._open_questions.discard(question)
        return united(
            own._replace(
                places=tuple(p._replace(is_exact=p.is_exact and chain == "self", via=None) for p in own.places)
            )
            for chain, own in found
        )

    def _unless_descriptor(self, found: Found) -> Found:
        for place in found.places:
            if place.is_instance and any(not c or "__get__" in _members(c) for c in self.lineage(place)):
                return AT_RUN_TIME
        return found

    def member(self, place: Place, step: str) -> Found:
        question = (id(place.definition or place.file), step)
        self._steps += 1
        if self._steps > MAX_STEPS or len(self._open_questions) > 60:
            return Found(unsure="the chain of names is too long")
        if step[0] == "(":
            return self._step(place, step)
        if question in self._open_questions:
            # A package that imports its own submodule, or two modules that import each other.
            inner = self.module(f"{place.module}.{step}", place.release) if not place.definition else None
            return Found((inner,) if inner else ()) if not place.definition else AT_RUN_TIME
        if place.wrapper or place.kind not in ("module", "class"):
            return AT_RUN_TIME
        self._open_questions.add(question)
        try:
            return self.in_class(place, step) if place.definition else self._in_module(place, step)
        finally:
            self._open_questions.discard(question)

    def _step(self, place: Place, step: str) -> Found:
        is_class = place.kind == "class" and not place.is_instance
        if step in (AWAITABLE, CONTEXT, YIELDING):
            return AT_RUN_TIME if place.wrapper else Found((place._replace(wrapper=step),))
        if step == FIELD:
            return self._unless_descriptor(Found((place,)))
        if place.wrapper:
            opens = {AWAITABLE: (AWAIT,), CONTEXT: (WITH, ASYNC_WITH), YIELDING: (ELEMENT,)}[place.wrapper]
            return Found((place._replace(wrapper=""),)) if step in opens else AT_RUN_TIME
        if place.contents and step in place.contents:
            return place.contents[step]
        if is_class and step in (CALL, INSTANCE):
            return self._instance_of(place, step)
        if is_class and (
            step == SUBCLASS or (step == ITEM and not any(c and c.title == "Enum" for c in self.lineage(place)))
        ):
            return Found((place,))
        if place.kind == "function" and step == CALL:
            return self._result(place)
        if place.is_instance and step == CALL:
            return self.follow(Found((place,)), ["__call__", CALL])
        if place.is_instance and step in (WITH, ASYNC_WITH):
            return self.follow(Found((place,)), ["__enter__", CALL] if step == WITH else ["__aenter__", CALL, AWAIT])
        return AT_RUN_TIME

    def _instance_of(self, place: Place, step: str) -> Found:
        """Where the object may be of some other class, what this one declares still holds, but nothing is absent."""
        lineage = self.lineage(place)
        if place.title in ("Any", "object", "type") or _is_a_dictionary(lineage):
            return AT_RUN_TIME
        # __new__ may choose a subclass, and a metaclass anything at all.
        chooses = any(scope and not scope.is_standard and "__new__" in _members(scope) for scope in lineage)
        instance = place._replace(is_instance=True, is_exact=place.is_exact and step == CALL and not chooses)
        is_made_by_a_metaclass = step == CALL and any(
            scope and self.metaclass_has(scope, "__call__") for scope in lineage
        )
        is_general = place.module in GENERAL_MODULES and place.title not in PLAIN_VALUES
        # An annotation that names a descriptor usually means the value that it gives.
        is_descriptor = any(scope and "__get__" in _members(scope) for scope in lineage)
        is_only_annotated = step == INSTANCE and (is_descriptor or _is_interface(place, lineage))
        is_loose = is_general or is_made_by_a_metaclass or is_only_annotated
        return Found((instance,), AT_RUN_TIME.unsure if is_loose else None)

    def _result(self, place: Place) -> Found:
        definition = place.definition
        assert definition
        if definition.returned:
            return Found((place._replace(definition=definition.returned),))
        typed = [each for each in definition.stubs if each.kind == "function" and each.gives]
        if not typed and any(not each or not each.keeps_result for each in self.wrappings(place).values()):
            return AT_RUN_TIME
        chains = [chain for each in typed or [definition] for chain in each.gives or [UNKNOWN]]
        if definition.has_decorator("contextmanager", "asynccontextmanager"):
            chains = [chain.replace(YIELDING, CONTEXT) if YIELDING in chain else UNKNOWN for chain in chains]
        elif definition.is_async:
            chains = [chain + AWAITABLE for chain in chains]
        found = self._given(place, list(dict.fromkeys(chains)))
        if chains == [f"self{AWAITABLE}"] and place.receiver:
            return Found((place.receiver._replace(is_instance=True, wrapper=AWAITABLE),))
        return found

    def _in_module(self, place: Place, name: str) -> Found:
        own = self.current(place, place.file.members.get(name, ()))
        found = [self._resolved(place._replace(definition=each, via=None)) for each in own]
        is_package = "__init__." in place.file.path or "." not in place.file.path
        # Importing a submodule binds its name over whatever had it, and the other way round.
        if is_package and all(each.kind == "value" for each in own):
            inner = self.module(f"{place.module}.{name}", place.release)
            found += [Found((inner,))] if inner else []
        for star in (
            place.file.stars if name.isidentifier() and (not own or own[0].quote.stub or own[0].kind == "value") else ()
        ):
            source = self.module(star, place.release)
            if source is None and not place.is_standard:  # else it is a module of another Python version
                found.append(Found(unsure=f"{place.module} imports everything from {star}, which cannot be read"))
            elif source and (source.file.exported is None or name in source.file.exported):
                if (starred := self.member(source, name)).places or not found:
                    found.append(
                        starred
                        if starred.places or starred.openness != "anything" or source.file.quote
                        else starred._replace(openness="generated")
                    )
        result = united(found)
        if result.places:
            return result if own else Found(result.places)
        hooks = self._hooks(place) if name != "__getattr__" else Found()
        return united([result, self._made(place, place.file.made, name), self._served(hooks, name)])

    def _hooks(self, module: Place) -> Found:
        own = self.current(module, module.file.members.get("__getattr__", ()))
        return united(self._resolved(module._replace(definition=each)) for each in own)

    def _served(self, hooks: Found, name: str, depth: int = 0) -> Found:
        found = [Found(unsure=hooks.unsure)]
        for hook in hooks.places:
            made = hook.definition.made if hook.definition and hook.kind == "function" and depth < 4 else None
            found.append(self._made(hook, made or Made(openness="anything"), name))
            found += (
                self._served(self.evaluate(each, hook), name, depth + 1) for each in (made.delegates if made else ())
            )
        return united(found)

    def _made(self, place: Place, made: Made, name: str) -> Found:
        if name in made.listed and (quote := place.definition.quote if place.definition else place.file.quote):
            listed = Definition(kind="value", quote=quote, deprecation=made.warnings.get(name), is_listed=True)
            listed.target = made.values.get(name)
            return Found((place._replace(definition=listed, is_instance=False),))
        if not made.openness:
            return Found()
        title = place.owner.title if place.owner else place.title if place.kind == "class" else place.module
        return Found((), f"{title} is compiled, or makes names at run time", made.openness)

    def in_class(self, place: Place, name: str, after: Place | None = None) -> Found:
        """`after` gives super()'s view from that class."""
        lineage, unsure = self.lineage(place), None
        start = next((i + 1 for i, c in enumerate(lineage) if after and c and c.definition is after.definition), 0)
        for each in lineage[start:]:
            if each is None:
                unsure = "one of its base classes cannot be read"
            elif definitions := self.current(each, _members(each).get(name, ())):
                inside = each._replace(owner=each, receiver=place, is_instance=False, via=None)
                own = united(
                    [*(self._resolved(inside._replace(definition=d)) for d in definitions), Found(unsure=unsure)]
                )
                return self._unless_unseen(own, inside._replace(definition=definitions[0]))
        if unsure or name in ("__init__", "__new__"):
            return Found(unsure=unsure)
        found = [self.beyond_declared(each, name) for each in lineage if each]
        if place.is_instance:
            for each in filter(None, lineage):
                hooks = [d for hook in ("__getattr__", "__getattribute__") for d in _members(each).get(hook, ())]
                found.append(self._served(Found(tuple(each._replace(definition=d, owner=each) for d in hooks)), name))
                # A stub declares __setattr__ to say that any attribute may be set.
                found += [AT_RUN_TIME for d in _members(each).get("__setattr__", ()) if d.quote.stub]
        else:
            found += [self.metaclass_has(each, name) or Found() for each in lineage if each]
            found += [
                self._served(hook, name)
                for each in lineage
                if each and (hook := self.metaclass_has(each, "__getattr__"))
            ]
            builtin = self.absolute("abc.ABCMeta").places
            found += [Found(self.in_class(each._replace(is_instance=True), name).places) for each in builtin]
        return united(found)

    def _unless_unseen(self, found: Found, declared: Place) -> Found:
        """A descriptor is there, but reading it gives something else."""
        if any(each.is_instance for each in found.places) and self._unless_descriptor(found) is AT_RUN_TIME:
            return Found((declared,), AT_RUN_TIME.unsure)
        return found

    def metaclass_has(self, place: Place, name: str) -> Found | None:
        """What the class's own metaclass has under a name, if it has or may have anything."""
        chain = place.definition.metaclass if place.definition else None
        if not chain or last_name(chain) in ("type", "ABCMeta"):
            return None
        found = self.evaluate(chain, place._replace(owner=None))
        if found.unsure or any(each.kind != "class" or None in self.lineage(each) for each in found.places):
            return AT_RUN_TIME
        owners = [c for each in found.places for c in self.lineage(each) if c and c.module not in ("builtins", "abc")]
        # The class is its metaclass's instance, so a method comes bound.
        own = [
            c._replace(definition=d, owner=c, receiver=c._replace(is_instance=True))
            for c in owners
            for d in _members(c).get(name, ())
        ]
        # An enum's call gives one of its members.
        return Found(tuple(own)) if own and not (name == "__call__" and own[0].module == "enum") else None

    def lineage(self, place: Place) -> list[Place | None]:
        """The class and its bases, in the order in which Python searches them. None is one that cannot be read."""
        key = id(place.definition)
        if key not in self._lineages:
            self._lineages[key] = [place, None]  # for a class that leads back to itself
            outer, self._open_questions = self._open_questions, set()
            try:
                self._lineages[key] = list(
                    self._linearised(place._replace(is_instance=False, wrapper="", is_exact=True))
                )
            finally:
                self._open_questions = outer
        return self._lineages[key]

    def _linearised(self, place: Place) -> Iterator[Place | None]:
        order: list[Place | None] = [place]
        for base in place.definition.bases if place.definition else ():
            if not self._adds_nothing(base, place):
                found = self.evaluate(base, place._replace(owner=None, receiver=None))
                classes = [each for each in found.places if each.definition is not place.definition]
                if classes and all(
                    each.kind == "class" and not each.is_instance and each.title != "Any" for each in classes
                ):
                    order += [None] if found.unsure or classes[1:] else []
                    order += (inner for each in classes for inner in self.lineage(each))
                else:
                    order.append(None)
        for index, each in enumerate(order):
            if each is None or not any(later and later.definition is each.definition for later in order[index + 1 :]):
                yield each

    def _adds_nothing(self, base: str, subclass: Place) -> bool:
        """Libraries have classes named `Protocol` and `Generic` too."""
        if last_name(base) not in PLAIN_BASES or base == "object":
            return base == "object"
        found = self.evaluate(base.removesuffix(ITEM), subclass._replace(owner=None, receiver=None))
        return all(each.kind != "class" or each.module in (*GENERAL_MODULES, "abc") for each in found.places)

    def beyond_declared(self, place: Place, name: str) -> Found:
        """What one class may have that its body does not declare."""
        definition = place.definition
        if definition is None:
            return Found()
        found = [self._made(place, definition.made or Made(), name)] if name != "__init__" else []
        for hook in ("__new__", "__init__", "__prepare__", *(["__call__"] if name == "__init__" else [])):
            if (made := self.metaclass_has(place, hook)) and not (
                made.places and made.places[0].module == "enum" and name != "__init__"
            ):
                found.append(Found((), f"{place.title} has a metaclass", "generated" if made.places else "anything"))
        if decorator := self.changing_decorator(place):
            is_spelled = any(name in each.words for each in definition.decorators)
            found.append(
                Found((), f"{place.title} is decorated with {decorator}", "anything" if is_spelled else "generated")
            )
        return united(found)

    def changing_decorator(self, place: Place, *allowed: str) -> str | None:
        """The first decorator that may make the thing other than it is written."""
        changing = (each for each, does in self.wrappings(place).items() if not does or does.wraps)
        return next((name for each in changing if (name := last_name(each.chain)) not in allowed), None)

    def wrappings(self, place: Place) -> dict[Decorator, Wrapping | None]:
        """What each decorator does, leaving out those of Python's own that change nothing that is checked."""
        own = place.definition.decorators if place.definition else ()
        return {each: self._wrapping(each, place) for each in own if not self._is_plain(each, place)}

    def _is_plain(self, decorator: Decorator, place: Place) -> bool:
        name = last_name(decorator.chain)
        if name not in ("cache", "deprecated") or place.is_standard:
            return name in PLAIN_DECORATORS
        found = self.evaluate(decorator.chain.removesuffix(CALL), place._replace(owner=None)).places
        return name == "deprecated" or (bool(found) and all(each.is_standard for each in found))

    def _wrapping(self, decorator: Decorator, place: Place) -> Wrapping | None:
        if last_name(decorator.chain) in PROPERTIES:
            return None
        is_called = decorator.chain.endswith(CALL)
        found = self.evaluate(decorator.chain.removesuffix(CALL), place._replace(owner=None))
        places = [p for p in found.places if not (p.definition and p.definition.has_decorator("overload"))]
        if len(places) == 1 and places[0].kind == "class" and is_called:
            places, is_called = list(self.in_class(places[0], "__call__").places), False
        does = places[0].definition.wrapping if len(places) == 1 and places[0].definition and not found.unsure else None
        is_understood = does and does.is_factory == is_called and not (does.adds_names and place.kind == "class")
        return does if is_understood else None

    def _resolved(self, place: Place) -> Found:
        """What an import or an alias stands for. Where that cannot be seen, the name itself is still there."""
        definition = place.definition
        if not definition or definition.kind not in ("import", "value") or definition.gives:
            return Found((place,))
        question, found = (id(definition), ""), Found()
        if definition.target not in (None, "None", "True", "False") and question not in self._open_questions:
            self._open_questions.add(question)
            try:
                if definition.kind == "import":
                    found = self.absolute(definition.target or "", place.release)
                else:
                    found = self.evaluate(definition.target or "", place)
            finally:
                self._open_questions.discard(question)
        is_seen = any(each.kind not in ("import", "value") for each in found.places) and not found.unsure
        if definition.stubs and not is_seen:
            return Found(tuple(place._replace(definition=each) for each in definition.stubs))
        if not found.places:
            return Found((place,))
        # A variable may be given something else later, and a class's attribute by a subclass.
        may_change = definition.kind == "value"
        return found._replace(
            places=tuple(
                each._replace(
                    via=place, is_exact=each.is_exact and not (may_change and (each.is_instance or bool(place.owner)))
                )
                for each in found.places
            )
        )

    def current(self, place: Place, definitions: Sequence[Definition]) -> list[Definition]:
        python = self.python if place.is_standard else None
        return [d for d in definitions if not python or (d.since or python) <= python < (d.until or (99,))]


def _members(place: Place) -> dict[str, list[Definition]]:
    return place.definition.members if place.definition else {}


def _is_interface(place: Place, lineage: Sequence[Place | None]) -> bool:
    """Whether what is annotated with it need not derive from it."""
    bases = map(last_name, place.definition.bases if place.definition else ())
    is_abstract = any(each.has_decorator("abstractmethod") for own in _members(place).values() for each in own)
    return is_abstract or None in lineage or not {"Protocol", "ABC"}.isdisjoint(bases)


def _is_a_dictionary(lineage: Sequence[Place | None]) -> bool:
    return any(
        scope and scope.definition and "TypedDict" in map(last_name, scope.definition.bases) for scope in lineage
    )

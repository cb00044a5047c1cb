"""Resolves names and calls through typings: across files and packages, merged declarations and inheritance."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, Protocol

from hearsay.code.model import (
    ARGUMENT,
    AWAIT,
    CALL,
    DECLARED,
    DEFAULT,
    ELEMENT,
    INSTANCE,
    ITEM,
    NEW,
    PARAMETER,
    REQUIRED,
    SUBCLASS,
)
from hearsay.code.quote import Quote
from hearsay.code.typescript.surface.facts import CALLED, CONSTRUCTED, Declaration, Scope, Type
from hearsay.code.typescript.surface.package import Package, split
from hearsay.code.typescript.surface.typings import ANYTHING
from hearsay.model.findings import Proof
from hearsay.model.symbols import is_node_module

MAX_STEPS = 20_000
MAX_DEPTH = 60
# Types that no options are written as.
NOT_OPTIONS = set(
    "Buffer URL Date RegExp Error Function ArrayBuffer Uint8Array ArrayBufferView DataView AbortSignal Blob".split()
)


class Packages(Protocol):
    def package(self, name: str, asking: Package | None) -> Package | None: ...

    def several(self, names: Sequence[str], asking: Package | None) -> list[Package | None]:
        """Fetched side by side."""

    def is_pinned(self, package: Package) -> bool: ...

    def typings_for(self, name: str, asking: Package | None) -> Package | None:
        """Its twin under @types. For "node", Node's."""


class Where(NamedTuple):
    """The place in which a declaration's names are looked up."""

    package: Package
    path: str
    scope: Scope
    outer: "Where | None" = None
    generics: "Mapping[str, Bound]" = MappingProxyType({})
    is_module: bool = False
    ambient: str = ""  # the module that `declare module` names


class Bound(NamedTuple):
    """What a type parameter stands for: its argument or, with none, anything within its constraint."""

    types: Sequence[Type]
    where: Where
    receiver: "Shape | None" = None
    is_given: bool = False


class Entity(NamedTuple):
    """A declaration or, with none, a module."""

    where: Where
    declaration: Declaration | None = None
    is_instance: bool = False

    def proof(self, quote: Quote | None = None) -> Proof | None:
        first = (each for found in self.where.scope.exports.values() for each in found)
        quote = quote or next((each.quote for each in ([self.declaration] if self.declaration else first)), None)
        package = self.where.package
        location = f"{package.root}/{self.where.path}:{quote.line if quote else 1}"
        return Proof("artifact", package.url(), quote.text, location) if quote and quote.text else None


class Shape(NamedTuple):
    """All that a value may be. It is open if it may have members that none of its parts declares."""

    parts: tuple[Entity, ...] = ()
    is_open: bool = False
    is_unresolved: bool = False  # a type could not be found, as against one that allows anything
    has_primitives: bool = False
    awaited: "tuple[Shape, ...]" = ()
    elements: "tuple[Bound, ...]" = ()


class Lookup(NamedTuple):
    entities: tuple[Entity, ...] = ()
    is_open: bool = False
    is_declared: bool = False  # also where what it stands for cannot be followed


class Reached(NamedTuple):
    """Where some steps have led."""

    shape: Shape
    found: Lookup | None = None  # the declarations, if the last step was a name
    owner: Shape | None = None  # what that name is a member of


OPEN, UNRESOLVED = Shape(is_open=True), Shape(is_open=True, is_unresolved=True)
LOST = Lookup(is_open=True)
NO_EXPORTS = Scope()
MAX_NAMESAKES = 200


def joined(shapes: Iterable[Shape]) -> Shape:
    every = list(shapes)
    parts = {(id(p.declaration or p.where.scope), p.is_instance): p for each in every for p in each.parts}
    # One generic type with other arguments is kept once, so nothing is absent from what it gives.
    arguments = {
        (id(p.declaration), *map(id, p.where.generics.values())) for each in every for p in each.parts if p.declaration
    }
    is_merged = len(arguments) > len({key[0] for key in arguments})
    return Shape(
        tuple(_unbound(part) if is_merged else part for part in parts.values()),
        any(each.is_open for each in every),
        any(each.is_unresolved for each in every),
        any(each.has_primitives for each in every),
        tuple(inner for each in every for inner in each.awaited),
        tuple(element for each in every for element in each.elements),
    )


def _unbound(entity: Entity) -> Entity:
    generics = {name: bound._replace(is_given=False) for name, bound in entity.where.generics.items()}
    return entity._replace(where=entity.where._replace(generics=generics))


def _within(entity: Entity, arguments: Sequence[Bound] = ()) -> Where:
    """The place of a declaration's own types. Type parameters that are bound already stay so."""
    where, declared = entity.where, entity.declaration.generics if entity.declaration else {}
    if not declared:
        return where
    outside = where._replace(generics=dict.fromkeys(declared, Bound([Type("any")], where)) | dict(where.generics))
    open_ones = {name: Bound(constraint, outside) for name, constraint in declared.items()}
    kept = where.generics if entity.is_instance else {k: v for k, v in where.generics.items() if k not in declared}
    return where._replace(generics=open_ones | dict(kept) | dict(zip(declared, arguments, strict=False)))


def _gathered(found: Iterable[Lookup]) -> Lookup:
    every = list(found)
    entities = {id(e.declaration or e.where.scope): e for each in every for e in each.entities}
    return Lookup(tuple(entities.values()), any(e.is_open for e in every), any(e.is_declared for e in every))


class Types:
    def __init__(self, packages: Packages) -> None:
        self._packages = packages
        self._asking: set[tuple[int, str]] = set()
        self._names: dict[object, Lookup] = {}
        self._reached: dict[object, Reached] = {}
        self._steps = 0

    def start_anew(self) -> None:
        self._steps = 0

    def module(self, specifier: str, asking: Where | None = None, *, without: str = "require") -> tuple[Entity, ...]:
        package = asking.package if asking else None
        if asking and package and specifier[:1] in ".#":
            targets = (
                [posixpath.join(posixpath.dirname(asking.path), specifier)]
                if specifier[0] == "."
                else package.targets(specifier)
            )
            return self._file(package, next(filter(None, map(package.typings_file, targets)), None))
        declaring = package.layout.ambient.get(specifier, ()) if package else ()
        # In a file that is a module itself, `declare module` only adds to another.
        if package and declaring and not any(package.typings(path).is_module for path in declaring):
            return self._ambient(package, specifier)
        if is_node_module(specifier):
            node = self._packages.typings_for("node", package)
            bare = specifier.removeprefix("node:")
            return (*self._ambient(node, bare), *self._ambient(node, f"node:{bare}")) if node else ()
        name, subpath = split(specifier)
        for find in (self._packages.package, self._packages.typings_for):
            if found := find(name, package):
                path = found.typings_at(subpath, without=without)
                if entities := self._file(found, path) + self._ambient(found, specifier):
                    return entities
        return ()

    def globals_of(self, name: str) -> tuple[Entity, ...]:
        """An empty module that stands for the globals of "node", or of the language as "typescript" declares them."""
        package = self._packages.typings_for(name, None) if name == "node" else self._packages.package(name, None)
        return (Entity(Where(package, "", NO_EXPORTS, is_module=True)),) if package else ()

    def _file(self, package: Package, path: str | None) -> tuple[Entity, ...]:
        if not path or not (typings := package.typings(path)).is_module:
            return ()
        return (Entity(Where(package, path, typings.scope, is_module=True)),)

    def _ambient(self, package: Package, specifier: str) -> tuple[Entity, ...]:
        return tuple(
            Entity(
                Where(
                    package,
                    path,
                    scope,
                    Where(package, path, package.typings(path).scope),
                    is_module=True,
                    ambient=specifier,
                )
            )
            for path in package.layout.ambient.get(specifier, ())
            for scope in package.typings(path).modules.get(specifier, ())
        )

    def _additions(self, module: Where) -> Iterator[Where]:
        """What other files of the package add to a module with `declare module`."""
        package = module.package
        for path in package.additions_to(module.path) if module.is_module and not module.ambient else ():
            typings = package.typings(path)
            for specifier, scopes in typings.modules.items():
                target = posixpath.join(posixpath.dirname(path), specifier)
                if specifier[:1] == "." and package.typings_file(target) == module.path:
                    yield from (
                        Where(package, path, scope, Where(package, path, typings.scope), ambient=specifier)
                        for scope in scopes
                    )

    def _is_spent(self) -> bool:
        self._steps += 1
        return self._steps > MAX_STEPS or len(self._asking) > MAX_DEPTH

    def exported(self, module: Where, name: str) -> Lookup:
        """Of a module or a namespace."""
        question = (id(module.scope), name)
        if question in self._asking:
            return Lookup()
        if self._is_spent():
            return LOST
        self._asking.add(question)
        try:
            found = [self._entities(own.scope.exports.get(name, ()), own) for own in (module, *self._additions(module))]
            if module.scope.assigned:
                found.append(self.member(self.value(self.named(module.scope.assigned, module)), name))
            if name != "default" and not any(each.is_declared for each in found):
                for star in module.scope.stars:
                    sources = self.module(star, module)
                    found += [self.exported(each.where, name) for each in sources] if sources else [LOST]
                    if any(each.is_declared for each in found):
                        break
            unread = module.scope.unread.split()
            return _gathered([*found, Lookup(is_open=name in unread or ANYTHING in unread)])
        finally:
            self._asking.discard(question)

    def _entities(self, declarations: Sequence[Declaration], where: Where) -> Lookup:
        found = [Lookup(is_declared=bool(declarations))]
        for each in declarations:
            question = (id(each), "import")
            if each.kind != "import":
                found.append(Lookup((Entity(where, each),)))
            elif question in self._asking or self._is_spent():
                found.append(LOST)
            else:
                self._asking.add(question)
                try:
                    target = (
                        self._imported(each.module, each.path, where) if each.module else self.named(each.path, where)
                    )
                finally:
                    self._asking.discard(question)
                found.append(target if target.entities else LOST)
        return _gathered(found)

    def _imported(self, specifier: str, path: Sequence[str], where: Where) -> Lookup:
        modules = self.module(specifier, where)
        if path and path[0] in ("=", "default"):
            return self._along(self.whole(modules, prefers_default=path[0] == "default"), path[1:])
        return self._along(Lookup(modules, not modules, True), path)

    def whole(self, modules: Sequence[Entity], *, prefers_default: bool) -> Lookup:
        """What `require` or a default import gives. Tools differ in which of these they pick."""
        found = [Lookup(is_open=not modules, is_declared=True)]
        for module in modules:
            default = (
                self.exported(module.where, "default")
                if prefers_default and not module.where.scope.assigned
                else Lookup()
            )
            if module.where.scope.assigned:
                found.append(self.named(module.where.scope.assigned, module.where))
            found.append(default if default.is_declared else Lookup((module,)))
        return _gathered(found)

    def _along(self, found: Lookup, path: Sequence[str]) -> Lookup:
        for name in path:
            inner = self.member(self.value(found), name)
            found = inner._replace(is_open=inner.is_open and not inner.entities)
        return found

    def named(self, path: Sequence[str], start: Where) -> Lookup:
        """A dotted name, as the declarations at `start` spell it."""
        if not path or path[0] in start.generics:
            return LOST
        key = (id(start.scope), *path)
        if key not in self._names:
            found = self._looked_up(path, start._replace(generics={}))
            if not found.entities or found.is_open:
                return found
            self._names[key] = found
        return self._names[key]

    def _looked_up(self, path: Sequence[str], start: Where) -> Lookup:
        where: Where | None = start
        while where:
            found = [self._entities(where.scope.declared.get(path[0], ()), where)]
            if where.ambient and (not where.is_module or not found[0].is_declared):  # it sees all that the module has
                found += [self.exported(each.where, path[0]) for each in self.module(where.ambient, where.outer)]
            elif where.is_module:
                found += [self._entities(each.scope.declared.get(path[0], ()), each) for each in self._additions(where)]
            elif where.outer and where.outer.is_module and where.outer.scope.assigned:
                found += [
                    self._entities(each.scope.declared.get(path[0], ()), each) for each in self._additions(where.outer)
                ]
            own = _gathered(found)
            # A type has no members of its own, so before a dot its name means a namespace further out.
            is_type = own.entities and all(
                e.declaration and e.declaration.kind in ("interface", "alias") for e in own.entities
            )
            if (own.entities or own.is_declared) and not (is_type and path[1:]):
                return self._along(own._replace(is_open=own.is_open and not own.entities), path[1:])
            where = where.outer
        return self._along(self.global_named(path[0], start.package), path[1:])

    def global_named(self, name: str, package: Package) -> Lookup:
        found = []
        for path in package.recalled(f"global {name}", list[str], lambda: _declaring(package, name)):
            typings = package.typings(path)
            top = Where(package, path, typings.scope)
            scopes = [*typings.modules.get("", ()), *([] if typings.is_module else [typings.scope])]
            found += [
                self._entities(scope.declared.get(name, ()), Where(package, path, scope, top)) for scope in scopes
            ]
        own = _gathered(found)
        # A library's global interface may only add to one of the browser's.
        is_interface = all(each.declaration and each.declaration.kind == "interface" for each in own.entities)
        may_only_add = is_interface and package.name not in ("typescript", "@types/node")
        return own._replace(is_open=own.is_open or may_only_add) if own.entities else LOST

    def value(self, found: Lookup, receiver: Shape | None = None) -> Shape:
        """The shape of what a name holds."""
        shapes = [UNRESOLVED] if found.is_open or not found.entities else []
        for entity in found.entities:
            declaration = entity.declaration
            if declaration is None or declaration.kind in ("function", "namespace"):
                shapes.append(Shape((entity,)))
            elif declaration.kind == "variable":
                shapes.append(self.of_types(declaration.types, entity, receiver))
            elif declaration.kind == "class":
                shapes += [Shape((entity,)), *(self._inherited(base, entity) for base in declaration.types)]
        return joined(shapes or [OPEN])

    def _inherited(self, base: Type, heir: Entity) -> Shape:
        question = (id(base), "base")
        if base.kind != "name" or question in self._asking or self._is_spent():
            return OPEN
        self._asking.add(question)
        try:
            return self.value(self._referred(base, heir.where))
        finally:
            self._asking.discard(question)

    def instance(self, found: Lookup, receiver: Shape | None = None, arguments: Sequence[Bound] = ()) -> Shape:
        """The shape of a value of the type that a name stands for."""
        shapes = [UNRESOLVED] if found.is_open or not found.entities else []
        kinds = {each.declaration.kind for each in found.entities if each.declaration}
        for entity in found.entities:
            declaration = entity.declaration
            if declaration and declaration.kind in ("class", "interface", "alias"):
                bound = Entity(_within(entity, arguments), declaration, is_instance=True)
                shapes += [] if declaration.kind == "alias" else [Shape((bound,), declaration.is_open)]
                shapes.append(self.of_types(declaration.types, bound, receiver))
        if found.entities and not kinds & {"class", "interface", "alias"}:  # a class may extend a variable
            return self._called(self.value(found), CONSTRUCTED)
        return joined(shapes)

    def of_types(self, types: Sequence[Type], owner: Entity, receiver: Shape | None = None) -> Shape:
        question = (id(types), "types")
        if question in self._asking:
            return Shape()
        if self._is_spent():
            return UNRESOLVED
        where = _within(owner)
        self._asking.add(question)
        try:
            return joined(self._of_type(each, where, receiver) for each in types)
        finally:
            self._asking.discard(question)

    def _of_type(self, own: Type, where: Where, receiver: Shape | None) -> Shape:
        match own.kind:
            case "name" if not own.module and own.path[:1] and own.path[0] in where.generics:
                return self._of_bound(where.generics[own.path[0]]) if len(own.path) == 1 else OPEN
            case "name":
                found = self._referred(own, where)
                arguments = [Bound(types, where, receiver, is_given=True) for types in own.arguments]
                is_plain = not found.entities and own.path[-1:] and own.path[-1] in NOT_OPTIONS
                return Shape(has_primitives=True) if is_plain else self.instance(found, receiver, arguments)
            case "query":
                return self.value(self._referred(own, where))
            case "inline" if own.inline:
                return Shape((Entity(where, own.inline, True),), own.inline.is_open)
            case "promise":
                return Shape(has_primitives=True, awaited=(self.of_types(own.inner, Entity(where), receiver),))
            case "array":
                return Shape(has_primitives=True, elements=(Bound(own.inner, where, receiver, is_given=True),))
            case "this":
                return receiver or OPEN
        return Shape(has_primitives=True) if own.kind == "primitive" else OPEN

    def _of_bound(self, bound: Bound) -> Shape:
        shape = self.of_types(bound.types, Entity(bound.where), bound.receiver)
        return shape if bound.is_given and (shape.parts or shape.has_primitives) else joined([shape, OPEN])

    def _referred(self, own: Type, where: Where) -> Lookup:
        return self._imported(own.module, own.path, where) if own.module else self.named(own.path, where)

    def member(self, shape: Shape, name: str) -> Lookup:
        found = [Lookup(is_open=shape.is_open or shape.has_primitives)]
        for entity in shape.parts:
            declaration, where = entity.declaration, entity.where
            if declaration is None:
                found.append(self.exported(where, name))
            elif declaration.scope:
                inside = Where(where.package, where.path, declaration.scope, where)
                found.append(self.exported(inside, name))
                if where.is_module and where.scope.assigned:  # what is added to the module is added to this
                    found += [self._entities(each.scope.exports.get(name, ()), each) for each in self._additions(where)]
            else:
                members = declaration.members if entity.is_instance else declaration.statics
                inside = _within(entity)
                found.append(self._entities(members.get(name, ()), inside))
        return _gathered(found)

    def signatures(self, shape: Shape, name: str = CALLED) -> list[Entity]:
        own = [
            each for each in shape.parts if each.declaration and each.declaration.kind == "function" and name == CALLED
        ]
        holders = tuple(
            each for each in shape.parts if each.declaration and each.declaration.kind in ("class", "interface")
        )
        return [*own, *self.member(Shape(holders), name).entities]

    def _called(self, shape: Shape, name: str, receiver: Shape | None = None) -> Shape:
        classes = [
            each
            for each in shape.parts
            if each.declaration and each.declaration.kind == "class" and not each.is_instance
        ]
        if name == CONSTRUCTED and classes:
            # With the interfaces that are merged into it.
            merged = [self.named([title_of(each)], each.where) for each in classes[:1]]
            return self.instance(
                _gathered([Lookup(tuple(classes[:1])), *(each._replace(is_open=False) for each in merged)])
            )
        results = [
            self.of_types(each.declaration.types, each, receiver)
            for each in self.signatures(shape, name)
            if each.declaration
        ]
        return joined([*results, Shape(is_open=shape.is_unresolved)]) if results else OPEN

    def _parameter(self, function: Shape, position: int, receiver: Shape | None) -> Shape:
        """What any of its signatures has at that position."""
        shapes: list[Shape] = []
        for signature in self.signatures(function):
            parameters = list(signature.declaration.parameters.items()) if signature.declaration else []
            if parameters and parameters[-1][0].startswith("...") and position >= len(parameters) - 1:
                rest = self.of_types(parameters[-1][1], signature, receiver)
                shapes += map(self._of_bound, rest.elements) if rest.elements else [OPEN]
            elif position < len(parameters):
                shapes.append(self.of_types(parameters[position][1], signature, receiver))
        return joined([*shapes, Shape(is_open=function.is_open)]) if shapes else OPEN

    def reached(self, modules: Sequence[Entity], steps: tuple[str, ...]) -> Shape:
        """The shape that the steps lead to."""
        return self._after(modules, steps).shape

    def declared(self, modules: Sequence[Entity], steps: tuple[str, ...]) -> tuple[Shape, Lookup]:
        """The owner of the last step, which is a name, and its declarations of that."""
        if not steps or steps[-1][0] == "(":
            return Shape(tuple(modules)), Lookup(tuple(modules))
        owner = self.reached(modules, steps[:-1])
        if steps[-2:-1] == (DECLARED,):
            return owner, _gathered(_anywhere(module.where.package, steps[-1]) for module in modules[:1])
        return owner, self.member(owner, steps[-1])

    def _after(self, modules: Sequence[Entity], steps: tuple[str, ...]) -> Reached:
        key = (*(id(module.where.scope) for module in modules), modules and modules[0].where.package.name, steps)
        if key not in self._reached:
            self._reached[key] = self._last_step(modules, steps)
            self.start_anew()
        return self._reached[key]

    def _last_step(self, modules: Sequence[Entity], steps: tuple[str, ...]) -> Reached:
        if not steps or steps[-1] == DECLARED:
            return Reached(Shape(tuple(modules), not modules, not modules), Lookup(tuple(modules), not modules, True))
        step, before = steps[-1], self._after(modules, steps[:-1])
        if step in (DEFAULT, REQUIRED):
            found = self.whole(modules, prefers_default=step == DEFAULT)
            return Reached(joined([self.value(found), Shape(tuple(modules))]), found)
        if step == SUBCLASS:
            return before
        if step == CALL and steps[-2:-1] == (SUBCLASS,):
            return Reached(self._called(before.shape, CONSTRUCTED))
        if step in (ITEM, ELEMENT):
            is_array = before.shape.elements and not before.shape.parts and not before.shape.is_open
            return Reached(joined(map(self._of_bound, before.shape.elements)) if is_array else OPEN)
        if step == INSTANCE:
            return Reached(self.instance(before.found) if before.found else OPEN)
        if step in (CALL, NEW):
            return Reached(self._called(before.shape, CALLED if step == CALL else CONSTRUCTED, before.owner))
        if step.startswith((ARGUMENT, PARAMETER)):
            return Reached(self._parameter(before.shape, int(step[:-1].partition(" ")[2]), before.owner))
        if step == AWAIT:
            is_promise = before.shape.awaited and not before.shape.parts and not before.shape.is_open
            return Reached(joined(before.shape.awaited) if is_promise else OPEN)
        owner, found = self.declared(modules, steps)
        found = found._replace(is_open=found.is_open and not found.entities)
        return Reached(self.value(found, owner), found, owner)

    def names_in(self, shape: Shape, depth: int = 0) -> Iterator[str]:
        """For suggestions."""
        for entity in shape.parts if depth < 4 else ():
            declaration, where = entity.declaration, entity.where
            if declaration is None:
                yield from where.scope.exports
                inner = [each for star in where.scope.stars if star[0] == "." for each in self.module(star, where)]
                inner += self.value(self.named(where.scope.assigned, where)).parts if where.scope.assigned else ()
                yield from self.names_in(Shape(tuple(inner)), depth + 1)
            else:
                yield from (
                    declaration.scope.exports
                    if declaration.scope
                    else declaration.members
                    if entity.is_instance
                    else declaration.statics
                )


def _anywhere(package: Package, words: str) -> Lookup:
    """A declaration by its name, or a type by a description such as "request config"."""
    name = rf"\w*(?i:{re.escape(words.replace(' ', ''))})" if " " in words else re.escape(words)
    declares = re.compile(rf"(?:interface|class|type|function|const|var|enum) ({name})\b")
    entities: list[Entity] = []
    for path, text in package.files.typings().items():
        is_of_the_compiler = package.name == "typescript" and not path.startswith("lib/lib.es")
        if (
            len(entities) < MAX_NAMESAKES
            and not is_of_the_compiler
            and (titles := dict.fromkeys(declares.findall(text)))
        ):
            entities += [
                Entity(where, declaration)
                for where in _scopes_in(package, path)
                for title in titles
                for declaration in where.scope.declared.get(title, ())
                if declaration.kind != "import"
            ]
    return Lookup(tuple(entities), is_declared=bool(entities))


def _scopes_in(package: Package, path: str) -> list[Where]:
    typings = package.typings(path)
    top = Where(package, path, typings.scope, is_module=typings.is_module)
    places = [top, *(Where(package, path, scope, top) for scopes in typings.modules.values() for scope in scopes)]
    for where in places:
        inner = (each.scope for declarations in where.scope.declared.values() for each in declarations if each.scope)
        places += (Where(package, path, scope, where) for scope in inner)
    return places


def title_of(entity: Entity) -> str:
    declared = entity.where.scope.declared
    return next((name for name, own in declared.items() if any(each is entity.declaration for each in own)), "?")


def _declaring(package: Package, name: str) -> list[str]:
    declares = re.compile(rf"(?:interface|namespace|class|type|var|const|function) {re.escape(name)}\b")
    paths = package.layout.ambient.get("", [])
    return [path for path in paths if declares.search(package.files.typings().get(path, ""))]

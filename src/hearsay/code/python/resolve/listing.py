"""The public names of a release, each with its signature and its docstring."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from hearsay.code.model import CALL, Use
from hearsay.code.python.resolve.calls import implementations
from hearsay.code.python.resolve.names import Names
from hearsay.code.python.resolve.places import Place
from hearsay.code.python.surface.descriptions import Defining, without_notes
from hearsay.code.python.surface.distribution import Distribution
from hearsay.code.python.surface.facts import BY_ATTRS, UNKNOWN
from hearsay.code.python.surface.signatures import (
    Parameters,
    fields_of,
    fields_of_a_model,
    heading_of,
    is_a_record,
    parameters_of,
)
from hearsay.code.python.syntax import Function, chain_of, parse, walk
from hearsay.model.answers import Entry
from hearsay.model.deadline import check_time

NOT_PUBLIC = re.compile(r"(?:^|\.)(?:_|tests?\b|conftest|vendor|migrations|locale|setup$)")
LONGEST_DOCSTRING = 6000
ANYTHING: Parameters = {"*args": None, "**kwargs": None}


class Listing:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._files: dict[tuple[str, str], tuple[str, dict[int, list[Defining]]]] = {}

    def of_use(self, use: Use) -> tuple[Entry, list[str]] | None:
        """With the names of its members."""
        if not (places := self._places(*self._behind_a_lazy_name(use))):
            return None
        entry, *others = (self._entry(use.symbol.replace("()", ""), place) for place in places)
        is_sure = all(other.parameters == entry.parameters for other in others)  # one branch of an `if` defines each
        return entry if is_sure else replace(entry, parameters=None), list(self._members(places[0]))

    def of_release(self, release: Distribution) -> list[Entry]:
        """Each thing once, under its shortest name."""
        entries: dict[int, Entry] = {}
        for module in sorted(release.layout.modules, key=lambda name: (name.count("."), -len(name))):
            home = None if NOT_PUBLIC.search(module) else self._names.module(module)
            for name in self._members(home) if home else ():
                check_time()
                place = self._place(module, (name,))
                if not place or not place.definition or place.release.name != release.name:
                    continue
                if known := entries.get(id(place.definition)):
                    entries[id(place.definition)] = replace(known, aliases=(*known.aliases, f"{module}.{name}"))
                    continue
                entries[id(place.definition)] = self._entry(f"{module}.{name}", place)
                for member in self._members(place) if place.kind == "class" else ():
                    inner = self._place(module, (name, member))
                    if inner and inner.definition and inner.release.name == release.name:
                        own = entries.get(id(inner.definition))
                        title = f"{module}.{name}.{member}"
                        entries[id(inner.definition)] = (
                            replace(own, aliases=(*own.aliases, title)) if own else self._entry(title, inner)
                        )
        return list(entries.values())

    def _behind_a_lazy_name(self, use: Use) -> tuple[str, tuple[str, ...]]:
        """A name that a module makes at run time stands for the release's one definition of that name."""
        module = self._names.module(use.module)
        if not module or not use.steps or module.is_standard:
            return use.module, use.steps
        first = self._place(use.module, use.steps[:1])
        is_lazy = first.definition and first.definition.is_listed if first else use.steps[0] in module.file.strings
        homes = [home for home in module.release.homes(use.steps[0]) if ":" not in home] if is_lazy else []
        return homes[0] if len(homes) == 1 else use.module, use.steps

    def _places(self, module: str, steps: tuple[str, ...]) -> Sequence[Place]:
        self._names.start_anew()
        places = self._names.reach(module, steps).places
        return [each for each in places if each.kind in ("class", "function")] or places[:1]

    def _place(self, module: str, steps: tuple[str, ...]) -> Place | None:
        return next(iter(self._places(module, steps)), None)

    def _members(self, place: Place, depth: int = 0) -> Iterator[str]:
        found: list[str] = []
        if place.kind == "class":
            scopes = (scope for scope in self._names.scopes_of(place) if scope.module != "builtins")
            found = [name for scope in scopes if scope.definition for name in scope.definition.members]
        elif not place.definition:
            file, top = place.file, place.module.partition(".")[0]
            # Only a package hands on what it imports, and only from its own modules.
            hands_on = "__init__." in file.path or depth > 0
            own = [
                name
                for name, each in file.members.items()
                if each[-1].kind != "import" or (hands_on and (each[-1].target or "").startswith(top))
            ]
            stars = filter(None, (self._names.module(star) for star in file.stars if depth < 3))
            found = list(
                file.exported
                or [
                    *own,
                    *sorted(file.made.listed),
                    *(name for each in stars for name in self._members(each, depth + 1)),
                ]
            )
        return iter(dict.fromkeys(name for name in found if name.isidentifier() and name[0] != "_"))

    def _entry(self, name: str, place: Place) -> Entry:
        proof, definition = place.proof(), place.definition
        location = (proof.location or "") if proof else place.file.path
        if not definition:
            return Entry(
                name=name, kind="module", documentation=self._file(place, place.file.path)[0], location=location
            )
        entry = Entry(
            name=name,
            kind="value",
            location=location,
            deprecation=definition.deprecation.text if definition.deprecation else "",
        )
        if not (nodes := self._nodes(place)):
            if wrapped := self._wrapped_by(place):
                return replace(self._entry(name, wrapped), location=location)
            return replace(entry, signatures=(definition.quote.text[:200],))
        if isinstance(nodes[-1], ast.ClassDef):
            return self._of_class(replace(entry, kind="class"), place, nodes[-1])
        is_method = bool(place.owner) and not definition.has_decorator("staticmethod")
        if definition.has_decorator("property", "cached_property", "setter"):
            return replace(entry, signatures=(heading_of(nodes[0], name, is_method),), documentation=_docstring(nodes))
        return self._as_called(
            replace(entry, kind="function", documentation=_docstring(nodes)), place, nodes, is_method
        )

    def _of_class(self, entry: Entry, place: Place, node: ast.ClassDef) -> Entry:
        makers = [] if is_a_record(node) else self._makers(place)
        nodes = self._nodes(makers[0]) if makers else []
        entry = replace(entry, documentation="\n\n".join(filter(None, [_docstring([node]), _docstring(nodes)])))
        if not nodes:
            return self._of_its_fields(entry, place, node)
        if makers[0].module in ("pydantic.main", "pydantic.v1.main") and place.release != makers[0].release:
            return self._of_a_model(entry, place)
        return self._of_its_constructor(entry, place, makers)

    def _is_plain_class(self, place: Place) -> bool:
        """No decorator changes it. A base that cannot be read matters only if the constructor may be that one's."""
        is_known = _has_its_own_constructor(place) or None not in self._names.lineage(place)
        return is_known and not self._names.changing_decorator(place, *BY_ATTRS)

    def _of_its_constructor(self, entry: Entry, place: Place, makers: list[Place]) -> Entry:
        called = [self._as_called(entry, maker, self._nodes(maker), True) for maker in makers]
        by_metaclass = [self._as_called(entry, call, self._nodes(call), True) for call in self._calls_of(place)]
        # A metaclass comes first. It, or `__new__`, may only hand on whatever it is given.
        shown = next((each for each in by_metaclass if _names_any(each.parameters)), called[0])
        if _has_its_own_constructor(place):
            called = [each for each in called if each.parameters != ANYTHING]
        is_undisputed = all(each.parameters == shown.parameters for each in by_metaclass or called)
        return shown if is_undisputed and self._is_plain_class(place) else replace(shown, parameters=None)

    def _of_its_fields(self, entry: Entry, place: Place, node: ast.ClassDef) -> Entry:
        fields = [ast.unparse(without_notes(each)) for each in node.body if isinstance(each, ast.AnnAssign)]
        bases = f"({', '.join(map(ast.unparse, node.bases))})" if node.bases else ""
        is_sure = self._is_plain_class(place) and not self._calls_of(place)
        parameters = self._without_a_constructor(place, node) if is_sure else None
        return replace(entry, signatures=(f"class {node.name}{bases}", *fields), parameters=parameters)

    def _of_a_model(self, entry: Entry, place: Place) -> Entry:
        """Its fields say more than the `**data` that it inherits. Its settings may give them other names."""
        own = self._sources_of(
            scope for scope in self._names.scopes_of(place) if not scope.module.startswith("pydantic.")
        )
        classes = [node for node in reversed(own) if isinstance(node, ast.ClassDef)]
        fields = fields_of_a_model(classes)
        shown = ", ".join(name if default is None else f"{name}={default}" for name, default in fields.items())
        is_sure = None not in self._names.lineage(place) and not any("alias_gen" in ast.unparse(c) for c in classes)
        signature = f"{entry.name.rpartition('.')[2]}({'*, ' if _names_any(fields) else ''}{shown})"
        return replace(entry, signatures=(signature,), parameters=fields if is_sure else None)

    def _sources_of(self, classes: Iterable[Place]) -> list[Defining]:
        """Without those of Python's own."""
        return [node for each in classes if not each.is_standard for node in self._nodes(each)[-1:]]

    def _makers(self, place: Place) -> list[Place]:
        makers = (each for name in ("__init__", "__new__") for each in self._names.in_class(place, name).places[:1])
        return [each for each in makers if each.module != "builtins" and each.definition]

    def _calls_of(self, place: Place) -> list[Place]:
        """The `__call__` of its metaclass. One that cannot be read stands as the class itself, which is no function."""
        found = (self._names.metaclass_has(scope, "__call__") for scope in self._names.scopes_of(place))
        return [(call.places or (place,))[0] for call in found if call][:1]

    def _without_a_constructor(self, place: Place, node: ast.ClassDef) -> Parameters | None:
        """A record takes its fields, a protocol has Python's stand-in, and any other class takes nothing."""
        scopes = self._names.scopes_of(place)
        own = self._sources_of(scopes)
        classes = [each for each in own if isinstance(each, ast.ClassDef)]
        if is_a_record(node):
            return fields_of(classes[::-1]) if len(classes) == len(own) else None
        if any("Protocol" in ast.unparse(base) for each in classes for base in each.bases):
            return dict(ANYTHING)
        is_built_in = any(scope.module == "builtins" for scope in scopes)
        return None if is_built_in or any(each.decorator_list for each in classes) else {}

    def _as_called(self, entry: Entry, place: Place, nodes: list[Defining], is_method: bool) -> Entry:
        functions = [each for each in nodes if isinstance(each, Function)]
        overloads = [each for each in functions if any("overload" in (chain_of(d) or "") for d in each.decorator_list)]
        bodies = [parameters_of(each.args, is_method) for each in functions if each not in overloads]
        is_sure = bodies and all(each == bodies[0] for each in bodies) and self._is_as_written(place)
        signatures = tuple(heading_of(each, entry.name, is_method) for each in overloads or functions[-1:])
        return replace(entry, signatures=signatures, parameters=bodies[0] if is_sure else None)

    def _is_as_written(self, function: Place) -> bool:
        """Its decorators hand the arguments on, and its module does not set methods on its class from outside."""
        wrapping = (each for each, does in self._names.wrappings(function).items() if not does or does.wraps)
        if function.is_stub or not all(self._keeps_signature(each.chain, function) for each in wrapping):
            return False
        holder = function.receiver
        return not holder or f"setattr({holder.title}," not in holder.release.files.text(holder.file.path)

    def _keeps_signature(self, decorator: str, within: Place) -> bool:
        found = implementations(self._names.evaluate(decorator.removesuffix(CALL), within._replace(owner=None)))
        return bool(found) and all(each.definition and each.definition.keeps_signature for each in found)

    def _wrapped_by(self, value: Place) -> Place | None:
        """The function behind `name = wrapper(function)`, which is a decorator that is called by hand."""
        tree = parse(value.definition.quote.text) if value.definition else None
        call = getattr(tree.body[0], "value", None) if tree and tree.body else None
        if not isinstance(call, ast.Call) or not self._keeps_signature(chain_of(call.func) or UNKNOWN, value):
            return None
        named = [name for argument in call.args if (name := chain_of(argument))]
        if len(named) != 1:
            return None
        found = (
            self._names.member(value.receiver, named[0]) if value.receiver else self._names.evaluate(named[0], value)
        )
        return next((each for each in found.places if each.kind in ("class", "function")), None)

    def _nodes(self, place: Place) -> list[Defining]:
        """Its definitions in the source: several where it has overloads."""
        quote = place.definition.quote if place.definition and place.kind in ("class", "function") else None
        return self._file(place, quote.stub or place.file.path)[1].get(quote.line, []) if quote else []

    def _file(self, place: Place, path: str) -> tuple[str, dict[int, list[Defining]]]:
        key = (place.release.name, path)
        if key not in self._files:
            tree = parse(place.release.files.text(path)) if path.endswith((".py", ".pyi")) else None
            by_line: dict[int, list[Defining]] = {}
            for scope in walk(tree) if tree else ():
                bodies = [getattr(scope, part, None) for part in ("body", "orelse")]
                siblings = [
                    each for body in bodies if isinstance(body, list) for each in body if isinstance(each, Defining)
                ]
                is_for_checkers = isinstance(scope, ast.If) and "TYPE_CHECKING" in ast.unparse(scope.test)
                run = [each for each in siblings if each in getattr(scope, "orelse", ())] if is_for_checkers else []
                for node in siblings:
                    namesakes = [each for each in run if each.name == node.name]
                    namesakes = namesakes or [each for each in siblings if each.name == node.name]
                    by_line |= dict.fromkeys((each.lineno for each in (node, *node.decorator_list)), namesakes)
            self._files[key] = (ast.get_docstring(tree) or "")[:LONGEST_DOCSTRING] if tree else "", by_line
        return self._files[key]


def _has_its_own_constructor(place: Place) -> bool:
    return bool(place.definition and "__init__" in place.definition.members)


def _names_any(parameters: Parameters | None) -> bool:
    return any(name[0] != "*" for name in parameters or ())


def _docstring(nodes: list[Defining]) -> str:
    return next(filter(None, map(ast.get_docstring, reversed(nodes))), "")[:LONGEST_DOCSTRING]

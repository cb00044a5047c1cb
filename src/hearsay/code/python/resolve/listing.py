"""The public names of a release, each with its signature and its docstring."""

import ast
import re
from collections.abc import Iterator

from msgspec.structs import replace

from hearsay.code.model import Use
from hearsay.code.python.resolve.names import Names
from hearsay.code.python.resolve.places import Place
from hearsay.code.python.surface.descriptions import without_notes
from hearsay.code.python.surface.distribution import Distribution
from hearsay.code.python.surface.facts import last_name
from hearsay.code.python.syntax import Function, chain_of, parse, walk
from hearsay.model.answers import Entry
from hearsay.model.deadline import check_time

NOT_PUBLIC = re.compile(r"(?:^|\.)(?:_|tests?\b|conftest|vendor|migrations|locale|setup$)")
TRICKS_OF_FIELDS = re.compile(r"ClassVar|InitVar|KW_ONLY|kw_only|init=")
LONGEST_DOCSTRING = 6000
Defining = Function | ast.ClassDef


class Listing:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._files: dict[tuple[str, str], tuple[str, dict[int, list[Defining]]]] = {}

    def of_use(self, use: Use) -> tuple[Entry, list[str]] | None:
        """With the names of its members."""
        place = self._place(use.module, use.steps)
        return (self._entry(use.symbol.replace("()", ""), place), list(self._members(place))) if place else None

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

    def _place(self, module: str, steps: tuple[str, ...]) -> Place | None:
        self._names.start_anew()
        places = self._names.reach(module, steps).places
        return next((each for each in places if each.kind in ("class", "function")), places[0] if places else None)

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
            return replace(entry, signatures=(definition.quote.text[:200],))
        if isinstance(nodes[-1], ast.ClassDef):
            return self._of_class(replace(entry, kind="class"), place, nodes[-1])
        is_method = bool(place.owner) and not definition.has_decorator("staticmethod")
        if definition.has_decorator("property", "cached_property", "setter"):
            return replace(entry, signatures=(_heading(nodes[0], name, is_method),), documentation=_docstring(nodes))
        return self._as_called(
            replace(entry, kind="function", documentation=_docstring(nodes)), place, nodes, is_method
        )

    def _of_class(self, entry: Entry, place: Place, node: ast.ClassDef) -> Entry:
        makers = [each for name in ("__init__", "__new__") for each in self._names.in_class(place, name).places[:1]]
        makers = [each for each in makers if each.module != "builtins" and each.definition]
        nodes = self._nodes(makers[0]) if makers else []
        entry = replace(entry, documentation="\n\n".join(filter(None, [_docstring([node]), _docstring(nodes)])))
        is_plain = self._is_made_plainly(place)
        if nodes and not _is_a_record(node):
            called = self._as_called(entry, makers[0], nodes, True)
            return called if is_plain and len(makers) == 1 else replace(called, parameters=None)
        fields = [without_notes(each) for each in node.body if isinstance(each, ast.AnnAssign)]
        bases = f"({', '.join(map(ast.unparse, node.bases))})" if node.bases else ""
        written = [_heading(each, entry.name, True) for each in nodes[-1:]] or list(map(ast.unparse, fields))
        entry = replace(entry, signatures=(f"class {node.name}{bases}", *written))
        return replace(entry, parameters=self._without_a_constructor(place, node)) if is_plain and not nodes else entry

    def _is_made_plainly(self, place: Place) -> bool:
        """No base is unread, and no metaclass or decorator stands between a call and the constructor."""
        lineage = self._names.lineage(place)
        if None in lineage or self._names.changing_decorator(place):
            return False
        return not any(scope and self._names.metaclass_has(scope, "__call__") for scope in lineage)

    def _without_a_constructor(self, place: Place, node: ast.ClassDef) -> dict[str, str | None] | None:
        """A record takes its fields, and any other class nothing."""
        scopes = self._names.scopes_of(place)
        if not _is_a_record(node):
            is_bare = not any(
                scope.is_standard or (scope.definition and scope.definition.decorators) for scope in scopes
            )
            return {} if is_bare and not any("Protocol" in ast.unparse(base) for base in node.bases) else None
        fields = [each for each in node.body if isinstance(each, ast.AnnAssign)]
        has_tricks = TRICKS_OF_FIELDS.search(" ".join(map(ast.unparse, [*fields, *node.decorator_list])))
        if has_tricks or any(not scope.is_standard for scope in scopes[1:]):
            return None
        return {ast.unparse(field.target): ast.unparse(field.value) if field.value else None for field in fields}

    def _as_called(self, entry: Entry, place: Place, nodes: list[Defining], is_method: bool) -> Entry:
        functions = [each for each in nodes if isinstance(each, Function)]
        overloads = [each for each in functions if any("overload" in (chain_of(d) or "") for d in each.decorator_list)]
        bodies = [_parameters(each.args, is_method) for each in functions if each not in overloads]
        is_sure = bodies and all(each == bodies[0] for each in bodies) and self._is_as_written(place)
        signatures = tuple(_heading(each, entry.name, is_method) for each in overloads or functions[-1:])
        return replace(entry, signatures=signatures, parameters=bodies[0] if is_sure else None)

    def _is_as_written(self, function: Place) -> bool:
        """Its decorators hand the arguments on, and its module does not set methods on its class from outside."""
        wrappings = self._names.wrappings(function).values()
        if function.is_stub or any(not does or does.replaces_keywords or does.edits_keywords for does in wrappings):
            return False
        holder = function.receiver
        return not holder or f"setattr({holder.title}," not in holder.release.files.text(holder.file.path)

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
                bodies = (getattr(scope, part, None) for part in ("body", "orelse"))
                siblings = [
                    each for body in bodies if isinstance(body, list) for each in body if isinstance(each, Defining)
                ]
                for node in siblings:
                    namesakes = [each for each in siblings if each.name == node.name]
                    by_line |= dict.fromkeys((each.lineno for each in (node, *node.decorator_list)), namesakes)
            self._files[key] = (ast.get_docstring(tree) or "")[:LONGEST_DOCSTRING] if tree else "", by_line
        return self._files[key]


def _is_a_record(node: ast.ClassDef) -> bool:
    marks = (last_name(chain_of(mark) or "") for mark in (*node.decorator_list, *node.bases))
    return not {"dataclass", "NamedTuple"}.isdisjoint(marks)


def _docstring(nodes: list[Defining]) -> str:
    return next(filter(None, map(ast.get_docstring, reversed(nodes))), "")[:LONGEST_DOCSTRING]


def _heading(node: Defining, name: str, is_method: bool) -> str:
    if isinstance(node, ast.ClassDef):
        return f"class {node.name}"
    arguments = ast.unparse(without_notes(node.args))
    arguments = re.sub(r"^\w+(?:: [\w.\[\]']+)?(?:, /)?(?:, |$)", "", arguments) if is_method else arguments
    gives = f" -> {ast.unparse(node.returns)}" if node.returns and node.name != "__init__" else ""
    return f"{'async ' * isinstance(node, ast.AsyncFunctionDef)}{name.rpartition('.')[2]}({arguments}){gives}"


def _parameters(arguments: ast.arguments, is_method: bool) -> dict[str, str | None]:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults]
    pairs = [(each.arg, default) for each, default in zip(positional, defaults, strict=True)][is_method:]
    pairs += [(f"*{arguments.vararg.arg}", None)] if arguments.vararg else []
    pairs += [(each.arg, default) for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)]
    pairs += [(f"**{arguments.kwarg.arg}", None)] if arguments.kwarg else []
    return {name: ast.unparse(default) if default else None for name, default in pairs}

"""What a release says of one use. A name is absent only if the typings lack it and the code cannot supply it."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from hearsay.code.model import DEFAULT, HOLDS, NEW, REQUIRED, UNKNOWN, UNREACHED, Outcome, Use
from hearsay.code.typescript.resolve import runtime
from hearsay.code.typescript.resolve.runtime import File
from hearsay.code.typescript.resolve.types import Entity, Lookup, Packages, Shape, Types, joined
from hearsay.code.typescript.surface import node
from hearsay.code.typescript.surface.facts import CALLED, CONSTRUCTED
from hearsay.code.typescript.surface.package import Package, split
from hearsay.model.findings import Proof
from hearsay.model.symbols import NODE

# Every object or function has these, and every module once a bundler has been at it.
EVERYWHERE = set(
    """apply arguments bind call caller constructor default hasOwnProperty isPrototypeOf length name
    propertyIsEnumerable prototype then
    toLocaleString toString valueOf""".split()
)
Neighbours = Callable[[Package], Sequence[Package]]  # the other packages that may add to one


class Verdicts:
    def __init__(self, packages: Packages) -> None:
        self._packages, self.types = packages, Types(packages)
        self._shapes: dict[object, Shape] = {}

    def on(self, use: Use, package: Package, neighbours: Neighbours | None) -> Outcome:
        self.types.start_anew()
        own = Outcome(state="fails", package=package.name, version=package.version, names=(use.name,))
        subpath, without = split(use.module)[1], "import" if use.steps[:1] == (REQUIRED,) else "require"
        files = [File(package, path) for path in package.code_at(subpath, without=without)]
        if use.kind == "module":
            return HOLDS if files else self._missing_module(use, package, own)
        modules = self.types.module(use.module, without=without)
        if use.kind == "keyword":
            return self._option(use, modules, files, own)
        if not files and not modules:
            return UNREACHED
        if use.steps == (DEFAULT,):
            return self._default(use, modules, files, own)
        owner = self._reached(use, modules, use.steps[:-1])
        found = self.types.member(owner, use.steps[-1])
        if found.is_declared:
            return _declared(found.entities, own)
        is_typed = bool(owner.parts) and not found.is_open
        if (
            use.name in EVERYWHERE
            or use.name.startswith("__")
            or (use.kind == "type" and not self._has_all_types(modules, package, is_typed))
        ):
            return UNKNOWN
        exported = runtime.has(files, use.steps, self._packages)
        if exported:
            return HOLDS
        is_nested = len([step for step in use.steps if step not in (DEFAULT, REQUIRED)]) > 1
        if exported is False and is_nested and not runtime.has(files, use.steps[:-1], self._packages):
            return UNREACHED
        if exported is None and (not is_typed or not files or runtime.may_define(files, use.name, self._packages)):
            return UNKNOWN
        if exported is None and (use.name[0] == "_" or self._is_inherited(owner, package, use.name)):
            return UNKNOWN
        # An ES module's exports cannot be added to. Its types can.
        is_sealed = exported is False and len(use.steps) == 1 and use.kind != "type"
        if neighbours and not is_sealed and any(_adds(each, package, use) for each in (package, *neighbours(package))):
            return UNKNOWN
        names = {name for name in self.types.names_in(owner) if name.isidentifier() and name[0] != "_"}
        names |= (
            {name for each in files[:1] for name in package.exports(each.path).names} if len(use.steps) == 1 else set()
        )
        nearest = get_close_matches(use.name, sorted(names), 2, 0.7)
        return replace(
            own,
            problem=f"{_title(owner, use)} has no `{use.name}`",
            proof=self._proof(owner, nearest, files),
            nearest=tuple(nearest),
            classes=() if exported is False and len(use.steps) == 1 else (package.name,),
        )

    def in_node(self, use: Use, major: int | None) -> Outcome:
        """Only what a module itself exports: nothing but the typings tells of the rest."""
        self.types.start_anew()
        module, steps = (
            use.module.removeprefix("node:"),
            [step for step in use.steps if step not in (DEFAULT, REQUIRED)],
        )
        own = Outcome(state="fails", package=NODE, version=str(major or ""), names=(use.name,))
        modules = self.types.module(use.module)
        if use.kind == "module" or not steps:
            return HOLDS if modules else UNKNOWN
        if use.kind == "keyword":
            return UNKNOWN
        owner = self._reached(use, modules, use.steps[:-1])
        if (found := self.types.member(owner, use.steps[-1])).is_declared:
            return _declared(found.entities, own)
        if steps[1:] or not owner.parts or use.name in EVERYWHERE or node.may_export(module, use.name, major):
            return UNKNOWN
        if use.kind == "type" and found.is_open:
            return UNKNOWN
        nearest = get_close_matches(use.name, node.exports_of(module, major), 2, 0.7)
        problem = f"node:{module} has no `{use.name}`"
        return replace(
            own, problem=problem, proof=self._proof(owner, nearest, []), nearest=tuple(nearest), classes=(module,)
        )

    def _reached(self, use: Use, modules: Sequence[Entity], steps: tuple[str, ...]) -> Shape:
        key = (use.module, use.steps[:1] == (REQUIRED,), steps)
        if key not in self._shapes:
            self._shapes[key] = self.types.reached(modules, steps)
            self.types.start_anew()
        return self._shapes[key]

    def _is_inherited(self, owner: Shape, package: Package, name: str) -> bool:
        """Whether the code of another package, whose types are part of the owner's, has it."""
        for typed in dict.fromkeys(each.where.package for each in owner.parts):
            own = typed.name.removeprefix("@types/")
            own = f"@{own.replace('__', '/')}" if "__" in own and own != typed.name else own
            if own == "node":
                if node.is_exported_anywhere(name):
                    return True
            elif own != package.name:
                code = typed if own == typed.name else self._packages.package(own, package)
                if code and runtime.defines_anywhere(code, name):
                    return True
        return False

    def _has_all_types(self, modules: Sequence[Entity], package: Package, is_typed: bool) -> bool:
        """A type may come and go within the releases of a twin under @types, unless that is the package itself."""
        return is_typed and all(
            each.where.package is package or self._packages.is_pinned(each.where.package) for each in modules
        )

    def _missing_module(self, use: Use, package: Package, own: Outcome) -> Outcome:
        subpath = split(use.module)[1]
        if self.types.module(use.module):
            return HOLDS
        if subpath == "." or package.layout.runs_scripts:
            return UNKNOWN
        stem = subpath.removeprefix("./").rstrip("/")
        is_there = any(path.startswith((f"{stem}.", f"{stem}/")) or path == stem for path in package.layout.paths)
        if is_there:  # some bundlers pass over `exports`
            is_hidden = "exports" in package.manifest and not package.targets(subpath)
            return (
                replace(own, state="doubtful", problem=f"`exports` does not list {subpath}") if is_hidden else UNKNOWN
            )
        table = package.manifest.get("exports")
        listed = [key for key in table if key.startswith(".")] if isinstance(table, dict) else []
        offered = listed or [
            f"./{re.sub(r'[.][cm]?js$', '', path)}" for path in sorted(package.layout.paths) if path.endswith("js")
        ]
        nearest = get_close_matches(subpath, offered, 2, 0.7)
        shown = next(iter(nearest or listed), None)
        if listed and shown:
            proof = Proof("artifact", package.url(), f'"{shown}"', f"{package.root}/package.json")
        else:
            path = next(iter(package.files_at(shown or ".")), "package.json")
            proof = Proof("artifact", package.url(), f"{package.root}/{path}", f"{package.root}/{path}")
        names = tuple(split(use.module)[0] + each[1:] for each in nearest)
        return replace(own, problem=f"there is no module {use.module}", proof=proof, nearest=names)

    def _default(self, use: Use, modules: Sequence[Entity], files: Sequence[File], own: Outcome) -> Outcome:
        is_declared = any(
            each.where.scope.assigned or self.types.exported(each.where, "default") != Lookup() for each in modules
        )
        if is_declared or runtime.has(files, [DEFAULT], self._packages) is not False:
            return HOLDS
        return replace(own, problem=f"{use.module} has no default export", proof=self._proof(Shape(), [], files))

    def _option(self, use: Use, modules: Sequence[Entity], files: Sequence[File], own: Outcome) -> Outcome:
        is_new = use.steps[-1:] == (NEW,)
        called = self._reached(use, modules, use.steps[:-1] if is_new else use.steps)
        shapes = []
        for entity in self.types.signatures(called, CONSTRUCTED if is_new else CALLED):
            parameters = list(entity.declaration.parameters.items()) if entity.declaration else []
            if any(name.startswith("...") for name, _ in parameters):
                return UNKNOWN
            shapes += [
                self.types.of_types(types, entity) for _, types in parameters[use.positional : use.positional + 1]
            ]
        options = joined(shapes)._replace(has_primitives=False)
        found = self.types.member(options, use.keyword)
        if found.is_declared:
            return _declared(found.entities, own)
        names = sorted(filter(str.isidentifier, self.types.names_in(options)))
        if found.is_open or called.is_open or not names or not files or runtime.mentions(files[0].package, use.keyword):
            return UNKNOWN
        nearest = get_close_matches(use.keyword, names, 1, 0.7)
        problem = f"{use.symbol.removesuffix('()')} has no option `{use.keyword}`"
        return replace(own, state="doubtful", problem=problem, nearest=tuple(nearest))

    def _proof(self, owner: Shape, nearest: Sequence[str], files: Sequence[File]) -> Proof | None:
        near = [
            entity for name in nearest[:1] for entity in self.types.member(owner, name).entities if entity.declaration
        ]
        parts = sorted(owner.parts, key=lambda each: not each.declaration)
        if proof := next(filter(None, (each.proof() for each in (*near, *parts))), None):
            return proof
        quoted = ((each, each.package.exports(each.path).quote) for each in files)
        proofs = (
            Proof("artifact", f.package.url(), q.text, f"{f.package.root}/{f.path}:{q.line}")
            for f, q in quoted
            if q and q.text
        )
        return next(proofs, None)


def _declared(entities: Sequence[Entity], own: Outcome) -> Outcome:
    """Overloads share the first one's comment, so a deprecated overload is not a deprecated function."""
    tags = [each.declaration.tags.get("deprecated") if each.declaration else None for each in entities]
    if tags and all(tags):
        return Outcome(state="holds", package=own.package, version=own.version, deprecation=entities[0].proof(tags[0]))
    return HOLDS


def _adds(neighbour: Package, package: Package, use: Use) -> bool:
    def augments() -> bool:
        paths = [
            path for module, own in neighbour.layout.ambient.items() if split(module)[0] == package.name for path in own
        ]
        return any(re.search(rf"\b{re.escape(use.name)}\b", neighbour.files.typings().get(path, "")) for path in paths)

    if neighbour.recalled(f"augments {package.name} {use.name}", bool, augments):
        return True
    return neighbour is not package and len(use.steps) > 1 and runtime.defines_anywhere(neighbour, use.name)


def _title(owner: Shape, use: Use) -> str:
    typed = next((each.declaration for each in owner.parts if each.is_instance and each.declaration), None)
    named = re.match(r"(?:abstract )?(?:interface|class) ([\w$]+)", typed.quote.text) if typed else None
    return (
        named[1]
        if named and any(step[0] == "(" for step in use.steps[1:])
        else Use("member", use.module, use.steps[:-1]).symbol
    )

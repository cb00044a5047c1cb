"""Takes one use to the declaration or export that it needs, or to its absence. Nothing here decides to accuse."""

import re
from collections.abc import Sequence

from hearsay.code.model import ANY_PLACE, DEFAULT, HOLDS, NEW, REQUIRED, Broken, Holds, Lack, Undecided, Use, undecided
from hearsay.code.typescript.resolve import runtime
from hearsay.code.typescript.resolve.absences import Entry, MissingMember, MissingOption, MissingSubpath, Setting
from hearsay.code.typescript.resolve.absences import TypeScriptAbsence as Absence
from hearsay.code.typescript.resolve.runtime import File
from hearsay.code.typescript.resolve.types import Entity, Lookup, Shape, joined
from hearsay.code.typescript.surface.facts import CALLED, CONSTRUCTED
from hearsay.code.typescript.surface.package import Package, split
from hearsay.model.findings import Proof
from hearsay.model.symbols import JAVASCRIPT, NODE, is_node_module

Resolved = Holds | Undecided | Absence
TYPE_NAME = re.compile(r"(?:abstract )?(?:interface|class) ([\w$]+)")
# Prose may speak of a runtime's globals. These stand for the module then.
GLOBALS = {NODE: "node", JAVASCRIPT: "typescript"}


def resolved(use: Use, setting: Setting) -> Resolved:
    setting.types.start_anew()
    entry = entry_of(use, setting)
    if entry is None:
        return undecided("unknown_provider" if setting.providers.may_provide(split(use.module)[0]) else "no_provider")
    if use.kind == "module":
        return _module(use, entry, setting)
    if not entry.files and not entry.modules:
        return undecided("earlier_step_missing" if entry.package else "unknown_provider")
    if use.kind == "keyword":
        return _option(use, entry, setting)
    return _default(use, entry, setting) if use.steps == (DEFAULT,) else _member(use, entry, setting)


def entry_of(use: Use, setting: Setting) -> Entry | None:
    if use.module in GLOBALS:
        return Entry(None, setting.types.globals_of(GLOBALS[use.module]), ())
    if is_node_module(use.module):
        return Entry(None, setting.types.module(use.module), ())
    name, subpath = split(use.module)
    if not (package := setting.providers.imported_as(name)):
        return None
    without = "import" if use.steps[:1] == (REQUIRED,) else "require"
    files = [File(package, path) for path in package.code_at(subpath, without=without)]
    is_settled = use.kind == "module" and files  # the typings may be in another package, which is not needed then
    return Entry(package, () if is_settled else setting.types.module(use.module, without=without), files)


def _module(use: Use, entry: Entry, setting: Setting) -> Resolved:
    if entry.files or entry.modules:
        return HOLDS
    subpath = split(use.module)[1]
    if not entry.package or subpath == ".":
        return undecided("unknown_provider")
    is_hidden = "exports" in entry.package.manifest and has_path(entry.package, subpath)
    problem = f"`exports` does not list {subpath}" if is_hidden else f"there is no module {use.module}"
    return MissingSubpath(use, _broken(use, entry, setting, problem), setting, entry, entry.package, subpath)


def has_path(package: Package, subpath: str) -> bool:
    stem = subpath.removeprefix("./").rstrip("/")
    return any(path == stem or path.startswith((f"{stem}.", f"{stem}/")) for path in package.layout.paths)


def _default(use: Use, entry: Entry, setting: Setting) -> Resolved:
    types = setting.types
    is_declared = any(m.where.scope.assigned or types.exported(m.where, "default") != Lookup() for m in entry.modules)
    if is_declared or not entry.package or runtime.has(entry.files, [DEFAULT], setting.providers) is not False:
        return HOLDS
    problem, proof = f"{use.module} has no default export", proof_of(Shape(), entry.files)
    return Absence(use, _broken(use, entry, setting, problem, proof), setting, entry)


def _member(use: Use, entry: Entry, setting: Setting) -> Resolved:
    owner, found = setting.types.declared(entry.modules, use.steps)
    if found.is_declared:
        return _holding(found.entities, entry, setting)
    is_exported = runtime.has(entry.files, use.steps, setting.providers)
    if is_exported:
        return HOLDS
    is_nested = len([step for step in use.steps if step not in (DEFAULT, REQUIRED)]) > 1
    if is_exported is False and is_nested and not runtime.has(entry.files, use.steps[:-1], setting.providers):
        return undecided("earlier_step_missing")
    if is_exported is None and not owner.parts:
        return undecided("unknown_value" if is_nested else "untyped")
    is_sealed = is_exported is False and len(use.steps) == 1
    problem, proof = f"{_title(owner, use)} has no `{use.name}`", proof_of(owner, entry.files)
    broken = _broken(use, entry, setting, problem, proof, is_extensible=not is_sealed)
    return MissingMember(use, broken, setting, entry, owner, found.is_open, is_exported)


def _option(use: Use, entry: Entry, setting: Setting) -> Resolved:
    types = setting.types
    called, signatures = signatures_of(use, entry, setting)
    if use.positional == ANY_PLACE and parameter_named(use.keyword, signatures):
        return HOLDS
    if not called.parts or (options := options_of(use, called, signatures, setting)) is None:
        return undecided("unknown_signature")
    found = types.member(options, use.keyword)
    if found.is_declared:
        return _holding(found.entities, entry, setting)
    if not any(name.isidentifier() for name in types.names_in(options)):
        return undecided("open_options")
    problem = f"{use.symbol.removesuffix('()')} has no option `{use.keyword}`"
    broken = _broken(use, entry, setting, problem, proof_of(Shape((*signatures[:1], *options.parts)), ()))
    return MissingOption(use, broken, setting, entry, options, found.is_open, options.is_unresolved or called.is_open)


def signatures_of(use: Use, entry: Entry, setting: Setting) -> tuple[Shape, list[Entity]]:
    is_new = use.steps[-1:] == (NEW,)
    called = setting.types.reached(entry.modules, use.steps[:-1] if is_new else use.steps)
    ways = (CALLED, CONSTRUCTED) if use.positional == ANY_PLACE else (CONSTRUCTED if is_new else CALLED,)
    return called, [signature for way in ways for signature in setting.types.signatures(called, way)]


def parameter_named(name: str, signatures: Sequence[Entity]) -> Entity | None:
    spellings = {name, f"...{name}"}
    return next((s for s in signatures if s.declaration and spellings & s.declaration.parameters.keys()), None)


def options_of(use: Use, called: Shape, signatures: Sequence[Entity], setting: Setting) -> Shape | None:
    """The type of the object that holds the option. Prose may name that type itself."""
    if use.positional == ANY_PLACE and not signatures:
        return called._replace(has_primitives=False)
    shapes = []
    for signature in signatures:
        parameters = signature.declaration.parameters if signature.declaration else {}
        given = list(parameters.values())
        if use.positional != ANY_PLACE:
            if any(name.startswith("...") for name in parameters):
                return None
            given = given[use.positional : use.positional + 1]
        shapes += [setting.types.of_types(types, signature) for types in given]
    return joined(shapes)._replace(has_primitives=False)


def proof_of(owner: Shape, files: Sequence[File]) -> Proof | None:
    """The owner's declaration or, with no typings, the code's first export."""
    declared = (entity.proof() for entity in sorted(owner.parts, key=lambda entity: not entity.declaration))
    if proof := next(filter(None, declared), None):
        return proof
    for package, path in files:
        if (quote := package.exports(path).quote) and quote.text:
            return Proof("artifact", package.url(), quote.text, f"{package.root}/{path}:{quote.line}")
    return None


def _broken(
    use: Use, entry: Entry, setting: Setting, problem: str, proof: Proof | None = None, *, is_extensible: bool = False
) -> Broken:
    package, version = _release_of(entry, setting)
    lack = Lack(use.name, extensible=(package,) if is_extensible else ())
    return Broken(package=package, version=version, problem=problem, proof=proof, lack=lack)


def _holding(entities: Sequence[Entity], entry: Entry, setting: Setting) -> Holds:
    """Overloads share the first one's comment, so a deprecated overload is not a deprecated function."""
    functions = [entity for entity in entities if entity.declaration and entity.declaration.kind == "function"]
    declared = functions or entities
    tags = [entity.declaration.tags.get("deprecated") if entity.declaration else None for entity in declared]
    if not tags or not all(tags):
        return HOLDS
    package, version = _release_of(entry, setting)
    return Holds(package=package, version=version, deprecation=declared[0].proof(tags[0]))


def _release_of(entry: Entry, setting: Setting) -> tuple[str, str]:
    return (
        (entry.package.name, entry.package.version)
        if entry.package
        else (NODE, str(setting.providers.node_major or ""))
    )


def _title(owner: Shape, use: Use) -> str:
    """An object goes by its type's name, and anything else by the way to it."""
    instance = next((entity.declaration for entity in owner.parts if entity.is_instance and entity.declaration), None)
    named = TYPE_NAME.match(instance.quote.text) if instance else None
    if named and any(step[0] == "(" for step in use.steps[1:]):
        return named[1]
    module = f"node:{use.module.removeprefix('node:')}" if is_node_module(use.module) else use.module
    return Use("member", module, use.steps[:-1]).symbol

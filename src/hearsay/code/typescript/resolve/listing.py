"""The names that a release's typings export, each with its declarations and the comment above them."""

from collections.abc import Sequence

from hearsay.code.model import INSTANCE, Use
from hearsay.code.typescript.resolve.absences import Setting
from hearsay.code.typescript.resolve.types import Entity, Lookup, Shape, Types
from hearsay.code.typescript.resolve.uses import entry_of
from hearsay.code.typescript.surface.descriptions import documentation_above
from hearsay.code.typescript.surface.facts import CONSTRUCTED, Declaration
from hearsay.model.answers import Entry
from hearsay.model.deadline import check_time

KINDS = {"function": "function", "class": "class", "interface": "type", "alias": "type", "namespace": "module"}


def of_use(use: Use, setting: Setting) -> tuple[Entry, list[str]] | None:
    """With the names of its members."""
    types = setting.types
    types.start_anew()
    if not (start := entry_of(Use("member", use.module, use.steps), setting)):
        return None
    if not use.steps:
        return Entry(name=use.module, kind="module"), _names(Shape(tuple(start.modules)), setting)
    owner, found = types.declared(start.modules, use.steps)
    if not found.entities:
        return None
    entry = _entry(use.symbol.replace("()", ""), _not_overridden(use.name, owner, types) or found.entities, types)
    return entry, _names(_inside(found, entry, setting), setting)


def of_release(package: str, setting: Setting) -> list[Entry]:
    types, entries = setting.types, []
    start = entry_of(Use("member", package, (INSTANCE,)), setting)
    exports = Shape(tuple(start.modules) if start else ())
    for name in _names(exports, setting):
        check_time()
        types.start_anew()
        if (found := types.declared(exports.parts, (name,))[1]).entities:
            entries.append(entry := _entry(f"{package}.{name}", found.entities, types))
            inside = _inside(found, entry, setting)
            for member in _names(inside, setting):
                types.start_anew()
                if own := _not_overridden(member, inside, types) or types.member(inside, member).entities:
                    entries.append(_entry(f"{package}.{name}.{member}", own, types))
    return entries


def _inside(found: Lookup, entry: Entry, setting: Setting) -> Shape:
    if entry.kind == "function":
        return Shape()
    return setting.types.instance(found) if entry.kind in ("class", "type") else setting.types.value(found)


def _names(shape: Shape, setting: Setting) -> list[str]:
    return [name for name in dict.fromkeys(setting.types.names_in(shape)) if name.isidentifier() and name[0] != "_"]


def _not_overridden(name: str, owner: Shape, types: Types) -> Sequence[Entity]:
    """The declarations of the nearest class that has the name. Empty if no class has it."""
    classes = (part for part in owner.parts if part.declaration and part.declaration.kind == "class")
    return next(filter(None, (types.member(Shape((part,)), name).entities for part in classes)), ())


def _ways_to_call(value: Shape, types: Types) -> list[Declaration]:
    """Those of a constant are in its type, and a class may inherit its own."""
    called = (
        types.signatures(value) or _not_overridden(CONSTRUCTED, value, types) or types.signatures(value, CONSTRUCTED)
    )
    return list({each.declaration.quote.text: each.declaration for each in called if each.declaration}.values())


def _entry(name: str, entities: Sequence[Entity], types: Types) -> Entry:
    declared = [(each, each.declaration) for each in entities if each.declaration]
    if not declared:
        return Entry(name=name, kind="module")
    (entity, first), proof = declared[0], entities[0].proof()
    value = types.value(Lookup(tuple(entities)))
    functions = _ways_to_call(value, types)
    takes_nothing = first.kind == "class" and not functions and not value.is_open
    deprecated = [each.tags["deprecated"].text for _, each in declared if "deprecated" in each.tags]
    return Entry(
        name=name,
        kind=KINDS.get(first.kind, "value"),  # type: ignore[arg-type]
        signatures=tuple(dict.fromkeys(" ".join(each.quote.text.split()) for each in (first, *functions))),
        parameters=dict.fromkeys(functions[0].parameters) if len(functions) == 1 else {} if takes_nothing else None,
        documentation=documentation_above(
            entity.where.package.files.typings().get(entity.where.path, ""), first.quote.line
        ),
        deprecation=deprecated[0] if len(deprecated) == len(declared) else "",
        location=(proof.location or "") if proof else "",
    )

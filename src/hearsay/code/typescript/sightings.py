"""What typings show of one symbol, as a text spells it."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from hearsay.code.model import DEFAULT
from hearsay.code.typescript.resolve.types import Entity, Lookup, Shape, Types, Where, joined
from hearsay.code.typescript.surface.facts import CONSTRUCTED
from hearsay.code.typescript.surface.package import Package
from hearsay.model.findings import Proof
from hearsay.model.symbols import Sighting
from hearsay.model.text import listed


class Seen(NamedTuple):
    """`sighting.present` is False only for a closed type. An open one leaves it to the shipped code."""

    sighting: Sighting
    is_unresolved: bool = False


def sight(
    types: Types,
    package: Package,
    modules: Sequence[Entity],
    steps: Sequence[str],
    parameter: str | None,
    *,
    is_rooted: bool,
    only: str = "",
) -> Seen:
    """With `is_rooted` the steps start at the module. Else the first may be declared in any file like `only`."""
    owner = types.reached(modules, [DEFAULT]) if modules else Shape()
    found = Lookup(tuple(modules)) if not steps else Lookup()
    for index, step in enumerate(steps):
        owner = _either(types, found) if index else owner
        found = types.member(owner, step)
        if not found.entities and not index and not is_rooted:
            found = _anywhere(package, step, only)
        if not found.entities and (found.is_declared or index < len(steps) - 1):
            return Seen(Sighting(detail=f"{step} could not be followed"), True)
    if not found.entities:
        if (not is_rooted and len(steps) == 1) or not owner.parts:
            return Seen(Sighting(detail="it was not found"), True)
        return _absent(types, owner._replace(is_open=found.is_open), steps[-1], of_parameter=bool(parameter))
    found = found._replace(is_open=False)
    if not parameter:
        return Seen(_present(found.entities))
    return _parameter(types, _either(types, found) if steps else owner, parameter)


def _either(types: Types, found: Lookup) -> Shape:
    """Prose does not tell a class from its instances."""
    kinds = {each.declaration.kind if each.declaration else "namespace" for each in found.entities}
    found = found._replace(is_open=False)
    shapes = [types.value(found)] if kinds - {"interface", "alias"} else []
    return joined([*shapes, *([types.instance(found)] if kinds & {"class", "interface", "alias"} else [])])


def _anywhere(package: Package, words: str, only: str) -> Lookup:
    """A declaration by its name, or a type by a description such as "request config"."""
    name = rf"\w*(?i:{re.escape(words.replace(' ', ''))})" if " " in words else re.escape(words)
    declares = re.compile(rf"(?:interface|class|type|function|const|var|enum) ({name})\b")
    entities: list[Entity] = []
    for path, text in package.files.typings().items():
        for title in dict.fromkeys(declares.findall(text)) if re.match(only, path) and len(entities) < 200 else ():
            typings = package.typings(path)
            top = Where(package, path, typings.scope, is_module=typings.is_module)
            places = [top, *(Where(package, path, each, top) for own in typings.modules.values() for each in own)]
            for where in places:
                inner = (d.scope for own in where.scope.declared.values() for d in own if d.scope)
                places += (Where(package, path, scope, where) for scope in inner)
                entities += (
                    Entity(where, each) for each in where.scope.declared.get(title, ()) if each.kind != "import"
                )
    return Lookup(tuple(entities))


def _present(found: Sequence[Entity]) -> Sighting:
    def tag(name: str, among: Sequence[Entity]) -> Proof | None:
        return next(
            (e.proof(e.declaration.tags[name]) for e in among if e.declaration and name in e.declaration.tags), None
        )

    calls = [each for each in found if each.declaration and each.declaration.kind == "function"] or found
    defaults = {e.declaration.tags["default"].text for e in found if e.declaration and "default" in e.declaration.tags}
    default = tag("default", found) if len(defaults) == 1 else None
    value = default and re.fullmatch(r"""@\w+\s+`?(true|false|null|-?\d[\d._]*|'[^']*'|"[^"]*")`?\.?""", default.quote)
    proof = next(filter(None, (each.proof() for each in calls)), None)
    return Sighting(
        present=True if proof else None,
        proof=proof,
        owner_found=True,
        default=value[1] if value else None,
        default_proof=default,
        # Overloads share the first one's comment; a deprecated overload is not a deprecated function.
        deprecation=tag("deprecated", calls) if all(tag("deprecated", [each]) for each in calls) else None,
        since=tag("since", calls),
    )


def _parameter(types: Types, shape: Shape, name: str) -> Seen:
    calls = [
        (each, each.declaration)
        for each in (*types.signatures(shape), *types.signatures(shape, CONSTRUCTED))
        if each.declaration
    ]
    given = (types.of_types(own, entity) for entity, call in calls for own in call.parameters.values())
    options = (joined(given) if calls else shape)._replace(has_primitives=False)
    if members := types.member(options, name).entities:
        return Seen(_present(members))
    if call := next((entity for entity, call in calls if {name, f"...{name}"} & call.parameters.keys()), None):
        return Seen(Sighting(present=True, proof=call.proof(), owner_found=True))
    # A function without options is described by its parameters' meaning as often as by their names.
    has_options = any(each.isidentifier() for each in types.names_in(options))
    seen = _absent(
        types, options._replace(is_open=options.is_open or not has_options), name, first=[each for each, _ in calls[:1]]
    )
    return Seen(seen.sighting, seen.is_unresolved or shape.is_open or not has_options)


def _absent(types: Types, owner: Shape, name: str, *, of_parameter: bool = False, first: Sequence[Entity] = ()) -> Seen:
    nearest = get_close_matches(name, sorted(set(types.names_in(owner))), 2, 0.6)
    shown = [*(entity for each in nearest for entity in types.member(owner, each).entities), *first, *owner.parts]
    proof = next(filter(None, (each.proof() for each in shown)), None)
    sighting = Sighting(
        present=False if proof and not owner.is_open else None,
        proof=proof,
        detail=f"Did you mean {listed(nearest, 'or')}?" if nearest else "",
        owner_found=not of_parameter,
        undeclared=True,
    )
    return Seen(sighting, owner.is_unresolved)

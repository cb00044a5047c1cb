"""The way out of an absence: the nearest names, with the declaration of the first as the proof."""

import re
from difflib import get_close_matches

from msgspec.structs import replace

from hearsay.code.model import Broken, is_name
from hearsay.code.typescript.resolve.absences import MissingMember, MissingOption, MissingSubpath, TypeScriptAbsence
from hearsay.code.typescript.resolve.types import Shape
from hearsay.code.typescript.surface import node
from hearsay.code.typescript.surface.package import split
from hearsay.model.findings import Proof


def with_suggestions(absence: TypeScriptAbsence) -> Broken:
    match absence:
        case MissingSubpath():
            return _for_subpath(absence)
        case MissingMember():
            return _with_nearest(absence, absence.owner, _exports_beside(absence), most=2)
        case MissingOption():
            return _with_nearest(absence, absence.options, [], most=1)
    return absence.broken


def _for_subpath(absence: MissingSubpath) -> Broken:
    package, table = absence.package, absence.package.manifest.get("exports")
    listed = [key for key in table if key.startswith(".")] if isinstance(table, dict) else []
    scripts = ["./" + re.sub(r"\.[cm]?js$", "", path) for path in sorted(package.layout.paths) if path.endswith("js")]
    nearest = get_close_matches(absence.subpath, listed or scripts, 2, 0.7)
    shown = next(iter(nearest or listed), ".")
    if listed:
        proof = Proof("artifact", package.url(), f'"{shown}"', f"{package.root}/package.json")
    else:
        path = f"{package.root}/{next(iter(package.files_at(shown)), 'package.json')}"
        proof = Proof("artifact", package.url(), path, path)
    name = split(absence.use.module)[0]
    return replace(absence.broken, proof=proof, nearest=tuple(name + subpath[1:] for subpath in nearest))


def _exports_beside(absence: MissingMember) -> list[str]:
    if any(map(is_name, absence.use.steps[:-1])):
        return []
    if not absence.entry.package:
        return node.exports_of(absence.use.module.removeprefix("node:"), absence.setting.providers.node_major)
    files = absence.entry.files[:1] if len(absence.use.steps) == 1 else ()
    return [name for package, path in files for name in package.exports(path).names]


def _with_nearest(absence: TypeScriptAbsence, owner: Shape, exports: list[str], *, most: int) -> Broken:
    types = absence.setting.types
    names = {name for name in (*types.names_in(owner), *exports) if name.isidentifier() and name[0] != "_"}
    nearest = get_close_matches(absence.use.name, sorted(names), most, 0.7)
    beside = (
        entity.proof() for name in nearest[:1] for entity in types.member(owner, name).entities if entity.declaration
    )
    return replace(absence.broken, nearest=tuple(nearest), proof=next(filter(None, beside), absence.broken.proof))

"""The typings of an npm package, of Node's built-ins and of the language, each with a second source for absence."""

import math
import re
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from hearsay.model.errors import SourceError
from hearsay.model.findings import Proof
from hearsay.model.packages import Package
from hearsay.model.pins import Pin, Runtime, Workspace
from hearsay.model.symbols import JAVASCRIPT_GLOBALS, NODE_MODULES, Sighting
from hearsay.model.versions import SEMVER, numbers
from hearsay.sources.packages.registries import npm
from hearsay.store.lookup import DAYS, FOREVER, Lookup

if TYPE_CHECKING:
    from hearsay.code.typescript.resolve.providers import JavaScriptJudge
    from hearsay.code.typescript.sightings import Seen

EDITION = 2
LAST_WITH_LIB_FILES = "<7"  # from 7 on, TypeScript ships them inside its native builds


async def _looked_at(
    lookup: Lookup, package: Package, version: str, look: "Callable[[JavaScriptJudge], Seen]"
) -> "Seen":
    from hearsay.code.releases.environment import Environment, Shelf
    from hearsay.code.typescript.resolve.providers import JavaScriptJudge

    pins = {package.name: Pin(ecosystem="npm", name=package.name, versions=(version,))}
    runtime = Runtime(version if package.name == "@types/node" else None)
    shelf = Shelf(lookup, math.inf)
    judge = JavaScriptJudge(Environment(shelf, Workspace(ecosystem="npm", pins=pins, runtime=runtime)))
    return await shelf.run(lambda: look(judge))


def _steps(symbol: str) -> list[str]:
    return [step for step in symbol.removesuffix("()").split(".") if step != "prototype"]


async def in_release(
    lookup: Lookup, package: Package, version: str, symbol: str, parameter: str | None, *, describes: bool = False
) -> Sighting:
    def look(judge: "JavaScriptJudge") -> "Seen":
        from hearsay.code.typescript.resolve.runtime import mentions
        from hearsay.code.typescript.sightings import Seen, sight

        shipped, types = judge.open(package.name, None), judge.verdicts.types
        if not (modules := types.module(package.name)):
            return Seen(Sighting(detail="it has no typings"))
        relative = "_" + symbol.removeprefix(package.name) if f"{symbol}.".startswith(f"{package.name}.") else symbol
        first = relative.partition(".")[0]
        is_root = first == "_" or ("." in relative and (len(first) <= 2 or first.lower() == package.name))
        steps = _steps(relative)[1:] if is_root else _steps(relative)
        seen, unresolved = sight(types, modules[0].where.package, modules, steps, parameter, is_rooted=is_root)
        name = parameter if parameter and seen.owner_found else _steps(symbol)[-1]
        if describes and seen.present and seen.proof and seen.proof.location:
            from hearsay.code.typescript.surface.descriptions import documentation_above

            path, _, line = seen.proof.location.partition("/")[2].rpartition(":")
            source = modules[0].where.package.files.typings().get(path, "")
            is_there = seen.proof.url == modules[0].where.package.url()  # else it is declared in another package
            seen = replace(seen, documentation=documentation_above(source, int(line)) if is_there else "")
        if seen.present or not seen.undeclared:
            return Seen(seen)
        in_code = not shipped.code_at(".") or mentions(shipped, name)
        if seen.present is False and not in_code and not unresolved:
            return Seen(seen)
        # Where the types allow anything, an option may be meant for a dependency.
        if not unresolved and not in_code and not shipped.manifest.get("dependencies") and seen.proof:
            return Seen(replace(seen, present=False, is_open=True))
        why = f"the typings lack {name}, but the code has the word" if in_code else "its types are open"
        return Seen(replace(seen, present=None, detail=why, undeclared=not unresolved and not in_code))

    async def ask() -> Sighting:
        return (await _looked_at(lookup, package, version, look)).sighting

    asked = f"{package.name} {version} {symbol} {parameter or ''}"
    return await _fact(lookup, package.name, "about" if describes else "api", asked, ask, FOREVER)


async def _fact(
    lookup: Lookup, name: str, kind: str, asked: str, ask: Callable[[], Awaitable[Sighting]], lasts: float
) -> Sighting:
    service = npm.index_for(lookup, name).service
    return await lookup.fact(
        service, f"{kind}{EDITION} {asked}", Sighting, ask, lasts=lasts, formerly=(service, f"{kind}1 {asked}")
    )


async def _newest(lookup: Lookup, name: str, wanted: str | None) -> tuple[Package, str]:
    package = await npm.package(lookup, name)
    admitted = (
        SEMVER.finals(SEMVER.admitted(wanted or package.latest or "*", package.versions) or ()) if package else []
    )
    if not package or not admitted:
        raise SourceError(f"The registry has no {name} {wanted or ''}".strip() + ".", "no_source")
    return package, admitted[0]


async def node_versions(lookup: Lookup) -> list[str]:
    """The major versions that have typings."""
    package, latest = await _newest(lookup, "@types/node", None)
    return [
        str(major) for major in sorted({numbers(v)[0] for v in package.versions}) if 10 <= major <= numbers(latest)[0]
    ]


async def in_node(lookup: Lookup, major: str, symbol: str, parameter: str | None) -> Sighting:
    package, version = await _newest(lookup, "@types/node", major)
    first, *rest = symbol.removeprefix("node:").removesuffix("()").split(".")
    module = NODE_MODULES.get(first, "")
    if rest[:1] == ["promises"]:
        module, rest = f"{module}/promises", rest[1:]

    def look(judge: "JavaScriptJudge") -> "Seen":
        from hearsay.code.typescript.sightings import sight

        is_module, types = bool(module) and first != "Buffer", judge.verdicts.types
        modules = types.module(f"node:{module}") if is_module else ()
        steps = _steps(".".join([first, *rest]))[1 if is_module else 0 :]
        return sight(types, judge.open(package.name, None), modules, steps, parameter, is_rooted=is_module)

    async def ask() -> Sighting:
        from hearsay.sources.docs.pages import page_text

        seen, unresolved = await _looked_at(lookup, package, version, look)
        if seen.present or not seen.undeclared:
            return seen
        name = parameter if parameter and seen.owner_found else (rest or [first])[-1]
        if module and seen.proof and not (unresolved and parameter):
            text = await page_text(lookup, f"https://nodejs.org/api/{module.partition('/')[0]}.html")
            if text and f"{module.partition('/')[0]}" in text and not re.search(rf"\b{re.escape(name)}\b", text):
                return replace(seen, present=False, detail=f"Node's API reference lacks it too. {seen.detail}".strip())
        return replace(
            seen,
            present=None,
            detail="the typings lack it, but Node's API reference does not rule it out",
            undeclared=False,
        )

    return await _fact(lookup, package.name, "node", f"{version} {symbol} {parameter or ''}", ask, DAYS)


async def in_language(lookup: Lookup, symbol: str, parameter: str | None) -> Sighting:
    steps = _steps(symbol)

    def look(judge: "JavaScriptJudge") -> "Seen":
        from hearsay.code.typescript.sightings import sight

        return sight(
            judge.verdicts.types,
            judge.open("typescript", None),
            (),
            steps,
            parameter,
            is_rooted=False,
            only=r"lib/lib\.es",
        )

    async def ask() -> Sighting:
        seen = (await _looked_at(lookup, *await _newest(lookup, "typescript", LAST_WITH_LIB_FILES), look)).sighting
        if seen.present or parameter or len(steps) != 2 or steps[0] not in JAVASCRIPT_GLOBALS:
            return (
                seen
                if seen.present
                else replace(seen, present=None, detail="TypeScript's lib files alone do not rule it out")
            )
        url, features = await _compatibility(lookup)
        if steps[1] in features.get(steps[0], ()):
            return Sighting(
                present=True,
                proof=Proof("artifact", url, f'"{steps[1]}":{{"__compat"', "package/data.json:1"),
                owner_found=True,
            )
        is_known = features.get(steps[0]) and seen.proof and seen.owner_found
        return (
            replace(seen, present=False, detail=f"MDN's compatibility data lacks it too. {seen.detail}".strip())
            if is_known
            else Sighting()
        )

    return await _fact(lookup, "typescript", "language", f"{symbol} {parameter or ''}", ask, DAYS)


class _Compatibility(msgspec.Struct):
    javascript: dict[str, Any]


async def _compatibility(lookup: Lookup) -> tuple[str, dict[str, list[str]]]:
    """The archive's URL, and the members of each built-in object."""
    from hearsay.sources.packages.archives import Read, download

    package, version = await _newest(lookup, "@mdn/browser-compat-data", None)
    index = npm.index_for(lookup, package.name)

    def builtins(read: Read) -> dict[str, list[str]]:
        documents = [
            msgspec.json.decode(data, type=_Compatibility) for _, data in read(lambda path: path == "package/data.json")
        ]
        features = {name: list(members) for each in documents for name, members in each.javascript["builtins"].items()}
        return features | {"Uint8Array": features.get("Uint8Array", []) + features.get("TypedArray", [])}

    async def ask() -> tuple[str, dict[str, list[str]]]:
        manifest = await npm.manifest(lookup, package, version)
        if not manifest or not manifest.archive:
            raise SourceError("MDN's compatibility data is not on the registry.", "no_source")
        return manifest.archive.url, await download(lookup, index, manifest.archive, builtins)

    kind = tuple[str, dict[str, list[str]]]
    return await lookup.fact(index.service, f"builtins {version}", kind, ask, lasts=FOREVER, exported=False)

"""The typings of an npm package, of Node's built-ins and of the language, each with a second source for absence."""

import re
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from hearsay.model.errors import SourceError
from hearsay.model.findings import Proof
from hearsay.model.packages import Manifest, Package
from hearsay.model.symbols import JAVASCRIPT_GLOBALS, NODE_MODULES, Sighting
from hearsay.model.versions import SEMVER, numbers
from hearsay.sources.packages.registries import npm
from hearsay.store.lookup import DAYS, FOREVER, Lookup

if TYPE_CHECKING:
    from hearsay.code.typescript.typings import Typings

EDITION = 1
NODE_TYPES = r"^[^/]+/(?!ts\d|compatibility/).*\.d\.ts$"
LANGUAGE_TYPES = r"/lib/lib\.es[\w.]*\.d\.ts$"
LAST_WITH_LIB_FILES = "<7"  # from 7 on, TypeScript ships them inside its native builds


async def in_release(lookup: Lookup, package: Package, version: str, symbol: str, parameter: str | None) -> Sighting:
    async def ask() -> Sighting:
        from hearsay.code.typescript.sightings import sight

        manifest, shipped = await _read(lookup, package, version)
        typings = shipped if shipped.declared else await _twin(lookup, package, version)
        if typings is None:
            return Sighting(detail="it has no typings")
        relative = "_" + symbol.removeprefix(package.name) if f"{symbol}.".startswith(f"{package.name}.") else symbol
        first = relative.partition(".")[0]
        is_root = first == "_" or ("." in relative and (len(first) <= 2 or first.lower() == package.name))
        seen, unresolved = sight(typings, relative, parameter, root=first if is_root else None)
        name = parameter if parameter and seen.owner_found else symbol.removesuffix("()").rpartition(".")[2]
        if seen.present or not seen.undeclared:
            return seen
        in_code = f" {name} " in shipped.words or len(shipped.words) < 10
        if seen.present is False and not in_code and not unresolved:
            return seen
        # Where the types allow anything, an option may be meant for a dependency.
        if not unresolved and not in_code and not manifest.dependencies and seen.proof:
            return replace(seen, present=False, is_open=True)
        why = f"the typings lack {name}, but the code has the word" if in_code else "its types are open"
        return replace(seen, present=None, detail=why, undeclared=not unresolved and not in_code)

    question = f"api{EDITION} {package.name} {version} {symbol} {parameter or ''}"
    return await lookup.fact(npm.index_for(lookup, package.name).service, question, Sighting, ask, lasts=FOREVER)


async def _read(lookup: Lookup, package: Package, version: str, only: str | None = None) -> "tuple[Manifest, Typings]":
    from hearsay.code.typescript.typings import Typings, read_typings
    from hearsay.sources.packages.archives import download

    manifest, index = await npm.manifest(lookup, package, version), npm.index_for(lookup, package.name)
    if not manifest or not (archive := manifest.archive):
        raise SourceError(f"{package.name} {version} has no archive.", "no_source")

    async def ask() -> Typings:
        return await download(lookup, index, archive, lambda read: read_typings(archive.url, read, only))

    question = f"code{EDITION} {package.name} {version} {only or ''}"
    return manifest, await lookup.fact(index.service, question, Typings, ask, lasts=FOREVER, exported=False)


async def _twin(lookup: Lookup, package: Package, version: str) -> "Typings | None":
    twin = await npm.package(lookup, "@types/" + package.name.lstrip("@").replace("/", "__"))
    wanted = numbers(version)[:2]
    same_major = [v for v in SEMVER.finals(twin.versions if twin else ()) if numbers(v)[0] == wanted[0]]
    matching = [v for v in same_major if numbers(v)[:2] <= wanted] or same_major[:1]
    return (await _read(lookup, twin, matching[-1]))[1] if twin and matching else None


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

    async def ask() -> Sighting:
        from hearsay.code.typescript.sightings import sight
        from hearsay.sources.docs.pages import page_text

        typings = (await _read(lookup, package, version, NODE_TYPES))[1]
        is_module = module and first != "Buffer"
        seen, unresolved = sight(
            typings,
            ".".join([first, *rest]),
            parameter,
            root=first if is_module else None,
            module=module if is_module else "",
        )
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

    question = f"node{EDITION} {version} {symbol} {parameter or ''}"
    return await lookup.fact(npm.index_for(lookup, package.name).service, question, Sighting, ask, lasts=DAYS)


async def in_language(lookup: Lookup, symbol: str, parameter: str | None) -> Sighting:
    async def ask() -> Sighting:
        from hearsay.code.typescript.sightings import sight

        typings = (await _read(lookup, *await _newest(lookup, "typescript", LAST_WITH_LIB_FILES), LANGUAGE_TYPES))[1]
        seen = sight(typings, symbol, parameter, root=None).sighting
        steps = [step for step in symbol.removesuffix("()").split(".") if step != "prototype"]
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

    question = f"language{EDITION} {symbol} {parameter or ''}"
    return await lookup.fact(npm.index_for(lookup, "typescript").service, question, Sighting, ask, lasts=DAYS)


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

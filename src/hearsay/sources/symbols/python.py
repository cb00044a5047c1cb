"""The published code of a release on PyPI, and the standard library's stubs."""

from typing import TYPE_CHECKING

from hearsay.code.python import typeshed
from hearsay.model.ecosystems import loose_name
from hearsay.model.errors import SourceError
from hearsay.model.packages import Manifest, Package
from hearsay.model.symbols import Sighting, distribution_of, unabbreviated
from hearsay.model.versions import PEP440, dotted, numbers
from hearsay.net.request import Service
from hearsay.sources.packages.indexes import python_index_of, python_indexes
from hearsay.sources.packages.registries import pypi
from hearsay.store.lookup import FOREVER, Lookup

if TYPE_CHECKING:
    from hearsay.code.python.facts import Surface

# Part of each question. A reader that learns more raises it, so that what the older one stored is not reused.
EDITION = 1
MAX_DEPENDENCIES = 3


async def in_release(lookup: Lookup, package: Package, version: str, symbol: str, parameter: str | None) -> Sighting:
    async def ask() -> Sighting:
        from hearsay.code.python.resolve import Names, NeedsPackageError
        from hearsay.code.python.sightings import sight

        manifest, surface = await _read(lookup, package, version)
        tops = [name for name in surface.modules if "." not in name]
        surfaces: dict[str, Surface | None] = dict.fromkeys(tops, surface)
        root = unabbreviated(symbol).partition(".")[0]
        if (
            root.islower()
            and "." in symbol
            and root not in tops
            and not any(name.endswith(f".{root}") for name in surface.modules)
        ):
            return Sighting(detail=f"it has no module named {root}")
        while True:
            try:
                return sight(
                    Names(surfaces),
                    tops,
                    lambda name: surface.homes.get(name, "").split(),
                    _within(surface, symbol),
                    parameter,
                )
            except NeedsPackageError as needed:
                has_room = len({id(each) for each in surfaces.values() if each}) <= MAX_DEPENDENCIES
                surfaces[needed.args[0]] = (
                    await _dependency(lookup, manifest, package, version, needed.args[0]) if has_room else None
                )

    question = f"api{EDITION} {loose_name(package.name)} {version} {symbol} {parameter or ''}"
    return await lookup.fact(_service(lookup), question, Sighting, ask, lasts=FOREVER)


def _within(surface: "Surface", symbol: str) -> str:
    """ "models.Index" is how code spells a module that it has imported from its package."""
    symbol = unabbreviated(symbol)
    root, dot, rest = symbol.partition(".")
    is_module = root.islower() or rest.isupper() or root not in surface.homes
    homes = sorted((name for name in surface.modules if name.endswith(f".{root}")), key=len)
    return f"{homes[0]}.{rest}" if dot and root not in surface.modules and len(homes) == 1 and is_module else symbol


async def _read(lookup: Lookup, package: Package, version: str) -> "tuple[Manifest, Surface]":
    from hearsay.code.python.facts import Surface

    manifest = await pypi.manifest(lookup, package, version)
    if not manifest or not (archive := manifest.archive):
        raise SourceError(f"{package.name} {version} has no wheel or sdist.", "no_source")

    async def ask() -> Surface:
        from hearsay.code.python.surface import read_surface
        from hearsay.sources.packages.archives import download

        index = python_index_of(lookup.shared.once(python_indexes), archive.url)
        is_wheel = archive.filename.endswith(".whl")
        return await download(lookup, index, archive, lambda read: read_surface(archive.url, read, is_wheel=is_wheel))

    question = f"code{EDITION} {loose_name(package.name)} {version}"
    return manifest, await lookup.fact(_service(lookup), question, Surface, ask, lasts=FOREVER, exported=False)


async def _dependency(lookup: Lookup, manifest: Manifest, package: Package, version: str, top: str) -> "Surface | None":
    """The release of a dependency that an installer would have chosen when this one was at its newest."""
    needed = next(
        (d for d in manifest.dependencies or () if loose_name(d.name) == loose_name(distribution_of(top))), None
    )
    other = await pypi.package(lookup, needed.name) if needed and top != "typing_extensions" else None
    admitted = PEP440.finals(PEP440.admitted(needed.range or "*", other.versions) or ()) if needed and other else []
    if not other or not admitted:
        return None
    successor = next((r.date for r in package.releases[package.versions.index(version) + 1 :]), None)
    chosen = next((v for v in admitted if not successor or (other.release(v).date or "") <= successor), admitted[-1])
    try:
        return (await _read(lookup, other, chosen))[1]
    except SourceError as error:
        if error.cause == "lookup_failed":
            raise
        return None


def python_versions() -> list[str]:
    return list(map(dotted, typeshed.covered()))


async def in_standard_library(lookup: Lookup, version: str, symbol: str, parameter: str | None) -> Sighting:
    async def ask() -> Sighting:
        from hearsay.code.python.resolve import Names
        from hearsay.code.python.sightings import sight

        root = symbol.partition(".")[0]
        names = Names({}, numbers(version)[:2])
        return sight(names, [root] if typeshed.lifetime(root) else ["builtins"], typeshed.homes, symbol, parameter)

    question = f"api{EDITION} {typeshed.edition()} {version} {symbol} {parameter or ''}"
    return await lookup.fact(Service("typeshed"), question, Sighting, ask, lasts=FOREVER)


def _service(lookup: Lookup) -> Service:
    return lookup.shared.once(python_indexes)[0].service

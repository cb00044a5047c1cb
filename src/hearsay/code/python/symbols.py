"""What a release on PyPI, or the standard library's stubs, show of a symbol that a text names."""

import math
import sys
from typing import TYPE_CHECKING

from hearsay.code.python.surface import typeshed
from hearsay.model.ecosystems import loose_name
from hearsay.model.packages import Package
from hearsay.model.pins import Pin, Workspace
from hearsay.model.symbols import Sighting, unabbreviated
from hearsay.model.versions import dotted, numbers
from hearsay.net.request import Service
from hearsay.sources.packages.indexes import python_indexes
from hearsay.store.lookup import FOREVER, Lookup

if TYPE_CHECKING:
    from hearsay.code.python.resolve.places import Place
    from hearsay.code.python.surface.distribution import Distribution

# Part of each question. A reader that learns more raises it, so that what the older one stored is not reused.
EDITION = 2


async def in_release(
    lookup: Lookup, package: Package, version: str, symbol: str, parameter: str | None, *, describes: bool = False
) -> Sighting:
    async def ask() -> Sighting:
        from hearsay.code.python.resolve.providers import PythonJudge
        from hearsay.code.python.sightings import sight
        from hearsay.code.releases.environment import Environment, Shelf

        # Its dependencies are those that an installer would have chosen when it was at its newest.
        successor = next((each.date for each in package.releases[package.versions.index(version) + 1 :]), None)
        pin = Pin(ecosystem="pypi", name=package.name, versions=(version,))
        shelf = Shelf(lookup, math.inf)
        environment = Environment(shelf, Workspace(ecosystem="pypi", pins={loose_name(pin.name): pin}), day=successor)

        def look() -> Sighting:
            judge = PythonJudge(environment)
            release = judge.open(package.name, None)
            root = unabbreviated(symbol).partition(".")[0]
            is_module = root in release.tops or any(name.endswith(f".{root}") for name in release.layout.modules)
            if root.islower() and "." in symbol and not is_module:
                return Sighting(detail=f"it has no module named {root}")
            seen = sight(
                judge.names, release.tops, release.homes, _within(release, symbol), parameter, describes=describes
            )
            if (
                seen.present is None
                and not seen.owner_found
                and not parameter
                and "_" in symbol
                and symbol.isidentifier()
            ):
                return _if_never_spelled(
                    seen, symbol, judge.with_requirements(release), judge.names.module(release.tops[0])
                )
            return seen

        return await shelf.run(look)

    index = lookup.shared.once(python_indexes)[0].service
    asked = f"{loose_name(package.name)} {version} {symbol} {parameter or ''}"
    # What one interpreter cannot parse, another can.
    service = index._replace(url=f"{index.url} {sys.version_info.minor}")
    if describes:
        return await lookup.fact(service, f"about{EDITION} {asked}", Sighting, ask, lasts=FOREVER)
    return await lookup.fact(
        service, f"api{EDITION} {asked}", Sighting, ask, lasts=FOREVER, formerly=(index, f"api1 {asked}")
    )


def _if_never_spelled(seen: Sighting, name: str, releases: "list[Distribution]", top: "Place | None") -> Sighting:
    """A name without its owner is absent if neither the release nor what it may inherit from has the word."""
    paths = (path for each in releases[:1] for own in each.layout.modules.values() for path in own)
    is_compiled = any(path.endswith((".so", ".pyd")) for path in paths)
    if (
        is_compiled
        or not (proof := top and top.proof())
        or any(name in text for each in releases for text in each.files.texts().values())
    ):
        return seen
    return Sighting(present=False, proof=proof, detail="Its code nowhere has that name.", undeclared=True)


def _within(release: "Distribution", symbol: str) -> str:
    """ "models.Index" is how code spells a module that it has imported from its package."""
    symbol = unabbreviated(symbol)
    root, dot, rest = symbol.partition(".")
    homes = [name for name in release.layout.modules if name.endswith(f".{root}")]
    if not dot or root in release.layout.modules or len(homes) != 1:
        return symbol
    return f"{homes[0]}.{rest}" if root.islower() or rest.isupper() or not release.homes(root) else symbol


def python_versions() -> list[str]:
    return list(map(dotted, typeshed.covered()))


async def in_standard_library(lookup: Lookup, version: str, symbol: str, parameter: str | None) -> Sighting:
    async def ask() -> Sighting:
        from hearsay.code.python.resolve.names import Names
        from hearsay.code.python.sightings import sight

        root = symbol.partition(".")[0]
        names = Names(lambda module, asking: None, typeshed.distribution(lookup.shared.derived), numbers(version)[:2])
        return sight(names, [root] if typeshed.lifetime(root) else ["builtins"], typeshed.homes, symbol, parameter)

    service, asked = Service("typeshed"), f"{typeshed.edition()} {version} {symbol} {parameter or ''}"
    return await lookup.fact(
        service, f"api{EDITION} {asked}", Sighting, ask, lasts=FOREVER, formerly=(service, f"api1 {asked}")
    )

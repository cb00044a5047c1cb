"""One module for each ecosystem, named as in the table of ecosystems."""

from importlib import import_module
from typing import Protocol, cast

from hearsay.model.packages import Manifest, Package
from hearsay.net.lookup import Lookup


class Registry(Protocol):
    def address(self, lookup: Lookup, name: str) -> str:
        """Where the package's list of versions is, or would be."""

    async def package(self, lookup: Lookup, name: str) -> Package | None: ...


class RegistryWithManifests(Registry, Protocol):
    async def manifest(self, lookup: Lookup, package: Package, version: str) -> Manifest | None: ...


def registry_of(ecosystem: str) -> Registry:
    return cast(Registry, import_module(f"{__name__}.{ecosystem}"))


async def manifest_of(lookup: Lookup, ecosystem: str, package: Package, version: str) -> Manifest | None:
    registry = registry_of(ecosystem)
    if not hasattr(registry, "manifest"):
        return None
    return await cast(RegistryWithManifests, registry).manifest(lookup, package, version)

"""One module for each ecosystem, named as in the table of ecosystems."""

from typing import Protocol, cast

from hearsay.model.packages import Manifest, Package
from hearsay.store.lookup import Lookup


class Registry(Protocol):
    def address(self, lookup: Lookup, name: str) -> str:
        """Where the package's list of versions is, or would be."""

    async def package(self, lookup: Lookup, name: str) -> Package | None: ...


class RegistryWithManifests(Registry, Protocol):
    async def manifest(self, lookup: Lookup, package: Package, version: str) -> Manifest | None: ...


def registry_of(ecosystem: str) -> Registry:
    match ecosystem:
        case "pypi":
            from hearsay.sources.packages.registries import pypi

            return pypi
        case "npm":
            from hearsay.sources.packages.registries import npm

            return npm
        case "cargo":
            from hearsay.sources.packages.registries import cargo

            return cargo
        case "go":
            from hearsay.sources.packages.registries import go

            return go
        case "maven":
            from hearsay.sources.packages.registries import maven

            return maven
        case "rubygems":
            from hearsay.sources.packages.registries import rubygems

            return rubygems
        case "nuget":
            from hearsay.sources.packages.registries import nuget

            return nuget
        case "actions":
            from hearsay.sources.packages.registries import actions

            return actions
    raise LookupError(ecosystem)


async def manifest_of(lookup: Lookup, ecosystem: str, package: Package, version: str) -> Manifest | None:
    registry = registry_of(ecosystem)
    if not hasattr(registry, "manifest"):
        return None
    return await cast(RegistryWithManifests, registry).manifest(lookup, package, version)

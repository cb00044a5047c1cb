"""NuGet's package content service."""

import msgspec

from hearsay.model.packages import Package, Release
from hearsay.sources.packages import listings
from hearsay.store.lookup import Lookup


def address(lookup: Lookup, name: str) -> str:
    return f"{listings.service(lookup, 'nuget').url}/{name.lower()}/index.json"


async def package(lookup: Lookup, name: str) -> Package | None:
    return await listings.package(lookup, "nuget", name, address(lookup, name), _read)


def _read(body: bytes) -> list[Release]:
    return [Release(version) for version in msgspec.json.decode(body, type=dict[str, list[str]])["versions"]]

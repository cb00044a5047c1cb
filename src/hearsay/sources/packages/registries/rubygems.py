"""RubyGems."""

import msgspec

from hearsay.model.packages import Package, Release
from hearsay.sources.packages import listings
from hearsay.store.lookup import Lookup


def address(lookup: Lookup, name: str) -> str:
    return f"{listings.service(lookup, 'rubygems').url}/api/v1/versions/{name}.json"


async def package(lookup: Lookup, name: str) -> Package | None:
    found = await listings.package(lookup, "rubygems", name, address(lookup, name), _read)
    return found if found or name == name.lower() else await package(lookup, name.lower())


def _read(body: bytes) -> list[Release]:
    entries = msgspec.json.decode(body)
    if not entries:
        raise ValueError("no list of versions")
    return [Release(entry["number"], entry["created_at"][:10]) for entry in entries]

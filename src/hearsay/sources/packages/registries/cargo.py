"""The sparse index of crates.io."""

from collections.abc import Iterator

import msgspec

from hearsay.model.packages import Package, Release
from hearsay.sources.packages import listings
from hearsay.store.lookup import Lookup


def address(lookup: Lookup, name: str) -> str:
    name = name.lower()
    folder = {1: "1", 2: "2", 3: f"3/{name[0]}"}.get(len(name), f"{name[:2]}/{name[2:4]}")
    return f"{listings.service(lookup, 'cargo').url}/{folder}/{name}"


async def package(lookup: Lookup, name: str) -> Package | None:
    # Cargo takes - and _ for one another, but the index has only the published spelling.
    for spelling in dict.fromkeys([name, name.replace("_", "-"), name.replace("-", "_")]):
        url = address(lookup, spelling)
        if found := await listings.package(lookup, "cargo", spelling, url, _read, tells_yanks=True, name_in=_name):
            return found
    return None


def _name(body: bytes) -> str:
    return str(msgspec.json.decode(body.strip().rpartition(b"\n")[2])["name"])


def _read(body: bytes) -> Iterator[Release]:
    for entry in map(msgspec.json.decode, body.strip().split(b"\n")):
        yield Release(entry["vers"], yanked="" if entry["yanked"] else None)

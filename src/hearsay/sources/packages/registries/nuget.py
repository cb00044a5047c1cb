"""NuGet's package content service."""

import re

import msgspec
from msgspec.structs import replace

from hearsay.model.packages import Package, Release
from hearsay.net.request import Response
from hearsay.sources.packages import listings
from hearsay.store.lookup import DAYS, Lookup


def address(lookup: Lookup, name: str) -> str:
    return f"{listings.service(lookup, 'nuget').url}/{name.lower()}/index.json"


async def package(lookup: Lookup, name: str) -> Package | None:
    found = await listings.package(lookup, "nuget", name, address(lookup, name), _read, has_unlisted=True)
    return found and replace(found, name=name)  # deps.dev has it in lower case


async def published_id(lookup: Lookup, name: str) -> str | None:
    """In the case that its authors gave it."""

    def parse(response: Response) -> str | None:
        return re.findall(r"<id>\s*([^<\s]+)", response.body.decode())[0] if response.status == 200 else None

    if not (found := await package(lookup, name)) or not found.releases:
        return None
    url = address(lookup, name).replace("index.json", f"{found.versions[-1].lower()}/{name.lower()}.nuspec")
    request = listings.request(lookup, "nuget", url)
    return await lookup.answer(
        listings.service(lookup, "nuget"), f"id {name.lower()}", str | None, request, parse, DAYS
    )


def _read(body: bytes) -> list[Release]:
    return [Release(version) for version in msgspec.json.decode(body, type=dict[str, list[str]])["versions"]]

"""The Go module proxy."""

import re
from urllib.parse import quote

import msgspec

from hearsay.model.errors import SourceError
from hearsay.model.packages import Package, Release
from hearsay.model.versions import SEMVER, numbers
from hearsay.net.request import Response
from hearsay.sources.packages import listings
from hearsay.store.lookup import HOURS, Lookup


def address(lookup: Lookup, name: str) -> str:
    return f"{_module(lookup, name)}/list"


async def package(lookup: Lookup, name: str) -> Package | None:
    return await listings.package(lookup, "go", name, address(lookup, name), _read)


async def unlisted(lookup: Lookup, name: str, version: str) -> str | None:
    """The list has no pseudo-versions, and no tag that nobody has asked for yet."""

    def parse(response: Response) -> str | None:
        return response.url if response.status == 200 and msgspec.json.decode(response.body)["Version"] else None

    major = (numbers(version) or (0,))[0]
    if major > 1 and not re.search(rf"[/.]v{major}$", name):
        raise SourceError(f"Version {major} of {name} would be a module of its own, {name}/v{major}.", "ambiguous")
    request = listings.request(
        lookup, "go", f"{_module(lookup, name)}/v{quote(_escaped(version.lstrip('v')), safe='!+')}.info"
    )
    return await lookup.answer(
        listings.service(lookup, "go"), f"release {name} {version}", str | None, request, parse, HOURS
    )


def _module(lookup: Lookup, name: str) -> str:
    return f"{listings.service(lookup, 'go').url}/{_escaped(name)}/@v"


def _escaped(text: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", text)


def _read(body: bytes) -> list[Release]:
    versions = body.decode().split()
    if not all(map(SEMVER.key, versions)):
        raise ValueError("not a list of versions")
    return [Release(version) for version in versions]

"""The Go module proxy."""

import re
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from hearsay.model.errors import SourceError
from hearsay.model.packages import Package, Release
from hearsay.model.versions import SEMVER, numbers
from hearsay.net.request import Response
from hearsay.sources.packages import listings
from hearsay.store.lookup import HOURS, Lookup

MAX_DEPTH = 5


def address(lookup: Lookup, name: str) -> str:
    return f"{_module(lookup, name)}/list"


async def package(lookup: Lookup, name: str) -> Package | None:
    """As for `go get`, a package's path leads to the longest module that it starts with."""
    parts = name.split("/")
    for length in range(len(parts), max(1, len(parts) - MAX_DEPTH), -1):
        module = "/".join(parts[:length])
        if found := await listings.package(lookup, "go", module, address(lookup, module), _read):
            # A module with no tags has only its newest commit.
            latest = None if found.releases else await _version_at(lookup, f"{_module(lookup, module)[:-3]}/@latest")
            if found.releases or latest:
                return replace(found, releases=(Release(latest),), latest=latest) if latest else found
        if re.fullmatch(r"v\d+", parts[length - 1]):
            break
    return None


async def _version_at(lookup: Lookup, url: str) -> str | None:
    def parse(response: Response) -> str | None:
        return str(msgspec.json.decode(response.body)["Version"]) if response.status == 200 else None

    service = listings.service(lookup, "go")
    question = f"version {url.removeprefix(service.url)}"
    return await lookup.answer(service, question, str | None, listings.request(lookup, "go", url), parse, HOURS)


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

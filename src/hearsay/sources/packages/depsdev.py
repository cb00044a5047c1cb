"""deps.dev: licences as SPDX expressions, and the versions of packages."""

from urllib.parse import quote

import msgspec
from msgspec import Struct

from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.packages import Package, Release
from hearsay.model.text import shorten
from hearsay.net.request import Request, Response, Service
from hearsay.store.lookup import DAYS, HOURS, Lookup


class Licenses(Struct, frozen=True):
    url: str
    expressions: tuple[str, ...]


class _Listed(Struct):
    versionKey: dict[str, str]
    publishedAt: str | None = None
    isDefault: bool = False
    isDeprecated: bool = False
    deprecatedReason: str | None = None

    @property
    def release(self) -> Release:
        deprecated = shorten(self.deprecatedReason or "", 200) if self.isDeprecated else None
        return Release(self.versionKey["version"], (self.publishedAt or "")[:10] or None, None, deprecated)


class _Package(Struct):
    packageKey: dict[str, str]
    versions: list[_Listed]


class _Version(Struct):
    versionKey: dict[str, str]
    licenses: tuple[str, ...] = ()


async def package(lookup: Lookup, ecosystem: str, name: str) -> Package | None:
    """Its list may lack versions, and whole packages."""

    def parse(response: Response) -> Package | None:
        if response.status == 404:
            return None
        document = msgspec.json.decode(response.body, type=_Package)
        listed = {each.versionKey["version"]: each for each in document.versions}
        releases = tuple(listed[version].release for version in ECOSYSTEMS[ecosystem].scheme.sorted(listed))
        latest = next((version for version, each in listed.items() if each.isDefault), None)
        return Package(
            name=document.packageKey["name"], url=response.url, releases=releases, latest=latest, complete=False
        )

    question = f"package {ecosystem} {ECOSYSTEMS[ecosystem].canonical(name)}"
    return await lookup.answer(
        _service(lookup), question, Package | None, Request(_address(lookup, ecosystem, name)), parse, HOURS
    )


async def licenses(lookup: Lookup, ecosystem: str, name: str, version: str) -> Licenses | None:
    def parse(response: Response) -> Licenses | None:
        if response.status == 404:
            return None
        return Licenses(response.url, msgspec.json.decode(response.body, type=_Version).licenses)

    request = Request(f"{_address(lookup, ecosystem, name)}/versions/{quote(version, safe='')}")
    question = f"licenses {ecosystem} {ECOSYSTEMS[ecosystem].canonical(name)} {version}"
    return await lookup.answer(_service(lookup), question, Licenses | None, request, parse, DAYS)


def page_of(ecosystem: str, name: str, version: str) -> str:
    return f"https://deps.dev/{ecosystem}/{quote(name, safe='')}/{quote(version, safe='')}"


def _service(lookup: Lookup) -> Service:
    return Service("depsdev", lookup.settings.depsdev_url)


def _address(lookup: Lookup, ecosystem: str, name: str) -> str:
    return f"{lookup.settings.depsdev_url}/v3/systems/{ecosystem}/packages/{quote(name, safe='')}"

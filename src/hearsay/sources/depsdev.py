"""deps.dev: licences as SPDX expressions, and the versions of packages."""

from urllib.parse import quote

import msgspec
from msgspec import Struct

from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.net.lookup import DAYS, Lookup
from hearsay.net.request import Request, Response, Service


class Licenses(Struct, frozen=True):
    url: str
    expressions: tuple[str, ...]


class _Version(Struct):
    versionKey: dict[str, str]
    licenses: tuple[str, ...] = ()


async def licenses(lookup: Lookup, ecosystem: str, name: str, version: str) -> Licenses | None:
    def parse(response: Response) -> Licenses | None:
        if response.status == 404:
            return None
        return Licenses(response.url, msgspec.json.decode(response.body, type=_Version).licenses)

    request = Request(f"{_address(lookup, ecosystem, name)}/versions/{quote(version, safe='')}")
    question = f"licenses {ecosystem} {ECOSYSTEMS[ecosystem].canonical(name)} {version}"
    return await lookup.answer(_service(lookup), question, Licenses | None, request, parse, DAYS)


def _service(lookup: Lookup) -> Service:
    return Service("depsdev", lookup.settings.depsdev_url)


def _address(lookup: Lookup, ecosystem: str, name: str) -> str:
    return f"{lookup.settings.depsdev_url}/v3/systems/{ecosystem}/packages/{quote(name, safe='')}"

"""endoflife.date, a secondary source that collects vendors' support dates."""

from urllib.parse import quote

import msgspec
from msgspec import Struct

from hearsay.net.request import Request, Response, Service
from hearsay.store.lookup import HOURS, Lookup

NAMES = {
    "node": "nodejs",
    "node.js": "nodejs",
    "postgres": "postgresql",
    "golang": "go",
    ".net": "dotnet",
    "k8s": "kubernetes",
}


class Cycle(Struct, frozen=True):
    name: str
    isEol: bool
    eolFrom: str | None = None
    eoasFrom: str | None = None  # the end of active support
    eoesFrom: str | None = None  # the end of extended support


class Product(Struct, frozen=True):
    links: dict[str, str | None]
    releases: tuple[Cycle, ...]
    label: str = ""


class _Answer(Struct):
    result: Product


async def product(lookup: Lookup, name: str) -> Product | None:
    def parse(response: Response) -> Product | None:
        return msgspec.json.decode(response.body, type=_Answer).result if response.status == 200 else None

    service, slug = (
        Service("endoflife", lookup.settings.endoflife_url),
        NAMES.get(name.lower(), name.lower().replace(" ", "-")),
    )
    request = Request(f"{service.url}/api/v1/products/{quote(slug, safe='')}")
    return await lookup.answer(service, f"product {slug}", Product | None, request, parse, HOURS)

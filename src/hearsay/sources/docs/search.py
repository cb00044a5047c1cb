"""Finds a site's pages for a claim with no key, through the indexes that the site publishes."""

import re
from urllib.parse import urljoin

from hearsay.model import symbols
from hearsay.model.errors import SourceError
from hearsay.net.concurrency import attempt, together
from hearsay.net.request import Response, origin_of
from hearsay.pages import site_index
from hearsay.pages.anchoring import names
from hearsay.pages.best_pages import best_pages
from hearsay.pages.site_index import SiteIndex
from hearsay.sources.docs.pages import DOCS, fetch, text_of
from hearsay.sources.docs.sites import Site
from hearsay.store.lookup import DAYS, Lookup

PAGES = 8
GUIDES = 3
SITEMAPS = 4
# Node's globals and classes, which are written without the module whose page has them.
NODE_PAGES = {
    "timers": "setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate",
    "events": "EventEmitter EventTarget",
    "globals": "fetch structuredClone queueMicrotask AbortController AbortSignal",
    "modules": "require module exports __dirname __filename",
    "process": "process",
    "console": "console",
    "stream": "Readable Writable Duplex Transform pipeline",
    "url": "URL URLSearchParams",
    "worker_threads": "Worker MessageChannel",
}


async def started(lookup: Lookup, site: Site) -> Site | None:
    """The site at the address where its pages really are. None if it is not there."""

    async def ask() -> str | None:
        return await fetch(lookup, site.url, _final_url)

    final = await lookup.fact(DOCS, f"start {site.url}", str | None, ask, lasts=DAYS, exported=False)
    if final and site.is_package:
        root = re.match(r".*?/en/[\w.]+/", final)
        return site._replace(
            url=root[0]
            if root
            else re.sub(
                r"[^/]*\.\w+$|(?<=[^/])$",
                lambda end: "" if end[0] else "/",
                final if final.count("/") > 2 else f"{final}/",
            )
        )
    return site if final else None


def _final_url(response: Response) -> str:
    text_of(response)  # refuses a gateway's page
    return response.url


async def pages_for(
    lookup: Lookup, site: Site, symbol: str | None, statement: str, *, with_guides: bool
) -> dict[str, float]:
    """Each with its points. `with_guides` adds, to a symbol's own pages, a few that tell how it behaves."""
    if site.is_readme:
        return {site.url + name: 0 for name in ("README.md", "readme.md", "README.rst")}
    if symbol and (known := _by_convention(site, symbol)):
        return dict.fromkeys(known, 0)
    inventory = await _inventory(lookup, site)
    own = dict.fromkeys(_by_inventory(inventory, symbol)[:PAGES] if symbol and inventory else [], 0.0)
    if not own:
        return await _by_index(lookup, site, inventory, statement) or {site.url: 0}
    if not with_guides or site.name == symbols.PYTHON:  # its reference is its guide too, and its index is large
        return own
    found = await attempt(_by_index(lookup, site, inventory, statement))
    guides = [] if isinstance(found, SourceError) else [entry for entry in found.items() if entry[0] not in own]
    return own | dict(guides[:GUIDES])


def _by_inventory(inventory: dict[str, str], symbol: str) -> list[str]:
    bare = symbol.replace("()", "")
    last = bare.rpartition(".")[2]
    fitting = (url for name, url in inventory.items() if name.rpartition(".")[2] == last and names(name, bare))
    return [inventory[bare]] if bare in inventory else list(dict.fromkeys(fitting))


async def _by_index(lookup: Lookup, site: Site, inventory: dict[str, str] | None, statement: str) -> dict[str, float]:
    index = await lookup.fact(
        DOCS, f"index {site.url}", SiteIndex, lambda: _index(lookup, site, inventory), lasts=DAYS, exported=False
    )
    return best_pages(index, statement, site.name, PAGES)


def _by_convention(site: Site, symbol: str) -> list[str]:
    steps = [step for step in symbol.removeprefix("node:").replace("()", "").split(".") if step != "prototype"]
    if site.name == symbols.NODE and steps[0] in symbols.NODE_MODULES:
        return [f"{site.url}{symbols.NODE_MODULES[steps[0]].partition('/')[0]}.html"]
    # Node's pages write an instance in lower case: `readable.pipe`.
    pages = [page for page, own in NODE_PAGES.items() if steps[0].lower() in own.lower().split()]
    if site.name == symbols.NODE and pages:
        return [f"{site.url}{page}.html" for page in pages]
    if site.name == "MDN" and steps[0] in symbols.JAVASCRIPT_GLOBALS:
        return [f"{site.url}Web/JavaScript/Reference/Global_Objects/{'/'.join(steps)}"]
    return []


async def _inventory(lookup: Lookup, site: Site) -> dict[str, str] | None:
    def parse(response: Response) -> dict[str, str] | None:
        # A site without one may answer any address with its front page.
        is_inventory = response.body[:1] == b"#" or not text_of(response)
        return site_index.inventory_of(response.body, site.url) if is_inventory else None

    async def ask() -> dict[str, str] | None:
        return await fetch(lookup, f"{site.url}objects.inv", parse)

    return await lookup.fact(DOCS, f"inventory {site.url}", dict[str, str] | None, ask, lasts=DAYS, exported=False)


async def _index(lookup: Lookup, site: Site, inventory: dict[str, str] | None) -> SiteIndex:
    async def text(path: str) -> str:
        return await fetch(lookup, urljoin(site.url, path), text_of, megabytes=24) or ""

    try:
        if inventory and (script := await text("searchindex.js")):
            return site_index.from_sphinx(
                script, site.url, ".html" if any(url.endswith(".html") for url in inventory.values()) else "/"
            )
    except (ValueError, LookupError, TypeError, AttributeError):
        pass  # older Sphinx writes JavaScript that is not JSON, and the links below serve instead
    paths = list(
        dict.fromkeys(
            urljoin(site.url, path)
            for path in (
                "search/search_index.json",
                "",
                *site.indexes,
                "llms.txt",
                "/llms.txt",
                "sitemap.xml",
                "/sitemap.xml",
            )
        )
    )
    mkdocs, *texts = await together(map(text, paths))
    try:
        return site_index.from_mkdocs(mkdocs, site.url)
    except (ValueError, LookupError, TypeError, RecursionError):
        links = [link for path, each in zip(paths[1:], texts, strict=True) for link in site_index.links_in(each, path)]
    nested = [
        url
        for url, _ in links
        if url.endswith(".xml") and origin_of(url) == origin_of(site.url) and not site_index.TRANSLATION.search(url)
    ]
    for url, each in zip(nested, await together(map(text, nested[:SITEMAPS])), strict=False):
        links += site_index.links_in(each, url)
    is_page = re.compile(r"(?:/[^/.]*|\.(?:html?|mdx?|txt))$")
    return site_index.from_links(
        (url, words) for url, words in links if url.startswith(site.url) and is_page.search(url)
    )

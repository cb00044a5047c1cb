"""Tavily Search and Extract, held to one site."""

import contextlib
import hashlib
import re
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urldefrag, urlsplit

import msgspec

from hearsay.config.environment import cache_folder
from hearsay.model.errors import SourceError
from hearsay.net.request import Request, Response, Service
from hearsay.pages.document import Document
from hearsay.pages.html import from_markdown
from hearsay.pages.site_index import TRANSLATION
from hearsay.sources.docs.sites import Site
from hearsay.store.lookup import DAYS, Lookup

EXTRACTED = 3
LEDGER = "tavily-ledger.jsonl"
VERSION_IN_PATH = re.compile(r"/(?:latest-)?(?:v?\d+(?:\.[\dx]+)*|stable|latest|current|dev)(?=/)")
REFUSALS = {
    401: "TAVILY_API_KEY is not valid.",
    432: "The plan's limit is reached.",
    433: "The spending limit is reached.",
}


async def documents_for(lookup: Lookup, site: Site, statement: str) -> list[Document]:
    host = (urlsplit(site.url).hostname or "").removeprefix("www.")
    # On a host that many projects share, only this project's own path is official.
    prefix = urlsplit(site.url).path if site.is_package and "/en/" not in site.url else "/"

    def is_official(url: str) -> bool:
        parts = urlsplit(url)
        return (
            parts.scheme in ("http", "https")
            and (parts.hostname or "").removeprefix("www.") == host
            and parts.path.startswith(prefix)
        )

    query = {"query": statement.replace("`", "")[:380], "include_domains": [host], "max_results": 8}
    urls = [
        urldefrag(each["url"]).url.partition("?")[0]
        for each in await _call(lookup, "search", query)
        if is_official(each["url"])
    ]
    ranked = sorted(urls, key=lambda url: (bool(TRANSLATION.search(url)), not url.startswith(site.url)))
    one_each = {
        VERSION_IN_PATH.sub("", TRANSLATION.sub("/", url).replace("/en/", "/")).rstrip("/"): url
        for url in reversed(ranked)
    }
    chosen = [url for url in dict.fromkeys(ranked) if url in one_each.values()][:EXTRACTED]
    pages = await _call(lookup, "extract", {"urls": chosen, "format": "markdown"}) if chosen else []
    return [from_markdown(each["raw_content"][:2_000_000], each["url"]) for each in pages if is_official(each["url"])]


async def _call(lookup: Lookup, route: str, body: dict[str, Any]) -> list[dict[str, str]]:
    settings = lookup.settings
    service = Service("tavily", settings.tavily_url)

    def parse(response: Response) -> list[dict[str, str]]:
        results = msgspec.json.decode(response.body)["results"]
        return [
            {"url": urlsplit(each["url"]).geturl(), "raw_content": str(each.get("raw_content") or "")}
            for each in results
        ]

    async def ask() -> list[dict[str, str]]:
        if not settings.offline:
            lookup.budgets.spend("tavily")
            _enter_in_ledger(lookup, route, body)
        key = {"Authorization": f"Bearer {settings.tavily_api_key}"}
        # One attempt, since each is billed and the budget counts one.
        request = Request(
            f"{service.url}/{route}", "POST", json=body, credentials=key, accept=(200,), patience=30, attempts=1
        )
        try:
            return await lookup.fetch(service, request, parse)
        except SourceError as error:
            raise SourceError(f"Tavily: {REFUSALS.get(error.status or 0, error)}", status=error.status) from None

    question = f"{route} {hashlib.sha256(msgspec.json.encode(body)).hexdigest()[:32]}"
    return await lookup.fact(service, question, list[dict[str, str]], ask, lasts=DAYS, exported=False)


def _enter_in_ledger(lookup: Lookup, route: str, body: dict[str, Any]) -> None:
    """The query is left out: it is the user's text."""
    entry = {
        "version": 1,
        "time": datetime.now(UTC),
        "call": route,
        "about": body.get("include_domains") or body["urls"],
    }
    if folder := cache_folder(lookup.settings):
        with contextlib.suppress(OSError), (folder / LEDGER).open("ab") as ledger:
            ledger.write(msgspec.json.encode(entry) + b"\n")

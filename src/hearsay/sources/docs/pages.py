"""Fetches documentation pages. Their addresses come from registries and indexes, so none is trusted."""

import re
from collections.abc import Callable
from typing import TypeVar

from hearsay.net.request import MB, Request, Response, Service
from hearsay.pages.document import Document
from hearsay.pages.html import decoded, from_html, from_markdown
from hearsay.store.lookup import DAYS, Lookup

T = TypeVar("T")

DOCS = Service("docs")
ABSENT = (400, 401, 403, 404, 405, 410)
SIGN_IN = re.compile(r"(?i)\b(?:sign|log) ?in\b|access denied|just a moment")


async def fetch(lookup: Lookup, url: str, parse: Callable[[Response], T], megabytes: int = 8) -> T | None:
    request = Request(
        url, accept=(200, *ABSENT), untrusted=True, max_bytes=megabytes * MB, headers={"Accept-Language": "en"}
    )
    return await lookup.fetch(DOCS, request, lambda response: parse(response) if response.status == 200 else None)


def text_of(response: Response) -> str:
    text = decoded(response.body, response.headers.get("content-type", ""))
    if len(text) < 1500 and "<" in text and SIGN_IN.search(text):
        raise ValueError("a gateway's page")
    return text


async def page(lookup: Lookup, url: str) -> Document | None:
    def parse(response: Response) -> Document:
        text = text_of(response)
        is_html = "html" in response.headers.get("content-type", "") or text.lstrip()[:14].lower().startswith(
            ("<!doctype", "<html")
        )
        return (from_html if is_html else from_markdown)(text, response.url)

    return await lookup.fact(
        DOCS, f"page {url}", Document | None, lambda: fetch(lookup, url, parse), lasts=DAYS, exported=False
    )


async def page_text(lookup: Lookup, url: str) -> str | None:
    document = await page(lookup, url)
    return document.text if document else None

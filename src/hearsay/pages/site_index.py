"""A documentation site's own indexes, in one form: what each page is called, and which words it has."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from html import unescape
from urllib.parse import urldefrag, urljoin

from msgspec import Struct, field

from hearsay.pages.terms import terms_of, words_of

MAX_INVENTORY_BYTES = 40 * 1024 * 1024
MAX_PAGES = 30_000
TRANSLATION = re.compile(r"/(?:zh|ja|ko|fr|de|es|pt|ru|it|pl|tr|uk|id|el|vi)(?:[-_][A-Za-z]{2,4})?/")


class SiteIndex(Struct):
    titles: dict[str, str] = field(default_factory=dict)  # by URL
    terms: dict[str, list[int]] = field(default_factory=dict)  # stems, and the pages that have them


def inventory_of(data: bytes, base: str) -> dict[str, str]:
    """Sphinx's objects.inv: each symbol, and its page."""
    *header, packed = data.split(b"\n", 4)
    if not header[0].startswith(b"# Sphinx inventory version 2"):
        raise ValueError("not an inventory")
    unpacker = zlib.decompressobj()
    try:
        lines = unpacker.decompress(packed, MAX_INVENTORY_BYTES).decode(errors="replace")
    except zlib.error as error:
        raise ValueError(error) from None
    if not unpacker.eof:
        raise ValueError("the inventory is cut short, or too large")
    entries = re.findall(r"(?m)^(\S+) (?:py|js|std):(?!label|doc|term)\S+ -?\d+ ([^#\s]*)", lines)
    return {name: base + page for name, page in entries}


def from_sphinx(script: str, base: str, suffix: str) -> SiteIndex:
    index = json.loads(script.strip().removeprefix("Search.setIndex(").rstrip(";").removesuffix(")"))
    urls = [
        base + (re.sub(r"(?:^|(?<=/))index/$", "", f"{name}/") if suffix == "/" else name + suffix)
        for name in index["docnames"]
    ]
    titles = [str(title) for title in index["titles"]]
    for heading, places in index.get("alltitles", {}).items():
        for page, _ in places:
            titles[page] += f" {heading}"
    terms: defaultdict[str, list[int]] = defaultdict(list)
    for term, pages in (*index["terms"].items(), *index["titleterms"].items()):
        terms[term.lower()] += map(int, pages if isinstance(pages, list) else [pages])
    return SiteIndex(dict(zip(urls, titles, strict=True)), dict(terms))


def from_mkdocs(text: str, base: str) -> SiteIndex:
    titles: defaultdict[str, str] = defaultdict(str)
    terms: defaultdict[str, set[str]] = defaultdict(set)
    for entry in json.loads(text)["docs"]:
        url = urldefrag(urljoin(base, entry["location"])).url
        titles[url] += f" {entry['title']}"
        for term in set(terms_of(entry["text"])):
            terms[term].add(url)
    numbers = {url: number for number, url in enumerate(titles)}
    return SiteIndex(dict(titles), {term: sorted(map(numbers.__getitem__, urls)) for term, urls in terms.items()})


def links_in(text: str, base: str) -> Iterable[tuple[str, str]]:
    """Each page of a sitemap, an llms.txt or an HTML index, with the words that lead to it."""
    found = [(url, "") for url in re.findall(r"<loc>\s*([^<\s]{1,600})\s*</loc>", text)]
    found += [
        (url, f"{title} {about}")
        for title, url, about in re.findall(r"(?m)^[-*] \[([^\]\n]{1,200})\]\(([^)\s]{1,600})\)(.{0,300})", text)
    ]
    links = re.findall(
        r"""(?:>([^<>]{1,80}), )?<a [^<>]{0,300}?href=["']([^"'<>]{1,600})["'][^<>]{0,300}>"""
        r"""((?:[^<]|</?(?:code|span)[^<>]{0,80}>){0,200})</a>""",
        text,
    )
    found += [(url, re.sub("<[^>]*>", "", f"{entry} {title}")) for entry, url, title in links]
    for url, words in found[: 3 * MAX_PAGES]:
        try:
            yield urldefrag(urljoin(base, unescape(url))).url, words
        except ValueError:
            continue


def from_links(links: Iterable[tuple[str, str]]) -> SiteIndex:
    words: defaultdict[str, set[str]] = defaultdict(set)
    for url, title in links:
        words[url].update(words_of(title))
    return SiteIndex({url: " ".join(sorted(own)) for url, own in list(words.items())[:MAX_PAGES]})

"""A documentation site's own indexes, in one form that says which pages bear on some words."""

import json
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from html import unescape
from urllib.parse import urldefrag, urljoin

from msgspec import Struct, field

from hearsay.pages.passages import stem, terms_of, words_of

MAX_INVENTORY_BYTES = 40 * 1024 * 1024
MAX_PAGES = 30_000
MAX_RIVALS = 200
# They mention everything, and describe nothing as it is today.
NOT_REFERENCE = re.compile(
    r"(?i)release|change|whats.?new|news|history|contributing|/updates\b|/(?:all|genindex|bookindex|search|sitemap|contents|py-modindex|"
    r"keyword_index)\b|_modules/|/blog/"
)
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


def best_pages(index: SiteIndex, words: list[str], count: int) -> list[str]:
    """Each page that is taken lessens the worth of its words, so that no one word brings in all of them."""
    urls, credits = list(index.titles), _credits(index, words)
    worth = dict.fromkeys(words, 1.0)
    taken: list[str] = []

    def rank(page: int) -> tuple[float, int]:
        points = sum(worth[word] * credit for word, credit in credits[page].items())
        return points * (0.3 if NOT_REFERENCE.search(urls[page]) else 1), -len(urls[page])

    left = sorted((page for page in credits if not TRANSLATION.search(urls[page])), key=rank, reverse=True)[:MAX_RIVALS]
    while left and len(taken) < count:
        left.remove(best := max(left, key=rank))
        taken.append(urls[best])
        worth[max(credits[best], key=credits[best].__getitem__)] *= 0.7
    return taken


def _credits(index: SiteIndex, words: list[str]) -> dict[int, dict[str, float]]:
    """For each page, what each word says for it: by its text, its title or the last part of its address."""
    endings = (re.sub(r"\.\w+$", "", url.lower().rstrip("/")).rpartition("/")[2] for url in index.titles)
    slugs = [re.findall(r"[a-z0-9]+", ending) for ending in endings]
    titles = [set(terms_of(title)) for title in index.titles.values()]
    credits: defaultdict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))

    def credit(word: str, pages: Iterable[int], weight: float) -> None:
        own = {page for page in pages if 0 <= page < len(slugs)}
        for page in own:
            credits[page][word] += weight * math.log(1 + len(slugs) / len(own))

    for word, following in zip(words, [*words[1:], "-"], strict=True):
        weight, root = 8 if "_" in word else 1, stem(word)
        credit(word, _pages_with(index, word), weight)
        credit(word, (page for page, title in enumerate(titles) if root in title), weight)
        credit(word, (page for page, slug in enumerate(slugs) if any(_is_short_for(part, word) for part in slug)), 1.2)
        credit(word, (page for page, slug in enumerate(slugs) if slug == [word] and len(word) > 6), 1.5)
        credit(word, (page for page, slug in enumerate(slugs) if word + stem(following) in "".join(slug)), 2.5)
    return credits


def _pages_with(index: SiteIndex, word: str) -> list[int]:
    """The site's own stemmer is not known, so the longest start of the word that it lists stands for it."""
    shorter = (word[:length] for length in range(len(word) - 1, max(2, len(word) - 6), -1))
    return next((index.terms[start] for start in (word, re.sub("y$", "i", word), *shorter) if start in index.terms), [])


def _is_short_for(part: str, word: str) -> bool:
    return stem(part) == stem(word) or (len(part) > 2 and word.startswith(part))

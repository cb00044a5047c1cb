"""The pages of a site that bear most on a statement, told from its index."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable

from hearsay.pages.site_index import TRANSLATION, SiteIndex
from hearsay.pages.terms import code_in, is_short_for, is_vague, stem, terms_of, words_of

# They mention everything, and describe nothing as it is today.
NOT_REFERENCE = re.compile(
    r"(?i)release|change|whats.?new|news|history|contributing|/updates\b|/(?:all|genindex|bookindex|search|sitemap|contents|py-modindex|"
    r"keyword_index)\b|_modules/|/blog/"
)
SUBJECT_WORDS = 2  # a statement's first words name what it is about


def best_pages(index: SiteIndex, statement: str, site_name: str, count: int) -> dict[str, float]:
    """Each with its points, counted from those of the best. They are on the scale of a paragraph's."""
    words = [word for word in words_of(statement) if not word.isdigit() and not is_short_for(word, site_name)]
    urls, points = list(index.titles), _points_by_words(index, words, set(words_of(code_in(statement))))
    telling = [word for word in words if not is_vague(word)]
    for page, url in enumerate(urls):
        if named := _share_named(url, telling, site_name):
            points[page] += 1.5 * named
    by_url = {urls[page]: own - (3 if NOT_REFERENCE.search(urls[page]) else 0) for page, own in points.items()}
    ranked = sorted((url for url in by_url if not TRANSLATION.search(url)), key=lambda url: (-by_url[url], len(url)))
    return {url: by_url[url] - by_url[ranked[0]] for url in ranked[:count]}


def _points_by_words(index: SiteIndex, words: list[str], in_code: set[str]) -> defaultdict[int, float]:
    """A word speaks for the pages that have it in their text, titles or address: the fewer those are, the more."""
    titles = [set(terms_of(title)) for title in index.titles.values()]
    paths = [set(terms_of(url.split("/", 3)[-1].replace("_", " "))) for url in index.titles]
    points: defaultdict[int, float] = defaultdict(float)

    def credit(pages: Iterable[int], weight: float) -> None:
        own = {page for page in pages if 0 <= page < len(titles)}
        for page in own:
            points[page] += weight * math.log(1 + len(titles) / len(own))

    for at, word in enumerate(words):
        root, weight = stem(word), 1.8 if word in in_code else 0.25 if is_vague(word) else 1
        of_title = (0.17 if index.terms else 0.26) * weight + (0.16 if at < SUBJECT_WORDS and weight >= 1 else 0)
        credit(_pages_with(index, word), 0.44 * weight)
        credit((page for page, title in enumerate(titles) if root in title), of_title)
        credit((page for page, path in enumerate(paths) if root in path), 0.11 * weight)
    return points


def _pages_with(index: SiteIndex, word: str) -> list[int]:
    """The site's own stemmer is not known, so the longest start of the word that it lists stands for it."""
    shorter = (word[:length] for length in range(len(word) - 1, max(2, len(word) - 6), -1))
    return next((index.terms[start] for start in (word, re.sub("y$", "i", word), *shorter) if start in index.terms), [])


def _share_named(url: str, words: list[str], site_name: str) -> float:
    """How much of the page's own name the words make up, as "create" and "table" do most of sql-createtable.html."""
    parts = re.findall(r"[a-z0-9]+", re.sub(r"\.\w+$", "", url.lower().rstrip("/")).rpartition("/")[2])
    name = left = "".join(part for part in parts if part != site_name.lower())
    for form in sorted({*words, *map(stem, words)}, key=lambda form: (-len(form), form)):
        if form in left and (len(form) > 3 or form in parts):
            left = re.sub(f"{re.escape(form)}(?:e?s$)?", "", left)
    return 1 - len(left) / len(name) if name else 0

"""Audiences and picks: their categories, their names, and what a source says of them."""

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

# Each category, and the words that texts and tables use for it.
CATEGORIES = {
    "artist": r"artists?|bands?|musicians?|singers?|music|playlists?|acts|djs?|headliners?|openers?",
    "film": r"films?|movies?|cinema",
    "tv_show": r"tv[ _]?(?:shows?|series)?|shows|series|television",
    "book": r"books?|novels?|reading list",
    "brand": r"brands?|sponsors?",
    "person": r"persons?|celebrit(?:y|ies)|public figures?|speakers?|influencers?",
    "podcast": r"podcasts?",
    "game": r"(?:video ?)?games?",
}
TOP = 50
YEAR = re.compile(r"\s*\(((?:18|19|20)\d\d)\)\s*$")

TRAILING_ARTICLE = r"^(.*), (the|a|an)$"  # "Matrix, The"


class Entity(Struct, frozen=True):
    id: str
    name: str
    category: str
    year: str | None = None


class Score(Struct, frozen=True):
    name: str
    value: float
    counts: str = ""
    is_thin: bool = False  # too few people stand behind it


class Comparison(Struct, frozen=True):
    """Scores by entity id, all for one audience and one category."""

    picks: dict[str, Score]
    controls: dict[str, Score]
    top: dict[str, Score]


class Margins(Struct, frozen=True, forbid_unknown_fields=True):
    """How far above the median control a pick must be to be backed, and may be to be no better than random."""

    backed: float
    random: float

    def __post_init__(self) -> None:
        if self.random >= self.backed:
            raise ValueError("the margin `random` must be below `backed`")


class TableRules(Struct, frozen=True, forbid_unknown_fields=True):
    min_fans: int
    min_weight: float | None = None


class TasteRules(Struct, frozen=True, forbid_unknown_fields=True):
    margins: dict[str, Margins]
    table: TableRules
    qloo_controls: dict[str, tuple[str, ...]]
    table_controls: dict[str, tuple[str, ...]]


def category_in(text: str) -> str | None:
    """The first that the text names."""
    found = [
        (at.start(), name) for name, words in CATEGORIES.items() if (at := re.search(rf"(?i)\b(?:{words})\b", text))
    ]
    return min(found)[1] if found else None


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """Equal for names that differ only in case, accents, punctuation, a year or where their article stands."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", YEAR.sub("", name)) if not unicodedata.combining(c))
    plain = re.sub(TRAILING_ARTICLE, r"\2 \1", plain.casefold().strip()).replace("&", " and ")
    return " ".join(re.sub(r"[^\w$+]+", " ", re.sub(r"['’.]", "", plain)).split()).removeprefix("the ") or plain


def year_in(name: str) -> str | None:
    return found[1] if (found := YEAR.search(name)) else None

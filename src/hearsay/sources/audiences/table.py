"""A user's own table. Affinity is how much more these fans like an item than chance would have it, shrunk to 0.5."""

import hashlib
import tempfile
import threading
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from hearsay.config.environment import cache_folder
from hearsay.model.errors import InputError
from hearsay.model.taste import TOP, Comparison, Entity, Score, TasteRules, name_key
from hearsay.model.text import listed
from hearsay.net.concurrency import attempt, in_thread
from hearsay.net.request import Service
from hearsay.sources.audiences import table_index
from hearsay.store.lookup import FOREVER, Lookup

T = TypeVar("T")

PRIOR = 3  # people added to both sides, so that a handful of fans moves the score little
CHANCE = 0.5
CONTROLS = 5
POPULAR = 60
FEWEST_BEHIND_A_SCORE = 4
# Chance gives these fans the same share of an item's likes that they have of the popular items' likes.
# That allows for audiences who like many things, or mostly famous ones.
SCORES = f"""
WITH own AS (SELECT unnest($audience::INTEGER[]) AS item),
fans AS (SELECT DISTINCT person FROM likes WHERE list_contains($audience::INTEGER[], item)),
seen AS (SELECT item AS id, count(*) AS seen FROM likes SEMI JOIN fans USING (person) GROUP BY 1),
counts AS (
    SELECT id, name, fans, coalesce(seen, 0) AS seen, row_number() OVER (ORDER BY fans DESC, id) <= {POPULAR} AS popular
    FROM items LEFT JOIN seen USING (id) WHERE category = $category AND fans > 0 AND id NOT IN (FROM own)),
chance AS (SELECT sum(seen) / sum(fans) AS share FROM counts WHERE popular),
scores AS (
    SELECT *, fans * share AS expected, (seen + {PRIOR}) / (seen + expected + {2 * PRIOR}) AS score FROM counts, chance)
SELECT id::VARCHAR, name, score, seen, expected, (SELECT count(*) FROM fans), popular,
    row_number() OVER (ORDER BY score DESC, id) <= {TOP} AS is_top
FROM scores QUALIFY popular OR is_top OR list_contains($wanted::INTEGER[], id) ORDER BY score DESC, id
"""

SCALES = "SELECT top, floor, list(given ORDER BY given) FROM floors WHERE weighed GROUP BY ALL ORDER BY ALL"

_indexing = threading.Lock()


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="hearsay-")


@lru_cache(maxsize=1)
def _opened(index: Path) -> Any:
    return table_index.connect(index, read_only=True)


def _scale(top: int | None, floor: float, categories: list[str]) -> str:
    weights = f"The weights of {listed(categories[:4])}" if all(categories) else "The weights"
    kind = f"ratings out of {top}" if top else "counts"
    return f"{weights} were read as {kind}, so a fan gave {f'at least {floor:g}' if floor > 1e-9 else 'more than 0'}."


class Table:
    name = "table"

    def __init__(self, lookup: Lookup, rules: TasteRules) -> None:
        self._lookup, self._rules = lookup, rules
        self._path = Path(lookup.settings.audience_data or "").expanduser()
        self.url = f"file:{quote(self._path.name)}"

    def controls(self, category: str) -> Sequence[str]:
        return self._rules.table_controls.get(category, ())

    async def find(self, name: str, category: str | None) -> Sequence[Entity]:
        query = "SELECT id::VARCHAR, name, category, nullif(year, '') FROM items WHERE key = $key"
        found = await self._ask(
            f"find {name_key(name)}",
            list[Entity],
            query,
            {"key": name_key(name)},
            lambda rows: [Entity(*row) for row in rows],
        )
        # A table's own categories need not be the ones that the text's words suggest.
        return [each for each in found if each.category == category] or found

    async def compare(
        self, audience: Sequence[Entity], picks: Sequence[Entity], controls: Sequence[Entity]
    ) -> Comparison:
        own, picked, chosen = (sorted({each.id for each in group}) for group in (audience, picks, controls))
        backed = CHANCE + self._rules.margins["table"].backed

        def read(rows: list[Any]) -> Comparison:
            scores = {row[0]: self._score(*row[1:6]) for row in rows}
            # In a small table the top 50 would be nearly everything, so only what stands out counts.
            top = {row[0]: scores[row[0]] for row in rows if row[7] and row[2] >= backed and not scores[row[0]].is_thin}
            unrelated = sorted(
                (row for row in rows if row[6] and row[0] not in (*top, *picked)), key=lambda row: abs(row[2] - CHANCE)
            )
            control_ids = chosen or [row[0] for row in unrelated[:CONTROLS]]
            return Comparison(
                {i: scores[i] for i in picked if i in scores}, {i: scores[i] for i in control_ids if i in scores}, top
            )

        scales = await attempt(self._ask("scales", list[str], SCALES, {}, lambda rows: [_scale(*row) for row in rows]))
        for scale in scales[:5] if isinstance(scales, list) else ():
            self._lookup.note(scale)
        given = {"audience": own, "wanted": picked + chosen, "category": picks[0].category}
        return await self._ask(f"compare {own} {picked} {chosen}", Comparison, SCORES, given, read)

    def _score(self, name: str, value: float, seen: int, expected: float, fans: int) -> Score:
        is_thin = fans < self._rules.table.min_fans or seen + expected < FEWEST_BEHIND_A_SCORE
        return Score(
            name, round(value, 4), f"{seen:,} of {fans:,} fans like {name}; chance gives {expected:,.1f}", is_thin
        )

    async def _ask(
        self, question: str, kind: Any, query: str, given: dict[str, Any], read: Callable[[list[Any]], T]
    ) -> T:
        edition = "" if self._lookup.shared.replay else self._edition

        def run() -> T:
            with _indexing:
                return read(_opened(self._index(edition)).execute(query, given).fetchall())

        answer: T = await self._lookup.fact(
            Service("audience", edition), question, kind, lambda: in_thread(run), lasts=FOREVER
        )
        return answer

    @cached_property
    def _edition(self) -> str:
        try:
            status = self._path.stat()
        except OSError as error:
            raise InputError(f"cannot read {self._path}: {error.strerror}") from None
        state = (
            table_index.FORMAT_VERSION,
            status.st_size,
            status.st_mtime_ns,
            self._lookup.settings.audience_columns,
            self._rules,
        )
        return "-".join(hashlib.sha256(repr(part).encode()).hexdigest()[:12] for part in (self._path.resolve(), state))

    def _index(self, edition: str) -> Path:
        folder = (cache_folder(self._lookup.settings) or Path(_scratch().name)) / "audiences"
        index = folder / f"{edition}.duckdb"
        if not index.exists():
            table_index.build(self._path, index, self._lookup.settings.audience_columns, self._rules.table.min_weight)
            for outdated in set(folder.glob(f"{edition.partition('-')[0]}-*.duckdb")) - {index}:
                outdated.unlink(missing_ok=True)
        return index

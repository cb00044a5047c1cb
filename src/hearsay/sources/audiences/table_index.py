"""Reads a table of who likes what, however a spreadsheet saved it, and indexes it once with DuckDB."""

import csv
import gzip
import io
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from hearsay.model.errors import InputError, MissingExtraError
from hearsay.model.taste import CATEGORIES, name_key, year_in
from hearsay.model.text import encoding_of

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

FORMAT_VERSION = 2  # an index of version 1 has no scales, and is built again from its table
COLUMNS = ("person", "item", "category", "weight")
LINES_ABOVE_HEADER = 30
SAMPLE_BYTES = 16 * 1024 * 1024
ANY_CATEGORY = "item"
# 1,234.5 and 1.234,5 are one number. A lone comma before three digits is taken to group them.
NUMBER = r"""TRY_CAST(CASE
    WHEN regexp_full_match(w, '-?\d{1,3}(,\d{3})+(\.\d+)?') THEN replace(w, ',', '')
    WHEN contains(w, ',') THEN replace(replace(w, '.', ''), ',', '.') ELSE w END AS DOUBLE)"""


class Layout(NamedTuple):
    separator: str
    width: int
    places: dict[str, int]
    header_line: int


def connect(path: Path, *, read_only: bool) -> "DuckDBPyConnection":
    try:
        import duckdb
    except ImportError:
        raise MissingExtraError("An audience table", "taste") from None
    limits = {"memory_limit": "900MB", "autoinstall_known_extensions": False, "preserve_insertion_order": False}
    return duckdb.connect(str(path), read_only=read_only, config=limits)  # type: ignore[arg-type]


def build(table: Path, index: Path, columns: str | None, min_weight: float | None) -> None:
    """The index appears only once it is whole."""
    index.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.TemporaryDirectory(dir=index.parent) as work:
        rows, draft = Path(work, "rows.csv"), Path(work, "index.duckdb")
        try:
            layout = _copy_rows(table, rows, _names(columns))
        except (OSError, EOFError, zlib.error, csv.Error) as error:
            raise InputError(f"cannot read {table}: {getattr(error, 'strerror', None) or error}") from None
        with connect(draft, read_only=False) as db:
            import duckdb

            try:
                _load(db, table.name, rows, layout)
                _index(db, Path(work, "items.csv"), min_weight)
            except duckdb.Error as error:
                raise InputError(f"cannot read {table}: {' '.join(str(error).splitlines()[:3])}") from None
        draft.replace(index)


def _names(columns: str | None) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in (columns or "").split(",") if pair.strip()]
    given = {role.strip().lower(): name.strip().lower() for role, _, name in pairs}
    if not given.keys() <= set(COLUMNS) or not all(given.values()):
        raise InputError("the audience columns must be given as person=NAME,item=NAME,category=NAME,weight=NAME")
    return {role: role for role in COLUMNS} | given


def _copy_rows(table: Path, rows: Path, names: dict[str, str]) -> Layout:
    """The rows below the header, as UTF-8 with plain line ends."""
    with table.open("rb") as start:
        opener: Callable[..., Any] = gzip.open if start.read(2) == b"\x1f\x8b" else open
    with opener(table, "rb") as file:
        encoding = encoding_of(file.read(SAMPLE_BYTES))
    if not encoding:
        raise InputError(f"{table.name} is not text")
    with (
        opener(table, "rb") as file,
        io.TextIOWrapper(file, encoding, "replace") as text,
        rows.open("w", encoding="utf-8") as out,
    ):
        layout = _header(text, table.name, names)
        shutil.copyfileobj(text, out)
        out.write("\n")
    return layout


def _header(text: io.TextIOBase, name: str, names: dict[str, str]) -> Layout:
    for number in range(1, LINES_ABOVE_HEADER + 1):
        line = text.readline(10_000).replace("\0", "").removeprefix("\ufeff")
        for separator in ",;\t|":
            cells = [
                cell.strip(" \ufeff\u00a0").lower()
                for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            ]
            if names["person"] in cells and names["item"] in cells:
                if missing := [given for role, given in names.items() if given != role and given not in cells]:
                    raise InputError(f"{name} has no column named {missing[0]}")
                return Layout(
                    separator,
                    len(cells),
                    {role: cells.index(given) for role, given in names.items() if given in cells},
                    number,
                )
    raise InputError(
        f"{name} has no header with the columns {names['person']} and {names['item']}; "
        "HEARSAY_AUDIENCE_COLUMNS maps other names"
    )


def _load(db: "DuckDBPyConnection", name: str, rows: Path, layout: Layout) -> None:
    def cell(role: str) -> str:
        return f"nullif(trim(c{layout.places[role]}, ' \t\u00a0'), '')" if role in layout.places else "NULL::VARCHAR"

    # One column more than the header has shows a row that an unquoted separator has shifted.
    columns = {f"c{number}": "VARCHAR" for number in range(layout.width + 1)}
    db.execute(
        f"""CREATE TEMP TABLE rows AS SELECT hash(p) AS person, item, category, {NUMBER} AS weight,
            CASE WHEN nullif(trim(extra), '') IS NOT NULL THEN [p, item, 'it has too many cells']
                WHEN w IS NOT NULL AND NOT coalesce(isfinite({NUMBER}), false)
                    THEN [p, item, 'the weight ' || w || ' is not a number'] END AS fault
        FROM (SELECT {cell("person")} AS p, {cell("item")} AS item, coalesce(lower({cell("category")}), '') AS category,
                regexp_replace({cell("weight")}, '[ \u00a0\u202f'']', '', 'g') AS w, c{layout.width} AS extra
            FROM read_csv(?, delim = ?, columns = ?, header = false, auto_detect = false, quote = '"', escape = '"',
                null_padding = true, strict_mode = false, parallel = false))
        WHERE p IS NOT NULL AND item IS NOT NULL""",
        [str(rows), layout.separator, columns],
    )
    if fault := db.execute("SELECT fault FROM rows WHERE fault IS NOT NULL LIMIT 1").fetchone():
        person, item, why = fault[0]
        raise InputError(f"{name}, row {_row_of(rows, layout, person, item)}: {why}")
    if not db.execute("SELECT 1 FROM rows LIMIT 1").fetchone():
        raise InputError(f"{name} has no rows in which both the person and the item are filled in")


def _row_of(rows: Path, layout: Layout, person: str, item: str) -> int | str:
    """As a spreadsheet numbers it."""
    with rows.open(encoding="utf-8", newline="") as file:
        for number, cells in enumerate(csv.reader(file, delimiter=layout.separator), layout.header_line + 1):
            own = dict(enumerate(cell.strip(" \t\u00a0") for cell in cells))
            if (own.get(layout.places["person"]), own.get(layout.places["item"])) == (person, item):
                return number
    return f"of {person} and {item}"


def _index(db: "DuckDBPyConnection", scratch: Path, min_weight: float | None) -> None:
    with scratch.open("w", encoding="utf-8", newline="") as file:
        listed = db.execute("SELECT item, category FROM rows GROUP BY ALL").fetchall()
        csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(
            (item, given, _category(given), name_key(item), year_in(item) or "") for item, given in listed
        )
    columns = dict.fromkeys(("item", "given", "category", "key", "year"), "VARCHAR")
    db.execute(
        """CREATE TEMP TABLE names AS SELECT *, dense_rank() OVER (ORDER BY key, year, category)::INTEGER AS id
        FROM read_csv(?, columns = ?, header = false, auto_detect = false, quote = '"', escape = '"',
            allow_quoted_nulls = false)""",
        [str(scratch), columns],
    )
    # Weights that end at 5 or 10 and mostly lie in the upper half are ratings, and a low rating makes no fan.
    # A few strays above the top, or a lone one at it, say nothing of the scale.
    fits = """count_if(weight > {0}) <= greatest(1, count(weight) / 200)
        AND count_if(weight > 0.8 * {0} AND weight <= {0}) > 1 AND median(weight) >= {0} / 2"""
    db.execute(
        f"""CREATE TABLE floors AS SELECT given, top, weighed, coalesce(?::DOUBLE, 0.8 * top, 1e-9) AS floor FROM (
            SELECT category AS given, count(weight) > 0 AS weighed,
                CASE WHEN {fits.format(5)} THEN 5 WHEN {fits.format(10)} THEN 10 END AS top
            FROM rows GROUP BY category)""",
        [min_weight],
    )
    db.execute(
        """CREATE TABLE likes AS SELECT DISTINCT names.id AS item, person FROM rows
            JOIN names ON (names.item, names.given) = (rows.item, rows.category)
            JOIN floors ON floors.given = rows.category
            WHERE weight IS NULL OR weight >= floor ORDER BY 1;
        CREATE TABLE items AS SELECT id, min(names.item) AS name, category, key, year, coalesce(min(fans), 0) AS fans
            FROM names LEFT JOIN (SELECT item AS id, count(*) AS fans FROM likes GROUP BY 1) USING (id)
            GROUP BY ALL ORDER BY key"""
    )


def _category(given: str) -> str:
    return next((name for name, words in CATEGORIES.items() if re.fullmatch(words, given)), given or ANY_CATEGORY)

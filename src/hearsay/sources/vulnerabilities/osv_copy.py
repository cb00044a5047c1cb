"""An offline copy of OSV's records, in SQLite. A change to it is one transaction, so it is never half made."""

import contextlib
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any, Self

import msgspec

from hearsay.config.environment import cache_folder
from hearsay.model.advisories import Advisory
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SourceError
from hearsay.model.settings import Settings
from hearsay.sources.vulnerabilities.osv_records import advisory_from

FORMAT_VERSION = 1
FILENAME = "advisories.sqlite3"
CURRENT_FOR_DAYS = 2
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, modified TEXT NOT NULL, record BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS names (id TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (id, name)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_name ON names (name);
CREATE TABLE IF NOT EXISTS synced (ecosystem TEXT PRIMARY KEY, day TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS by_date ON records (modified);
PRAGMA user_version = {FORMAT_VERSION};
"""


class Copy:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of(cls, settings: Settings) -> Self | None:
        return cls(folder / FILENAME) if (folder := cache_folder(settings)) else None

    def description(self) -> str:
        """Its dates; empty if there is no copy."""
        newest = self._rows("SELECT max(modified) FROM records")[0][0] if self.path.exists() else None
        if newest is None:
            return ""
        synced = [f"{ecosystem} synced on {day}" for ecosystem, day in self._rows("SELECT * FROM synced")]
        return ", ".join([*synced, f"newest record from {newest[:10]}"])

    def is_current(self, ecosystem: str) -> bool:
        """Whether it holds a whole and recent export. What was imported by hand may be any part of one."""
        days = self._rows("SELECT day FROM synced WHERE ecosystem = ?", ecosystem)
        return bool(days) and 0 <= (date.today() - date.fromisoformat(days[0][0])).days <= CURRENT_FOR_DAYS

    def naming(self, name: str) -> list[Advisory]:
        rows = self._rows("SELECT record FROM names JOIN records USING (id) WHERE name = ? ORDER BY id", name)
        try:
            return [msgspec.json.decode(record, type=Advisory) for (record,) in rows]
        except msgspec.DecodeError:
            raise SourceError("The offline copy of OSV is damaged; delete it and sync again.") from None

    def about(self, ecosystem: str, package: str) -> list[Advisory]:
        return self.naming(_package_key(ecosystem, package))

    def add(self, records: Iterable[dict[str, Any]], synced: str | None = None) -> int:
        """An older revision of a record never replaces a newer one. Returns how many were read."""
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        count = 0
        with self._opened() as db:
            db.executescript(SCHEMA)
            with db:
                for count, given in enumerate(records, 1):  # noqa: B007
                    record, modified = advisory_from(given), str(given.get("modified", "")).replace(" ", "T")
                    if db.execute(
                        "SELECT 1 FROM records WHERE id = ? AND modified > ?", (record.id, modified)
                    ).fetchone():
                        continue
                    packages = [
                        _package_key(e.ecosystem, e.package) for e in record.affected if e.ecosystem in ECOSYSTEMS
                    ]
                    db.execute(
                        "REPLACE INTO records VALUES (?, ?, ?)", (record.id, modified, msgspec.json.encode(record))
                    )
                    db.execute("DELETE FROM names WHERE id = ?", (record.id,))
                    db.executemany(
                        "INSERT INTO names VALUES (?, ?)",
                        [(record.id, n) for n in {record.id, *record.aliases, *packages}],
                    )
                if synced and count:
                    db.execute("REPLACE INTO synced VALUES (?, ?)", (synced, date.today().isoformat()))
        return count

    def _rows(self, query: str, *values: str) -> list[Any]:
        with self._opened() as db:
            return db.execute(query, values).fetchall()

    @contextlib.contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with contextlib.closing(sqlite3.connect(self.path, timeout=5)) as db:
                if (version := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
                    raise SourceError(
                        f"The offline copy of OSV has format version {version}; upgrade Hearsay to read it."
                    )
                yield db
        except sqlite3.Error as error:
            raise SourceError(
                f"The offline copy of OSV ({FILENAME} in the cache folder) cannot be used: {error}."
            ) from None


def _package_key(ecosystem: str, package: str) -> str:
    return f"{ecosystem} {ECOSYSTEMS[ecosystem].canonical(package)}"

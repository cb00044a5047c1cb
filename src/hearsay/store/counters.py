"""Counters that are atomic across processes, expire by themselves and survive a restart."""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from hearsay.model.errors import SourceError

FORMAT_VERSION = 1
SCHEMA = f"""
PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS counters (key TEXT PRIMARY KEY, value NOT NULL, expires REAL NOT NULL);
CREATE INDEX IF NOT EXISTS by_expiry ON counters (expires);
PRAGMA user_version = {FORMAT_VERSION};
"""


class Counters(Protocol):
    """Each method raises SourceError when the counters cannot be reached."""

    def add(self, key: str, seconds: float) -> tuple[int, float]:
        """Count one. Returns the count and the seconds that it has left; a new counter lives for `seconds`."""

    def count(self, key: str) -> int: ...

    def first(self, key: str, value: str, seconds: float) -> str:
        """The value that was first given for this key."""


class SqliteCounters:
    def __init__(self, folder: Path | None) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._db: sqlite3.Connection | None = None

    def add(self, key: str, seconds: float) -> tuple[int, float]:
        with self._opened() as db:
            query = (
                "INSERT INTO counters VALUES (?, 1, ?) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value, "
                "expires"
            )
            ((count, expires),) = db.execute(query, (key, time.time() + seconds)).fetchall()
        return count, expires - time.time()

    def count(self, key: str) -> int:
        with self._opened() as db:
            return int(db.execute("SELECT total(value) FROM counters WHERE key = ?", (key,)).fetchone()[0])

    def first(self, key: str, value: str, seconds: float) -> str:
        with self._opened() as db:
            db.execute("INSERT OR IGNORE INTO counters VALUES (?, ?, ?)", (key, value, time.time() + seconds))
            return str(db.execute("SELECT value FROM counters WHERE key = ?", (key,)).fetchone()[0])

    @contextlib.contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                if self._db is None:
                    if self._folder:
                        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
                    db = sqlite3.connect(
                        self._folder / "counters.sqlite3" if self._folder else ":memory:", check_same_thread=False
                    )
                    db.executescript(SCHEMA)
                    self._db = db
                with self._db as db:
                    db.execute("DELETE FROM counters WHERE expires <= ?", (time.time(),))
                    yield db
            except (sqlite3.Error, OSError):
                raise SourceError("The file of counters cannot be written") from None

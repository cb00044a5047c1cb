"""The cache of facts: SQLite, shared by any number of processes. Trouble with it never fails a check."""

import contextlib
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

FORMAT_VERSION = 1
FILENAME = "facts.sqlite3"
PRUNE_EVERY_BYTES = 4 * 1024 * 1024
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS facts (
    source TEXT NOT NULL, question TEXT NOT NULL, stored REAL NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (source, question));
PRAGMA user_version = {FORMAT_VERSION};
"""


class Entry(NamedTuple):
    value: bytes
    stored: float


class Store(Protocol):
    problem: str | None

    def get(self, source: str, question: str) -> Entry | None: ...
    def put(self, source: str, question: str, value: bytes) -> None: ...
    def close(self) -> None: ...


def pack(source: str, question: str, value: bytes) -> bytes:
    """Compressed together with its key: zlib's checksum then catches a damaged or misplaced row."""
    return zlib.compress(f"{source} {question}\n".encode() + value, 1)


def unpack(source: str, question: str, packed: bytes) -> bytes | None:
    key = f"{source} {question}\n".encode()
    try:
        data = zlib.decompress(packed)
    except (zlib.error, TypeError):
        return None
    return data[len(key) :] if data.startswith(key) else None


class SqliteStore:
    def __init__(self, folder: Path, max_bytes: int) -> None:
        self.path = folder / FILENAME
        self.problem: str | None = None
        self._max_bytes = max_bytes
        self._unpruned = PRUNE_EVERY_BYTES
        self._db: sqlite3.Connection | None = None
        self._unusable = False
        self._lock = threading.RLock()

    def get(self, source: str, question: str) -> Entry | None:
        with self._guarded():
            query = "SELECT value, stored FROM facts WHERE source = ? AND question = ?"
            row = self._open().execute(query, (source, question)).fetchone()
            if row and isinstance(row[1], float) and (value := unpack(source, question, row[0])) is not None:
                return Entry(value, row[1])
        return None

    def put(self, source: str, question: str, value: bytes) -> None:
        packed = pack(source, question, value)
        with self._guarded():
            self._open().execute("REPLACE INTO facts VALUES (?, ?, ?, ?)", (source, question, time.time(), packed))
            self._unpruned += len(packed)
            if self._unpruned >= min(PRUNE_EVERY_BYTES, self._max_bytes / 8):
                self._prune()

    def summary(self) -> dict[str, tuple[int, int]]:
        """The number of facts and their bytes, by source."""
        with self._guarded():
            rows = self._open().execute("SELECT source, count(*), sum(length(value)) FROM facts GROUP BY source")
            return {source: (facts, size) for source, facts, size in rows}
        return {}

    def clear(self) -> None:
        with self._guarded():
            self._open().executescript("DELETE FROM facts; VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")

    def close(self) -> None:
        with self._lock:  # a reader that ran out of time may still be at work
            if self._db:
                self._db.close()
                self._db = None

    def _prune(self) -> None:
        self._unpruned = 0
        db = self._open()
        pages, free, size = (
            db.execute(f"PRAGMA {p}").fetchone()[0] for p in ("page_count", "freelist_count", "page_size")
        )
        if (pages - free) * size > self._max_bytes:
            db.execute(
                """DELETE FROM facts WHERE rowid IN (SELECT rowid FROM (
                    SELECT rowid, sum(length(value) + 2 * length(question) + 128) OVER (ORDER BY stored DESC) AS kept
                    FROM facts) WHERE kept > ?)""",
                (self._max_bytes * 0.7,),
            )
            db.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE);")

    def _open(self) -> sqlite3.Connection:
        if self._db:
            return self._db
        if self._unusable:
            raise OSError(self.problem)
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._db = db = sqlite3.connect(self.path, timeout=3, isolation_level=None, check_same_thread=False)
        try:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                self._unusable = True
                raise OSError(f"a newer Hearsay wrote it in format {version}")
            if version == 0:
                _create(db)
            db.execute("PRAGMA synchronous = NORMAL")
        except BaseException:
            self.close()
            raise
        return db

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                    self._start_again()
                elif not self.problem:
                    why = getattr(error, "strerror", None) or error
                    self.problem = f"The cache could not be used ({why}), so this run was not saved."

    def _start_again(self) -> None:
        self.close()
        self.problem = "The cache was damaged and has been started again."
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(OSError):
                Path(f"{self.path}{suffix}").unlink()


def _create(db: sqlite3.Connection) -> None:
    # Changing the journal mode does not wait for other processes as a write does.
    for attempts_left in reversed(range(20)):
        try:
            db.executescript(f"PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; {SCHEMA}")
            return
        except sqlite3.OperationalError as error:
            if not attempts_left or "locked" not in str(error):
                raise
            time.sleep(0.05)

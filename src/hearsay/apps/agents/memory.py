"""What the hooks have said in a session. Each call of a hook is a process of its own, so it is kept in files."""

import contextlib
import getpass
import hashlib
import tempfile
import time
from pathlib import Path

KEPT_SECONDS = 7 * 86400


class Memory:
    def __init__(self, session: str, cache: Path | None) -> None:
        self._session, self._cache = session, cache

    def is_new(self, *what: object) -> bool:
        """True the first time that it is asked, and whenever nothing can be kept."""
        return self.recall(*what) is None and (self.keep("", *what) or True)

    def times_told(self, *what: object) -> int:
        return len(self.recall("told", *what) or "")

    def count_as_told(self, *what: object) -> None:
        self.keep("|" * (self.times_told(*what) + 1), "told", *what)

    def recall(self, *what: object) -> str | None:
        for file in self._files(what):
            with contextlib.suppress(OSError):
                return file.read_text("utf-8")
        return None

    def keep(self, text: str, *what: object) -> bool:
        for file in self._files(what):
            with contextlib.suppress(OSError):
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                file.write_text(text, "utf-8", "replace")
                for old in file.parent.iterdir():
                    if old.stat().st_mtime < time.time() - KEPT_SECONDS:
                        old.unlink(missing_ok=True)
                return True
        return False

    def _files(self, what: tuple[object, ...]) -> list[Path]:
        name = hashlib.sha256(ascii((self._session, what)).encode()).hexdigest()[:32]
        spare = Path(tempfile.gettempdir(), f"hearsay-said-{getpass.getuser()}")
        return [folder / name for folder in ([self._cache / "said"] if self._cache else []) + [spare]]

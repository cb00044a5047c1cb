"""Hands large files to helper processes while several packages are being read, since threads share one core."""

import contextlib
import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from subprocess import DEVNULL, PIPE, Popen
from typing import TypeVar, cast

T = TypeVar("T")

WORTH_HANDING_OVER = 15_000  # characters
WORTH_A_HELPER = 1_000_000  # characters that have been read. A run with fewer is over before a helper would pay
CORES = min(os.cpu_count() or 1, 4)
# With -P, nothing is imported from the working directory, which is the user's project.
HELPER = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]


class Helpers:
    def __init__(self, command: list[str], most: int) -> None:
        self._command, self._spare = command, most
        self._readers = self._characters = 0
        self._idle: list[Popen[bytes]] = []
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def reading_a_package(self) -> Iterator[None]:
        """The helpers end with the last reader."""
        with self._lock:
            self._readers += 1
        try:
            yield
        finally:
            with self._lock:
                self._readers -= 1
                while self._idle and not self._readers:
                    _end(self._idle.pop())
                    self._spare += 1

    def on_any_core(self, read: Callable[[str], T], text: str) -> T:
        """`read` must depend on nothing but the text. A helper that fails is not replaced."""
        import pickle

        helper = None
        try:
            if len(text) >= WORTH_HANDING_OVER and (helper := self._free_one(len(text))):
                assert helper.stdin and helper.stdout
                pickle.dump(partial(read, text), helper.stdin)
                helper.stdin.flush()
                result = pickle.load(helper.stdout)
                self._idle.append(helper)
                return cast(T, result)
        except (OSError, EOFError, pickle.PickleError):
            if helper:
                _end(helper)
        return read(text)

    def _free_one(self, characters: int) -> Popen[bytes] | None:
        with self._lock:
            self._characters += characters
            if self._idle:
                return self._idle.pop()
            if not self._spare or self._readers < 2 or self._characters < WORTH_A_HELPER:
                return None
            self._spare -= 1
        return Popen(self._command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)


def _end(helper: Popen[bytes]) -> None:
    helper.kill()
    helper.communicate()


def serve() -> None:
    """What a helper runs. It ends with an error that nobody sees, once its input is closed."""
    import pickle

    gc.set_threshold(200_000)
    while True:
        pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
        sys.stdout.flush()


HELPERS = Helpers(HELPER, CORES if CORES > 1 else 0)

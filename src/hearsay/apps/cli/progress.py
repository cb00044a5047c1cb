"""What a terminal shows while a run goes on. It is wiped before the report is printed."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hearsay.model.progress import Progress
from hearsay.model.text import shorten
from hearsay.render.words import one_line

LATEST_SHOWN = 5
WIPE_LINE, WIPE_LINE_ABOVE = "\r\x1b[K", "\x1b[A\x1b[K"


class _Display:
    def __init__(self) -> None:
        self._latest: list[str] = []

    def __call__(self, done: int, total: int, found: Sequence[str] = ()) -> None:
        import shutil  # late, since it is slow to load and most runs have no terminal

        self.wipe()
        width = shutil.get_terminal_size().columns - 2  # a line that wraps could not be wiped
        self._latest = [*self._latest, *(shorten(f"✗ {one_line(line)}", width) for line in found)][-LATEST_SHOWN:]
        print(*self._latest, f"Checked {done} of {total}", sep="\n", end="", file=sys.stderr, flush=True)

    def wipe(self) -> None:
        print(WIPE_LINE + WIPE_LINE_ABOVE * len(self._latest), end="", file=sys.stderr, flush=True)


@contextmanager
def shown_progress(*, is_quiet: bool) -> Iterator[Progress | None]:
    if is_quiet or not sys.stderr.isatty():
        yield None
        return
    display = _Display()
    try:
        yield display
    finally:
        display.wipe()

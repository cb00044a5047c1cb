"""How a long run tells of its work as it goes."""

from collections.abc import Sequence
from typing import Protocol


class Progress(Protocol):
    def __call__(self, done: int, total: int, found: Sequence[str] = ()) -> None:
        """`found` has a line for each thing that was just found to be false. The report may yet silence it."""

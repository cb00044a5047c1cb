"""A time limit for work that waits on nothing, and so cannot be cancelled from outside."""

import contextlib
import math
import time
from collections.abc import Iterator
from contextvars import ContextVar

_ends: ContextVar[float] = ContextVar("ends", default=math.inf)


class OutOfTimeError(Exception):
    """Raised inside the work. Whoever set the limit catches it."""


@contextlib.contextmanager
def until(moment: float) -> Iterator[None]:
    """`moment` is on the monotonic clock."""
    token = _ends.set(moment)
    try:
        yield
    finally:
        _ends.reset(token)


def check_time() -> None:
    if time.monotonic() > _ends.get():
        raise OutOfTimeError

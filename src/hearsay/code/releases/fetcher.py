"""The way to the network for the readers of code, which are synchronous and run in threads."""

import asyncio
import concurrent.futures
import logging
import threading
from collections.abc import Callable, Coroutine, Hashable, Iterable
from functools import partial
from typing import Any, TypeVar, cast

from hearsay.model.deadline import OutOfTimeError, check_time, until
from hearsay.model.errors import SourceError
from hearsay.model.packages import Package
from hearsay.net.concurrency import in_thread, together, unless_missing
from hearsay.store.lookup import Lookup

T = TypeVar("T")
Given = TypeVar("Given")


class Fetcher:
    """It keeps what one run has fetched. `deadline` is on the monotonic clock."""

    def __init__(self, lookup: Lookup, deadline: float) -> None:
        self.lookup, self.deadline, self._loop = lookup, deadline, asyncio.get_running_loop()
        self._made: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.RLock] = {}

    @property
    def too_late(self) -> str:
        return f"The run's {self.lookup.settings.timeout:g} seconds ran out."

    def why(self, error: Exception) -> str:
        """What to tell the user of an error that ended a check."""
        if isinstance(error, SourceError | TimeoutError):
            return str(error) or self.too_late
        logging.getLogger(__name__).info("A check crashed", exc_info=error)
        return f"Hearsay itself failed ({type(error).__name__}). Run it with -v for the traceback."

    async def run(self, work: Callable[[], T]) -> T:
        """Runs synchronous work in a thread, until the deadline."""

        def bounded() -> T:
            try:
                with until(self.deadline):
                    return work()
            except OutOfTimeError:
                raise SourceError(self.too_late) from None

        return await in_thread(bounded)

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        """Runs asynchronous work from such a thread."""
        try:
            check_time()
            return asyncio.run_coroutine_threadsafe(work, self._loop).result()
        except (OutOfTimeError, concurrent.futures.CancelledError, RuntimeError):
            work.close()
            raise OutOfTimeError from None

    def side_by_side(self, work: Callable[[Given], T], every: Iterable[Given]) -> list[T | None]:
        """Each result, or None where the source has nothing."""
        jobs = [partial(work, given) for given in every]
        return self.wait(together(unless_missing(self.run(job)) for job in jobs)) if jobs else []

    def lock(self, key: Hashable) -> threading.RLock:
        return self._locks.setdefault(key, threading.RLock())

    def recalled(self, question: str, kind: Any, work_out: Callable[[], T]) -> T:
        """What follows from a user's file. Several checks of one run may ask for it."""
        answer: T = self.once(question, lambda: self.lookup.shared.derived_from_input(question, kind, work_out))
        return answer

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """A failure is remembered too, so that a source that is down is asked once."""
        with self.lock(key):
            if key not in self._made:
                try:
                    self._made[key] = make()
                except SourceError as error:
                    self._made[key] = error
        if isinstance(made := self._made[key], SourceError):
            raise made
        return cast(T, made)

    def package(self, ecosystem: str, name: str) -> Package | None:
        from hearsay.sources.packages.registries import registry_of

        return self.once((ecosystem, name), lambda: self.wait(registry_of(ecosystem).package(self.lookup, name)))

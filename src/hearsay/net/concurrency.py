"""Running work side by side, and crossing between synchronous and asynchronous code."""

import asyncio
import concurrent.futures
import functools
import os
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Iterator
from typing import Any, TypeVar

from hearsay.model.errors import SourceError

T = TypeVar("T")

# Parsing holds the interpreter anyway, and one archive at a time bounds the memory.
_parsing = threading.Lock()


@functools.cache
def _background_loop(process: int) -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="hearsay", daemon=True).start()
    return loop


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine from synchronous code, even from inside another event loop."""
    future = asyncio.run_coroutine_threadsafe(work, _background_loop(os.getpid()))
    try:
        return future.result()
    except KeyboardInterrupt:
        future.cancel()
        raise


async def in_thread(work: Callable[[], T]) -> T:
    """Like asyncio.to_thread, but a deadline or Ctrl-C does not wait for the work to end."""
    future: concurrent.futures.Future[T] = concurrent.futures.Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


async def parse_in_thread(work: Callable[[], T]) -> T:
    def alone() -> T:
        with _parsing:
            return work()

    return await in_thread(alone)


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Every result, in order. If any source failed, the first failure is raised once all have ended."""
    results = await each_of(work)
    for result in results:
        if isinstance(result, SourceError):
            raise result
    return [result for result in results if not isinstance(result, SourceError)]


async def each_of(work: Iterable[Awaitable[T]]) -> list[T | SourceError]:
    """Every result, in order, with a source's failure as a value."""
    jobs = list(work)
    if len(jobs) == 1:
        return [await attempt(jobs[0])]
    return await asyncio.gather(*map(attempt, jobs))


async def attempt(work: Awaitable[T]) -> T | SourceError:
    try:
        return await work
    except SourceError as error:
        return error


async def unless_missing(work: Awaitable[T]) -> T | None:
    """None where the source has nothing usable. An outage is raised, since it says nothing."""
    try:
        return await work
    except SourceError as error:
        if error.is_outage:
            raise
        return None


async def streamed(items: Iterator[T], ahead: int = 32) -> AsyncIterator[T]:
    """The items of an iterator that may block, as they come."""
    loop, room = asyncio.get_running_loop(), threading.Semaphore(ahead)
    arrived: asyncio.Queue[tuple[T] | None] = asyncio.Queue()

    def read() -> None:
        try:
            for item in items:
                room.acquire()
                loop.call_soon_threadsafe(arrived.put_nowait, (item,))
        finally:
            loop.call_soon_threadsafe(arrived.put_nowait, None)

    reading = asyncio.create_task(in_thread(read))
    while entry := await arrived.get():
        room.release()
        yield entry[0]
    await reading

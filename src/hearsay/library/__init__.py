"""The library's functions. Each has an async twin, and the plain one also works inside a running event loop."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from hearsay.context import Context

T = TypeVar("T")


async def within(context: Context | None, work: Callable[[Context], Awaitable[T]]) -> T:
    """Do the work in the caller's context, or in one made for it alone."""
    if context:
        return await work(context)
    async with Context.create() as own:
        return await work(own)

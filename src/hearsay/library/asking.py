"""Ask about a library before writing against it."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

from msgspec.structs import replace

from hearsay.asking import fitting
from hearsay.asking.releases import releases_of
from hearsay.checks.packages.cautions import likely_meant
from hearsay.context import Context
from hearsay.library import within
from hearsay.model import symbols
from hearsay.model.answers import TOKENS, Changes, Matches, Shown
from hearsay.model.errors import InputError, SourceError
from hearsay.net.concurrency import wait_for

T = TypeVar("T")
NAME = re.compile(r"[\w$@][\w$@/:.()-]{0,200}")
LONGEST_QUESTION = 500


def show(
    symbol: str,
    *,
    package: str | None = None,
    version: str | None = None,
    ecosystem: str | None = None,
    tokens: int = TOKENS,
    context: Context | None = None,
) -> Shown:
    """A symbol's signature, documentation and members: in that version, else the project's, else the latest."""
    return wait_for(
        ashow(symbol, package=package, version=version, ecosystem=ecosystem, tokens=tokens, context=context)
    )


async def ashow(
    symbol: str,
    *,
    package: str | None = None,
    version: str | None = None,
    ecosystem: str | None = None,
    tokens: int = TOKENS,
    context: Context | None = None,
) -> Shown:
    from hearsay.asking.showing import shown, shown_in

    async def run(own: Context) -> Shown:
        root, project = symbol.partition(".")[0], own.project()
        if (
            not package
            and ecosystem != "npm"
            and root in symbols.PYTHON_MODULES
            and not (project and project.pins_of(root))
        ):
            from hearsay.code.symbols import only

            runtime = version or (project.workspace(None, "pypi").runtime.lowest if project else None)
            return await shown_in(
                symbol, symbols.PYTHON, runtime or "", only(own.lookup(), "pypi", {}, runtime=runtime)
            )
        name = package or (root if ecosystem == "npm" or root[0] == "@" else symbols.distribution_of(symbol))
        (release,) = await releases_of(name, [version], ecosystem, project, own.lookup())
        answer, meant = await shown(symbol, release), likely_meant(name, release.ecosystem, is_strict=True)
        return replace(answer, notes=(f"{name} is not the well-known {meant}.", *answer.notes)) if meant else answer

    return fitting.fitted_symbol(await _asked([symbol, package, version], tokens, run, context), tokens)


def search(
    package: str,
    question: str,
    *,
    version: str | None = None,
    ecosystem: str | None = None,
    tokens: int = TOKENS,
    context: Context | None = None,
) -> Matches:
    """The symbols of a package, and the passages of its docs, that bear most on a question."""
    return wait_for(asearch(package, question, version=version, ecosystem=ecosystem, tokens=tokens, context=context))


async def asearch(
    package: str,
    question: str,
    *,
    version: str | None = None,
    ecosystem: str | None = None,
    tokens: int = TOKENS,
    context: Context | None = None,
) -> Matches:
    from hearsay.asking.searching import matches

    if not isinstance(question, str) or not 0 < len(question.strip()) <= LONGEST_QUESTION:
        raise InputError(f"the question must have from 1 to {LONGEST_QUESTION} characters")

    async def run(own: Context) -> Matches:
        return await matches(question, *await releases_of(package, [version], ecosystem, own.project(), own.lookup()))

    return fitting.fitted_matches(await _asked([package, version], tokens, run, context), tokens)


def changes(
    package: str,
    old: str | None = None,
    new: str | None = None,
    *,
    ecosystem: str | None = None,
    tokens: int = TOKENS,
    context: Context | None = None,
) -> Changes:
    """What differs between two releases, with the maintainers' notes. By default: from the project's to the latest."""
    return wait_for(achanges(package, old, new, ecosystem=ecosystem, tokens=tokens, context=context))


async def achanges(
    package: str,
    old: str | None = None,
    new: str | None = None,
    *,
    ecosystem: str | None = None,
    tokens: int = TOKENS,
    context: Context | None = None,
) -> Changes:
    from hearsay.asking.comparing import changes_between

    async def run(own: Context) -> Changes:
        first, last = await releases_of(package, [old, new or "*"], ecosystem, own.project(), own.lookup())
        return await changes_between(first, last, own.project())

    return fitting.fitted_changes(await _asked([package, old, new], tokens, run, context), tokens)


async def _asked(
    names: list[str | None], tokens: int, run: Callable[[Context], Awaitable[T]], context: Context | None
) -> T:
    if not names[0] or not all(each is None or (isinstance(each, str) and NAME.fullmatch(each)) for each in names):
        raise InputError("give a dotted name, such as httpx.Client.get, and versions such as 0.28.1")
    if not 100 <= tokens <= 200_000:
        raise InputError("tokens must be from 100 to 200000")

    async def in_time(own: Context) -> T:
        try:
            async with asyncio.timeout(own.settings.timeout):
                return await run(own)
        except TimeoutError:
            raise SourceError(f"The sources did not answer within {own.settings.timeout:g} seconds.") from None

    return await within(context, in_time)

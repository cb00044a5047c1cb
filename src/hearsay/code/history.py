"""The release in which a use began or ceased to hold, found within a budget."""

import asyncio
import contextlib
import hashlib
import time
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from hearsay.code.engine import probe
from hearsay.code.model import EDITION, Broken, Holds, Use, cause_of, is_absent
from hearsay.code.releases.environment import Environment
from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.releases.sampling import Dates, bisection, earlier_series
from hearsay.code.runtimes import versions_of_runtime
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SourceError
from hearsay.model.symbols import NODE, PYTHON
from hearsay.model.versions import numbers
from hearsay.net.concurrency import attempt
from hearsay.net.request import Service
from hearsay.sources.packages.registries import registry_of
from hearsay.store.lookup import HOURS

MAX_RELEASES = 16  # of one package, in one run
FIRST_LOOKS, LOOKS_IN_DOUBT = 5, 3


class Boundary(NamedTuple):
    version: str  # the nearest release in which it is known to hold
    is_later: bool
    is_exact: bool  # the next release towards the project's own lacks it
    outcome: Holds


class Search(NamedTuple):
    use: Use
    broken: Broken
    environment: Environment
    known: str | None = None  # a release in which it holds
    doubt: str = ""  # why it is not called broken. Then only earlier releases count
    looks_later: bool = False  # it is likelier to have come since than to have gone


class Budget(Struct):
    ends: float
    read: set[str] = field(default_factory=set)

    def allows(self, version: str) -> bool:
        if time.monotonic() < self.ends and len(self.read) < MAX_RELEASES:
            self.read.add(version)
        return version in self.read and time.monotonic() < self.ends


async def holds_elsewhere(use: Use, broken: Broken, environment: Environment) -> bool:
    versions, dates = await _releases_of(broken.package, environment)
    for version in _landmarks(broken.version, versions, dates)[:FIRST_LOOKS]:
        if isinstance(await probe(use, broken.package, version, environment), Holds):
            return True
    return False


async def boundaries(searches: Sequence[Search], fetcher: Fetcher) -> list[Boundary | None]:
    """They are a courtesy, so a source that is slow or down leaves a finding as it is."""
    lookup, settings = fetcher.lookup, fetcher.lookup.settings
    seconds = min(settings.history_seconds, fetcher.deadline - time.monotonic())
    best: list[Boundary | None] = [None] * len(searches)
    if not searches or seconds <= 0:
        return best

    async def search_in(package: str) -> None:
        budget = Budget(time.monotonic() + seconds)
        with contextlib.suppress(SourceError):
            for index, search in enumerate(searches):
                if search.broken.package == package:
                    async for boundary in _closing_in(search, budget):
                        best[index] = boundary

    async def search_all() -> list[Boundary | None]:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.gather(*map(search_in, {search.broken.package for search in searches}))
        return best

    # What was found is kept even if the time ran out, or the same run would spend it all again.
    asked = [(each.use, each.broken.package, each.broken.version, each.known, each.doubt) for each in searches]
    ways = [each.looks_later for each in searches if each.looks_later]
    question = f"boundaries{EDITION} {hashlib.sha256(msgspec.json.encode([*asked, *ways])).hexdigest()[:32]}"
    service = Service("code", f"{searches[0].environment.service.url} {settings.history_seconds} {settings.offline}")
    answer = await attempt(lookup.fact(service, question, list[Boundary | None], search_all, lasts=HOURS))
    if not isinstance(answer, SourceError):
        return answer
    from hearsay.code.earlier_formats import stored_boundaries

    stored = await stored_boundaries([each[:4] for each in asked if not each[4]], service, lookup)
    edges = iter(Boundary(*edge) if edge else None for edge in stored)
    return [None if search.doubt else next(edges, None) for search in searches]


async def _closing_in(search: Search, budget: Budget) -> AsyncIterator[Boundary]:
    """Ever better answers, so that a search that is cut short keeps the best so far."""
    package, own = search.broken.package, search.broken.version
    versions, dates = await _releases_of(package, search.environment) if own else ([], {})
    holding: dict[str, Holds] = {}

    async def holds(version: str) -> bool | None:
        if version != search.known and not budget.allows(version):
            return None
        outcome = await probe(search.use, package, version, search.environment)
        if isinstance(outcome, Holds):
            holding[version] = outcome
            return True
        return False if is_absent(outcome) or cause_of(outcome) in (search.doubt, "undeclared_method") else None

    if search.known:
        first_looks = [search.known]
    elif search.doubt:
        first_looks = earlier_series(versions, dates, own)[:LOOKS_IN_DOUBT]
    else:
        first_looks = _landmarks(own, versions, dates)[:FIRST_LOOKS]
    if search.looks_later:
        later = [each for each in versions if numbers(each) > numbers(own)]
        of_its_major = [each for each in later if numbers(each)[0] == numbers(own)[0]]
        first_looks = list(
            dict.fromkeys([*of_its_major[-1:], *later[-1:], *later[len(later) // 2 :][:1], *first_looks])
        )
    for version in first_looks:
        if await holds(version):
            is_later = numbers(version) > numbers(own)
            low, high = sorted([numbers(own), numbers(version)])
            between = [each for each in versions if low < numbers(each) < high]
            async for edge in bisection(own, between if is_later else between[::-1], version, holds):
                yield Boundary(edge.version, is_later, edge.is_exact, holding[edge.version])
            return


def _landmarks(own: str, versions: Sequence[str], dates: Dates) -> list[str]:
    """Where to look first: the series before, the latest release, then further back."""
    earlier = earlier_series(versions, dates, own)
    latest = [version for version in versions[-1:] if numbers(version) > numbers(own)]
    return [*earlier[:1], *latest, *earlier[1:]]


async def _releases_of(name: str, environment: Environment) -> tuple[list[str], Dates]:
    """Oldest first, without those that no installer would choose."""
    ecosystem, lookup = ECOSYSTEMS[environment.workspace.ecosystem], environment.fetcher.lookup
    if name in (PYTHON, NODE):
        return await versions_of_runtime(name, lookup), {}
    package = await registry_of(ecosystem.name).package(lookup, name)
    dates = {each.version: each.date for each in package.releases if each.yanked is None} if package else {}
    return ecosystem.scheme.finals(dates), dates

"""The release in which a use began or ceased to hold, found by bisection within a budget."""

import asyncio
import contextlib
import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from hearsay.code.model import UNKNOWN, Outcome, Use
from hearsay.code.releases.environment import EDITION, Environment, Shelf
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SourceError
from hearsay.model.symbols import NODE, PYTHON
from hearsay.model.versions import numbers
from hearsay.net.concurrency import attempt
from hearsay.net.request import Service
from hearsay.sources.packages.registries import registry_of
from hearsay.store.lookup import HOURS

MAX_RELEASES = 16  # of one package, in one run


class Boundary(NamedTuple):
    version: str  # the nearest release in which it is known to hold
    is_later: bool
    is_exact: bool  # the next release towards the project's own lacks it
    outcome: Outcome


class Search(NamedTuple):
    use: Use
    failing: Outcome
    environment: Environment
    known: str | None = None  # a release in which it holds


@dataclass
class Budget:
    ends: float
    read: set[str] = field(default_factory=set)

    def allows(self, version: str) -> bool:
        if time.monotonic() < self.ends and len(self.read) < MAX_RELEASES:
            self.read.add(version)
        return version in self.read and time.monotonic() < self.ends


async def releases_of(name: str, environment: Environment) -> list[str]:
    """Oldest first, without those that no installer would choose."""
    ecosystem = ECOSYSTEMS[environment.workspace.ecosystem]
    if name == PYTHON:
        from hearsay.code.python.symbols import python_versions

        return python_versions()
    if name == NODE:
        from hearsay.code.typescript.symbols import node_versions

        return await node_versions(environment.shelf.lookup)
    package = await registry_of(ecosystem.name).package(environment.shelf.lookup, name)
    return ecosystem.scheme.finals(each.version for each in package.releases if each.yanked is None) if package else []


async def _probed(use: Use, name: str, version: str, environment: Environment) -> Outcome:
    answer = await attempt(environment.with_release(name, version, is_probe=True).outcomes([use], (), confirms=False))
    if isinstance(answer, SourceError) and answer.cause == "lookup_failed":
        raise answer
    return UNKNOWN if isinstance(answer, SourceError) else answer[0]


def _landmarks(own: str, releases: Sequence[str]) -> list[str]:
    """Where to look first: the latest, then the last of ever earlier series, and of the major version before."""
    earlier = [version for version in releases if numbers(version)[:2] < numbers(own)[:2]]
    series = list({numbers(version)[:2]: version for version in earlier}.values())[::-1]
    major = [version for version in series if numbers(version)[0] < numbers(own)[0]]
    latest = [version for version in releases[-1:] if numbers(version) > numbers(own)]
    return list(dict.fromkeys([*series[:1], *latest, *major[:1], *series[3:4], *series[9:10]]))


async def held_elsewhere(use: Use, failing: Outcome, environment: Environment) -> bool:
    for version in _landmarks(failing.version, await releases_of(failing.package, environment))[:3]:
        if (await _probed(use, failing.package, version, environment)).state == "holds":
            return True
    return False


async def boundaries(failing: Sequence[Search], shelf: Shelf) -> list[Boundary | None]:
    """They are a courtesy, so a source that is slow or down leaves a finding as it is."""
    lookup = shelf.lookup
    seconds = min(lookup.settings.history_seconds, shelf.deadline - time.monotonic())
    found: list[list[Boundary]] = [[] for _ in failing]

    async def search(name: str) -> None:
        budget = Budget(time.monotonic() + seconds)
        with contextlib.suppress(SourceError):
            for each, own in zip(failing, found, strict=True):
                if each.failing.package == name:
                    await _boundary(each, budget, own)

    async def search_all() -> list[Boundary | None]:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.gather(*map(search, {each.failing.package for each in failing}))
        return [own[-1] if own else None for own in found]

    if not failing or seconds <= 0:
        return [None] * len(failing)
    # What was found is kept even if the time ran out, or the same run would spend it all again.
    asked = msgspec.json.encode(
        [(each.use, each.failing.package, each.failing.version, each.known) for each in failing]
    )
    question = f"boundaries{EDITION} {hashlib.sha256(asked).hexdigest()[:32]}"
    service = Service(
        "code", f"{failing[0].environment.service.url} {lookup.settings.history_seconds} {lookup.settings.offline}"
    )
    answer = await attempt(lookup.fact(service, question, list[Boundary | None], search_all, lasts=HOURS))
    return [None] * len(failing) if isinstance(answer, SourceError) else answer


async def _boundary(search: Search, budget: Budget, found: list[Boundary]) -> None:
    """Each better answer is added to `found`, which so holds the best one if the search is cut short."""
    use, failing, environment, known = search
    name, own = failing.package, failing.version
    releases = await releases_of(name, environment) if own else []
    for version in [known] if known else filter(budget.allows, _landmarks(own, releases)):
        if (outcome := await _probed(use, name, version, environment)).state == "holds":
            break
    else:
        return
    is_later = numbers(version) > numbers(own)
    low, high = sorted([numbers(own), numbers(version)])
    # From the project's own release towards the one in which it holds.
    between = [each for each in releases if low < numbers(each) < high][:: 1 if is_later else -1]
    found.append(Boundary(version, is_later, not between, outcome))
    failed = own
    while between and budget.allows(version := _middle(between, failed, found[-1].version)):
        outcome, at = await _probed(use, name, version, environment), between.index(version)
        if outcome.state == "unknown":
            return
        between = between[:at] if outcome.state == "holds" else between[at + 1 :]
        failed = failed if outcome.state == "holds" else version
        best = Boundary(version, is_later, False, outcome) if outcome.state == "holds" else found[-1]
        found.append(best._replace(is_exact=not between))


def _middle(between: Sequence[str], failing: str, holding: str) -> str:
    """Names mostly come and go where a series starts, so the releases beside those places are tried first."""
    series = [numbers(version)[:2] for version in (failing, *between, holding)]
    edges = [version for index, version in enumerate(between) if len(set(series[index : index + 3])) > 1] or between
    return edges[len(edges) // 2]

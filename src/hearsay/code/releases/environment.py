"""The releases that one workspace's code runs against, and what their code says of its uses."""

import asyncio
import concurrent.futures
import hashlib
import sys
import threading
from collections.abc import Callable, Coroutine, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar, cast

import msgspec

from hearsay.code.model import Outcome, Use
from hearsay.model.deadline import OutOfTimeError, check_time, until
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SourceError
from hearsay.model.packages import Package
from hearsay.model.pins import Pin, Workspace
from hearsay.model.versions import numbers
from hearsay.net.concurrency import in_thread
from hearsay.net.request import Service
from hearsay.sources.packages.indexes import npm_indexes, python_indexes
from hearsay.store.lookup import HOURS, Lookup

T = TypeVar("T")
EDITION = 1
ESTABLISHED = 15  # releases. With fewer, a package that is only guessed may be a namesake
SAMPLED_SERIES = 8
REMEMBERED_YEARS = 7


class Shelf:
    """What one run has fetched. The readers are synchronous and run in threads; this is their way to the network."""

    def __init__(self, lookup: Lookup, deadline: float) -> None:
        self.lookup, self.deadline, self._loop = lookup, deadline, asyncio.get_running_loop()
        self._made: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.RLock] = {}

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            check_time()
            return asyncio.run_coroutine_threadsafe(work, self._loop).result()
        except (OutOfTimeError, concurrent.futures.CancelledError, RuntimeError):
            work.close()
            raise OutOfTimeError from None

    def lock(self, key: Hashable) -> threading.RLock:
        return self._locks.setdefault(key, threading.RLock())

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

    async def run(self, work: Callable[[], T]) -> T:
        def bounded() -> T:
            try:
                with until(self.deadline):
                    return work()
            except OutOfTimeError:
                raise SourceError(f"The run's {self.lookup.settings.timeout:g} seconds ran out.") from None

        return await in_thread(bounded)

    def package(self, ecosystem: str, name: str) -> Package | None:
        from hearsay.sources.packages.registries import registry_of

        return self.once((ecosystem, name), lambda: self.wait(registry_of(ecosystem).package(self.lookup, name)))


class Choice(NamedTuple):
    version: str
    others: tuple[str, ...] = ()  # a sample of what else may be installed


class Judge(Protocol):
    def on(self, use: Use, imports: Sequence[str], *, confirms: bool) -> Outcome: ...


@dataclass(frozen=True)
class Environment:
    """`instead` names releases to read in place of the workspace's own, the runtime's among them."""

    shelf: Shelf
    workspace: Workspace
    folders: tuple[Path, ...] = ()  # where packages may be installed
    instead: Mapping[str, str] = field(default_factory=dict)
    is_probe: bool = False  # it is asked little, so large archives are not downloaded whole
    day: str | None = None  # releases after it are not chosen

    def with_release(self, name: str, version: str, *, is_probe: bool = False) -> "Environment":
        return replace(self, instead={**self.instead, self.canonical(name): version}, is_probe=is_probe)

    def canonical(self, name: str) -> str:
        return ECOSYSTEMS[self.workspace.ecosystem].canonical(name)

    def pin_of(self, name: str) -> Pin | None:
        pins = self.workspace.pins
        return pins.get(self.canonical(name)) or next((pin for pin in pins.values() if pin.name == name), None)

    async def outcomes(self, uses: Sequence[Use], imports: Sequence[str], *, confirms: bool = True) -> list[Outcome]:
        """The uses are of one package. Calls for different packages may run side by side."""

        def judged() -> list[Outcome]:
            group = ("judge", self._key, self.is_probe, uses[0].module.replace("/", ".").partition(".")[0])
            with self.shelf.lock(group):
                judge = self.shelf.once(group, self._judge)
                found = []
                for use in uses:
                    check_time()
                    found.append(judge.on(use, imports, confirms=confirms))
                return found

        digest = hashlib.sha256(msgspec.json.encode([self._key, uses, imports, confirms])).hexdigest()[:32]
        question = f"uses{EDITION} {uses[0].module} {digest}"
        lookup = self.shelf.lookup
        return await lookup.fact(self.service, question, list[Outcome], lambda: self.shelf.run(judged), lasts=HOURS)

    def choose(self, name: str, wanted: str | None = None) -> Choice:
        """The release to read. `wanted` is the range that another package asks for."""
        ecosystem, key = ECOSYSTEMS[self.workspace.ecosystem], self.canonical(name)
        if key in self.instead:
            return Choice(self.instead[key])
        pin = self.pin_of(name)
        known = pin.versions if pin else ()
        admits = ecosystem.scheme.range(wanted) if wanted else None
        if admits and (self.instead or ecosystem.name == "npm"):
            # npm installs a second copy for a package that needs one. So would a change of the release that needs it.
            known = tuple(filter(admits, known)) or tuple(filter(admits, self.workspace.nested.get(key, ())))[-1:]
            pin = pin if pin and not pin.versions else None
        if known:
            return Choice(known[-1], known[:-1])
        package = self.shelf.package(ecosystem.name, name)
        if not package or (pin and pin.basis == "guess" and len(package.releases) < ESTABLISHED):
            raise SourceError(f"{ecosystem.label} has no established package named {name}.", "no_source")
        allowed = list(ecosystem.scheme.admitted((pin and pin.range) or "*", package.versions) or ())
        allowed = list(filter(admits, allowed)) or allowed
        offered = {
            each.version for each in package.releases if each.yanked is None and (each.date or "") <= (self.day or "9")
        }
        allowed = ecosystem.scheme.finals([version for version in allowed if version in offered] or allowed)
        if not allowed:
            raise SourceError(f"No release of {name} matches {pin.range if pin else wanted}.", "no_source")
        return Choice(allowed[0], _sample(package, allowed))

    @cached_property
    def _key(self) -> str:
        own = self.workspace
        pins = [(key, pin.name, pin.versions, pin.range, pin.basis, pin.is_private) for key, pin in own.pins.items()]
        described = [own.ecosystem, own.runtime, sorted(pins, key=str), own.nested, dict(self.instead)]
        return hashlib.sha256(msgspec.json.encode(described)).hexdigest()

    @cached_property
    def service(self) -> Service:
        """What was read from another index, installed copy or interpreter is kept apart."""
        once = self.shelf.lookup.shared.once
        indexes = once(python_indexes) if self.workspace.ecosystem == "pypi" else once(npm_indexes).values()
        return Service(
            "code", " ".join([sys.version[:4], *(each.configured for each in indexes), *map(str, self.folders)])
        )

    def _judge(self) -> Judge:
        if self.workspace.ecosystem == "npm":
            from hearsay.code.typescript.resolve.providers import JavaScriptJudge

            return JavaScriptJudge(self)
        from hearsay.code.python.resolve.providers import PythonJudge

        return PythonJudge(self)


def _sample(package: Package, allowed: Sequence[str]) -> tuple[str, ...]:
    """The oldest release, and the last of series spread over the rest. `allowed` has the newest first."""
    years = {each.version: int(each.date[:4]) for each in package.releases if each.date}
    since = years.get(allowed[0], 0) - REMEMBERED_YEARS
    # Among dated releases, one with no date has no files, so nobody has it installed.
    recent = [version for version in allowed if years.get(version, 0) >= since]
    series = list({numbers(version)[:2]: version for version in reversed(recent)}.values())[::-1][1:]
    step = max(1, len(series) / (SAMPLED_SERIES - 2))
    spread = [series[int(index * step)] for index in range(min(len(series), SAMPLED_SERIES - 2))]
    return tuple(version for version in dict.fromkeys([recent[-1], *spread]) if version != allowed[0])

"""The releases that one workspace's code runs against."""

import hashlib
import sys
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.releases.sampling import earlier_series, remembered
from hearsay.code.releases.work_tree import OwnPackage
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SourceError
from hearsay.model.pins import Pin, Workspace
from hearsay.model.versions import Admits
from hearsay.net.request import Service
from hearsay.sources.packages.indexes import npm_indexes, python_indexes

ESTABLISHED = 15  # releases. With fewer, a package that is only guessed may be a namesake
SAMPLED_SERIES = 6


class Choice(NamedTuple):
    version: str
    others: tuple[str, ...] = ()  # a sample of what else may be installed


class Environment(Struct, frozen=True, dict=True):
    """`instead` names releases to read in place of the workspace's own, the runtime's among them."""

    fetcher: Fetcher
    workspace: Workspace
    folders: tuple[Path, ...] = ()  # where packages may be installed
    instead: Mapping[str, str] = {}
    is_probe: bool = False  # it is asked little, so large archives are not downloaded whole
    day: str | None = None  # releases after it are not chosen
    own: OwnPackage | None = None  # read in place of the release of its name

    def with_release(self, name: str, version: str) -> "Environment":
        return replace(self, instead={**self.instead, self.canonical(name): version}, is_probe=True)

    def canonical(self, name: str) -> str:
        return ECOSYSTEMS[self.workspace.ecosystem].canonical(name)

    def pin_of(self, name: str) -> Pin | None:
        pins = self.workspace.pins
        return pins.get(self.canonical(name)) or next((pin for pin in pins.values() if pin.name == name), None)

    def choose(self, name: str, wanted: str | None = None) -> Choice:
        """The release to read. `wanted` is the range that another package asks for."""
        key, pin = self.canonical(name), self.pin_of(name)
        if key in self.instead:
            return Choice(self.instead[key])
        locked = pin.versions if pin else ()
        admits = ECOSYSTEMS[self.workspace.ecosystem].scheme.range(wanted) if wanted else None
        # npm installs a second copy for a package that needs one. So would a change of the release that needs it.
        if admits and (self.instead or self.workspace.ecosystem == "npm"):
            nested = tuple(filter(admits, self.workspace.nested.get(key, ())))
            pin, locked = None if locked else pin, tuple(filter(admits, locked)) or nested[-1:]
        if locked:
            return Choice(locked[-1], locked[:-1])
        return self._newest_allowed(name, pin, admits)

    def _newest_allowed(self, name: str, pin: Pin | None, admits: Admits | None) -> Choice:
        ecosystem = ECOSYSTEMS[self.workspace.ecosystem]
        package = self.fetcher.package(ecosystem.name, name)
        if not package or (pin and pin.basis == "guess" and len(package.releases) < ESTABLISHED):
            raise SourceError(f"{ecosystem.label} has no established package named {name}.", "no_source")
        declared = (pin and pin.range) or "*"
        allowed = list(ecosystem.scheme.admitted(declared, package.versions) or ())[::-1]
        allowed = list(filter(admits, allowed)) or allowed
        dates = {release.version: release.date for release in package.releases if release.yanked is None}
        offered = [version for version in allowed if version in dates and (dates[version] or "") <= (self.day or "9")]
        allowed = ecosystem.scheme.finals(offered or allowed)
        if not allowed:
            raise SourceError(f"No release of {name} matches {declared}.", "no_source")
        newest, oldest = allowed[-1], remembered(allowed, dates, allowed[-1])[0]
        others = [*earlier_series(allowed, dates, newest)[:SAMPLED_SERIES], oldest]
        return Choice(newest, tuple(version for version in dict.fromkeys(others) if version != newest))

    @cached_property
    def key(self) -> str:
        """It is the same for two environments that choose the same releases."""
        workspace = self.workspace
        pins = [(key, p.name, p.versions, p.range, p.basis, p.is_private) for key, p in workspace.pins.items()]
        described = [
            workspace.ecosystem,
            workspace.runtime,
            sorted(pins, key=str),
            workspace.nested,
            dict(self.instead),
            *([self.own.digest] if self.own else ()),
        ]
        return hashlib.sha256(msgspec.json.encode(described)).hexdigest()

    @cached_property
    def service(self) -> Service:
        """What was read from another index, installed copy or interpreter is kept apart."""
        once = self.fetcher.lookup.shared.once
        indexes = once(python_indexes) if self.workspace.ecosystem == "pypi" else once(npm_indexes).values()
        addresses = [*(index.configured for index in indexes), *map(str, self.folders)]
        return Service("code", " ".join([sys.version[:4], *addresses]))

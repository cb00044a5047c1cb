"""Which release each package moves from and to: by a diff, on request, or as a text says."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from hearsay.code.installs.ends import installs_at
from hearsay.code.installs.promises import promises_of
from hearsay.model.claims import Claim, ClaimType, Fields, Span
from hearsay.model.ecosystems import ECOSYSTEMS, loose_name
from hearsay.model.errors import InputError, SourceError
from hearsay.model.findings import Finding
from hearsay.model.packages import Package
from hearsay.model.pins import Pin, Workspace
from hearsay.model.statements import statement_of
from hearsay.model.upgrades import Request
from hearsay.project import Project
from hearsay.project.bumps import Moved
from hearsay.sources.packages.registries import registry_of
from hearsay.store.lookup import Lookup

NAMED = re.compile(r"(@?[^@=<>~!\s]+)(?:(?:==?|@|(?=[<>~!]))v?(\S+))?")
Installed = dict[tuple[str, str | None, str], str]  # a release, by ecosystem, folder and package


@dataclass(eq=False)
class Bump:
    """It gathers what is found as the checks go."""

    pin: Pin  # as the project has it now
    old: str | None
    new: str
    package: Package
    workspaces: list[Workspace]
    is_made: bool  # the project is at the new release already
    is_downgrade: bool = False
    span: Span | None = None
    line: str = ""
    is_checked: bool = True
    uses_checked: int = 0
    uses_held: int = 0
    breaks: list[tuple[Claim, Finding]] = field(default_factory=list)
    cautions: list[tuple[Claim, Finding]] = field(default_factory=list)
    used: dict[str, Claim] = field(default_factory=dict)  # by symbol: its first use that still holds
    clear: list[str] = field(default_factory=list)  # for each break, the nearest release without it

    @property
    def title(self) -> str:
        return f"{self.pin.name} {self.new}"

    def claim(self, kind: ClaimType) -> Claim:
        """About the pin itself."""
        since = self.old if kind == "upgrade_compatible" else None
        fields = Fields(ecosystem=self.pin.ecosystem, package=self.pin.name, version=self.new, since=since)
        return Claim(
            type=kind, fields=fields, statement=statement_of(kind, fields), source_sentence=self.line, span=self.span
        )


class Move(NamedTuple):
    """A move whose ends may still be ranges. None as the target is the newest release."""

    workspace: Workspace
    pin: Pin
    start: Pin | None
    target: str | None
    is_made: bool = False
    is_lowest: bool = False


def made(moved: Iterable[Moved]) -> list[Move]:
    return [
        Move(each.workspace, each.new, each.old, each.new.versions[-1] if each.new.versions else each.new.range, True)
        for each in moved
    ]


async def installed_at(request: Request, project: Project, lookup: Lookup) -> Installed:
    """What the installer would choose at that end of the ranges, which one dependency may narrow for another."""
    installed: Installed = {}
    for promise in promises_of(project) if request.to != "newest" else ():
        for install in await installs_at(["lowest" if request.to == "lowest" else "fresh"], promise, project, lookup):
            if install.conflict:
                raise SourceError(f"No set of releases meets {promise.path}. {install.conflict}", "lookup_failed")
            pins = install.workspace.pins.values()
            installed |= {_key(promise.workspace, pin): pin.version for pin in pins if pin.version and pin.is_direct}
    return installed


def _key(workspace: Workspace, pin: Pin) -> tuple[str, str | None, str]:
    return workspace.ecosystem, workspace.folder, loose_name(pin.name)


def requested(request: Request, project: Project, installed: Installed) -> list[Move]:
    pins = [(own, pin) for name in ECOSYSTEMS for own in project.workspaces(name) for pin in own.pins.values()]
    pins = [(own, pin) for own, pin in pins if not pin.is_private and not project.owns(pin.name)]
    moves = []
    for given in request.names or [""]:
        named = NAMED.fullmatch(given.strip())
        if given and not named:
            raise InputError(f"{given!r} is neither NAME nor NAME==VERSION")
        chosen = [
            (own, pin)
            for own, pin in pins
            if (loose_name(pin.name) == loose_name(named[1]) if named else pin.is_direct)
        ]
        if not chosen:
            raise InputError(f"the project has no public dependency{f' named {named[1]}' if named else ''}")
        for own, pin in chosen:
            allowed = installed.get(_key(own, pin)) or pin.range or (pin.versions[-1] if pin.basis == "pin" else "*")
            target = (named and named[2]) or (None if request.to == "newest" else allowed)
            moves.append(Move(own, pin, pin, target, is_lowest=request.to == "lowest"))
    return moves


def stated(bumps: Sequence[Fields], project: Project) -> Iterator[Move]:
    for fields in bumps:
        for own in (
            each for name in ("pypi", "npm") if fields.ecosystem in (None, name) for each in project.workspaces(name)
        ):
            pin = own.pins.get(ECOSYSTEMS[own.ecosystem].canonical(fields.package or ""))
            if pin and not pin.is_private and fields.version:
                start = replace(pin, versions=(), range=fields.since) if fields.since else pin
                yield Move(own, pin, start, fields.version)


async def resolved(move: Move, lookup: Lookup) -> Bump | None:
    """None if the registry lacks the package or the release, which the pin's own claim reports."""
    ecosystem = ECOSYSTEMS[move.pin.ecosystem]
    package = await registry_of(ecosystem.name).package(lookup, move.pin.name) if ecosystem.osv else None
    if not package:
        return None

    def allowed(wanted: str) -> list[str]:
        if exact := ecosystem.scheme.find(wanted, package.versions):
            return [exact]
        every = list(ecosystem.scheme.admitted(wanted, package.versions) or ())
        return ecosystem.scheme.finals(
            [version for version in every if package.release(version).yanked is None] or every
        )

    targets = allowed(move.target or package.latest or "*")
    if not targets:
        if move.is_made:
            return None
        raise SourceError(f"{ecosystem.label} has no {move.pin.name} {move.target}.", "no_source")
    if move.start and move.start.versions and not move.is_made and not allowed(move.start.versions[-1]):
        raise SourceError(
            f"{ecosystem.label} has no {move.pin.name} {move.start.versions[-1]} to start from.", "no_source"
        )
    new = targets[-1 if move.is_lowest else 0]
    starts = (list(move.start.versions[::-1]) or allowed(move.start.range or "*")) if move.start else []
    # With only a range, and the newest that it allows as the target, the way starts at its other end.
    old = (starts[0] if starts[0] != new or move.is_made or move.is_lowest else starts[-1]) if starts else None
    is_downgrade = bool(old and ecosystem.scheme.sorted([old, new])[0] != old)
    return Bump(move.pin, old, new, package, [move.workspace], move.is_made, is_downgrade)

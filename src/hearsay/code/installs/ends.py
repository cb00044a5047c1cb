"""The installs at the ends of what a manifest allows: a fresh one, one on the oldest runtime, and the lowest."""

import asyncio
import re
from collections.abc import Sequence
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from hearsay.code.installs.promises import Promise
from hearsay.model.ecosystems import ECOSYSTEMS, loose_name
from hearsay.model.patterns import pattern
from hearsay.model.pins import Pin, Runtime, Workspace
from hearsay.model.versions import dotted, numbers
from hearsay.net.concurrency import together
from hearsay.project import Project
from hearsay.project.formats.facts import Declared
from hearsay.sources.packages.registries import registry_of
from hearsay.sources.packages.resolving import Resolution, Wanted, resolution_of
from hearsay.store.lookup import Lookup

End = Literal["fresh", "runtime", "lowest"]
HAS_FLOOR = pattern(r"(?:^|[\s,|])(?:>|\^|~|==?\s*\d[\d.]*\*|\d[\d.]*\.[x*]|\d+(?:\.\d+)?$)")


class Install(Struct, frozen=True, eq=False):
    end: End
    workspace: Workspace  # with the releases that it gets
    is_whole: bool = True  # it is known to get nothing else
    conflict: str = ""

    @property
    def runtime(self) -> str | None:
        return self.workspace.runtime.lowest

    @property
    def title(self) -> str:
        on = f" on Python {self.runtime}" if self.workspace.ecosystem == "pypi" else ""
        return f"an install of the lowest releases{on}" if self.end == "lowest" else f"a fresh install{on}"


def has_floor(declared: Declared) -> bool:
    return not declared.is_exact and bool(HAS_FLOOR.search(declared.wanted or ""))


async def installs_of(promise: Promise, project: Project, lookup: Lookup) -> list[Install]:
    skipped = project.settings.skip
    if promise.is_locked or {"fresh", "runtime", "lowest"} <= set(skipped):
        return []
    # An application is installed only afresh; the other ends are for a package's users.
    ends: Sequence[End] = get_args(End) if promise.is_published else ["fresh"]
    return await installs_at([end for end in ends if end not in skipped], promise, project, lookup)


async def installs_at(ends: Sequence[End], promise: Promise, project: Project, lookup: Lookup) -> list[Install]:
    """The lowest is left out where nothing has a floor."""
    is_python = promise.ecosystem == "pypi"
    installs = await (_on_pypi(ends, promise, project, lookup) if is_python else _on_npm(promise, project, lookup))
    return [each for each in installs if each.end in ends]


def _is_public(declared: Declared, promise: Promise, project: Project) -> bool:
    pin = promise.workspace.pins.get(ECOSYSTEMS[promise.ecosystem].canonical(declared.alias or declared.name))
    # A local version, as in 2.1.0+cpu, is only on an index of its own.
    is_elsewhere = declared.is_local or "+" in (declared.wanted or "") or (pin and pin.is_private)
    return not is_elsewhere and not project.owns(declared.name)


async def _on_pypi(ends: Sequence[End], promise: Promise, project: Project, lookup: Lookup) -> list[Install]:
    lines = [each for each in promise.lines if _is_public(each, promise, project) and each.marker != "poetry"]
    is_own = not promise.is_published  # constraints and overrides reach no one else
    wanted = Wanted(
        tuple(_written(each) for each in lines if not each.only_constrains),
        promise.newest_python,
        constraints=tuple(_written(each) for each in lines if each.only_constrains and is_own),
        overrides=tuple(_written(each) for each in promise.facts.overrides if is_own and not each.is_local),
    )

    async def install(end: End, own: Wanted) -> Install:
        resolution = await resolution_of(own, lookup) if own.requirements else Resolution()
        is_whole = promise.is_whole and len(lines) == len(promise.lines) and not resolution.left_out
        return Install(end, _workspace(promise, resolution, own.python), is_whole, resolution.conflict)

    oldest = promise.python_for(promise.oldest_runtime or wanted.python)
    if list(ends) == ["fresh"]:
        return [await install("fresh", wanted)]
    fresh, old = await asyncio.gather(install("fresh", wanted), install("runtime", replace(wanted, python=oldest)))
    if old.conflict or "lowest" not in ends or not any(map(has_floor, lines)):
        return [fresh, old]
    # One with no floor promises nothing of its past, so it stays where a fresh install has it.
    unbounded = {loose_name(each.name) for each in lines if not has_floor(each)}
    held = tuple(
        f"{pin.name}=={pin.version}" for key, pin in old.workspace.pins.items() if key in unbounded and pin.version
    )
    return [fresh, old, await install("lowest", replace(wanted, python=oldest, end="lowest-direct", constraints=held))]


def _written(declared: Declared) -> str:
    wanted = f"=={declared.wanted}" if declared.is_exact else _without_poetrys_signs(declared.wanted or "")
    extras = f"[{','.join(declared.extras)}]" if declared.extras else ""
    return f"{declared.name}{extras}{wanted}" + (f"; {declared.marker}" if declared.marker else "")


def _without_poetrys_signs(wanted: str) -> str:
    def bounds(found: re.Match[str]) -> str:
        parts = numbers(found[2])
        kept = (
            next((at for at, part in enumerate(parts) if part), len(parts) - 1)
            if found[1] == "^"
            else min(1, len(parts) - 1)
        )
        return f">={found[2]},<{dotted((*parts[:kept], parts[kept] + 1))}"

    wanted = re.sub(r"(?<=[\d*]) +(?=[<>!])", ",", re.sub(r"^(?=\d)", "==", wanted))
    return "" if "|" in wanted else re.sub(r"(\^|~(?!=))\s*(\d[\w.]*)", bounds, wanted)


def _workspace(promise: Promise, resolution: Resolution, python: str) -> Workspace:
    pins = {
        name: Pin(
            ecosystem="pypi",
            name=name,
            versions=(version,),
            basis="lock",
            is_direct=name in promise.required,
            needs=tuple(other for other, by in resolution.needed_by.items() if name in by),
        )
        for name, version in resolution.versions.items()
    }
    private = {key: pin for key, pin in promise.workspace.pins.items() if pin.is_private}
    return Workspace(ecosystem="pypi", folder=promise.folder, pins=pins | private, runtime=Runtime(python, False))


async def _on_npm(promise: Promise, project: Project, lookup: Lookup) -> list[Install]:
    """Each dependency gets a copy of its own of what it needs, so a range's ends are the install's."""
    scheme, overridden = ECOSYSTEMS["npm"].scheme, {each.name for each in promise.facts.overrides}
    ranged = {
        key: declared
        for key, (declared, _) in promise.required.items()
        if not declared.is_exact and _is_public(declared, promise, project) and declared.name not in overridden
        if not (declared.wanted or "").startswith("catalog:")
    }
    packages = await together(registry_of("npm").package(lookup, each.name) for each in ranged.values())
    highest, lowest = {}, {}
    for (key, declared), package in zip(ranged.items(), packages, strict=True):
        allowed = scheme.finals(scheme.admitted(declared.wanted or "*", package.versions) or ()) if package else []
        if package and allowed:
            newest = package.latest if package.latest in allowed else allowed[0]  # npm prefers that tag
            pin = Pin(ecosystem="npm", name=declared.name, basis="lock")
            highest[key] = replace(pin, versions=(newest or allowed[0],))
            lowest[key] = replace(pin, versions=(allowed[-1],)) if has_floor(declared) else highest[key]
    own = promise.workspace
    fresh = Install("fresh", replace(own, pins=own.pins | highest))
    on_oldest = replace(fresh.workspace, runtime=Runtime(own.runtime.lowest, False))
    return [fresh, Install("runtime", on_oldest), Install("lowest", replace(own, pins=own.pins | lowest))]

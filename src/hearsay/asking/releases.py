"""The release that a question is about: the one that is named, else the project's, else the latest."""

from collections.abc import Sequence
from dataclasses import dataclass

from hearsay.checks.packages.cautions import likely_meant
from hearsay.code.releases.environment import Environment
from hearsay.code.symbols import catalogue_of, only
from hearsay.model.answers import Entry
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import InputError
from hearsay.model.packages import Package
from hearsay.model.text import listed
from hearsay.model.versions import numbers
from hearsay.model.words import well_known_on
from hearsay.project import Project
from hearsay.sources.packages.registries import registry_of
from hearsay.store.lookup import Lookup


@dataclass(frozen=True)
class Release:
    lookup: Lookup
    ecosystem: str
    package: Package
    version: str

    @property
    def title(self) -> str:
        return f"{self.package.name} {self.version}"

    @property
    def environment(self) -> Environment:
        return only(self.lookup, self.ecosystem, {self.package.name: self.version})

    async def entries(self) -> list[Entry]:
        return await catalogue_of(self.lookup, self.ecosystem, self.package.name, self.version)


async def releases_of(
    name: str, versions: Sequence[str | None], ecosystem: str | None, project: Project | None, lookup: Lookup
) -> list[Release]:
    """Of the registry that has all the versions. Raises InputError, with the nearest match, if none has."""
    if ecosystem not in (None, "pypi", "npm"):
        raise InputError("the ecosystem must be pypi or npm")
    if project and project.is_private(name):
        raise InputError(f"{name} is the project's own, or private, so it was not looked up")
    pins = {pin.ecosystem: pin for pin in (project.pins_of(name) if project else ())}
    every = ("npm",) if name.startswith("@") else ("pypi", "npm")
    likeliest = sorted(every, key=lambda each: (each not in pins, each not in well_known_on(name)))
    complaints = []
    for each in [ecosystem] if ecosystem else likeliest:
        if not (package := await registry_of(each).package(lookup, name)):
            continue
        pin, scheme = pins.get(each), ECOSYSTEMS[each].scheme
        usual = (pin and ((pin.versions and pin.versions[-1]) or pin.range)) or package.latest or "*"
        allowed = {
            wanted: scheme.finals(scheme.admitted(wanted or usual, package.versions) or ()) for wanted in versions
        }
        if all(allowed.values()):
            return [
                Release(lookup, each, package, scheme.find(wanted or "", package.versions) or allowed[wanted][0])
                for wanted in versions
            ]
        missing = next(wanted or usual for wanted in versions if not allowed[wanted])
        finals = scheme.finals(package.versions)
        lower = [version for version in finals if numbers(version) < numbers(missing)]
        nearest = listed([*lower[-1:], *finals[len(lower) :][:1]], "or")
        complaints.append(f"{ECOSYSTEMS[each].label} has no {package.name} {missing}; the nearest is {nearest}")
    meant = next(filter(None, (likely_meant(name, each) for each in ([ecosystem] if ecosystem else every))), None)
    raise InputError(
        complaints[0]
        if complaints
        else f"there is no package named {name}" + (f"; you may mean {meant}" if meant else "")
    )

"""Which release on npm each name means, for the project and for the packages that it leads into."""

from collections.abc import Sequence

from hearsay.code.releases.environment import Environment
from hearsay.code.typescript import trees
from hearsay.code.typescript.surface.package import Package, split
from hearsay.model.errors import SourceError
from hearsay.model.packages import Manifest
from hearsay.model.packages import Package as Listing
from hearsay.model.symbols import NODE
from hearsay.model.versions import SEMVER, numbers
from hearsay.sources.packages.registries import npm

MAX_NEIGHBOURS = 150  # whose manifests are read in search of plug-ins


class Providers:
    def __init__(self, environment: Environment) -> None:
        self._environment, self._fetcher = environment, environment.fetcher
        self._pins = environment.workspace.pins
        self._opened: dict[tuple[str, str | None], Package | None] = {}
        self._other_releases: dict[str, tuple[str, ...]] = {}
        self._passed: set[str] = set()  # by the use at hand
        node = environment.instead.get(NODE) or environment.workspace.runtime.lowest
        self.node_major = next(iter(numbers(node or "")), None)

    def imported_as(self, name: str) -> Package | None:
        """The release that the project imports under a name. A new use starts with this."""
        if not (pin := self._pins.get(name)):
            return None
        self._passed = {pin.name}
        return self.open(pin.name)

    def may_provide(self, name: str) -> bool:
        """Whether the project has typings for a package that it does not list, or has it for another's sake."""
        return twin_of(name) in self._pins or name in self._environment.workspace.nested

    @property
    def uncertain(self) -> dict[str, tuple[str, ...]]:
        """The packages that the use at hand led through whose version is not known exactly."""
        return {name: others for name in sorted(self._passed) if (others := self._other_releases.get(name))}

    def open(self, name: str, wanted: str | None = None) -> Package:
        version, others = self._environment.choose(name, wanted)
        self._other_releases.setdefault(name, others)
        return self._release(name, version)

    def package(self, name: str, asking: Package | None) -> Package | None:
        if asking and asking.name == name:
            return asking
        wanted = asking.wanted(name) if asking else None
        if (name, wanted) not in self._opened:
            self._opened[name, wanted] = self._if_readable(name, wanted)
        self._passed.add(name)
        return self._opened[name, wanted]

    def _if_readable(self, name: str, wanted: str | None) -> Package | None:
        pin = self._pins.get(name)
        is_alias = wanted and wanted.startswith("npm:")
        is_public = not pin.is_private if pin else wanted and SEMVER.range(wanted)
        try:
            return self.open(pin.name if pin else name, wanted) if is_public and not is_alias else None
        except SourceError as error:
            if error.is_outage:
                raise
            return None

    def several(self, names: Sequence[str], asking: Package | None) -> list[Package | None]:
        """They are fetched side by side. They are only searched for a word, so the use does not rest on them."""
        passed = set(self._passed)
        packages = self._fetcher.side_by_side(lambda name: self.package(name, asking), names)
        self._passed = passed
        return packages

    def is_pinned(self, package: Package) -> bool:
        return package.name in self._pins

    def typings_for(self, name: str, asking: Package | None) -> Package | None:
        """Its twin under @types. For "node", Node's."""
        twin, instead = twin_of(name), self._environment.instead
        if name == "node":
            return self._twin_for(twin, (self.node_major, 999) if self.node_major else None)
        package = self.package(name, asking)
        is_changed = package and package.name in instead and twin not in instead
        is_declared = twin in self._pins or (asking and asking.wanted(twin) and not package)
        if is_declared and not is_changed:
            return self.package(twin, asking)
        return self._twin_for(twin, numbers(package.version)[:2]) if package else None

    def _twin_for(self, twin: str, series: tuple[int, ...] | None) -> Package | None:
        """The twin's numbers follow the package's major and minor version. With no series, it is the newest."""
        if (twin, str(series)) not in self._opened:
            listing = self._fetcher.package("npm", twin)
            # Once a package has its own typings, its twin's last release is an empty stub.
            versions = (
                SEMVER.finals(each.version for each in listing.releases if not each.deprecated) if listing else []
            )
            if series:
                same_major = [version for version in versions if numbers(version)[0] == series[0]]
                versions = [version for version in same_major if numbers(version)[:2] <= series] or same_major[:1]
            self._opened[twin, str(series)] = self._release(twin, versions[-1]) if versions else None
        return self._opened[twin, str(series)]

    def manifests(self, names: Sequence[str]) -> dict[str, tuple[str, Manifest]]:
        """Each with its version, fetched side by side."""

        def fetch(name: str) -> tuple[str, Manifest] | None:
            version, listing = self._environment.choose(name).version, Listing(name=name, url="", releases=())
            manifest = self._fetcher.wait(npm.manifest(self._fetcher.lookup, listing, version))
            return (version, manifest) if manifest else None

        wanted = names[:MAX_NEIGHBOURS]
        fetched = zip(wanted, self._fetcher.side_by_side(fetch, wanted), strict=True)
        return {name: release for name, release in fetched if release}

    def neighbours(self, package: Package, imports: Sequence[str]) -> list[Package]:
        """Those that the file imports, that are named after the package, or that depend on it."""
        imported, bare = {split(module)[0] for module in imports}, package.name.rpartition("/")[2]
        public = [pin for pin in self._pins.values() if not pin.is_private and pin.basis != "guess"]
        pins = [pin for pin in public if pin.name != package.name and (pin.is_direct or pin.name in imported)]
        possible = [
            pin.name for pin in pins if bare not in pin.name and (pin.needs is None or package.name in pin.needs)
        ]
        dependents = [
            name
            for name, (_, manifest) in self.manifests(possible).items()
            if any(needed.name == package.name for needed in manifest.dependencies or ())
        ]
        named = [pin.name for pin in pins if bare in pin.name or pin.name in imported]
        return list(filter(None, self.several(list(dict.fromkeys([*dependents, *named])), None)))

    def _release(self, name: str, version: str) -> Package:
        if (own := self._environment.own) and name == own.name:
            return trees.of_work_tree(own, self._fetcher)
        return trees.release(self._fetcher, name, version, self._environment.folders)


def twin_of(name: str) -> str:
    return "@types/" + name.removeprefix("@").replace("/", "__")

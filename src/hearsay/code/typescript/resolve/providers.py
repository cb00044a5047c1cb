"""Judges a workspace's uses of npm packages and of Node's own modules."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from hearsay.code.model import UNKNOWN, Outcome, Use
from hearsay.code.releases.environment import Environment
from hearsay.code.typescript import trees as npm_releases
from hearsay.code.typescript.surface.package import Package, split
from hearsay.code.typescript.verdicts import Verdicts
from hearsay.model.errors import SourceError
from hearsay.model.packages import Manifest
from hearsay.model.packages import Package as Listing
from hearsay.model.symbols import NODE, is_node_module
from hearsay.model.versions import SEMVER, numbers
from hearsay.net.concurrency import each_of
from hearsay.sources.packages.registries import npm

MAX_NEIGHBOURS = 150  # whose manifests are read in search of plug-ins


class JavaScriptJudge:
    def __init__(self, environment: Environment) -> None:
        self._environment, self._shelf = environment, environment.shelf
        self._opened: dict[tuple[str, str | None], Package | None] = {}
        self._others: dict[str, tuple[str, ...]] = {}
        self._read: set[str] = set()  # for the use at hand
        wanted = environment.instead.get(NODE) or environment.workspace.runtime.lowest
        self._major = next(iter(numbers(wanted or "")), None)
        self.verdicts = Verdicts(self)

    def on(self, use: Use, imports: Sequence[str], *, confirms: bool) -> Outcome:
        name = split(use.module)[0]
        if is_node_module(use.module):
            return self.verdicts.in_node(use, self._major)
        if not (pin := self._environment.workspace.pins.get(name)):
            is_typed = f"@types/{_twin_name(name)}" in self._environment.workspace.pins
            return UNKNOWN if is_typed or name in self._environment.workspace.nested else Outcome(state="unprovided")
        self._read = {pin.name}
        outcome = self.verdicts.on(
            use, self.open(pin.name, None), partial(self._neighbours, imports) if confirms else None
        )
        if outcome.state != "fails":
            return outcome
        return replace(
            outcome, rests_on={name: others for name in sorted(self._read) if (others := self._others.get(name))}
        )

    def open(self, name: str, wanted: str | None) -> Package:
        version, others = self._environment.choose(name, wanted)
        self._others.setdefault(name, others)
        return npm_releases.release(self._shelf, name, version, self._environment.folders)

    def package(self, name: str, asking: Package | None) -> Package | None:
        if asking and asking.name == name:
            return asking
        pin, wanted = self._environment.workspace.pins.get(name), asking.wanted(name) if asking else None
        if wanted and wanted.startswith("npm:"):
            return None
        key = (name, wanted)
        if key not in self._opened:
            is_known = (pin and not pin.is_private) or (wanted and not pin and SEMVER.range(wanted))
            try:
                self._opened[key] = self.open(pin.name if pin else name, wanted) if is_known else None
            except SourceError as error:
                if error.cause == "lookup_failed":
                    raise
                self._opened[key] = None
        self._read.add(name)
        return self._opened[key]

    def several(self, names: Sequence[str], asking: Package | None) -> list[Package | None]:
        read = set(self._read)
        found = (
            self._shelf.wait(each_of(self._shelf.run(partial(self.package, name, asking)) for name in names))
            if names
            else []
        )
        self._read = read  # they are only searched for a word
        for each in found:
            if isinstance(each, SourceError):
                raise each
        return [each for each in found if not isinstance(each, SourceError)]

    def is_pinned(self, package: Package) -> bool:
        return package.name in self._environment.workspace.pins

    def typings_for(self, name: str, asking: Package | None) -> Package | None:
        twin, pins = f"@types/{_twin_name(name)}", self._environment.workspace.pins
        own = None if name == "node" else self.package(name, asking)
        is_changed = own and own.name in self._environment.instead and twin not in self._environment.instead
        if name != "node" and not is_changed and (twin in pins or (asking and asking.wanted(twin) and not own)):
            return self.package(twin, asking)
        if name != "node" and not own:
            return None
        wanted = numbers(own.version)[:2] if own else (self._major, 999) if self._major else (999,)
        key = (twin, str(wanted))
        if key not in self._opened:
            version = self._matching(twin, wanted)
            self._opened[key] = (
                npm_releases.release(self._shelf, twin, version, self._environment.folders) if version else None
            )
        return self._opened[key]

    def _matching(self, twin: str, wanted: tuple[int, ...]) -> str | None:
        """The twin's numbers follow the package's major and minor version."""
        listing = self._shelf.package("npm", twin)
        # Once a package has its own typings, its twin's last release is an empty stub.
        versions = SEMVER.finals(each.version for each in listing.releases if not each.deprecated) if listing else []
        same_major = [version for version in versions if wanted == (999,) or numbers(version)[0] == wanted[0]]
        return next(
            reversed([version for version in same_major if numbers(version)[:2] <= wanted] or same_major[:1]), None
        )

    def manifests(self, names: Sequence[str]) -> dict[str, tuple[str, Manifest]]:
        """Each with its version, fetched side by side."""

        def fetch(name: str) -> tuple[str, Manifest | None]:
            version = self._environment.choose(name).version
            return version, self._shelf.wait(
                npm.manifest(self._shelf.lookup, Listing(name=name, url="", releases=()), version)
            )

        wanted, found = names[:MAX_NEIGHBOURS], {}
        answers = self._shelf.wait(each_of(self._shelf.run(partial(fetch, name)) for name in wanted)) if wanted else []
        for name, answer in zip(wanted, answers, strict=True):
            if isinstance(answer, SourceError) and answer.cause == "lookup_failed":
                raise answer
            if not isinstance(answer, SourceError) and answer[1]:
                found[name] = answer[0], answer[1]
        return found

    def _neighbours(self, imports: Sequence[str], package: Package) -> list[Package]:
        """Those that the file imports or that are named after it, if they have anything to do with it."""
        imported, bare = {split(module)[0] for module in imports}, package.name.rpartition("/")[2]
        pins = [
            pin for pin in self._environment.workspace.pins.values() if not pin.is_private and pin.name != package.name
        ]
        pins = [pin for pin in pins if (pin.is_direct or pin.name in imported) and pin.basis != "guess"]

        unsure = [pin.name for pin in pins if bare not in pin.name and (pin.needs is None or package.name in pin.needs)]
        needs = {
            name: [each.name for each in own.dependencies or ()] for name, (_, own) in self.manifests(unsure).items()
        }
        names = [name for name, own in needs.items() if package.name in own]
        names += [pin.name for pin in pins if bare in pin.name or (pin.name in imported and pin.name not in names)]
        return [each for each in self.several(list(dict.fromkeys(names)), None) if each]


def _twin_name(name: str) -> str:
    return name.removeprefix("@").replace("/", "__")

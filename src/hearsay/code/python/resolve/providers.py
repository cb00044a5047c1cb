"""Which release provides each module. An import is matched to its package by the packages' own lists of files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from packaging.requirements import InvalidRequirement, Requirement

from hearsay.code.python import trees
from hearsay.code.python.surface import typeshed
from hearsay.code.python.surface.distribution import Distribution
from hearsay.code.releases.environment import Environment
from hearsay.model.ecosystems import loose_name
from hearsay.model.errors import SourceError

MAX_LISTED = 300  # packages whose files are listed in search of one import


class Wanted(NamedTuple):
    name: str
    range: str | None = None  # that another package asks for


class Providers:
    def __init__(self, environment: Environment) -> None:
        self._environment, self._pins = environment, environment.workspace.pins
        self._opened: dict[str, Distribution] = {}
        self._provided: dict[tuple[str, str], Distribution | None] = {}
        self.other_releases: dict[str, tuple[str, ...]] = {}  # of each package whose version is not known exactly

    @property
    def pinned(self) -> list[Wanted]:
        """The packages that the project declares, as against those that an import's name suggests."""
        return [Wanted(pin.name) for pin in self._pins.values() if pin.basis != "guess"]

    @property
    def has_private(self) -> bool:
        return any(pin.is_private for pin in self._pins.values())

    def of(self, module: str, asking: Distribution | None) -> Distribution | None:
        """The release that has a module, given the one that asks for it."""
        key = (module, asking.name if asking else "")
        if key not in self._provided:
            having = (release for release in self._candidates(module, asking) if module in release.layout.modules)
            self._provided[key] = next(having, None)
        return self._provided[key]

    def open(self, name: str, wanted: str | None = None) -> Distribution:
        if loose_name(name) not in self._opened:
            self._opened[loose_name(name)] = self._release(name, self._chosen(name, wanted))
        return self._opened[loose_name(name)]

    def with_requirements(self, release: Distribution) -> list[Distribution]:
        return [release, *(needed for wanted in _requirements([release]) for needed in self._if_readable(wanted))]

    def listed(self, wanted: Sequence[Wanted]) -> list[Distribution]:
        """Their lists of files, fetched side by side and without the files."""
        ranges: dict[str, str | None] = {}
        for name, range_ in [each for each in wanted if not self._is_private(each.name)][:MAX_LISTED]:
            ranges.setdefault(name, range_)

        def listing(name: str) -> Distribution:
            opened = self._opened.get(loose_name(name))
            return opened or self._release(name, self._chosen(name, ranges[name]), is_probe=True)

        return list(filter(None, self._environment.fetcher.side_by_side(listing, ranges)))

    def neighbours(self, release: Distribution, imports: Sequence[str], *, with_dependents: bool) -> list[Distribution]:
        """The packages that may have changed a release: those that the program imports, and those that build on it.

        Plug-ins that the settings merely name add attributes too, which is what `with_dependents` is for.
        """
        tops = {module.partition(".")[0] for module in imports} - set(release.tops)
        wanted = [each for top in sorted(tops) if not typeshed.lifetime(top) for each in named_like(top, self.pinned)]
        imported = [other for other in self.listed(wanted) if tops & set(other.tops)]
        dependents = self._dependents_of(release) if with_dependents else []
        others = {other.name: other for other in (*imported, *dependents) if other.name != release.name}
        return [self._release(other.name, other.version) for other in others.values()]

    def _dependents_of(self, release: Distribution) -> list[Distribution]:
        name, direct = loose_name(release.name), [pin for pin in self._pins.values() if pin.is_direct]
        possible = [Wanted(pin.name) for pin in direct if pin.needs is None or name in map(loose_name, pin.needs)]
        return [
            other
            for other in self.listed(possible)
            if any(loose_name(needed.name) == name for needed in _requirements([other]))
        ]

    def _candidates(self, module: str, asking: Distribution | None) -> Iterator[Distribution]:
        """The cheapest and likeliest first."""
        top = module.partition(".")[0]
        if asking:
            yield asking
            if (package := asking.module(top)) and not package.makes_modules:
                return
        yield from (opened for opened in list(self._opened.values()) if not asking or top in opened.layout.modules)
        public = [Wanted(pin.name) for pin in self._pins.values() if not pin.is_private]
        known = [*_requirements([asking] if asking else []), *public]
        for wanted in named_after(module, known):
            # The program's own import of a package that cannot be read is a gap. A library's is only unknown.
            yield from self._if_readable(wanted) if asking else [self.open(*wanted)]
        alike = self.listed(named_like(module, known))
        yield from self._having(module, alike)
        if asking or any(release.layout.modules.get(top) for release in (*alike, *self._opened.values())):
            return
        every = self.listed(public)
        yield from self._having(module, every)
        # Without a lock, it may be a dependency of a dependency.
        yield from self._having(module, self.listed(named_like(module, _requirements(every))))

    def _having(self, module: str, listed: Iterable[Distribution]) -> Iterator[Distribution]:
        for release in listed:
            if module in release.layout.modules:
                yield self._opened.setdefault(loose_name(release.name), self._release(release.name, release.version))

    def _if_readable(self, wanted: Wanted) -> list[Distribution]:
        try:
            return [] if self._is_private(wanted.name) else [self.open(*wanted)]
        except SourceError as error:
            if error.is_outage:
                raise
            return []

    def _release(self, name: str, version: str, *, is_probe: bool = False) -> Distribution:
        environment = self._environment
        if environment.own and loose_name(name) == loose_name(environment.own.name):
            return trees.of_work_tree(environment.own, environment.fetcher)
        is_probe = is_probe or environment.is_probe
        return trees.release(environment.fetcher, name, version, environment.folders, is_probe=is_probe)

    def _chosen(self, name: str, wanted: str | None) -> str:
        version, self.other_releases[loose_name(name)] = self._environment.choose(name, wanted)
        return version

    def _is_private(self, name: str) -> bool:
        pin = self._pins.get(loose_name(name))
        return bool(pin and pin.is_private)


@cache
def requirement_in(line: str) -> Requirement | None:
    try:
        return Requirement(line)
    except InvalidRequirement:
        return None


def _requirements(releases: Iterable[Distribution]) -> list[Wanted]:
    """What they need on some platform, with no extra."""
    lines = (line for release in releases for line in release.layout.requires if "extra" not in line.partition(";")[2])
    return [Wanted(needed.name, str(needed.specifier) or None) for needed in filter(None, map(requirement_in, lines))]


def named_after(module: str, wanted: Sequence[Wanted]) -> list[Wanted]:
    parts = module.split(".")
    names = [loose_name(".".join(parts[:length])) for length in range(len(parts), 0, -1)]
    return [package for name in names for package in wanted if loose_name(package.name) == name]


def named_like(module: str, wanted: Sequence[Wanted]) -> list[Wanted]:
    """The name only decides where to look first."""
    top = _letters(module.partition(".")[0])
    return [package for package in wanted if top in _letters(package.name) or _letters(package.name) in top]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())

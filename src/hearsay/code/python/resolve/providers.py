"""Judges a workspace's uses. An import is matched to its package by the packages' own lists of files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from hearsay.code.model import UNKNOWN, Outcome, Use
from hearsay.code.python import trees as python_releases
from hearsay.code.python.resolve.names import Names
from hearsay.code.python.surface import typeshed
from hearsay.code.python.surface.distribution import Distribution
from hearsay.code.python.verdicts import Verdicts
from hearsay.code.releases.environment import Environment
from hearsay.model.ecosystems import loose_name
from hearsay.model.errors import SourceError
from hearsay.model.symbols import PYTHON
from hearsay.model.versions import dotted, numbers
from hearsay.net.concurrency import each_of

MAX_LISTED = 300  # packages whose files are listed in search of one import
REQUIREMENT = re.compile(r"([\w.-]+)\s*(?:\[[^\]]*\])?\s*\(?([^;()]*)\)?\s*(;.*)?")
Wanted = tuple[str, str | None]  # a name, and the range that another package asks for


class PythonJudge:
    def __init__(self, environment: Environment) -> None:
        self._environment, shelf = environment, environment.shelf
        self._pins = environment.workspace.pins
        self._opened: dict[str, Distribution] = {}
        self._others: dict[str, tuple[str, ...]] = {}
        self._provided: dict[tuple[str, str], Distribution | None] = {}
        self._standard = shelf.once("typeshed", lambda: typeshed.distribution(shelf.lookup.shared.derived))
        runtime = environment.workspace.runtime
        self._python = numbers(environment.instead.get("python") or runtime.lowest or "")[:2] or None
        self._python = self._python if self._python and self._python[1:] else None
        self._is_older = bool(self._python and self._python < typeshed.oldest() and not runtime.allows_newer)
        self.names = Names(self.provider, self._standard, self._python)
        self._verdicts = Verdicts(self.names, is_older=self._is_older)

    def on(self, use: Use, imports: Sequence[str], *, confirms: bool) -> Outcome:
        outcome = self._verdicts.on(use, partial(self._neighbours, imports) if confirms else None)
        if outcome.state == "unprovided" and any(pin.is_private for pin in self._pins.values()):
            return UNKNOWN
        if outcome.state not in ("fails", "undeclared") or not confirms:
            return outcome
        if outcome.package == PYTHON:
            return self._in_python(use, outcome)
        if self._has_unknown_plugin(use, imports):
            return UNKNOWN
        return replace(outcome, rests_on=self._uncertain_in(use)) if any(self._others.values()) else outcome

    def _has_unknown_plugin(self, use: Use, imports: Sequence[str]) -> bool:
        """An import named after the library may patch it, and without a pin its code is not at hand to show that."""
        library, tops = use.module.partition(".")[0], {module.partition(".")[0] for module in imports}
        pinned: list[Wanted] = [(pin.name, None) for pin in self._pins.values() if pin.basis != "guess"]
        plugins = (top for top in tops - {library} if library in top.split("_"))
        return any(not named_like(top, pinned, exactly=True) for top in plugins)

    def _in_python(self, use: Use, outcome: Outcome) -> Outcome:
        if use.kind == "module" and typeshed.lifetime(use.module):
            # setuptools puts its own copy of distutils in the place of the one that Python dropped.
            shim = f"._{use.module.partition('.')[0]}"
            listed = self.listed([(pin.name, None) for pin in self._pins.values()])
            return (
                UNKNOWN
                if any(r.layout.has_hooks and any(m.endswith(shim) for m in r.layout.modules) for r in listed)
                else outcome
            )
        return (
            replace(outcome, version=dotted(max(self._python, typeshed.oldest())))
            if self._python and not self._is_older
            else outcome
        )

    def _uncertain_in(self, use: Use) -> dict[str, tuple[str, ...]]:
        asked: list[Distribution | None] = []

        def recording(module: str, asking: Distribution | None) -> Distribution | None:
            asked.append(self.provider(module, asking))
            return asked[-1]

        Verdicts(Names(recording, self._standard, self._python), is_older=self._is_older).on(use, None)
        return {each.name: others for each in asked if each and (others := self._others.get(loose_name(each.name)))}

    def provider(self, module: str, asking: Distribution | None) -> Distribution | None:
        key = (module, asking.name if asking else "")
        if key not in self._provided:
            having = (each for each in self._candidates(module, asking) if module in each.layout.modules)
            self._provided[key] = next(having, None)
        return self._provided[key]

    def _candidates(self, module: str, asking: Distribution | None) -> Iterator[Distribution]:
        top = module.partition(".")[0]
        yield from ([asking] if asking else [])
        if asking and (package := asking.module(top)) and not package.makes_modules:
            return
        yield from (each for each in list(self._opened.values()) if not asking or top in each.layout.modules)
        pinned: list[Wanted] = [(pin.name, None) for pin in self._pins.values() if not pin.is_private]
        needed = _requirements([asking] if asking else [])
        for name, wanted in named_like(module, [*needed, *pinned], exactly=True):
            # The program's own import of a package that cannot be read is a gap. A library's is only unknown.
            yield from self._tried(name, wanted) if asking else [self.open(name, wanted)]
        listed = self.listed(named_like(module, [*needed, *pinned], exactly=False))
        yield from self._among(listed, module)
        if asking or any(each.layout.modules.get(top) for each in (*listed, *self._opened.values())):
            return
        listed = self.listed(pinned)
        yield from self._among(listed, module)
        # Without a lock, it may be a dependency of a dependency.
        yield from self._among(self.listed(named_like(module, _requirements(listed), exactly=False)), module)

    def _among(self, listed: Iterable[Distribution], module: str) -> Iterator[Distribution]:
        for each in listed:
            if module in each.layout.modules:
                yield self._opened.setdefault(loose_name(each.name), self._release(each.name, each.version))

    def _release(self, name: str, version: str, *, is_probe: bool = False) -> Distribution:
        own = self._environment
        return python_releases.release(own.shelf, name, version, own.folders, is_probe=is_probe or own.is_probe)

    def _chosen(self, name: str, wanted: str | None) -> str:
        version, self._others[loose_name(name)] = self._environment.choose(name, wanted)
        return version

    def open(self, name: str, wanted: str | None) -> Distribution:
        if loose_name(name) not in self._opened:
            self._opened[loose_name(name)] = self._release(name, self._chosen(name, wanted))
        return self._opened[loose_name(name)]

    def _tried(self, name: str, wanted: str | None) -> list[Distribution]:
        try:
            return [] if self._is_private(name) else [self.open(name, wanted)]
        except SourceError as error:
            if error.cause == "lookup_failed":
                raise
            return []

    def with_requirements(self, release: Distribution) -> list[Distribution]:
        return [release, *(each for name, wanted in _requirements([release]) for each in self._tried(name, wanted))]

    def _is_private(self, name: str) -> bool:
        return bool((pin := self._pins.get(loose_name(name))) and pin.is_private)

    def listed(self, wanted: Sequence[Wanted]) -> list[Distribution]:
        """Their lists of files, fetched side by side and without the files."""
        shelf = self._environment.shelf
        public = dict(reversed([each for each in wanted if not self._is_private(each[0])][:MAX_LISTED]))

        def listing(name: str) -> Distribution:
            return self._opened.get(loose_name(name)) or self._release(
                name, self._chosen(name, public[name]), is_probe=True
            )

        found = shelf.wait(each_of(shelf.run(partial(listing, name)) for name in reversed(public))) if public else []
        for each in found:
            if isinstance(each, SourceError) and each.cause == "lookup_failed":
                raise each
        return [each for each in found if isinstance(each, Distribution)]

    def _neighbours(self, imports: Sequence[str], release: Distribution, all_dependents: bool) -> list[Distribution]:
        """Plug-ins that the settings merely name add attributes too, so for those, dependents count."""
        tops = {module.partition(".")[0] for module in imports} - set(release.tops)
        pinned: list[Wanted] = [(pin.name, None) for pin in self._pins.values() if pin.basis != "guess"]
        wanted = [
            each
            for top in sorted(tops)
            if not typeshed.lifetime(top)
            for each in named_like(top, pinned, exactly=False)
        ]
        imported = [each for each in self.listed(wanted) if tops & set(each.tops)]
        own, direct = loose_name(release.name), [pin for pin in self._pins.values() if pin.is_direct and all_dependents]
        unknown = [(pin.name, None) for pin in direct if pin.needs is None or own in map(loose_name, pin.needs)]
        dependents = [each for each in self.listed(unknown) if own in (loose_name(n) for n, _ in _requirements([each]))]
        others = {each.name: each for each in (*imported, *dependents) if each.name != release.name}
        return [self._release(each.name, each.version) for each in others.values()]


def _requirements(releases: Iterable[Distribution]) -> list[Wanted]:
    parts = (REQUIREMENT.fullmatch(line) for each in releases for line in each.layout.requires)
    return [(found[1], found[2].strip() or None) for found in parts if found and "extra" not in (found[3] or "")]


def named_like(module: str, wanted: Sequence[Wanted], *, exactly: bool) -> list[Wanted]:
    """The name only decides where to look first."""
    parts = module.split(".")
    if exactly:
        names = [loose_name(".".join(parts[:length])) for length in range(len(parts), 0, -1)]
        return [each for name in names for each in wanted if loose_name(each[0]) == name]
    top = re.sub(r"[\W_]", "", parts[0].lower())
    return [each for each in wanted if top in (name := re.sub(r"[\W_]", "", each[0].lower())) or name in top]

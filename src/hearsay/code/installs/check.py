"""Checks shipped code in each install that its manifest allows."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from msgspec import Struct, field

from hearsay.code import history
from hearsay.code.history import Boundary, Search
from hearsay.code.installs import findings, imports, ranges
from hearsay.code.installs.ends import Install, has_floor, installs_of
from hearsay.code.installs.faults import Fault, faults_between, faults_in
from hearsay.code.installs.imports import Lacking
from hearsay.code.installs.promises import Promise
from hearsay.code.installs.ranges import Ends
from hearsay.code.installs.shipped import Module, Shipped
from hearsay.code.model import EDITION
from hearsay.code.programs import Program
from hearsay.code.python.loading import FEATURES
from hearsay.code.releases.environment import Environment
from hearsay.code.subjects import Subject, Subjects
from hearsay.code.tally import Result
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.findings import is_false
from hearsay.model.symbols import NODE, PYTHON
from hearsay.model.versions import numbers
from hearsay.store.lookup import HOURS

Place = tuple[str | None, int]  # a file, and an offset in it


class Installed(Struct):
    results: list[Result] = []
    gaps: list[str] = []
    explained: set[Place] = field(default_factory=set)  # the uses that a finding here accounts for

    def accounts_for(self, other: Result) -> bool:
        """Whether a finding here says more than this warning or confirmation of another check."""
        span = other[0].span
        if not span or is_false(*other):
            return False
        lines = ((claim.span.file, claim.span.line) for claim, _ in self.results if claim.span)
        return (span.file, span.start) in self.explained or (span.file, span.line) in lines


async def check_installs(
    promises: Sequence[Promise], programs: Sequence[Program], subjects: Subjects, known: Collection[Place]
) -> Installed:
    """`known` are the uses that are contradicted already, in every release that may be installed."""
    installed, fetcher = Installed(), subjects.fetcher

    async def check_one(promise: Promise) -> None:
        try:
            async with asyncio.timeout_at(fetcher.deadline):
                await _Check(promise, subjects, known, installed).of(programs)
        except Exception as error:  # a fault in one folder must not cost the rest
            installed.gaps.append(f"What {promise.path} allows went unchecked. {fetcher.why(error)}")

    await asyncio.gather(*map(check_one, promises))
    return installed


class _Check:
    def __init__(self, promise: Promise, subjects: Subjects, known: Collection[Place], installed: Installed) -> None:
        self._promise, self._project, self._fetcher = promise, subjects.project, subjects.fetcher
        self._subjects, self._known, self._installed = subjects, known, installed
        files = subjects.files_in(promise.ecosystem)
        self._shipped = Shipped(promise, self._project, files, self._fetcher.lookup.shared.derived_from_input)
        self._canonical = ECOSYSTEMS[promise.ecosystem].canonical

    def _add(self, result: Result | None) -> None:
        self._installed.results += [result] if result else []

    async def of(self, programs: Sequence[Program]) -> None:
        if not (modules := await self._fetcher.run(partial(self._shipped.among, programs))):
            return
        if self._promise.ecosystem == "pypi" and "runtime" not in self._project.settings.skip:
            await self._fetcher.run(partial(self._syntax, modules))
        if not (installs := await self._installs_that_resolve()):
            return
        subjects = await self._fetcher.run(lambda: self._subjects.of([each.program for each in modules]))
        lacking: dict[Install, list[Lacking]] = {}
        faults: list[Fault] = []
        for install in installs:
            environment = self._subjects.environment_of(install.workspace)
            provided, lacking[install] = await self._lacking(modules, install, environment)
            # A module that needs more than this install has is run only in another.
            unusable = {each.module.program for each in lacking[install] if not each.comes_with}
            usable = [each for each in subjects if each.program not in unusable]
            faults += await self._faults(usable, provided, install, environment)
        if "imports" not in self._project.settings.skip:
            for install, of_one_module in imports.worst_of(lacking):
                self._add(findings.on_an_import(of_one_module, install, self._promise))
        await self._conclude(faults)

    async def _installs_that_resolve(self) -> list[Install]:
        installs = await installs_of(self._promise, self._project, self._fetcher.lookup)
        if conflict := next((each for each in installs if each.conflict), None):
            self._add(findings.on_a_conflict(conflict, self._promise, self._project))
        return [each for each in installs if not each.conflict]

    def _syntax(self, modules: Sequence[Module]) -> None:
        oldest = numbers(self._promise.oldest_runtime or "")[:2]
        title = self._promise.oldest_runtime or ""
        for module in modules if len(oldest) == 2 and oldest[0] == 3 else ():
            met = [(line, FEATURES[name]) for name, line, minors in module.loading.features if oldest[1] in minors]
            too_new = [(line, feature) for line, feature in met if feature.minor > oldest[1]]
            if too_new and not self._shipped.is_optional(module.program.file.path, title):
                self._add(findings.on_syntax(module, *min(too_new), title))

    async def _lacking(
        self, modules: list[Module], install: Install, environment: Environment
    ) -> tuple[dict[str, str], list[Lacking]]:
        """With the package that provides each module."""
        imported = await self._fetcher.run(lambda: list(imports.imported_at_once(modules, self._shipped, install)))
        tops = sorted({top for _, top, _ in imported})
        provided: dict[str, str] | None = {key: key for key in self._promise.required}
        if self._promise.ecosystem == "pypi":
            question = f"modules{EDITION} {hashlib.sha256(repr((environment.key, tops)).encode()).hexdigest()[:32]}"
            work = partial(self._fetcher.run, partial(imports.modules_in, environment, tops))
            provided = await self._fetcher.lookup.fact(
                environment.service, question, dict[str, str] | None, work, lasts=HOURS
            )
        own = await self._fetcher.run(lambda: list(imports.lacking_in(imported, provided, self._shipped, install)))
        return provided or {}, own

    async def _faults(
        self, subjects: Sequence[Subject], provided: dict[str, str], install: Install, environment: Environment
    ) -> list[Fault]:
        by_top: defaultdict[str, list[Subject]] = defaultdict(list)
        for subject in subjects:
            by_top[subject.top].append(subject)

        async def of_package(top: str, own: list[Subject]) -> list[Fault]:
            is_standard = self._shipped.files.is_standard(top)
            if is_standard and (install.end == "lowest" or top in provided):
                return []
            found = [fault for each in own async for fault in faults_in(each, install, environment)]
            is_required = self._promise.ecosystem == "pypi" and provided.get(top) in self._promise.required
            if is_required and install.end == "fresh":
                is_loaded = partial(self._shipped.is_loaded, runtime=install.runtime)
                found += [each async for each in faults_between(provided[top], own, install, environment, is_loaded)]
            return found

        found = await asyncio.gather(*(of_package(top, own) for top, own in by_top.items()))
        return await self._fetcher.run(lambda: [fault for own in found for fault in own if self._is_promised(fault)])

    def _is_promised(self, fault: Fault) -> bool:
        if not fault.through and (fault.program.document.name, fault.placed.start) in self._known:
            return False
        if fault.broken.package in (PYTHON, NODE):
            is_optional = self._shipped.is_optional(fault.program.file.path, fault.install.runtime)
            return self._promise.is_published and bool(self._promise.facts.runtime_range) and not is_optional
        if self._promise.ecosystem == "npm" and self._promise.is_published and not self._is_as_published(fault):
            return False
        own = self._promise.required.get(self._canonical(fault.broken.package))
        return bool(fault.through or (own and (fault.install.end != "lowest" or has_floor(own[0]))))

    def _is_as_published(self, fault: Fault) -> bool:
        """What is built into another folder is known only by its sources' usual place."""
        path = fault.program.file.path
        inside = path.removeprefix(self._promise.folder).lstrip("/")
        return inside.startswith(("src/", "lib/")) or self._shipped.is_loaded(path, None)

    async def _conclude(self, faults: Sequence[Fault]) -> None:
        searches = {(each.use, each.broken.release): self._search(each) for each in faults}
        found = dict(zip(searches, await history.boundaries(list(searches.values()), self._fetcher), strict=True))
        by_package: defaultdict[str, list[Fault]] = defaultdict(list)
        for fault in faults:
            # What a dependency asks for must have been there once, or it is only misread.
            if not fault.through or found[fault.use, fault.broken.release]:
                by_package[fault.broken.package].append(fault)
                self._installed.explained.add((fault.program.document.name, fault.placed.start))
        for package, own in by_package.items():
            if package in (PYTHON, NODE):
                for fault in _once_in_each_place(own):
                    self._add(findings.on_the_runtime(fault, found[fault.use, fault.broken.release], self._promise))
            else:
                ends = await self._range_that_holds(own, [found[each.use, each.broken.release] for each in own])
                self._add(findings.on_a_dependency(own, ends, self._promise, self._project))

    async def _range_that_holds(self, faults: Sequence[Fault], boundaries: Sequence[Boundary | None]) -> Ends | None:
        ecosystem = self._promise.ecosystem
        package = await self._fetcher.run(partial(self._fetcher.package, ecosystem, faults[0].broken.package))
        ends = ranges.ends_of(boundaries, ECOSYSTEMS[ecosystem].scheme.finals(package.versions if package else ()))
        return ends if ends and await ranges.holds_at(ends, faults, faults[0].environment) else None

    def _search(self, fault: Fault) -> Search:
        return Search(fault.use, fault.broken, fault.environment, looks_later=fault.install.end != "fresh")


def _once_in_each_place(faults: Sequence[Fault]) -> Iterator[Fault]:
    return iter({(each.program, each.placed.start): each for each in faults}.values())

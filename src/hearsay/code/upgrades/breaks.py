"""What holds at the old releases and fails at the new: in the project's own code, and in the packages beside it."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from hearsay.code import dependents, findings, history
from hearsay.code.causes import DOUBTS
from hearsay.code.dependents import Dependent, Needed
from hearsay.code.engine import outcomes_of
from hearsay.code.history import Boundary, Search
from hearsay.code.model import Broken, Holds, Outcome, Use, cause_of, is_absent
from hearsay.code.programs import Placed, Program
from hearsay.code.releases.environment import Environment
from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.subjects import Subject, Subjects
from hearsay.code.tally import Result
from hearsay.code.upgrades.plans import Bump
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Finding, Undecided
from hearsay.model.pins import Workspace
from hearsay.net.concurrency import attempt
from hearsay.net.request import Service
from hearsay.project import Project
from hearsay.project.source_files import top_of

T = TypeVar("T")

MAX_DEPENDENTS = 25  # whose code is read in one run
AT_ONCE = 6
LeftOut = defaultdict[tuple[str, str], list[str]]  # packages, by what of them was left out and why
USES, CODE, RECORDS = "the uses of", "the code of", "the advisories and metadata of"
ReadPrograms = Callable[[str], list[Program]]  # all of the project's, in one ecosystem


@dataclass
class Break:
    bump: Bump
    search: Search
    # The finding, once the search has told in which release it last held.
    finding: Callable[[Boundary | None], Result]


class Breaks:
    def __init__(
        self, fetcher: Fetcher, project: Project, read_programs: ReadPrograms, progress: Callable[[], None]
    ) -> None:
        self._fetcher, self._project, self._read_programs, self._progress = fetcher, project, read_programs, progress
        self._every_subject, self._slots = Subjects(fetcher, project), asyncio.Semaphore(AT_ONCE)
        self._found: list[Break] = []
        self._dependents_read = 0
        self._entries: list[Use] = []  # the project's calls, in the workspace at hand
        self.left_out: LeftOut = defaultdict(list)

    async def in_workspace(self, workspace: Workspace, bumps: Sequence[Bump]) -> None:
        own = await self._fetcher.run(lambda: self._every_subject.environment_of(workspace))
        before = replace(own, instead={own.canonical(b.pin.name): b.old for b in bumps if b.old})
        # A range that is widened is judged at the release that it now lets in.
        unlocked = [bump for bump in bumps if not bump.is_made or not bump.pin.versions]
        after = replace(own, instead={own.canonical(bump.pin.name): bump.new for bump in unlocked})
        imported = await self._fetcher.run(partial(self._project.imported_modules, workspace.ecosystem))
        tops = {top_of(module, workspace.ecosystem) for module in imported}
        surveyed = partial(self._learn, dependents.Survey, dependents.survey, after, [each.pin.name for each in bumps])
        survey = await surveyed(sorted(tops), False)  # the project's own uses wait for no others
        # A package also shows through those that hand on its names and classes.
        through = {
            top: bump
            for bump in bumps
            for each in survey.dependents[bump.pin.name]
            for top in survey.modules.get(each.name, ())
        }
        direct = {top: bump for bump in bumps[::-1] for top in survey.modules.get(bump.pin.name, ())}
        wanted = {top: bump for top, bump in (through | direct).items() if top in tops}
        by_top = defaultdict(list)
        for subject in await self._fetcher.run(lambda: list(self._subjects(workspace, wanted))):
            by_top[subject.top].append(replace(subject, environment=after))
        uses = (placed.use for own in by_top.values() for each in own for placed in each.uses if not placed.excuse)
        entries = set(filter(None, map(dependents.entry_of, uses))) if workspace.ecosystem == "pypi" else set()
        self._entries = sorted(entries, key=repr)
        named = {bump.pin.name: bump for bump in bumps}
        await asyncio.gather(
            *(self._in_uses(own, wanted[top], top in direct, named, before) for top, own in by_top.items())
        )
        survey = await surveyed(sorted(tops), True)
        await asyncio.gather(
            *(
                self._in_dependent(bump, each, survey.modules.get(bump.pin.name), imported, before, after)
                for bump in bumps
                for each in survey.dependents[bump.pin.name]
                if bump.is_made or not bump.is_downgrade  # an installer would not choose a release that others exclude
            )
        )

    async def _learn(self, kind: Any, work: Callable[..., T], environment: Environment, *given: object) -> T:
        asked = repr((environment.workspace.folder, sorted(environment.instead.items()), given)).encode()
        question = f"{work.__name__} {hashlib.sha256(asked).hexdigest()[:24]}"
        run = partial(self._fetcher.run, partial(work, environment, *given))
        return await self._fetcher.lookup.recorded(Service(environment.workspace.ecosystem), question, kind, run)

    def _subjects(self, workspace: Workspace, tops: Collection[str]) -> Iterator[Subject]:
        programs = self._read_programs(workspace.ecosystem) if tops else []
        folder_of = partial(self._project.workspace, ecosystem=workspace.ecosystem)
        inside = [each for each in programs if folder_of(each.document.location).folder == workspace.folder]
        return (each for each in self._every_subject.of(inside, with_assignments=True) if each.top in tops)

    async def _in_uses(
        self, subjects: Sequence[Subject], bump: Bump, is_own: bool, bumps: dict[str, Bump], before: Environment
    ) -> None:
        async with self._slots:
            for subject in subjects:
                try:
                    now, asked = await subject.outcomes(), [] if subject.unread else subject.asked
                    outcomes = await outcomes_of(asked, before, is_thorough=False) if asked else []
                except SourceError as error:
                    bump.is_checked = False
                    self.left_out[USES, str(error)].append(subject.top)
                    return
                earlier, warned = dict(zip(asked, outcomes, strict=True)), set[str]()
                for placed, new in zip(subject.uses, now, strict=True):
                    if is_own and placed.use.kind != "assignment":
                        bump.uses_checked += 1
                        bump.uses_held += isinstance(new, Holds)
                    is_a_name_that_holds = placed.use.kind == "member" and isinstance(new, Holds)
                    if is_own and is_a_name_that_holds and placed.use.symbol not in bump.used:
                        bump.used[placed.use.symbol] = findings.claim_for(placed, new, subject.program)
                    if not placed.excuse and placed.use in earlier:
                        self._compare(placed, subject, earlier[placed.use], new, bumps.get(new.package, bump), warned)
                self._progress()

    def _compare(
        self, placed: Placed, subject: Subject, old: Outcome, new: Outcome, bump: Bump, warned: set[str]
    ) -> None:
        use = placed.use
        was_sound = not is_absent(old) and cause_of(old) != "undeclared_method"
        if isinstance(new, Broken) and use.kind != "assignment" and was_sound:

            def finding(boundary: Boundary | None) -> Result:
                standing = _standing(bump) if new.package == bump.pin.name else None
                claim = findings.claim_for(placed, new, subject.program)
                return claim, findings.contradiction(use, new, subject.environment, boundary, standing)

            known = bump.old if isinstance(old, Holds) and new.package == bump.pin.name else None
            self._found.append(Break(bump, Search(use, new, subject.environment, known), finding))
        elif (caution := _caution(use, old, new, bump, subject)) and caution.reason not in warned:
            warned.add(caution.reason)
            named = new if new.package else Holds(package=bump.pin.name, version=bump.new)
            bump.cautions.append((findings.claim_for(placed, named, subject.program), caution))

    async def _in_dependent(
        self,
        bump: Bump,
        dependent: Dependent,
        modules: Sequence[str] | None,
        imported: Collection[str],
        before: Environment,
        after: Environment,
    ) -> None:
        scheme, title = ECOSYSTEMS[bump.pin.ecosystem].scheme, f"{dependent.name} {dependent.version}"
        pin = after.pin_of(dependent.name)
        is_moved = after.canonical(dependent.name) in before.instead
        if not is_moved and not (pin and pin.versions):
            return  # an installer is free to choose another release of it
        admits = scheme.range(dependent.range) if dependent.range else None
        if admits and not admits(bump.new) and (is_moved or admits(bump.old or "")):
            reason = f"{title} requires {bump.pin.name} {dependent.range}, which excludes {bump.new}."
            highest = next(filter(admits, reversed(scheme.finals(bump.package.versions))), None)
            correction = f"Upgrade {dependent.name} too" + (
                f", or stay at {bump.pin.name} {highest}." if highest else "."
            )
            bump.breaks.append((bump.claim("upgrade_compatible"), Decided(False, dependent.proof, reason, correction)))
            bump.clear.append(highest or bump.old or "")
        elif dependent.range is not None or bump.pin.ecosystem == "npm":
            async with self._slots:
                self._dependents_read += 1
                if self._dependents_read > MAX_DEPENDENTS:
                    self.left_out[CODE, f"Only {MAX_DEPENDENTS} dependents are read in one run."].append(dependent.name)
                elif isinstance(
                    error := await attempt(self._in_imports(bump, dependent, modules, imported, before, after)),
                    SourceError,
                ):
                    self.left_out[CODE, str(error)].append(dependent.name)
                self._progress()

    async def _in_imports(
        self,
        bump: Bump,
        dependent: Dependent,
        modules: Sequence[str] | None,
        imported: Collection[str],
        before: Environment,
        after: Environment,
    ) -> None:
        modules = modules or await self._learn(list[str], dependents.modules_of, after, bump.pin.name)
        needed = await self._learn(list[Needed], dependents.imports_of, after, dependent.name, modules, imported)
        if calls := [each for each in self._entries if each.kind == "arguments"]:
            reached = await self._learn(list[tuple[Use, Needed]], dependents.reached_by, after, dependent.name, calls)
            needed += [each for _, each in reached if each.use.module.partition(".")[0] in modules]
        first = list({each.use: each for each in reversed(needed)}.values())[::-1]
        now = await outcomes_of([each.use for each in first], after) if first else []
        for each, new in zip(first, now, strict=True):
            if isinstance(new, Broken) and isinstance(
                (await outcomes_of([each.use], before, is_thorough=False))[0], Holds
            ):
                finding = partial(_broken_import, bump, dependent, each)
                self._found.append(Break(bump, Search(each.use, new, after, bump.old), finding))
                return

    async def conclude(self) -> None:
        """Gives each bump its breaks, with the release in which each began."""
        self._found.sort(key=lambda each: repr(each.search.use))
        boundaries = await history.boundaries([each.search for each in self._found], self._fetcher)
        for each, boundary in zip(self._found, boundaries, strict=True):
            each.bump.breaks.append(each.finding(boundary))
            is_own = boundary and each.search.known
            each.bump.clear.append(boundary.version if boundary and is_own else each.bump.old or "")


def _standing(bump: Bump) -> str:
    if bump.is_downgrade and not bump.is_made and bump.pin.range:
        return f"you allow {bump.pin.name}{'' if bump.pin.ecosystem == 'pypi' else ' '}{bump.pin.range}"
    return f"the change from {bump.old} to {bump.new} breaks it"


def _broken_import(bump: Bump, dependent: Dependent, needed: Needed, boundary: Boundary | None) -> Result:
    reason = f"{dependent.name} {dependent.version} imports {needed.use.symbol}, which {bump.title} does not have."
    if needed.use.keyword:
        passes = f"passes `{needed.use.keyword}` to {needed.use.symbol}"
        reason = f"When called, {dependent.name} {dependent.version} {passes}, which {bump.title} refuses."
    correction = (
        f"Upgrade {dependent.name} too, or stay at {bump.pin.name} {boundary.version if boundary else bump.old}."
    )
    return bump.claim("upgrade_compatible"), Decided(False, needed.proof, reason, correction)


def _caution(use: Use, old: Outcome, new: Outcome, bump: Bump, subject: Subject) -> Finding | None:
    if not isinstance(old, Holds):
        return None
    if use.kind == "assignment":
        is_gone = isinstance(new, Broken) or cause_of(new) == "undeclared_method"
        return (
            _warning(f"{bump.title} no longer has {use.symbol}, so assigning to it may do nothing.")
            if is_gone
            else None
        )
    if not isinstance(new, Holds):
        is_doubt = cause_of(new) in DOUBTS
        return findings.warning_on(use, new, subject, Boundary(bump.old or "", False, False, old) if is_doubt else None)
    if changed := [name for name, value in new.defaults.items() if old.defaults.get(name, value) != value]:
        described = ", ".join(f"`{name}` from {old.defaults[name]} to {new.defaults[name]}" for name in changed)
        return _warning(f"{bump.title} changes a default of {use.symbol} that this call relies on: {described}.")
    return None if old.deprecation else findings.warning_on(use, new, subject)


def _warning(reason: str) -> Finding:
    return Undecided("inconclusive", reason, warnings=(reason,))

"""Which package and which releases each of a program's imports means."""

import os
import posixpath
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from hearsay.code.causes import DOUBTS, HIDING, WARNED_OF
from hearsay.code.engine import outcomes_of
from hearsay.code.language import ProjectCode, language_of
from hearsay.code.linking import File
from hearsay.code.model import Broken, Holds, Outcome, Undecided, Use, cause_of, undecided
from hearsay.code.patches import OwnPatches
from hearsay.code.programs import Placed, Program
from hearsay.code.project_files import ProjectFiles
from hearsay.code.releases.environment import Environment
from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.scanning import Scanner
from hearsay.model import words
from hearsay.model.deadline import check_time
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SourceError
from hearsay.model.pins import Pin, Runtime, Workspace
from hearsay.model.symbols import PYTHON
from hearsay.net.concurrency import attempt
from hearsay.project import Project, workspaces
from hearsay.project.source_files import top_of


class Subject(Struct, eq=False):
    """One program's uses of one package."""

    program: Program
    top: str
    uses: list[Placed]
    environment: Environment
    project: ProjectCode
    is_guess: bool = False
    is_declared: bool = False  # by the project's pins, or as part of the runtime
    unread: str = ""  # why the package's code is not read at all

    @property
    def asked(self) -> list[Use]:
        """The uses that the program does not excuse itself."""
        return list(dict.fromkeys(placed.use for placed in self.uses if not placed.excuse))

    async def outcomes(self) -> list[Outcome]:
        """One for each place."""
        if self.unread:
            return [undecided(self.unread)] * len(self.uses)
        known = await self._confirmed(self.asked)
        excused = list(dict.fromkeys(placed.use for placed in self.uses if placed.use not in known))
        # A package that the project does not declare, and uses only under guards, is not worth a search.
        if excused and (known or self.is_declared):
            outcomes = await attempt(outcomes_of(excused, self.environment, is_thorough=False))
            known |= {} if isinstance(outcomes, SourceError) else dict(zip(excused, outcomes, strict=True))
        # What a handler would hide is read in full, since it may be a slip of the pen.
        hidden = {placed.use for placed in self.uses if placed.excuse in HIDING}
        if absent := [use for use in excused if use in hidden and isinstance(known.get(use), Broken)]:
            in_full = await attempt(self._confirmed(absent))
            known |= {} if isinstance(in_full, SourceError) else in_full
        return [await self._at_its_place(placed, known.get(placed.use)) for placed in self.uses]

    async def _at_its_place(self, placed: Placed, outcome: Outcome | None) -> Outcome:
        if placed.excuse or outcome is None:
            return _excused(outcome, placed.excuse)
        if isinstance(outcome, Broken) and outcome.package == PYTHON and await self._awaits_its_python(placed, outcome):
            return undecided("perhaps_guarded", outcome)
        lacking = outcome.unexcused if isinstance(outcome, Undecided) else _if_broken(outcome)
        if lacking and placed.passed and (isinstance(outcome, Broken) or cause_of(outcome) in WARNED_OF):
            if await self.environment.fetcher.run(lambda: self.project.may_rebind(placed.passed)):
                return undecided("may_be_rebound", lacking)
        return outcome

    async def _awaits_its_python(self, placed: Placed, broken: Broken) -> bool:
        """Whether another Python has it, and the program may run it only there."""
        from hearsay.code.history import holds_elsewhere

        is_chosen = partial(self.project.is_chosen_by_version, self.program.file.path)
        may_wait = placed.may_await_its_runtime or await self.environment.fetcher.run(is_chosen)
        return may_wait and await holds_elsewhere(placed.use, broken, self.environment)

    async def _confirmed(self, uses: list[Use]) -> dict[Use, Outcome]:
        outcomes = await outcomes_of(uses, self.environment, self.program.imports) if uses else []
        known = dict(zip(uses, outcomes, strict=True))
        for use, outcome in known.items():
            if use.kind != "assignment" and (isinstance(outcome, Broken) or cause_of(outcome) == "undeclared_method"):
                from hearsay.code.confirming import confirmed

                known[use] = await confirmed(use, outcome, self.environment, self.project)
        return known


def _excused(outcome: Outcome | None, excuse: str) -> Outcome:
    """A guarded use holds if the release has it. A program that guards it needs no word on its deprecation."""
    if isinstance(outcome, Holds) and excuse != "patched":
        return replace(outcome, deprecation=None)
    if isinstance(outcome, Undecided) and outcome.unexcused:  # it may be there all the same, and so is no slip
        return undecided(excuse, replace(outcome.unexcused, nearest=()))
    return undecided(excuse, _if_broken(outcome))


def _if_broken(outcome: Outcome | None) -> Broken | None:
    return outcome if isinstance(outcome, Broken) else None


class Subjects:
    """Sorts the uses of one project's programs by package. Uses of the project's own names are left out."""

    def __init__(self, fetcher: Fetcher, project: Project) -> None:
        self.fetcher, self.project = fetcher, project
        self._files: dict[str, ProjectFiles] = {}
        self._environments: dict[object, Environment] = {}
        self._sorted: dict[tuple[Program, bool], list[Subject]] = {}
        self._lock = threading.Lock()

    def files_in(self, ecosystem: str) -> ProjectFiles:
        if ecosystem not in self._files:
            scanner = Scanner(self.fetcher.recalled)
            self._files[ecosystem] = ProjectFiles(self.project, ecosystem, scanner)
        return self._files[ecosystem]

    def of(self, programs: Sequence[Program], *, with_assignments: bool = False) -> list[Subject]:
        """Several checks may ask for the same programs, and at the same time."""
        with self._lock:
            new = [program for program in programs if (program, with_assignments) not in self._sorted]
            for program in new:
                self.files_in(program.ecosystem).take_in(program.file)
            for program in new:
                check_time()
                files = self._files[program.ecosystem]
                self._sorted[program, with_assignments] = list(self._of_program(program, files, with_assignments))
            return [subject for program in programs for subject in self._sorted[program, with_assignments]]

    def _of_program(self, program: Program, files: ProjectFiles, with_assignments: bool) -> Iterator[Subject]:
        """A value that another workspace made is of that workspace's release."""
        by_workspace: dict[int, tuple[Workspace, dict[tuple[str, str], list[Placed]]]] = {}
        for placed, importer in _library_uses(program, files, with_assignments):
            workspace, module = files.workspace_of(importer), placed.use.module
            by_import = by_workspace.setdefault(id(workspace), (workspace, defaultdict(list)))[1]
            by_import[top_of(module, program.ecosystem), files.standing_of(module, importer)].append(placed)
        for workspace, by_import in by_workspace.values():
            libraries = [top for top, standing in by_import if standing.endswith("library")]
            added = {
                top: pin for top in libraries if (pin := self._added(top, files.package_of(top), program, workspace))
            }
            environment = self.environment_of(workspace, added.values(), names_runtime=program.names_runtime)
            for (top, standing), uses in by_import.items():
                is_guess = (
                    top in added or standing == "perhaps_library" or (program.is_snippet and top not in workspace.pins)
                )
                is_declared = files.is_provided(top, workspace)
                unread = (
                    "private_package"
                    if top in added and added[top].is_private
                    else ""
                    if top in libraries
                    else standing
                )
                yield Subject(program, top, uses, environment, files.code, is_guess, is_declared, unread)

    def _added(self, top: str, name: str, program: Program, workspace: Workspace) -> Pin | None:
        """What the text says of an import or, where the project is silent, the package that it most likely is."""
        if language_of(program.ecosystem).is_standard(top):
            return None
        pinned, stated = workspace.pins.get(ECOSYSTEMS[program.ecosystem].canonical(name)), program.stated.get(top)
        if stated and (not pinned or (stated.basis == "text" and not pinned.is_private)):
            return stated
        if pinned or (workspace.pins and not program.is_snippet):
            return None
        if words.is_ordinary(top) or words.is_placeholder(top):
            return None
        return Pin(ecosystem=program.ecosystem, name=name, basis="guess", is_direct=False)

    def environment_of(
        self, workspace: Workspace, added: Iterable[Pin] = (), *, names_runtime: bool = False
    ) -> Environment:
        more = {ECOSYSTEMS[pin.ecosystem].canonical(pin.name): pin for pin in added}
        key = (id(workspace), names_runtime, *more.values())
        if key not in self._environments:
            # The project's own packages are not dependencies, though its lock lists them.
            pins = {
                name: replace(pin, is_private=True) if self.project.owns(pin.name) else pin
                for name, pin in workspace.pins.items()
                if not self.project.is_member(pin.name)
            }
            runtime = Runtime() if names_runtime else workspace.runtime
            completed = replace(workspace, pins=pins | more, runtime=runtime)
            self._environments[key] = Environment(self.fetcher, completed, self._installed(workspace))
        return self._environments[key]

    def _installed(self, workspace: Workspace) -> tuple[Path, ...]:
        if not (root := self.project.root):
            return ()
        above = workspaces.above(posixpath.join(workspace.folder or "", "."))
        folders = [root / folder / name for folder in above for name in language_of(workspace.ecosystem).installed_in]
        if workspace.ecosystem == "pypi" and (active := os.environ.get("VIRTUAL_ENV")):
            folders.append(Path(active))
        return tuple(folder.resolve() for folder in folders if folder.is_dir())


def _library_uses(program: Program, files: ProjectFiles, with_assignments: bool) -> Iterator[tuple[Placed, File]]:
    """Each with the file that imports its library."""
    patches = OwnPatches(program.file, files.linker)
    link, patched = cache(partial(files.linker.linked, file=program.file)), cache(patches.excuse_for)
    for occurrence in program.reported_occurrences():
        if (with_assignments or occurrence.use.kind != "assignment") and (linked := link(occurrence.use)):
            use, value = linked
            excuse = occurrence.excuse if occurrence.excuse not in DOUBTS else ""
            excuse = excuse or patched(use) or occurrence.excuse
            stretch = program.stretch_of(occurrence)
            yield Placed(use, *stretch, excuse, value.passed, occurrence.may_await_its_runtime), value.importer

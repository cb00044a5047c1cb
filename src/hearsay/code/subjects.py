"""Which package and which releases each of a program's imports means."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from hearsay.code.engine import outcomes_of
from hearsay.code.language import ProjectCode, language_of
from hearsay.code.model import Broken, Holds, Outcome, Undecided, Use, cause_of, undecided
from hearsay.code.programs import Placed, Program
from hearsay.code.releases.environment import Environment
from hearsay.code.releases.fetcher import Fetcher
from hearsay.model import symbols, words
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SourceError
from hearsay.model.pins import Pin, Runtime, Workspace
from hearsay.net.concurrency import attempt
from hearsay.project import Project, workspaces
from hearsay.project.source_files import top_of


@dataclass(eq=False)
class Subject:
    """One program's uses of one package."""

    program: Program
    top: str
    uses: list[Placed]
    environment: Environment
    project: ProjectCode
    is_guess: bool = False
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
        # A package that is used only under guards is optional, and not worth a download.
        if excused and (known or any(placed.excuse == "perhaps_guarded" for placed in self.uses)):
            outcomes = await attempt(outcomes_of(excused, self.environment, is_thorough=False))
            known |= {} if isinstance(outcomes, SourceError) else dict(zip(excused, outcomes, strict=True))
        return [_excused(known.get(p.use), p.excuse) if p.excuse else known[p.use] for p in self.uses]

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
    return undecided(excuse, outcome.unexcused if isinstance(outcome, Undecided) else _if_broken(outcome))


def _if_broken(outcome: Outcome | None) -> Broken | None:
    return outcome if isinstance(outcome, Broken) else None


class Subjects:
    """Sorts the uses of one project's programs by package. Imports of the project's own code are left out."""

    def __init__(self, fetcher: Fetcher, project: Project) -> None:
        self._fetcher, self._project = fetcher, project
        self._environments: dict[object, Environment] = {}

    def of(self, programs: Iterable[Program], *, with_assignments: bool = False) -> Iterator[Subject]:
        for program in programs:
            by_top = defaultdict(list)
            for placed in program.uses:
                if with_assignments or placed.use.kind != "assignment":
                    by_top[top_of(placed.use.module, program.ecosystem)].append(placed)
            yield from self._of_program(program, by_top) if by_top else ()

    def _of_program(self, program: Program, by_top: dict[str, list[Placed]]) -> Iterator[Subject]:
        workspace, own_code = self._workspace(program), self._own_code(program.ecosystem)
        standings = {top: self._standing(top, program, workspace) for top in by_top}
        libraries = [top for top, standing in standings.items() if standing == "library"]
        added = {top: pin for top in libraries if (pin := self._added(top, program, workspace))}
        environment = self.environment_of(workspace, added.values(), names_runtime=program.names_runtime)
        for top, standing in standings.items():
            if top in added and added[top].is_private:
                standing = "private_package"
            if standing != "own":
                is_guess = top in added or (program.is_snippet and top not in workspace.pins)
                unread = "" if standing == "library" else standing
                yield Subject(program, top, by_top[top], environment, own_code, is_guess, unread)

    def _own_code(self, ecosystem: str) -> ProjectCode:
        key = ("own code", ecosystem, id(self._project))
        return self._fetcher.once(key, lambda: language_of(ecosystem).project_code(self._project))

    def _workspace(self, program: Program) -> Workspace:
        location, ecosystem = program.document.location, program.ecosystem
        workspace = self._project.workspace(location, ecosystem)
        if not program.is_snippet and workspace.folder is not None:
            return workspace
        key = ("text", ecosystem, workspace.folder)
        return self._fetcher.once(key, lambda: self._project.for_text(location, ecosystem))

    def _standing(self, top: str, program: Program, workspace: Workspace) -> str:
        is_standard = language_of(program.ecosystem).is_standard(top)
        pin = workspace.pins.get(ECOSYSTEMS[program.ecosystem].canonical(_package_of(top, program)))
        if self._project.is_member(top) and not is_standard:
            return "own"
        if (self._project.owns(top) and not is_standard) or (pin and pin.is_private):
            return "private_package"
        # In a browser, a package stands in for the module of Node's that it is named after.
        if program.ecosystem == "npm" and is_standard and pin and pin.is_direct:
            return "shadowed"
        own_code = self._own_code(program.ecosystem)
        return own_code.standing_of(top, program.document, is_provided=bool(pin) or is_standard)

    def _added(self, top: str, program: Program, workspace: Workspace) -> Pin | None:
        """What the text says of an import or, where the project is silent, the package that it most likely is."""
        if language_of(program.ecosystem).is_standard(top):
            return None
        name = _package_of(top, program)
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
                name: replace(pin, is_private=True) if self._project.owns(pin.name) else pin
                for name, pin in workspace.pins.items()
                if not self._project.is_member(pin.name)
            }
            runtime = Runtime() if names_runtime else workspace.runtime
            completed = replace(workspace, pins=pins | more, runtime=runtime)
            self._environments[key] = Environment(self._fetcher, completed, self._installed(workspace))
        return self._environments[key]

    def _installed(self, workspace: Workspace) -> tuple[Path, ...]:
        if not (root := self._project.root):
            return ()
        above = workspaces.above(posixpath.join(workspace.folder or "", "."))
        folders = [root / folder / name for folder in above for name in language_of(workspace.ecosystem).installed_in]
        if workspace.ecosystem == "pypi" and (active := os.environ.get("VIRTUAL_ENV")):
            folders.append(Path(active))
        return tuple(folder.resolve() for folder in folders if folder.is_dir())


def _package_of(top: str, program: Program) -> str:
    return symbols.distribution_of(top) if program.ecosystem == "pypi" else top

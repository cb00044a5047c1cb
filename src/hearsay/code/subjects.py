"""Which releases each program's imports mean, and which imports are the project's own."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from hearsay.code.model import Outcome, Use
from hearsay.code.releases.environment import Environment, Shelf
from hearsay.model import symbols, words
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.pins import Pin, Runtime, Workspace
from hearsay.project import Project, workspaces
from hearsay.project.programs import Placed, Program, top_of

INSTALLED = {"pypi": (".venv", "venv", "env"), "npm": ("node_modules",)}


@dataclass(eq=False)
class Subject:
    """One program's uses of one package."""

    program: Program
    top: str
    uses: list[Placed]
    environment: Environment
    is_guess: bool = False

    async def outcomes(self, project: Project) -> dict[Use, Outcome]:
        uses = list(dict.fromkeys(each.use for each in self.uses))
        found = dict(zip(uses, await self.environment.outcomes(uses, self.program.imports), strict=True))
        if suspected := {
            use: each
            for use, each in found.items()
            if each.state in ("fails", "undeclared") and use.kind != "assignment"
        }:
            from hearsay.code.confirming import confirmed

            found |= {use: await confirmed(use, each, self, project) for use, each in suspected.items()}
        return found


class Environments:
    def __init__(self, shelf: Shelf, project: Project) -> None:
        self._shelf, self._project = shelf, project
        self._made: dict[object, Environment] = {}

    def subjects(self, programs: Iterable[Program], *, with_assignments: bool = False) -> Iterator[Subject]:
        for program in programs:
            by_top = defaultdict(list)
            for each in program.uses:
                if with_assignments or each.use.kind != "assignment":
                    by_top[top_of(each.use.module, program.ecosystem)].append(each)
            if by_top:
                workspace = self._workspace(program)
                theirs = {top: uses for top, uses in by_top.items() if not self._is_own(top, program, workspace)}
                added = {top: pin for top in theirs if (pin := self._added(top, program, workspace))}
                environment = self.of_workspace(workspace, added.values(), names_runtime=program.names_runtime)
                for top, uses in theirs.items():
                    is_guess = top in added or (program.is_snippet and top not in workspace.pins)
                    if top not in added or not added[top].is_private:
                        yield Subject(program, top, uses, environment, is_guess)

    def _workspace(self, program: Program) -> Workspace:
        own = self._project.workspace(program.document.location, program.ecosystem)
        if program.is_snippet or own.folder is None:
            key = ("text", program.ecosystem, own.folder)
            own = self._shelf.once(key, lambda: self._project.for_text(program.document.location, program.ecosystem))
        return own

    def _added(self, top: str, program: Program, workspace: Workspace) -> Pin | None:
        """What the text says of an import or, where the project is silent, the package that it most likely is."""
        ecosystem = ECOSYSTEMS[program.ecosystem]
        if is_standard(top, ecosystem.name):
            return None
        name = symbols.distribution_of(top) if ecosystem.name == "pypi" else top
        pinned, stated = workspace.pins.get(ecosystem.canonical(name)), program.stated.get(top)
        if stated and (stated.basis == "text" or not pinned) and not (pinned and pinned.is_private):
            return stated
        if pinned or (workspace.pins and not program.is_snippet):
            return None
        is_plain_word = words.is_ordinary(top) or words.is_placeholder(top)
        return None if is_plain_word else Pin(ecosystem=ecosystem.name, name=name, basis="guess", is_direct=False)

    def of_workspace(
        self, workspace: Workspace, added: Iterable[Pin] = (), *, names_runtime: bool = False
    ) -> Environment:
        more = {ECOSYSTEMS[pin.ecosystem].canonical(pin.name): pin for pin in added}
        key = (id(workspace), names_runtime, *more.values())
        if key not in self._made:
            # The project's own packages are not dependencies, though its lock lists them.
            pins = {name: pin for name, pin in workspace.pins.items() if not self._project.is_member(pin.name)}
            pins = {
                name: replace(pin, is_private=True) if self._project.owns(pin.name) else pin
                for name, pin in pins.items()
            }
            runtime = Runtime() if names_runtime else workspace.runtime
            own = replace(workspace, pins=pins | more, runtime=runtime)
            self._made[key] = Environment(self._shelf, own, self._installed(workspace))
        return self._made[key]

    def _installed(self, workspace: Workspace) -> tuple[Path, ...]:
        root = self._project.root
        above = workspaces.above(posixpath.join(workspace.folder or "", "."))
        folders = [root / folder / name for folder in above for name in INSTALLED[workspace.ecosystem]] if root else []
        if root and workspace.ecosystem == "pypi" and (active := os.environ.get("VIRTUAL_ENV")):
            folders.append(Path(active))
        return tuple(folder.resolve() for folder in folders if folder.is_dir())

    def _is_own(self, top: str, program: Program, workspace: Workspace) -> bool:
        project, document = self._project, program.document
        pin = workspace.pins.get(ECOSYSTEMS[program.ecosystem].canonical(top))
        if (project.owns(top) and not is_standard(top, program.ecosystem)) or (pin and pin.is_private):
            return True
        if program.ecosystem == "npm":
            from hearsay.code.typescript.own_names import OwnJavaScript

            # In a browser, a package stands in for the module of Node's that it is named after.
            own = self._shelf.once(("own javascript", id(project)), lambda: OwnJavaScript(project))
            is_builtin = is_standard(top, "npm")
            return (is_builtin and bool(pin and pin.is_direct)) or own.is_own(top, is_pinned=bool(pin) or is_builtin)
        if not {top, f"{top}.py"}.isdisjoint(document.siblings):
            return True
        homes = project.top_modules.get(top, set())
        if not pin and not is_standard(top, program.ecosystem):
            return bool(homes) or top in project.python_names
        # A package or the standard library has the name too, so the project's must be where Python would look.
        above = workspaces.above(document.location or "")
        return any(
            home in above or (posixpath.basename(home) == "src" and posixpath.dirname(home) in above) for home in homes
        )


def is_standard(top: str, ecosystem: str) -> bool:
    return top in symbols.PYTHON_MODULES if ecosystem == "pypi" else symbols.is_node_module(top)

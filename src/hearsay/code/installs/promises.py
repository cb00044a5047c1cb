"""What one folder's manifest allows: its requirements, its runtimes, and whether others install it."""

import posixpath
from collections.abc import Iterator

from msgspec import Struct

from hearsay.model.ecosystems import ECOSYSTEMS, loose_name
from hearsay.model.pins import Workspace
from hearsay.model.versions import dotted, numbers
from hearsay.project import Project, formats
from hearsay.project.formats.facts import OPTIONAL, PEER, Declared, Facts

MANIFESTS = {"pypi": ("pyproject.toml", "setup.cfg", "setup.py", "requirements.txt"), "npm": ("package.json",)}
NEVER_PACKAGED = ("tests", "test", "examples", "docs")
NEWEST_PYTHON = 13  # the minor version that a new user is taken to have, where the manifest allows it
OLDEST_RESOLVED = (3, 8)  # uv resolves for none before it


class Promise(Struct, frozen=True, eq=False):
    workspace: Workspace
    path: str
    facts: Facts
    required: dict[str, tuple[Declared, str]]  # what every install has, by canonical name, with its file
    lines: tuple[Declared, ...]  # the same as written, a name perhaps several times, and the constraints
    beside: dict[str, Facts]  # all the folder's manifests and locks
    is_whole: bool

    @property
    def ecosystem(self) -> str:
        return self.workspace.ecosystem

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def is_published(self) -> bool:
        return self.facts.is_published

    @property
    def is_locked(self) -> bool:
        """An application's lock decides what is installed. A published package's does not reach its users."""
        return not self.is_published and any(pin.basis == "lock" for pin in self.workspace.pins.values())

    @property
    def oldest_runtime(self) -> str | None:
        own = self._developed_on
        return self.workspace.runtime.lowest if self.is_published or not own else own

    @property
    def newest_python(self) -> str:
        if not self.is_published and self._developed_on:
            return self.python_for(self._developed_on)
        admits = ECOSYSTEMS["pypi"].scheme.range(self.facts.runtime_range) if self.facts.runtime_range else None
        allowed = [f"3.{minor}" for minor in range(NEWEST_PYTHON, 7, -1) if not admits or admits(f"3.{minor}.99")]
        return self.python_for(allowed[0] if allowed else self.oldest_runtime or f"3.{NEWEST_PYTHON}")

    @staticmethod
    def python_for(version: str) -> str:
        return dotted(max(numbers(version)[:2], OLDEST_RESOLVED))

    @property
    def _developed_on(self) -> str | None:
        return next((each.runtime_version for each in self.beside.values() if each.runtime_version), None)


def promises_of(project: Project) -> Iterator[Promise]:
    for ecosystem, names in MANIFESTS.items():
        for workspace in project.workspaces(ecosystem):
            folder = workspace.folder or ""
            files = {path: own for path, own in project.manifests_in(folder).items() if own.ecosystem == ecosystem}
            paths = [path for name in names if (path := posixpath.join(folder, name)) in files]
            main = next((path for path in paths if files[path].is_whole or _requires_anything(files[path])), None)
            if main and not formats.is_lock(main):
                yield _promise(workspace, main, files)


def _requires_anything(facts: Facts) -> bool:
    return any(not each.group and not each.only_constrains for each in facts.declared)


def _promise(workspace: Workspace, main: str, files: dict[str, Facts]) -> Promise:
    paths = [main]
    for path in paths:
        named = (*files[path].includes, *files[path].constraints)
        targets = (posixpath.normpath(posixpath.join(posixpath.dirname(path), each)) for each in named)
        paths += [each for each in targets if each in files and each not in paths]
    lines = [(each, path) for path in paths for each in files[path].declared if each.group in ("", PEER, OPTIONAL)]
    lines = [(each, path) for each, path in lines if workspace.ecosystem == "npm" or not each.group]
    canonical = ECOSYSTEMS[workspace.ecosystem].canonical
    required = {canonical(each.alias or each.name): (each, path) for each, path in lines if not each.only_constrains}
    is_whole = all(files[path].is_whole for path in paths)
    return Promise(workspace, main, files[main], required, tuple(each for each, _ in lines), files, is_whole)


def packaged_by(promise: Promise, project: Project) -> dict[str, str]:
    """The top-level names that a build of a Python project takes, each with the folder that holds it.

    It takes the one that has the project's name, if there is one, and else every package.
    """
    homes = (promise.folder, posixpath.join(promise.folder, "src"))
    tops = {name: home for name, folders in project.top_modules.items() for home in folders if home in homes}
    own_name = loose_name(promise.facts.own_name or "")
    if namesakes := {name: home for name, home in tops.items() if loose_name(name) == own_name}:
        return namesakes
    is_package = {name: posixpath.join(home, name, "__init__.py") in project.tree.paths for name, home in tops.items()}
    return {name: home for name, home in tops.items() if is_package[name] and name not in NEVER_PACKAGED}

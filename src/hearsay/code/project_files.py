"""The project's own source files in one language: their scans, and what each of their imports means."""

import posixpath
from collections.abc import Iterator

from hearsay.code.language import language_of
from hearsay.code.linking import File, Linker
from hearsay.code.scanning import Scanner
from hearsay.code.scans import FIXTURE, Scan
from hearsay.model import symbols
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import InputError
from hearsay.model.pins import Pin, Workspace
from hearsay.model.text import MAX_TEXT_BYTES, decode_text
from hearsay.project import Project, workspaces
from hearsay.project.source_files import top_of


class ProjectFiles:
    """A file is read only when a chain leads into it."""

    def __init__(self, project: Project, ecosystem: str, scanner: Scanner) -> None:
        self._project, self._ecosystem, self._scanner = project, ecosystem, scanner
        self._language = language_of(ecosystem)
        self._files: dict[str, File | None] = {}
        self._paths: dict[tuple[str, str], str | None] = {}
        self._standings: dict[tuple[str, File], str] = {}
        self._workspaces: dict[tuple[str, bool], Workspace] = {}
        self._workspace_of_file: dict[File, Workspace] = {}
        self.linker = Linker(self)
        self.code = self._language.project_code(project, self.file_at, self.linker)

    def take_in(self, file: File) -> None:
        """One that has been scanned already."""
        if file.path and not file.is_snippet:
            self._files[file.path] = file

    def file_at(self, path: str) -> File | None:
        """None if it cannot be read. A folder stands for a package that has no file of its own."""
        if path not in self._files:
            scan = Scan() if path.endswith("/") else self._scan_of(path)
            self._files[path] = None if scan is None else File(path, scan)
        return self._files[path]

    def _scan_of(self, path: str) -> Scan | None:
        data = self._project.tree.read(path)
        try:
            is_readable = data is not None and len(data) <= MAX_TEXT_BYTES
            return (
                self._scanner.offered_by(decode_text(data or b"", path), path, self._ecosystem) if is_readable else None
            )
        except InputError:
            return None

    def workspace_of(self, file: File) -> Workspace:
        """A text, or a file that no manifest stands above, may mean any workspace's packages."""
        if file not in self._workspace_of_file:
            self._workspace_of_file[file] = self._workspace_of(file)
        return self._workspace_of_file[file]

    def _workspace_of(self, file: File) -> Workspace:
        is_script = file.scan.may_list_dependencies and not file.is_snippet and self._project.is_script(file.path)
        key = (file.path if is_script else posixpath.dirname(file.path), file.is_snippet)
        if key not in self._workspaces:
            workspace = self._project.workspace(file.path or None, self._ecosystem)
            if file.is_snippet or workspace.folder is None:
                same = (each for each in self._workspaces.values() if each.folder == workspace.folder)
                pooled = self._project.for_text(file.path or None, self._ecosystem)
                workspace = next((each for each in same if each == pooled), pooled)
            self._workspaces[key] = workspace
        return self._workspaces[key]

    def standing_of(self, module: str, importer: File) -> str:
        """ "own", "library", "perhaps_library", or the cause why a library's code is not read."""
        key = top_of(module, self._ecosystem), importer
        if key not in self._standings:
            self._standings[key] = self._standing_of(*key)
        return self._standings[key]

    def _standing_of(self, top: str, importer: File) -> str:
        if not top or top[0] == "." or top == FIXTURE:
            return "own"
        is_standard = self._language.is_standard(top)
        pin = self._pin_of(top, self.workspace_of(importer))
        if self._project.is_member(top) and not is_standard:
            return "own"
        standing = self.code.standing_of(top, importer, is_provided=self.is_provided(top, self.workspace_of(importer)))
        if standing != "own" and ((self._project.owns(top) and not is_standard) or (pin and pin.is_private)):
            return "private_package"
        # In a browser, a package stands in for the module of Node's that it is named after.
        return "shadowed" if self._ecosystem == "npm" and is_standard and pin and pin.is_direct else standing

    def is_standard(self, top: str) -> bool:
        return self._language.is_standard(top)

    def is_provided(self, top: str, workspace: Workspace) -> bool:
        pin = self._pin_of(top, workspace)
        return self._language.is_standard(top) or bool(pin and not pin.is_private)

    def _pin_of(self, top: str, workspace: Workspace) -> Pin | None:
        return workspace.pins.get(ECOSYSTEMS[self._ecosystem].canonical(self.package_of(top)))

    def package_of(self, top: str) -> str:
        return symbols.distribution_of(top) if self._ecosystem == "pypi" else top

    def is_library(self, module: str, importer: File) -> bool:
        return self.standing_of(module, importer) != "own"

    def imported(self, module: str, importer: File) -> File | None:
        key = (module, posixpath.dirname(importer.path))
        if importer.path and key not in self._paths:
            self._paths[key] = self.code.path_of(module, importer.path)
        path = self._paths[key] if importer.path else None
        return self.file_at(path) if path else None

    def inside(self, package: File, name: str) -> File | None:
        is_package = self._ecosystem == "pypi" and package.path.endswith(("/", "__init__.py"))
        return self.imported(f".{name}", package) if is_package else None

    def with_fixtures(self, test: File) -> Iterator[File]:
        paths = (posixpath.join(folder, "conftest.py") for folder in workspaces.above(test.path) if test.path)
        return (file for path in paths if path in self._project.tree.paths and (file := self.file_at(path)))

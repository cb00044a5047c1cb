"""What a project's own Python files mean for its uses of libraries."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from hearsay.code.linking import File, Linker, Passed
from hearsay.code.model import SUBCLASS, Broken, Lack, Use
from hearsay.project import Project, workspaces

if TYPE_CHECKING:
    from hearsay.code.python.excuses.additions import Additions
    from hearsay.code.python.excuses.subclasses import Subclasses


class ProjectPython:
    def __init__(self, project: Project, file_at: Callable[[str], File | None], linker: Linker) -> None:
        self._project, self._file_at, self._linker = project, file_at, linker
        self._search_paths: dict[str, list[str]] = {}

    def standing_of(self, top: str, importer: File, *, is_provided: bool) -> str:
        """A file hides a library only where Python would import it instead."""
        if not {top, f"{top}.py"}.isdisjoint(importer.siblings):
            return "own"
        if top not in self._project.python_names:
            return "library"
        if not is_provided:
            is_near = any(self._path_in(root, top) for root in self._roots_of(importer.path))
            is_on_a_path = top in self._project.top_modules or self._changes_the_search_path
            return "own" if is_near or is_on_a_path else "perhaps_library"
        homes = self._project.top_modules.get(top, set())
        roots = [r for r in self._roots_of(importer.path) if r in homes and self._path_in(r, top) != importer.path]
        if importer.path.endswith(f"{top}/__init__.py") and posixpath.dirname(importer.path)[: -len(top) - 1] in homes:
            return "own"
        if any(map(self._is_a_project_root, roots)):
            return "own"
        return "library" if all(map(self._is_imported_as_a_package, roots)) else "shadowed"

    def path_of(self, module: str, importer: str) -> str | None:
        name = module.lstrip(".")
        if level := len(module) - len(name):
            folders = list(workspaces.above(importer))
            return self._path_in(folders[level - 1], name) if level <= len(folders) else None
        homes = self._project.top_modules.get(name.partition(".")[0], set())
        roots = self._search_path_of(importer)
        paths = (self._path_in(root, name) for root in [*roots, *(homes if len(homes) == 1 else ())])
        return next(filter(None, paths), None)

    def supplies(self, use: Use, broken: Broken) -> bool:
        lack, tops = broken.lack, [use.module.partition(".")[0]]
        if use.kind == "module":
            return self._additions.make_module(lack.name)
        # A class that is made by a call, as with `type`, gets its attributes under strings.
        if lack.is_of_object and SUBCLASS in use.steps:
            word = re.escape(lack.name)
            # An object that serves names from a table may have been handed one of the project's methods.
            named = re.compile(rf"""["']{word}["']""" + (rf"|def {word}\(" if lack.may_be_served else ""))
            if any(named.search(text) for text in self._project.code("pypi").values()):
                return True
        return any(
            self._additions.assign(each, tops) or (each.extensible and self._subclasses.define(each, tops))
            for each in (lack, *broken.behind)
        )

    def is_chosen_by_version(self, path: str) -> bool:
        name = posixpath.basename(path.removesuffix("/__init__.py")).removesuffix(".py")
        statement = re.compile(rf"(?m)^([ \t]*)(?:from|import) .*\b{re.escape(name)}\b")
        texts = [text for text in self._project.code("pypi").values() if name and name in text]
        imports = [(indentation, text) for text in texts for indentation in statement.findall(text)]
        return bool(imports) and all(indentation and "version_info" in text for indentation, text in imports)

    def may_rebind(self, passed: Passed) -> bool:
        for holder, name in passed:
            overriding = Lack(name, (holder,), extensible=(holder,))
            if self._additions.rebind(name) or ("." not in holder and self._subclasses.define(overriding)):
                return True
        return False

    def _search_path_of(self, importer: str) -> list[str]:
        """Inside a package, a plain import means the file beside the importer only if nothing else has the name."""
        if (folder := posixpath.dirname(importer)) not in self._search_paths:
            roots = sorted(self._roots_of(importer), key=lambda root: self._has(root, "__init__.py"))
            self._search_paths[folder] = [root for root in roots if root in self._folders]
        return self._search_paths[folder]

    def _roots_of(self, importer: str) -> Iterator[str]:
        for folder in workspaces.above(importer):
            yield from (folder, posixpath.join(folder, "src"))

    def _path_in(self, root: str, module: str) -> str | None:
        stem = posixpath.join(root, module.replace(".", "/")).rstrip("/")
        files = [posixpath.join(stem, "__init__.py"), *([f"{stem}.py"] if module else [])]
        folder = f"{stem}/" if stem in self._folders else None
        return next((path for path in files if path in self._project.tree.paths), folder)

    def _has(self, folder: str, name: str) -> bool:
        return posixpath.join(folder, name) in self._project.tree.paths

    def _is_a_project_root(self, folder: str) -> bool:
        folder = posixpath.dirname(folder) if posixpath.basename(folder) == "src" else folder
        return not folder or any(self._has(folder, name) for name in ("pyproject.toml", "setup.py", "requirements.txt"))

    def _is_imported_as_a_package(self, folder: str) -> bool:
        """Python looks in a script's own folder first. A folder that is imported by name holds no scripts."""
        if any(self._has(above, "__init__.py") for above in workspaces.above(folder)):
            return True
        name = posixpath.basename(folder)
        return any(name in module.split(".")[:-1] for module in self._project.imported_modules("pypi"))

    @cached_property
    def _folders(self) -> set[str]:
        folders = {posixpath.dirname(path) for path in self._project.tree.paths if path.endswith(".py")}
        return {above for folder in folders for above in workspaces.above(f"{folder}/.")}

    @cached_property
    def _changes_the_search_path(self) -> bool:
        return any("sys.path" in text for text in self._project.code("pypi").values())

    @cached_property
    def _additions(self) -> "Additions":
        from hearsay.code.python.excuses.additions import Additions

        return Additions(self._project.code("pypi"), self._file_at, self._linker)

    @cached_property
    def _subclasses(self) -> "Subclasses":
        from hearsay.code.python.excuses.subclasses import Subclasses

        return Subclasses(self._project.code("pypi"))

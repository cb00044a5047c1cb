"""Which of a folder's files its users run, and what each of those imports as soon as it is loaded."""

import hashlib
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from hearsay.code.installs.promises import Promise, packaged_by
from hearsay.code.model import EDITION
from hearsay.code.programs import Program
from hearsay.code.project_files import ProjectFiles
from hearsay.code.python.loading import EVERY_PYTHON, Import, Loading, loading_of
from hearsay.code.scanning import Remember
from hearsay.model.patterns import pattern
from hearsay.model.versions import numbers
from hearsay.project import Project

NOT_SHIPPED = pattern(
    r"(?:^|/)(?:(?:\w*_)?tests?_*|testing|specs?|e2e|docs?|examples?|samples?|scripts?|tools|bench\w*|notebooks|templates?|ci|"
    r"_?vendor\w*|stories|__mocks__)/|(?:^|/)(?:test_[^/]*|[^/]*_tests?\.py|tests?\.\w+|conftest\.py|setup\.py|noxfile\.py|tasks\.py|"
    r"fabfile\.py|\w*_build\.py|build\.\w+|[^/]*\.(?:test|spec|config|stories|d)\.\w+|[^/]*\.(?:pyi|ipynb))$"
)
STARTS_AN_APPLICATION = pattern(r"(?:^|/)(?:__init__|__main__|main|app|wsgi|asgi|manage|server|run)\.py$")
STATIC_IMPORT = pattern(
    r"""(?m)^(?:(?:import|export)\s+(?!type\b)(?:[\w$*,\s]|\{[^}]*\})*?(?:from\s*)?"""
    r"""|(?:const|let|var) [^=;()]+=\s*require\()["']([^"'\n]+)["']"""
)


class Module(NamedTuple):
    program: Program
    loading: Loading


class Shipped(Struct, dict=True):
    promise: Promise
    project: Project
    files: ProjectFiles
    remember: Remember
    _loadings: dict[str, Loading] = {}
    _reached: dict[int, dict[str, bool]] = {}

    def among(self, programs: Sequence[Program]) -> list[Module]:
        own = [
            each for each in programs if each.ecosystem == self.promise.ecosystem and self._is_shipped(each.file.path)
        ]
        return [Module(each, self._loading(each.file.path, each.document.text)) for each in own if not each.is_snippet]

    def is_loaded(self, path: str, runtime: str | None) -> bool:
        """Whether it is certain to be loaded, from where the package or the application starts."""
        return self._reached_on(runtime).get(path, False)

    def is_optional(self, path: str, runtime: str | None) -> bool:
        """Whether it is only ever imported under a condition, which may well be the one that it needs."""
        return self._reached_on(runtime).get(path) is False

    def _is_shipped(self, path: str) -> bool:
        if not path or self.project.workspace(path, self.promise.ecosystem).folder != self.promise.folder:
            return False
        inside = path.removeprefix(self.promise.folder).lstrip("/")
        if NOT_SHIPPED.search(inside):
            return False
        if self.promise.ecosystem == "npm" or not self.promise.is_published:
            return True
        top = inside.removeprefix("src/").partition("/")[0].removesuffix(".py")
        return top in self._packaged if self._packaged else "/" in inside  # as in a namespace package

    @cached_property
    def _packaged(self) -> dict[str, str]:
        return packaged_by(self.promise, self.project)

    def _starts(self) -> list[str]:
        paths, folder = self.project.tree.paths, self.promise.folder
        if self.promise.ecosystem == "npm":
            named = (posixpath.normpath(posixpath.join(folder, each)) for each in self.promise.facts.entry_points)
            return [path for path in named if path in paths and path.endswith(("js", ".ts")) and ".d." not in path]
        tops = [posixpath.join(home, name) for name, homes in self.project.top_modules.items() for home in homes]
        tops = [top for top in tops if posixpath.dirname(top) in (folder, posixpath.join(folder, "src"))]
        own = [
            path for top in tops for path in (f"{top}.py", f"{top}/__init__.py", f"{top}/__main__.py", f"{top}/main.py")
        ]
        own = [path for path in own if self.promise.is_published or STARTS_AN_APPLICATION.search(path)]
        own = [path for path in own if not (self.promise.is_published and path.endswith("/main.py"))]
        commands = (self.files.code.path_of(each, self.promise.path) for each in self.promise.facts.entry_points)
        return [path for path in (*own, *filter(None, commands)) if path in paths and self._is_shipped(path)]

    def _reached_on(self, runtime: str | None) -> dict[str, bool]:
        """Each file that an import leads to, and whether that is certain."""
        minor = _minor_of(runtime, self.promise.ecosystem)
        if minor not in self._reached:
            certain = self._starts()
            reached = self._reached[minor] = dict.fromkeys(certain, True)
            optional: list[str] = []
            for queue, is_certain in ((certain, True), (optional, False)):
                for path in queue:
                    for each in self._loading(path).imports:
                        is_sure = is_certain and minor in each.minors
                        for target in self._targets(each, path):
                            if target not in reached or (is_sure and not reached[target]):
                                reached[target] = is_sure
                                (certain if is_sure else optional).append(target)
        return self._reached[minor]

    def _targets(self, imported: Import, importer: str) -> Iterator[str]:
        module = imported.module
        if self.promise.ecosystem == "npm":
            names = [module] if module[0] == "." else []
        elif module[0] == "." or module.partition(".")[0] in self.project.top_modules:
            above = [module[: found.start()] for found in re.finditer(r"(?<=\w)\.", module)]
            names = [*above, module, *(f"{module}{'' if module[-1] == '.' else '.'}{name}" for name in imported.names)]
        else:
            names = []
        return (path for name in names if (path := self.files.code.path_of(name, importer)) and path[-1] != "/")

    def _loading(self, path: str, text: str | None = None) -> Loading:
        if path not in self._loadings:
            code = (self.project.tree.read(path) or b"").decode("utf-8-sig", "replace") if text is None else text
            if self.promise.ecosystem == "npm":
                self._loadings[path] = _of_javascript(code)
            else:
                question = f"loading{EDITION} {hashlib.sha256(code.encode(errors='replace')).hexdigest()}"
                self._loadings[path] = self.remember(question, Loading, lambda: loading_of(code))
        return self._loadings[path]


def _of_javascript(code: str) -> Loading:
    code = re.sub(r"(?s)/\*.*?\*/|`[^`]*`", lambda found: "\n" * found[0].count("\n"), code)
    found = STATIC_IMPORT.finditer(code)
    return Loading([Import(each[1], (), code.count("\n", 0, each.end()) + 1, EVERY_PYTHON) for each in found])


def _minor_of(runtime: str | None, ecosystem: str) -> int:
    parts = numbers(runtime or "")
    return parts[1] if ecosystem == "pypi" and parts[1:] else EVERY_PYTHON[0]


def runs_on(imported: Import, runtime: str | None, ecosystem: str) -> bool:
    return _minor_of(runtime, ecosystem) in imported.minors

"""What a project's own JavaScript and TypeScript mean for its uses of libraries."""

import re
from collections.abc import Callable, Iterator

from hearsay.code.linking import File, Foreign, Linker, Own, Passed
from hearsay.code.model import SUBCLASS, Broken, Use, is_name
from hearsay.code.scans import Patch
from hearsay.code.typescript.own_modules import OwnModules
from hearsay.code.typescript.specifiers import is_package
from hearsay.project import Project
from hearsay.project.source_files import TYPINGS, top_of

COMMENT = re.compile(r"(?s)/\*.*?\*/|//[^\n]*")


class ProjectJavaScript:
    def __init__(self, project: Project, file_at: Callable[[str], File | None], linker: Linker) -> None:
        self._project, self._file_at, self._linker = project, file_at, linker
        self._modules = OwnModules(project)

    def standing_of(self, top: str, importer: File, *, is_provided: bool) -> str:
        """An alias or a base folder may lead an import somewhere other than to the published package."""
        if not is_package(top):
            return "own"
        if self._modules.may_redirect(top, is_provided=is_provided):
            return "shadowed" if is_provided else "own"
        return "library"

    def path_of(self, module: str, importer: str) -> str | None:
        return self._modules.path_of(module, importer)

    def supplies(self, use: Use, broken: Broken) -> bool:
        package = top_of(use.module.removeprefix("node:"), "npm")
        if self._declares(use, package, is_extensible=bool(broken.lack.extensible)):
            return True
        if use.kind == "module" or not broken.lack.extensible:
            return False
        for file in self._files_with(use.name, package):
            if file is None or any(self._adds(patch, file, use, package) for patch in file.scan.patches):
                return True
            if SUBCLASS in use.steps and _classes_with(use.name, file):
                return True
        return False

    def is_chosen_by_version(self, path: str) -> bool:
        return False  # JavaScript tests for a feature where it is used

    def may_rebind(self, passed: Passed) -> bool:
        for holder, name in passed:
            for file in self._files_with(name):
                if file is None or any(patch.name == name for patch in file.scan.patches):
                    return True
                if "." not in holder and any(title != holder for title in _classes_with(name, file, that_extend=True)):
                    return True
        return False

    def _declares(self, use: Use, package: str, *, is_extensible: bool) -> bool:
        """By `declare module`, or by `declare global` for what is not a module's own export."""
        if use.kind == "module":
            declared = re.compile(rf"""declare module ["']{re.escape(use.module)}["']""")
            return any(declared.search(text) for text in self._project.code("npm").values())
        start = rf"""declare module ["'](?:node:)?{re.escape(package)}[/"']""" + (
            "|declare global" if is_extensible else ""
        )
        # An interface that is made to extend another gets names that are not spelled here.
        adding = rf"(?<![\w$]){re.escape(use.name)}(?![\w$])" + (r"|\binterface \w+ extends" if is_extensible else "")
        declared = re.compile(rf"(?s)(?:{start}).*(?:{adding})")
        texts = (text for text in self._project.code("npm").values() if "declare " in text)
        return any(declared.search(COMMENT.sub("", text)) for text in texts)

    def _adds(self, patch: Patch, file: File, use: Use, package: str) -> bool:
        if patch.how in ("module", "filled") or not (patch.how == "extended" or use.name in (patch.name, *patch.words)):
            return False
        owner = self._linker.value(patch.owner, file)
        if not isinstance(owner, Foreign):
            return patch.how != "extended" and not isinstance(owner, Own)
        is_same_package = top_of(owner.chain.module.removeprefix("node:"), "npm") == package
        is_an_object = any(not is_name(step) for step in owner.chain.steps[1:])
        if patch.how != "extended":
            return is_same_package or is_an_object
        return is_same_package and (not is_an_object or use.steps[: len(owner.chain.steps)] == owner.chain.steps)

    def _files_with(self, *words: str) -> Iterator[File | None]:
        """None stands for one that does not parse, but seems to assign the first word."""
        for path, text in self._project.code("npm").items():
            if not path.endswith(TYPINGS) and any(word in text for word in words):
                file = self._file_at(path)
                if file or re.search(rf"\.{re.escape(words[0])}\s*=[^=]", text):
                    yield file


def _classes_with(name: str, file: File, *, that_extend: bool = False) -> list[str]:
    classes = (definition for definition in file.scan.definitions if definition.kind == "class")
    return [each.name for each in classes if name in each.members and (each.bases or not that_extend)]

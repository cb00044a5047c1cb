"""What a project's own Python files mean for its uses of libraries."""

import posixpath
from functools import cached_property
from typing import TYPE_CHECKING

from hearsay.code.model import Broken, Use
from hearsay.project import Project, workspaces
from hearsay.project.documents import Document

if TYPE_CHECKING:
    from hearsay.code.python.excuses.elsewhere import Heirs


class ProjectPython:
    def __init__(self, project: Project) -> None:
        self._project = project

    def standing_of(self, top: str, document: Document, *, is_provided: bool) -> str:
        if not {top, f"{top}.py"}.isdisjoint(document.siblings):
            return "own"
        homes = self._project.top_modules.get(top, set())
        if not is_provided:
            return "own" if homes or top in self._project.python_names else "library"
        above = workspaces.above(document.location or "")
        is_first = any(h in above or (posixpath.basename(h) == "src" and posixpath.dirname(h) in above) for h in homes)
        return "own" if is_first else "library"

    def supplies(self, use: Use, broken: Broken) -> bool:
        from hearsay.code.python.excuses import elsewhere

        texts, lack = self._project.code("pypi"), broken.lack
        if use.kind == "module":
            return elsewhere.makes_module(texts, lack.name)
        if elsewhere.sets(texts, lack.name, lack.owners, on_anything=not use.is_call):
            return True
        return bool(lack.extensible) and self._heirs.supply(
            lack.extensible, lack.owners, lack.name, may_make_it=not use.is_call
        )

    @cached_property
    def _heirs(self) -> "Heirs":
        from hearsay.code.python.excuses.elsewhere import Heirs

        return Heirs(self._project.code("pypi"))

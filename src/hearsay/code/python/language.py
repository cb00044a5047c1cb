"""Python, as the engine sees it. Each part is loaded when it is first needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from hearsay.code.linking import File, Linker
from hearsay.code.releases.environment import Environment
from hearsay.code.scans import Scan
from hearsay.model.symbols import PYTHON_MODULES
from hearsay.project import Project

if TYPE_CHECKING:
    from hearsay.code.python.project_code import ProjectPython
    from hearsay.code.python.resolver import PythonResolver


class Python:
    installed_in = (".venv", "venv", "env")

    def scan(self, code: str, dialect: str) -> Scan | None:
        from hearsay.code.python.scan.program import scan

        return scan(code, is_stub=dialect == "pyi")

    def resolver(self, environment: Environment) -> "PythonResolver":
        from hearsay.code.python.resolver import PythonResolver

        return PythonResolver(environment)

    def project_code(self, project: Project, file_at: Callable[[str], File | None], linker: Linker) -> "ProjectPython":
        from hearsay.code.python.project_code import ProjectPython

        return ProjectPython(project, file_at, linker)

    def is_standard(self, top: str) -> bool:
        return top in PYTHON_MODULES

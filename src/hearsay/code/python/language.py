"""Python, as the engine sees it. Each part is loaded when it is first needed."""

from typing import TYPE_CHECKING

from hearsay.code.model import Scan
from hearsay.code.releases.environment import Environment
from hearsay.model.symbols import PYTHON_MODULES
from hearsay.project import Project

if TYPE_CHECKING:
    from hearsay.code.python.project_code import ProjectPython
    from hearsay.code.python.resolver import PythonResolver


class Python:
    installed_in = (".venv", "venv", "env")

    def scan(self, code: str, dialect: str) -> Scan | None:
        from hearsay.code.python.scan.walk import scan

        return scan(code)

    def resolver(self, environment: Environment) -> "PythonResolver":
        from hearsay.code.python.resolver import PythonResolver

        return PythonResolver(environment)

    def project_code(self, project: Project) -> "ProjectPython":
        from hearsay.code.python.project_code import ProjectPython

        return ProjectPython(project)

    def is_standard(self, top: str) -> bool:
        return top in PYTHON_MODULES

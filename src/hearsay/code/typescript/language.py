"""JavaScript and TypeScript, as the engine sees them. Each part is loaded when it is first needed."""

from typing import TYPE_CHECKING

from hearsay.code.model import Scan
from hearsay.code.releases.environment import Environment
from hearsay.model.symbols import is_node_module
from hearsay.project import Project

if TYPE_CHECKING:
    from hearsay.code.typescript.project_code import ProjectJavaScript
    from hearsay.code.typescript.resolver import TypeScriptResolver


class TypeScript:
    installed_in = ("node_modules",)

    def scan(self, code: str, dialect: str) -> Scan | None:
        from hearsay.code.typescript.scan.dialects import scan

        return scan(code, dialect)

    def resolver(self, environment: Environment) -> "TypeScriptResolver":
        from hearsay.code.typescript.resolver import TypeScriptResolver

        return TypeScriptResolver(environment)

    def project_code(self, project: Project) -> "ProjectJavaScript":
        from hearsay.code.typescript.project_code import ProjectJavaScript

        return ProjectJavaScript(project)

    def is_standard(self, top: str) -> bool:
        return is_node_module(top)

"""JavaScript and TypeScript, as the engine sees them. Each part is loaded when it is first needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from hearsay.code.linking import File, Linker
from hearsay.code.releases.environment import Environment
from hearsay.code.scans import Scan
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

    def project_code(
        self, project: Project, file_at: Callable[[str], File | None], linker: Linker
    ) -> "ProjectJavaScript":
        from hearsay.code.typescript.project_code import ProjectJavaScript

        return ProjectJavaScript(project, file_at, linker)

    def is_standard(self, top: str) -> bool:
        return is_node_module(top)

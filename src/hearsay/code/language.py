"""All that the engine needs of a language."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Protocol

from hearsay.code.linking import File, Linker, Passed
from hearsay.code.model import Absence, Broken, Holds, Undecided, Use
from hearsay.code.releases.environment import Environment
from hearsay.code.scans import Scan
from hearsay.model.answers import Entry
from hearsay.model.symbols import SymbolAnswer
from hearsay.project import Project


class Resolver(Protocol):
    """Reads the releases of one environment. It is synchronous, and so runs in a thread."""

    def resolve(self, use: Use, imports: Sequence[str]) -> Holds | Undecided | Absence:
        """`imports` are all the modules that the program imports, since any of them may be a plug-in."""

    def excuse(self, absence: Absence, *, is_thorough: bool) -> str | None:
        """The first reason why the absence may be none. The thorough ones search whole releases."""

    def explained(self, absence: Absence) -> Broken:
        """The finding with its way out, which is too costly to work out for an absence that is excused."""

    def readings(self, package: str, symbol: str, parameter: str | None) -> list[Use]:
        """The uses that a symbol in prose may stand for."""

    def describe(self, use: Use, *, with_text: bool) -> SymbolAnswer:
        """Where a use that holds is declared, or where else the name of one that does not is found."""

    def entry(self, use: Use) -> tuple[Entry, list[str]] | None:
        """What a use that holds leads to, with the names of its members."""

    def catalogue(self, package: str) -> list[Entry]:
        """Every public name of a package."""

    def main_module(self, package: str) -> str: ...


class ProjectCode(Protocol):
    """What a project's own files mean for its uses of libraries."""

    def standing_of(self, top: str, importer: File, *, is_provided: bool) -> str:
        """ "library", "own", "shadowed" by a file that may come first, or "perhaps_library" if a package has it."""

    def path_of(self, module: str, importer: str) -> str | None:
        """The file that one of the project's own imports means."""

    def supplies(self, use: Use, broken: Broken) -> bool: ...

    def is_chosen_by_version(self, path: str) -> bool:
        """Whether a file is imported only under conditions, by files that test the runtime's version."""

    def may_rebind(self, passed: Passed) -> bool:
        """Whether a name of the project's that a use was followed through may come to hold something else."""


class Language(Protocol):
    def scan(self, code: str, dialect: str) -> Scan | None:
        """The uses in a program. None if it does not parse. `dialect` is a file's ending or a fence's label."""

    def resolver(self, environment: Environment) -> Resolver: ...

    def project_code(self, project: Project, file_at: Callable[[str], File | None], linker: Linker) -> ProjectCode: ...

    def is_standard(self, top: str) -> bool:
        """Whether the module comes with the runtime."""

    @property
    def installed_in(self) -> Collection[str]:
        """The folders in which a project keeps its installed packages."""


@cache
def language_of(ecosystem: str) -> Language:
    if ecosystem == "npm":
        from hearsay.code.typescript.language import TypeScript

        return TypeScript()
    from hearsay.code.python.language import Python

    return Python()

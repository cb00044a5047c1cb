"""The ways in which a release may lack what a use needs, each with what its excuses have to know."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hearsay.code.model import Absence
from hearsay.code.python.resolve.names import GENERAL_MODULES, Names
from hearsay.code.python.resolve.places import Found, Place
from hearsay.code.python.resolve.providers import Providers
from hearsay.code.python.surface.distribution import Distribution
from hearsay.code.python.surface.facts import Parameter


@dataclass
class Setting:
    """Where a use stands."""

    names: Names
    providers: Providers
    is_older: bool = False  # the project's Python is older than the stubs describe
    imports: Sequence[str] = ()

    def neighbours(self, release: Distribution, *, with_dependents: bool = False) -> list[Distribution]:
        return self.providers.neighbours(release, self.imports, with_dependents=with_dependents)


@dataclass
class PythonAbsence(Absence):
    setting: Setting


@dataclass
class MissingModule(PythonAbsence):
    module: str  # the first part of the import that is not there
    parent: Place | None
    is_of_another_python: bool  # the standard library has it, in other versions

    @property
    def name(self) -> str:
        return self.module.rpartition(".")[2]


@dataclass
class MissingMember(PythonAbsence):
    owners: Sequence[Place]  # the modules, classes or instances that it was looked for in
    scopes: Sequence[Place]  # those, with their base classes
    found: Found  # it has no places, and says what the owners may make at run time

    @property
    def name(self) -> str:
        return self.use.steps[-1]

    @property
    def owner(self) -> Place:
        return self.owners[0]

    @property
    def is_of_module(self) -> bool:
        return self.owner.definition is None

    @cached_property
    def stubs(self) -> list[Place]:
        return [scope for scope in self.scopes if scope.is_stub]

    @cached_property
    def releases(self) -> list[Distribution]:
        specific = [scope.release for scope in self.scopes if scope.module not in GENERAL_MODULES]
        return list(dict.fromkeys(specific)) or [self.owner.release]

    @cached_property
    def neighbours(self) -> list[Distribution]:
        has_plugins = not self.is_of_module and not self.owner.is_standard
        return self.setting.neighbours(self.owner.release, with_dependents=has_plugins)


@dataclass
class BadCall(PythonAbsence):
    """A keyword that the function does not take, the wrong number of arguments, or a call that only raises."""

    called: Found
    function: Place  # the one that decides, which may be where **kwargs end
    function_names: Sequence[str]  # under which other code could replace it
    inexact: Sequence[str]  # the classes of receivers that may as well be subclasses
    parameters: Sequence[Parameter] = ()
    missing: Sequence[str] = ()  # the parameters that the call leaves out
    needs_a_value: bool = False  # the function refuses the keyword only if it is set
    doubt: str = ""  # a cause that came up on the way

    @cached_property
    def releases(self) -> list[Distribution]:
        return list(dict.fromkeys([self.function.release, self.called.places[0].release]))

    @cached_property
    def neighbours(self) -> list[Distribution]:
        return self.setting.neighbours(self.function.release)

"""The ways in which a release on npm may lack what a use needs, each with what its excuses have to know."""

from collections.abc import Sequence
from dataclasses import dataclass

from hearsay.code.model import Absence
from hearsay.code.typescript.resolve.providers import Providers
from hearsay.code.typescript.resolve.runtime import File
from hearsay.code.typescript.resolve.types import Entity, Shape, Types
from hearsay.code.typescript.surface.package import Package


@dataclass
class Setting:
    """Where a use stands."""

    types: Types
    providers: Providers
    imports: Sequence[str] = ()


@dataclass
class Entry:
    """What an import leads to. Node's own modules have no package and no files."""

    package: Package | None
    modules: Sequence[Entity]  # its typings
    files: Sequence[File]  # its code


@dataclass
class TypeScriptAbsence(Absence):
    setting: Setting
    entry: Entry


@dataclass
class MissingSubpath(TypeScriptAbsence):
    package: Package
    subpath: str


@dataclass
class MissingMember(TypeScriptAbsence):
    """The typings do not declare it."""

    owner: Shape
    is_open: bool  # the owner's type allows any name
    is_exported: bool | None  # False where the code's exports are static, and lack it too

    @property
    def is_typed(self) -> bool:
        return not self.is_open and not all(map(_is_to_be_filled_in, self.owner.parts))

    @property
    def is_sealed(self) -> bool:
        """A module's static exports cannot be added to."""
        return self.is_exported is False and len(self.use.steps) == 1


@dataclass
class MissingOption(TypeScriptAbsence):
    options: Shape
    is_open: bool  # the options' type allows any key
    is_unresolved: bool  # some part of that type, or of what is called, could not be read


def _is_to_be_filled_in(part: Entity) -> bool:
    """An interface with no members at all is left for others to add to."""
    return part.declaration is not None and part.declaration.kind == "interface" and not part.declaration.members

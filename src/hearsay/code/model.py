"""What a program asks of a library, and what one release's code answers."""

from typing import Literal, NamedTuple

from msgspec import Struct

from hearsay.model.findings import Proof

# The steps that are not names.
CALL, NEW, ITEM, AWAIT, WITH, ASYNC_WITH = "()", "(new)", "(item)", "(await)", "(with)", "(async with)"
INSTANCE, SUBCLASS = "(instance)", "(subclass)"  # as an annotation gives; the program's own class
FIELD = "(field)"  # as an attribute that a class declares, which a descriptor is not
DEFAULT, REQUIRED = "(default)", "(required)"  # what `import x from` and `require` give

Kind = Literal["module", "member", "keyword", "arguments", "assignment", "type"]


class Use(Struct, frozen=True, array_like=True, omit_defaults=True):
    """One thing that must be so for a line to run. The steps lead from the module to what is used."""

    kind: Kind
    module: str
    steps: tuple[str, ...] = ()
    is_called: bool = False
    keyword: str = ""
    positional: int = 0  # of a call; for an option, the place of the object that holds it
    keywords: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The word that the use turns on."""
        names = [step for step in self.steps if step[0] != "("]
        return self.keyword or (names[-1] if names else self.module.rpartition(".")[2])

    @property
    def symbol(self) -> str:
        shown = (f".{step}" if step[0] != "(" else "()" if step in (CALL, NEW) else "" for step in self.steps)
        return self.module + "".join(shown)


class Occurrence(NamedTuple):
    """Lines count from 1, and columns from 0, in characters."""

    use: Use
    line: int
    column: int
    end_column: int


class Uses(NamedTuple):
    occurrences: list[Occurrence]
    imports: tuple[str, ...]  # guarded ones too


class Outcome(Struct, frozen=True, kw_only=True, omit_defaults=True):
    # undeclared: it is not declared, and could only be made at run time. unreached: an earlier step fails.
    # unprovided: no package has the module. doubtful: it may be meant, and is worth a warning.
    state: Literal["holds", "fails", "unknown", "undeclared", "unreached", "unprovided", "doubtful"]
    package: str = ""  # whose code decides; for a runtime, its name
    version: str = ""
    problem: str = ""  # as the end of "In httpx 0.28.1, …"
    proof: Proof | None = None
    nearest: tuple[str, ...] = ()
    advice: str = ""  # the library's own words on what to use instead
    deprecation: Proof | None = None
    # The packages that a failure rests on whose version is not known exactly, and other releases that each may be.
    rests_on: dict[str, tuple[str, ...]] = {}
    # What the project's own code could still supply it through: names that it may set, classes that it may extend.
    names: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    defaults: dict[str, str] = {}  # of the parameters that a call leaves out


HOLDS, UNKNOWN, UNREACHED = Outcome(state="holds"), Outcome(state="unknown"), Outcome(state="unreached")

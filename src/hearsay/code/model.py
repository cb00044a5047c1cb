"""What a program asks of a library, and what one release's code answers."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from hearsay.model.findings import Proof

# Part of every stored question about code. Raise it when an answer would change, so that older ones are not reused.
EDITION = 35

# The steps that are not names.
CALL, NEW, ITEM, AWAIT, WITH, ASYNC_WITH = "()", "(new)", "(item)", "(await)", "(with)", "(async with)"
INSTANCE, SUBCLASS = "(instance)", "(subclass)"  # as an annotation gives; the program's own class
FIELD = "(field)"  # as an attribute that a class declares, which a descriptor is not
DEFAULT, REQUIRED = "(default)", "(required)"  # what `import x from` and `require` give
ELEMENT = "(element)"  # what a loop over it gives
# "(argument 1)" leads to what a function expects in that place, and "(parameter 0)" to what a callback is given there.
ARGUMENT, PARAMETER = "(argument ", "(parameter "
DECLARED = "(declared)"  # the next name may be declared anywhere in the package, as prose has it
ANY_PLACE = -1  # prose does not say which argument holds an option

Kind = Literal["module", "member", "keyword", "arguments", "assignment", "type"]


def is_name(step: str) -> bool:
    return step[0] != "("


def _shown(step: str) -> str:
    if is_name(step):
        return f".{step}"
    if step.startswith(PARAMETER):
        return "(callback)"
    return "()" if step in (CALL, NEW) else ""


class Use(Struct, frozen=True, array_like=True, omit_defaults=True, cache_hash=True, gc=False):
    """One thing that must be so for a line to run. The steps lead from the module to what is used."""

    kind: Kind
    module: str
    steps: tuple[str, ...] = ()
    is_called: bool = False
    keyword: str = ""
    positional: int = 0  # of a call; for an option, the place of the object that holds it
    keywords: tuple[str, ...] = ()
    is_set: bool = False  # the keyword's value is written out, and is neither None nor false
    in_prose: bool = False

    @property
    def is_of_the_api(self) -> bool:
        """A call, or what prose says that a library offers, is not about the data that an object may hold."""
        return self.is_called or self.in_prose

    @property
    def name(self) -> str:
        """The word that the use turns on."""
        names = list(filter(is_name, self.steps))
        return self.keyword or (names[-1] if names else self.module.rpartition(".")[2])

    @property
    def symbol(self) -> str:
        return self.module + "".join(map(_shown, self.steps))

    @property
    def is_call(self) -> bool:
        return self.kind in ("keyword", "arguments")


class _Outcome(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    package: str = ""  # whose code decides; for a runtime, its name
    version: str = ""

    @property
    def release(self) -> str:
        return f"{self.package} {self.version}".strip()


class Holds(_Outcome, frozen=True, kw_only=True):
    deprecation: Proof | None = None
    defaults: dict[str, str] = {}  # of the parameters that a call leaves out


class Lack(Struct, frozen=True, omit_defaults=True):
    """What other code would have to add, and to what, for a broken use to work."""

    name: str = ""
    owners: tuple[str, ...] = ()  # the names of the module, or of the class and its bases
    is_of_object: bool = False  # the owner is a class or an object, and so goes by any variable's name
    is_called: bool = False
    extensible: tuple[str, ...] = ()  # the classes that the owner may be a subclass of
    may_be_served: bool = False  # the owner hands out names from a table that is filled at run time


class Broken(_Outcome, frozen=True, kw_only=True):
    problem: str  # as the end of "In httpx 0.28.1, …"
    proof: Proof | None = None
    lack: Lack = Lack()
    behind: tuple[Lack, ...] = ()  # other methods whose replacement may also make it work
    nearest: tuple[str, ...] = ()
    advice: str = ""  # the library's own words on what to use instead
    # The packages that it rests on whose version is not known exactly, and other releases that each may be.
    rests_on: dict[str, tuple[str, ...]] = {}


class Undecided(_Outcome, frozen=True, kw_only=True):
    cause: str  # a key of CAUSES
    unexcused: Broken | None = None  # what it would be but for the cause


Outcome = Holds | Broken | Undecided
HOLDS = Holds()


def undecided(cause: str, unexcused: Broken | None = None) -> Undecided:
    if unexcused is None:
        return Undecided(cause=cause)
    return Undecided(cause=cause, unexcused=unexcused, package=unexcused.package, version=unexcused.version)


def cause_of(outcome: Outcome) -> str:
    return outcome.cause if isinstance(outcome, Undecided) else ""


def is_absent(outcome: Outcome) -> bool:
    """Whether the release certainly does not offer it, be it only for want of an earlier step."""
    return isinstance(outcome, Broken) or cause_of(outcome) in ("earlier_step_missing", "no_provider")


@dataclass
class Absence:
    """A use that its release does not declare. Each language adds what its excuses need to know."""

    use: Use
    broken: Broken

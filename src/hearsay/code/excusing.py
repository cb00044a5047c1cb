"""A list of the reasons not to accuse one kind of absence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from hearsay.code.model import Absence

Kind = TypeVar("Kind", bound=Absence)


@dataclass(frozen=True)
class Excuses(Generic[Kind]):
    """Each function's name is the cause that a report gives. They are tried in order."""

    quick: Sequence[Callable[[Kind], bool]]
    thorough: Sequence[Callable[[Kind], bool]] = ()  # they search whole releases, which a look at history does not
    last: Sequence[Callable[[Kind], bool]] = ()  # they matter only if nothing else does

    def first_for(self, absence: Kind, *, is_thorough: bool) -> str | None:
        for excuse in (*self.quick, *(self.thorough if is_thorough else ()), *self.last):
            if excuse(absence):
                return excuse.__name__
        return None

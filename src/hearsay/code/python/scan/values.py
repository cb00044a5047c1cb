"""What the names of a program stand for, as far as they lead into a library."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hearsay.code.model import AWAIT, CALL, FIELD, INSTANCE, SUBCLASS

LONGEST_CHAIN = 16
# Their classes are templates: a subclass gets members and a constructor that they do not have.
TEMPLATES = ("typing", "typing_extensions", "enum", "abc", "ctypes", "collections")


class Chain(NamedTuple):
    module: str
    steps: tuple[str, ...] = ()


@dataclass(eq=False)
class OwnClass:
    bases: list["Value"]
    is_plain: bool  # no decorator, metaclass or trick gives it more than its body shows
    members: dict[str, list["Value"]] = field(default_factory=dict)
    has_fields: bool = False
    known: dict[str, "Value"] = field(default_factory=dict)


class OwnObject(NamedTuple):
    kind: OwnClass


@dataclass(eq=False)
class OwnFunction:
    returns: "Value" = None
    is_async: bool = False


class Pending(NamedTuple):
    """The result of a coroutine function."""

    result: "Value"
    is_pending: bool = True  # keeps it unequal to the other tuples of one value


class Late(NamedTuple):
    """A step from one of the program's own things, which can be taken only once all of it has been read."""

    start: "Value"
    step: str


Value = Chain | OwnClass | OwnObject | OwnFunction | Pending | Late | None


def stepped(value: Value, step: str) -> Value:
    if isinstance(value, Chain):
        return Chain(value.module, (*value.steps, step)) if len(value.steps) < LONGEST_CHAIN else None
    return None if value is None else Late(value, step)


def agreed(values: list[Value]) -> Value:
    return values[0] if values and all(each == values[0] for each in values[1:]) else None


def settled(value: Value, depth: int = 0) -> Value:
    if not isinstance(value, Late):
        return value
    start, step = settled(value.start, depth + 1) if depth < LONGEST_CHAIN else None, value.step
    match start:
        case Chain():
            return stepped(start, step)
        case OwnFunction() if step == CALL:
            return Pending(start.returns) if start.is_async else settled(start.returns, depth + 1)
        case Pending() if step == AWAIT:
            return settled(start.result, depth + 1)
        case OwnObject() if step == FIELD:
            return None if "__get__" in start.kind.members else start
        case OwnClass() if step in (CALL, INSTANCE):
            return OwnObject(start)
        case OwnClass() | OwnObject() if step[0] != "(":
            kind = start if isinstance(start, OwnClass) else start.kind
            if own := _own_values(kind, step, depth):
                if step not in kind.known:
                    kind.known[step] = None  # for one that is given in terms of itself
                    kind.known[step] = agreed([settled(each, depth + 1) for each in own])
                return kind.known[step]
            base = library_base(kind, depth)
            return stepped(stepped(base, CALL) if isinstance(start, OwnObject) else base, step)
    return None


def _own_values(kind: OwnClass, name: str, depth: int) -> list[Value]:
    bases = [settled(base, depth + 1) for base in kind.bases] if depth < LONGEST_CHAIN else []
    inherited = [each for base in bases if isinstance(base, OwnClass) for each in _own_values(base, name, depth + 1)]
    return kind.members.get(name, []) + inherited


def library_base(kind: OwnClass, depth: int = 0) -> Value:
    """The one library class that it gets all the rest from, if there is one."""
    base = (
        settled(kind.bases[0], depth + 1) if kind.is_plain and len(kind.bases) == 1 and depth < LONGEST_CHAIN else None
    )
    if isinstance(base, OwnClass):
        return library_base(base, depth + 1)
    return stepped(base, SUBCLASS) if isinstance(base, Chain) and base.module not in TEMPLATES else None


def callee(value: Value) -> Chain | None:
    """The library's function or class that a call of the value gets to."""
    own = settled(value)
    if isinstance(own, OwnClass):
        has_own = own.has_fields or _own_values(own, "__init__", 0) or _own_values(own, "__new__", 0)
        own = (
            None
            if has_own or not isinstance(settled(own.bases[0]) if own.bases else None, Chain)
            else library_base(own)
        )
    return own if isinstance(own, Chain) else None


class Scope:
    """`now` follows the flow of the code. Inner functions run at any time, and so go by `ever`."""

    def __init__(self, outer: "Scope | None", *, runs_later: bool = False, kind: OwnClass | None = None) -> None:
        self.outer, self.runs_later, self.kind = outer, runs_later, kind
        self.now: dict[str, Value] = {}
        self.ever: dict[str, list[Value]] = kind.members if kind else {}
        self.narrowed: set[Value] = set()

    def bind(self, name: str, value: Value) -> None:
        self.now[name] = value
        self.ever.setdefault(name, []).append(value)

    def look_up(self, name: str) -> Value:
        scope: Scope | None = self
        is_later = False
        while scope:
            if scope is self or not scope.kind:
                if not is_later and name in scope.now:
                    return scope.now[name]
                if name in scope.ever:
                    return agreed(scope.ever[name])
            is_later, scope = is_later or scope.runs_later, scope.outer
        return None

    def is_narrowed(self, value: Value) -> bool:
        return value in self.narrowed or bool(self.outer and self.outer.is_narrowed(value))

    def join(self, branches: list[dict[str, Value]]) -> None:
        names = {name for branch in branches for name in branch}
        self.now = {name: agreed([branch[name] for branch in branches if name in branch]) for name in names}

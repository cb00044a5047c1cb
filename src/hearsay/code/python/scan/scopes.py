"""What the names of a program stand for, at each point of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hearsay.code.scans import Chain, Definition, agreed

Bindings = dict[str, Chain | None]


class Scope:
    """Code sees what a name holds now. Inner functions run at any time, and so see what it holds throughout."""

    def __init__(self, outer: "Scope | None", *, runs_later: bool = False, of_class: Definition | None = None) -> None:
        self.outer, self.runs_later, self.of_class = outer, runs_later, of_class
        self.throughout: Bindings = {}
        self.narrowed: set[Chain] = set()  # values whose type the program tests, and so doubts
        self._layers: list[Bindings] = [{}]  # one for each branch that is being followed
        self._placeholders: set[str] = set()

    def bind(self, name: str, value: Chain | None) -> None:
        self._layers[-1][name] = value
        self.throughout[name] = value if self.throughout.get(name, value) == value else None
        if self.of_class:
            self.of_class.members.setdefault(name, []).append(value)

    def hold_place(self, name: str) -> None:
        """Of `name = None`, which only waits for the real value."""
        self._layers[-1][name] = None
        self._placeholders.add(name)
        if self.of_class:
            self.of_class.members.setdefault(name, [None])

    def forget(self, name: str) -> None:
        self._layers[-1][name] = None

    def has(self, name: str) -> bool:
        return name in self.throughout or name in self._placeholders

    def knows(self, name: str) -> bool:
        return self.has(name) or bool(self.outer and self.outer.knows(name))

    def look_up(self, name: str) -> Chain | None:
        scope: Scope | None = self
        is_later = False
        while scope:
            if scope is self or not scope.of_class:
                for layer in () if is_later else reversed(scope._layers):
                    if name in layer:
                        return layer[name]
                if scope.has(name):
                    return scope.throughout.get(name)
            is_later, scope = is_later or scope.runs_later, scope.outer
        return None

    def is_narrowed(self, value: Chain) -> bool:
        return value in self.narrowed or bool(self.outer and self.outer.is_narrowed(value))

    @contextmanager
    def branch(self, start: Bindings | None = None) -> Iterator[Bindings]:
        """It gathers what the branch binds, which `join` then takes in."""
        self._layers.append(dict(start or {}))
        try:
            yield self._layers[-1]
        finally:
            self._layers.pop()

    def join(self, branches: Sequence[Bindings]) -> None:
        """A name keeps a value only if every way here gives it the same."""
        for name in {name for branch in branches for name in branch}:
            values = [branch[name] for branch in branches if name in branch]
            before = [layer[name] for layer in self._layers if name in layer][-1:]
            self._layers[-1][name] = agreed(values + before if len(values) < len(branches) else values)

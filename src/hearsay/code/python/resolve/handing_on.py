"""The other methods that a use depends on without naming them: `get` hands its work on to `self.request`."""

from collections.abc import Iterator

from hearsay.code.model import CALL, SUBCLASS, Lack, Use
from hearsay.code.python.resolve.names import Names
from hearsay.code.python.resolve.places import Place
from hearsay.code.python.syntax import steps_of


def methods_behind(use: Use, names: Names) -> Iterator[Lack]:
    """Whoever replaces one of them decides what the call takes and what it gives."""
    steps = (*use.steps, CALL) if use.is_call else use.steps
    for called in (steps[:at] for at, step in enumerate(steps) if step == CALL):
        for place in names.reach(use.module, called).places:
            is_a_class = place.kind == "class" and not place.is_instance and called == use.steps
            methods = names.in_class(place._replace(is_instance=True), "__init__").places if is_a_class else [place]
            for method in methods:
                yield from _behind(method, names, is_of_a_subclass=SUBCLASS in called)


def _behind(method: Place, names: Names, *, is_of_a_subclass: bool) -> Iterator[Lack]:
    if not (receiver := method.receiver):
        return
    owners = tuple(scope.title for scope in names.scopes_of(receiver))
    extensible = (receiver.title,) if is_of_a_subclass or not receiver.is_exact else ()
    seen: set[str] = set()
    waiting = [method]
    while waiting:
        for name in set(_handed_to(waiting.pop())) - seen:
            seen.add(name)
            waiting += names.in_class(receiver, name).places
    yield from (Lack(name, owners, is_called=True, extensible=extensible) for name in sorted(seen))


def _handed_to(method: Place) -> Iterator[str]:
    for forward in method.definition.forwards if method.definition else ():
        match steps_of(forward.callee):
            case ["self" | "cls", name]:
                yield name

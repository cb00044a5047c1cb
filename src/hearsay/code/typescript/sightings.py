"""What TypeScript declarations show of one symbol."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from hearsay.code.quote import Quote
from hearsay.code.typescript.typings import ANYTHING, Declaration, Typings
from hearsay.model.findings import Proof
from hearsay.model.symbols import Sighting
from hearsay.model.text import listed

# Types that no options are written as.
NOT_OPTIONS = set(
    (
        "Buffer URL Date RegExp Error Function Promise ArrayBuffer Uint8Array ArrayBufferView DataView AbortSignal "
        "Blob undefined"
    ).split()
)


class Shape(NamedTuple):
    parts: list[Declaration]
    takes_anything: bool
    is_unresolved: bool

    def member(self, name: str) -> list[Declaration]:
        return [member for part in self.parts for member in part.members.get(name, ())]


class Seen(NamedTuple):
    """`sighting.present` is False only for a closed type. An open one leaves it to the shipped code."""

    sighting: Sighting
    is_unresolved: bool = False


def sight(typings: Typings, symbol: str, parameter: str | None, *, root: str | None, module: str = "") -> Seen:
    """`root` is the first name of the symbol if that stands for the package or module itself."""
    steps = [step for step in symbol.removesuffix("()").split(".") if step != "prototype"]
    steps = steps[1:] if root else steps
    owner = _exports(typings, module) if root or len(steps) == 1 else None
    found = owner.parts if owner else []
    for index, step in enumerate(steps):
        owner = _shape(typings, found) if index else owner
        found = owner.member(step) if owner else []
        if not found and not index and not root:
            found = _by_words(typings, step)
        if not found and index < len(steps) - 1:
            return Seen(Sighting(detail=f"{step} was not found"), True)
    if not found:
        is_bare = not root and len(steps) == 1
        if not owner or is_bare or not any(part.members for part in owner.parts):
            return Seen(Sighting(detail="it was not found"), True)
        return _absent(typings, owner, steps[-1], closed=not owner.takes_anything, of_parameter=bool(parameter))
    return _parameter(typings, found, parameter) if parameter else Seen(_present(typings, found))


def _exports(typings: Typings, module: str) -> Shape:
    own = {name: [d for d in found if d.module == module or not module] for name, found in typings.declared.items()}
    defaults = [entry.rpartition(" ")[2] for entry in typings.default_exports if entry.rpartition(" ")[0] == module]
    shape = _shape(typings, [d for name in defaults for d in own.get(name, ())])
    return shape._replace(
        parts=[*shape.parts, Declaration(members={name: found for name, found in own.items() if found})]
    )


def _by_words(typings: Typings, words: str) -> list[Declaration]:
    """A type by its name, or by a description such as "request config"."""
    ending = words.replace(" ", "").lower() if " " in words else None
    return [
        d
        for name, found in typings.declared.items()
        if name == words or (ending and name.lower().endswith(ending))
        for d in found
    ]


def _shape(typings: Typings, start: Iterable[str | Declaration], module: str = "") -> Shape:
    """The declarations with all that they extend, unite or are declared as."""
    parts: dict[int, Declaration] = {}
    waiting, anything, unresolved = [(each, module) for each in start], False, False
    while waiting and len(parts) < 2000:
        each, module = waiting.pop(0)
        if isinstance(each, Declaration):
            if id(each) not in parts:
                parts[id(each)] = each
                waiting += [(inner, each.module) for inner in each.types]
        elif each == ANYTHING:
            anything = True
        elif found := typings.declared.get(each):
            waiting += [(d, module) for d in [d for d in found if d.module == module] or found]
        elif each not in NOT_OPTIONS:
            unresolved = True
    return Shape(list(parts.values()), anything, unresolved or bool(waiting))


def _proof(typings: Typings, declaration: Declaration, quote: Quote | None = None) -> Proof | None:
    quote = quote or declaration.quote
    return (
        Proof("artifact", typings.url, quote.text, f"{declaration.path}:{quote.line}") if quote and quote.text else None
    )


def _present(typings: Typings, found: Sequence[Declaration]) -> Sighting:
    def tag(name: str, among: Sequence[Declaration]) -> Proof | None:
        return next((_proof(typings, each, each.tags[name]) for each in among if name in each.tags), None)

    calls = [each for each in found if each.parameters is not None] or found
    defaults = {each.tags["default"].text for each in found if "default" in each.tags}
    default = tag("default", found) if len(defaults) == 1 else None
    value = default and re.fullmatch(r"""@\w+\s+`?(true|false|null|-?\d[\d._]*|'[^']*'|"[^"]*")`?\.?""", default.quote)
    proof = next(filter(None, (_proof(typings, each) for each in calls)), None)
    return Sighting(
        present=True if proof else None,
        proof=proof,
        owner_found=True,
        default=value[1] if value else None,
        default_proof=default,
        # Overloads share the first one's comment; a deprecated overload is not a deprecated function.
        deprecation=tag("deprecated", calls) if all("deprecated" in each.tags for each in calls) else None,
        since=tag("since", calls),
    )


def _parameter(typings: Typings, found: list[Declaration], name: str) -> Seen:
    shape = _shape(typings, found)
    calls = [each for each in [*shape.parts, *shape.member("()")] if each.parameters is not None]
    options = (
        _shape(
            typings, [t for call in calls for types in (call.parameters or {}).values() for t in types], found[0].module
        )
        if calls
        else shape
    )
    if members := options.member(name) or (shape.member(name) if " " in name or not calls else []):
        return Seen(_present(typings, members))
    if call := next((call for call in calls if name in (call.parameters or ())), None):
        return Seen(Sighting(present=True, proof=_proof(typings, call), owner_found=True))
    is_unresolved = options.is_unresolved or shape.is_unresolved or shape.takes_anything
    # A function without options is described by its parameters' meaning as often as by their names.
    has_options = any(part.members for part in options.parts)
    seen = _absent(
        typings,
        options._replace(parts=[*calls[:1], *options.parts]),
        name,
        closed=not options.takes_anything and has_options,
    )
    return Seen(seen.sighting, True) if is_unresolved or not has_options else seen


def _absent(typings: Typings, owner: Shape, name: str, *, closed: bool, of_parameter: bool = False) -> Seen:
    members = {member: found[0] for part in owner.parts for member, found in part.members.items()}
    nearest = get_close_matches(name, members, 2, 0.6)
    shown = [*(members[each] for each in nearest), *owner.parts, *members.values()]
    proof = next(filter(None, (_proof(typings, each) for each in shown)), None)
    is_closed = closed and proof is not None and not owner.is_unresolved
    detail = f"Did you mean {listed(nearest, 'or')}?" if nearest else ""
    sighting = Sighting(
        present=False if is_closed else None, proof=proof, detail=detail, owner_found=not of_parameter, undeclared=True
    )
    return Seen(sighting, owner.is_unresolved)

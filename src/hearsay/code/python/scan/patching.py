"""The calls by which a program sets names on things: setattr, mocks, registrations and sys.modules."""

import ast
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hearsay.code.flags import words_of
from hearsay.code.python.syntax import Function, chain_of, string_of, walk, words_in
from hearsay.code.scans import HERE, Chain, Patch

DOTTED = re.compile(r"\w+(?:\.\w+)+")
REGISTERS = re.compile(r"register\w*|\w*accessor|add_to_class")
ONLY_FOR_A_TEST = ("patch", "patch.object", "patch.multiple", "spy", "monkeypatch.setattr", "mp.setattr")
HELPERS = {"patch", "monkeypatch", "mock", "stub"}
MAY_PATCH = re.compile(
    r"(?i)patch|mock|stub|spy|setattr|setitem|register|accessor|add_to_class|update|setdefault|object|multiple|dict"
)


def patches_by(call: ast.Call, called: Chain | None, given: Sequence[Chain | None]) -> Iterator[Patch]:
    """`given` are the values of its arguments."""
    spelled = (
        ".".join([called.module, *called.steps]) if called and called.module != HERE else chain_of(call.func) or ""
    )
    name, arguments = spelled.rpartition(".")[2], call.args
    if spelled.endswith(("sys.modules.update", "sys.modules.setdefault", "patch.dict", "setitem")):
        yield from _of_modules(call, spelled)
    elif any(spelled == each or spelled.endswith(f".{each}") for each in ONLY_FOR_A_TEST):
        yield from _mocked(call, given) if name != "patch" or _is_a_mock(called) else ()
    elif name in ("setattr", "__setattr__") and len(arguments) == 3:
        yield Patch(string_of(arguments[1]) or "", given[0], variable_in(arguments[0]))
    elif spelled.endswith(".__dict__.update") and isinstance(call.func, ast.Attribute):
        owner = Chain(called.module, called.steps[:-2]) if called else None
        yield Patch("", owner, variable_in(getattr(call.func.value, "value", call.func)))
    elif REGISTERS.fullmatch(name) and (registered := next(filter(None, map(string_of, arguments[:2])), None)):
        receiver = variable_in(call.func.value) if isinstance(call.func, ast.Attribute) else ""
        yield Patch(
            registered,
            Chain(called.module, called.steps[:-1]) if called and called.module != HERE else None,
            receiver,
            "registered",
        )
    elif HELPERS.intersection(words_of(name)) and given[:1] and (owner := given[0]) and owner.module != HERE:
        yield Patch(next(filter(None, map(string_of, arguments[1:2])), ""), owner, how="mocked")


def with_words_of(function: Function, patch: Patch) -> Patch:
    """A name that a function works out may be any of its strings, or that of a function inside it."""
    if patch.name:
        return patch
    inner = {node.name for node in walk(*function.body) if isinstance(node, Function)}
    return replace(patch, words=tuple(sorted(words_in(*function.body) | inner)))


def variable_in(node: ast.expr) -> str:
    match node:
        case ast.Call(func=ast.Name(id="type"), args=[inner]) | ast.Attribute(value=inner, attr="__class__"):
            return variable_in(inner)
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _is_a_mock(called: Chain | None) -> bool:
    """As against the HTTP method."""
    return called is None or any("mock" in part for part in (called.module, *called.steps))


def _mocked(call: ast.Call, given: Sequence[Chain | None]) -> Iterator[Patch]:
    options = {keyword.arg: getattr(keyword.value, "value", None) for keyword in call.keywords if keyword.arg}
    adds = options.get("create") is True or options.get("raising") is False
    target = string_of(call.args[0]) if call.args else None
    if (chain_of(call.func) or "").endswith("multiple"):
        owner, names = Chain(target) if target else next(iter(given), None), list(options)
    elif target:
        module, _, name = target.rpartition(".")
        owner, names = Chain(module), [name] if DOTTED.fullmatch(target) else []
    else:
        owner, names = next(iter(given), None), [string_of(name) or "" for name in call.args[1:2]]
    variable = variable_in(call.args[0]) if call.args else ""
    return (Patch(name, owner, variable, "assigned" if adds else "mocked") for name in names)


def _of_modules(call: ast.Call, spelled: str) -> Iterator[Patch]:
    first = (chain_of(call.args[0]) or string_of(call.args[0])) if call.args else None
    if "sys.modules" not in spelled and first != "sys.modules":
        return
    for argument in call.args if "sys.modules" in spelled else call.args[1:2]:
        for key in argument.keys if isinstance(argument, ast.Dict) else [argument]:
            yield Patch(string_of(key) or "", None, how="module")

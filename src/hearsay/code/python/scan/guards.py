"""Where a program expects that a use may fail, or may not be reached."""

import ast
import re
from collections.abc import Collection
from enum import Flag, auto

from hearsay.code.python.syntax import chain_of, walk


class Guard(Flag):
    NONE = 0
    IMPORT = auto()
    MEMBER = auto()
    CALL = auto()
    ALL = IMPORT | MEMBER | CALL
    # The guard is about the environment, unlike `except Exception`. It covers the functions that are called under it.
    DELIBERATE = auto()
    TEST = ALL | DELIBERATE


PROBES = {"hasattr", "getattr", "callable", "dir", "vars", "find_spec", "signature", "getfullargspec", "importorskip"}
ENVIRONMENT = re.compile(
    r"(?i)version|platform|^_*py(?:thon)?_?\d|pypy|cpython|implementation|compat|legacy|available|installed|support|"
    r"windows|win32|linux|darwin|macos|posix|(?:^|_)v\d|(?:^|_)(?:ge|gt|le|lt)_?\d|type_checking|^mypy$|^modules$|"
    r"^_*(?:major|minor)$|^_*ver$|_ver$"
)
FLAG = re.compile(r"_*(?:[A-Z][A-Z\d_]+|(?:is|has|have|use|can)_\w+)")
SKIPS = re.compile(r"(?i)skip|xfail|requires?_|needs_|_only\b|only_|expectedFailure")
EXITS = ("exit", "_exit", "skip", "skipTest", "abort")


def is_test_of_environment(test: ast.expr, flags: Collection[str], locals_: Collection[str]) -> bool:
    """`flags` are the names that hold the result of such a test."""
    if isinstance(test, ast.Constant):
        return not test.value
    for node in walk(test):
        word = node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
        if word and (word in PROBES or word in flags or ENVIRONMENT.search(word) or chain_of(node) == "os.name"):
            return True
    return _is_flag(test, locals_)


def _is_flag(test: ast.expr, locals_: Collection[str]) -> bool:
    match test:
        case ast.BoolOp():
            return any(_is_flag(each, locals_) for each in test.values)
        case ast.UnaryOp():
            return _is_flag(test.operand, locals_)
        case ast.Compare(comparators=[ast.Constant() | ast.Tuple()]):
            return _is_flag(test.left, locals_)
        case ast.Call(args=[]):
            return isinstance(test.func, ast.Name) and _is_flag(test.func, locals_)
        case ast.Attribute():
            return test.attr.isupper()
    return isinstance(test, ast.Name) and test.id not in locals_ and bool(FLAG.fullmatch(test.id))


def caught_by(errors: list[ast.expr | None], body: list[ast.stmt]) -> Guard:
    guard = Guard.NONE
    for error in (each for given in errors for each in getattr(given, "elts", [given])):
        name = (chain_of(error) or "Exception").rpartition(".")[2]
        if name.endswith(("ImportError", "ModuleNotFoundError")):
            imports = any(isinstance(node, ast.Import | ast.ImportFrom) for each in body for node in walk(each))
            guard |= Guard.TEST if imports else Guard.IMPORT | Guard.DELIBERATE
        elif name == "AttributeError":
            guard |= Guard.MEMBER | Guard.CALL | Guard.DELIBERATE
        elif name == "TypeError":
            guard |= Guard.CALL | Guard.DELIBERATE
        elif name in ("Exception", "BaseException") or not re.fullmatch(r"_?[A-Z]\w*[a-z]\w*", name):
            guard |= Guard.ALL if name != "error" else Guard.NONE  # a variable may hold any errors
    return guard


def expected_by(call: ast.expr, body: list[ast.stmt]) -> Guard:
    """Of `suppress(…)`, `raises(…)` and `assertRaises(…)`."""
    if not isinstance(call, ast.Call) or not (name := (chain_of(call.func) or "").rpartition(".")[2]):
        return Guard.NONE
    if name == "suppress":
        return caught_by(list(call.args), body)
    return caught_by(list(call.args[:1]) or [None], body) if "raises" in name.lower() else Guard.NONE


def is_skipped(decorators: list[ast.expr]) -> bool:
    return any(SKIPS.search(chain_of(each) or "") for each in decorators)


def leaves(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.Expr) and isinstance(last.value, ast.Call):
        return (chain_of(last.value.func) or "").rpartition(".")[2] in EXITS
    return isinstance(last, ast.Return | ast.Raise | ast.Continue | ast.Break)

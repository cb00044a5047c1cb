"""Which failures a program expects, by the errors that it handles and what it does then."""

import ast
import re
from collections.abc import Sequence

from hearsay.code.python.scan.guards import (
    CALL,
    DELIBERATE,
    EVERY_USE,
    IMPORT,
    MEMBER,
    PERHAPS,
    STANDARD,
    TEST,
    TEST_OF_PACKAGES,
    UNGUARDED,
)
from hearsay.code.python.syntax import alternatives, chain_of, is_none, walk
from hearsay.model.symbols import PYTHON_MODULES

EXITS = ("exit", "_exit", "abort", "fail")
SKIPS = ("skip", "skipTest")
REPORTS = re.compile(
    r"p?print|print_exc\w*|echo|secho|write|log|debug|info|warn|warning|error|exception|critical|capture_\w+|rollback"
)
CLASS_NAME = re.compile(r"_?[A-Z]\w*[a-z]\w*|error")


def guard_of(node: ast.Try | ast.TryStar, handler: ast.ExceptHandler) -> int:
    guard = _of_named_errors([handler.type], node.body)
    return guard | _of_a_broad_handler(node, handler.body, handler.name) if _is_broad([handler.type]) else guard


def expected_by(call: ast.expr, body: list[ast.stmt]) -> int:
    """Of `suppress(…)`, `raises(…)` and `assertRaises(…)`."""
    name = _name_of(call.func) if isinstance(call, ast.Call) else ""
    if not isinstance(call, ast.Call) or not (name == "suppress" or "raises" in name.lower()):
        return UNGUARDED
    errors: list[ast.expr | None] = list(call.args if name == "suppress" else call.args[:1]) or [None]
    broad = (IMPORT | STANDARD | PERHAPS) if name == "suppress" else EVERY_USE | STANDARD
    return _of_named_errors(errors, body) | (broad if _is_broad(errors) else UNGUARDED)


def leaves(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    return _called_by(last) in (*EXITS, *SKIPS) or isinstance(last, ast.Return | ast.Raise | ast.Continue | ast.Break)


def _of_named_errors(errors: Sequence[ast.expr | None], body: list[ast.stmt]) -> int:
    guard = UNGUARDED
    for name in _names_of(errors):
        if name.endswith(("ImportError", "ModuleNotFoundError")):
            guard |= _of_a_tried_import(body)
        elif name == "AttributeError":
            guard |= MEMBER | CALL | DELIBERATE | STANDARD
        elif name == "TypeError":
            guard |= CALL | DELIBERATE | STANDARD
    return guard


def _of_a_tried_import(body: list[ast.stmt]) -> int:
    """Whether a package is there says nothing of Python. Whether one of Python's own modules is there does."""
    imports = [node for node in walk(*body) if isinstance(node, ast.Import | ast.ImportFrom)]
    modules = [getattr(node, "module", None) or alias.name for node in imports for alias in node.names]
    if not imports:
        return IMPORT | DELIBERATE | STANDARD
    is_of_packages = all(module.partition(".")[0] not in PYTHON_MODULES for module in modules)
    return TEST_OF_PACKAGES if is_of_packages else TEST


def _of_a_broad_handler(node: ast.Try | ast.TryStar, handling: list[ast.stmt], error: str | None) -> int:
    """It is a guard only if the program then does the job in another way."""
    if _always_fails(handling):
        return UNGUARDED
    goes_on_instead = isinstance((node.orelse or node.body)[-1], ast.Return) and not leaves(handling)
    rest = [statement for statement in handling if not _reports(statement, error)]
    if goes_on_instead or _has_an_import(node.body) or not all(map(_gives_up, rest)):
        return EVERY_USE | STANDARD
    # One that says nothing may mean that the job is optional.
    return UNGUARDED if rest != handling else IMPORT | STANDARD | PERHAPS


def _always_fails(handling: list[ast.stmt]) -> bool:
    has_a_way_out = any(isinstance(node, ast.Return | ast.Continue) for node in walk(*handling))
    return not has_a_way_out and (isinstance(handling[-1], ast.Raise) or _called_by(handling[-1]) in EXITS)


def _reports(statement: ast.stmt, error: str | None) -> bool:
    """It logs, or hands the error on."""
    is_a_call_or_a_result = isinstance(statement, ast.Expr | ast.Return)
    names_it = is_a_call_or_a_result and any(
        isinstance(node, ast.Name) and node.id == error for node in walk(statement)
    )
    return names_it or bool(REPORTS.fullmatch(_called_by(statement)))


def _gives_up(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Return):
        return statement.value is None or is_none(statement.value)
    return isinstance(statement, ast.Pass | ast.Continue | ast.Break)


def _is_broad(errors: Sequence[ast.expr | None]) -> bool:
    """A variable may hold any errors."""
    return any(name in ("Exception", "BaseException") or not CLASS_NAME.fullmatch(name) for name in _names_of(errors))


def _names_of(errors: Sequence[ast.expr | None]) -> list[str]:
    every = [
        error
        for given in errors
        for error in getattr(given, "elts", None) or (alternatives(given) if given else [None])
    ]
    return [(chain_of(error) or "Exception").rpartition(".")[2] for error in every]


def _has_an_import(body: list[ast.stmt]) -> bool:
    return any(isinstance(node, ast.Import | ast.ImportFrom) for node in walk(*body))


def _called_by(statement: ast.stmt | None) -> str:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return _name_of(call.func) if isinstance(call, ast.Call) else ""


def _name_of(function: ast.expr) -> str:
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")

"""What a function's syntax shows: its parameters, what it returns, and where its **kwargs go."""

import ast
import re
from collections.abc import Iterator

from hearsay.code.model import WITH
from hearsay.code.python.surface.decorators import decorators_of, keeps_signature, returned_function, wrapping_of
from hearsay.code.python.surface.facts import UNKNOWN, Definition, Forward, Parameter, Passed
from hearsay.code.python.surface.refusals import SAYS_IT_IS_GONE, refusal_of, refused_keywords
from hearsay.code.python.surface.served import served_by
from hearsay.code.python.surface.tables import Tables
from hearsay.code.python.surface.warned import SPEAKS_OF_REMOVAL, deprecation_of, read_warnings
from hearsay.code.python.syntax import (
    LONGEST_QUOTE,
    Function,
    Source,
    annotated_as,
    chain_of,
    is_none,
    own_statements,
    spelled,
    walk,
)
from hearsay.code.quote import Quote

HOOKS = ("__getattr__", "__getattribute__")
BINDERS = (Function, ast.ClassDef, ast.alias, ast.arg, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)
BOUND_AS = ("name", "asname", "arg")


def read_function(node: Function, source: Source, tables: Tables) -> Definition:
    quote, text = source.header(node), source.code_of(node)
    function = Definition(
        kind="function",
        quote=quote,
        is_async=isinstance(node, ast.AsyncFunctionDef),
        decorators=decorators_of(node),
        parameters=tuple(_parameters(node.args, source, quote)),
        gives=_returns(node, text),
        deprecation=deprecation_of(node, source),
        wrapping=wrapping_of(node),
        keeps_signature=("wraps(" in text or "update_wrapper(" in text) and keeps_signature(node),
    )
    if node.args.kwarg:
        _follow_kwargs(node, node.args.kwarg.arg, function, source)
    if "raise " in text:
        function.refusal = refusal_of(node.body, source, tables.tree)
        function.refuses = refused_keywords(node, source, tables.tree) if SAYS_IT_IS_GONE.search(text) else {}
    if SPEAKS_OF_REMOVAL.search(text):
        read_warnings(node, function, source)
    if node.name in HOOKS or ("raise AttributeError" in text and len(function.parameters) == 1):
        function.made = served_by(node, tables, source)
    if "raise AttributeError" in text and (inner := returned_function(node)):
        function.returned = read_function(inner, source, tables)
    return function


def partial_function(value: ast.expr | None, source: Source) -> Definition | None:
    """What `partial(function, …)` makes: it hands on all that it is given."""
    if not isinstance(value, ast.Call) or chain_of(value.func) not in ("partial", "functools.partial"):
        return None
    if not value.args or not (function := chain_of(value.args[0])):
        return None
    return Definition(
        kind="function",
        quote=source.of(value),
        parameters=(Parameter("args", "*"), Parameter("kwargs", "**")),
        forwards=(Forward(function, len(value.args) - 1, ()),),
    )


def _returns(node: Function, text: str) -> tuple[str, ...]:
    first = next(iter([*node.args.posonlyargs, *node.args.args]), None)
    if node.returns:
        is_own_type = (
            first and first.arg == "self" and first.annotation and ast.dump(first.annotation) == ast.dump(node.returns)
        )
        return ("self",) if is_own_type else annotated_as(node.returns)
    values = [
        s.value for s in own_statements(node.body) if isinstance(s, ast.Return) and s.value and not is_none(s.value)
    ]
    if not values or "yield" in text or not all(isinstance(each, ast.Name | ast.Call) for each in values):
        return ()
    nodes = walk(*node.body)
    return tuple(dict.fromkeys(outside_chain(each, node, nodes) for each in values))


def _parameters(arguments: ast.arguments, source: Source, header: Quote) -> Iterator[Parameter]:
    def made(argument: ast.arg, kind: Passed, default: ast.expr | None = None) -> Parameter:
        is_shown = argument.lineno < header.line + header.text.count("\n") + (len(header.text) < LONGEST_QUOTE)
        last = default.end_lineno if default and (default.end_lineno or 0) < argument.lineno + 12 else None
        return Parameter(
            argument.arg, kind, spelled(default), None if is_shown else source.quote(argument.lineno, last)
        )

    ordered = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(ordered) - len(arguments.defaults)) + list(arguments.defaults)
    for argument, default in zip(ordered, defaults, strict=True):
        yield made(argument, "positional" if argument in arguments.posonlyargs else "either", default)
    if arguments.vararg:
        yield made(arguments.vararg, "*")
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        yield made(argument, "keyword", default)
    if arguments.kwarg:
        yield made(arguments.kwarg, "**")


def _follow_kwargs(node: Function, name: str, function: Definition, source: Source) -> None:
    """Every use of **kwargs must be understood, or the function is open."""
    nodes = walk(*node.body)
    unexplained = {inner for inner in nodes if isinstance(inner, ast.Name) and inner.id == name}
    forwards, touches = [], []
    # `if kwargs: raise TypeError(…)` refuses whatever has not been taken by then.
    refusing = [each for each in node.body if isinstance(each, ast.If) and chain_of(each.test) == name]
    refusing = [each for each in refusing if isinstance(each.body[-1], ast.Raise) and not _may_go_on(each.body)]
    unexplained -= set(walk(*refusing))
    for inner in nodes:
        holder, key, reads = _key_use(inner)
        if holder in unexplained and isinstance(key, ast.Constant) and isinstance(key.value, str):
            unexplained.discard(holder)
            if reads:
                function.takes[key.value] = source.quote(key.lineno)
            else:
                touches.append(key.value)
        elif isinstance(inner, ast.Call) and (spread := unexplained & {k.value for k in inner.keywords if not k.arg}):
            unexplained -= spread
            given = tuple(keyword.arg for keyword in inner.keywords if keyword.arg)
            positional = sum(not isinstance(argument, ast.Starred) for argument in inner.args)
            forwards.append(Forward(outside_chain(inner.func, node, nodes), positional, given))
    function.forwards, function.touches = tuple(dict.fromkeys(forwards)), tuple(touches)
    function.is_open = (
        bool(unexplained)
        or not (forwards or refusing)
        or any(chain_of(n) == "locals()" for n in nodes if isinstance(n, ast.Call))
    )


def _may_go_on(body: list[ast.stmt]) -> bool:
    return any(isinstance(statement, ast.Return) for statement in own_statements(body))


def _key_use(node: ast.AST) -> tuple[ast.AST | None, ast.AST | None, bool]:
    """The mapping, the key, and whether the value is read."""
    if isinstance(node, ast.Subscript):
        return node.value, node.slice, isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
        return node.comparators[0], node.left, False
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args:
        if node.func.attr in ("pop", "get", "setdefault"):
            return node.func.value, node.args[0], node.func.attr != "setdefault"
    return None, None, False


def outside_chain(called: ast.expr, function: Function, nodes: list[ast.AST]) -> str:
    """With a local variable replaced by what it was given. Unknown where that cannot be known."""
    name = chain_of(called)
    if name is None:
        return UNKNOWN
    root = re.split(r"[.(]", name)[0]
    bound = [n for n in nodes if isinstance(n, BINDERS) and root in (getattr(n, field, None) for field in BOUND_AS)]
    stores = [n for n in nodes if type(n) is ast.Name and n.id == root and isinstance(n.ctx, ast.Store)]
    if not bound and not stores:
        is_parameter = any(isinstance(n, ast.arg) and n.arg == root for n in walk(function.args))
        return UNKNOWN if is_parameter and root not in ("self", "cls") else name
    for node in nodes if len(stores) == 1 and not bound else ():
        if isinstance(node, ast.withitem) and node.optional_vars is stores[0]:
            return (chain_of(node.context_expr) or UNKNOWN) + WITH + name[len(root) :]
        if isinstance(node, ast.Assign) and node.targets == stores and isinstance(node.value, ast.Call):
            return (chain_of(node.value) or UNKNOWN) + name[len(root) :]
    return UNKNOWN

"""What a function's syntax shows: its parameters, where its **kwargs go, and whether it is deprecated."""

import ast
import re
from collections.abc import Iterator
from typing import Literal

from hearsay.code.python.facts import Definition, Forward, Parameter, Passed
from hearsay.code.quote import Quote

Function = ast.FunctionDef | ast.AsyncFunctionDef

LONGEST_QUOTE = 700
WARNS = re.compile(
    r"Deprecat\w*Warning|RemovedIn\w+|Deprecated\w*Since\w*|FutureWarning.*deprecat|deprecat.*FutureWarning", re.DOTALL
)
SPEAKS_OF_REMOVAL = re.compile(r"eprecat|emoved|no longer")  # with or without a capital


class Source:
    def __init__(self, text: str, path: str) -> None:
        self.stub = path if path.endswith(".pyi") else ""
        self.lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self.may_deprecate = "eprecat" in text or "RemovedIn" in text

    def quote(self, first: int, last: int | None = None) -> Quote:
        return Quote(first, "\n".join(self.lines[first - 1 : last or first]).strip()[:LONGEST_QUOTE], self.stub)

    def of(self, node: ast.stmt | ast.expr) -> Quote:
        return self.quote(node.lineno, node.end_lineno)

    def header(self, node: Function | ast.ClassDef) -> Quote:
        body = min([node.body[0].lineno, *(d.lineno for d in getattr(node.body[0], "decorator_list", ()))])
        last = max(node.lineno, body - 1)
        while last > node.lineno and self.lines[last - 1].strip()[:1] in ("", "#"):
            last -= 1
        return self.quote(node.lineno, last if not self.lines[body - 1].lstrip().startswith(")") else body)


def chain_of(node: ast.AST | None) -> str | None:
    """A name, attribute chain or call as "a.b().c". Subscripts are left out."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Subscript):
        return chain_of(node.value)
    inner = (
        chain_of(node.value if isinstance(node, ast.Attribute) else node.func)
        if isinstance(node, ast.Attribute | ast.Call)
        else None
    )
    return inner and (f"{inner}.{node.attr}" if isinstance(node, ast.Attribute) else f"{inner}()")


def spelled(node: ast.expr | None) -> str | None:
    return None if node is None else text if len(text := ast.unparse(node)) <= 80 else "…"


def read_function(node: Function, source: Source) -> Definition:
    quote = source.header(node)
    function = Definition(
        kind="function",
        quote=quote,
        decorators=decorators_of(node),
        parameters=tuple(_parameters(node.args, source, quote)),
        deprecation=deprecation_of(node, source),
        keeps_signature=_as_decorator(node),
    )
    if node.args.kwarg:
        _follow_kwargs(node, node.args.kwarg.arg, function, source)
    body = "\n".join(source.lines[node.lineno - 1 : node.end_lineno])
    if SPEAKS_OF_REMOVAL.search(body):
        _read_warnings(node, function, source)
    return function


def decorators_of(node: Function | ast.ClassDef) -> tuple[str, ...]:
    return tuple(chain_of(decorator) or "?" for decorator in node.decorator_list)


def deprecation_of(node: Function | ast.ClassDef | ast.Module, source: Source) -> Quote | None:
    for decorator in getattr(node, "decorator_list", ()):
        if re.search(r"(?:^|\.)_?deprecated(?:\(\))?$", chain_of(decorator) or ""):
            return source.of(decorator)
    if not source.may_deprecate:
        return None
    for statement in node.body:
        if _is_warning(statement, source) and not re.search(
            r"(?i)\b(?:argument|parameter|keyword|default)", source.of(statement).text
        ):
            return source.of(statement)
        if any(isinstance(inner, ast.Return) for inner in _own_statements(statement)):
            break  # what follows an early return is conditional
    # A directive further down, or indented, is about a parameter.
    summary = re.split(r"(?m)^(?:Parameters|Args|Arguments|Attributes|:param|-{3,})", ast.get_docstring(node) or "")[0]
    directive = re.search(r"(?ms)^\.\. deprecated::(.*?)(?=^\S|\Z)", summary)
    if directive and not re.search(r"(?i)\b(?:argument|parameter|keyword|passing|option|attribute)", directive[1]):
        lines = range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1)
        return next((source.quote(n) for n in lines if ".. deprecated::" in source.lines[n - 1]), None)
    return None


def _own_statements(statement: ast.stmt) -> Iterator[ast.stmt]:
    yield statement
    if not isinstance(statement, Function | ast.ClassDef):
        for part in ("body", "orelse", "finalbody", "handlers"):
            for inner in getattr(statement, part, ()):
                yield from _own_statements(inner)


def _is_warning(statement: ast.stmt, source: Source) -> bool:
    is_call = isinstance(statement, ast.Expr) and (chain_of(statement.value) or "").endswith("warn()")
    return is_call and bool(WARNS.search(source.of(statement).text))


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
    nodes = [inner for statement in node.body for inner in ast.walk(statement)]
    unexplained = {inner for inner in nodes if isinstance(inner, ast.Name) and inner.id == name}
    forwards, touches = [], []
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
            forwards.append(Forward(_callee(inner.func, node, nodes), positional, given))
    function.forwards, function.touches = tuple(dict.fromkeys(forwards)), tuple(touches)
    function.is_open = (
        bool(unexplained) or not forwards or any(chain_of(n) == "locals()" for n in nodes if isinstance(n, ast.Call))
    )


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


def _callee(called: ast.expr, function: Function, nodes: list[ast.AST]) -> str:
    """With a local variable replaced by what it was given. "?" where that cannot be known."""
    name = chain_of(called)
    if name is None or any(isinstance(inner, ast.Subscript) for inner in ast.walk(called)):
        return "?"
    root = re.split(r"[.(]", name)[0]
    bound = [
        n
        for n in nodes
        if root in (getattr(n, "name", None), getattr(n, "asname", None), getattr(n, "arg", None))
        and not isinstance(n, ast.keyword)
    ]
    stores = [n for n in nodes if isinstance(n, ast.Name) and n.id == root and isinstance(n.ctx, ast.Store)]
    if not bound and not stores:
        is_parameter = any(isinstance(n, ast.arg) and n.arg == root for n in ast.walk(function.args))
        return "?" if is_parameter and root not in ("self", "cls") else name
    for node in nodes if len(stores) == 1 and not bound else ():
        if isinstance(node, ast.withitem) and node.optional_vars is stores[0]:
            return (chain_of(node.context_expr) or "?") + name[len(root) :]
        if isinstance(node, ast.Assign) and node.targets == stores and isinstance(node.value, ast.Call):
            return (chain_of(node.value) or "?") + name[len(root) :]
    return "?"


def _read_warnings(node: Function, function: Definition, source: Source) -> None:
    names = {parameter.name for parameter in function.parameters} | function.takes.keys()
    near = set()
    for statement in (inner for outer in node.body for inner in _own_statements(outer)):
        text = source.of(statement).text
        if isinstance(statement, ast.Raise) and statement in node.body and SPEAKS_OF_REMOVAL.search(text):
            function.is_remnant = True
        elif isinstance(statement, ast.If) and SPEAKS_OF_REMOVAL.search(text):
            tested = names & set(re.findall(r"\w+", ast.unparse(statement.test)))
            near |= tested
            warning = next((inner for inner in statement.body if _is_warning(inner, source)), None)
            for name in tested if warning and len(tested) == 1 else ():
                # "The 'x' argument is deprecated", as against one of its values.
                if warning and re.search(
                    rf"\b{name}\W+(?:(?:argument|parameter|keyword|kwarg|shortcut) )?(?:is|has been)",
                    source.of(warning).text,
                ):
                    function.deprecated_parameters[name] = source.of(warning)
    function.warns_of = tuple(sorted(near))


def _as_decorator(node: Function) -> Literal["itself", "when called"] | None:
    if _hands_back(node):
        return "itself"
    inner = _returned_function(node)
    return "when called" if inner and _hands_back(inner) else None


def _returns(node: Function) -> set[str | None]:
    values = [s.value for outer in node.body for s in _own_statements(outer) if isinstance(s, ast.Return)]
    return {
        chain_of(v.args[1] if isinstance(v, ast.Call) and chain_of(v) == "cast()" and v.args[1:] else v) for v in values
    }


def _returned_function(node: Function) -> Function | None:
    nested = [statement for statement in node.body if isinstance(statement, Function)]
    return next((inner for inner in nested if _returns(node) == {inner.name}), None)


def _hands_back(node: Function) -> bool:
    """Whether it returns its argument, or a wrapper that passes every keyword on to it."""
    given = [
        argument.arg for argument in (*node.args.posonlyargs, *node.args.args) if argument.arg not in ("self", "cls")
    ]
    if len(given) != 1 or not isinstance(node.body[-1], ast.Return):
        return False
    wrapper = _returned_function(node)
    if not wrapper and _returns(node) != {given[0]}:
        return False
    for inner in ast.walk(node):
        is_store = isinstance(getattr(inner, "ctx", None), ast.Store)
        if chain_of(inner) == "setattr" or (
            is_store and re.fullmatch(rf"{given[0]}(?:\.(?:[^_].*|__init__|__new__))?", chain_of(inner) or "")
        ):
            return False
    if not wrapper:
        return True
    if (
        not wrapper.args.kwarg
        or wrapper.args.kwonlyargs
        or [a.arg for a in wrapper.args.args] not in ([], ["self"], ["cls"])
    ):
        return False
    uses = [n for n in ast.walk(wrapper) if isinstance(n, ast.Name) and n.id == wrapper.args.kwarg.arg]
    calls = [n for n in ast.walk(wrapper) if isinstance(n, ast.Call) and chain_of(n.func) == given[0]]
    return bool(uses) and set(uses) == {k.value for call in calls for k in call.keywords}

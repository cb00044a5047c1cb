"""What a library still spells only to say that it is gone: a body that only raises, a keyword that is refused."""

import ast
import re
from collections.abc import Iterator, Sequence

from hearsay.code.python.surface.facts import Refusal
from hearsay.code.python.syntax import Function, Source, chain_of, is_none, own_statements, string_of, walk

SAYS_IT_IS_GONE = re.compile(
    r"(?i)(?<!be )removed|no longer|any ?more|(?:has been|was|is now) (?:renamed|moved|replaced)|\bexpired"
)
LONGEST_MESSAGE = 400


def refusal_of(body: Sequence[ast.stmt], source: Source, module: ast.AST) -> Refusal | None:
    """Of a body that does nothing but raise an error about a removal."""
    *before, last = body
    if not isinstance(last, ast.Raise) or not all(
        isinstance(each, ast.Expr | ast.Assign | ast.Import) for each in before
    ):
        return None
    message = _message_in([*(each for each in before if isinstance(each, ast.Assign)), last], module)
    is_gone = SAYS_IT_IS_GONE.search(f"{chain_of(last.exc)} {message}")
    return Refusal(source.of(last), message[:LONGEST_MESSAGE]) if is_gone else None


def refused_keywords(node: Function, source: Source, module: ast.AST) -> dict[str, Refusal]:
    """Those whose presence the function tests before anything else can end it, only to raise."""
    defaults = _defaults_of(node.args)
    held = {name: name for name in defaults}  # the keyword whose value each variable holds
    refused = {}
    for statement in node.body:
        if isinstance(statement, ast.If) and (refusal := refusal_of(statement.body, source, module)):
            for keyword, needs_a_value in _given_if(statement.test, node, held, defaults):
                refused[keyword] = Refusal(refusal.quote, refusal.message, needs_a_value)
        if any(isinstance(inner, ast.Return) for inner in own_statements([statement])):
            break
        for target in (
            each for each in walk(statement) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        ):
            held.pop(target.id, None)
        if isinstance(statement, ast.Assign) and (taken := _taken_by(statement.value, node)):
            held[chain_of(statement.targets[0]) or ""] = taken
    return refused


def _given_if(
    test: ast.expr, function: Function, held: dict[str, str], defaults: dict[str, str]
) -> Iterator[tuple[str, bool]]:
    """Each keyword that makes the test true, and whether it must have a true value for that."""
    match test:
        case ast.BoolOp(op=ast.Or()):
            for option in test.values:
                yield from _given_if(option, function, held, defaults)
        case ast.Compare(ops=[ast.In()], comparators=[ast.Name(id=name)]):
            if function.args.kwarg and name == function.args.kwarg.arg and (keyword := string_of(test.left)):
                yield keyword, False
        case ast.Compare(ops=[ast.IsNot() | ast.NotEq()], comparators=[other]):
            keyword = held.get(chain_of(test.left) or "") or _taken_by(test.left, function)
            is_a_sentinel = isinstance(other, ast.Name | ast.Attribute) and defaults.get(keyword or "") == ast.unparse(
                other
            )
            if keyword and (is_a_sentinel or (is_none(other) and defaults.get(keyword, "None") == "None")):
                yield keyword, not is_a_sentinel
        case ast.Name() | ast.Call():
            if keyword := held.get(chain_of(test) or "") or _taken_by(test, function):
                yield keyword, True


def _taken_by(value: ast.expr, function: Function) -> str | None:
    """The key of `kwargs.pop("key", None)`."""
    kwargs = function.args.kwarg.arg if function.args.kwarg else None
    is_taken = isinstance(value, ast.Call) and value.args and chain_of(value.func) in (f"{kwargs}.pop", f"{kwargs}.get")
    return string_of(value.args[0]) if isinstance(value, ast.Call) and is_taken else None


def _defaults_of(arguments: ast.arguments) -> dict[str, str]:
    ordered = zip(reversed([*arguments.posonlyargs, *arguments.args]), reversed(arguments.defaults), strict=False)
    pairs = [*ordered, *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)]
    return {parameter.arg: ast.unparse(default) for parameter, default in pairs if default}


def _message_in(nodes: Sequence[ast.AST], module: ast.AST, depth: int = 0) -> str:
    """Its own sentences or, with none, those of the error's class or the constant that it names."""
    parts = sorted((each for each in walk(*nodes) if hasattr(each, "lineno")), key=_position)
    pieces = ["{}" if isinstance(part, ast.FormattedValue) else string_of(part) or "" for part in parts]
    if any(" " in piece for piece in pieces):
        return " ".join(
            "".join(piece for piece in pieces if " " in piece or not piece.replace("-", "_").isidentifier()).split()
        )
    names = {part.id for part in parts if isinstance(part, ast.Name)}
    named = [each for each in getattr(module, "body", ()) if _name_of(each) in names]
    inside = [inner for each in named for inner in (each.body if isinstance(each, ast.ClassDef) else [each])]
    return (
        _message_in([each for each in inside if not isinstance(each, ast.Expr)], module, depth + 1)
        if named and depth < 2
        else ""
    )


def _position(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def _name_of(statement: ast.stmt) -> str | None:
    if isinstance(statement, ast.Assign):
        return chain_of(statement.targets[0])
    return statement.name if isinstance(statement, ast.ClassDef) else None

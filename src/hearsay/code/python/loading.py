"""What a module does as soon as it is imported, and which Python each part of it needs."""

import ast
import operator
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from hearsay.code.python.syntax import MAY_BE_NEWER, Function, chain_of, is_none, parse, walk

Minors = tuple[int, ...]
EVERY_PYTHON: Minors = tuple(range(6, 20))
COMPARISONS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
BUILT_IN_TYPES = set("str int float bool bytes list dict set frozenset tuple type complex object".split())
CONTAINERS = set("list dict set frozenset tuple type".split())


class Feature(NamedTuple):
    name: str
    minor: int
    pep: int


FEATURES = {
    "walrus": Feature("the operator `:=`", 8, 572),
    "generic": Feature("a built-in type with a subscript, in an annotation that is evaluated", 9, 585),
    "union": Feature("`|` between types, in an annotation that is evaluated", 10, 604),
    "match": Feature("the `match` statement", 10, 634),
    "except*": Feature("`except*`", 11, 654),
    "type_parameter": Feature("a list of type parameters", 12, 695),
    "type_alias_statement": Feature("the `type` statement", 12, 695),
    "quotes": Feature("an f-string that uses its own quotes or a backslash in a field", 12, 701),
    "template": Feature("a t-string", 14, 750),
    "except list": Feature("`except` with several types and no brackets", 14, 758),
}


class Import(NamedTuple):
    module: str  # with its leading dots
    names: tuple[str, ...]
    line: int
    minors: Minors  # the Pythons on which it runs for certain. None at all for a lazy or guarded one


class Loading(Struct, omit_defaults=True):
    imports: list[Import] = []
    features: list[tuple[str, int, Minors]] = []  # each with its line, and the Pythons that meet it


def loading_of(text: str) -> Loading:
    if not (tree := parse(text)):
        return Loading()
    certain, nodes = dict(_run_at_once(tree.body, EVERY_PYTHON)), walk(tree)
    imports = [each for node in nodes for each in _imports(node, certain)]
    kinds = {ast.NamedExpr: "walrus", ast.Match: "match", ast.TryStar: "except*"}
    features = [(kinds[type(node)], vars(node)["lineno"], EVERY_PYTHON) for node in nodes if type(node) in kinds]
    features += [(name, line, EVERY_PYTHON) for name, line in _newer_syntax(text)]
    if not any(each.module == "__future__" and "annotations" in each.names for each in imports):
        features += [(name, line, minors) for node, minors in certain.items() for name, line in _in_annotations(node)]
    return Loading(imports, features)


def _run_at_once(body: list[ast.stmt], minors: Minors) -> Iterator[tuple[ast.AST, Minors]]:
    for statement in body:
        yield statement, minors
        if isinstance(statement, ast.ClassDef):
            yield from _run_at_once(statement.body, minors)
        elif isinstance(statement, ast.If):
            answers = {minor: _holds_on(statement.test, minor) for minor in minors}
            for branch, answer in ((statement.body, True), (statement.orelse, False)):
                yield from _run_at_once(branch, tuple(minor for minor in minors if answers[minor] is answer))


def _holds_on(test: ast.expr, minor: int) -> bool | None:
    """None unless it compares the version with a pair of numbers."""
    match test:
        case ast.Compare(left, [comparison], [ast.Tuple([ast.Constant(3), ast.Constant(int(other))])]):
            is_version = ast.unparse(left).removeprefix("sys.").removesuffix("[:2]") == "version_info"
            if is_version and (compare := COMPARISONS.get(type(comparison))):
                return bool(compare((minor,) if isinstance(left, ast.Subscript) else (minor, 0), (other,)))
    return None


def _imports(node: ast.AST, certain: dict[ast.AST, Minors]) -> Iterator[Import]:
    if isinstance(node, ast.Import):
        yield from (Import(each.name, (), node.lineno, certain.get(node, ())) for each in node.names)
    elif isinstance(node, ast.ImportFrom):
        names = tuple(each.name for each in node.names)
        yield Import("." * node.level + (node.module or ""), names, node.lineno, certain.get(node, ()))


def _in_annotations(statement: ast.AST) -> Iterator[tuple[str, int]]:
    annotations: list[ast.expr | None] = []
    if isinstance(statement, Function):
        annotations = [
            statement.returns,
            *(each.annotation for each in walk(statement.args) if isinstance(each, ast.arg)),
        ]
    elif isinstance(statement, ast.AnnAssign):
        annotations = [statement.annotation]
    for node in walk(*filter(None, annotations)):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            # Any other class may have a metaclass that gives `|` a meaning.
            sides = [each.value if isinstance(each, ast.Subscript) else each for each in (node.left, node.right)]
            if all(is_none(each) or chain_of(each) in BUILT_IN_TYPES for each in sides):
                yield "union", node.lineno
        elif isinstance(node, ast.Subscript) and chain_of(node.value) in CONTAINERS:
            yield "generic", node.lineno


def _newer_syntax(text: str) -> Iterator[tuple[str, int]]:
    """What the running Python may be too old to parse, or too new to tell apart."""
    if not MAY_BE_NEWER.search(text):
        return
    import tree_sitter_python
    from tree_sitter import Language, Parser, Query, QueryCursor

    language = Language(tree_sitter_python.language())
    root = Parser(language).parse(text.encode(errors="replace")).root_node
    wanted = """(function_definition (type_parameter) @type_parameter)
        (class_definition (type_parameter) @type_parameter)
        (type_alias_statement left: (type [(identifier) (generic_type)])) @type_alias_statement
        (string (interpolation)) @string (except_clause ",") @except"""
    for kind, nodes in QueryCursor(Query(language, wanted)).captures(root).items():
        for node in nodes:
            if kind == "string":
                opening = node.children[0].text or b""
                quotes = opening.lstrip(b"rRfFtT")
                fields = [
                    each.child_by_field_name("expression") for each in node.children if each.type == "interpolation"
                ]
                if b"t" in opening.lower():
                    yield "template", node.start_point.row + 1
                elif any(each and each.text and (quotes in each.text or b"\\" in each.text) for each in fields):
                    yield "quotes", node.start_point.row + 1
            else:
                yield "except list" if kind == "except" else kind, node.start_point.row + 1

"""Small readings of Python's syntax tree that the other readers share."""

import ast
import re
import threading
import warnings
from collections.abc import Iterator

from hearsay.code.model import CALL, INSTANCE, ITEM
from hearsay.code.python.surface.facts import UNKNOWN
from hearsay.code.quote import Quote
from hearsay.model.patterns import pattern

Function = ast.FunctionDef | ast.AsyncFunctionDef
LONGEST_QUOTE = 700
AWAITABLE, CONTEXT, YIELDING = "(awaitable)", "(context)", "(yielding)"  # steps that wrap a value
WRAPPERS = {"Awaitable": AWAITABLE, "Coroutine": AWAITABLE}
WRAPPERS |= dict.fromkeys(("Iterator", "Generator", "AsyncIterator", "AsyncGenerator"), YIELDING)
WRAPPERS |= {f"{a}{b}ContextManager": CONTEXT for a in ("", "Abstract") for b in ("", "Async")}
SLICE = "(slice)"
ELEMENTS, VALUES = "(elements ", "(values "  # each starts a step that names the class of what a container holds
SEQUENCES = set("list List set Set frozenset FrozenSet Sequence Iterable Collection MutableSequence deque".split())
MAPPINGS = set("dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict".split())
MAY_BE_NEWER = pattern(
    r"""(?:def|class) \w+\[|\btype \w+ ?[=\[]|\b(?i:r?[ft]r?)["']|except [\w.]+,|lazy (?:import|from) """
)
ALIAS_MARK = "_T"
# Neither the filter of warnings nor the parser of Python 3.11 is safe in threads.
_parsing = threading.Lock()


def parse(text: str) -> ast.Module | None:
    try:
        return parsed_or_too_deep(text)
    except RecursionError:
        return None


def parsed_or_too_deep(text: str) -> ast.Module | None:
    """Newer syntax than this interpreter's is read too. It raises RecursionError if the text nests too deeply."""
    if (tree := _parsed(text)) is not None or not MAY_BE_NEWER.search(text):
        return tree
    from hearsay.code.python.newer_syntax import as_older_syntax

    return _parsed(as_older_syntax(text, ALIAS_MARK))


def _parsed(text: str) -> ast.Module | None:
    try:
        with _parsing, warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError):
        return None
    except MemoryError:
        raise RecursionError from None


def lazy_alias(node: ast.stmt) -> tuple[ast.expr, ast.expr] | None:
    """The name and the value of `type A = B`."""
    is_rewritten = isinstance(node, ast.Assign) and len(node.targets) == 2 and chain_of(node.targets[0]) == ALIAS_MARK
    if isinstance(node, ast.Assign):
        return (node.targets[1], node.value) if is_rewritten else None
    return (vars(node)["name"], vars(node)["value"]) if type(node).__name__ == "TypeAlias" else None


class Source:
    def __init__(self, text: str, path: str) -> None:
        self.stub = path if path.endswith(".pyi") else ""
        self.lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self.may_deprecate = "eprecat" in text or "RemovedIn" in text

    def quote(self, first: int, last: int | None = None) -> Quote:
        return Quote(first, "\n".join(self.lines[first - 1 : last or first]).strip()[:LONGEST_QUOTE], self.stub)

    def of(self, node: ast.stmt | ast.expr) -> Quote:
        return self.quote(node.lineno, node.end_lineno)

    def text(self, node: ast.stmt) -> str:
        return "\n".join(self.lines[node.lineno - 1 : node.end_lineno])

    def code_of(self, node: Function) -> str:
        """Its lines from the last of its docstring on, or all of them if it has none."""
        has_a_docstring = node.body[1:] and isinstance(node.body[0], ast.Expr) and string_of(node.body[0].value)
        first = (node.body[0].end_lineno or 0) if has_a_docstring else node.lineno
        return "\n".join(self.lines[first - 1 : node.end_lineno])

    def header(self, node: Function | ast.ClassDef) -> Quote:
        body = min([node.body[0].lineno, *(d.lineno for d in getattr(node.body[0], "decorator_list", ()))])
        last = max(node.lineno, body - 1)
        while last > node.lineno and self.lines[last - 1].strip()[:1] in ("", "#"):
            last -= 1
        return self.quote(node.lineno, last if not self.lines[body - 1].lstrip().startswith(")") else body)


def walk(*roots: ast.AST) -> list[ast.AST]:
    """As ast.walk, in a third of the time: it is most of the cost of reading a module."""
    nodes = list(roots)
    for node in nodes:
        for name in node._fields:
            value = getattr(node, name, None)
            if type(value) is list:
                nodes += [each for each in value if isinstance(each, ast.AST)]
            elif name != "ctx" and isinstance(value, ast.AST):
                nodes.append(value)
    return nodes


def parents_in(root: ast.AST) -> dict[ast.AST, ast.AST]:
    parents, nodes = {}, [root]
    for node in nodes:
        for name in node._fields:
            value = getattr(node, name, None)
            for child in value if type(value) is list else [value]:
                if isinstance(child, ast.AST) and child._fields:
                    parents[child] = node
                    nodes.append(child)
    return parents


def chain_of(node: ast.AST | None) -> str | None:
    match node:
        case ast.Name():
            return node.id
        case ast.Attribute():
            return (inner := chain_of(node.value)) and f"{inner}.{node.attr}"
        case ast.Call():
            return (inner := chain_of(node.func)) and inner + CALL
        case ast.Subscript():
            return (inner := chain_of(node.value)) and inner + (SLICE if isinstance(node.slice, ast.Slice) else ITEM)
    return None


def steps_of(chain: str) -> list[str]:
    return re.findall(r"\([^()]*\)|[^.()]+", chain) or [UNKNOWN]


def spelled(node: ast.expr | None) -> str | None:
    if node is None:
        return None
    if isinstance(node, ast.Constant) and node.value is not ...:
        text = repr(node.value)
    else:
        text = ast.unparse(node) if node.lineno + 3 > (node.end_lineno or 0) else "…"
    return text if len(text) <= 80 else "…"


def string_of(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def words_in(*nodes: ast.AST) -> set[str]:
    """The strings that could be names."""
    strings = (string_of(inner) for node in nodes for inner in walk(node))
    return {each for each in strings if each and each.isidentifier()}


def is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def own_statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """With those in branches, but not those of inner functions and classes."""
    for statement in body:
        yield statement
        if hasattr(statement, "body") or isinstance(statement, ast.Match):
            if not isinstance(statement, Function | ast.ClassDef):
                for branch in (statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
                    for part in ("body", "orelse", "finalbody"):
                        yield from own_statements(getattr(branch, part, []))


def alternatives(node: ast.expr | None) -> list[ast.expr | None]:
    """The types that an annotation allows, without None. An entry of None is one that cannot be read."""
    if text := string_of(node):
        tree = parse(text.strip())
        only = tree.body[0] if tree and tree.body else None
        return alternatives(only.value) if isinstance(only, ast.Expr) else [None]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return alternatives(node.left) + alternatives(node.right)
    if isinstance(node, ast.Subscript):
        name = (chain_of(node.value) or "").rpartition(".")[2]
        arguments = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if name in ("Optional", "Union"):
            return [each for argument in arguments for each in alternatives(argument)]
        if name in ("Annotated", "Final", "ClassVar") and arguments:
            return alternatives(arguments[0])
    return [] if is_none(node) else [node]


def annotated_as(node: ast.expr | None) -> tuple[str, ...]:
    """The chain of each thing that a value with this annotation may be."""
    chains = []
    for each in alternatives(node):
        generic = each.value if isinstance(each, ast.Subscript) else each
        chain = chain_of(generic)
        name = (chain or "").rpartition(".")[2]
        if isinstance(each, ast.Subscript) and name in WRAPPERS:
            arguments = getattr(each.slice, "elts", None) or [each.slice]
            chains += [inner + WRAPPERS[name] for inner in annotated_as(arguments[-1 if name == "Coroutine" else 0])]
        elif name == "LiteralString" or (name == "Literal" and _is_text(each)):
            chains.append("str" + INSTANCE)
        elif name == "Self":
            chains.append("self")
        else:
            chains.append(chain + INSTANCE + _contents_of(each, name) if chain else UNKNOWN)
    return tuple(dict.fromkeys(chains)) or (UNKNOWN,)


def _contents_of(container: ast.expr | None, name: str) -> str:
    """The step that says what it holds, if that is one plain class."""
    if not isinstance(container, ast.Subscript) or name not in SEQUENCES | MAPPINGS:
        return ""
    held = alternatives((getattr(container.slice, "elts", None) or [container.slice])[-1])
    if len(held) != 1 or not isinstance(held[0], ast.Name | ast.Attribute) or "(" in (chain_of(held[0]) or "("):
        return ""
    return f"{ELEMENTS if name in SEQUENCES else VALUES}{chain_of(held[0])})"


def _is_text(literal: ast.expr | None) -> bool:
    values = getattr(literal.slice, "elts", [literal.slice]) if isinstance(literal, ast.Subscript) else [None]
    return all(string_of(value) is not None for value in values)

"""What a snippet of Python uses of the modules that it imports."""

import ast
import re
import textwrap
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hearsay.code.python.functions import chain_of
from hearsay.model.patterns import pattern

EXPECTS_FAILURE = pattern(
    r"ImportError|ModuleNotFoundError|AttributeError|TypeError|hasattr\(|version_info|__version__|mock|monkeypatch"
)


class Use(NamedTuple):
    line: int  # from 0
    module: str
    symbol: str
    keyword: str | None = None


def uses_in(code: str) -> list[Use]:
    if ">>> " in code:
        code = "\n".join(
            line.lstrip()[4:] if line.lstrip().startswith((">>> ", "... ")) else "" for line in code.split("\n")
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(textwrap.dedent(code))))
        return [] if EXPECTS_FAILURE.search(code) else sorted(_uses(nodes), key=lambda use: use.line)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _uses(nodes: list[ast.AST]) -> Iterator[Use]:
    meanings: dict[str, str] = {}
    for node in nodes:
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if isinstance(node, ast.Import):
                meanings[alias.asname or alias.name.partition(".")[0]] = (
                    alias.name if alias.asname else alias.name.partition(".")[0]
                )
                yield from [_use(alias, alias.name)] * ("." in alias.name)
            elif isinstance(node, ast.ImportFrom) and not node.level and alias.name != "*":
                meanings[alias.asname or alias.name] = f"{node.module}.{alias.name}"
                yield _use(alias, f"{node.module}.{alias.name}")
    bound = Counter(n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    bound.update(n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef))
    bound.update(n.arg for n in nodes if isinstance(n, ast.arg))
    meanings = {name: meaning for name, meaning in meanings.items() if name not in bound}

    def meaning(node: ast.AST) -> str | None:
        name = None if any(isinstance(inner, ast.Subscript) for inner in ast.walk(node)) else chain_of(node)
        root = re.split(r"[.(]", name)[0] if name else ""
        return meanings[root] + name[len(root) :] if name and root in meanings else None

    for node in nodes:
        target, value = (node.targets[0], node.value) if isinstance(node, ast.Assign) else (None, None)
        if (
            isinstance(target, ast.Name)
            and bound[target.id] == 1
            and isinstance(value, ast.Call)
            and (made := meaning(value))
        ):
            meanings[target.id] = made
    assigned = {n.attr for n in nodes if isinstance(n, ast.Attribute) and not isinstance(n.ctx, ast.Load)}
    inner = {n.value for n in nodes if isinstance(n, ast.Attribute)}
    for node in nodes:
        if (
            isinstance(node, ast.Attribute)
            and node not in inner
            and node.attr not in assigned
            and (symbol := meaning(node))
        ):
            yield _use(node, symbol)
        elif isinstance(node, ast.Call) and (symbol := meaning(node.func)):
            yield from (_use(keyword, symbol, keyword.arg) for keyword in node.keywords if keyword.arg)


def _use(node: ast.alias | ast.expr | ast.keyword, symbol: str, keyword: str | None = None) -> Use:
    return Use(node.lineno - 1, symbol.partition(".")[0], symbol, keyword)

"""The names that a module's own tables list, where code serves or sets names from a table."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from hearsay.code.python.syntax import chain_of, walk, words_in

Keys = set[str] | None  # None is any name
COLLECTIONS = ("dict", "set", "frozenset", "tuple", "list", "sorted")
ADDING = ("update", "add", "append", "extend", "setdefault")
DEEPEST = 6


class Tables:
    """The keys of the collections that a module writes out."""

    def __init__(self, tree: ast.AST) -> None:
        self.tree = tree

    @cached_property
    def _given(self) -> dict[str, list[ast.expr | None]]:
        """By name, in whichever scope: all that is assigned or added to it. None is what cannot be seen."""
        given: defaultdict[str, list[ast.expr | None]] = defaultdict(list)
        explained: set[ast.AST] = set()
        for node in walk(self.tree):
            for target, value in _stores_by(node):
                explained.add(target)
                if isinstance(target, ast.Subscript):
                    given[chain_of(target.value) or ""].append(target.slice)
                else:
                    given[chain_of(target) or ""].append(value)
            match node:
                case ast.Call(func=ast.Attribute(value=table, attr=method)) if method in ADDING:
                    given[chain_of(table) or ""].append(node.args[0] if node.args else None)
                case ast.AnnAssign(value=None):
                    explained.add(node.target)
                case ast.Name(ctx=ast.Store()) if node not in explained:
                    given[node.id].append(None)
                case ast.arg():
                    given[node.arg].append(None)
                case ast.alias():
                    given[node.asname or node.name].append(None)
                case ast.ClassDef():
                    given[node.name].append(ast.List([ast.Constant(name) for name in _assigned_in(node)]))
        return given

    @cached_property
    def _looping(self) -> dict[ast.AST, ast.expr]:
        """Each mention of a loop's variable inside its loop, whatever else has that name, and what it runs over."""
        found: dict[ast.AST, ast.expr] = {}
        for loop in (
            node for node in walk(self.tree) if isinstance(node, ast.For) and isinstance(node.target, ast.Name)
        ):
            mentions = [n for n in walk(*loop.body) if isinstance(n, ast.Name) and n.id == chain_of(loop.target)]
            if all(isinstance(each.ctx, ast.Load) for each in mentions):
                found |= dict.fromkeys(mentions, loop.iter)
        return found

    def keys(self, node: ast.expr | None, depth: int = 0) -> Keys:
        """The names that a collection holds, or that a variable may be."""
        inner: list[ast.expr | None]
        match node:
            case _ if depth > DEEPEST:
                return None
            case ast.Constant():
                return set(re.findall(r"\w+", node.value[:200])) if isinstance(node.value, str) else set()
            case ast.Name():
                inner = [self._looping[node]] if node in self._looping else self._given.get(node.id, [None])
            case ast.Attribute(attr="name" | "__members__"):  # of an enum that is written here
                inner = [node.value]
            case ast.Dict():
                inner = [key or value for key, value in zip(node.keys, node.values, strict=True)]
            case ast.List() | ast.Tuple() | ast.Set():
                # In a list of pairs, the names are written out and what stands beside them need not be.
                inner = [each.elts[0] if isinstance(each, ast.Tuple) and each.elts else each for each in node.elts]
                pairs = [each for each in node.elts if isinstance(each, ast.Tuple)]
                inner += [ast.Constant(word) for word in words_in(*pairs)]
            case ast.DictComp() | ast.SetComp() | ast.ListComp() | ast.GeneratorExp():
                key = node.key if isinstance(node, ast.DictComp) else node.elt
                inner = [each.iter for each in node.generators] if isinstance(key, ast.Name) else [key]
            case ast.JoinedStr(values=[ast.Constant(value=str(start)), ast.FormattedValue(value=last)]):
                inner = [last if start.endswith((".", ":")) else None]  # "module:name"
            case ast.BinOp(op=ast.BitOr()):
                inner = [node.left, node.right]
            case ast.Call(func=ast.Attribute(attr="keys" | "items" | "split", value=value)):
                inner = [value]
            case ast.Call(func=ast.Name(id=name)) if name in COLLECTIONS:
                inner = [*node.args, *(ast.Constant(each.arg) if each.arg else each.value for each in node.keywords)]
            case _:
                return None
        found: set[str] = set()
        for each in inner:
            if (keys := self.keys(each, depth + 1)) is None:
                return None
            found |= keys
        return found

    def listing(self, node: ast.expr) -> Keys:
        """An empty table is one that is filled from elsewhere."""
        return self.keys(node) or None


def _stores_by(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr | None]]:
    """Each target of an assignment or a loop, with what it is given or runs over."""
    match node:
        case ast.Assign():
            yield from ((target, node.value) for target in node.targets)
        case ast.AnnAssign(value=ast.expr()) | ast.AugAssign():
            yield node.target, node.value
        case ast.For() | ast.comprehension():
            first, *others = getattr(node.target, "elts", None) or [node.target]
            yield first, node.iter
            # In `for key, value in table.items()`, the value is none of the table's keys.
            is_of_items = (chain_of(node.iter) or "").endswith(".items()")
            yield from ((other, None if is_of_items else node.iter) for other in others)


def _assigned_in(node: ast.ClassDef) -> Iterator[str]:
    return (chain_of(t) or "" for each in node.body if isinstance(each, ast.Assign) for t in each.targets)

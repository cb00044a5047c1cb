"""Follows expressions, noting each use in them. scan/walk.py adds the statements."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from hearsay.code.model import AWAIT, CALL, ELEMENT, INSTANCE, ITEM, Kind
from hearsay.code.python.scan import annotations, guards, handlers, patching
from hearsay.code.python.scan.scopes import Scope
from hearsay.code.python.syntax import chain_of, string_of, walk
from hearsay.code.scans import HERE, SUPER, Chain, Definition, Patch, Scan, agreed, stepped

NARROWS = re.compile(r"isinstance|issubclass|hasattr|type|assertIsInstance|_?is_?\w+")
FILLS = ("append", "add", "appendleft", "insert", "setdefault", "extend", "update")
PARTIAL = Chain("functools", ("partial",))
MAKE_OWN_CLASSES = ("collections.namedtuple", "typing.NamedTuple", "typing.TypedDict", "dataclasses.make_dataclass")
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Word = ast.expr | ast.alias | ast.keyword | ast.stmt


class Seen(NamedTuple):
    kind: Kind
    value: Chain  # what is used; for a call, what is called
    node: Word
    guard: int
    functions: tuple[str, ...]  # those that it stands in
    is_called: bool


class Expressions:
    def __init__(self) -> None:
        self.scan, self.seen = Scan(), list[Seen]()
        self.scope = self.module = Scope(None)
        self.flags = guards.Flags(lambda: self.scope)
        self.guard = guards.UNGUARDED
        self.mentions: dict[str, int] = {}  # of each name: the guard that all its mentions share
        self.functions: tuple[str, ...] = ()
        self.method_of: Chain | None = None
        self.shared: set[str] = set()  # names that `global` or `nonlocal` lets any function change
        self._is_muted = False

    def see(self, kind: Kind, value: Chain | None, node: Word, *, is_called: bool = False) -> None:
        if value and not self._is_muted:
            self.seen.append(Seen(kind, value, node, self.guard, self.functions, is_called))

    @contextmanager
    def under(self, guard: int) -> Iterator[None]:
        outer, self.guard = self.guard, self.guard | guard
        try:
            yield
        finally:
            self.guard = outer

    def value_of(self, node: ast.expr) -> Chain | None:
        """Of an expression that is not run here, or whose uses are noted already."""
        outer, self._is_muted = self._is_muted, True
        try:
            with self.under(guards.TEST):
                return self.expression(node)
        finally:
            self._is_muted = outer

    def test(self, test: ast.expr) -> int:
        self.expression(test)
        return self.flags.guard_of(test)

    def narrow(self, node: ast.expr) -> None:
        """A module stays what it is, whatever is asked of it."""
        value = self.value_of(node)
        if value and (value.module == HERE or any(step[0] == "(" for step in value.steps) or value.module[0] in ".("):
            self.scope.narrowed.add(value)

    def expression(self, node: ast.expr, *, is_called: bool = False) -> Chain | None:
        if type(node) is ast.Name:
            self._mention(node.id)
            value = self.scope.look_up(node.id)
        elif type(node) is ast.Attribute:
            value = stepped(self.expression(node.value), node.attr)
            self._mention(node.attr)
            self.see("member", value, node, is_called=is_called)
        elif type(node) is ast.Constant:
            return None
        else:
            value = self._compound(node)
        return None if value is None or self.scope.is_narrowed(value) else value

    def _compound(self, node: ast.expr) -> Chain | None:
        match node:
            case ast.Call():
                return self._call(node)
            case ast.Subscript():
                return self._item(node)
            case ast.Await():
                return stepped(self.expression(node.value), AWAIT)
            case ast.NamedExpr():
                self.flags.note_assignment(node.target.id, node.value, self.guard)
                self.bind(node.target, self.expression(node.value))
                return self.scope.look_up(node.target.id)
            case ast.IfExp():
                with self.under(self.test(node.test)):
                    return agreed([self.expression(node.body), self.expression(node.orelse)])
            case ast.BoolOp():
                with self.under(guards.UNGUARDED):
                    for operand in node.values:
                        self.guard |= self.test(operand)
                return None
            case ast.List() | ast.Set() | ast.Tuple():
                return self._container("sequence", [self.expression(element) for element in node.elts])
            case ast.Dict():
                self._parts(*filter(None, node.keys))
                values = [self.expression(value) for value in node.values]
                return self._container("mapping", values) if all(node.keys) else None
            case ast.Lambda() | ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._inner_scope(node)
        self._parts(*(child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)))
        return None

    def _parts(self, *parts: ast.expr) -> None:
        """A long sum is a deep tree, and so is taken apart without recursion."""
        waiting = list(reversed(parts))
        while waiting:
            if isinstance(part := waiting.pop(), ast.BinOp):
                waiting += [part.right, part.left]
            else:
                self.expression(part)

    def _item(self, node: ast.Subscript) -> Chain | None:
        container = self.expression(node.value)
        self.expression(node.slice)
        return None if isinstance(node.slice, ast.Slice) else stepped(container, ITEM)

    def _container(self, kind: str, elements: list[Chain | None]) -> Chain | None:
        element = agreed(elements)
        return element and self.scan.define(Definition("mapping" if kind == "mapping" else "sequence", gives=[element]))

    def _mention(self, name: str) -> None:
        if name not in self.functions[-1:]:  # a function that calls itself was called from elsewhere first
            self.mentions[name] = self.mentions.get(name, self.guard) & self.guard

    def _inner_scope(self, node: ast.Lambda | Comprehension) -> Chain | None:
        outer, self.scope = self.scope, Scope(self.scope)
        with self.under(guards.UNGUARDED):
            if isinstance(node, ast.Lambda):
                for parameter in (each for each in walk(node.args) if isinstance(each, ast.arg)):
                    self.scope.bind(parameter.arg, None)
            for generator in getattr(node, "generators", ()):
                self.bind_element(generator.target, generator.iter)
                for test in generator.ifs:
                    self.guard |= self.test(test)
            parts = [getattr(node, part) for part in ("key", "body", "elt", "value") if hasattr(node, part)]
            element = [self.expression(part) for part in parts][-1]
        self.scope = outer
        if isinstance(node, ast.Lambda):
            return None
        return self._container("mapping" if isinstance(node, ast.DictComp) else "sequence", [element])

    def _call(self, node: ast.Call) -> Chain | None:
        function, name = node.func, patching.variable_in(node.func)
        if isinstance(function, ast.Attribute) and chain_of(function.value) == "super()":
            # Another class may come between, so only the call is checked, not the name.
            is_followed = name == "__init__" or not name.startswith("__")
            called = stepped(stepped(self.method_of, SUPER), name) if is_followed else None
        else:
            called = self.expression(function, is_called=True)
        with self.under(handlers.expected_by(node, []) if node.args[1:] else guards.UNGUARDED):
            given = [self.expression(argument) for argument in node.args]
            self._parts(*(keyword.value for keyword in node.keywords))
        self._note_effects(node, name, called, given)
        takes_the_keywords = next(iter(given), None) if called == PARTIAL else called
        for keyword in node.keywords:
            if keyword.arg:
                self.see("keyword", takes_the_keywords, keyword)
        if all(keyword.arg for keyword in node.keywords) and not any(type(each) is ast.Starred for each in node.args):
            self.see("arguments", called, node)
        if name == "importorskip" and node.args and (module := string_of(node.args[0])):
            return Chain(module)
        return self._result_of(called, node, given)

    def _result_of(self, called: Chain | None, node: ast.Call, given: list[Chain | None]) -> Chain | None:
        """A few of Python's functions give back what the program handed them, or a class of the program's own."""
        function = ".".join([called.module, *called.steps]) if called else ""
        if function in ("typing.cast", "typing_extensions.cast") and node.args:
            return annotations.declared_by(node.args[0], self.value_of, self.scan)
        if function in ("copy.copy", "copy.deepcopy"):
            return given[0] if given else None
        return None if function in MAKE_OWN_CLASSES or called == PARTIAL else stepped(called, CALL)

    def _note_effects(self, node: ast.Call, name: str, called: Chain | None, given: list[Chain | None]) -> None:
        if node.args and NARROWS.fullmatch(name):
            self.narrow(node.args[0])
        elif name == "importorskip":
            self.guard |= guards.TEST_OF_PACKAGES if node.keywords or node.args[1:] else guards.IMPORT
        if name in FILLS and called and isinstance(node.func, ast.Attribute):
            self._fill(Chain(called.module, called.steps[:-1]), given[-1] if given and name in FILLS[:5] else None)
        if patching.MAY_PATCH.search(name) and not self._is_muted:
            self.scan.patches += patching.patches_by(node, called, given)

    def _fill(self, container: Chain, element: Chain | None) -> None:
        if definition := self.scan.definition_at(container, ()):
            definition.gives.append(element)
        elif container.steps and container.steps[-1][0] != "(":
            self.scan.patches.append(Patch(container.steps[-1], None, how="filled"))

    def bind_element(self, target: ast.expr, iterable: ast.expr) -> None:
        """Of a loop, also over `enumerate(…)` or a mapping's `items()`."""
        value = self.expression(iterable)
        call = iterable if isinstance(iterable, ast.Call) else None
        name = patching.variable_in(call.func) if call else ""
        if call and call.args and name in ("enumerate", "sorted", "reversed") and isinstance(call.func, ast.Name):
            value = self.value_of(call.args[0])
        element = stepped(value, ELEMENT)
        if name not in ("enumerate", "items"):
            self.bind(target, element)
            return
        self.bind(target, None)
        if name == "items":
            element = stepped(Chain(value.module, value.steps[:-2]), ITEM) if value and value.module == HERE else None
        if isinstance(target, ast.Tuple) and len(target.elts) == 2 and isinstance(target.elts[1], ast.Name):
            self.bind(target.elts[1], element)

    def bind(self, target: ast.expr, value: Chain | None, given: ast.expr | None = None) -> None:
        if isinstance(target, ast.Name):
            self.scope.bind(target.id, None if target.id in self.shared else value)
        elif isinstance(target, ast.Attribute):
            self._set_attribute(target, value, given)
        elif isinstance(target, ast.Subscript):
            self._set_item(target, value)
        else:
            for inner in [target.value] if isinstance(target, ast.Starred) else getattr(target, "elts", ()):
                self.bind(inner, None)

    def _set_attribute(self, target: ast.Attribute, value: Chain | None, given: ast.expr | None) -> None:
        owner = self.expression(target.value)
        own = self.scan.definition_at(owner, (), (CALL,), (INSTANCE,))
        if own and own.kind == "class":
            own.members.setdefault(target.attr, []).append(value)
            if patching.variable_in(target.value) not in ("self", "cls"):  # a library may extend its class from outside
                self.scan.patches.append(Patch(target.attr, owner, patching.variable_in(target.value)))
            return
        self.see("assignment", stepped(owner, target.attr), target)
        is_constant = isinstance(given, ast.Constant) and given.value is not None
        variable = patching.variable_in(target.value)
        self.scan.patches.append(Patch(target.attr, owner, variable, "constant" if is_constant else "assigned"))

    def _set_item(self, target: ast.Subscript, value: Chain | None) -> None:
        container, spelled, key = self.expression(target.value), chain_of(target.value) or "", string_of(target.slice)
        if spelled.endswith("sys.modules"):
            self.scan.patches.append(Patch(key or "", None, how="module"))
        elif isinstance(target.value, ast.Attribute) and target.value.attr == "__dict__":
            owner = target.value.value
            self.scan.patches.append(Patch(key or "", self.value_of(owner), patching.variable_in(owner)))
        elif spelled == "globals()" and key:
            self.module.bind(key, None)
        elif container:
            self._fill(container, value)

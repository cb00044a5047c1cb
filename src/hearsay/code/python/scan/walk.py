"""What a Python program uses of the modules that it imports. It is followed in order, scope by scope."""

import ast
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from hearsay.code.model import ASYNC_WITH, AWAIT, CALL, FIELD, INSTANCE, WITH, Kind, Occurrence, Scan, Use
from hearsay.code.python.scan import guards
from hearsay.code.python.scan.guards import Guard
from hearsay.code.python.scan.values import (
    Chain,
    OwnClass,
    OwnFunction,
    OwnObject,
    Scope,
    Value,
    agreed,
    callee,
    library_base,
    settled,
    stepped,
)
from hearsay.code.python.syntax import Function, alternatives, chain_of, is_none, parse, string_of, walk
from hearsay.model.deadline import check_time

PATCHES = re.compile(r"(?i)patch|setattr|setitem|mock|stub")
NARROWS = re.compile(r"(?:isinstance|issubclass|hasattr|type|assertIsInstance|_?is_?\w+)")
MAKES_ATTRIBUTES = re.compile(r"__getattr|setattr\(|__dict__|vars\(|locals\(")
TYPE_IGNORED = re.compile(
    r"#\s*(?:type|ty|pyright):\s*ignore(?!\[)|ignore\[[^\]]*(?:attr|call-arg|import|Attribute|Call)"
)
OF_MOCKS = re.compile(r"assert_(?:called|any_|has_|not_|awaited)\w*|return_value|side_effect|call_\w+|called|\w+_mock")
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class _Seen(NamedTuple):
    kind: Kind
    value: Value  # what is used; for a call, what is called
    node: ast.expr | ast.alias | ast.keyword | ast.stmt
    functions: tuple[str, ...]  # those that it stands in
    is_called: bool = False


def scan(code: str) -> Scan | None:
    """None if it does not parse."""
    tree = parse(code)
    if tree is None:
        return None
    try:
        return _Walk(code, tree).uses()
    except RecursionError:
        return None


class _Walk:
    def __init__(self, code: str, tree: ast.Module) -> None:
        self._lines = re.split(r"\r\n?|\n", code)
        self._scope = self._module = Scope(None)
        self._guard = Guard.NONE
        self._functions: tuple[str, ...] = ()
        self._class: OwnClass | None = None
        self._later: deque[Callable[[], None]] = deque()
        self._seen: list[_Seen] = []
        self._imports: dict[str, None] = {}
        self._flags: set[str] = set()
        self._patched: set[str] = set()
        self._mentions: dict[str, Guard] = {}  # of each name: the guard that all its mentions share
        self._postpones_annotations = bool(re.search(r"(?m)^from __future__ import .*annotations", code))
        shares = re.search(r"\b(?:global|nonlocal) ", code)
        nodes = walk(tree) if shares else ()
        self._shared = {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
        if re.search(r"(?m)^pytestmark\b.*(?:\n[ \t].*)*?(?:skip|xfail)", code):
            self._guard = Guard.TEST
        self._block(tree.body)
        while self._later:
            check_time()
            self._later.popleft()()

    def uses(self) -> Scan:
        found = (occurrence for seen in self._seen for occurrence in self._occurrences(seen))
        return Scan(sorted(found, key=lambda each: each[1:]), tuple(self._imports))

    def _occurrences(self, seen: _Seen) -> Iterator[Occurrence]:
        is_call, node = seen.kind in ("keyword", "arguments"), seen.node
        chain = callee(seen.value) if is_call else settled(seen.value)
        covering = _needed(seen) | Guard.DELIBERATE
        if not isinstance(chain, Chain) or any(covering in self._mentions.get(f, Guard.NONE) for f in seen.functions):
            return
        names = (*chain.module.split("."), *(chain.steps[:-1] if seen.kind == "assignment" else chain.steps))
        if not self._patched.isdisjoint(names) or (seen.kind == "member" and OF_MOCKS.fullmatch(names[-1])):
            return
        if isinstance(node, ast.Call):
            given = tuple(each.arg for each in node.keywords if each.arg)
            use, node = Use("arguments", *chain, positional=len(node.args), keywords=given), node.func
        elif isinstance(node, ast.keyword):
            use = Use("keyword", *chain, keyword=node.arg or "")
        else:
            use = Use(seen.kind, *chain, is_called=seen.is_called)
        line, start, end = self._place(node)
        if "ignore" not in self._lines[line - 1] or not TYPE_IGNORED.search(self._lines[line - 1]):
            yield Occurrence(use, line, start, end)

    def _place(self, node: ast.expr | ast.alias | ast.keyword | ast.stmt) -> tuple[int, int, int]:
        """Of the word itself. The parser counts columns in bytes."""
        is_last_word = isinstance(node, ast.Attribute)
        number = (node.end_lineno or node.lineno) if is_last_word else node.lineno
        line = self._lines[number - 1]
        at = (node.end_col_offset or 0) if is_last_word else node.col_offset
        at = at if line.isascii() else len(line.encode(errors="replace")[:at].decode(errors="replace"))
        match node:
            case ast.Attribute():
                return number, max(0, at - len(node.attr)), at
            case ast.ImportFrom():
                at = max(at, line.find(node.module or "", at + len("from")))
        word = next(filter(None, (getattr(node, field, None) for field in ("id", "arg", "name", "module"))), " ")
        return number, at, at + len(word)

    def _see(
        self, kind: Kind, value: Value, node: ast.expr | ast.alias | ast.keyword | ast.stmt, *, is_called: bool = False
    ) -> None:
        seen = _Seen(kind, value, node, self._functions, is_called)
        if value is not None and not self._guard & _needed(seen):
            self._seen.append(seen)

    @contextmanager
    def _under(self, guard: Guard) -> Iterator[None]:
        outer, self._guard = self._guard, self._guard | guard
        try:
            yield
        finally:
            self._guard = outer

    def _block(self, body: Sequence[ast.stmt], guard: Guard = Guard.NONE) -> None:
        outer, self._guard = self._guard, self._guard | guard
        for statement in body:
            self._statement(statement)  # it may guard the rest of the block
        self._guard = outer

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr():
                self._expression(node.value)
            case ast.Assign():
                self._assign(node.targets, node.value, None)
            case ast.AnnAssign():
                self._assign([node.target], node.value, node.annotation)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._function(node)
            case ast.ClassDef():
                self._class_definition(node)
            case ast.If():
                guard = self._test(node.test)
                self._branches([node.body, node.orelse], guard)
                if guards.leaves(node.body) or guards.leaves(node.orelse):
                    self._guard |= guard
            case ast.Assert():
                self._guard |= self._test(node.test)
            case ast.For() | ast.AsyncFor() | ast.While():
                self._loop(node)
            case ast.With() | ast.AsyncWith():
                for item in node.items:
                    value = stepped(
                        self._expression(item.context_expr), WITH if isinstance(node, ast.With) else ASYNC_WITH
                    )
                    if item.optional_vars:
                        self._bind(item.optional_vars, value)
                expected = [guards.expected_by(item.context_expr, node.body) for item in node.items]
                self._block(node.body, max(expected, key=lambda guard: guard.value))
            case ast.Try() | ast.TryStar():
                self._try(node)
            case ast.Match():
                guard = self._test(node.subject)
                self._narrow(node.subject)
                self._forget([each.pattern for each in node.cases])
                self._branches([*(each.body for each in node.cases), []], guard)
            case ast.AugAssign():
                self._expression(node.value)
                # It reads the target first, so that one must be there.
                if not isinstance(self._expression(node.target), Chain) or isinstance(node.target, ast.Name):
                    self._bind(node.target, None)
            case _:
                for child in ast.iter_child_nodes(node):
                    if isinstance(child, ast.expr):
                        self._expression(child)

    def _branches(self, bodies: Sequence[list[ast.stmt]], guard: Guard) -> None:
        before, after = self._scope.now, []
        for body in bodies:
            self._scope.now = dict(before) if body else before
            self._block(body, guard)
            after += [] if guards.leaves(body) else [self._scope.now]
        self._scope.join(after or [before])

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        if not isinstance(node, ast.While):
            self._expression(node.iter)
            self._bind(node.target, None)
        # On a later round, a name may hold what any line of the loop gave it.
        self._forget(node.body)
        before = dict(self._scope.now)
        self._block(node.body, self._test(node.test) if isinstance(node, ast.While) else Guard.NONE)
        self._scope.join([before, self._scope.now])
        self._branches([node.orelse, []], Guard.NONE)

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        guard = guards.caught_by([each.type for each in node.handlers], node.body)
        is_probe = Guard.DELIBERATE in guard
        before = dict(self._scope.now)
        self._block(node.body, guard)
        partway = self._scope.now
        self._scope.now = dict(partway)
        self._block(node.orelse, Guard.TEST if is_probe else Guard.NONE)
        after = [self._scope.now]
        for handler in node.handlers:
            self._scope.join([before, partway])
            caught = self._expression(handler.type) if handler.type else None
            if handler.name:
                self._scope.bind(handler.name, stepped(caught, INSTANCE))
            own = guards.caught_by([handler.type], node.body)
            self._block(handler.body, Guard.TEST if Guard.DELIBERATE in own else own)
            after += [] if guards.leaves(handler.body) else [self._scope.now]
        self._scope.join(after)
        self._block(node.finalbody)
        exits = [
            node.orelse or node.body,
            *(each.body for each in node.handlers if not isinstance(each.body[-1], ast.Raise)),
        ]
        if is_probe and any(map(guards.leaves, exits)):
            self._guard |= Guard.TEST

    def _forget(self, nodes: Sequence[ast.AST]) -> None:
        for node in (inner for each in nodes for inner in walk(each)):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._scope.now[node.id] = None
            elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
                self._scope.bind(node.name, None)

    def _test(self, test: ast.expr) -> Guard:
        self._expression(test)
        return self._guard_of(test)

    def _guard_of(self, test: ast.expr) -> Guard:
        own = self._scope.ever if self._scope is not self._module else ()
        return Guard.TEST if guards.is_test_of_environment(test, self._flags, own) else Guard.NONE

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        module = node.module if isinstance(node, ast.ImportFrom) and not node.level else None
        if module:
            self._imports[module] = None
            self._see("module", Chain(module), node)
        for alias in node.names:
            if isinstance(node, ast.Import):
                self._imports[alias.name] = None
                self._see("module", Chain(alias.name), alias)
                top = alias.name.partition(".")[0]
                self._bind_name(alias.asname or top, Chain(alias.name if alias.asname else top))
            elif alias.name == "*":
                for name in list(self._scope.now):
                    self._scope.bind(name, None)
            else:
                value = Chain(module, (alias.name,)) if module else None
                self._see("member", value, alias)
                self._bind_name(alias.asname or alias.name, value)

    def _assign(self, targets: Sequence[ast.expr], given: ast.expr | None, annotation: ast.expr | None) -> None:
        value = self._expression(given) if given else None
        if annotation:
            is_run = not self._scope.runs_later
            declared = self._annotation(annotation, is_run=is_run)
            value = None if (chain_of(annotation) or "").endswith("Any") else value or declared
            if self._scope.kind:
                self._scope.kind.has_fields, value = True, stepped(declared, FIELD) if given is None else None
        elif self._scope.kind:
            value = None  # a descriptor or a metaclass may turn it into anything
        is_flag = given is not None and not isinstance(given, ast.Constant) and self._is_probe(given)
        for target in targets:
            if is_flag or (Guard.DELIBERATE in self._guard and isinstance(given, ast.Constant)):
                self._flags.add((chain_of(target) or "").rpartition(".")[2])
            # None only keeps the place of the real value.
            is_placeholder = is_none(given) and value is None and isinstance(target, ast.Name | ast.Attribute)
            self._bind(target, value, is_placeholder=is_placeholder)

    def _is_probe(self, given: ast.expr) -> bool:
        return isinstance(
            given, ast.Compare | ast.BoolOp | ast.UnaryOp | ast.Call | ast.Subscript | ast.Attribute
        ) and (
            guards.is_test_of_environment(given.func if isinstance(given, ast.Call) else given, (), self._scope.ever)
            or (isinstance(given, ast.Call) and any(self._is_probe(each) for each in given.args[:1]))
        )

    def _bind(self, target: ast.expr, value: Value, *, is_placeholder: bool = False) -> None:
        if isinstance(target, ast.Name):
            if is_placeholder:
                self._scope.now[target.id] = None
                self._scope.ever.setdefault(target.id, [None] if self._scope.kind else [])
            else:
                self._bind_name(target.id, value)
        elif isinstance(target, ast.Attribute):
            owner = self._expression(target.value)
            if isinstance(owner, OwnObject | OwnClass):
                members = (owner if isinstance(owner, OwnClass) else owner.kind).members
                members.setdefault(target.attr, []).append(value)
            else:
                self._see("assignment", stepped(owner, target.attr), target)
                self._patched.add(target.attr)
        elif isinstance(target, ast.Subscript):
            if (chain_of(target.value) or "").endswith(("sys.modules", "__dict__", "vars()")):
                self._patched.update((string_of(target.slice) or "").split("."))
            elif chain_of(target.value) == "globals()" and (name := string_of(target.slice)):
                self._module.bind(name, None)
            self._expression(target.value)
        else:
            for inner in getattr(target, "elts", None) or ([target.value] if isinstance(target, ast.Starred) else []):
                self._bind(inner, None)

    def _bind_name(self, name: str, value: Value) -> None:
        self._scope.bind(name, None if name in self._shared else value)

    def _annotation(self, node: ast.expr | None, *, is_run: bool) -> Value:
        if node is None:
            return None
        if is_run and not self._postpones_annotations:
            self._expression(node)
        with self._under(Guard.ALL):
            types = [each.value if isinstance(each, ast.Subscript) else each for each in alternatives(node)]
            return stepped(agreed([self._expression(each) if each else None for each in types]), INSTANCE)

    def _function(self, node: Function) -> None:
        for each in (*node.args.defaults, *filter(None, node.args.kw_defaults)):
            self._expression(each)
        for each in node.decorator_list:
            self._expression(each, is_called=True)
        decorators = {(chain_of(each) or "?").rpartition(".")[2] for each in node.decorator_list}
        plain = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        for annotation in filter(None, [node.returns, *(each.annotation for each in plain)]):
            self._annotation(annotation, is_run=True)
        own, outer, kind = OwnFunction(is_async=isinstance(node, ast.AsyncFunctionDef)), self._scope, self._scope.kind
        is_property = kind and decorators and decorators <= {"property", "cached_property"}
        self._bind_name(
            node.name,
            stepped(own, CALL) if is_property else own if decorators <= {"staticmethod", "classmethod"} else None,
        )
        if is_property:
            self._scope.now[node.name] = None  # in the class's body it is still the property
        guard = self._guard | (Guard.TEST if guards.is_skipped(node.decorator_list) else Guard.NONE)
        functions, method_of = (*self._functions, node.name), kind if "staticmethod" not in decorators else None

        def body() -> None:
            self._scope, self._guard = Scope(outer, runs_later=True), guard
            self._functions, self._class = functions, method_of
            own.returns = self._annotation(node.returns, is_run=False)
            values = {each.arg: self._annotation(each.annotation, is_run=False) for each in plain}
            if method_of and plain and plain[0].arg == "self" and not plain[0].annotation:
                values["self"] = OwnObject(method_of)
            for each in (*plain, *filter(None, [node.args.vararg, node.args.kwarg])):
                self._scope.bind(each.arg, values.get(each.arg))
            self._block(node.body)

        self._later.append(body)

    def _class_definition(self, node: ast.ClassDef) -> None:
        for each in (*node.decorator_list, *(keyword.value for keyword in node.keywords)):
            self._expression(each)
        text = "\n".join(self._lines[node.lineno - 1 : node.end_lineno])
        is_plain = not (node.decorator_list or node.keywords or MAKES_ATTRIBUTES.search(text))
        kind = OwnClass([self._expression(base) for base in node.bases], is_plain)
        outer, self._scope = self._scope, Scope(self._scope, kind=kind)
        self._block(node.body, Guard.TEST if guards.is_skipped(node.decorator_list) else Guard.NONE)
        self._scope = outer
        self._bind_name(node.name, kind)

    def _narrow(self, node: ast.expr) -> None:
        with self._under(Guard.ALL):
            value = self._expression(node)
        # A module stays what it is, whatever is asked of it.
        if value is not None and not (isinstance(value, Chain) and all(step[0] != "(" for step in value.steps)):
            self._scope.narrowed.add(value)

    def _expression(self, node: ast.expr, *, is_called: bool = False) -> Value:
        value: Value = None
        match node:
            case ast.Name():
                value = self._scope.look_up(node.id)
                self._mention(node.id)
            case ast.Attribute():
                value = stepped(self._expression(node.value), node.attr)
                self._mention(node.attr)
                self._see("member", value, node, is_called=is_called)
            case ast.Call():
                value = self._call(node)
            case ast.Constant():
                return None
            case ast.Await():
                value = stepped(self._expression(node.value), AWAIT)
            case ast.NamedExpr():
                self._assign([node.target], node.value, None)
                return self._scope.look_up(node.target.id)
            case ast.IfExp():
                with self._under(self._test(node.test)):
                    return agreed([self._expression(node.body), self._expression(node.orelse)])
            case ast.BoolOp():
                with self._under(Guard.NONE):
                    for each in node.values:
                        self._guard |= self._test(each)
            case ast.Lambda() | ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                self._inner_scope(node)
            case _:
                for child in ast.iter_child_nodes(node):
                    if isinstance(child, ast.expr):
                        self._expression(child)
        return None if value is None or self._scope.is_narrowed(value) else value

    def _mention(self, name: str) -> None:
        self._mentions[name] = self._mentions.get(name, self._guard) & self._guard

    def _inner_scope(self, node: ast.Lambda | Comprehension) -> None:
        outer, self._scope = self._scope, Scope(self._scope)
        with self._under(Guard.NONE):
            if isinstance(node, ast.Lambda):
                for each in walk(node.args):
                    if isinstance(each, ast.arg):
                        self._scope.bind(each.arg, None)
            for generator in getattr(node, "generators", ()):
                self._expression(generator.iter)
                self._bind(generator.target, None)
                for test in generator.ifs:
                    self._guard |= self._test(test)
            for part in ("body", "elt", "key", "value"):
                if inner := getattr(node, part, None):
                    self._expression(inner)
        self._scope = outer

    def _call(self, node: ast.Call) -> Value:
        function = node.func
        name = function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")
        if isinstance(function, ast.Attribute) and chain_of(function.value) == "super()":
            called = self._inherited(function.attr)
        else:
            called = self._expression(function, is_called=True)
        with self._under(guards.expected_by(node, []) if node.args[1:] else Guard.NONE):
            given = [self._expression(each) for each in (*node.args, *(keyword.value for keyword in node.keywords))]
        if node.args and NARROWS.fullmatch(name):
            self._narrow(node.args[0])
        if name == "importorskip":
            self._guard |= Guard.TEST if node.keywords or node.args[1:] else Guard.IMPORT
        if PATCHES.search(name) or (name in ("object", "multiple", "dict") and "patch" in (chain_of(function) or "")):
            self._patch(node, called, given)
        for keyword in node.keywords:
            if keyword.arg:
                self._see("keyword", called, keyword)
        if not any(isinstance(each, ast.Starred) for each in node.args) and all(each.arg for each in node.keywords):
            self._see("arguments", called, node)
        return stepped(called, CALL)

    def _inherited(self, name: str) -> Value:
        """Through super(). Another class may come between, so only the call is checked, not the name."""
        kind = self._class
        is_direct = kind and len(kind.bases) == 1 and isinstance(kind.bases[0], Chain)
        base = library_base(kind) if kind and is_direct and (name == "__init__" or name[:2] != "__") else None
        return stepped(stepped(Chain(base.module, base.steps[:-1]), CALL), name) if isinstance(base, Chain) else None

    def _patch(self, node: ast.Call, called: Value, given: Sequence[Value]) -> None:
        is_request = isinstance(called, Chain) and "mock" not in ".".join((called.module, *called.steps)).lower()
        if is_request and isinstance(called, Chain) and called.steps[-1:] == ("patch",):
            return  # the HTTP method
        strings = [text for each in node.args[:2] for inner in walk(each) if (text := string_of(inner))]
        self._patched.update(each.rpartition(".")[2] for each in strings)
        self._patched.update(each.arg for each in node.keywords if each.arg and "multiple" in (chain_of(node) or ""))
        if not strings and given and isinstance(target := given[0], Chain):
            self._patched.add(Use("member", *target).name)


def _needed(seen: _Seen) -> Guard:
    if isinstance(seen.node, ast.alias | ast.ImportFrom):
        return Guard.IMPORT
    return Guard.CALL if seen.kind in ("keyword", "arguments") else Guard.MEMBER

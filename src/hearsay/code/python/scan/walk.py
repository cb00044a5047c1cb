"""Follows a Python program in order, scope by scope, and the bodies of its functions last."""

import ast
import re
from collections import deque
from collections.abc import Callable, Sequence

from hearsay.code.model import ASYNC_WITH, AWAIT, CALL, FIELD, INSTANCE, WITH
from hearsay.code.python.scan import annotations, guards, handlers
from hearsay.code.python.scan.expressions import Expressions
from hearsay.code.python.scan.patching import variable_in, with_words_of
from hearsay.code.python.scan.scopes import Bindings, Scope
from hearsay.code.python.syntax import Function, chain_of, is_none, lazy_alias, string_of, walk
from hearsay.code.scans import FIXTURE, Chain, Definition, Patch, agreed, stepped
from hearsay.model.deadline import check_time
from hearsay.model.symbols import PYTHON_MODULES

MAKES_ATTRIBUTES = re.compile(r"__getattr|setattr\(|__dict__|vars\(|locals\(")
KEEP_A_FUNCTION = {"staticmethod", "classmethod", "lru_cache", "cache", "override", "final"}
PROPERTIES = {"property", "cached_property"}
CONTEXT_MANAGERS = {"contextmanager": WITH, "asynccontextmanager": ASYNC_WITH}
KEEP_A_CLASS = {"dataclass", "final"}


class Walk(Expressions):
    def __init__(self, code: str, lines: Sequence[str], tree: ast.Module) -> None:
        super().__init__()
        self._lines, self._imports = lines, dict[str, None]()
        self.parameters: set[tuple[str, Chain | None]] = set()  # each function's name, with what it is said to take
        self._later: deque[Callable[[], None]] = deque()
        self._returned: list[Chain | None] = []  # by the function at hand
        self._postpones_annotations = bool(re.search(r"(?m)^from __future__ import .*annotations", code))
        nodes = walk(tree) if re.search(r"\b(?:global|nonlocal) |parametrize", code) else ()
        self.shared = {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
        self._parametrized = {name for node in nodes for name in _parametrized_by(node)}
        if re.search(r"(?m)^pytestmark\b.*(?:\n[ \t].*)*?(?:skip|xfail)", code):
            self.guard = guards.TEST
        self._block(tree.body)
        while self._later:
            check_time()
            self._later.popleft()()
        self.scan.imports, self.scan.exports = tuple(self._imports), self.module.throughout

    def _block(self, body: Sequence[ast.stmt], guard: int = guards.UNGUARDED) -> None:
        outer, self.guard = self.guard, self.guard | guard
        for statement in body:
            self._statement(statement)  # it may guard the rest of the block
        self.guard = outer

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value=ast.Yield(value=ast.expr() as value)) | ast.Return(value=ast.expr() as value):
                self._returned += [] if is_none(value) else [self.expression(value)]
            case ast.Expr():
                self.expression(node.value)
            case _ if alias := lazy_alias(node):
                self.bind(alias[0], annotations.aliased_by(alias[1], self.value_of) or self.value_of(alias[1]))
            case ast.Assign():
                self._assign(node.targets, node.value, None)
            case ast.AnnAssign():
                self._assign([node.target], node.value, node.annotation)
            case ast.If():
                self._if(node)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._function(node)
            case ast.ClassDef():
                self._class(node)
            case ast.Assert():
                self.guard |= self.test(node.test)
            case ast.For() | ast.AsyncFor() | ast.While():
                self._loop(node)
            case ast.With() | ast.AsyncWith():
                self._with(node)
            case ast.Try() | ast.TryStar():
                self._try(node)
            case ast.Match():
                self._match(node)
            case ast.AugAssign():
                self.expression(node.value)
                self.expression(node.target)  # it reads the target first, so that one must be there
                if isinstance(node.target, ast.Name):
                    self.bind(node.target, None)
            case _:
                self._parts(*(child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)))

    def _branch(self, body: list[ast.stmt], guard: int, start: Bindings | None = None) -> list[Bindings]:
        """What it binds, unless it never gets to its end."""
        with self.scope.branch(start) as bound:
            self._block(body, guard)
        return [] if handlers.leaves(body) else [bound]

    def _if(self, node: ast.If) -> None:
        """A chain of `elif`s is a deep tree, and so is followed without recursion."""
        check_time()
        guard, ends, rest, may_leave = guards.UNGUARDED, list[Bindings](), list[ast.stmt]([node]), False
        while len(rest) == 1 and isinstance(branch := rest[0], ast.If):
            with self.under(guard):
                guard |= self.test(branch.test)
            ends += self._branch(branch.body, guard | guards.BRANCH)
            rest, may_leave = branch.orelse, may_leave or handlers.leaves(branch.body)
        self.scope.join(ends + self._branch(rest, guard | guards.BRANCH))
        if may_leave or handlers.leaves(rest):
            self.guard |= guard

    def _match(self, node: ast.Match) -> None:
        guard = self.test(node.subject)
        self.narrow(node.subject)
        self._forget([case.pattern for case in node.cases])
        self.scope.join([{}, *(end for case in node.cases for end in self._branch(case.body, guard))])

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        if not isinstance(node, ast.While):
            self.bind_element(node.target, node.iter)
        self._forget(node.body)  # on a later round, a name may hold what any line of the loop gave it
        guard = self.test(node.test) if isinstance(node, ast.While) else guards.UNGUARDED
        with self.scope.branch() as bound:
            self._block(node.body, guard)
        self.scope.join([{}, bound])
        self.scope.join([{}, *self._branch(node.orelse, guards.UNGUARDED)])

    def _with(self, node: ast.With | ast.AsyncWith) -> None:
        guard = guards.UNGUARDED
        for item in node.items:
            value = stepped(self.expression(item.context_expr), WITH if isinstance(node, ast.With) else ASYNC_WITH)
            guard |= handlers.expected_by(item.context_expr, node.body)
            if item.optional_vars:
                self.bind(item.optional_vars, value)
        self._block(node.body, guard)

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        of_handlers = [handlers.guard_of(node, handler) for handler in node.handlers]
        guard = guards.UNGUARDED
        for of_handler in of_handlers:
            guard |= of_handler
        probe = guards.TEST_OF_PACKAGES | (guard & guards.STANDARD) if guard & guards.DELIBERATE else guards.UNGUARDED
        first_use = len(self.seen)
        with self.scope.branch() as tried:
            self._block(node.body, guard)
        # Only the fallback for something of Python's may be meant for another Python.
        tries_python = any(seen.value.module.partition(".")[0] in PYTHON_MODULES for seen in self.seen[first_use:])
        of_a_fallback = guards.EVERY_USE | guards.PERHAPS | (guards.STANDARD if tries_python else guards.UNGUARDED)
        ends = self._branch(node.orelse, probe, tried)
        for handler, of_handler in zip(node.handlers, of_handlers, strict=True):
            with self.scope.branch() as bound:
                self.scope.join([{}, tried])
                caught = self.expression(handler.type) if handler.type else None
                if handler.name:
                    self.scope.bind(handler.name, stepped(caught, INSTANCE))
                self._block(handler.body, probe if of_handler & guards.DELIBERATE else of_handler & of_a_fallback)
            ends += [] if handlers.leaves(handler.body) else [bound]
        self.scope.join(ends or [tried])
        self._block(node.finalbody)
        quiet_ends = [handler.body for handler in node.handlers if not isinstance(handler.body[-1], ast.Raise)]
        if any(map(handlers.leaves, [node.orelse or node.body, *quiet_ends])):
            self.guard |= probe

    def _forget(self, nodes: Sequence[ast.AST]) -> None:
        for node in walk(*nodes):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.scope.forget(node.id)
            elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
                self.scope.bind(node.name, None)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        module = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else ""
        if module and module[0] != ".":
            self._imports[module] = None
            self.see("module", Chain(module), node)
        for alias in node.names:
            if not module:
                self._imports[alias.name] = None
                self.see("module", Chain(alias.name), alias)
                top = alias.name.partition(".")[0]
                self.bind(ast.Name(alias.asname or top), Chain(alias.name if alias.asname else top))
            elif alias.name == "*":
                self.scan.stars.append(module)
                for name in list(self.scope.throughout):
                    self.scope.bind(name, None)
            else:
                self.see("member", Chain(module, (alias.name,)), alias)
                self.bind(ast.Name(alias.asname or alias.name), Chain(module, (alias.name,)))

    def _assign(self, targets: Sequence[ast.expr], given: ast.expr | None, annotation: ast.expr | None) -> None:
        value = self.expression(given) if given else None
        if given and isinstance(given, ast.Subscript):
            value = annotations.aliased_by(given, self.value_of) or value
        declared = self._annotation(annotation, is_run=not self.scope.runs_later)
        if own_class := self.scope.of_class:
            # A descriptor or a metaclass may turn what the body gives into anything.
            own_class.has_fields |= annotation is not None
            value = stepped(declared, FIELD) if given is None or is_none(given) else None
        elif (chain_of(annotation) or "").endswith("Any"):
            value = None
        else:
            value = declared if self.scan.definition_at(declared, ()) else value or declared
        for target in targets:
            if given:
                self.flags.note_assignment(variable_in(target), given, self.guard)
            if isinstance(target, ast.Name) and is_none(given) and value is None:
                self.scope.hold_place(target.id)
            else:
                self.bind(target, value, given)

    def _annotation(self, node: ast.expr | None, *, is_run: bool) -> Chain | None:
        if node is None:
            return None
        if is_run:
            self._run_annotation(node)
        return annotations.declared_by(node, self.value_of, self.scan)

    def _run_annotation(self, node: ast.expr) -> None:
        self._parts(*(annotations.calls_in(node) if self._postpones_annotations else [node]))

    def _function(self, node: Function) -> None:
        self._parts(*node.args.defaults, *filter(None, node.args.kw_defaults))
        for decorator in node.decorator_list:
            self.expression(decorator, is_called=True)
        parameters = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        for annotation in filter(None, [node.returns, *(parameter.annotation for parameter in parameters)]):
            self._run_annotation(annotation)
        self.flags.note_function(node)
        decorators = {_name_of(decorator) for decorator in node.decorator_list}
        definition = Definition("function", node.name, wrapper=_wrapper_of(node, decorators))
        self._name_function(node, self.scan.define(definition), decorators)
        if self.scope is self.module and parameters[:1] and parameters[0].arg == "self":
            self.scan.patches.append(Patch(node.name, None))  # it is written to be attached to a class
        outer, functions = self.scope, (*self.functions, node.name)
        guard = self.guard | self.flags.guard_by(node.decorator_list)
        method_of = self.method_of if outer.of_class and "staticmethod" not in decorators else None

        def body() -> None:
            self.scope, self.guard, self.functions = Scope(outer, runs_later=True), guard, functions
            self.method_of, self._returned = method_of, []
            self._bind_parameters(
                node, parameters, takes_fixtures=node.name.startswith("test") or "fixture" in decorators
            )
            first_patch = len(self.scan.patches)
            self._block(node.body)
            self.scan.patches[first_patch:] = [with_words_of(node, patch) for patch in self.scan.patches[first_patch:]]
            definition.gives = self._given_by(node, decorators)

        self._later.append(body)

    def _name_function(self, node: Function, function: Chain, decorators: set[str]) -> None:
        if "fixture" in decorators:
            name, given = _fixture_name(node), stepped(function, CALL)
            self.scan.fixtures[name] = None if name in self.scan.fixtures else given
        if self.scope.of_class and decorators and decorators <= PROPERTIES:
            self.scope.bind(node.name, stepped(function, CALL))
            self.scope.forget(node.name)  # in the class's body it is still the property
        else:
            self.bind(
                ast.Name(node.name), function if decorators <= KEEP_A_FUNCTION | CONTEXT_MANAGERS.keys() else None
            )

    def _bind_parameters(self, node: Function, parameters: Sequence[ast.arg], *, takes_fixtures: bool) -> None:
        values = [self._annotation(parameter.annotation, is_run=False) for parameter in parameters]
        self.parameters.update((node.name, value) for value in values)
        for parameter, value in zip(parameters, values, strict=True):
            if parameter.arg == "self" and parameter is parameters[0] and not parameter.annotation:
                value = stepped(self.method_of, INSTANCE)
            elif takes_fixtures and not parameter.annotation and parameter.arg not in self._parametrized:
                value = Chain(FIXTURE, (parameter.arg,))
            self.scope.bind(parameter.arg, value)
        for parameter in filter(None, [node.args.vararg, node.args.kwarg]):
            self.scope.bind(parameter.arg, None)

    def _given_by(self, node: Function, decorators: set[str]) -> list[Chain | None]:
        """What a call gives: by the annotation, else by what the body returns."""
        gives_its_yield = not decorators.isdisjoint({"fixture", *CONTEXT_MANAGERS})
        annotation = (annotations.yielded_by(node.returns) if gives_its_yield else None) or node.returns
        if annotation and annotations.is_self(annotation):
            return [stepped(self.method_of, INSTANCE)]
        if annotation:
            return [self._annotation(annotation, is_run=False)]
        is_generator = any("yield" in line for line in self._lines[node.lineno - 1 : node.end_lineno])
        return [agreed(self._returned)] if gives_its_yield or not is_generator else []

    def _class(self, node: ast.ClassDef) -> None:
        self._parts(*node.decorator_list, *(keyword.value for keyword in node.keywords))
        text = "\n".join(self._lines[node.lineno - 1 : node.end_lineno])
        is_changed = node.keywords or not {_name_of(decorator) for decorator in node.decorator_list} <= KEEP_A_CLASS
        definition = Definition("class", node.name, is_open=bool(is_changed or MAKES_ATTRIBUTES.search(text)))
        definition.bases = [self._base(base) for base in node.bases if chain_of(base) != "object"]
        definition.has_fields = bool(node.decorator_list)
        chain, outer, outer_class = self.scan.define(definition), self.scope, self.method_of
        self.scope, self.method_of = Scope(outer, of_class=definition), chain
        self._block(node.body, self.flags.guard_by(node.decorator_list))
        self.scope, self.method_of = outer, outer_class
        self.bind(ast.Name(node.name), chain)

    def _base(self, node: ast.expr) -> Chain | None:
        if isinstance(node, ast.Subscript):
            self.expression(node.slice)
            return self.expression(node.value)
        return self.expression(node)


def _name_of(decorator: ast.expr) -> str:
    return variable_in(decorator.func if isinstance(decorator, ast.Call) else decorator)


def _wrapper_of(node: Function, decorators: set[str]) -> str:
    """pytest awaits a fixture itself."""
    is_awaited = isinstance(node, ast.AsyncFunctionDef) and "fixture" not in decorators
    return next((step for name, step in CONTEXT_MANAGERS.items() if name in decorators), AWAIT if is_awaited else "")


def _fixture_name(node: Function) -> str:
    options = (keyword for decorator in node.decorator_list for keyword in getattr(decorator, "keywords", ()))
    return next((string_of(option.value) or "" for option in options if option.arg == "name"), node.name)


def _parametrized_by(node: ast.AST) -> list[str]:
    """A test's parameter that is given values is no fixture."""
    if not isinstance(node, ast.Call) or variable_in(node.func) != "parametrize":
        return []
    named = walk(*node.args[:1], *(keyword.value for keyword in node.keywords if keyword.arg == "argnames"))
    return [name for each in named for name in re.findall(r"\w+", string_of(each) or "")]

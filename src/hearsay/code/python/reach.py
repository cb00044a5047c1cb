"""Follows a call into a library, as far as it goes for certain, to the calls that it makes of other packages."""

import ast
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hearsay.code.model import Use
from hearsay.code.python.surface.distribution import Distribution
from hearsay.code.python.surface.imports import Import
from hearsay.code.python.syntax import chain_of, own_statements, parse, walk, words_in

DEEPEST, MOST_STEPS = 8, 60
Place = tuple[str, str]  # a location, and its line
Handed = Mapping[str, Place | None]  # each keyword, with where the library spells it. The project's own have no place


class Found(NamedTuple):
    module: str
    node: ast.ClassDef | ast.FunctionDef


class Reach:
    def __init__(self, release: Distribution) -> None:
        self._release, self._steps = release, 0
        self._trees: dict[str, tuple[str, list[str], list[ast.stmt]]] = {}

    def of_call(self, module: str, name: str, keywords: tuple[str, ...]) -> list[Import]:
        self._steps = 0
        return list(self._call(self._named(module, name), dict.fromkeys(keywords), DEEPEST))

    def _module(self, name: str) -> tuple[str, list[str], list[ast.stmt]]:
        if name not in self._trees:
            path = next((each for each in self._release.layout.modules.get(name, ()) if each.endswith(".py")), "")
            text = self._release.files.text(path) if path else ""
            tree = parse(text)
            self._trees[name] = path, text.split("\n"), list(_at_run_time(tree.body if tree else []))
        return self._trees[name]

    def _named(self, module: str, dotted: str, depth: int = DEEPEST) -> Found | Use | None:
        """A definition of the release's, or a name of another package's. None if it is bound twice, or not plainly."""
        if module.partition(".")[0] not in self._release.tops:
            return Use("member", module, tuple(dotted.split("."))) if dotted else None
        name, _, rest = dotted.partition(".")
        path, _, statements = self._module(module)
        package = module if "__init__." in path else module.rpartition(".")[0]
        bound = [own for each in statements if (own := _binding(each, name, module, package))]
        if not bound and f"{module}.{name}" in self._release.layout.modules:
            bound = [(f"{module}.{name}", "")]
        if len(bound) != 1 or not depth:
            return None
        if isinstance(bound[0], ast.ClassDef | ast.FunctionDef):
            return None if rest or bound[0].decorator_list else Found(module, bound[0])
        target, inner = bound[0]
        return self._named(target, ".".join(filter(None, [inner, rest])), depth - 1)

    def _call(self, target: Found | Use | None, handed: Handed, depth: int) -> Iterator[Import]:
        self._steps += 1
        if isinstance(target, Use):
            for keyword, place in handed.items():
                if place:
                    yield Import(Use("keyword", target.module, target.steps, True, keyword), *place)
        elif target and depth and self._steps < MOST_STEPS:
            if isinstance(target.node, ast.FunctionDef):
                yield from self._body(target, target.node, handed, depth)
            else:
                yield from self._constructor(target, handed, depth)

    def _constructor(self, owner: Found, handed: Handed, depth: int) -> Iterator[Import]:
        makers = [each for each in owner.node.body if getattr(each, "name", "") in ("__init__", "__new__")]
        plain = [each for each in makers if isinstance(each, ast.FunctionDef) and each.name == "__init__"]
        if not makers:
            yield from self._call(self._base(owner), handed, depth - 1)
        elif plain == makers and not plain[-1].decorator_list:
            yield from self._body(owner, plain[-1], handed, depth)

    def _base(self, owner: Found) -> Found | Use | None:
        bases = getattr(owner.node, "bases", ())
        first = (bases[0].value if isinstance(bases[0], ast.Subscript) else bases[0]) if bases else None
        return self._named(owner.module, chain_of(first) or "") if chain_of(first) else None

    def _body(self, owner: Found, function: ast.FunctionDef, handed: Handed, depth: int) -> Iterator[Import]:
        path, lines, _ = self._module(owner.module)
        parameters = {each.arg for each in walk(function.args) if isinstance(each, ast.arg)}
        of_the_project = {name for name, place in handed.items() if not place}
        # A keyword that the function spells, it may take out.
        in_kwargs = {name: place for name, place in handed.items() if name not in parameters | words_in(function)}

        def place_of(node: ast.keyword | ast.Call) -> Place:
            return f"{path}:{node.lineno}", lines[node.lineno - 1].strip()

        local_names = parameters | _bound_in(function)
        for call in _certain_calls(function, given=of_the_project):
            target = self._callee(call, owner, local_names)
            if isinstance(target, Use):
                yield Import(Use("member", target.module, target.steps, is_called=True), *place_of(call))
            onward = dict(in_kwargs) if _spreads_kwargs(call, function) else {}
            onward |= {k.arg: None if k.arg in of_the_project else place_of(k) for k in call.keywords if k.arg}
            yield from self._call(target, onward, depth - 1)

    def _callee(self, call: ast.Call, owner: Found, local_names: set[str]) -> Found | Use | None:
        called = chain_of(call.func) or ""
        if called == "super().__init__":
            return self._base(owner)
        is_plain = called and "(" not in called and called.partition(".")[0] not in local_names
        return self._named(owner.module, called) if is_plain else None


def _bound_in(function: ast.FunctionDef) -> set[str]:
    nodes = walk(*function.body)
    imported = {(each.asname or each.name).partition(".")[0] for each in nodes if isinstance(each, ast.alias)}
    return imported | {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}


def _spreads_kwargs(call: ast.Call, function: ast.FunctionDef) -> bool:
    spread = [chain_of(keyword.value) for keyword in call.keywords if not keyword.arg]
    return function.args.kwarg is not None and function.args.kwarg.arg in spread


def _at_run_time(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        if isinstance(statement, ast.If) and (chain_of(statement.test) or "").endswith("TYPE_CHECKING"):
            yield from _at_run_time(statement.orelse)
        else:
            yield from own_statements([statement])


def _binding(
    statement: ast.stmt, name: str, module: str, package: str
) -> ast.ClassDef | ast.FunctionDef | tuple[str, str] | None:
    """The definition that the statement gives the name, or the module and name that it stands for."""
    match statement:
        case ast.ClassDef() | ast.FunctionDef() if statement.name == name:
            return statement
        case ast.Assign(targets=[ast.Name(id=assigned)]) if assigned == name:
            return module, chain_of(statement.value) or "?"
        case ast.Import(names=names):
            return next(((each.name, "") for each in names if (each.asname or each.name) == name), None)
        case ast.ImportFrom(names=names, level=level):
            source = ".".join(filter(None, [package.rsplit(".", level - 1)[0] if level else "", statement.module]))
            return next(((source, each.name) for each in names if (each.asname or each.name) == name), None)
    return None


def _certain_calls(function: ast.FunctionDef, given: set[str]) -> Iterator[ast.Call]:
    """Those outside any branch, up to the first way out. In `a or call()`, a parameter that is not given is unset."""
    parameters = {each.arg for each in function.args.kwonlyargs} - given
    for statement in function.body:
        value = statement.value if isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign | ast.Return) else None
        if isinstance(value, ast.BoolOp) and isinstance(value.op, ast.Or) and chain_of(value.values[0]) in parameters:
            value = value.values[1]
        if isinstance(value, ast.Call):
            yield value
        if any(isinstance(each, ast.Return) for each in own_statements([statement])):
            return

"""Python source to facts. Every branch of an `if` or `try` counts, since any of them may be the one that runs."""

import ast
import re
from collections.abc import Iterator, Sequence

from hearsay.code.python.surface.decorators import decorators_of
from hearsay.code.python.surface.facts import UNKNOWN, Definition, Made, Module, Parameter, Version, opaque
from hearsay.code.python.surface.functions import outside_chain, partial_function, read_function
from hearsay.code.python.surface.refusals import refusal_of
from hearsay.code.python.surface.tables import Tables
from hearsay.code.python.surface.warned import deprecation_of
from hearsay.code.python.surface.written import written_by, written_to_module
from hearsay.code.python.syntax import (
    Function,
    Source,
    annotated_as,
    chain_of,
    own_statements,
    parse,
    spelled,
    walk,
    words_in,
)

Scope = dict[str, list[Definition]]
Guard = tuple[Version | None, Version | None]

LARGEST_MODULE = 1_500_000  # its syntax tree takes a hundred times that
# Plain strings, since patterns over every line would take as long as parsing.
MAY_MAKE_NAMES = ("globals()", "sys.modules[__name__]", "exec(", "vars()")
TOP_LEVEL_LOCALS = re.compile(r"(?m)^(?!def |class |async )\S.*(?:\n(?: .*)?)*?locals\(\)")
GLOBAL = re.compile(r" global \w+(?:, \w+)*\s*(?:#|\n|;)")
MAKES_NAMES = ("_convert_(", "global_enum", "f_globals")
MAY_MAKE_ATTRIBUTES = ("setattr", "__dict__", "vars(", "__class__ =")
MAKES_MODULES = re.compile(
    r"__path__\s*(?:[.+]|(?::.*)?=[^=])|sys\.meta_path|sys\.modules(?:\[.*\] =|\.setdefault|\.update)|declare_namespace"
)
NAME_IN_STRING = re.compile(r"""["'.:]([A-Za-z_]\w*)["']""")


def read_module(name: str, path: str, text: str) -> Module:
    """One that does not parse, as with syntax newer than this interpreter's, may hold anything."""
    tree = parse(text) if len(text) <= LARGEST_MODULE else None
    try:
        return _module(name, path, text, tree) if tree else opaque(path)
    except RecursionError:
        return opaque(path)


def _module(name: str, path: str, text: str, tree: ast.Module) -> Module:
    source, tables = Source(text, path), Tables(tree)
    binder = _Binder(source, tables, name if "__init__." in path else name.rpartition(".")[0])
    module = Module(path=path, members=binder.scope(tree.body), deprecation=deprecation_of(tree, source))
    for node in walk(tree) if " global " in text and GLOBAL.search(text) else ():
        for each in node.names if isinstance(node, ast.Global) else ():
            module.members.setdefault(each, []).append(Definition(kind="value", quote=source.quote(node.lineno)))  # type: ignore[attr-defined]
    for statement in tree.body:
        # A function that is handed a class may add to it.
        call = statement.value if isinstance(statement, ast.Expr) else None
        for argument in (
            call.args if isinstance(call, ast.Call) and not (chain_of(call) or "").endswith("register()") else ()
        ):
            for definition in module.members.get(chain_of(argument) or "", ()):
                if definition.made and definition.kind == "class":
                    definition.made.widen("generated")
    first = module.members.get("__all__") or next(iter(module.members.values()), None)
    module.quote = first[0].quote if first else source.quote(tree.body[0].lineno) if tree.body else None
    module.refusal = refusal_of(tree.body, source, tree) if tree.body else None
    module.stars, module.has_stub = tuple(binder.stars), bool(source.stub)
    module.exported = _exported(tree) if len(re.findall(r"__all__\b", text)) == 1 else None
    if any(each in text for each in MAY_MAKE_NAMES) or ("locals()" in text and TOP_LEVEL_LOCALS.search(text)):
        module.made = written_to_module(tree, tables)
    if any(each in text for each in MAKES_NAMES):
        module.made.widen("generated")
    module.makes_modules = ("__path__" in text or "sys.m" in text or "_namespace" in text) and bool(
        MAKES_MODULES.search(text)
    )
    if module.made.openness or "__getattr__" in module.members:
        module.strings = tuple(sorted(set(NAME_IN_STRING.findall(text))))
    return module


def with_stub(module: Module, stub: Module) -> Module:
    """The source says what is there. The stub adds the names that the source makes at run time, and types."""
    _join(module.members, stub.members)
    module.has_stub, module.stars = True, tuple(dict.fromkeys([*module.stars, *stub.stars]))
    return module


def _join(own: Scope, declared: Scope) -> None:
    for name, stubs in declared.items():
        for definition in own.get(name, ()):
            if definition.kind == "class" and stubs[-1].kind == "class":
                _join(definition.members, stubs[-1].members)
            else:
                definition.stubs = [each for each in stubs if each.kind != "import"]
        own.setdefault(name, stubs)


def _open_signatures(members: Scope, lines: range) -> None:
    """What is declared for type checkers alone may take more when it runs."""
    for each in (d for own in members.values() for d in own if d.kind == "function" and d.quote.line in lines):
        each.parameters, each.is_open = (*each.parameters, Parameter("", "*"), Parameter("", "**")), True


def _exported(tree: ast.Module) -> tuple[str, ...] | None:
    for statement in tree.body:
        if isinstance(statement, ast.Assign) and chain_of(statement.targets[0]) == "__all__":
            names = getattr(statement.value, "elts", None)
            if names is not None and all(isinstance(name, ast.Constant) for name in names):
                return tuple(str(name.value) for name in names)
    return None


class _Binder:
    def __init__(self, source: Source, tables: Tables, package: str) -> None:
        self.source, self.tables, self.package = source, tables, package
        self.stars: list[str] = []

    def scope(self, body: Sequence[ast.stmt]) -> Scope:
        scope: Scope = {}
        for statement, (since, until) in _flattened(body, (None, None)):
            for name, definition in self._bound(statement):
                definition.since, definition.until = since, until
                scope.setdefault(name, []).append(definition)
        return scope

    def _bound(self, node: ast.stmt) -> Iterator[tuple[str, Definition]]:
        if isinstance(node, Function):
            yield node.name, read_function(node, self.source, self.tables)
        elif isinstance(node, ast.ClassDef):
            yield node.name, self._class(node)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                target = alias.name if alias.asname else alias.name.partition(".")[0]
                yield (
                    alias.asname or target,
                    Definition(kind="import", quote=self.source.quote(node.lineno), target=target),
                )
        elif isinstance(node, ast.ImportFrom):
            above = self.package.rsplit(".", node.level - 1)[0] if node.level else None
            module = ".".join(filter(None, [above, node.module]))
            self.stars += [module for alias in node.names if alias.name == "*"]
            for alias in (alias for alias in node.names if alias.name != "*"):
                yield (
                    alias.asname or alias.name,
                    Definition(kind="import", quote=self.source.quote(alias.lineno), target=f"{module}.{alias.name}"),
                )
        else:
            yield from self._assigned(node)

    def _assigned(self, node: ast.stmt) -> Iterator[tuple[str, Definition]]:
        targets = [*getattr(node, "targets", ()), getattr(node, "target", None), getattr(node, "name", None)]
        targets += [item.optional_vars for item in getattr(node, "items", ())]
        targets += (
            [n.target for n in walk(node.test) if isinstance(n, ast.NamedExpr)] if isinstance(node, ast.If) else []
        )
        value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None
        for target in filter(None, targets):
            for name in walk(target):
                if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                    given = (chain_of(value) or spelled(value)) if name is target else None
                    partial = partial_function(value, self.source) if name is target else None
                    yield name.id, partial or self._value(node, given)

    def _value(self, node: ast.stmt, target: str | None) -> Definition:
        quote = self.source.quote(node.lineno, min(node.end_lineno or 0, node.lineno + 3))
        value = Definition(kind="value", quote=quote, target=target)
        if isinstance(node, ast.AnnAssign) and not (chain_of(node.annotation) or "").endswith(("TypeAlias", "Final")):
            value.annotation, value.gives = chain_of(node.annotation) or UNKNOWN, annotated_as(node.annotation)
        return value

    def _class(self, node: ast.ClassDef) -> Definition:
        members, made = self.scope(node.body), Made()
        may_replace_init = False
        for hidden in (each for each in node.body if isinstance(each, ast.If) and not self.source.stub):
            if (chain_of(hidden.test) or "").endswith("TYPE_CHECKING"):
                _open_signatures(members, range(hidden.lineno, (hidden.body[-1].end_lineno or 0) + 1))
        for statement, _ in _flattened(node.body, (None, None)):
            text = self.source.text(statement)
            if isinstance(statement, Function):
                self._attributes(statement, members)
                if any(each in text for each in MAY_MAKE_ATTRIBUTES):
                    written_by(statement, self.tables, made)
                if statement.name == "__init_subclass__":
                    # A plain one only takes note of the subclass. One that hands it to a function may have it changed.
                    is_active = re.search(r"\((?:[^()]*, *)?cls\b[^.]", text.partition(":\n")[2])
                    may_replace_init = bool(is_active or "__init__" in text or self.source.stub)
                    made.widen("generated" if is_active else "")
            elif isinstance(statement, ast.Assign | ast.AnnAssign) and text.lstrip().startswith("__slots__"):
                slots = self.tables.keys(statement.value)
                made.widen("data" if slots is None else "")
                for name in slots or words_in(statement):
                    members.setdefault(name, [Definition(kind="value", quote=self.source.of(statement))])
            elif not isinstance(statement, ast.ClassDef) and re.search(r"\b(?:locals|vars|exec)\(", text):
                made.widen("anything")
        warns_at_once = [each for each in members.get("__init__", [])[-1:] if not each.has_decorator("overload")]
        metaclasses = [each.value for each in node.keywords if each.arg == "metaclass"]
        # As code that also ran on Python 2 names it.
        older = [
            d
            for d in node.decorator_list
            if isinstance(d, ast.Call) and (chain_of(d) or "").endswith("add_metaclass()")
        ]
        metaclasses += [argument for each in older for argument in each.args]
        return Definition(
            kind="class",
            quote=self.source.header(node),
            decorators=tuple(each for each in decorators_of(node) if not each.chain.endswith("add_metaclass()")),
            deprecation=deprecation_of(node, self.source) or next((each.deprecation for each in warns_at_once), None),
            bases=tuple(chain_of(base) or UNKNOWN for base in node.bases),
            metaclass=next((chain_of(each) or UNKNOWN for each in metaclasses), None),
            members=members,
            may_replace_init=may_replace_init,
            made=made,
        )

    def _attributes(self, method: Function, members: Scope) -> None:
        """Adds what a method assigns on its object or class, in whatever form."""
        parameters = [*method.args.posonlyargs, *method.args.args, *method.args.kwonlyargs]
        statements = [
            each
            for each in own_statements(method.body)
            if not isinstance(each, ast.Expr | ast.If | ast.Return | ast.Raise | ast.Try)
        ]
        nodes = walk(*(part for each in statements for part in _targets(each)))
        owners = {"self", "cls", "self.__class__", "type()", *(each.arg for each in parameters[:1])}
        stores = [n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)]
        plain = {
            target: node
            for node in statements
            if isinstance(node, ast.Assign | ast.AnnAssign)
            for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        }
        for store in stores:
            if chain_of(store.value) not in owners and method.name != "__new__":
                continue
            definition = Definition(kind="value", quote=self.source.quote(store.lineno))
            statement = plain.get(store)
            if isinstance(statement, ast.AnnAssign):
                definition.gives = annotated_as(statement.annotation)
            elif statement and isinstance(statement.value, ast.Call):
                definition.gives = (outside_chain(statement.value, method, walk(*method.body)),)
            known = members.setdefault(store.attr, [])
            is_declared = any(each.annotation or each.has_decorator("setter") for each in known)
            if not is_declared and all(
                each.gives != definition.gives or each.kind != "value" or each.target for each in known
            ):
                known.append(definition)


def _targets(node: ast.stmt) -> list[ast.AST]:
    """The parts of a statement in which it may assign an attribute."""
    if isinstance(node, Function):
        return [node]
    targets = [*getattr(node, "targets", ()), getattr(node, "target", None)]
    return [each for each in (*targets, *(item.optional_vars for item in getattr(node, "items", ()))) if each]


def _flattened(body: Sequence[ast.stmt], guard: Guard) -> Iterator[tuple[ast.stmt, Guard]]:
    for node in body:
        if isinstance(node, ast.If):
            yield node, guard
            when_true, when_false = _guards(node.test, guard)
            yield from (
                _flattened(node.body, when_true)
                if chain_of(getattr(node.test, "left", None)) != "__name__" or node.orelse
                else ()
            )
            yield from _flattened(node.orelse, when_false)
            continue
        yield node, guard
        if not isinstance(node, Function | ast.ClassDef):
            branches = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
            for part in ("body", "orelse", "finalbody"):
                yield from _flattened([inner for branch in branches for inner in getattr(branch, part, ())], guard)


def _guards(test: ast.expr, guard: Guard) -> tuple[Guard, Guard]:
    """The Python versions in which each branch of a test can run."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        narrowed = guard
        for part in test.values:
            narrowed = _guards(part, narrowed)[0]
        return narrowed, guard
    found = (
        re.fullmatch(r"sys\.version_info (>=|<) \((\d), (\d+)\)", ast.unparse(test))
        if isinstance(test, ast.Compare)
        else None
    )
    if not found:
        return guard, guard
    (since, until), version = guard, (int(found[2]), int(found[3]))
    newer, older = (max(since or version, version), until), (since, min(until or version, version))
    return (newer, older) if found[1] == ">=" else (older, newer)

"""The names that code makes at run time: through __getattr__, globals() and setattr."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from hearsay.code.python.surface.facts import UNKNOWN, Made
from hearsay.code.python.surface.warned import is_warning
from hearsay.code.python.syntax import (
    Function,
    Source,
    chain_of,
    is_none,
    own_statements,
    parents_in,
    string_of,
    walk,
    words_in,
)
from hearsay.code.quote import Quote

Keys = set[str] | None  # None is any name
COLLECTIONS = ("dict", "set", "frozenset", "tuple", "list", "sorted")
ONLY_READ = ("__import__", "eval", "dir", "list", "set", "sorted", "getattr", "hasattr", "len", "import_module")
COPYING = ("__setstate__", "__copy__", "__deepcopy__", "__setattr__", "copy", "clone", "_clone")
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
            if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.For | ast.comprehension):
                value = node.iter if isinstance(node, ast.For | ast.comprehension) else node.value
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    parts = getattr(target, "elts", [target]) if not isinstance(node, ast.Assign) else [target]
                    for part in parts:
                        explained.add(part)
                        if isinstance(part, ast.Subscript):
                            given[chain_of(part.value) or ""].append(part.slice)
                        elif value:
                            is_item = part is not parts[0] and (chain_of(value) or "").endswith(".items()")
                            given[chain_of(part) or ""].append(None if is_item else value)
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                if node.func.attr in ("update", "add", "append", "extend", "setdefault"):
                    given[chain_of(node.func.value) or ""].append(node.args[0] if node.args else None)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node not in explained:
                given[node.id].append(None)
            elif isinstance(node, ast.arg | ast.alias):
                given[node.arg if isinstance(node, ast.arg) else node.asname or node.name].append(None)
            elif isinstance(node, ast.ClassDef):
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


def _assigned_in(node: ast.ClassDef) -> Iterator[str]:
    return (chain_of(t) or "" for each in node.body if isinstance(each, ast.Assign) for t in each.targets)


class _Hook:
    """Follows a __getattr__ to each `return`, with the names that can get that far."""

    def __init__(self, node: Function, name: str, tables: Tables, source: Source) -> None:
        self.made, self._tables, self._source = Made(), tables, source
        self._names, self._own_names = {name}, {"globals()", "self.__dict__"}
        self._looked_up: dict[str, Keys] = {}
        self._is_method = len([*node.args.posonlyargs, *node.args.args]) == 2
        self._block(node.body, None, None)

    def _block(self, body: list[ast.stmt], keys: Keys, warning: Quote | None) -> None:
        for statement in body:
            if isinstance(statement, ast.If):
                when_true, when_false = self._test(statement.test)
                self._block(statement.body, keys if when_true is None else when_true, warning)
                self._block(statement.orelse, keys if when_false is None else when_false, warning)
                if when_false is not None and isinstance(statement.body[-1], ast.Return | ast.Raise):
                    keys = when_false
            elif isinstance(statement, ast.Try):
                self._block(statement.body, keys, warning)
                found = self._subscripted(statement.body[0])
                self._block(statement.orelse, keys if found is None else found, warning)
                for handler in statement.handlers:
                    self._block(handler.body, keys, warning)
                if found is not None and all(isinstance(each.body[-1], ast.Raise) for each in statement.handlers):
                    keys = found
            elif isinstance(statement, ast.Return):
                self._serve(statement, keys, warning)
            elif is_warning(statement, self._source):
                warning = self._source.of(statement)
            elif isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                self._assign(
                    statement.targets[0] if isinstance(statement, ast.Assign) else statement.target, statement.value
                )
                keys = keys if (found := self._subscripted(statement)) is None else found
            elif not isinstance(statement, Function):
                for inner in own_statements([statement]):
                    if isinstance(inner, ast.Return):
                        self._serve(inner, keys, warning)

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        name = chain_of(target) or ""
        self._names.discard(name)
        if isinstance(value, ast.JoinedStr) and chain_of(getattr(value.values[-1], "value", None)) in self._names:
            if re.search(r"\W$", string_of(value.values[-2]) or "") if value.values[1:] else True:
                self._names.add(name)  # "module:name"
        elif chain_of(value) in ("globals()", "sys.modules(item).__dict__"):
            self._own_names.add(name)
        elif isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute) and value.func.attr == "get":
            if value.args and chain_of(value.args[0]) in self._names and all(map(is_none, value.args[1:])):
                self._looked_up[name] = self._table(value.func.value)

    def _table(self, node: ast.expr) -> Keys:
        return set() if chain_of(node) in self._own_names else self._tables.listing(node)

    def _subscripted(self, statement: ast.stmt) -> Keys:
        value = getattr(statement, "value", None)
        return self._table(value.value) if isinstance(value, ast.Subscript) and self._is_looked_up(value) else None

    def _is_looked_up(self, value: ast.expr | None) -> bool:
        return isinstance(value, ast.Subscript) and chain_of(value.slice) in self._names

    def _test(self, test: ast.expr) -> tuple[Keys, Keys]:
        """The names for which it can be true, and those for which it can be false."""
        match test:
            case ast.UnaryOp(op=ast.Not()):
                return self._test(test.operand)[::-1]
            case ast.BoolOp():
                each = [self._test(value)[0] for value in test.values]
                known = [keys for keys in each if keys is not None]
                is_bounded = known if isinstance(test.op, ast.And) else len(known) == len(each)
                return (set().union(*known) if is_bounded else None), None
            case ast.NamedExpr():
                self._assign(test.target, test.value)
                return self._test(test.target)
            case ast.Name():
                return self._looked_up.get(test.id), None
            case ast.Compare(ops=[operator], comparators=[other]):
                if is_none(other):
                    found = self._test(test.left)[0]
                    return (None, found) if isinstance(operator, ast.Is | ast.Eq) else (found, None)
                if chain_of(test.left) in self._names and isinstance(operator, ast.Eq | ast.In):
                    return self._table(other), None
                if chain_of(test.left) in self._names and isinstance(operator, ast.NotEq | ast.NotIn):
                    return None, self._table(other)
        return None, None

    def _serve(self, statement: ast.Return, keys: Keys, warning: Quote | None) -> None:
        value, chain = statement.value, chain_of(statement.value) or ""
        keys = self._subscripted(statement) if keys is None else keys
        passed = [chain_of(each) in self._names for each in (value.args if isinstance(value, ast.Call) else ())]
        if keys is not None:
            self.made.listed |= keys
            self.made.warnings |= dict.fromkeys(keys, warning) if warning else {}
        elif chain == "self(item)" or (self._is_method and self._is_looked_up(value)):
            self.made.widen("data")
        elif passed == [True] and isinstance(value, ast.Call) and isinstance(value.func, ast.Name):
            self.made.delegates.append(value.func.id)
        elif not (passed[-1:] == [True] and chain in ("object.__getattribute__()", "super().__getattribute__()")):
            self.made.widen("anything")


def served_by(node: Function, tables: Tables, source: Source) -> Made:
    parameters = [*node.args.posonlyargs, *node.args.args]
    # One that can run to its end answers None for any name.
    may_fall_off = not _always_leaves(node.body)
    is_wrapped = any(not (chain_of(each) or "").endswith(("final", "override")) for each in node.decorator_list)
    if not parameters or source.stub or is_wrapped or may_fall_off:
        return Made(openness="anything")
    return _Hook(node, parameters[-1].arg, tables, source).made


def _always_leaves(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return _always_leaves(last.body) and _always_leaves(last.orelse)
    if isinstance(last, ast.Try):
        return _always_leaves(last.orelse or last.body) and all(_always_leaves(each.body) for each in last.handlers)
    return isinstance(last, ast.Return | ast.Raise)


def written_to_module(tree: ast.Module, tables: Tables) -> Made:
    """Through globals(), sys.modules[__name__] and exec."""
    statements = list(own_statements(tree.body))
    top_level = {
        node for each in statements if not isinstance(each, Function | ast.ClassDef) for node in _own_nodes(each)
    }
    # A __getattr__ writes there only to keep what it has served.
    keeping = set(walk(*(each for each in statements if getattr(each, "name", "") in ("__getattr__", "__dir__"))))
    parents = {child: node for child, node in parents_in(tree).items() if node not in keeping}
    made = Made()
    for mention in _mentions_of_the_namespace(tree, parents, top_level):
        above = parents[mention]
        if isinstance(getattr(mention, "ctx", None), ast.Store) or getattr(above, "attr", "") == "__class__":
            made.widen("anything")  # the module puts another object in its place
            continue
        names = _written(mention, parents, tables)
        _add(made, names)
        if isinstance(assignment := parents.get(above), ast.Assign) and isinstance(assignment.value, ast.Call):
            made.values |= dict.fromkeys(names or (), chain_of(assignment.value) or UNKNOWN)
    if any(isinstance(node, ast.Call) and chain_of(node) == "exec()" and not node.args[1:] for node in top_level):
        made.widen("generated")
    return made


def _mentions_of_the_namespace(
    tree: ast.Module, parents: dict[ast.AST, ast.AST], top_level: set[ast.AST]
) -> list[ast.AST]:
    """With a variable that it is assigned to, or a parameter that it is handed to, in its place."""
    functions = {node.name: node for node in tree.body if isinstance(node, Function)}
    mentions, aliases = [], set()
    for node in (node for node in parents if _is_the_namespace(node, is_top_level=node in top_level)):
        if isinstance(above := parents[node], ast.Assign) and above.value is node:
            aliases.add(chain_of(above.targets[0]))
        else:
            mentions.append(node)
    mentions += [n for n in parents if isinstance(n, ast.Name) and n.id in aliases and isinstance(n.ctx, ast.Load)]
    followed: list[ast.AST] = []
    for mention in mentions:
        call = parents[mention]
        function = (
            functions.get(chain_of(call.func) or "") if isinstance(call, ast.Call) and call.args == [mention] else None
        )
        if function and function.args.args:
            followed += [n for n in walk(function) if isinstance(n, ast.Name) and n.id == function.args.args[0].arg]
        else:
            followed.append(mention)
    return followed


def _is_the_namespace(node: ast.AST, *, is_top_level: bool) -> bool:
    if isinstance(node, ast.Subscript):
        return chain_of(node.value) == "sys.modules" and chain_of(node.slice) == "__name__"
    if not isinstance(node, ast.Call) or node.args:
        return False
    return chain_of(node) == "globals()" or (is_top_level and chain_of(node) in ("locals()", "vars()"))


def _own_nodes(statement: ast.stmt) -> Iterator[ast.AST]:
    parts = (child for child in ast.iter_child_nodes(statement) if not isinstance(child, ast.stmt | ast.ExceptHandler))
    return (node for part in parts for node in walk(part))


def _written(namespace: ast.AST, parents: dict[ast.AST, ast.AST], tables: Tables) -> Keys:
    """The names that one mention of a namespace, or of the object that has it, may set."""
    above = parents[namespace]
    match above:
        case ast.Subscript(ctx=ast.Store()):
            return tables.listing(above.slice)
        case ast.Attribute(ctx=ast.Store()):
            return {above.attr} if above.attr != "__dict__" else None
        case ast.Attribute(attr="__dict__"):
            return _written(above, parents, tables)
        case ast.Attribute(attr="update" | "setdefault" | "__setitem__"):
            call = parents.get(above)
            if not isinstance(call, ast.Call):
                return None
            return tables.listing(ast.Call(ast.Name("dict"), call.args[:1], call.keywords))
        case ast.Call(func=function, args=arguments):
            if chain_of(function) == "setattr" and arguments[1:]:
                return tables.listing(arguments[1])
            return set() if (chain_of(function) or "").rpartition(".")[2] in ONLY_READ else None
        case ast.Subscript() | ast.Attribute() | ast.Compare() | ast.For() | ast.comprehension() | ast.BinOp():
            return set()
    return None


def _add(made: Made, keys: Keys, *, on_class: bool = True) -> None:
    made.listed |= keys or set()
    if keys is None:
        made.widen("generated" if on_class else "data")


def written_by(method: Function, tables: Tables, made: Made) -> None:
    """Adds what a method sets on its object or class under names that it works out."""
    first = next((each.arg for each in (*method.args.posonlyargs, *method.args.args)), "self")
    if method.name in COPYING:
        return
    parents = parents_in(method)
    # In __new__ and in class methods, the new object goes by any name.
    is_maker = first != "self"
    for node in parents:
        chain = chain_of(node) or ""
        if isinstance(node, ast.Call) and chain.endswith(("setattr()", "__setattr__()")) and node.args[1:]:
            owner = chain_of(node.args[0]) if node.args[2:] else "self"
            on_class = owner in ("cls", "type()", "self.__class__")
            if on_class or owner == "self" or is_maker:
                _add(made, tables.listing(node.args[-2]), on_class=on_class)
        elif isinstance(node, ast.Attribute) and node.attr == "__dict__" and (chain == "self.__dict__" or is_maker):
            _add(made, None if isinstance(node.ctx, ast.Store) else _written(node, parents, tables), on_class=False)
        elif isinstance(node, ast.Call) and chain == "vars()" and node.args:
            _add(made, _written(node, parents, tables), on_class=False)
        elif isinstance(node, ast.Attribute) and chain == "self.__class__" and isinstance(node.ctx, ast.Store):
            made.widen("anything")

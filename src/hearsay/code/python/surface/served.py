"""The names that a __getattr__ serves."""

import ast
import re

from hearsay.code.python.surface.facts import Made
from hearsay.code.python.surface.tables import Keys, Tables
from hearsay.code.python.surface.warned import is_warning
from hearsay.code.python.syntax import Function, Source, chain_of, is_none, own_statements, string_of
from hearsay.code.quote import Quote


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

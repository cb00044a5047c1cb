"""The names that code sets at run time, through globals(), setattr and the like."""

import ast
from collections.abc import Iterator

from hearsay.code.python.surface.facts import UNKNOWN, Made
from hearsay.code.python.surface.tables import Keys, Tables
from hearsay.code.python.syntax import Function, chain_of, own_statements, parents_in, walk

ONLY_READ = ("__import__", "eval", "dir", "list", "set", "sorted", "getattr", "hasattr", "len", "import_module")
COPYING = ("__setstate__", "__copy__", "__deepcopy__", "__setattr__", "copy", "clone", "_clone")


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

"""What a function does to the thing that it decorates."""

import ast

from msgspec.structs import replace

from hearsay.code.python.surface.facts import UNKNOWN, Decorator, Wrapping, last_name
from hearsay.code.python.syntax import Function, chain_of, own_statements, string_of, walk, words_in

BY_KEY = ("pop", "get", "setdefault")


def decorators_of(node: Function | ast.ClassDef) -> tuple[Decorator, ...]:
    found = []
    for each in node.decorator_list:
        given = [*each.args, *each.keywords] if isinstance(each, ast.Call) else []
        nodes = [inner for argument in given for inner in walk(argument)]
        words = words_in(*given) | {inner.arg for inner in nodes if isinstance(inner, ast.keyword) and inner.arg}
        has_variables = any(isinstance(inner, ast.Name) and not inner.id.endswith("Warning") for inner in nodes)
        found.append(Decorator(chain_of(each) or UNKNOWN, tuple(sorted(words)), has_variables))
    return tuple(found)


def wrapping_of(node: Function) -> Wrapping | None:
    if not isinstance(node.body[-1], ast.Return):
        return None
    if own := _as_decorator(node):
        return own
    inner = returned_function(node)
    made = _as_decorator(inner) if inner else None
    return made and replace(made, is_factory=True, words=tuple(sorted({*made.words, *words_in(node)})))


def keeps_signature(node: Function) -> bool:
    """Whether it copies a function's signature to a wrapper, which hands on no positional argument of its own."""
    nodes = walk(node)
    calls = [inner for inner in nodes if isinstance(inner, ast.Call)]
    copying = (call for call in calls if last_name(chain_of(call.func) or "") in ("wraps", "update_wrapper"))
    wrapped = {chain_of(call.args[-1]) for call in copying if call.args}
    taken = {inner.arg for inner in nodes if isinstance(inner, ast.arg)}
    handed_on = [call.args for call in calls if chain_of(call.func) in wrapped]
    is_as_given = (isinstance(each, ast.Starred) or chain_of(each) in taken for given in handed_on for each in given)
    return bool(handed_on) and all(is_as_given)


def returned_function(node: Function) -> Function | None:
    nested = [statement for statement in node.body if isinstance(statement, Function)]
    return next((inner for inner in nested if _returned(node) == {inner.name}), None)


def _returned(node: Function) -> set[str | None]:
    def bare(value: ast.expr | None) -> ast.expr | None:
        if not isinstance(value, ast.Call) or not value.args:
            return value
        called = last_name(chain_of(value.func) or "")
        return (
            bare(value.args[-1]) if called == "cast" else bare(value.args[0]) if called == "update_wrapper" else value
        )

    return {chain_of(bare(each.value)) for each in own_statements(node.body) if isinstance(each, ast.Return)}


def _as_decorator(node: Function) -> Wrapping | None:
    given = [each.arg for each in (*node.args.posonlyargs, *node.args.args) if each.arg != "self"]
    given = given[1:] if given[1:] and given[0] == "cls" else given
    if len(given) != 1:
        return None
    wrapper = returned_function(node)
    if not wrapper and _returned(node) != {given[0]}:
        return None
    nodes, decorated = walk(node), given[0]
    stored = {chain_of(inner) or "" for inner in nodes if isinstance(getattr(inner, "ctx", None), ast.Store)}
    is_remade = not stored.isdisjoint([decorated, f"{decorated}.__init__", f"{decorated}.__new__"])
    is_handed_on = not wrapper and any(_hands_on(inner, decorated) for inner in nodes)
    if is_remade or is_handed_on or any(chain_of(inner) == "setattr" for inner in nodes):
        return None
    does = _wrapper(wrapper, decorated) if wrapper else Wrapping()
    adds_names = any(chain.startswith(f"{decorated}.") and not chain.startswith(f"{decorated}._") for chain in stored)
    return does and replace(does, adds_names=adds_names)


def _hands_on(statement: ast.AST, name: str) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and name in map(chain_of, call.args)


def _wrapper(wrapper: Function, wrapped: str) -> Wrapping | None:
    """Only if it hands on each keyword that it does not take by name."""
    if not wrapper.args.kwarg or any(not (chain_of(d) or "").endswith("wraps()") for d in wrapper.decorator_list):
        return None
    nodes = walk(wrapper)
    uses = {node for node in nodes if isinstance(node, ast.Name) and node.id == wrapper.args.kwarg.arg}
    calls = [node for node in nodes if isinstance(node, ast.Call) and chain_of(node.func) == wrapped]
    if not calls or not all(uses & {keyword.value for keyword in call.keywords} for call in calls):
        return None
    if any(isinstance(node.ctx, ast.Store) for node in uses):
        return Wrapping(wraps=True, keeps_result=False, edits_keywords=True, replaces_keywords=True)
    uses -= {keyword.value for call in calls for keyword in call.keywords}
    reads = [inner for node in nodes if (inner := _only_read_by(node))]
    is_looped_over = any(chain_of(node) == wrapper.args.kwarg.arg for node in reads)
    uses -= set(reads)
    edits_keywords = bool(uses)
    for node in nodes:
        if isinstance(node, ast.Subscript) or (isinstance(node, ast.Attribute) and node.attr in BY_KEY):
            uses.discard(node.value)
        elif isinstance(node, ast.Compare):
            uses -= set(node.comparators)
    # Keys that a loop picks may be any.
    picks_keys = any(isinstance(node, ast.For | ast.comprehension) and chain_of(node.iter) is None for node in nodes)
    if uses or (edits_keywords and (picks_keys or is_looped_over)):
        return None
    named = {each.arg for each in (*wrapper.args.args, *wrapper.args.kwonlyargs)} - {"self", "cls"}
    literal = {text for node in nodes if (text := string_of(node)) and text.isidentifier()}
    return Wrapping(
        wraps=True,
        keeps_result=_returned(wrapper) == {f"{wrapped}()"},
        edits_keywords=edits_keywords,
        words=tuple(sorted(named | literal)),
    )


def _only_read_by(node: ast.AST) -> ast.expr | None:
    """The mapping that a loop runs over, or whose keys or size are asked for."""
    if isinstance(node, ast.For | ast.comprehension):
        return node.iter
    if isinstance(node, ast.Attribute) and node.attr in ("keys", "items", "values"):
        return node.value
    return node.args[0] if isinstance(node, ast.Call) and chain_of(node.func) == "len" and node.args else None

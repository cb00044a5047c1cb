"""A function's or a record's parameters, as they are shown to someone who asks."""

import ast
import re
from collections.abc import Iterator, Sequence
from keyword import iskeyword

from hearsay.code.python.surface.descriptions import Defining, without_notes
from hearsay.code.python.surface.facts import BY_ATTRS, last_name
from hearsay.code.python.syntax import chain_of, string_of

Parameters = dict[str, str | None]  # each with its default
NO_FIELD = re.compile(r"\W?(?:\w+\.)?(?:ClassVar|KW_ONLY)\b")


def heading_of(node: Defining, name: str, is_method: bool) -> str:
    if isinstance(node, ast.ClassDef):
        return f"class {node.name}"
    arguments = ast.unparse(without_notes(node.args))
    arguments = re.sub(r"^\w+(?:: [\w.\[\]']+)?(?:, /)?(?:, |$)", "", arguments) if is_method else arguments
    gives = f" -> {ast.unparse(node.returns)}" if node.returns and node.name != "__init__" else ""
    return f"{'async ' if isinstance(node, ast.AsyncFunctionDef) else ''}{name.rpartition('.')[2]}({arguments}){gives}"


def parameters_of(arguments: ast.arguments, is_method: bool) -> Parameters:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults]
    pairs = [(each.arg, default) for each, default in zip(positional, defaults, strict=True)][is_method:]
    pairs += [(f"*{arguments.vararg.arg}", None)] if arguments.vararg else []
    pairs += [(each.arg, default) for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)]
    pairs += [(f"**{arguments.kwarg.arg}", None)] if arguments.kwarg else []
    return {name: ast.unparse(default) if default else None for name, default in pairs}


def is_a_record(node: ast.ClassDef) -> bool:
    """Whether Python or attrs makes its constructor from its fields."""
    is_a_tuple = any((chain_of(base) or "").endswith("NamedTuple") for base in node.bases)
    has_its_own = any(getattr(each, "name", "") == "__init__" for each in node.body)
    is_marked = is_a_tuple or "dataclass" in _decorators_of(node) or _is_by_attrs(node)
    return is_marked and not has_its_own and not _sets(node.decorator_list, "init", False)


def _decorators_of(node: ast.ClassDef) -> set[str]:
    return {last_name(chain_of(each) or "") for each in node.decorator_list}


def _is_by_attrs(node: ast.ClassDef) -> bool:
    return not _decorators_of(node).isdisjoint(BY_ATTRS)


def fields_of(classes: Sequence[ast.ClassDef]) -> Parameters | None:
    """Of a record, given its bases first. Those that are only keywords come last."""
    fields: Parameters = {}
    keywords = set()
    for node in classes:
        if not is_a_record(node):
            if _decorators_of(node) - {"final"}:
                return None
            continue
        are_keywords = _sets(node.decorator_list, "kw_only", True)
        for name, annotation, given in _fields_in(node):
            name = _alias_in(given) or name.lstrip("_") if _is_by_attrs(node) else name
            are_keywords = are_keywords or annotation.endswith("KW_ONLY")
            if NO_FIELD.match(annotation) or _sets([given], "init", False):
                fields.pop(name, None)
                continue
            fields[name] = ast.unparse(given) if given else None
            if _sets([given], "kw_only", True) or (are_keywords and not _sets([given], "kw_only", False)):
                keywords.add(name)
    return dict(sorted(fields.items(), key=lambda field: field[0] in keywords))


def fields_of_a_model(classes: Sequence[ast.ClassDef]) -> Parameters:
    """Of one of pydantic's, given its bases first. It goes by its alias where that can be a keyword."""
    fields: dict[str, tuple[str, str | None]] = {}
    for name, annotation, given in (field for node in classes for field in _fields_in(node)):
        if not NO_FIELD.match(annotation) and name[0] != "_" and name != "model_config":
            fields[name] = _alias_in(given) or name, ast.unparse(given) if given else None
    takes_more = any(re.search(r"extra ?= ?(?:'allow'|Extra.allow)", ast.unparse(node)) for node in classes)
    return dict(fields.values()) | ({"**extra_data": None} if takes_more else {})


def _fields_in(node: ast.ClassDef) -> Iterator[tuple[str, str, ast.expr | None]]:
    """Each one's name, annotation and value. For attrs, a call of its own makes a field with no annotation too."""
    for each in node.body:
        if isinstance(each, ast.AnnAssign):
            yield ast.unparse(each.target), ast.unparse(each.annotation), each.value
        elif isinstance(each, ast.Assign) and _is_by_attrs(node):
            if (chain_of(each.value) or "").endswith(("ib()", "field()")):
                yield ast.unparse(each.targets[0]), "", each.value


def _alias_in(given: ast.expr | None) -> str | None:
    aliases = (string_of(each.value) for each in getattr(given, "keywords", ()) if each.arg == "alias")
    return next((alias for alias in aliases if alias and alias.isidentifier() and not iskeyword(alias)), None)


def _sets(calls: Sequence[ast.expr | None], option: str, value: bool) -> bool:
    keywords = (keyword for call in calls if isinstance(call, ast.Call) for keyword in call.keywords)
    return any(keyword.arg == option and getattr(keyword.value, "value", None) is value for keyword in keywords)

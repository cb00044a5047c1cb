"""A function's or a record's parameters, as they are shown to someone who asks."""

import ast
import re
from collections.abc import Sequence

from hearsay.code.python.surface.descriptions import Defining, without_notes
from hearsay.code.python.surface.facts import last_name
from hearsay.code.python.syntax import chain_of

Parameters = dict[str, str | None]  # each with its default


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
    """Whether Python makes its constructor from its fields."""
    marks = (last_name(chain_of(mark) or "") for mark in (*node.decorator_list, *node.bases))
    has_its_own = any(getattr(each, "name", "") == "__init__" for each in node.body)
    return (
        not {"dataclass", "NamedTuple"}.isdisjoint(marks)
        and not has_its_own
        and not _sets(node.decorator_list, "init", False)
    )


def fields_of(classes: Sequence[ast.ClassDef]) -> Parameters | None:
    """Of a record, given its bases first. Those that are only keywords come last."""
    fields: Parameters = {}
    keywords = set()
    for node in classes:
        if not is_a_record(node):
            if node.decorator_list:
                return None
            continue
        are_keywords = _sets(node.decorator_list, "kw_only", True)
        for field in (each for each in node.body if isinstance(each, ast.AnnAssign)):
            name, annotation, given = ast.unparse(field.target), ast.unparse(field.annotation), field.value
            are_keywords = are_keywords or annotation.endswith("KW_ONLY")
            if re.match(r"\W?(?:\w+\.)?(?:ClassVar|KW_ONLY)\b", annotation) or _sets([given], "init", False):
                fields.pop(name, None)
                continue
            fields[name] = ast.unparse(given) if given else None
            if _sets([given], "kw_only", True) or (are_keywords and not _sets([given], "kw_only", False)):
                keywords.add(name)
    return dict(sorted(fields.items(), key=lambda field: field[0] in keywords))


def _sets(calls: Sequence[ast.expr | None], option: str, value: bool) -> bool:
    keywords = (keyword for call in calls if isinstance(call, ast.Call) for keyword in call.keywords)
    return any(keyword.arg == option and getattr(keyword.value, "value", None) is value for keyword in keywords)

"""The signature and docstring of the definition at a line."""

import ast
import copy

Defining = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def signature_and_docstring(source: str, line: int) -> tuple[str, str]:
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return "", ""
    for scope in ast.walk(module):
        siblings = [each for each in ast.iter_child_nodes(scope) if isinstance(each, Defining)]
        for node in siblings:
            if min(each.lineno for each in (node, *node.decorator_list)) <= line <= node.lineno:
                # Of overloads, the last is the one that runs.
                namesakes = [each for each in siblings if each.name == node.name]
                made = [e for e in namesakes[-1].body if isinstance(e, ast.FunctionDef) and e.name == "__init__"][-1:]
                shown = [namesakes[-1], *made] if isinstance(node, ast.ClassDef) else namesakes[-1:]
                texts = (ast.get_docstring(each) for each in (*namesakes, *made))
                return "\n".join(map(_heading, shown)), "\n\n".join(dict.fromkeys(filter(None, texts)))
    return "", ""


def _heading(node: Defining) -> str:
    bare = copy.copy(node)
    bare.body, bare.decorator_list = [], []
    return ast.unparse(bare).removesuffix(":")

"""The signature and docstring of the definition at a line."""

import ast
import copy

from hearsay.code.python.syntax import chain_of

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
    return ast.unparse(without_notes(bare)).removesuffix(":")


class _WithoutNotes(ast.NodeTransformer):
    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        is_annotated = (chain_of(node.value) or "").endswith("Annotated") and isinstance(node.slice, ast.Tuple)
        return self.generic_visit(vars(node.slice)["elts"][0] if is_annotated else node)


def without_notes(node: ast.AST) -> ast.AST:
    """Some libraries put pages of prose into `Annotated`."""
    bare: ast.AST = _WithoutNotes().visit(copy.deepcopy(node))
    return bare

"""Rewrites the syntax of newer Pythons as older syntax of the same length, so that every place stays where it is.

tree-sitter's grammar finds the constructs. None of them changes what a program uses.
"""

import ast
import re
from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Language, Node, Parser, Query, QueryCursor

PYTHON = Language(tree_sitter_python.language())
CONSTRUCTS = Query(
    PYTHON,
    """
    (function_definition type_parameters: (_)) @generic
    (class_definition type_parameters: (_)) @generic
    (type_alias_statement) @alias
    (except_clause value: (_) value: (_)) @handler
    (string (interpolation)) @string
    """,
)
LAZY_IMPORT = re.compile(rb"(?m)^([ \t]*)lazy (?=import |from )")
Edit = tuple[int, bytes]  # where it starts, and what stands there instead


def as_older_syntax(code: str, alias_mark: str) -> str:
    """`type A = B` becomes an assignment whose first target is `alias_mark`, which has two letters."""
    data = bytearray(LAZY_IMPORT.sub(rb"\1if 1:", code.encode(errors="replace")))
    found = QueryCursor(CONSTRUCTS).captures(Parser(PYTHON).parse(bytes(data)).root_node)
    edits = [
        *(edit for node in found.get("generic", ()) for edit in _without_type_parameters(node)),
        *(edit for node in found.get("alias", ()) for edit in _as_assignment(node, alias_mark)),
        *(edit for node in found.get("handler", ()) for edit in _with_one_error(node)),
        # The outermost string comes last, and covers those inside it.
        *(
            edit
            for node in sorted(found.get("string", ()), key=lambda n: -n.start_byte)
            for edit in _as_plain_string(node)
        ),
    ]
    for start, replacement in edits:
        data[start : start + len(replacement)] = replacement
    return data.decode(errors="replace")


def _blank(node: Node) -> bytes:
    return re.sub(rb"[^\r\n]", b" ", node.text or b"")


def _without_type_parameters(definition: Node) -> Iterator[Edit]:
    """Their bracket opens the parameters or the bases instead, so that they may span lines."""
    generic = definition.child_by_field_name("type_parameters")
    following = definition.child_by_field_name("parameters") or definition.child_by_field_name("superclasses")
    if generic:
        yield generic.start_byte, b"(" + _blank(generic)[1:]
        yield (following.start_byte, b" ") if following else (generic.end_byte - 1, b")")


def _as_assignment(alias: Node, mark: str) -> Iterator[Edit]:
    left = alias.child_by_field_name("left")
    named = left.named_children[0] if left and left.named_children else None
    if named and named.type in ("identifier", "generic_type"):
        yield alias.start_byte, f"{mark} =".encode()
    if named and named.type == "generic_type":
        name, generic = named.named_children[0], named.named_children[-1]
        yield name.start_byte, b"(" + (name.text or b"") + _blank(generic)[1:-1] + b")"


def _with_one_error(handler: Node) -> Iterator[Edit]:
    """Of `except A, B:`. It stands as `A | B`."""
    return ((comma.start_byte, b"|") for comma in handler.children if comma.type == ",")


def _as_plain_string(string: Node) -> Iterator[Edit]:
    """Only if it does not parse as it is, since the uses inside it are lost."""
    try:
        ast.parse(b"(" + (string.text or b"") + b")")
    except (SyntaxError, ValueError):
        blank = _blank(string)
        quote = b'"""' if b"\n" in blank else b'"'
        yield string.start_byte, quote + blank[len(quote) : -len(quote)] + quote

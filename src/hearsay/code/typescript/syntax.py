"""Parsing JavaScript and TypeScript with tree-sitter."""

import re
from collections.abc import Iterator
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

# What the grammar has yet to learn: variance marks, `export type *`, and `<<=` after a `<`.
# Each is blanked, so that offsets stay.
UNKNOWN_WORDS = re.compile(rb"\b(?:in out|out|in)(?= [A-Z]\w*(?: extends| =|\s*[,>]))|(?<=export )type(?= \*)|<<(?==)")
# It takes these names of variables for keywords, so they get other names.
LIKE_KEYWORDS = re.compile(rb"(?<=< )unique\b(?! symbol)|(?<=\blet )as\b")
# It also runs a member with no semicolon into a generic call signature on the next line.
GENERIC_CALL = re.compile(
    rb"((?:[\w\])}]|[^=]>)[ \t\r]*\n(?:\s*/\*(?:[^*]|\*[^/])*\*/|\s*//[^\n]*\n)*\s*) <(?=\s*[A-Z])"
)
FUNCTIONS = {"function_declaration", "generator_function_declaration", "function_expression", "generator_function"}
FUNCTIONS |= {"arrow_function", "method_definition"}
WRAPPERS = ("parenthesized_expression", "non_null_expression", "satisfies_expression")


@cache
def _language(has_markup: bool) -> Language:
    return Language(
        tree_sitter_typescript.language_tsx() if has_markup else tree_sitter_typescript.language_typescript()
    )


def parse(data: bytes, *, has_markup: bool = False) -> Node:
    """With `has_markup`, `<a>` opens an element and is not a cast."""

    def blanked(found: re.Match[bytes]) -> bytes:
        is_mark = found[0] in (b"type", b"<<") or re.search(
            rb"(?:[<,]|\*/|//[^\n]*\n)\s*$", data[max(0, found.start() - 400) : found.start()]
        )
        return b" " * len(found[0]) if is_mark else found[0]

    # A parser cannot be shared between threads.
    root = Parser(_language(has_markup)).parse(data).root_node
    if not root.has_error:
        return root
    data = LIKE_KEYWORDS.sub(lambda found: b"_" * len(found[0]), UNKNOWN_WORDS.sub(blanked, data))
    root = Parser(_language(has_markup)).parse(data).root_node
    return Parser(_language(has_markup)).parse(GENERIC_CALL.sub(rb"\1;<", data)).root_node if root.has_error else root


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def part(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def key_of(node: Node | None) -> str:
    """A name, with or without its quotes."""
    return text_of(node).strip("\"'")


def string_of(node: Node | None) -> str | None:
    is_literal = node and (node.type == "string" or (node.type == "template_string" and "${" not in text_of(node)))
    return text_of(node)[1:-1] if is_literal else None


def required_by(node: Node | None) -> str | None:
    """The module of `require("…")`."""
    if node is None or node.type != "call_expression" or text_of(part(node, "function")) != "require":
        return None
    return string_of(next(iter(parts(part(node, "arguments"))), None))


def imported_by(statement: Node) -> Iterator[tuple[Node, str, Node]]:
    """Each local name, what it imports (a name, "default", "*", or "=" for require), and where that stands."""
    for clause in parts(statement):
        if clause.type == "import_require_clause":
            yield parts(clause)[0], "=", clause
        for each in parts(clause) if clause.type == "import_clause" else ():
            if each.type == "identifier":
                yield each, "default", each
            elif each.type == "namespace_import":
                yield parts(each)[0], "*", each
            for specifier in parts(each) if each.type == "named_imports" else ():
                if name := part(specifier, "name"):
                    yield part(specifier, "alias") or name, key_of(name), name


def source_of(statement: Node) -> Node | None:
    return part(statement, "source") or next(filter(None, (part(each, "source") for each in parts(statement))), None)


def names_bound_by(pattern: Node | None) -> Iterator[Node]:
    if pattern is None:
        return
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif inner := part(pattern, "pattern") or part(pattern, "left") or part(pattern, "value"):
        yield from names_bound_by(inner)
    elif pattern.type in ("object_pattern", "array_pattern", "rest_pattern", "formal_parameters"):
        for each in parts(pattern):
            yield from names_bound_by(each)

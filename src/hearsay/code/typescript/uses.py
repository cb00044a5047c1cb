"""What a snippet of JavaScript or TypeScript uses of the modules that it imports."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hearsay.code.python.uses import Use
from hearsay.code.typescript.typings import parser, text_of
from hearsay.model.patterns import pattern

if TYPE_CHECKING:
    from tree_sitter import Node

PACKAGE = pattern(
    r"""["'](?:node:)?((?:@[\w.-]+/)?\w[\w-]*)["']"""
)  # not a path, and no entry point below the main one
PLAIN_CHAIN = pattern(r"([\w$]+)((?:\.[\w$]+)?)")


def uses_in(code: str) -> list[Use]:
    if not re.search(r"\b(?:import|require)\b", code) or re.search(r"\.(?:mixin|extend|use)\(|typeof |@ts-|mock", code):
        return []  # plug-ins add names, and a test for a name does not vouch for it
    nodes, waiting = [], [parser().parse(code.encode(errors="replace")).root_node]
    while waiting:
        nodes.append(waiting.pop())
        waiting += reversed(nodes[-1].named_children)
    return sorted(_uses(nodes), key=lambda use: use.line)


def _imports(nodes: "list[Node]") -> Iterator[tuple["Node", str, str]]:
    """Each imported name's node, its module, and what it is of that module."""
    for node in nodes:
        source = (
            node.child_by_field_name("source") if node.type == "import_statement" else node.child_by_field_name("value")
        )
        is_require = node.type == "variable_declarator" and text_of(source).startswith("require(")
        found = PACKAGE.fullmatch(text_of(source).removeprefix("require(").removesuffix(")"))
        if not found or not (is_require or node.type == "import_statement"):
            continue
        waiting = [node.named_children[0]]
        while waiting:
            part = waiting.pop()
            if part.type in ("import_specifier", "pair_pattern", "shorthand_property_identifier_pattern"):
                names = part.named_children or [part]
                if text_of(names[0]) != "default":
                    yield names[-1], found[1], f".{text_of(names[0])}"
            elif part.type == "identifier":
                yield part, found[1], ""
            elif part.type != "rest_pattern":
                waiting += part.named_children


def _uses(nodes: "list[Node]") -> Iterator[Use]:
    meanings = {}
    bound = Counter(
        text_of(node.child_by_field_name("name") or node.child_by_field_name("pattern"))
        for node in nodes
        if node.type in ("variable_declarator", "required_parameter")
    )
    for node, module, member in _imports(nodes):
        if bound[text_of(node)] <= (node.parent is not None and node.parent.type == "variable_declarator"):
            meanings[text_of(node)] = module, member
        yield from [Use(node.start_point.row, module, module + member)] * bool(member)
    for node in nodes:
        is_call = node.type in ("call_expression", "new_expression")
        chain = (
            PLAIN_CHAIN.fullmatch(text_of(node.named_children[0] if is_call else node)[:200])
            if is_call or node.type == "member_expression"
            else None
        )
        if not chain or chain[1] not in meanings or (node.parent and node.parent.child_by_field_name("left") == node):
            continue
        module, member = meanings[chain[1]]
        if not is_call:
            yield Use(node.start_point.row, module, module + member + chain[2])
        for argument in (
            arguments.named_children if is_call and (arguments := node.child_by_field_name("arguments")) else ()
        ):
            for entry in argument.named_children if argument.type == "object" else ():
                key = text_of(entry.child_by_field_name("key") or entry)
                if key.isidentifier():
                    yield Use(entry.start_point.row, module, module + member + chain[2], key)

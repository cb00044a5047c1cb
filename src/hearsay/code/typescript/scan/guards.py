"""Where a script expects that a name may be missing, or that something else supplies it."""

import re

from tree_sitter import Node

from hearsay.code.typescript.syntax import part, text_of

ENVIRONMENT = re.compile(
    r"typeof |['\"`] in |(?i:version|platform|legacy|support|compat)|process\.env|import\.meta\.env|"
    r"\b[A-Z][A-Z_\d]{2,}\b|\b(?:is|has)(?:[A-Z]\w*\d|V\d|Node|Bun|Deno|Browser)"
)
EXPECTS_FAILURE = re.compile(r"\.toThrow|\.rejects\b|\bthrows\(|\brejects\(|\.to\.throw")
SILENCED = re.compile(r"@ts-(?:expect-error|ignore)|\$FlowFixMe|eslint-disable.*import/")
PLUGS_IN = re.compile(
    r"(?:use|extend\w*|mixin|plugin|register\w*|decorate\w*|add(?:Method|Property|Command)\w*|install)"
)
MOCKS = re.compile(r"""\b(?:mock|doMock|mockModule|unstable_mockModule|module)\(\s*(?:import\()?["']([^"']+)["']""")
WRAPPERS = ("parenthesized_expression", "non_null_expression", "satisfies_expression")
EXITS = ("return_statement", "throw_statement", "continue_statement", "break_statement")


def is_tested(node: Node) -> bool:
    """Whether the code asks if the value is there, and does not rely on it."""
    above = node.parent
    while above and above.type in WRAPPERS:
        node, above = above, above.parent
    if above is None:
        return False
    if above.type in ("member_expression", "call_expression", "subscript_expression"):
        return above.child_count > 1 and above.children[0] == node and text_of(above.children[1]) == "?."
    if above.type == "binary_expression":
        return text_of(part(above, "operator")) in ("&&", "||", "??", "===", "!==", "==", "!=")
    return above.type == "unary_expression" or part(above, "condition") == node


def leaves(block: Node | None) -> bool:
    last = block.named_children[-1] if block and block.type == "statement_block" and block.named_children else block
    return bool(last and last.type in EXITS)

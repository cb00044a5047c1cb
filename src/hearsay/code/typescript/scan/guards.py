"""Where a script expects that a name may be missing."""

import re
from collections.abc import Callable, Mapping

from tree_sitter import Node

from hearsay.code.flags import is_named_as_a_flag, speaks_of_a_version, words_of
from hearsay.code.typescript.scan.values import Imported, Scope
from hearsay.code.typescript.specifiers import is_package
from hearsay.code.typescript.syntax import FUNCTIONS, WRAPPERS, part, parts, text_of

# From the weakest to the strongest.
UNGUARDED, PERHAPS, HANDLED, GUARDED = 0, 1, 2, 3
EXCUSES = {UNGUARDED: "", PERHAPS: "perhaps_guarded", HANDLED: "handled", GUARDED: "guarded"}

OF_THE_RUNTIME = re.compile(r"process\.(?:platform|arch|versions?|release)\b|navigator\.")
OF_THE_BUILD = re.compile(r"process\.env\b|import\.meta\.env\b")
EXPECTS_FAILURE = re.compile(r"\.toThrow|\.rejects\b|\bthrows\(|\brejects\(|\.to\.throw")
REPORTS = re.compile(r"(?:console|log(?:ger)?)\.\w+$|\b(?:log|warn|error|captureException)$")
TESTS_A_KIND = re.compile(r"(?:is|has|assert|ensure|check)[A-Z]")
EXITS = ("return_statement", "throw_statement", "continue_statement", "break_statement")
COMPARING = ("===", "!==", "==", "!=")
JOINING = ("&&", "||", "??")
LARGEST_TEST = 600  # bytes


class Flags:
    """It learns which of a script's names hold the result of a test of the environment."""

    def __init__(self) -> None:
        self._guards: dict[str, int] = {}
        self._plain: set[str] = set()  # names that hold a number or a string that is written out

    def note_declaration(self, declarator: Node, scope: Scope) -> None:
        name, given = text_of(part(declarator, "name")), part(declarator, "value")
        if given and given.type in ("number", "string"):
            self._plain.add(name)
        elif given and given.type in ("binary_expression", "unary_expression", "member_expression", "true", "false"):
            is_a_switch = given.type in ("true", "false") and name.isupper()
            self._guards[name] = PERHAPS if is_a_switch else self._of_parts(given, scope)

    def guard_of(self, test: Node, scope: Scope) -> int:
        if test.end_byte - test.start_byte > LARGEST_TEST:
            return UNGUARDED
        return max([self._of_parts(test, scope), *(self._of_truth(operand, scope) for operand in _operands(test))])

    def _of_parts(self, node: Node, scope: Scope) -> int:
        if node.type in FUNCTIONS or node.end_byte - node.start_byte > LARGEST_TEST:
            return UNGUARDED
        return max([self._of_node(node, scope), *(self._of_parts(child, scope) for child in node.named_children)])

    def _of_node(self, node: Node, scope: Scope) -> int:
        text, operator = text_of(node), text_of(part(node, "operator"))
        if operator in ("typeof", "in"):
            root = _root_of(part(node, "argument") or part(node, "right"))
            return GUARDED if root not in scope or isinstance(scope[root], Imported) else UNGUARDED
        if node.type not in ("identifier", "member_expression"):
            return UNGUARDED
        name = text.rpartition(".")[2]
        if OF_THE_RUNTIME.match(text):
            return GUARDED
        if speaks_of_a_version(name) and name not in self._plain:
            return GUARDED if isinstance(scope.get(_root_of(node)), Imported) else PERHAPS
        return PERHAPS if OF_THE_BUILD.match(text) else self._guards.get(text, UNGUARDED)

    def _of_truth(self, operand: Node, scope: Scope) -> int:
        """Of something that is tested as it is: `if (library.feature)`, `if (isLegacy)`."""
        if _asks_about_data(operand, scope):
            return UNGUARDED
        operand = (part(operand, "function") if operand.type == "call_expression" else None) or operand
        if operand.type not in ("identifier", "member_expression"):
            return UNGUARDED
        root, name = _root_of(operand), text_of(operand).rpartition(".")[2]
        binding = scope.get(root)
        if isinstance(binding, Imported) and is_package(binding.chain.module):
            return PERHAPS if operand.parent and operand.parent.type == "call_expression" else GUARDED
        is_shared = binding is None or isinstance(binding, Imported)
        if name in self._plain or not (is_shared or root in (name, "this")):
            return UNGUARDED
        return PERHAPS if (is_shared and name.isupper()) or is_named_as_a_flag(name, is_shared=is_shared) else UNGUARDED


def _asks_about_data(call: Node, scope: Scope) -> bool:
    """`isEmpty(rows)` asks what a variable holds. `isLegacy(client)` and `isFunction(library.name)` ask for more."""
    name = text_of(part(call, "function")).rpartition(".")[2] if call.type == "call_expression" else ""
    roots = [_root_of(argument) for argument in parts(part(call, "arguments"))]
    is_of_a_library = any(isinstance(scope.get(root), Imported) for root in roots)
    is_of_variables = any(root in scope or root == "this" for root in roots) and not is_of_a_library
    return words_of(name)[:1] == ("is",) and is_of_variables and not is_named_as_a_flag(name, is_shared=False)


def of_handler(attempt: Node) -> int:
    """A `catch` is a guard only if the script then does the job in another way."""
    handler = part(attempt, "handler")
    statements, error = parts(part(handler, "body")), text_of(part(handler, "parameter"))
    if handler is None or (statements and _fails(statements[-1]) and "return" not in text_of(handler)):
        return UNGUARDED
    tried = parts(part(attempt, "body"))
    goes_on_instead = tried and tried[-1].type == "return_statement" and not leaves(part(handler, "body"))
    loads = any(word in text_of(part(attempt, "body")) for word in ("require(", "import("))
    if loads:
        return GUARDED
    if goes_on_instead or not all(_reports(each, error) or _gives_up(each) for each in statements):
        return HANDLED
    return UNGUARDED if any(_reports(statement, error) for statement in statements) else PERHAPS


def of_functions(root: Node, mentions: Mapping[str, int]) -> Callable[[Node], int]:
    """The guard that a node has from its top-level function, if that is only ever mentioned under one."""
    functions = (each for each in parts(root) if each.type == "function_declaration")
    guarded = [(each.byte_range, guard) for each in functions if (guard := mentions.get(text_of(part(each, "name"))))]
    return lambda node: next((guard for (start, end), guard in guarded if start <= node.start_byte < end), UNGUARDED)


def expects_failure(statement: Node) -> bool:
    if statement.end_byte - statement.start_byte > LARGEST_TEST:
        return False
    return bool(EXPECTS_FAILURE.search(text_of(statement))) and not re.match(
        r"(?:it|test|describe)\b", text_of(statement)
    )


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
        return text_of(part(above, "operator")) in (*JOINING, *COMPARING)
    return above.type == "unary_expression" or part(above, "condition") == node


def narrowed_by(node: Node) -> Node | None:
    """The value whose kind is tested. It may then be of a subtype, with more names."""
    if node.type == "binary_expression":
        return part(node, "left") if text_of(part(node, "operator")) == "instanceof" else None
    called = part(node, "function") if node.type == "call_expression" else None
    is_a_test = called and TESTS_A_KIND.match(text_of(part(called, "property") or called))
    return next(iter(parts(part(node, "arguments"))), None) if is_a_test else None


def leaves(block: Node | None) -> bool:
    last = block.named_children[-1] if block and block.type == "statement_block" and block.named_children else block
    return bool(last and last.type in EXITS)


def _fails(statement: Node) -> bool:
    return statement.type == "throw_statement" or text_of(statement).startswith("process.exit(")


def _reports(statement: Node, error: str) -> bool:
    """It logs, or hands the error on."""
    call = (
        next(iter(parts(statement)), None) if statement.type in ("expression_statement", "return_statement") else None
    )
    if not call or call.type != "call_expression":
        return False
    names_it = error and re.search(rf"\b{re.escape(error)}\b", text_of(part(call, "arguments")))
    return bool(names_it or REPORTS.search(text_of(part(call, "function"))))


def _gives_up(statement: Node) -> bool:
    return statement.type in EXITS and text_of(next(iter(parts(statement)), None)) in ("", "null", "undefined")


def _operands(test: Node) -> list[Node]:
    operator = text_of(part(test, "operator"))
    if test.type in WRAPPERS or operator == "!" or operator in JOINING:
        return [operand for child in parts(test) for operand in _operands(child)]
    is_against_nothing = operator in COMPARING and text_of(part(test, "right")) in (
        "null",
        "undefined",
        "true",
        "false",
    )
    return parts(test)[:1] if is_against_nothing else [test]


def _root_of(node: Node | None) -> str:
    return re.split(r"[^\w$]", text_of(node), maxsplit=1)[0]

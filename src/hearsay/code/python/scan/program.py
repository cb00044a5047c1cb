"""A Python program's text to its scan."""

import ast
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from hearsay.code.model import INSTANCE, Use
from hearsay.code.python.scan import guards
from hearsay.code.python.scan.expressions import Seen, Word
from hearsay.code.python.scan.walk import Walk
from hearsay.code.python.syntax import Function, parsed_or_too_deep, words_in
from hearsay.code.scans import Chain, Occurrence, Scan, stepped
from hearsay.model.symbols import PYTHON_MODULES
from hearsay.project.source_files import SCRIPT_MARK

TYPE_IGNORED = re.compile(
    r"#\s*(?:type|ty|pyright):\s*ignore(?!\[)|ignore\[[^\]]*(?:attr|call-arg|import|Attribute|Call)"
)
LINE_END = re.compile(r"\r\n?|\n")
OF_MOCKS = re.compile(r"assert_(?:called|any_|has_|not_|awaited)\w*|return_value|side_effect|call_\w+|called|\w+_mock")


def scan(code: str, *, is_stub: bool = False) -> Scan | None:
    """None if it does not parse."""
    if (tree := parsed_or_too_deep(code)) is None:
        return None
    lines = LINE_END.split(code)
    walk = Walk(code, lines, tree)
    tests_the_version = any(seen.value == Chain("sys", ("version_info",)) for seen in walk.seen)
    occurrences = (_occurrence(seen, lines, walk, tests_the_version=tests_the_version) for seen in walk.seen)
    walk.scan.occurrences = sorted(occurrences, key=lambda occurrence: occurrence[1:4])
    walk.scan.may_list_dependencies = SCRIPT_MARK in code
    if is_stub:  # it is never run, and may name what only type checkers know
        walk.scan.occurrences = [each for each in walk.scan.occurrences if not each.use.module.startswith("_typeshed")]
    return _with_its_patches(walk.scan, tree)


def scan_without_uses(code: str) -> Scan | None:
    """Of a library's file, where only what it defines and patches matters."""
    try:
        tree = parsed_or_too_deep(code)
        return _with_its_patches(Walk(code, LINE_END.split(code), tree).scan, tree) if tree else None
    except RecursionError:
        return None


def _with_its_patches(found: Scan, tree: ast.Module) -> Scan:
    found.patches = list(dict.fromkeys(found.patches))
    if any(not patch.name for patch in found.patches):
        tables = _words_outside_functions(tree)
        found.patches = [p if p.name else replace(p, words=(*p.words, *tables)) for p in found.patches]
    return found


def _words_outside_functions(tree: ast.Module) -> list[str]:
    """Where a setattr could get a name from: a table, a class's decorator, or the name of a top-level function."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    statements = [*tree.body, *(statement for node in classes for statement in node.body)]
    tables = [node for node in statements if not isinstance(node, Function | ast.ClassDef)]
    words = words_in(*tables, *(decorator for node in classes for decorator in node.decorator_list))
    return sorted(words | {node.name for node in tree.body if isinstance(node, Function)})


def _occurrence(seen: Seen, lines: Sequence[str], walk: Walk, *, tests_the_version: bool) -> Occurrence:
    node, (module, steps) = seen.node, seen.value
    if isinstance(node, ast.Call):
        keywords = tuple(keyword.arg for keyword in node.keywords if keyword.arg)
        use, node = Use("arguments", module, steps, positional=len(node.args), keywords=keywords), node.func
    elif isinstance(node, ast.keyword):
        use = Use("keyword", module, steps, keyword=node.arg or "", is_set=_is_set(node.value))
    else:
        use = Use(seen.kind, module, steps, seen.is_called)
    line, start, end = _place_of(node, lines)
    # A file that tests Python's version may pass the answer on in any variable.
    may_follow_a_test = tests_the_version and bool(seen.guard & guards.BRANCH)
    # A function that takes an object of a class cannot be called where there is no such class.
    is_given = any((function, stepped(seen.value, INSTANCE)) in walk.parameters for function in seen.functions)
    excuse = _excuse_for(seen, lines[line - 1], walk.mentions)
    return Occurrence(use, line, start, end, excuse, may_follow_a_test or is_given)


def _excuse_for(seen: Seen, line: str, mentions: Mapping[str, int]) -> str:
    if isinstance(seen.node, ast.alias | ast.ImportFrom):
        needed = guards.IMPORT
    else:
        needed = guards.CALL if seen.kind in ("keyword", "arguments") else guards.MEMBER
    # A function that is only ever mentioned under a guard stands under it too.
    of_callers = [mentions.get(function, guards.UNGUARDED) for function in seen.functions]
    # An import of one of Python's modules may still be tried as the fallback for a package.
    if seen.value.module.partition(".")[0] in PYTHON_MODULES and needed != guards.IMPORT:
        needed |= guards.STANDARD
    deliberate = needed | guards.DELIBERATE
    if any(guard & deliberate == deliberate for guard in (seen.guard, *of_callers)):
        return "guarded"
    if seen.guard & needed == needed:
        return "guarded" if needed == guards.IMPORT else "handled"
    if "ignore" in line and TYPE_IGNORED.search(line):
        return "silenced_for_type_checkers"
    if seen.kind == "member" and OF_MOCKS.fullmatch(seen.value.steps[-1]):
        return "patched"
    return "perhaps_guarded" if any(guard & guards.PERHAPS for guard in (seen.guard, *of_callers)) else ""


def _is_set(value: ast.expr) -> bool:
    if isinstance(value, ast.Constant):
        return bool(value.value)
    return isinstance(value, ast.Lambda | ast.JoinedStr) or bool(
        getattr(value, "elts", None) or getattr(value, "keys", None)
    )


def _place_of(node: Word, lines: Sequence[str]) -> tuple[int, int, int]:
    """The line and the columns of the word itself. The parser counts columns in bytes."""
    is_last_word = isinstance(node, ast.Attribute)
    number = (node.end_lineno or node.lineno) if is_last_word else node.lineno
    line = lines[number - 1]
    at = (node.end_col_offset or 0) if is_last_word else node.col_offset
    at = at if line.isascii() else len(line.encode(errors="replace")[:at].decode(errors="replace"))
    if isinstance(node, ast.Attribute):
        return number, max(0, at - len(node.attr)), at
    if isinstance(node, ast.ImportFrom):
        at = max(at, line.find(node.module or "", at + len("from")))
    word = next(filter(None, (getattr(node, field, None) for field in ("id", "arg", "name", "module"))), " ")
    return number, at, at + len(word)

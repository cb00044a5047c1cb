"""What a program in JavaScript or TypeScript uses of the modules that it imports.

Reading a missing property is no error there. So a member is a use only where it is imported, called or read from.
"""

import re
from collections import ChainMap
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from tree_sitter import Node

from hearsay.code.model import DEFAULT, INSTANCE, NEW, Kind, Use, is_name
from hearsay.code.scans import Chain, Occurrence, Scan, stepped
from hearsay.code.typescript.scan import effects, guards
from hearsay.code.typescript.scan.guards import GUARDED, UNGUARDED
from hearsay.code.typescript.scan.values import CLASSES, NOTHING, Imported, Scope, Values, unknown
from hearsay.code.typescript.specifiers import is_package
from hearsay.code.typescript.syntax import (
    FUNCTIONS,
    imported_by,
    key_of,
    names_bound_by,
    parse,
    part,
    parts,
    source_of,
    string_of,
    text_of,
)
from hearsay.model.deadline import check_time

SCOPES = FUNCTIONS | CLASSES | {"program", "statement_block", "for_statement", "for_in_statement", "catch_clause"}
SCOPES |= {"switch_body", "function_signature", "method_signature", "function_type"}
SCOPES |= {"type_alias_declaration", "interface_declaration"}
DECLARATIONS = ("lexical_declaration", "variable_declaration")
SILENCED = re.compile(r"@ts-(?:expect-error|ignore)|\$FlowFixMe|eslint-disable.*import/")
WORD_IN_A_STRING = re.compile(r"""["'`]([A-Za-z_$][\w$]*)["'`]""")
Pending = tuple[Node, Scope, int, Node | None]  # a node, with its scope, its guard and the function that it stands in


def uses_in(code: str, *, is_typescript: bool, has_markup: bool) -> Scan | None:
    """None if it does not parse."""
    root = parse(code.encode(errors="replace"), has_markup=has_markup)
    return None if root.has_error else _Walk(code, is_typescript).scan_of(root)


class _Walk:
    def __init__(self, code: str, is_typescript: bool) -> None:
        self._code, self._is_typescript = code, is_typescript
        self._scan, self._flags = Scan(), guards.Flags()
        self._values = Values(self._scan)
        self._seen: list[tuple[Use, Node, int]] = []
        self._imports: dict[str, None] = {}
        # The names that it asks for, by the module that may have them, and the objects whose kind it asks for.
        self._tested: set[tuple[str | None, str]] = set()
        self._narrowed: set[Chain | None] = set()
        self._mentions: dict[str, int] = {}  # the weakest guard under which each name stands
        self._namespaces: set[str] = set()  # the names that types are taken from
        self._later: list[Callable[[], None]] = []  # what a name holds can be told only once all has been seen

    def scan_of(self, root: Node) -> Scan:
        waiting: list[Pending] = [(root, ChainMap(), UNGUARDED, None)]
        while waiting:
            waiting += reversed(self._visit(*waiting.pop()))
        for work in self._later:
            check_time()
            work()
        scan, lines = self._scan, self._code.split("\n")
        guarded = guards.of_functions(root, self._mentions)
        seen = ((use, node, max(guard, guarded(node))) for use, node, guard in self._seen)
        scan.occurrences = sorted((self._occurrence(*each, lines) for each in seen), key=lambda each: each[1:4])
        scan.imports, patches = tuple(self._imports), list(dict.fromkeys(scan.patches))
        is_worked_out = any(not patch.name and not patch.owner for patch in patches)
        words = tuple(sorted(set(WORD_IN_A_STRING.findall(self._code)))) if is_worked_out else ()
        scan.patches = [patch for patch in patches if patch.name or patch.owner]
        scan.patches += [
            replace(patch, variable="", words=words) for patch in patches if not patch.name and not patch.owner
        ][:1]
        return scan

    def _occurrence(self, use: Use, node: Node, guard: int, lines: list[str]) -> Occurrence:
        row, at = node.start_point
        at = at if lines[row].isascii() else len(lines[row].encode(errors="replace")[:at].decode(errors="replace"))
        is_tested = any((use.module, step) in self._tested or (None, step) in self._tested for step in use.steps)
        is_narrowed = any(Chain(use.module, use.steps[:end]) in self._narrowed for end in range(1, len(use.steps)))
        excuse = guards.EXCUSES[GUARDED if is_tested or is_narrowed else guard]
        if row and SILENCED.search(lines[row - 1]):
            excuse = "silenced_for_type_checkers"
        return Occurrence(use, row + 1, at, at + len(text_of(node).partition("\n")[0]), excuse)

    def _visit(self, node: Node, scope: Scope, guard: int, function: Node | None) -> list[Pending]:
        """Notes what the node itself shows, and gives its parts."""
        kind, later = node.type, self._later.append
        if narrowed := guards.narrowed_by(node):
            later(lambda: self._narrowed.add(self._values.of(narrowed, scope)))
        if kind in SCOPES:
            scope, function = self._entered(node, scope), node if kind in FUNCTIONS else function
        elif kind in ("member_expression", "identifier"):
            self._name(node, scope, guard)
        elif kind in ("call_expression", "new_expression"):
            later(partial(self._call, node, scope, guard))
        elif kind in ("import_statement", "export_statement"):
            self._import_or_export(node, scope)
            if source_of(node):
                return []
        elif kind in ("assignment_expression", "augmented_assignment_expression"):
            self._assignment(node, scope, guard)
        elif kind == "return_statement" and function:
            self._note_return(function, next(iter(parts(node)), None), scope)
        elif kind in ("jsx_opening_element", "jsx_self_closing_element"):
            later(partial(self._relied_on, part(node, "name"), scope, guard))
        elif kind == "nested_type_identifier":
            later(lambda: self._see("type", self._values.of(node, scope), part(node, "name"), UNGUARDED))
            self._namespaces.add(text_of(node).partition(".")[0])
            return []
        elif kind == "binary_expression" and text_of(part(node, "operator")) == "in":
            later(partial(self._note_asking, key_of(part(node, "left")), part(node, "right"), scope))
        elif kind == "expression_statement" and guards.expects_failure(node):
            guard = GUARDED
        return self._parts_of(node, scope, guard, function)

    def _name(self, node: Node, scope: Scope, guard: int) -> None:
        if guards.is_tested(node):
            self._later.append(partial(self._note_test, node, scope))
        if node.type == "member_expression":
            self._later.append(partial(self._relied_on, part(node, "object"), scope, guard))
        else:
            self._note_mention(node, guard)

    def _note_mention(self, name: Node, guard: int) -> None:
        self._mentions[text_of(name)] = min(guard, self._mentions.get(text_of(name), GUARDED))

    def _entered(self, node: Node, outer: Scope) -> Scope:
        check_time()
        scope = outer.new_child()
        self._values.declare(node, scope)
        body, holder = part(node, "body"), node.parent and node.parent.parent
        if node.type == "arrow_function":
            self._note_return(node, body if body and body.type != "statement_block" else None, scope)
        elif node.type in FUNCTIONS or node.type in CLASSES:
            is_method = holder and holder.type in CLASSES and all(child.type != "static" for child in node.children)
            scope["this"] = partial(self._instance_of, holder, outer) if holder and is_method else unknown
        return scope

    def _instance_of(self, own_class: Node, scope: Scope) -> Chain | None:
        return stepped(self._values.defined(own_class, scope), INSTANCE)

    def _note_return(self, function: Node, value: Node | None, scope: Scope) -> None:
        if value and text_of(value)[:10] not in NOTHING:
            self._values.returns[function.id].append(partial(self._values.of, value, scope))

    def _parts_of(self, node: Node, scope: Scope, guard: int, function: Node | None) -> list[Pending]:
        test, covering = None, UNGUARDED
        if node.type in ("if_statement", "ternary_expression"):
            test = part(node, "condition")
        elif node.type == "binary_expression" and text_of(part(node, "operator")) in guards.JOINING:
            test = part(node, "left")
        elif node.type == "try_statement":
            covering = guards.of_handler(node)
        covering = self._flags.guard_of(test, scope) if test else covering
        pending: list[Pending] = []
        for child in node.named_children:
            if child.type == "shorthand_property_identifier":
                self._note_mention(child, guard)
            is_its_name = node.type == "function_declaration" and child.type == "identifier"
            if child.child_count or (child.type == "identifier" and not is_its_name):
                pending.append((child, scope, guard if child == test else max(guard, covering), function))
            declaration = part(child, "declaration") or child
            for declarator in parts(declaration) if declaration.type in DECLARATIONS else ():
                self._flags.note_declaration(declarator, scope)
            if child.type == "if_statement" and guards.leaves(part(child, "consequence")):
                guard = max(guard, self._flags.guard_of(part(child, "condition") or child, scope))
        return pending

    def _see(self, kind: Kind, chain: Chain | None, node: Node | None, guard: int) -> None:
        if chain and node and chain.steps and is_name(chain.steps[-1]):
            self._seen.append((Use(kind, chain.module, chain.steps), node, guard))

    def _module(self, node: Node | None, guard: int) -> None:
        if node and (module := string_of(node)) and is_package(module):
            self._imports[module] = None
            self._seen.append((Use("module", module), node, guard))

    def _import_or_export(self, node: Node, scope: Scope) -> None:
        if node.type == "export_statement":
            self._later.append(partial(effects.note_export, node, scope, self._values, self._scan))
        self._module(source_of(node), UNGUARDED)
        if not (module := string_of(source_of(node))) or not is_package(module):
            return
        named = [(name, at) for _, name, at in imported_by(node) if name not in ("*", "=")]
        for clause in (clause for clause in parts(node) if clause.type == "export_clause"):
            named += [(key_of(word), word) for specifier in parts(clause) if (word := part(specifier, "name"))]
        for name, at in named:
            is_type = self._is_typescript or "type " in text_of(at.parent) or text_of(node).startswith("import type")
            if name == "default":
                self._later.append(partial(self._default_import, module, at))
            elif name:
                self._seen.append((Use("type" if is_type else "member", module, (name,)), at, UNGUARDED))

    def _default_import(self, module: str, local: Node) -> None:
        """One that only gives types is compiled away, and TypeScript then takes it for the whole module."""
        if text_of(local) in self._mentions or text_of(local) not in self._namespaces:
            self._seen.append((Use("member", module, (DEFAULT,)), local, UNGUARDED))

    def _assignment(self, node: Node, scope: Scope, guard: int) -> None:
        target = part(node, "left")
        if not target or target.type not in ("member_expression", "subscript_expression"):
            self._values.reassigned.update(map(text_of, names_bound_by(target)))
            return
        self._later.append(partial(effects.note_assignment, node, scope, self._values, self._scan))
        self._later.append(
            lambda: self._see("assignment", self._values.of(target, scope), part(target, "property"), guard)
        )

    def _note_test(self, node: Node, scope: Scope) -> None:
        if (chain := self._values.of(node, scope)) and chain.steps and is_name(chain.steps[-1]):
            self._tested.add((chain.module, chain.steps[-1]))

    def _note_asking(self, name: str, owner: Node | None, scope: Scope) -> None:
        chain = self._values.of(owner, scope)
        self._tested.add((chain.module if chain else None, name))

    def _relied_on(self, node: Node | None, scope: Scope, guard: int) -> None:
        if not node or node.type not in ("member_expression", "identifier") or guards.is_tested(node):
            return
        binding = scope.get(text_of(node)) if node.type == "identifier" else None
        if not (isinstance(binding, Imported) and binding.is_statement):
            self._see("member", self._values.of(node, scope), part(node, "property") or node, guard)

    def _call(self, node: Node, scope: Scope, guard: int) -> None:
        function, arguments = part(node, "function") or part(node, "constructor"), parts(part(node, "arguments"))
        if function and function.type in ("identifier", "import") and text_of(function) in ("require", "import"):
            if arguments and "require" not in scope:
                is_handled = node.parent and text_of(part(node.parent, "property")) in ("catch", "then")
                self._module(arguments[0], GUARDED if is_handled else guard)
                return
        called = self._values.of(function, scope)
        if node.type == "call_expression":
            effects.note_call(node, called, scope, self._values, self._scan)
        if not called:
            return
        self._relied_on(function, scope, guard)
        steps = (*called.steps, NEW) if node.type == "new_expression" else called.steps
        for position, options in enumerate(arguments):
            for entry in parts(options) if options.type == "object" else ():
                key = entry if entry.type == "shorthand_property_identifier" else part(entry, "key")
                if key and key.type.endswith("identifier"):
                    self._seen.append(
                        (Use("keyword", called.module, steps, keyword=text_of(key), positional=position), key, guard)
                    )

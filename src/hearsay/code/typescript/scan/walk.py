"""What a program in JavaScript or TypeScript uses of the modules that it imports.

Reading a missing property is no error there. So a member is a use only where it is imported, called or read from.
"""

import re
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from tree_sitter import Node

from hearsay.code.model import AWAIT, CALL, DEFAULT, INSTANCE, NEW, REQUIRED, Kind, Occurrence, Scan, Use
from hearsay.code.typescript.scan import guards
from hearsay.code.typescript.syntax import (
    FUNCTIONS,
    imported_by,
    key_of,
    names_bound_by,
    parse,
    part,
    parts,
    required_by,
    source_of,
    string_of,
    text_of,
)
from hearsay.model.deadline import check_time

LONGEST_CHAIN = 16
PACKAGE = re.compile(r"(?:node:)?(?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*(?:/[\w./@-]*)?")
SCOPES = FUNCTIONS | {"program", "statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body"}
SCOPES |= {
    "function_signature",
    "method_signature",
    "function_type",
    "class_declaration",
    "class",
    "type_alias_declaration",
    "interface_declaration",
}
REQUIRES = re.compile(r"\b(?:import|require|from)\b")


class Chain(NamedTuple):
    module: str
    steps: tuple[str, ...] = ()
    is_imported: bool = False  # the import itself stands for its last step


Binding = Callable[[], Chain | None]
Scope = ChainMap[str, Binding]


def uses_in(code: str, *, is_typescript: bool, has_markup: bool) -> Scan | None:
    """None if it does not parse."""
    if not REQUIRES.search(code):
        return Scan([], ())
    root = parse(code.encode(errors="replace"), has_markup=has_markup)
    try:
        return None if root.has_error else _Walk(code, root, is_typescript).uses()
    except RecursionError:
        return None


def _unknown() -> Chain | None:
    return None


def _then(chain: Chain | None, step: str) -> Chain | None:
    return Chain(chain.module, (*chain.steps, step)) if chain and step and len(chain.steps) < LONGEST_CHAIN else None


class _Walk:
    def __init__(self, code: str, root: Node, is_typescript: bool) -> None:
        self._code, self._is_typescript = code, is_typescript
        self._seen: list[tuple[Use, Node]] = []
        self._imports: dict[str, None] = {}
        self._optional: set[str] = set()  # names that the program tests for, or sets itself
        self._reassigned: set[str] = set()
        self._extended: set[tuple[str, tuple[str, ...]]] = set()
        self._flags: set[str] = set()
        self._following: set[int] = set()
        self._later: list[Callable[[], None]] = []
        self._visit(root, ChainMap(), False)

    def uses(self) -> Scan:
        # What a name holds can be told only once every assignment has been seen.
        for work in self._later:
            work()
        lines, mocked = self._code.split("\n"), set(guards.MOCKS.findall(self._code))
        found = []
        for use, node in self._seen:
            row, at = node.start_point
            starts = {(use.module, use.steps[:length]) for length in range(1, len(use.steps))}
            if use.module in mocked or (row and guards.SILENCED.search(lines[row - 1])):
                continue
            if self._optional.isdisjoint(use.steps[:-1] if use.kind == "assignment" else use.steps) and (
                use.kind == "keyword" or self._extended.isdisjoint(starts)
            ):
                at = (
                    at
                    if lines[row].isascii()
                    else len(lines[row].encode(errors="replace")[:at].decode(errors="replace"))
                )
                found.append(Occurrence(use, row + 1, at, at + len(text_of(node).partition("\n")[0])))
        return Scan(sorted(found, key=lambda each: each[1:]), tuple(self._imports))

    def _see(self, kind: Kind, chain: Chain | None, node: Node | None) -> None:
        if (
            chain
            and node
            and not chain.is_imported
            and (kind == "module" or (chain.steps and chain.steps[-1][0] != "("))
        ):
            self._seen.append((Use(kind, chain.module, chain.steps), node))

    def _module(self, node: Node | None, is_guarded: bool) -> None:
        if (module := string_of(node)) and PACKAGE.fullmatch(module):
            self._imports[module] = None
            self._see("module", None if is_guarded else Chain(module), node)

    def _visit(self, node: Node, scope: Scope, is_guarded: bool) -> None:
        kind = node.type
        if kind in SCOPES:
            check_time()
            scope = scope.new_child()
            self._declare(node, scope)
        elif kind == "class_body":
            scope = scope.new_child(self._fields(node, scope))
        elif kind in ("import_statement", "export_statement") and source_of(node):
            self._import(node)
            return
        elif kind in ("call_expression", "new_expression"):
            self._later.append(partial(self._call, node, scope, is_guarded))
        elif kind in ("member_expression", "identifier"):
            if guards.is_tested(node):
                self._later.append(partial(self._tested, node, scope))
            if kind == "member_expression" and not is_guarded:
                self._later.append(partial(self._relied_on, part(node, "object"), scope))
        elif kind in ("jsx_opening_element", "jsx_self_closing_element") and not is_guarded:
            self._later.append(partial(self._relied_on, part(node, "name"), scope))
        elif kind == "nested_type_identifier":
            self._later.append(lambda: self._see("type", self._value(node, scope), part(node, "name")))
        elif kind in ("assignment_expression", "augmented_assignment_expression"):
            self._assigned(target := part(node, "left"))
            if target and target.type == "member_expression" and not is_guarded:
                self._later.append(
                    lambda: self._see("assignment", self._value(target, scope), part(target, "property"))
                )
        elif kind == "binary_expression" and text_of(part(node, "operator")) == "in":
            self._optional.add(key_of(part(node, "left")))
        elif kind == "expression_statement" and not is_guarded and node.end_byte - node.start_byte < 600:
            is_guarded = bool(guards.EXPECTS_FAILURE.search(text_of(node))) and not re.match(
                r"(?:it|test|describe)\b", text_of(node)
            )
        self._visit_parts(node, scope, is_guarded)

    def _visit_parts(self, node: Node, scope: Scope, is_guarded: bool) -> None:
        test = None
        if node.type in ("if_statement", "ternary_expression"):
            test = part(node, "condition")
        elif node.type == "binary_expression" and text_of(part(node, "operator")) in ("&&", "||", "??"):
            test = part(node, "left")
        covers = not is_guarded and bool(test and self._is_about_environment(test, scope))
        covers = covers or (node.type == "try_statement" and bool(part(node, "handler")))
        for child in node.named_children:
            if child.child_count or child.type == "identifier":
                self._visit(child, scope, is_guarded or (covers and child != test))
                if (
                    child.type == "if_statement"
                    and guards.leaves(part(child, "consequence"))
                    and (own := part(child, "condition"))
                ):
                    is_guarded = is_guarded or self._is_about_environment(own, scope)

    def _is_about_environment(self, test: Node, scope: Scope) -> bool:
        text = text_of(test)[:400]
        if guards.ENVIRONMENT.search(text) or not self._flags.isdisjoint(re.findall(r"[\w$]+", text)):
            return True
        # `if (library.feature)`
        tested = re.findall(r"(?<![\w$.])([\w$]+)(?:\.[\w$]+)?(?=\s*(?:\)|&&|\|\||$))", text)
        return any(isinstance(scope.get(name), _Imported) for name in tested)

    def _assigned(self, target: Node | None) -> None:
        if target and target.type == "member_expression":
            if text_of(part(target, "object")) != "this":
                self._optional.add(text_of(part(target, "property")))
        elif target and target.type == "subscript_expression":
            self._optional.add(key_of(part(target, "index")))
        else:
            self._reassigned.update(map(text_of, names_bound_by(target)))

    def _declare(self, node: Node, scope: Scope) -> None:
        own = [
            part(node, "parameter"),
            part(node, "left"),
            part(node, "name") if node.type != "method_definition" and "declaration" not in node.type else None,
        ]
        own += [part(each, "name") for each in parts(part(node, "type_parameters"))]
        for name in (
            bound
            for each in own
            if each
            for bound in (names_bound_by(each) if each.type != "type_identifier" else [each])
        ):
            scope[text_of(name)] = _unknown
        for parameter in parts(part(node, "parameters")):
            self._bind(part(parameter, "pattern"), None, part(parameter, "type"), scope)
        statements = [
            inner for each in parts(node) for inner in (parts(each) if each.type.startswith("switch_") else [each])
        ]
        for statement in (part(each, "declaration") or each for each in statements):
            if statement.type == "import_statement":
                module = string_of(source_of(statement)) or ""
                for local, imported, _ in imported_by(statement):
                    steps = {"*": (), "=": (REQUIRED,), "default": (DEFAULT,)}.get(imported, (imported,))
                    scope[text_of(local)] = (
                        _Imported(Chain(module, steps, True)) if PACKAGE.fullmatch(module) else _unknown
                    )
            elif statement.type in ("lexical_declaration", "variable_declaration"):
                for each in parts(statement):
                    self._bind(part(each, "name"), part(each, "value"), part(each, "type"), scope)
            elif statement.type.endswith(("_declaration", "module")) and (title := part(statement, "name")):
                scope[text_of(title)] = _unknown
        if node.type in FUNCTIONS and b"var " in (node.text or b""):
            # `var` reaches out of its block.
            for name in re.findall(r"\bvar ([\w$]+)", text_of(node)):
                scope.maps[0].setdefault(name, _unknown)

    def _bind(self, pattern: Node | None, value: Node | None, annotation: Node | None, scope: Scope) -> None:
        def whole() -> Chain | None:
            return self._typed(annotation, scope) if annotation else self._value(value, scope)

        def entry(key: str) -> Chain | None:
            return _then(whole(), key)

        names = [text_of(each) for each in names_bound_by(pattern)]
        scope.update(dict.fromkeys(names, _unknown))
        if (
            value
            and value.type in ("binary_expression", "unary_expression")
            and guards.ENVIRONMENT.search(text_of(value)[:400])
        ):
            self._flags.update(names)
        if pattern and pattern.type == "identifier":
            module = required_by(value)
            is_package = module and PACKAGE.fullmatch(module) and not annotation and "require" not in scope
            scope[names[0]] = _Imported(Chain(module or "", (REQUIRED,))) if is_package else cache(whole)
        for each in parts(pattern) if pattern and pattern.type == "object_pattern" else ():
            local = each if each.type == "shorthand_property_identifier_pattern" else part(each, "value")
            if local and local.type in ("identifier", "shorthand_property_identifier_pattern"):
                scope[text_of(local)] = partial(entry, key_of(part(each, "key") or each))

    def _fields(self, body: Node, scope: Scope) -> dict[str, Binding]:
        """Under "this.name": the fields that have a type, or that are given a value once."""
        assigned = re.findall(r"this\.(#?[\w$]+)\s*[|&?]{0,2}=(?!=)", text_of(body))
        fields: dict[str, Binding] = {"this": _unknown}
        constructors = [each for each in parts(body) if text_of(part(each, "name")) == "constructor"]
        statements = [
            parts(s)[0]
            for each in constructors
            for s in parts(part(each, "body"))
            if s.type == "expression_statement" and parts(s)
        ]
        for each in statements:
            name = text_of(part(each, "left"))
            if name.startswith("this.") and assigned.count(name[5:]) == 1 and constructors:
                inner = scope.new_child(
                    {text_of(n): _unknown for n in names_bound_by(part(constructors[0], "parameters"))}
                )
                fields[name] = partial(self._value, part(each, "right"), inner)
        for each in (
            *parts(body),
            *(
                p
                for own in constructors
                for p in parts(part(own, "parameters"))
                if text_of(p).startswith(("private", "protected", "public", "readonly"))
            ),
        ):
            name = text_of(part(each, "name") or part(each, "pattern"))
            if each.type != "method_definition" and (annotation := part(each, "type")):
                fields[f"this.{name}"] = partial(self._typed, annotation, scope)
            elif each.type == "public_field_definition" and part(each, "value"):
                fields[f"this.{name}"] = (
                    partial(self._value, part(each, "value"), scope) if name not in assigned else _unknown
                )
        # The fields of a class further out are not this one's.
        return {name: _unknown for name in scope if name.startswith("this.")} | fields

    def _typed(self, annotation: Node | None, scope: Scope) -> Chain | None:
        inner = next(iter(parts(annotation)), None)
        inner = part(inner, "name") if inner and inner.type == "generic_type" else inner
        is_name = inner and inner.type in ("type_identifier", "nested_type_identifier")
        return _then(self._value(inner, scope), INSTANCE) if is_name else None

    def _value(self, node: Node | None, scope: Scope) -> Chain | None:
        if node is None or node.id in self._following:
            return None
        self._following.add(node.id)
        try:
            return self._followed(node, scope)
        finally:
            self._following.discard(node.id)

    def _followed(self, node: Node, scope: Scope) -> Chain | None:
        match node.type:
            case "identifier" | "type_identifier":
                return None if text_of(node) in self._reassigned else scope.get(text_of(node), _unknown)()
            case "member_expression" if text_of(part(node, "object")) == "this":
                return scope.get(text_of(node), _unknown)()
            case "member_expression" | "nested_identifier" | "nested_type_identifier":
                owner, name = self._value(parts(node)[0], scope), text_of(parts(node)[-1])
                is_default = owner and name == "default" and owner.steps in ((), (REQUIRED,))
                return Chain(owner.module, (DEFAULT,)) if owner and is_default else _then(owner, name)
            case "call_expression" if (module := required_by(node)) is not None:
                return Chain(module, (REQUIRED,)) if PACKAGE.fullmatch(module) and "require" not in scope else None
            case "call_expression":
                return _then(self._value(part(node, "function"), scope), CALL)
            case "new_expression":
                return _then(self._value(part(node, "constructor"), scope), NEW)
            case "await_expression":
                inner = parts(node)[0]
                if text_of(part(inner, "function")) == "import":
                    module = string_of(next(iter(parts(part(inner, "arguments"))), None)) or ""
                    return Chain(module) if PACKAGE.fullmatch(module) else None
                return _then(self._value(inner, scope), AWAIT)
        return self._value(parts(node)[0], scope) if node.type in guards.WRAPPERS and len(parts(node)) == 1 else None

    def _import(self, node: Node) -> None:
        self._module(source_of(node), False)
        module = string_of(source_of(node)) or ""
        named = [(name, at) for _, name, at in imported_by(node)]
        for clause in (each for each in parts(node) if each.type == "export_clause"):
            named += [(key_of(own), own) for each in parts(clause) if (own := part(each, "name"))]
        for name, at in named if PACKAGE.fullmatch(module) else ():
            if name == "default":
                self._seen.append((Use("member", module, (DEFAULT,)), at))
            elif name not in ("*", "="):
                is_type = (
                    self._is_typescript or "type " in text_of(at.parent) or text_of(node).startswith("import type")
                )
                self._see("type" if is_type else "member", Chain(module, (name,)), at)

    def _tested(self, node: Node, scope: Scope) -> None:
        if (chain := self._value(node, scope)) and chain.steps and chain.steps[-1][0] != "(":
            self._optional.add(chain.steps[-1])

    def _relied_on(self, node: Node | None, scope: Scope) -> None:
        if node and node.type in ("member_expression", "identifier") and not guards.is_tested(node):
            self._see("member", self._value(node, scope), part(node, "property") or node)

    def _call(self, node: Node, scope: Scope, is_guarded: bool) -> None:
        called, arguments = part(node, "function") or part(node, "constructor"), parts(part(node, "arguments"))
        if text_of(called) in ("require", "import") and arguments and "require" not in scope:
            self._module(arguments[0], is_guarded or text_of(node.parent).endswith((".catch", ".then")))
            return
        chain, name = self._value(called, scope), text_of(part(called, "property") or called)[:60]
        if chain and guards.PLUGS_IN.fullmatch(name) and chain.steps[:-1]:
            if not all(each.type in FUNCTIONS or each.type == "string" for each in arguments):
                self._extended.add((chain.module, chain.steps[:-1]))
        if (
            name in ("assign", "defineProperty", "defineProperties", "spyOn", "stub")
            or guards.PLUGS_IN.fullmatch(name)
            or not part(called, "property")
        ):
            # What is handed to a function may come back with more.
            for given in filter(
                None, (self._value(each, scope) for each in arguments[:1] if each.type == "identifier")
            ):
                self._extended.add((given.module, given.steps))
        if is_guarded or not chain:
            return
        self._relied_on(called, scope)
        steps = (*chain.steps, NEW) if node.type == "new_expression" else chain.steps
        for position, entries in enumerate(arguments):
            for entry in parts(entries) if entries.type == "object" else ():
                key = entry if entry.type == "shorthand_property_identifier" else part(entry, "key")
                if key and key.type.endswith("identifier"):
                    self._seen.append(
                        (Use("keyword", chain.module, steps, keyword=text_of(key), positional=position), key)
                    )


@dataclass
class _Imported:
    chain: Chain

    def __call__(self) -> Chain:
        return self.chain

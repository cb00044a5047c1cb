"""What the names of a script stand for. A name is followed only once the whole script has been seen."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial

from tree_sitter import Node

from hearsay.code.model import ARGUMENT, AWAIT, CALL, DEFAULT, ELEMENT, INSTANCE, ITEM, NEW, PARAMETER, REQUIRED
from hearsay.code.scans import Chain, Definition, Scan, agreed, stepped
from hearsay.code.typescript.syntax import (
    FUNCTIONS,
    WRAPPERS,
    imported_by,
    key_of,
    names_bound_by,
    part,
    parts,
    required_by,
    source_of,
    string_of,
    text_of,
)

Binding = Callable[[], Chain | None]
Scope = ChainMap[str, Binding]
CLASSES = {"class_declaration", "abstract_class_declaration", "class"}
IMPORTED_AS = {"*": (), "=": (REQUIRED,), "default": (DEFAULT,)}
HANDS_ON = dict.fromkeys("map forEach filter find some every flatMap findIndex".split(), ELEMENT) | {"then": AWAIT}
NOTHING = ("null", "undefined")


def unknown() -> Chain | None:
    return None


class Imported:
    """A name that an import or a `require` binds. The import statement itself is the use of its last step."""

    def __init__(self, chain: Chain, *, is_statement: bool) -> None:
        self.chain, self.is_statement = chain, is_statement

    def __call__(self) -> Chain:
        return self.chain


class Values:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self.reassigned: set[str] = set()
        self.returns: defaultdict[int, list[Binding]] = defaultdict(list)  # by the id of each function's node
        self._defined: dict[int, Chain] = {}
        self._following: set[int] = set()

    def declare(self, node: Node, scope: Scope) -> None:
        """Binds all that a block, a function or a loop declares."""
        is_named_expression = node.type in ("function_expression", "generator_function", "class")
        named = [part(node, "parameter"), part(node, "left"), part(node, "name") if is_named_expression else None]
        scope.update({text_of(name): unknown for pattern in named for name in names_bound_by(pattern)})
        scope.update({text_of(part(each, "name")): unknown for each in parts(part(node, "type_parameters"))})
        self._bind_parameters(node, scope)
        if node.type == "for_in_statement" and text_of(part(node, "operator")) == "of":
            self._bind(part(node, "left"), lambda: stepped(self.of(part(node, "right"), scope.parents), ELEMENT), scope)
        for statement in _statements_in(node):
            self._declare_statement(statement, scope)
        if node.type in FUNCTIONS and b"var " in (node.text or b""):  # `var` reaches out of its block
            for name in re.findall(r"\bvar ([\w$]+)", text_of(node)):
                scope.maps[0].setdefault(name, unknown)

    def _declare_statement(self, statement: Node, scope: Scope) -> None:
        if statement.type == "import_statement":
            module = string_of(source_of(statement)) or ""
            for local, name, _ in imported_by(statement):
                chain = Chain(module, IMPORTED_AS.get(name, (name,)))
                scope[text_of(local)] = Imported(chain, is_statement=True) if module else unknown
        elif statement.type in ("lexical_declaration", "variable_declaration"):
            for declarator in parts(statement):
                self._declare_variable(declarator, scope)
        elif statement.type.endswith(("_declaration", "module")) and (name_node := part(statement, "name")):
            is_followed = statement.type in FUNCTIONS or statement.type in CLASSES
            scope[text_of(name_node)] = partial(self.of, statement, scope) if is_followed else unknown

    def _declare_variable(self, declarator: Node, scope: Scope) -> None:
        name, given, annotation = (part(declarator, field) for field in ("name", "value", "type"))
        module = None if annotation or "require" in scope else required_by(given)
        if module and name and name.type == "identifier":
            scope[text_of(name)] = Imported(Chain(module, (REQUIRED,)), is_statement=False)
        else:
            value = partial(self.typed, annotation, scope) if annotation else partial(self.of, given, scope)
            self._bind(name, value, scope)

    def _bind(self, pattern: Node | None, value: Binding, scope: Scope) -> None:
        whole = cache(value)
        scope.update({text_of(name): unknown for name in names_bound_by(pattern)})
        if pattern and pattern.type == "identifier":
            scope[text_of(pattern)] = whole
        for entry in parts(pattern) if pattern and pattern.type == "object_pattern" else ():
            local = entry if entry.type == "shorthand_property_identifier_pattern" else part(entry, "value")
            if local and local.type in ("identifier", "shorthand_property_identifier_pattern"):
                scope[text_of(local)] = partial(_member_of, whole, key_of(part(entry, "key") or entry))

    def _bind_parameters(self, function: Node, scope: Scope) -> None:
        if function.type == "arrow_function" and (only := part(function, "parameter")):
            self._bind(only, partial(self._given_to, function, 0, scope.parents), scope)
        parameters = [each for each in parts(part(function, "parameters")) if text_of(part(each, "pattern")) != "this"]
        for position, parameter in enumerate(parameters):
            if annotation := part(parameter, "type"):
                value = partial(self.typed, annotation, scope)
            else:
                value = partial(self._given_to, function, position, scope.parents)
            self._bind(part(parameter, "pattern"), value, scope)

    def _given_to(self, callback: Node, position: int, scope: Scope) -> Chain | None:
        """The value of a parameter with no annotation. Arrays and promises hand on what they hold."""
        arguments = callback.parent if callback.parent and callback.parent.type == "arguments" else None
        called = part(arguments and arguments.parent, "function")
        if step := HANDS_ON.get(text_of(part(called, "property"))):
            is_first = position == 0 and parts(arguments)[0] == callback
            return stepped(self.of(part(called, "object"), scope), step) if is_first else None
        return stepped(self._expected_at(callback, scope), f"{PARAMETER}{position})")

    def _expected_at(self, node: Node, scope: Scope) -> Chain | None:
        """What the place of an expression asks for: a call's argument, a key of one, or an annotated variable."""
        if (above := node.parent) is None:
            return None
        if above.type == "arguments":
            before = parts(above)[: parts(above).index(node)]
            is_counted = all(each.type != "spread_element" for each in before)
            called = self.of(part(above.parent, "function"), scope) if is_counted else None
            return stepped(called, f"{ARGUMENT}{len(before)})")
        if above.type == "object":
            key = part(node, "key") or part(node, "name")
            is_named = key and key.type == "property_identifier"
            return stepped(self._expected_at(above, scope), text_of(key)) if is_named else None
        if above.type == "pair":
            return self._expected_at(above, scope)
        return self.typed(part(above, "type"), scope) if above.type == "variable_declarator" else None

    def typed(self, annotation: Node | None, scope: Scope) -> Chain | None:
        """A value of the annotated type."""
        written = (
            next(iter(parts(annotation)), None) if annotation and annotation.type == "type_annotation" else annotation
        )
        match written.type if written else "":
            case "type_identifier" | "nested_type_identifier":
                return stepped(self.of(written, scope), INSTANCE)
            case "union_type":
                return agreed(
                    [self.typed(option, scope) for option in parts(written) if text_of(option) not in NOTHING]
                )
            case "array_type":
                return self._container("sequence", self.typed(parts(written)[0], scope))
            case "generic_type":
                return self._generic(part(written, "name"), parts(part(written, "type_arguments")), scope)
        return None

    def _generic(self, name: Node | None, arguments: list[Node], scope: Scope) -> Chain | None:
        title = "" if text_of(name) in scope else text_of(name)
        if title in ("Array", "ReadonlyArray", "Set", "Record", "Map") and arguments:
            return self._container(
                "mapping" if title in ("Record", "Map") else "sequence", self.typed(arguments[-1], scope)
            )
        return self.typed(name, scope)

    def _container(self, kind: str, element: Chain | None) -> Chain | None:
        return element and self._scan.define(
            Definition("mapping" if kind == "mapping" else "sequence", gives=[element])
        )

    def of(self, node: Node | None, scope: Scope) -> Chain | None:
        if node is None or node.id in self._following:
            return None
        self._following.add(node.id)
        try:
            return self._followed(node, scope)
        finally:
            self._following.discard(node.id)

    def _followed(self, node: Node, scope: Scope) -> Chain | None:
        match node.type:
            case "identifier" | "type_identifier" | "shorthand_property_identifier" | "this":
                return None if text_of(node) in self.reassigned else scope.get(text_of(node), unknown)()
            case "member_expression" | "nested_identifier" | "nested_type_identifier":
                owner, name = self.of(parts(node)[0], scope), text_of(parts(node)[-1])
                is_default = owner and name == "default" and owner.steps in ((), (REQUIRED,))
                return Chain(owner.module, (DEFAULT,)) if owner and is_default else stepped(owner, name)
            case "call_expression" if (module := required_by(node)) is not None:
                return Chain(module, (REQUIRED,)) if module and "require" not in scope else None
            case "call_expression":
                return stepped(self.of(part(node, "function"), scope), CALL)
            case "new_expression":
                return stepped(self.of(part(node, "constructor"), scope), NEW)
            case "await_expression":
                return self._awaited(parts(node)[0], scope)
            case "subscript_expression":
                return stepped(self.of(part(node, "object"), scope), ITEM)
            case "array":
                return self._container("sequence", agreed([self.of(element, scope) for element in parts(node)]))
            case kind if kind == "object" or kind in FUNCTIONS or kind in CLASSES:
                return self.defined(node, scope)
        return self.of(parts(node)[0], scope) if node.type in WRAPPERS and len(parts(node)) == 1 else None

    def _awaited(self, promise: Node, scope: Scope) -> Chain | None:
        if text_of(part(promise, "function")) != "import":
            return stepped(self.of(promise, scope), AWAIT)
        module = string_of(next(iter(parts(part(promise, "arguments"))), None))
        return Chain(module) if module else None

    def defined(self, node: Node, scope: Scope) -> Chain:
        """A function, a class or an object that the script writes out."""
        if node.id not in self._defined:
            definition = Definition(
                "function" if node.type in FUNCTIONS else "object" if node.type == "object" else "class"
            )
            definition.name = text_of(part(node, "name") or part(node.parent, "name"))
            self._defined[node.id] = self._scan.define(definition)
            {"function": self._fill_function, "object": self._fill_object, "class": self._fill_class}[definition.kind](
                definition, node, scope
            )
        return self._defined[node.id]

    def _fill_function(self, definition: Definition, node: Node, scope: Scope) -> None:
        marks, result = {child.type for child in node.children}, next(iter(parts(part(node, "return_type"))), None)
        is_promise = text_of(part(result, "name")) == "Promise"
        definition.wrapper = AWAIT if "async" in marks or is_promise else ""
        if part(node, "type_parameters") or "*" in marks:
            return
        if result:
            definition.gives = [self.typed(parts(part(result, "type_arguments"))[0] if is_promise else result, scope)]
        else:
            definition.gives = [agreed([returned() for returned in self.returns[node.id]])]

    def _fill_object(self, definition: Definition, node: Node, scope: Scope) -> None:
        entries = parts(node)
        for entry in () if any(entry.type == "spread_element" for entry in entries) else entries:
            key = part(entry, "key") or part(entry, "name") or entry
            if value := self.of(part(entry, "value") or entry, scope):
                is_getter = any(child.type == "get" for child in entry.children)
                definition.members[key_of(key)] = [stepped(value, CALL) if is_getter else value]

    def _fill_class(self, definition: Definition, node: Node, scope: Scope) -> None:
        heritage = [clause for child in parts(node) if child.type == "class_heritage" for clause in parts(child)]
        definition.bases = [
            self.of(base, scope) for clause in heritage for base in clause.children_by_field_name("value")
        ]
        definition.is_open = any(child.type == "decorator" for child in node.children)
        for member in parts(part(node, "body")):
            name, marks = text_of(part(member, "name")), {child.type for child in member.children}
            if member.type == "method_definition":
                method = self.defined(member, scope)
                definition.members.setdefault(name, []).append(stepped(method, CALL) if "get" in marks else method)
            elif name:
                annotation, given = part(member, "type"), part(member, "value")
                value = self.typed(annotation, scope) if annotation else self.of(given, scope)
                definition.members.setdefault(name, []).extend([value] if annotation or given else [])
            for parameter in parts(part(member, "parameters")) if name == "constructor" else ():
                if text_of(parameter).startswith(("private", "protected", "public", "readonly")):
                    definition.members[text_of(part(parameter, "pattern"))] = [
                        self.typed(part(parameter, "type"), scope)
                    ]


def _member_of(owner: Binding, name: str) -> Chain | None:
    return stepped(owner(), name) if name else None


def _statements_in(block: Node) -> Iterator[Node]:
    for child in parts(block):
        for statement in parts(child) if child.type.startswith("switch_") else [child]:
            yield part(statement, "declaration") or statement

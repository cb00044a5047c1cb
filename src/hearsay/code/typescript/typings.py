"""TypeScript declarations to facts, with tree-sitter."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct, field

from hearsay.code.archive import Members, Wanted
from hearsay.code.quote import Quote

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

ANYTHING = "any"  # a type that may hold any property
LARGEST_FILE = 3_000_000
# These keep or narrow the properties of their first argument.
PASS_THROUGH = {
    "Partial",
    "Required",
    "Readonly",
    "Omit",
    "Pick",
    "NonNullable",
    "Exclude",
    "Extract",
    "Array",
    "ReadonlyArray",
}
TAG = re.compile(r"@(deprecated|since|default|defaultValue)\b[^\n]*")
SCOPES = {
    "interface_declaration",
    "class_declaration",
    "abstract_class_declaration",
    "internal_module",
    "module",
    "enum_declaration",
}
CALLS = {
    "function_signature",
    "function_declaration",
    "method_signature",
    "method_definition",
    "abstract_method_signature",
}
CALLS |= {"call_signature", "construct_signature", "function_type", "constructor_type"}


class Declaration(Struct, kw_only=True, omit_defaults=True):
    path: str = ""
    quote: Quote | None = None
    module: str = ""  # of `declare module`, without "node:"
    tags: dict[str, Quote] = field(default_factory=dict)
    # The types that it is, extends or unites: by name, or written in place.
    types: "list[str | Declaration]" = field(default_factory=list)
    members: "dict[str, list[Declaration]]" = field(default_factory=dict)
    parameters: "dict[str, list[str | Declaration]] | None" = None


class Typings(Struct, kw_only=True):
    """All declarations by their own name, whichever file or namespace holds them."""

    url: str
    declared: dict[str, list[Declaration]]
    default_exports: list[str]
    words: str  # every name in the shipped code, between spaces
    has_errors: bool = False


def parser() -> "Parser":
    """A new one each time, since one cannot be shared between threads."""
    import tree_sitter
    import tree_sitter_typescript

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_typescript.language_typescript()))


def text_of(node: "Node | None") -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def read_typings(url: str, read: Callable[[Wanted], Members], only: str | None = None) -> Typings:
    """`only` narrows it to the declaration files that match, and leaves the code unread."""
    typings, words = Typings(url=url, declared={}, default_exports=[], words=""), set()
    for path, data in read(lambda path: bool(re.search(only or r"\.(?:d\.[cm]?ts|[cm]?js|json)$", path))):
        if not path.endswith("ts"):
            words.update(re.findall(rb"[A-Za-z_$][\w$]{0,60}", data))
        elif len(data) > LARGEST_FILE:
            typings.has_errors = True
        else:
            try:
                _File(typings, path).statements(parser().parse(data).root_node, "")
            except RecursionError:
                typings.has_errors = True
    typings.words = f" {b' '.join(sorted(words)).decode()} "
    return typings


class _File:
    def __init__(self, typings: Typings, path: str) -> None:
        self.typings, self.path = typings, path

    def statements(self, block: "Node", module: str) -> None:
        comment = None
        for node in block.named_children:
            for name, declaration in self._declared(node, comment, module):
                self.typings.declared.setdefault(name, []).append(declaration)
            comment = node if node.type == "comment" else None

    def _new(self, node: "Node", comment: "Node | None", module: str) -> Declaration:
        text, doc = text_of(node)[:600], text_of(comment)
        first = comment.start_point.row + 1 if comment else 0
        tags = {
            t[1].removesuffix("Value"): Quote(
                first + doc.count("\n", 0, t.start()), t[0].removesuffix("*/").strip()[:300]
            )
            for t in TAG.finditer(doc)
        }
        header = text.partition("\n")[0] if node.type in SCOPES else text
        return Declaration(path=self.path, quote=Quote(node.start_point.row + 1, header), module=module, tags=tags)

    def _declared(self, node: "Node", comment: "Node | None", module: str) -> Iterator[tuple[str, Declaration]]:
        name = text_of(node.child_by_field_name("name")).strip("\"'")
        if node.type == "statement_block" or (
            node.type == "module" and text_of(node.child_by_field_name("name"))[:1] in "\"'"
        ):
            self.statements(node.child_by_field_name("body") or node, name.removeprefix("node:") or module)
        elif node.type in SCOPES:
            yield name, self._scope(node, comment, module)
        elif node.type in CALLS:
            declaration = self._new(node, comment, module)
            declaration.parameters = self._parameters(node, module)
            yield "()" if name in ("", "constructor") else name, declaration
        elif node.type in (
            "variable_declarator",
            "property_signature",
            "public_field_definition",
            "type_alias_declaration",
            "enum_assignment",
        ):
            declaration = self._new(node, comment, module)
            declaration.types = list(
                self._types(node.child_by_field_name("type") or node.child_by_field_name("value"), module)
            )
            yield name, declaration
        elif node.type in ("export_specifier", "namespace_export", "namespace_import"):
            alias = text_of(node.child_by_field_name("alias") or (node.named_children[-1] if not name else None))
            self.typings.default_exports += [name] * (alias == "default")
            if alias and alias != name:
                declaration = self._new(node, comment, module)
                declaration.types = [name if name and name != "default" else ANYTHING]
                yield alias, declaration
        elif node.type == "export_statement" and (
            value := next((c for c in node.named_children if c.type == "identifier"), None)
        ):
            self.typings.default_exports.append(f"{module} {text_of(value)}".strip())
        elif node.type == "ERROR":
            self.typings.has_errors = True
        elif node.type not in ("comment", "import_statement"):
            for child in node.named_children:
                for found in self._declared(child, comment, module):
                    self.typings.default_exports += [found[0]] * text_of(node).startswith("export default")
                    yield found

    def _scope(self, node: "Node", comment: "Node | None", module: str) -> Declaration:
        declaration = self._new(node, comment, module)
        for clause in node.named_children:
            for inner in (
                clause.named_children
                if clause.type == "class_heritage"
                else [clause] * (clause.type == "extends_type_clause")
            ):
                bases = inner.named_children if inner is clause else inner.children_by_field_name("value")
                declaration.types += [each for base in bases for each in self._types(base, module)]
        if body := node.child_by_field_name("body"):
            self._fill(declaration, body, module)
        return declaration

    def _fill(self, declaration: Declaration, body: "Node", module: str) -> None:
        if body.has_error or any(child.type == "index_signature" for child in body.named_children):
            declaration.types.append(ANYTHING)
        comment = None
        for node in body.named_children:
            found = (
                [(text_of(node), self._new(node, comment, module))]
                if node.type == "property_identifier"
                else self._declared(node, comment, module)
            )
            for name, member in found if node.type != "index_signature" else ():
                declaration.members.setdefault(name, []).append(member)
                if body.type == "statement_block" and member.parameters is None:
                    self.typings.declared.setdefault(name, []).append(member)
            comment = node if node.type == "comment" else None

    def _parameters(self, node: "Node", module: str) -> dict[str, list[str | Declaration]]:
        listed = node.child_by_field_name("parameters")
        generics = {
            text_of(g.child_by_field_name("name")): g
            for c in node.named_children
            if c.type == "type_parameters"
            for g in c.named_children
        }
        parameters: dict[str, list[str | Declaration]] = {}
        for parameter in (each for each in (listed.named_children if listed else ()) if each.type != "comment"):
            types = parameters[text_of(parameter.child_by_field_name("pattern")).lstrip(".")[:60]] = []
            for each in self._types(parameter.child_by_field_name("type"), module):
                generic = generics.get(each) if isinstance(each, str) else None
                types += (
                    [*self._types(generic.child_by_field_name("constraint"), module), ANYTHING] if generic else [each]
                )
        return parameters

    def _types(self, node: "Node | None", module: str) -> Iterator[str | Declaration]:
        kind = node.type if node else ""
        if node is None or (kind == "predefined_type" and text_of(node) in ("any", "unknown", "object")):
            yield ANYTHING
        elif kind in ("type_identifier", "identifier", "nested_type_identifier", "member_expression"):
            yield text_of(node).rpartition(".")[2]
        elif kind == "generic_type":
            name, arguments = node.child_by_field_name("name"), node.child_by_field_name("type_arguments")
            passes = text_of(name) in PASS_THROUGH and arguments and arguments.named_children
            yield from self._types(arguments.named_children[0] if arguments and passes else name, module)
        elif kind == "object_type" or kind in CALLS:
            inline = self._new(node, None, module)
            if kind in CALLS:
                inline.parameters = self._parameters(node, module)
            else:
                self._fill(inline, node, module)
            yield inline
        elif kind in (
            "type_annotation",
            "union_type",
            "intersection_type",
            "parenthesized_type",
            "array_type",
            "readonly_type",
            "type_query",
            "constraint",
        ):
            for child in node.named_children:
                yield from self._types(child, module) if child.type != "comment" else ()
        elif kind not in ("predefined_type", "literal_type", "template_literal_type", "index_type_query"):
            yield ANYTHING

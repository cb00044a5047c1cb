"""One file of TypeScript declarations to facts."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from hearsay.code.quote import Quote
from hearsay.code.typescript.surface.facts import CALLED, CONSTRUCTED, Declaration, Kind, Members, Scope, Type, Typings
from hearsay.code.typescript.syntax import imported_by, key_of, parse, part, parts, source_of, text_of

LARGEST_FILE = 4_000_000
ANYTHING = "*"  # among the words that were not read
# These keep or narrow the properties of their first argument.
PASS_THROUGH = {"Partial", "Required", "Readonly", "Omit", "Pick", "NonNullable", "Exclude", "Extract"}
TAG = re.compile(r"@(deprecated|since|default|defaultValue)\b[^\n]*")
REFERENCE = re.compile(r"""(?:import\(["']([^"']+)["']\))?\.?([\w$.]*)""")
SIGNATURES = {"function_signature", "function_declaration", "method_signature", "method_definition"}
SIGNATURES |= {
    "abstract_method_signature",
    "call_signature",
    "construct_signature",
    "function_type",
    "constructor_type",
}
TRANSPARENT = ("type_annotation", "union_type", "intersection_type", "parenthesized_type", "constraint")


def read_typings(path: str, text: str) -> Typings:
    typings = Typings(path=path, scope=Scope(unread=ANYTHING), is_module=True)
    if len(text) <= LARGEST_FILE:
        root = parse(text.encode(errors="replace"))
        try:
            scope = _scope(root, typings)
        except RecursionError:
            return typings
        typings.scope = scope
        typings.is_module = any(each.type in ("import_statement", "export_statement") for each in root.named_children)
    return typings


def _commented(block: Node | None) -> Iterator[tuple[Node, Node | None]]:
    comment = None
    for node in block.named_children if block else ():
        if node.type != "comment":
            yield node, comment
        comment = node if node.type == "comment" else None


def _scope(block: Node | None, typings: Typings) -> Scope:
    scope = Scope()
    for node, comment in _commented(block):
        if node.type == "ERROR" or (
            node.has_error and node.type == "export_statement" and not part(node, "declaration")
        ):
            scope.unread += " " + " ".join(set(re.findall(r"[\w$]+|(?<=export )\*", text_of(node))))
        elif node.type == "import_statement":
            for local, name, _ in imported_by(node):
                imported = _reference(local, key_of(source_of(node)), {"*": (), "=": ("=",)}.get(name, (name,)))
                scope.declared.setdefault(text_of(local), []).append(imported)
        elif node.type == "export_statement":
            _export(node, comment, scope, typings)
        else:
            for name, declaration in _declared(node, comment, typings):
                # In a file of declarations, what is not exported by name mostly is all the same.
                for table in (scope.declared, scope.exports):
                    table.setdefault(name, []).append(declaration)
    return scope


def _reference(node: Node, module: str, path: tuple[str, ...], comment: Node | None = None) -> Declaration:
    declaration = _new("import", node, comment)
    declaration.module, declaration.path = module, path
    return declaration


def _export(node: Node, comment: Node | None, scope: Scope, typings: Typings) -> None:
    marks, module = {child.type for child in node.children}, key_of(part(node, "source"))
    inner, value = part(node, "declaration"), part(node, "value")
    if inner:
        for name, declaration in _declared(inner, comment, typings):
            scope.declared.setdefault(name, []).append(declaration)
            scope.exports.setdefault("default" if "default" in marks else name, []).append(declaration)
    elif value or "=" in marks:
        written = text_of(value or parts(node)[-1])
        path = tuple(written.split(".")) if re.fullmatch(r"[\w$.]+", written) else ("?",)
        if value:
            scope.exports.setdefault("default", []).append(_reference(node, "", path, comment))
        else:
            scope.assigned = path
    elif "*" in marks:
        scope.stars.append(module)
    for clause in parts(node):
        if clause.type == "namespace_export":
            scope.exports.setdefault(key_of(parts(clause)[-1]), []).append(_reference(node, module, ()))
        for specifier, own in _commented(clause) if clause.type == "export_clause" else ():
            name = key_of(part(specifier, "name"))
            exported = key_of(part(specifier, "alias")) or name
            scope.exports.setdefault(exported, []).append(_reference(specifier, module, (name,), own))


def _new(kind: Kind, node: Node, comment: Node | None) -> Declaration:
    doc, first = text_of(comment), comment.start_point.row + 1 if comment else 0
    tags = {
        tag[1].removesuffix("Value"): Quote(
            first + doc.count("\n", 0, tag.start()), tag[0].removesuffix("*/").strip()[:300]
        )
        for tag in (TAG.finditer(doc) if "@" in doc else ())
    }
    text = text_of(node)[:1000]
    quote = Quote(node.start_point.row + 1, text if kind == "function" else text.partition("\n")[0].rstrip())
    generics = {
        text_of(part(generic, "name")): list(_types(part(generic, "constraint")))
        for generic in parts(part(node, "type_parameters"))
    }
    return Declaration(kind=kind, quote=quote, tags=tags, generics=generics)


def _declared(node: Node, comment: Node | None, typings: Typings) -> Iterator[tuple[str, Declaration]]:
    name = text_of(part(node, "name"))
    match node.type:
        case "statement_block":  # of `declare global`
            typings.modules.setdefault("", []).append(_scope(node, typings))
        case "module" if name[:1] in "\"'":
            body = part(node, "body")
            typings.modules.setdefault(key_of(part(node, "name")), []).append(
                _scope(body, typings) if body else Scope(unread=ANYTHING)
            )
        case "module" | "internal_module":
            scope = _scope(part(node, "body"), typings)
            for title in reversed(name.split(".")):
                namespace = _new("namespace", node, comment)
                namespace.scope, scope = scope, Scope({title: [namespace]}, {title: [namespace]})
            yield title, namespace
        case "class_declaration" | "abstract_class_declaration" | "interface_declaration":
            yield name, _class(node, comment)
        case "enum_declaration":
            enum = _new("class", node, comment)
            enum.is_open = True
            for member, own in _commented(part(node, "body")):
                enum.statics[key_of(part(member, "name") or member)] = [_variable(member, own, None)]
            yield name, enum
        case "type_alias_declaration":
            alias = _new("alias", node, comment)
            alias.types = list(_types(part(node, "value")))
            yield name, alias
        case "variable_declarator":
            yield name, _variable(node, comment, part(node, "type"))
        case "import_alias":
            yield text_of(parts(node)[0]), _reference(node, "", tuple(text_of(parts(node)[-1]).split(".")), comment)
        case "function_signature" | "function_declaration":
            yield name, _function(node, comment)
        case "ambient_declaration" | "lexical_declaration" | "variable_declaration" | "expression_statement":
            if text_of(node) != "global":
                for child in parts(node):
                    yield from _declared(child, comment, typings)


def _variable(node: Node, comment: Node | None, annotation: Node | None) -> Declaration:
    variable = _new("variable", node, comment)
    variable.types = list(_types(annotation))
    return variable


def _function(node: Node, comment: Node | None) -> Declaration:
    function = _new("function", node, comment)
    function.types = list(_types(part(node, "return_type") or part(node, "type")))
    limits = {text_of(part(each, "name")): part(each, "constraint") for each in parts(part(node, "type_parameters"))}
    for parameter in parts(part(node, "parameters")):
        if (name := text_of(part(parameter, "pattern"))[:60]) != "this":
            types = function.parameters[name] = list(_types(part(parameter, "type")))
            types += [
                inner
                for each in list(types)
                if each.path and each.path[0] in limits
                for inner in _types(limits[each.path[0]])
            ]
    return function


def _class(node: Node, comment: Node | None) -> Declaration:
    declaration = _new("interface" if node.type == "interface_declaration" else "class", node, comment)
    for clause in parts(node):
        if clause.type == "extends_type_clause":
            declaration.types += (each for base in parts(clause) for each in _types(base))
        for inner in parts(clause) if clause.type == "class_heritage" else ():
            declaration.types += (each for base in inner.children_by_field_name("value") for each in _types(base))
    _fill(declaration, part(node, "body"))
    declaration.is_open = declaration.is_open or node.has_error
    return declaration


def _fill(declaration: Declaration, body: Node | None) -> None:
    for node, comment in _commented(body):
        name, marks = key_of(part(node, "name")), {child.type for child in node.children}
        members: Members = declaration.statics if "static" in marks or name == "constructor" else declaration.members
        if node.type == "index_signature" or node.has_error:
            declaration.is_open = True
        elif node.type not in SIGNATURES or marks & {"get", "set"}:
            member = _variable(node, comment, part(node, "type") or part(node, "return_type"))
            members.setdefault(name, []).append(member)
        else:
            is_constructor = name == "constructor" or node.type == "construct_signature"
            members.setdefault(CONSTRUCTED if is_constructor else name or CALLED, []).append(_function(node, comment))


def _types(node: Node | None) -> Iterator[Type]:
    kind = node.type if node else ""
    if node is None:
        yield Type("any")
    elif kind in TRANSPARENT or kind == "readonly_type":
        for child in parts(node):
            yield from _types(child)
    elif kind in ("predefined_type", "literal_type", "template_literal_type", "index_type_query"):
        if (text := text_of(node)) not in ("void", "never", "null", "undefined"):
            yield Type("any" if text in ("any", "unknown", "object") else "primitive")
    elif kind == "generic_type":
        name, arguments = part(node, "name"), parts(part(node, "type_arguments"))
        if text_of(name) == "Promise" and arguments:
            yield Type("promise", inner=list(_types(arguments[0])))
        elif text_of(name) in ("Array", "ReadonlyArray") and arguments:
            yield Type("array", inner=list(_types(arguments[0])))
        elif text_of(name) in PASS_THROUGH and arguments:
            yield from _types(arguments[0])
        else:
            yield from (replace(each, arguments=[list(_types(given)) for given in arguments]) for each in _types(name))
    elif kind == "array_type":
        yield Type("array", inner=list(_types(parts(node)[0])))
    elif kind == "conditional_type":
        # Which branch is taken is not worked out, so it may be either, or anything that `infer` gives.
        yield from (*_types(part(node, "consequence")), *_types(part(node, "alternative")))
        yield from [Type("any")] if "infer " in text_of(part(node, "right")) else []
    elif kind in ("type_identifier", "identifier", "nested_type_identifier", "member_expression", "type_query"):
        text = text_of(node).removeprefix("typeof ") if kind == "type_query" else text_of(node)
        if text == "undefined":
            return
        found = REFERENCE.fullmatch(text.strip())
        path = tuple(filter(None, found[2].split("."))) if found else ()
        yield Type("query" if kind == "type_query" else "name", path, found[1] or "") if found else Type("any")
    elif kind == "object_type" or kind in SIGNATURES:
        inline = _new("interface", node, None)
        if kind in SIGNATURES:
            inline.members[CONSTRUCTED if kind == "constructor_type" else CALLED] = [_function(node, None)]
        else:
            _fill(inline, node)
        yield Type("inline", inline=inline)
    else:
        yield Type("this" if kind == "this_type" else "any")

"""What a file of JavaScript exports, where that can be told without running it."""

import re

from tree_sitter import Node

from hearsay.code.quote import Quote
from hearsay.code.typescript.surface.facts import Export, Exports
from hearsay.code.typescript.syntax import (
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

LARGEST_FILE = 4_000_000
MENTION = re.compile(rb"(?:exports|module)\b")
BABELS_STAR = re.compile(r"""Object\.keys\((\w+)\)\.forEach\(function \(key\) \{\s*if \(key === "default" \|\|""")
UNKNOWN, ROOM = Export(), Export()


def read_exports(text: str) -> Exports:
    data = text.encode(errors="replace")
    root = parse(data, has_markup=True) if len(data) <= LARGEST_FILE else None
    if root is None or root.has_error:
        return Exports(is_open=True)
    exports, values = Exports(), _values(root)
    for node in root.named_children:
        if node.type == "export_statement":
            exports.is_module, exports.quote = True, exports.quote or _quote(node)
            _exported(node, exports, values)
    loops = [(node, module) for node in root.named_children if (module := _handed_on_by(node, values))]
    for loop, module in loops:
        exports.stars.append(module)
        exports.quote = exports.quote or _quote(loop)
    for found in MENTION.finditer(data) if not exports.is_module else ():
        if any(loop.start_byte <= found.start() < loop.end_byte for loop, _ in loops):
            continue
        word = root.descendant_for_byte_range(*found.span())
        if word and word.type in ("identifier", "shorthand_property_identifier") and word.byte_range == found.span():
            is_another = text_of(word) == "module" and _is_a_parameter(word)
            exports.is_open = (not is_another and not _explained(word, exports, values)) or exports.is_open
    # A script that exports nothing by name may do so through `this`.
    exports.is_open = exports.is_open or not (exports.names or exports.stars or exports.is_module)
    return exports


def _is_a_parameter(word: Node) -> bool:
    """Of a function around it. Where the real one is passed in, that is a mention of its own."""
    node = word.parent
    while node and not any(text_of(each) == text_of(word) for each in parts(part(node, "parameters"))):
        node = node.parent
    return node is not None


def _handed_on_by(statement: Node, values: dict[str, Export]) -> str:
    """The module whose every name it exports, if it is Babel's loop for `export *`."""
    loop = BABELS_STAR.match(text_of(statement)[:200]) if statement.type == "expression_statement" else None
    return values.get(loop[1], UNKNOWN).module if loop else ""


def _quote(node: Node) -> Quote:
    return Quote(node.start_point.row + 1, text_of(node)[:200].partition("\n")[0].rstrip())


def _values(root: Node) -> dict[str, Export]:
    """Of the names at the top of the file."""
    values = {}
    for statement in root.named_children:
        node = part(statement, "declaration") or statement
        if node.type == "import_statement":
            for local, name, _ in imported_by(node):
                values[text_of(local)] = Export(module=key_of(source_of(node)), name="" if name == "*" else name)
        for declarator in parts(node) if node.type in ("lexical_declaration", "variable_declaration") else ():
            values[text_of(part(declarator, "name"))] = _value(part(declarator, "value"), {})
    return values


def _value(node: Node | None, values: dict[str, Export]) -> Export:
    if module := required_by(node):
        return Export(module=module)
    called, arguments = text_of(part(node, "function"))[:60], parts(part(node, "arguments"))
    if called.endswith("__importStar") and arguments:
        return _value(arguments[0], values)
    # Only a frozen object is sure to stay as it is written.
    if called == "Object.freeze" and arguments and arguments[0].type == "object":
        keys = [_key(entry) for entry in parts(arguments[0])]
        return Export(keys=tuple(keys)) if all(keys) else UNKNOWN
    return values.get(text_of(node), UNKNOWN) if node and node.type == "identifier" else UNKNOWN


def _key(entry: Node) -> str:
    """Empty where it is worked out."""
    key = entry if entry.type == "shorthand_property_identifier" else part(entry, "key") or part(entry, "name")
    return key_of(key) if key and key.type != "computed_property_name" else ""


def _exported(node: Node, exports: Exports, values: dict[str, Export]) -> None:
    marks, module, inner = (
        {child.type for child in node.children},
        key_of(part(node, "source")),
        part(node, "declaration"),
    )
    if "default" in marks:
        exports.names["default"] = _value(part(node, "value"), values)
    elif "*" in marks:
        exports.stars.append(module)
    elif inner:
        for name in (bound for each in (inner, *parts(inner)) for bound in names_bound_by(part(each, "name"))):
            exports.names[text_of(name)] = values.get(text_of(name), UNKNOWN)
        exports.names.setdefault(text_of(part(inner, "name")), UNKNOWN)
    for clause in parts(node):
        if clause.type == "namespace_export":
            exports.names[key_of(parts(clause)[-1])] = Export(module=module)
        for specifier in parts(clause) if clause.type == "export_clause" else ():
            local = key_of(part(specifier, "name"))
            value = Export(module=module, name=local) if module else values.get(local, UNKNOWN)
            exports.names[key_of(part(specifier, "alias")) or local] = value


def _explained(node: Node, exports: Exports, values: dict[str, Export]) -> bool:
    """Takes in one mention of `exports` or `module`. False if it may add names that cannot be seen."""
    above = node.parent
    if above is None or text_of(above).startswith("typeof "):
        return True
    if text_of(node) == "module":
        if above.type != "member_expression":
            return above.type == "binary_expression"
        if text_of(part(above, "property")) != "exports":
            return True
        node, above = above, above.parent or above
    exports.quote = exports.quote or _quote(above.parent or above)
    if above.type == "member_expression":
        name, value = text_of(part(above, "property")), _value(part(above.parent, "right"), values)
        if name == "__defineGetter__":
            name = string_of(next(iter(parts(part(above.parent, "arguments"))), None)) or ""
            exports.names[name] = UNKNOWN
            return bool(name)
        # `exports.a = exports.b = void 0` only makes room.
        is_room = text_of(above.parent).endswith("void 0")
        exports.names[name] = value if name not in exports.names or exports.names[name] is ROOM else UNKNOWN
        exports.names[name] = ROOM if is_room else exports.names[name]
        return True
    if above.type == "assignment_expression" and part(above, "left") == node:
        return (
            above.parent is not None
            and above.parent.type == "expression_statement"
            and _replaced(part(above, "right"), exports, values)
        )
    if above.type == "arguments":
        called, arguments = text_of(part(above.parent, "function"))[:80], parts(above)
        if called == "Object.defineProperty" and arguments[1:] and (key := string_of(arguments[1])):
            exports.names[key] = UNKNOWN
            return True
        if "__exportStar" in called and (module := required_by(arguments[0])):
            exports.stars.append(module)
            return True
    return False


def _replaced(value: Node | None, exports: Exports, values: dict[str, Export]) -> bool:
    """Of `module.exports = …`."""
    if module := required_by(value):
        exports.stars.append(module)
        return True
    entries = parts(value) if value and value.type == "object" else []
    for entry in entries:
        if entry.type == "spread_element" and (module := _value(parts(entry)[0], values).module):
            exports.stars.append(module)
        elif key := _key(entry):
            exports.names[key] = UNKNOWN
        else:
            return False
    return bool(entries)

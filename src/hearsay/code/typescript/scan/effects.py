"""What a script exports, and what it sets on things that it did not define."""

import re

from tree_sitter import Node

from hearsay.code.model import CALL, DEFAULT, INSTANCE, NEW, is_name
from hearsay.code.scans import HERE, WHOLE, Chain, Patch, Scan
from hearsay.code.typescript.scan.values import Scope, Values
from hearsay.code.typescript.syntax import FUNCTIONS, key_of, names_bound_by, part, parts, source_of, string_of, text_of

PLUGS_IN = re.compile(r"use|extend\w*|mixin|plugin|register\w*|decorate\w*|add(?:Method|Property|Command)\w*|install")
REGISTERS = re.compile(r"(?:define|decorate|register|add(?:Method|Property|Command))\w*")
SETS = ("assign", "defineProperty", "defineProperties", "spyOn", "stub")
MOCKS_A_MODULE = ("mock", "doMock", "mockModule", "unstable_mockModule", "module")
FILLS = ("push", "unshift", "splice", "add", "set")
CONSTANTS = ("true", "false", "number", "string")


def note_export(statement: Node, scope: Scope, values: Values, scan: Scan) -> None:
    module, marks = string_of(source_of(statement)), {child.type for child in statement.children}
    declaration = part(statement, "declaration")
    if "default" in marks:
        scan.exports["default"] = values.of(declaration or part(statement, "value"), scope)
    elif "*" in marks and module:
        scan.stars.append(module)
    elif declaration:
        patterns = [part(node, "name") for node in (declaration, *parts(declaration))]
        for name in (name for pattern in patterns if pattern for name in [*names_bound_by(pattern)] or [pattern]):
            scan.exports[text_of(name)] = values.of(name, scope)
    for clause in parts(statement):
        if clause.type == "namespace_export" and module:
            scan.exports[key_of(parts(clause)[-1])] = Chain(module)
        for specifier in parts(clause) if clause.type == "export_clause" else ():
            local = key_of(part(specifier, "name"))
            handed_on = Chain(module, (DEFAULT if local == "default" else local,)) if module and local else None
            scan.exports[key_of(part(specifier, "alias")) or local] = handed_on or values.of(
                part(specifier, "name"), scope
            )


def note_assignment(assignment: Node, scope: Scope, values: Values, scan: Scan) -> None:
    """Of one whose target is a member."""
    target, given = part(assignment, "left"), part(assignment, "right")
    holder = part(target, "object")
    name = text_of(part(target, "property")) or string_of(part(target, "index")) or ""
    if text_of(target) == "module.exports" or (name and text_of(holder) in ("exports", "module.exports")):
        exported = WHOLE if text_of(target) == "module.exports" else name
        scan.exports[exported] = None if exported in scan.exports else values.of(given, scope)
        return
    owner = values.of(holder, scope)
    if own := scan.definition_at(owner, (), (NEW,), (INSTANCE,)):
        if text_of(given) not in ("null", "undefined"):
            (own.members.setdefault(name, []) if name else own.gives).append(values.of(given, scope))
        own.is_open |= not name
    elif text_of(holder) != "this":
        is_constant = given and given.type in CONSTANTS
        variable = text_of(holder).rpartition(".")[2][:60]
        scan.patches.append(Patch(name, owner if name else None, variable, "constant" if is_constant else "assigned"))
        if not name and owner:
            scan.patches.append(_as_a_whole(owner))


def note_call(call: Node, called: Chain | None, scope: Scope, values: Values, scan: Scan) -> None:
    function, arguments = part(call, "function"), parts(part(call, "arguments"))
    name = text_of(part(function, "property") or function)[:60]
    if not arguments:
        return
    receiver = Chain(called.module, called.steps[:-1]) if called and part(function, "property") else None
    written = string_of(arguments[0])
    if name in MOCKS_A_MODULE and (
        module := written or string_of(next(iter(parts(part(arguments[0], "arguments"))), None))
    ):
        scan.patches.append(Patch(module, None, how="module"))
    elif name in SETS:
        _note_setting(values.of(arguments[0], scope), arguments, scan)
    elif name in FILLS and receiver:
        _note_filling(receiver, values.of(arguments[-1], scope), scan)
    elif written and REGISTERS.fullmatch(name):
        scan.patches.append(Patch(written, receiver, how="registered"))
    elif receiver and PLUGS_IN.fullmatch(name):
        scan.patches += _plugged_in(receiver, name, arguments)
    elif _is_made_to_change_it(call, called) and (given := values.of(arguments[0], scope)):
        scan.patches.append(Patch("", given, how="extended"))


def _note_setting(owner: Chain | None, arguments: list[Node], scan: Scan) -> None:
    """Of `Object.assign(owner, {…})` and its like."""
    if own := scan.definition_at(owner, (), (NEW,), (INSTANCE,)):
        own.members, own.is_open = {name: [None] for name in own.members}, True
        return
    is_by_name = len(arguments) > 1 and string_of(arguments[1])
    for given in arguments[1:2] if is_by_name else arguments[1:]:
        names = _names_in(given)
        scan.patches += [Patch(name, owner) for name in names] if names else [_as_a_whole(owner)] if owner else []


def _note_filling(container: Chain, element: Chain | None, scan: Scan) -> None:
    if own := scan.definition_at(container, ()):
        own.gives.append(element)
    elif container.steps and is_name(container.steps[-1]):
        scan.patches.append(Patch(container.steps[-1], None, how="filled"))


def _plugged_in(receiver: Chain, method: str, arguments: list[Node]) -> list[Patch]:
    """A plug-in that is written out adds what it spells. One that is only named may add anything.

    What an object is told to `use` is mostly middleware, and a package that adds more is searched for the name.
    """
    if names := _names_in(arguments[0]) if arguments[0].type == "object" else None:
        return [Patch(name, receiver) for name in names]
    is_middleware = method == "use" and (CALL in receiver.steps or NEW in receiver.steps or INSTANCE in receiver.steps)
    is_written_out = all(argument.type in FUNCTIONS or argument.type == "string" for argument in arguments)
    return [] if is_middleware or is_written_out else [Patch("", receiver, how="extended")]


def _is_made_to_change_it(call: Node, called: Chain | None) -> bool:
    """A call that takes a name and whose result is dropped. A function of the script's own is read instead."""
    first, function = parts(part(call, "arguments"))[0], text_of(part(call, "function"))
    is_dropped = call.parent is not None and call.parent.type == "expression_statement"
    is_own = called is not None and called.module == HERE
    return is_dropped and first.type == "identifier" and not is_own and not function.startswith(("console.", "expect"))


def _as_a_whole(owner: Chain) -> Patch:
    return Patch("", owner, how="extended")


def _names_in(given: Node) -> list[str]:
    """Empty unless every key is written out."""
    if written := string_of(given):
        return [written]
    keys = (
        [part(entry, "key") or part(entry, "name") or entry for entry in parts(given)] if given.type == "object" else []
    )
    return [key_of(key) for key in keys] if all(key.type.endswith(("identifier", "string")) for key in keys) else []

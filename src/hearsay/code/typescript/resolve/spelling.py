"""The uses that a symbol may stand for, as prose spells it, and what the typings say of one that is there."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hearsay.code.model import ANY_PLACE, DECLARED, DEFAULT, INSTANCE, Use
from hearsay.code.typescript.resolve import runtime
from hearsay.code.typescript.resolve.absences import Setting
from hearsay.code.typescript.resolve.types import Entity
from hearsay.code.typescript.resolve.uses import entry_of, options_of, parameter_named, signatures_of
from hearsay.code.typescript.surface.descriptions import documentation_above
from hearsay.model.findings import Proof
from hearsay.model.symbols import JAVASCRIPT, NODE, NODE_MODULES, SymbolAnswer

DEFAULT_TAG = re.compile(r"""@\w+\s+`?(true|false|null|-?\d[\d._]*|'[^']*'|"[^"]*")`?\.?""")
LONGEST_ALIAS = 2  # `_`, `z` and `$` stand for a whole package


def readings(package: str, symbol: str, parameter: str | None, setting: Setting) -> list[Use]:
    module, names, is_rooted = _split(package, symbol)
    entry = entry_of(Use("member", module), setting)
    if not entry or not entry.modules:
        return []
    start = DEFAULT
    if not is_rooted and not setting.types.declared(entry.modules, (DEFAULT, *names[:1]))[1].entities:
        start = DECLARED
        if not setting.types.declared(entry.modules, (DECLARED, *names[:1]))[1].entities:
            return []
    chains = list(_of_objects_too(entry.modules, (start,), names, setting, to_the_end=bool(parameter)))
    if start == DEFAULT and names:  # a named export, as against a member of the default one
        named = [steps[1:] for steps in chains]
        chains += [
            each for each in named if setting.types.reached(entry.modules, each if parameter else each[:-1]).parts
        ]
    if parameter:
        return [Use("keyword", module, steps, keyword=parameter, positional=ANY_PLACE) for steps in chains]
    return [Use("member", module, steps) for steps in chains] if names else [Use("module", module)]


def _split(package: str, symbol: str) -> tuple[str, list[str], bool]:
    """The module, the names after it, and whether the text says that they start at that module."""
    symbol = symbol.removeprefix("node:").removesuffix("()")
    is_whole = f"{symbol}.".startswith(f"{package}.")
    first, *rest = (name for name in symbol.removeprefix(package if is_whole else "").split(".") if name != "prototype")
    if package == NODE and first in NODE_MODULES and first != "Buffer":
        is_of_promises = rest[:1] == ["promises"]
        return f"node:{NODE_MODULES[first]}{'/promises' if is_of_promises else ''}", rest[is_of_promises:], True
    is_alias = rest and (len(first) <= LONGEST_ALIAS or first.lower() == package)
    if package not in (NODE, JAVASCRIPT) and (is_whole or is_alias):
        return package, rest, True
    return package, [first, *rest], False


def _of_objects_too(
    modules: Sequence[Entity], steps: tuple[str, ...], names: Sequence[str], setting: Setting, *, to_the_end: bool
) -> Iterator[tuple[str, ...]]:
    """Prose does not tell a class from its instances, nor a type from its values."""
    entities = setting.types.declared(modules, steps)[1].entities if steps[1:] and (names or to_the_end) else ()
    kinds = {entity.declaration.kind if entity.declaration else "namespace" for entity in entities}
    starts = [steps] if not kinds or kinds - {"interface", "alias"} else []
    starts += [(*steps, INSTANCE)] if kinds & {"class", "interface", "alias"} else []
    for start in starts:
        yield from (
            _of_objects_too(modules, (*start, names[0]), names[1:], setting, to_the_end=to_the_end)
            if names
            else [start]
        )


def described(use: Use, setting: Setting, *, with_text: bool) -> SymbolAnswer:
    entry = entry_of(replace(use, kind="member"), setting)
    if not entry:
        return SymbolAnswer()
    owner, found = setting.types.declared(entry.modules, use.steps)
    entities = found.entities
    if use.keyword:
        owner, signatures = signatures_of(use, entry, setting)
        options = options_of(use, owner, signatures, setting)
        entities = setting.types.member(options, use.keyword).entities if options else ()
        if not entities and (signature := parameter_named(use.keyword, signatures)):
            return SymbolAnswer(proof=signature.proof(), owner_found=True)
    if not entities:
        exported = None if use.keyword else runtime.line_that_defines(entry.files, use.name)
        return SymbolAnswer(proof=exported, owner_found=bool(owner.parts))
    return _declared(entities, with_text=with_text)


def _declared(entities: Sequence[Entity], *, with_text: bool) -> SymbolAnswer:
    functions = [entity for entity in entities if entity.declaration and entity.declaration.kind == "function"]
    shown = next((entity for entity in functions or entities if entity.proof()), entities[0])
    defaults = _tagged("default", entities)
    default = defaults[0] if len({proof.quote for proof in defaults}) == 1 else None
    value = DEFAULT_TAG.fullmatch(default.quote) if default else None
    documentation = ""
    if with_text and shown.declaration:
        source = shown.where.package.files.typings().get(shown.where.path, "")
        documentation = documentation_above(source, shown.declaration.quote.line)
    return SymbolAnswer(
        proof=shown.proof(),
        owner_found=True,
        default=value[1] if value else None,
        default_proof=default,
        since=next(iter(_tagged("since", functions or entities)), None),
        documentation=documentation,
    )


def _tagged(tag: str, entities: Sequence[Entity]) -> list[Proof]:
    quotes = [(entity, entity.declaration.tags.get(tag)) for entity in entities if entity.declaration]
    return [proof for entity, quote in quotes if quote and (proof := entity.proof(quote))]

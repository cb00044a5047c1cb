"""What the JavaScript that an entry point reaches can supply, whatever the typings say."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from hearsay.code.flags import words_of
from hearsay.code.model import DEFAULT, INSTANCE, REQUIRED
from hearsay.code.typescript.resolve.types import Packages
from hearsay.code.typescript.surface.facts import Export
from hearsay.code.typescript.surface.node import exports_of
from hearsay.code.typescript.surface.package import Package, split
from hearsay.code.typescript.syntax import parse, part, text_of
from hearsay.model.deadline import check_time
from hearsay.model.findings import Proof
from hearsay.model.symbols import is_node_module

MAX_FILES = 400  # that one name is followed through
MAX_DEPENDENCIES = 40
IMPORTS = re.compile(r"""(?:require\(|import\(|from|import)\s*["'`]([^"'`\s]+)["'`]""")
WORKED_OUT_IMPORT = re.compile(r"""(?:require|import)\((?!\s*["'][^"']+["']\s*\))""")
BUILT_IN_BASE = re.compile(r"extends (Array|Map|Set|Promise|Error|EventTarget|Uint8Array|Date)\b")
EXTENDS = re.compile(r"class ([\w$]+) extends ([\w$.]+)")
NATIVE = re.compile(r"""\.node["'`]|\.wasm["'`]|process\.binding|process\.dlopen|["'](?:bindings|node-gyp-build)["']""")
WORKED_OUT_KEY = re.compile(
    r"""\[(?:(?:["'](\w+)["'] ?\+ ?)?[\w$.()]+(?: ?\+ ?["'](\w+)["'])?|`(\w*)\$\{[^}`]{1,80}\}(\w*)`)\] ?=(?!=)"""
)
JOINED_KEY = re.compile(r"\[[\w$.]{1,40} ?\+ ?[A-Za-z_$][\w$.]{0,40}\] ?=(?!=)")
STRING_OF_WORDS = re.compile(r"""["'`]([A-Za-z][A-Za-z ,|]{0,600})["'`]""")
NAMES = re.compile(r"[\w$]+(?:[ ,|]+[\w$]+)*")
PROSE = re.compile(r"\b(?:the|is|an?|be) ")
DEFINING = {"pair", "method_definition", "public_field_definition", "export_specifier", "namespace_export"}
DEFINING |= {"method_signature", "property_signature"}


class File(NamedTuple):
    package: Package
    path: str


def files_of(specifier: str, asking: File, packages: Packages, without: str = "") -> list[File]:
    """Empty where it cannot be followed."""
    package: Package | None = asking.package
    if specifier[:1] == ".":
        paths = asking.package.files_at(posixpath.join(posixpath.dirname(asking.path), specifier))[:1]
    elif specifier[:1] == "#":
        paths = asking.package.code_at(specifier)
    else:
        name, subpath = split(specifier)
        is_builtin = is_node_module(specifier)
        package = None if is_builtin else package if name == asking.package.name else packages.package(name, package)
        paths = package.code_at(subpath, without=without) if package else []
    return [File(package, path) for path in paths] if package else []


def has(files: Sequence[File], steps: Sequence[str], packages: Packages) -> bool | None:
    """Whether the last step is exported along the others. None where the exports are not static."""
    if INSTANCE in steps:  # of a type, which need not be exported as a value
        return None
    answers = [_has(file, list(steps), packages, set()) for file in files]
    return True if any(answers) else None if None in answers or not answers else False


def _has(file: File, steps: list[str], packages: Packages, seen: set[object]) -> bool | None:
    if (key := (id(file.package), file.path, *steps)) in seen:
        return False
    seen.add(key)
    exports, (name, *rest) = file.package.exports(file.path), steps

    def within(specifier: str, steps: list[str]) -> list[bool | None]:
        found = files_of(specifier, file, packages, "require" if exports.is_module else "import")
        return [_has(each, steps, packages, seen) for each in found] or [None]

    def along(value: Export) -> list[bool | None]:
        if not rest or value.keys is not None:
            return [not rest or (None if rest[1:] else rest[0] in (value.keys or ()))]
        return within(value.module, [value.name, *rest] if value.name else rest) if value.module else [None]

    answers: list[bool | None]
    if len(seen) > MAX_FILES:
        return None
    if name in (DEFAULT, REQUIRED) and rest:
        # Bundlers and Node differ in whether a default import is the whole of a CommonJS module.
        is_whole = name == REQUIRED or not exports.is_module
        answers = [_has(file, rest, packages, seen)] if is_whole else []
        answers += [_has(file, ["default", *rest], packages, seen)] if name == DEFAULT else []
    elif name[0] == "(":
        answers = [None if name != DEFAULT else "default" in exports.names or not exports.is_module]
    elif name in exports.names:
        answers = along(exports.names[name])
    else:
        stars = exports.stars if name != "default" or not exports.is_module else ()
        answers = [None] if exports.is_open else []
        answers += [answer for star in stars for answer in within(star, steps)]
    return True if any(answers) else None if None in answers else False


def may_define(files: Sequence[File], name: str, packages: Packages, is_unrelated: Callable[[str], bool]) -> bool:
    """Whether what they reach, in their package and in those that it imports, has a property of this name.

    One that belongs to a class counts unless that class `is_unrelated`.
    """
    package, paths = files[0].package, sorted(file.path for file in files)
    holders, imported = package.recalled(
        f"defines {name} {paths}", tuple[list[str], list[str]], partial(_search, package, paths, name)
    )
    dependencies = [other for other in imported if package.wanted(other)]
    # Typings often leave out that a class extends one of Node's or the language's own.
    is_inherited = any(name in exports_of(f"{other.removeprefix('node:')}.prototypes", None) for other in imported)
    if any(not holder or not is_unrelated(holder) for holder in holders):
        return True
    if is_inherited or len(dependencies) > MAX_DEPENDENCIES:
        return True
    return any(other is None or defines_anywhere(other, name) for other in packages.several(dependencies, package))


def defines_anywhere(package: Package, name: str) -> bool:
    def search() -> bool:
        return any(holders_of(name, text) for text in package.files.code().values())

    return bool(package.recalled(f"defines {name}", bool, search))


def adds_to_its_own_module(package: Package, name: str) -> bool:
    """Whether one of its files sets the name on what it requires of another."""

    def adds(text: str) -> bool:
        stores = re.finditer(rf"\.{re.escape(name)} ?=(?!=)", text)
        holders = {re.split(r"[^\w$]", text[max(0, store.start() - 60) : store.start()])[-1] for store in stores}
        return any(re.search(rf"""{re.escape(each)} ?= ?require\(["']\.""", text) for each in holders if each)

    return bool(package.recalled(f"adds {name}", bool, lambda: any(map(adds, package.files.code().values()))))


def may_put_together(package: Package, name: str) -> bool:
    """Whether its code sets a property whose key starts or ends as the name does, as in `this[verb + "Async"] = …`."""

    def search() -> list[tuple[str, str]]:
        keys = (key for text in package.files.code().values() for key in WORKED_OUT_KEY.findall(text))
        return sorted({(start or opening, end or closing) for start, end, opening, closing in keys} - {("", "")})

    ends = package.recalled("ends of keys", list[tuple[str, str]], search)
    is_begun = any(name.startswith(start) and name.endswith(end) and name != start + end for start, end in ends)
    return is_begun or _may_join_words(package, name)


def _may_join_words(package: Package, name: str) -> bool:
    """As in `styles[prefix + colour] = …`, where the strings of that file hold each word of the name."""

    def search() -> list[list[str]]:
        joining = (text for text in package.files.code().values() if JOINED_KEY.search(text))
        return [sorted({word for own in STRING_OF_WORDS.findall(text) for word in words_of(own)}) for text in joining]

    vocabularies = package.recalled("words of joined keys", list[list[str]], search)
    return len(words_of(name)) > 1 and any(set(words_of(name)) <= set(words) for words in vocabularies)


def bases_of(package: Package) -> dict[str, list[str]]:
    """What each class of its code extends, by name."""

    def search() -> dict[str, list[str]]:
        bases = defaultdict(set)
        for text in package.files.code().values():
            for title, base in EXTENDS.findall(text) if " extends " in text else ():
                bases[title].add(base.rpartition(".")[2])
        return {title: sorted(names) for title, names in bases.items()}

    known: dict[str, list[str]] = package.recalled("bases", dict[str, list[str]], search)
    return known


def line_that_defines(files: Sequence[File], name: str) -> Proof | None:
    """For an export that the typings leave out."""
    word = re.compile(rf"(?:exports\.|export [^\n]*?\b){re.escape(name)}\b[^\n]{{0,100}}")
    for package, path in files:
        text = package.files.code().get(path, "")
        if export := word.search(text):
            line = text.count("\n", 0, export.start()) + 1
            return Proof("artifact", package.url(), export[0][-300:], f"{package.root}/{path}:{line}")
    return None


def mentions(package: Package, name: str) -> bool:
    def search() -> bool:
        word = re.compile(rf"{re.escape(name)}\b(?<![\w$]{re.escape(name)})")
        return any(word.search(text) for text in package.files.code().values())

    return bool(package.recalled(f"mentions {name}", bool, search))


def _search(package: Package, paths: Sequence[str], name: str) -> tuple[list[str], list[str]]:
    """What has the name, and the packages that are imported."""
    texts = package.files.code()
    scripts = [texts[path] for path in reached(package, paths) if path in texts]
    if any(path not in texts and not path.endswith(".css") for path in paths) or any(map(NATIVE.search, scripts)):
        return [""], []
    holders = set()
    for text in scripts:
        check_time()
        holders |= holders_of(name, text)
        if "" in holders:
            return [""], []
    imported = {split(module)[0] for text in scripts for module in IMPORTS.findall(text) if module[0] not in ".#"}
    return sorted(holders), sorted(imported | {base for text in scripts for base in BUILT_IN_BASE.findall(text)})


def reached(package: Package, paths: Sequence[str], *, statically: bool = False) -> list[str]:
    """The files of the package that these lead to. An import that is worked out may lead to any."""

    def follow() -> list[str]:
        texts, found = package.files.code(), list(paths)
        seen = set(found)
        for path in found:
            text, inner = texts.get(path, ""), []
            if not statically and WORKED_OUT_IMPORT.search(text):
                return list(texts)
            for specifier in IMPORTS.findall(text):
                if specifier[0] == ".":
                    inner += package.files_at(posixpath.join(posixpath.dirname(path), specifier))
                elif specifier[0] == "#" or split(specifier)[0] == package.name:
                    inner += package.code_at(specifier if specifier[0] == "#" else split(specifier)[1])
            found += [each for each in dict.fromkeys(inner) if each not in seen]
            seen.update(inner)
        return found

    own: list[str] = package.recalled(f"reached {statically} {paths}", list[str], follow)
    return own


def holders_of(name: str, text: str) -> set[str]:
    """The classes that define it, and "" if it is a property, an export or a string anywhere else.

    Reading one, and a local variable, define nothing.
    """
    if name not in text:
        return set()
    data, word = text.encode(errors="replace"), re.escape(name).encode()
    spans = [found.span() for found in re.finditer(word + rb"(?![\w$])(?<![\w$]" + word + rb")", data)]
    root = parse(data, has_markup=True) if spans else None
    words = (root.descendant_for_byte_range(*span) for span in spans if root)
    return {_class_with(node) for node in words if _defines(node)}


def _class_with(word: Node | None) -> str:
    body = word and word.parent and word.parent.parent
    return text_of(part(body.parent, "name")) if body and body.type == "class_body" else ""


def _defines(node: Node | None) -> bool:
    above = node.parent if node else None
    if node is None or above is None or above.type == "ERROR" or node.type == "shorthand_property_identifier":
        return node is None or node.type != "comment"
    if node.type == "string_fragment":  # a list of names may be one string, but a sentence is not one
        return bool(NAMES.fullmatch(text_of(node))) and not PROSE.search(text_of(node))
    outer = above.parent or above
    if above.type == "member_expression":
        return node == part(above, "property") and "assignment" in outer.type and part(outer, "left") == above
    if above.type in DEFINING:
        return node != part(above, "value") and node.type != "comment"
    return node == part(above, "name") and "export_statement" in (outer.type, (outer.parent or outer).type)

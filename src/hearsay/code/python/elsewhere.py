"""Whether code outside a class or module may supply a name that it lacks. Asked only when a name seems absent."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from hearsay.code.python.syntax import Function, chain_of, parse, string_of

Texts = Mapping[str, str]
WORKED_OUT = re.compile(r"""setattr\(\s*([\w.]+),\s*(?!["']\w+["']\s*,)|([\w.]+)\.__dict__(?:\.update\(|\[\w+\] =)""")
CLASS = re.compile(r"(?m)^([ \t]*)class (\w+)(?:\[[^\]]*\])?(?:\(((?:[^()]|\([^()]*\))*)\))?\s*:")
ALIAS = re.compile(r"\b([A-Z_]\w+) as (\w+)|(?m:^(\w+) = (?:\w+\.)*([A-Z]\w+)$)")
MAKES_MODULES = re.compile(r"sys\.modules(?:\[.*\] =|\.setdefault|\.update)|sys\.meta_path|patch\.dict|setitem\(sys")


def sets(texts: Texts, name: str, owners: Collection[str]) -> bool:
    """Whether any code assigns the name on another object. `owners` are the names of what seems to lack it."""
    word = re.escape(name)
    may_store = re.compile(rf"""\.{word}\b(?!\s*[(.\[])|["']{word}["']|def {word}\b""")
    lowered = [each.lower().strip("_") for each in owners]
    for text in texts.values():
        targets = {(a or b).rpartition(".")[2] for a, b in WORKED_OUT.findall(text)} if _may_work_out(text) else set()
        targets -= {"self", "cls"} if "\ndef " not in text else {"self"}
        # setattr(request, key, value) may well be of an HttpRequest.
        if any(owner.endswith(each.lower().replace("_", "")) for each in targets if len(each) > 3 for owner in lowered):
            return True
        if name in text and may_store.search(text):
            tree = parse(text)
            if tree is None or _stores(tree, name, works_out_names=bool(targets)):
                return True
    return False


def _may_work_out(text: str) -> bool:
    return "setattr(" in text or "__dict__" in text


def _stores(tree: ast.Module, name: str, *, works_out_names: bool) -> bool:
    waiting: list[tuple[ast.AST, bool]] = [(tree, False)]
    while waiting:
        node, in_class = waiting.pop()
        if isinstance(node, ast.Attribute) and node.attr == name and isinstance(node.ctx, ast.Store):
            if not (in_class and chain_of(node.value) == "self"):
                return True
        elif isinstance(node, ast.Call) and name in map(string_of, node.args):
            called = chain_of(node.func) or ""
            is_own = in_class and chain_of(node.args[0]) == "self"
            if re.search(r"(?:^|_|builtins\.)setattr|register|accessor|add_to|contribute", called) and not is_own:
                return True
            if any(keyword.arg in ("create", "raising") for keyword in node.keywords):  # a mock that adds the name
                return True
        elif isinstance(node, Function) and node.name == name and not in_class:
            # As a method that a decorator or a loop attaches.
            if works_out_names or (node.decorator_list and [each.arg for each in node.args.args[:1]] == ["self"]):
                return True
        elif works_out_names and string_of(node) == name:
            return True
        parts = (
            child
            for field, value in ast.iter_fields(node)
            if field not in ("annotation", "returns")
            for child in _nodes(value)
        )
        waiting += ((child, in_class or isinstance(node, ast.ClassDef)) for child in parts)
    return False


def _nodes(value: object) -> Iterator[ast.AST]:
    return (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, ast.AST))


class Heirs:
    """The subclasses in some code, found by name. Namesakes only make it more careful."""

    def __init__(self, texts: Texts) -> None:
        self._bodies: defaultdict[str, list[tuple[str, int, str]]] = defaultdict(list)
        self._bases: defaultdict[str, set[str]] = defaultdict(set)
        self._heirs: defaultdict[str, set[str]] = defaultdict(set)
        for text in (each for each in texts.values() if "class " in each):
            originals = {alias or other: name or original for name, alias, other, original in ALIAS.findall(text)}
            for found in CLASS.finditer(text):
                self._bodies[found[2]].append((text, found.end(), found[1]))
                written = re.findall(r"(\w+)(?![\w.])", re.sub(r"\[.*\]", "", found[3] or "", flags=re.DOTALL))
                for base in {*written, *(originals[each] for each in written if each in originals)}:
                    self._bases[found[2]].add(base)
                    self._heirs[base].add(found[2])

    def of(self, classes: Collection[str]) -> set[str]:
        return _closure(self._heirs, {heir for each in classes for heir in self._heirs.get(each, ())})

    def supply(self, classes: Collection[str], lineage: Collection[str], name: str, *, may_make_it: bool) -> bool:
        """Whether a subclass, or something that one mixes in, defines the name. `lineage` is known not to."""
        heirs = self.of(classes)
        hooks = r"|def __getattr|setattr\(self, \w|__dict__\.update" if may_make_it else ""
        word = re.escape(name)
        defines = re.compile(rf"""(?m)(?:def|class) {word}\b|(?:self|cls)\.{word}\s*[:=,)]|^\s+{word}\s*[:=,]{hooks}""")
        for title in heirs | (_closure(self._bases, heirs) - set(lineage)):
            for text, start, indent in self._bodies.get(title, ()):
                end = re.compile(rf"\n[ \t]{{0,{len(indent)}}}(?:class |def |@)").search(text, start)
                if defines.search(text, start, end.start() if end else len(text)):
                    return True
        return False


def _closure(edges: Mapping[str, set[str]], start: set[str]) -> set[str]:
    found, waiting = set(start), list(start)
    while waiting:
        new = edges.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


def makes_module(texts: Texts, module: str) -> bool:
    """Whether any code puts an entry in sys.modules, and spells a part of this one's name."""
    parts = module.split(".")
    spelled = re.compile(rf"""["'.](?:{"|".join(map(re.escape, parts[1:] or parts))})["'.]""")
    return any("sys" in text and MAKES_MODULES.search(text) and spelled.search(text) for text in texts.values())


def defines(texts: Texts, name: str) -> bool:
    return any(f"def {name}(" in text for text in texts.values())


def spells(texts: Texts, name: str) -> bool:
    return any(f'"{name}"' in text or f"'{name}'" in text for text in texts.values())


def advice(texts: Texts, name: str) -> str:
    """The message in which a library says what to use instead of a name."""
    word = re.escape(name)
    entry = re.compile(rf"""["']{word}["']:\s*\(?\s*((?:f?(["']).*?\2\s*)+)""")
    message = re.compile(rf"""((?:f?(["'])[^\n"']*`(?:\w+\.)*{word}`.*?\2\s*)(?:f?(["']).*?\3\s*)*)""")
    for text in (each for each in texts.values() if name in each):
        for found in (*entry.finditer(text), *message.finditer(text)):
            words = "".join(piece for _, piece in re.findall(r"""f?(["'])(.*?)\1""", found[1]))
            if re.search(r"\binstead\b|\bmoved to\b|\brenamed\b|\breplaced\b", words):
                return " ".join(words.split())
    return ""

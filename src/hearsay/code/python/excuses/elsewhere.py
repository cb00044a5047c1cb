"""Whether code outside a class or module may supply a name that it lacks. Asked only when a name seems absent."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from hearsay.code.python.syntax import Function, parse, words_in

Texts = Mapping[str, str]
WORKED_OUT = re.compile(r"""setattr\(\s*([\w.]+),(?!\s*["']\w+["']\s*,)""")
SETS_BY_NAME = re.compile(
    r"""((?:monkeypatch\.)?setattr|register\w*|accessor|add_to_class|object)\(\s*(?:([\w.()]+),\s*)?["']$"""
)
ADDS = re.compile(r"create=True|raising=False")
UPDATED = re.compile(r"\.__dict__(?:\.update\(|\[\w+\] =)")
CLASS = re.compile(r"class (\w+)(?:\[[^\]]*\])?(?:\(((?:[^()]|\([^()]*\))*)\))?\s*:")
ALIAS = re.compile(r"\n(\w+) = (?:\w+\.)*([A-Z]\w+)\n")
IMPORTED_AS = re.compile(r" as (_*[A-Z]\w*)")
MAKES_MODULES = re.compile(r"sys\.modules(?:\[.*\] =|\.setdefault|\.update)|sys\.meta_path|patch\.dict|setitem\(sys")


def sets(texts: Texts, name: str, owners: Collection[str], *, on_anything: bool) -> bool:
    """Whether any code assigns the name from outside. `owners` are the names of what seems to lack it.

    An object goes by any name, so for its attributes, `on_anything` counts an assignment whatever it is made to.
    """
    word = re.escape(name)
    stored = re.compile(rf"\.{word}\b(?:[ \t]*(?::[^=\n]+)?=(?!=)|[,)\]][\w.,*)\] ]* = |:$| in )", re.MULTILINE)
    quoted = re.compile(rf"""{word}["'](?<=["']{word}["'])""")
    for text in texts.values():
        if not on_anything and name not in text:
            continue
        targets = _worked_out_on(text)
        if any(_may_be(target, owners, text, on_anything) for target in targets):
            return True
        if name not in text:
            continue
        for found in stored.finditer(text):
            line = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
            owner = re.split(r"[^\w)\]]", line)[-1]
            is_store = "=" in found[0] or re.search(r"\b(?:as|for) [\w., ]+$", line)
            if owner == "self" and _is_in_class(text, found.start()):
                continue
            if is_store and (on_anything or _may_be(owner, owners, text, False)):
                return True
        for found in quoted.finditer(text):
            call = SETS_BY_NAME.search(text, max(0, found.start() - 120), found.start())
            is_mock = call and call[1] in ("object", "monkeypatch.setattr")
            # A mock is undone after its test, and can add a name only when told to.
            if not call or call[2] == "self" or (is_mock and not ADDS.search(text, found.end(), found.end() + 200)):
                continue
            if on_anything or _may_be((call[2] or "").rpartition(".")[2], owners, text, False):
                return True
        if on_anything and (_attaches(text, name) if targets else f"\ndef {name}(self" in text):
            return True
    return False


def _worked_out_on(text: str) -> set[str]:
    """What the code sets attributes on under names that it works out."""
    found = WORKED_OUT.findall(text) if "setattr(" in text else []
    for each in UPDATED.finditer(text) if "__dict__" in text else ():
        found.append(re.split(r"[^\w]", text[max(0, each.start() - 60) : each.start()])[-1])
    return {each.rpartition(".")[2] for each in found} - {"self"}


def _may_be(variable: str, owners: Collection[str], text: str, is_object: bool) -> bool:
    if variable in owners or any(f"{owner} as {variable}" in text for owner in owners):
        return True
    # `request` may well be an HttpRequest.
    bare = variable.replace("_", "")
    return is_object and len(bare) > 3 and any(owner.lower().endswith(bare) for owner in owners)


def _is_in_class(text: str, at: int) -> bool:
    return text.rfind("\nclass ", 0, at) >= text.rfind("\ndef ", 0, at)


def _attaches(text: str, name: str) -> bool:
    """Whether the name stands where a setattr could get it from: beside it, in a table, or as a function's."""
    if not re.search(rf"""["']{re.escape(name)}["']|def {re.escape(name)}\(""", text):
        return False
    tree = parse(text)
    waiting: list[ast.stmt] = list(tree.body) if tree else []
    lines = text.split("\n")
    for node in waiting:
        own = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        if isinstance(node, ast.ClassDef):
            waiting += node.body
            if name in words_in(*node.decorator_list):
                return True
        elif name in own and (not isinstance(node, Function) or _worked_out_on(own)):
            if (
                name in words_in(*(node.body if isinstance(node, Function) else [node]))
                or f"    def {name}(" in own[9:]
            ):
                return True
        elif isinstance(node, Function) and node.name == name and not node.col_offset:
            return True
    return tree is None


class Heirs:
    """The subclasses in some code, found by name. Namesakes only make it more careful."""

    def __init__(self, texts: Texts) -> None:
        self._bodies: defaultdict[str, list[tuple[str, int, str]]] = defaultdict(list)
        self._bases: defaultdict[str, set[str]] = defaultdict(set)
        self._heirs: defaultdict[str, set[str]] = defaultdict(set)
        for text in (each for each in texts.values() if "class " in each):
            originals = dict(ALIAS.findall(text))
            for alias in IMPORTED_AS.finditer(text):
                originals[alias[1]] = re.split(r"\W", text[max(0, alias.start() - 80) : alias.start()])[-1]
            for found in CLASS.finditer(text):
                indent = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
                if indent.strip():
                    continue
                self._bodies[found[1]].append((text, found.end(), indent))
                written = re.findall(r"(\w+)(?![\w.])", re.sub(r"\[[^\]]*\]", "", found[2] or ""))
                for base in {*written, *(originals[each] for each in written if each in originals)}:
                    self._bases[found[1]].add(base)
                    self._heirs[base].add(found[1])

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

"""The subclasses in some code. They are listed by a quick look at its text, and then read where it matters."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from hearsay.code.model import Lack
from hearsay.code.python.syntax import Function, chain_of, own_statements, parse, string_of, walk

# Each pattern starts with fixed letters, which makes its search many times as fast.
CLASS = re.compile(r"class(?<![^ \t\n]class) (\w+)(?:\[[^\]]*\])?(?:\(((?:[^()]|\([^()]*\))*)\))?\s*:")
ALIAS = re.compile(r"\n(\w+) = (?:\w+\.)*([A-Z]\w+)\n")
IMPORTED_AS = re.compile(r" as (_*[A-Z]\w*)")
MAKES_ANY_NAME = re.compile(r"def __getattr|setattr\(self, \w|__dict__\.update")


class Subclasses:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts: defaultdict[str, list[str]] = defaultdict(list)  # of the files that define each class
        self._bases: defaultdict[str, set[str]] = defaultdict(set)
        self._children: defaultdict[str, set[str]] = defaultdict(set)
        for text in (text for text in texts.values() if "class " in text):
            originals = dict(ALIAS.findall(text)) | dict(_renamed_imports(text))
            for title, bases in CLASS.findall(text):
                self._texts[title].append(text)
                written = re.findall(r"(\w+)(?![\w.])", re.sub(r"\[[^\]]*\]", "", bases))
                for base in {*written, *(originals[name] for name in written if name in originals)}:
                    self._bases[title].add(base)
                    self._children[base].add(title)

    def of(self, classes: Collection[str], tops: Collection[str] = ()) -> set[str]:
        """`tops` are the modules of the library that has those classes, if this code is another's."""
        children = {
            child for title in classes for child in self._children.get(title, ()) if self._extends(child, title, tops)
        }
        return _closure(self._children, children)

    def define(self, lack: Lack, tops: Collection[str] = ()) -> bool:
        """Whether a subclass, or something that one mixes in, has the name."""
        subclasses = self.of(lack.extensible, tops)
        mixed_in = _closure(self._bases, subclasses) - set(lack.owners)
        return any(
            _defines(text, title, lack) for title in subclasses | mixed_in for text in self._texts.get(title, ())
        )

    def _extends(self, child: str, base: str, tops: Collection[str]) -> bool:
        """Where this code has a class of the base's name itself, the library's is meant only if it is imported."""
        if not tops or base not in self._texts:
            return True
        modules, title = "|".join(map(re.escape, tops)), re.escape(base)
        imported = re.compile(rf"from (?:{modules})\b[\w.]* import (?:\([^)]*|.*)\b{title}\b|[\w]\.{title}[,)\[]")
        return any(imported.search(text) for text in self._texts[child])


def _renamed_imports(text: str) -> Iterator[tuple[str, str]]:
    for found in IMPORTED_AS.finditer(text):
        yield found[1], re.split(r"\W", text[max(0, found.start() - 80) : found.start()])[-1]


def _defines(text: str, title: str, lack: Lack) -> bool:
    if lack.name not in text and not (lack.is_of_object and MAKES_ANY_NAME.search(text)):
        return False
    if (tree := parse(text)) is None:
        return True
    classes = (node for node in walk(tree) if isinstance(node, ast.ClassDef) and node.name == title)
    wanted = {lack.name, *(["", "__getattr__", "__getattribute__"] if lack.is_of_object else [])}
    return any(name in wanted for node in classes for name in _names_in(node))


def _names_in(node: ast.ClassDef) -> Iterator[str]:
    """An empty name is one that it works out."""
    for statement in own_statements(node.body):
        if isinstance(statement, Function | ast.ClassDef):
            yield statement.name
        else:
            yield from (
                inner.id
                for inner in walk(statement)
                if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store)
            )
    for inner in walk(node):
        if (
            isinstance(inner, ast.Attribute)
            and isinstance(inner.ctx, ast.Store)
            and chain_of(inner.value) in ("self", "cls")
        ):
            yield inner.attr
        elif isinstance(inner, ast.Call) and chain_of(inner.func) == "setattr" and inner.args[1:]:
            yield from [string_of(inner.args[1]) or ""] if chain_of(inner.args[0]) == "self" else []
        elif isinstance(inner, ast.Call) and chain_of(inner.func) == "self.__dict__.update":
            yield ""


def _closure(edges: Mapping[str, set[str]], start: set[str]) -> set[str]:
    reached, waiting = set(start), list(start)
    while waiting:
        new = edges.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached

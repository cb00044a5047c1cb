"""What some files add to a module or a class from outside. A quick look at the text picks the files to scan."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache

from hearsay.code import patches
from hearsay.code.linking import File, Linker
from hearsay.code.model import Lack
from hearsay.code.scans import Patch, Scan

SET_BY_A_CALL = re.compile(r"""setattr\(\s*(?!self\b)([\w.()]+),(?!\s*["']\w+["']\s*,)""")
SET_IN_ITS_DICT = re.compile(r"\.__dict__(?<!self\.__dict__)(?:\.update\(|\[\w+\] =)")


class Additions:
    """`file_at` gives None for a file that does not parse, which may then add anything that it seems to."""

    def __init__(self, texts: Mapping[str, str], file_at: Callable[[str], File | None], linker: Linker) -> None:
        self._texts, self._file_at, self._linker = texts, file_at, linker

    def assign(self, lack: Lack, tops: Collection[str]) -> bool:
        """Whether any of them sets the name on what lacks it. `tops` are that library's modules."""
        return any(
            patch is None or patches.supplies(patch, file, self._linker, lack, tops)
            for file, patch in self._patches_in(lambda text: _may_set(text, lack))
        )

    def make_module(self, module: str) -> bool:
        """Whether any of them puts it in sys.modules, or an entry that it works out while spelling a part of this."""
        parts = module.split(".")
        spelled = re.compile(rf"""["'.](?:{"|".join(map(re.escape, parts[1:] or parts))})["'.]""")

        def may_make_it(text: str) -> bool:
            return ("sys.modules" in text or "sys.meta_path." in text) and bool(spelled.search(text))

        made = (patch for _, patch in self._patches_in(may_make_it) if patch is None or patch.how == "module")
        return any(not patch or not patch.name or f"{module}.".startswith(f"{patch.name}.") for patch in made)

    def rebind(self, name: str) -> bool:
        """Whether a variable or an attribute of the project's may be given another value, or other elements."""
        lack = Lack(name, is_of_object=True)
        return any(
            patch is None or patch.name == name
            for _, patch in self._patches_in(
                lambda text: _may_set(text, lack) or f"{name}[" in text or f"{name}." in text
            )
        )

    def _patches_in(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[File, Patch | None]]:
        for path in [path for path, text in self._texts.items() if is_wanted(text)]:
            if file := self._file_at(path):
                yield from ((file, patch) for patch in file.scan.patches)
            else:
                yield File(path, Scan()), None


def _may_set(text: str, lack: Lack) -> bool:
    if lack.name in text and _spells_an_assignment(text, lack.name):
        return True
    variables = _given_worked_out_names(text)
    if variables and (_is_quoted(lack.name, text) or f"def {lack.name}(" in text):
        return True
    return any(_may_hold(variable, lack, text) for variable in variables)


def _spells_an_assignment(text: str, name: str) -> bool:
    """A method that assigns to its own `self` adds to its own class, and so not from outside."""
    word = re.escape(name)
    stored = rf"\.{word}\b(?:[ \t]*(?::[^=\n]+)?=(?!=)|[,)\]][\w.,*)\] ]* = |:$| in )"
    for store in re.finditer(stored, text, re.MULTILINE):
        if not text.endswith(" self", 0, store.start()) or not _is_in_a_method(text, store.start()):
            return True
    registered = rf"""(?:setattr|register\w*|accessor|add_to_class|object|patch)\([^)]*["'.]{word}["']"""
    return f"\ndef {name}(self" in text or (_is_quoted(name, text) and bool(re.search(registered, text)))


def _is_in_a_method(text: str, at: int) -> bool:
    """The last function before it is directly inside a top-level class."""
    function = text.rfind("def ", 0, at)
    is_indented_once = text.endswith(("\n    ", "\n    async "), 0, function)
    return is_indented_once and text.rfind("\nclass ", 0, at) > text.rfind("\ndef ", 0, at)


def _is_quoted(name: str, text: str) -> bool:
    return f'{name}"' in text or f"{name}'" in text


@lru_cache(maxsize=256)
def _given_worked_out_names(text: str) -> set[str]:
    """The variables on which it sets attributes whose names it does not spell there."""
    found = [*SET_BY_A_CALL.finditer(text)] if "setattr(" in text else []
    variables = {name for match in found for name in re.findall(r"\w+", match[1].replace(".__class__", ""))[-1:]}
    for match in SET_IN_ITS_DICT.finditer(text):
        variables.update(re.findall(r"\w+$", text[max(0, match.start() - 60) : match.start()]))
    return variables


def _may_hold(variable: str, lack: Lack, text: str) -> bool:
    """It is named after one of the owners, or some line gives it a value that may be one."""
    owners, word = lack.owners, re.escape(variable)
    if variable in owners or patches.may_be_named_after(variable, owners) or patches.spells_one_of(variable, owners):
        return True
    if not any(owner in text for owner in owners):
        return False
    if lack.is_of_object:
        return bool(re.search(rf"{word}(?: ?[=:][^=\n]| in )| as {word}\b", text))
    return any(_is_given(name, variable, text) for owner in set(owners) for name in _names_of(owner, text))


def _names_of(owner: str, text: str) -> Iterator[str]:
    """A module or a class reaches a variable by its own name, by another, or from the function that returns it."""
    yield owner
    for found in re.finditer(rf"{re.escape(owner)}(?: as (\w+)|$)", text, re.MULTILINE):
        line = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        if found[1]:
            yield found[1]
        elif assigned := re.fullmatch(r" *(\w+) = [\w.]*", line):
            yield assigned[1]
        elif re.fullmatch(r" *return [\w.]*", line):
            yield text[text.rfind("def ", 0, found.start()) + 4 :].partition("(")[0]


def _is_given(name: str, variable: str, text: str) -> bool:
    given = rf"{re.escape(variable)}(?: ?[=:]| in ).*\b{re.escape(name)}\b"
    return name == variable or bool(re.search(given, text))

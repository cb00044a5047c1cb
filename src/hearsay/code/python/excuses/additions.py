"""What some files add to a module or a class from outside. A quick look at the text picks the files to scan."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache

from hearsay.code import patches
from hearsay.code.flags import words_of
from hearsay.code.linking import File, Linker
from hearsay.code.model import Lack
from hearsay.code.scans import Patch, Scan

WORKED_OUT = re.compile(
    r"""setattr\(\s*(?!self\b)([\w.]+),(?!\s*["']\w+["']\s*,)|(?<!self)\.__dict__(?:\.update\(|\[\w+\] =)"""
)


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
    has_name, word = lack.name in text, re.escape(lack.name)
    if not has_name and "setattr(" not in text and "__dict__" not in text:
        return False
    is_quoted = f'{lack.name}"' in text or f"{lack.name}'" in text
    stored = rf"\.{word}\b(?:[ \t]*(?::[^=\n]+)?=(?!=)|[,)\]][\w.,*)\] ]* = |:$| in )"
    if (has_name and re.search(stored, text, re.MULTILINE)) or f"\ndef {lack.name}(self" in text:
        return True
    if is_quoted and re.search(
        rf"""(?:setattr|register\w*|accessor|add_to_class|object|patch)\([^)]*["'.]{word}["']""", text
    ):
        return True
    if ("setattr(" not in text and "__dict__" not in text) or not _works_names_out(text):
        return False
    return has_name or any(word in text for owner in lack.owners for word in (owner, *words_of(owner)[-1:]))


@lru_cache(maxsize=256)
def _works_names_out(text: str) -> bool:
    return bool(WORKED_OUT.search(text))

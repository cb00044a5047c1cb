"""Questions that take a search of a release's whole code. Each is asked once and remembered."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from hearsay.code.cores import HELPERS
from hearsay.code.linking import File, on_its_own
from hearsay.code.model import Lack
from hearsay.code.python.excuses.additions import Additions
from hearsay.code.python.excuses.subclasses import Subclasses
from hearsay.code.python.resolve.places import Place
from hearsay.code.python.resolve.suggestions import SPEAKS_OF_CHANGES
from hearsay.code.python.scan.program import scan_without_uses
from hearsay.code.python.surface.distribution import COMPILED, Distribution
from hearsay.code.scans import Scan
from hearsay.model.symbols import PYTHON

# Cython may compress a module's names. Each of its ways leaves one of these messages.
COMPRESSED = (b"CYTHON_COMPRESS_STRINGS", b"string data decompression")
# A string from which a name is put together, and the places in it that are filled in.
TEMPLATE = re.compile(r"""["']\w*(?:(?:%s|\{[\w.]*\})\w*)+["']|["']\w+_["'] \+|\+ ["']_\w+["']""")
BLANK = re.compile(r"""%s|\{[\w.]*\}|["'] \+|\+ ["']""")


def makes_module(release: Distribution, module: str) -> bool:
    def search() -> bool:
        return _additions_in(release).make_module(module)

    return bool(release.recalled(f"makes {module}", bool, search))


def has_function(release: Distribution, name: str) -> bool:
    return any(f"def {name}(" in text for text in release.files.texts().values())


def may_generate(release: Distribution, name: str) -> bool:
    """Whether its code has the word, or a template such as "get_%s_display" that gives it."""

    def search() -> bool:
        texts = release.files.texts().values()
        templates = {template for text in texts for template in TEMPLATE.findall(text)}
        patterns = [
            BLANK.sub(".+", template.strip("\"'")) for template in templates if BLANK.sub("", template).strip("\"'_")
        ]
        return any(name in text for text in texts) or any(re.fullmatch(pattern, name) for pattern in patterns)

    return release.name != PYTHON and bool(release.recalled(f"generates {name}", bool, search))


def is_spelled(stub: Place, name: str) -> bool:
    """Whether the name stands as a string in what the stub describes."""
    release, word = stub.release, name.encode() + b"\0"

    def search() -> bool:
        if compiled := [path for path in release.layout.modules[stub.module] if path.endswith(COMPILED)]:
            binaries = map(release.files.binary, compiled)
            return any(sign in binary for binary in binaries for sign in (word, *COMPRESSED))
        # A table of names that are gone spells them too.
        texts = [text for path, text in release.files.texts().items() if not SPEAKS_OF_CHANGES.search(path)]
        if any(f'"{name}"' in text or f"'{name}'" in text for text in texts):
            return True
        return any(word in release.files.binary(path) for path in release.compiled)

    return bool(release.recalled(f"spelled {stub.module} {name}", bool, search))


def is_assigned(lack: Lack, releases: Sequence[Distribution], neighbours: Sequence[Distribution]) -> bool:
    """`releases` hold the owner and its bases."""

    def search(release: Distribution, words: Sequence[str]) -> bool:
        return _additions_in(release, words).assign(lack, words or [*release.tops, ""])

    return any(
        release.recalled(f"assigns {lack} {words}", bool, partial(search, release, words))
        for release, words in _searched(lack, releases, neighbours)
        if release.name != PYTHON
    )


def is_in_a_subclass(lack: Lack, releases: Sequence[Distribution], neighbours: Sequence[Distribution]) -> bool:
    def search(release: Distribution, words: Sequence[str], classes: Collection[str]) -> tuple[bool, list[str]]:
        subclasses = Subclasses(_texts_with(words, release))
        return subclasses.define(replace(lack, extensible=tuple(classes)), words), sorted(subclasses.of(classes, words))

    classes = set(lack.extensible)
    for release, words in _searched(lack, releases, neighbours):
        question = f"subclasses {lack} {words} {sorted(classes)}"
        has_it, subclasses = release.recalled(
            question, tuple[bool, list[str]], partial(search, release, words, classes)
        )
        if has_it:
            return True
        classes = classes | set(subclasses)  # a neighbour may extend one of these
    return False


def is_replaced(owner: Place, neighbours: Sequence[Distribution]) -> bool:
    """Whether one of them puts a class of its own in this one's place, as caches and tracers do."""
    lack = Lack(owner.title, tuple(owner.module.split(".")))

    def search(release: Distribution) -> bool:
        return _additions_in(release, [owner.title]).assign(lack, lack.owners[:1])

    question = f"replaces {owner.module} {owner.title}"
    return any(release.recalled(question, bool, partial(search, release)) for release in neighbours)


def _searched(
    lack: Lack, releases: Sequence[Distribution], neighbours: Sequence[Distribution]
) -> list[tuple[Distribution, list[str]]]:
    """Each release, and words of which a file must hold one. A neighbour's files must name the library."""
    tops = sorted(top for release in releases if release.name != PYTHON for top in release.tops) or list(lack.owners)
    return [(release, [] if release in releases else tops) for release in dict.fromkeys([*releases, *neighbours])]


def _additions_in(release: Distribution, words: Sequence[str] = ()) -> Additions:
    def scanned(path: str) -> Scan | None:
        return HELPERS.on_any_core(scan_without_uses, release.files.text(path))

    def file_at(path: str) -> File | None:
        kept: Scan | None = release.recalled(f"scan {path}", Scan | None, partial(scanned, path))
        return File(path, kept) if kept else None

    return Additions(_texts_with(words, release), file_at, on_its_own())


def _texts_with(words: Sequence[str], release: Distribution) -> Mapping[str, str]:
    texts = release.files.texts()
    return {path: text for path, text in texts.items() if any(word in text for word in words)} if words else texts

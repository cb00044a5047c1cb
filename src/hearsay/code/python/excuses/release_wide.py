"""Questions that take a search of a release's whole text. Each is asked once and remembered."""

import re
from collections.abc import Collection, Sequence
from functools import partial

from hearsay.code.python.excuses import elsewhere
from hearsay.code.python.resolve.places import Place
from hearsay.code.python.surface.distribution import Distribution
from hearsay.model.symbols import PYTHON
from hearsay.model.text import shorten

COMPILED = (".so", ".pyd")
SPEAKS_OF_CHANGES = re.compile(r"deprecat|expired|migrat|removed")


def makes_module(release: Distribution, module: str) -> bool:
    return bool(
        release.recalled(f"makes {module}", bool, lambda: elsewhere.makes_module(release.files.texts(), module))
    )


def is_spelled(place: Place, name: str) -> bool:
    """Whether the name stands as a string in what the stub at `place` describes."""
    release = place.release
    own = [path for path in release.layout.modules[place.module] if path.endswith(COMPILED)]

    def search() -> bool:
        if own:
            return any(_may_spell(release.files.binary(path), name) for path in own)
        # A table of names that are gone spells them too.
        texts = {path: text for path, text in release.files.texts().items() if not SPEAKS_OF_CHANGES.search(path)}
        every = (path for paths in release.layout.modules.values() for path in paths if path.endswith(COMPILED))
        return elsewhere.spells(texts, name) or any(
            name.encode() + b"\0" in release.files.binary(path) for path in every
        )

    return bool(release.recalled(f"spelled {place.module} {name}", bool, search))


# Cython may compress a module's names. Each of its ways leaves one of these messages.
COMPRESSED = (b"CYTHON_COMPRESS_STRINGS", b"string data decompression")


def _may_spell(binary: bytes, name: str) -> bool:
    return name.encode() + b"\0" in binary or any(sign in binary for sign in COMPRESSED)


def is_supplied(
    own: Sequence[Distribution],
    others: Sequence[Distribution],
    name: str,
    lineage: Sequence[str],
    inexact: Sequence[str],
    *,
    is_attribute: bool,
) -> bool:
    """Whether it is set from outside, or defined by a subclass of one of the `inexact` classes."""
    tops = sorted(top for each in own if each.name != PYTHON for top in each.tops) or list(lineage)
    classes = set(inexact)
    for release in dict.fromkeys([*own, *others]):
        mentioning = () if release in own else tops
        search = partial(_supplies, release, mentioning, name, lineage, classes, is_attribute)
        question = f"supplies {name} {is_attribute} {mentioning} {lineage} {sorted(classes)}"
        supplies, heirs = release.recalled(question, tuple[bool, list[str]], search)
        if supplies:
            return True
        classes = classes | set(heirs)
    return False


def _supplies(
    release: Distribution,
    mentioning: Sequence[str],
    name: str,
    lineage: Sequence[str],
    classes: Collection[str],
    is_attribute: bool,
) -> tuple[bool, list[str]]:
    texts = release.files.texts()
    if mentioning:
        texts = {path: text for path, text in texts.items() if any(word in text for word in mentioning)}
    if release.name != PYTHON and elsewhere.sets(texts, name, lineage, on_anything=is_attribute):
        return True, []
    heirs = elsewhere.Heirs(texts if classes else {})
    return heirs.supply(classes, lineage, name, may_make_it=is_attribute), sorted(heirs.of(classes))


def is_replaced(owner: Place, others: Sequence[Distribution]) -> bool:
    """Whether one of them puts a class of its own in this one's place, as caches and tracers do."""
    modules, name = "|".join(map(re.escape, owner.module.split("."))), re.escape(owner.title)
    assigns = re.compile(rf"""\b(?:{modules})(?:\.{name} =(?!=)|, ["']{name}["'],)""")

    def search(release: Distribution) -> bool:
        return any(owner.title in text and assigns.search(text) for text in release.files.texts().values())

    question = f"replaces {owner.module} {owner.title}"
    return any(each.recalled(question, bool, partial(search, each)) for each in others)


def advice(place: Place, name: str) -> str:
    def search() -> str:
        texts = place.release.files.texts()
        near = {path: text for path, text in texts.items() if path == place.file.path or SPEAKS_OF_CHANGES.search(path)}
        return shorten(elsewhere.advice(near, name), 300)

    return str(place.release.recalled(f"advice {place.module} {name}", str, search))

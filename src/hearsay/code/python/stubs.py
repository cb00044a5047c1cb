"""What a stub may leave out though the code has it."""

import re
from collections.abc import Sequence

from hearsay.code.python import typeshed
from hearsay.code.python.places import Place
from hearsay.code.python.resolve import GENERAL_MODULES

PLATFORM_MODULES = ("os", "socket", "signal", "errno", "termios", "fcntl", "resource", "select", "mmap", "locale")


def may_omit(place: Place, name: str, *, is_older: bool) -> bool:
    """`is_older` says that the project's Python is older than the stubs describe."""
    if name.startswith("_"):
        return True
    if not place.is_standard:
        return False
    if declared := (place.definition or place.file).members.get(name):  # for other versions of Python
        return is_older and not all(each.since for each in declared)
    return is_older or is_undocumented(place, name)


def is_undocumented(place: Place, name: str) -> bool:
    if place.module in GENERAL_MODULES and place.definition:
        return False
    # Modules are attributes of those that import them, and constants differ from one platform to the next.
    if not place.definition and (typeshed.lifetime(name) or (name.isupper() and place.module in PLATFORM_MODULES)):
        return True
    word = re.escape(name)
    defined = rf"(?:def|class|as) {word}\b|import [^\n]*\b{word}\b|[\"']{word}[\"']"
    assigned = rf"\b{word}\s*(?:=[^=]|[,)]\s*(?:\n|\w+[,)]|=))"
    return bool(re.search(f"{defined}|{assigned}", typeshed.own_source(place.module)))


def may_omit_keyword(function: Place, keyword: str, *, is_older: bool) -> bool:
    scope = function.owner.definition if function.owner and function.owner.definition else function.file
    versions = scope.members.get(function.title, [])
    is_newer = any(each.since and keyword in (p.name for p in each.parameters) for each in versions)
    return keyword.startswith("_") or (function.is_standard and is_older and not is_newer)


def is_optional(function: Place, missing: Sequence[str]) -> bool:
    """A stub may ask for what should be given, though the code can do without."""
    source = typeshed.own_source(function.module)
    return bool(missing) and all(re.search(rf"def {function.title}\([^)]*\b{name}=", source) for name in missing)

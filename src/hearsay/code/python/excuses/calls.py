"""Why a call that does not fit its function's signature may still work."""

from collections.abc import Iterator

from hearsay.code.model import Lack
from hearsay.code.python.excuses import release_wide, stubs
from hearsay.code.python.resolve.absences import BadCall


def decorated(absence: BadCall) -> bool:
    return absence.doubt == "decorated"


def left_out_of_a_stub(absence: BadCall) -> bool:
    function, is_older = absence.function, absence.setting.is_older
    if not function.is_stub:
        return False
    if absence.use.keyword:
        return stubs.may_omit_keyword(function, absence.use.keyword, is_older=is_older)
    return is_older or not function.is_standard or stubs.is_optional(function, absence.missing)


def spelled_behind_a_stub(absence: BadCall) -> bool:
    function, keyword = absence.function, absence.use.keyword
    return (
        bool(keyword) and function.is_stub and not function.is_standard and release_wide.is_spelled(function, keyword)
    )


def set_elsewhere(absence: BadCall) -> bool:
    return any(release_wide.is_assigned(lack, absence.releases, absence.neighbours) for lack in _replacements(absence))


def in_a_subclass(absence: BadCall) -> bool:
    lacks = _replacements(absence) if absence.inexact else ()
    return any(release_wide.is_in_a_subclass(lack, absence.releases, absence.neighbours) for lack in lacks)


def class_replaced(absence: BadCall) -> bool:
    owner = absence.function.owner
    if not owner or absence.function.title.startswith("__"):
        return False
    neighbours = absence.setting.neighbours(owner.release, with_dependents=not owner.is_standard)
    return release_wide.is_replaced(owner, neighbours)


def refused_only_if_set(absence: BadCall) -> bool:
    return absence.needs_a_value and not absence.use.is_set


def _replacements(absence: BadCall) -> Iterator[Lack]:
    """The call would work if other code put another function under one of these names."""
    for name in absence.function_names:
        if not name.startswith("__"):
            yield Lack(name, absence.broken.lack.owners, is_called=True, extensible=tuple(absence.inexact))

"""A change of one package's release, and what was found out about it."""

from typing import Literal

from msgspec import Struct


class Request(Struct, frozen=True):
    """Upgrades that nobody has made yet. With no names, `to` goes for every direct dependency."""

    names: tuple[str, ...] = ()  # each with or without ==VERSION
    to: Literal["newest", "latest", "lowest"] = "newest"  # the last two stay within the declared ranges


class Upgrade(Struct, frozen=True, kw_only=True):
    """One row of the report's table."""

    ecosystem: str
    package: str
    old: str | None  # None for a pin that is added
    new: str
    is_direct: bool = True
    is_checked: bool = True  # else the time ran out first, or a source failed
    uses_checked: int = 0
    uses_held: int = 0
    breaks: int = 0
    warnings: int = 0
    # Of the releases from the old one to the new, the nearest to the new in which no break was found.
    clear: str | None = None
    why_unchecked: str | None = None  # where there is no such release to name

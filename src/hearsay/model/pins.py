"""Which release a name means in one part of a project."""

from typing import Literal

from msgspec import Struct


class Pin(Struct, frozen=True, kw_only=True):
    ecosystem: str
    name: str  # on the registry; the project may import it under an alias
    # Several where a lock forks by platform, or two files disagree. None where only a range is known.
    versions: tuple[str, ...] = ()
    range: str | None = None
    basis: Literal["lock", "pin", "range", "text", "guess"] = "range"
    file: str = ""
    is_direct: bool = True
    is_private: bool = False
    may_be_private: bool = False  # another index may serve it, with releases that the public one lacks
    needs: tuple[str, ...] | None = None  # its dependencies' names, where the lock lists them

    @property
    def version(self) -> str | None:
        return self.versions[0] if len(self.versions) == 1 else None


class Runtime(Struct, frozen=True):
    """The Python or Node that a workspace runs on."""

    lowest: str | None = None
    allows_newer: bool = True


class Workspace(Struct, frozen=True, kw_only=True):
    ecosystem: str
    folder: str | None = None  # None for a file that no manifest stands above
    pins: dict[str, Pin] = {}  # by canonical name, as the workspace's own code sees them
    nested: dict[str, tuple[str, ...]] = {}  # every locked version, also those that only other packages see
    runtime: Runtime = Runtime()

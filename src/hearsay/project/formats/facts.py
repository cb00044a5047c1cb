"""What one manifest or lock file says."""

from urllib.parse import urlsplit

from msgspec import Struct

LOCAL = "local"  # a path, a workspace or git


class Declared(Struct, frozen=True, array_like=True):
    name: str
    wanted: str | None = None  # a version or a range
    is_exact: bool = False
    is_local: bool = False
    alias: str | None = None
    only_constrains: bool = False


class Locked(Struct, frozen=True, array_like=True):
    name: str
    version: str | None
    host: str = ""  # of its registry, or LOCAL
    needs: tuple[str, ...] | None = None
    # The folder, from the lock's own, in and below which the name means this entry. None if only packages see it.
    seen_from: str | None = ""
    alias: str | None = None


class Facts(Struct, frozen=True, kw_only=True):
    ecosystem: str
    own_name: str | None = None
    declared: tuple[Declared, ...] = ()
    locked: tuple[Locked, ...] = ()
    members: tuple[str, ...] | None = None  # the folders that a lock covers, where it says
    includes: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    catalogs: dict[str, dict[str, str]] = {}
    scopes: dict[str, str] = {}  # an npm scope, and its registry's host
    runtime_range: str | None = None
    runtime_version: str | None = None


def host_of(url: str) -> str:
    """Only the host is kept, since a URL may hold a password."""
    return url and ((urlsplit(url).hostname or LOCAL) if url.startswith("http") else LOCAL)

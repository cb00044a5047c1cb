"""What one manifest or lock file says."""

from urllib.parse import urlsplit

from msgspec import Struct

LOCAL = "local"  # a path, a workspace or git
DEVELOPMENT, PEER, OPTIONAL = "(development)", "(peer)", "(optional)"  # the groups that are not an extra's
PUBLIC_REGISTRIES = ("pypi", "pythonhosted", "npmjs", "yarnpkg")  # as their domains are named


class Declared(Struct, frozen=True, array_like=True):
    name: str
    wanted: str | None = None  # a version or a range
    is_exact: bool = False
    is_local: bool = False
    alias: str | None = None
    only_constrains: bool = False
    group: str = ""  # empty for what every install has
    marker: str = ""
    extras: tuple[str, ...] = ()


class Locked(Struct, frozen=True, array_like=True):
    name: str
    version: str | None
    host: str = ""  # of its registry, or LOCAL
    needs: tuple[str, ...] | None = None
    # The folder, from the lock's own, in and below which the name means this entry. None if only packages see it.
    seen_from: str | None = ""
    alias: str | None = None
    answers: str | None = None  # the range that it was locked for, where the lock says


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
    overrides: tuple[Declared, ...] = ()
    sources: dict[str, str] = {}  # a package that is tied to one host
    indexes: tuple[str, ...] = ()  # the hosts that any package may come from
    is_published: bool = False  # others install it, and so get none of its locks or groups
    is_whole: bool = False  # it lists all that an install gets, none of it worked out or from a path
    extras: tuple[str, ...] = ()
    entry_points: tuple[str, ...] = ()  # the files, or Python's modules, that its users load
    runtime_range: str | None = None
    runtime_version: str | None = None


def is_public(host: str) -> bool:
    return host.endswith((".org", ".com")) and host.split(".")[-2] in PUBLIC_REGISTRIES and not host.startswith("test.")


def host_of(url: str) -> str:
    """Only the host is kept, since a URL may hold a password."""
    return url and ((urlsplit(url).hostname or LOCAL) if url.startswith("http") else LOCAL)

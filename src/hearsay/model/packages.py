"""What a registry says about a package. A field that is None is unknown, which is not the same as empty."""

from msgspec import Struct


class Release(Struct, frozen=True, array_like=True):
    version: str
    date: str | None = None
    # Each holds the registry's message, which may be empty.
    yanked: str | None = None
    deprecated: str | None = None


class Package(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    url: str
    releases: tuple[Release, ...]  # oldest version first
    latest: str | None = None
    created: str | None = None
    links: dict[str, str] = {}
    inactive: str | None = None  # the classifier that says so
    placeholder: bool = False
    removed: tuple[str, ...] = ()  # versions that were published and taken down
    tells_yanks: bool = False  # mirrors may drop the field
    complete: bool = True  # whether a version that is not listed does not exist

    @property
    def versions(self) -> list[str]:
        return [release.version for release in self.releases]

    def release(self, version: str) -> Release:
        return next(release for release in self.releases if release.version == version)


class Dependency(Struct, frozen=True, array_like=True):
    name: str
    range: str
    optional: bool
    quote: str


class Deprecation(Struct, frozen=True):
    deprecated: bool
    url: str
    quote: str


class Archive(Struct, frozen=True):
    url: str
    filename: str
    digest: str | None = None  # "sha256:hex"


class Manifest(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One release's own metadata."""

    url: str
    licenses: tuple[tuple[str, str], ...] = ()  # field and value, the most exact first
    runtime_range: str | None = None
    runtime_field: str = ""
    runtime_versions: tuple[str, ...] = ()  # those that it lists as tested
    dependencies: tuple[Dependency, ...] | None = None
    extras: tuple[str, ...] | None = None
    lists_extras: bool = False  # else they are known only from the dependencies, and an empty one is missed
    archive: Archive | None = None
    commands: tuple[str, ...] | None = None  # those that it installs, where the registry tells


MALWARE = "has a malware record"
PLACEHOLDER = "is only npm's security placeholder; the package of that name was removed"


def is_danger(warning: str) -> bool:
    return MALWARE in warning or PLACEHOLDER in warning

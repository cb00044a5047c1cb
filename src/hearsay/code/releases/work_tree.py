"""A project's own package, read as a release is."""

import hashlib
from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

VERSION = "0"  # it has none yet


class OwnPackage(Struct, frozen=True, eq=False, dict=True):
    name: str
    sources: Mapping[str, str]  # by the path that each would have in an archive
    paths: Mapping[str, str]  # from that path to the project's, of the other files too
    is_built: bool = True  # else a build adds modules to it

    @cached_property
    def digest(self) -> str:
        described = repr((sorted(self.sources.items()), sorted(self.paths), self.is_built))
        return hashlib.sha256(described.encode(errors="replace")).hexdigest()

    def text(self, path: str) -> str:
        return self.sources.get(path, "\0")

    def texts(self) -> Mapping[str, str]:
        return self.sources

    def binary(self, path: str) -> bytes:
        return self.text(path).encode(errors="replace")

    def typings(self) -> Mapping[str, str]:
        return {path: text for path, text in self.sources.items() if ".d." in path}

    def code(self) -> Mapping[str, str]:
        return {path: text for path, text in self.sources.items() if path.endswith(("js", ".json"))}

"""MDN's compatibility data, from its package on npm."""

from typing import Any

import msgspec

from hearsay.model.errors import SourceError
from hearsay.model.packages import Package
from hearsay.sources.packages.archives import Read, download
from hearsay.sources.packages.registries import npm
from hearsay.store.lookup import FOREVER, Lookup

PACKAGE = "@mdn/browser-compat-data"
Members = dict[str, list[str]]


class _Data(msgspec.Struct):
    javascript: dict[str, Any]


async def builtins(lookup: Lookup, package: Package, version: str) -> tuple[str, Members]:
    """The archive's URL, and the members of each of JavaScript's built-in objects."""
    index = npm.index_for(lookup, package.name)

    async def ask() -> tuple[str, Members]:
        manifest = await npm.manifest(lookup, package, version)
        if not manifest or not manifest.archive:
            raise SourceError("MDN's compatibility data is not on the registry.", "no_source")
        return manifest.archive.url, await download(lookup, index, manifest.archive, _members)

    kind = tuple[str, Members]
    return await lookup.fact(index.service, f"builtins {version}", kind, ask, lasts=FOREVER, exported=False)


def _members(read: Read) -> Members:
    files = [msgspec.json.decode(data, type=_Data) for _, data in read(lambda path: path == "package/data.json")]
    members = {name: list(features) for file in files for name, features in file.javascript["builtins"].items()}
    return members | {"Uint8Array": members.get("Uint8Array", []) + members.get("TypedArray", [])}

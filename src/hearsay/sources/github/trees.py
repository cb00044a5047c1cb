"""A repository's files at one commit, through GitHub's API, so that no checkout is needed."""

import base64
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Any
from urllib.parse import quote

import msgspec

from hearsay.model.errors import SourceError
from hearsay.net.concurrency import together, wait_for
from hearsay.net.request import MB
from hearsay.sources import github
from hearsay.sources.packages.unpacking import members
from hearsay.store.lookup import Lookup

MAX_BLOBS = 60  # at once. More come from the archive, which is one request
MAX_FILE_BYTES = 30 * MB
MAX_ARCHIVE_BYTES = 100 * MB
LINK = "120000"


class GitHubTree:
    """Its methods wait for the network, so they must be called from a thread."""

    def __init__(self, lookup: Lookup, repository: str, commit: str, blobs: dict[str, str]) -> None:
        self._lookup, self._repository, self._commit, self._blobs = lookup, repository, commit, blobs
        self._read: dict[str, bytes | None] = {}

    @classmethod
    async def at(cls, lookup: Lookup, repository: str, commit: str) -> "GitHubTree":
        def listed(tree: Any) -> dict[str, str]:
            if tree.get("truncated"):
                raise SourceError("The repository has more files than GitHub lists at once.", "budget")
            files = (each for each in tree["tree"] if each["type"] == "blob" and each.get("mode") != LINK)
            return {each["path"]: each["sha"] for each in files if each.get("size", 0) <= MAX_FILE_BYTES}

        path = f"repos/{repository}/git/trees/{quote(commit, safe='')}?recursive=1"
        return cls(lookup, repository, commit, await github.call(lookup, path, listed))

    @property
    def paths(self) -> Collection[str]:
        return self._blobs

    def has(self, path: str) -> bool:
        return path in self._blobs

    def read(self, path: str) -> bytes | None:
        return next(self.read_all([path]))

    def read_all(self, paths: Sequence[str]) -> Iterator[bytes | None]:
        if any(self.has(path) and path not in self._read for path in paths):
            wait_for(self.fetch(paths))
        return map(self._read.get, paths)

    async def fetch(self, paths: Sequence[str]) -> None:
        missing = [path for path in paths if self.has(path) and path not in self._read]
        if len(missing) > MAX_BLOBS:
            self._read |= await self._from_archive(set(missing))
            missing = [path for path in missing if path not in self._read][:MAX_BLOBS]  # marked export-ignore
        self._read |= zip(missing, await together(map(self._blob, missing)), strict=True)

    async def _blob(self, path: str) -> bytes:
        address = f"repos/{self._repository}/git/blobs/{quote(self._blobs[path], safe='')}"
        call = partial(github.call, self._lookup, address, max_bytes=2 * MAX_FILE_BYTES)
        return await call(lambda blob: base64.b64decode(blob["content"]))

    async def _from_archive(self, wanted: set[str]) -> dict[str, bytes]:
        address = f"repos/{self._repository}/tarball/{quote(self._commit, safe='')}"
        request = msgspec.structs.replace(
            github.request(self._lookup, address), accept=(200,), max_bytes=MAX_ARCHIVE_BYTES
        )
        data = await self._lookup.fetch(github.service(self._lookup), request, lambda answer: answer.body)
        found = members(data, lambda path: path.partition("/")[2] in wanted)
        return {path.partition("/")[2]: content for path, content in found}

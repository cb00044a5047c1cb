"""Downloads a release's archive and checks it against the registry's hash."""

import hashlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from hearsay.model.packages import Archive
from hearsay.net.concurrency import parse_in_thread
from hearsay.net.request import Response
from hearsay.sources.packages.indexes import Index
from hearsay.store.lookup import Lookup

T = TypeVar("T")
Read = Callable[[Callable[[str], bool]], Iterator[tuple[str, bytes]]]  # from the paths that are wanted to their files


async def download(lookup: Lookup, index: Index, archive: Archive, use: Callable[[Read], T]) -> T:
    from hearsay.sources.packages.unpacking import members

    data = await downloaded(lookup, index, archive)
    return await parse_in_thread(lambda: use(partial(members, data)))


async def downloaded(lookup: Lookup, index: Index, archive: Archive) -> bytes:
    def verified(response: Response) -> bytes:
        algorithm, _, expected = (archive.digest or "").partition(":")
        if expected and hashlib.new(algorithm, response.body).hexdigest() != expected.lower():
            raise ValueError("the hash differs from the registry's")
        if not response.body.startswith((b"PK", b"\x1f\x8b")):
            raise ValueError("not an archive")
        return response.body

    lookup.budgets.spend_download()
    request = index.request(archive.url, accept="*/*", megabytes=lookup.settings.max_download_mb)
    request = replace(request, accept=(200,), patience=40)
    return await lookup.fetch(index.service, request, verified)


async def part_of(lookup: Lookup, index: Index, archive: Archive, first: int, last: int) -> Response:
    """A range of its bytes, or all of them from a server that does not do ranges."""
    request = index.request(archive.url, accept="*/*", megabytes=lookup.settings.max_download_mb)
    headers = {**request.headers, "Range": f"bytes={first}-{last}", "Accept-Encoding": "identity"}
    return await lookup.fetch(
        index.service, replace(request, headers=headers, accept=(200, 206)), lambda answer: answer
    )

"""Reads parts of a wheel through HTTP ranges, for one that is large and of which little is needed."""

import io
import re
from collections.abc import Callable

from hearsay.model.errors import SourceError
from hearsay.net.request import MB, Response

BLOCK = 256 * 1024
MAX_BYTES = 100 * MB
Fetch = Callable[[int, int], Response]  # the first and last byte


class RemoteFile(io.RawIOBase):
    """A server that ignores ranges sends the whole file, which serves as well."""

    def __init__(self, fetch: Fetch) -> None:
        self._fetch, self._at = fetch, 0
        self._blocks: dict[int, bytes] = {}
        first = fetch(0, 0)
        total = re.fullmatch(r"bytes \d+-\d+/(\d+)", first.headers.get("content-range", ""))
        self._whole = None if total else first.body
        self._size = int(total[1]) if total else len(first.body)

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._at

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(0, offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._at, io.SEEK_END: self._size}[whence])
        return self._at

    def read(self, size: int = -1) -> bytes:
        start, end = self._at, self._size if size < 0 else min(self._size, self._at + size)
        self._at = max(start, end)
        if self._whole is not None or end <= start:
            return (self._whole or b"")[start:end]
        needed = range(start // BLOCK, (end - 1) // BLOCK + 1)
        if missing := [number for number in needed if number not in self._blocks]:
            self._load(range(missing[0], missing[-1] + 1))
        return b"".join(self._blocks[number] for number in needed)[start % BLOCK :][: end - start]

    def _load(self, blocks: range) -> None:
        if (len(self._blocks) + len(blocks)) * BLOCK > MAX_BYTES:
            raise SourceError("The published archive is too large to read.", "inconclusive")
        first, last = blocks.start * BLOCK, min(blocks.stop * BLOCK, self._size) - 1
        data = self._fetch(first, last).body
        if len(data) != last - first + 1:
            raise SourceError("The registry sent another part of an archive than was asked for.")
        self._blocks |= {number: data[index * BLOCK : (index + 1) * BLOCK] for index, number in enumerate(blocks)}

"""Reads chosen members of a wheel, sdist or npm tarball in memory, within limits."""

import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from hearsay.model.errors import SourceError, TooLargeError

MB = 1024 * 1024
MAX_MEMBERS = 60_000
MAX_MEMBER_BYTES = 40 * MB
MAX_READ_BYTES = 200 * MB
MAX_UNPACKED_BYTES = 600 * MB  # a tarball has to be unpacked even to skip a member
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others have no bound on a single read

Wanted = Callable[[str], bool]
Members = Iterator[tuple[str, bytes]]
Streams = Iterator[tuple[str, IO[bytes]]]


def members(data: bytes, wanted: Wanted) -> Members:
    """Each wanted file with its path. `wanted` sees every file's path. No path is ever opened on disk."""
    read = 0
    with unpacking():
        for path, file in streams(data, wanted):
            content = file.read(MAX_MEMBER_BYTES + 1)
            read += len(content)
            _require(read <= MAX_READ_BYTES and len(content) <= MAX_MEMBER_BYTES)
            yield path, content


def streams(data: bytes, wanted: Wanted) -> Streams:
    """The same as open files, each good until the next is asked for. Read them inside `unpacking()`."""
    return _zip(data, wanted) if data.startswith(b"PK") else _tar(data, wanted)


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise SourceError("The published archive cannot be read.", "inconclusive") from None


def _zip(data: bytes, wanted: Wanted) -> Streams:
    _require(data.count(b"PK\x01\x02") <= MAX_MEMBERS)
    unpacked = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for entry in archive.infolist():
            if not entry.is_dir() and wanted(entry.filename):
                unpacked += entry.file_size
                _require(unpacked <= MAX_UNPACKED_BYTES and entry.compress_type in BOUNDED_METHODS)
                with archive.open(entry) as file:
                    yield entry.filename, file


def zip_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    _require(entry.compress_type in BOUNDED_METHODS and entry.file_size <= MAX_MEMBER_BYTES)
    with archive.open(entry) as file:
        return file.read(MAX_MEMBER_BYTES + 1)


class _CappedGzip(io.RawIOBase):
    """Caps what tarfile reads, long names and other headers included."""

    def __init__(self, data: bytes) -> None:
        import gzip

        self._file = gzip.GzipFile(fileobj=io.BytesIO(data))
        self.allowed = 0

    def read(self, size: int = -1) -> bytes:
        _require(self._file.tell() + size <= min(self.allowed, MAX_UNPACKED_BYTES))
        return self._file.read(size)


def _tar(data: bytes, wanted: Wanted) -> Streams:
    stream = _CappedGzip(data)
    stream.allowed = MB
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for count, entry in enumerate(archive):
            end = entry.offset_data + entry.size
            _require(count < MAX_MEMBERS and end <= MAX_UNPACKED_BYTES)
            stream.allowed = end + MB
            if entry.isfile() and wanted(entry.name) and (file := archive.extractfile(entry)):
                yield entry.name, file


def _require(within_limits: bool) -> None:
    if not within_limits:
        raise TooLargeError("The published archive is too large to read.", "inconclusive")

"""Reads chosen members of a wheel, sdist or npm tarball in memory, within limits."""

import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator

from hearsay.model.errors import SourceError, TooLargeError

MB = 1024 * 1024
MAX_MEMBERS = 60_000
MAX_MEMBER_BYTES = 40 * MB
MAX_READ_BYTES = 200 * MB
MAX_UNPACKED_BYTES = 600 * MB  # a tarball has to be unpacked even to skip a member

Wanted = Callable[[str], bool]
Members = Iterator[tuple[str, bytes]]


def members(data: bytes, wanted: Wanted) -> Members:
    """Each wanted file with its path. `wanted` sees every file's path. No path is ever opened on disk."""
    read = 0
    try:
        for path, content in _zip(data, wanted) if data.startswith(b"PK") else _tar(data, wanted):
            read += len(content)
            _require(read <= MAX_READ_BYTES and len(content) <= MAX_MEMBER_BYTES)
            yield path, content
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise SourceError("The published archive cannot be read.", "inconclusive") from None


def _zip(data: bytes, wanted: Wanted) -> Members:
    _require(data.count(b"PK\x01\x02") <= MAX_MEMBERS)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for entry in archive.infolist():
            if not entry.is_dir() and wanted(entry.filename):
                yield entry.filename, zip_member(archive, entry)


def zip_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # The other methods are unpacked with no bound on a single read.
    _require(entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    _require(entry.file_size <= MAX_MEMBER_BYTES)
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


def _tar(data: bytes, wanted: Wanted) -> Members:
    stream = _CappedGzip(data)
    stream.allowed = MB
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for count, entry in enumerate(archive):
            end = entry.offset_data + entry.size
            _require(count < MAX_MEMBERS and end <= MAX_UNPACKED_BYTES)
            stream.allowed = end + MB
            if entry.isfile() and wanted(entry.name):
                _require(entry.size <= MAX_MEMBER_BYTES)
                if file := archive.extractfile(entry):
                    yield entry.name, file.read()


def _require(within_limits: bool) -> None:
    if not within_limits:
        raise TooLargeError("The published archive is too large to read.", "inconclusive")

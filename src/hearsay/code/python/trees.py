"""One release's Python code: from an installed copy of that very version, else from its archive."""

import csv
import re
import threading
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.util import decode_source
from pathlib import Path

from hearsay.code.python.surface.distribution import Distribution, Layout, is_searched, layout_of, module_name
from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.releases.work_tree import VERSION, OwnPackage
from hearsay.model.ecosystems import loose_name
from hearsay.model.errors import SourceError, TooLargeError
from hearsay.model.packages import Archive
from hearsay.model.versions import PEP440
from hearsay.net.request import Response
from hearsay.sources.packages import unpacking as archives
from hearsay.sources.packages.archives import Read, download, part_of
from hearsay.sources.packages.indexes import python_index_of, python_indexes
from hearsay.sources.packages.registries import pypi
from hearsay.sources.packages.remote_zip import RemoteFile

METADATA = re.compile(r"[^/]+(?:\.dist-info/METADATA|/PKG-INFO)")


def release(fetcher: Fetcher, name: str, version: str, folders: Sequence[Path], *, is_probe: bool) -> Distribution:
    """With `is_probe`, a wheel is read in parts. Those cannot be checked against the registry's hash."""
    installed = (fetcher.once(("installed", folder), partial(_installed, folder)) for folder in folders)
    found = next(filter(None, (each.get((loose_name(name), PEP440.key(version))) for each in installed)), None)
    make = (
        partial(_from_disk, fetcher, name, version, found)
        if found
        else partial(_published, fetcher, name, version, is_probe)
    )
    return fetcher.once(("release", loose_name(name), version, found, is_probe), make)


def of_work_tree(own: OwnPackage, fetcher: Fetcher) -> Distribution:
    def make() -> Distribution:
        layout = layout_of(own.paths, "", is_built=True)
        layout.is_built = own.is_built
        return Distribution(
            own.name, VERSION, own.digest, lambda: ".", layout, own, fetcher.lookup.shared.derived_from_input
        )

    return fetcher.once(("work tree", own.digest), make)


def _text(data: bytes) -> str:
    try:
        return decode_source(data)
    except (SyntaxError, ValueError, LookupError):
        return "\0"  # it does not parse, as it would not for Python


def _archive(fetcher: Fetcher, name: str, version: str) -> Archive:
    if found := fetcher.once(
        ("archive", name, version), lambda: fetcher.wait(pypi.archive(fetcher.lookup, name, version))
    ):
        return found
    raise SourceError(f"{name} {version} does not exist, or has no wheel or sdist.", "no_source")


def _published(fetcher: Fetcher, name: str, version: str, is_probe: bool) -> Distribution:
    archive, remember = _archive(fetcher, name, version), fetcher.lookup.shared.derived
    files = _Archived(fetcher, archive, in_parts=is_probe and archive.filename.endswith(".whl"))
    layout = remember(f"layout1 {files.key}", Layout, files.layout)
    return Distribution(name, version, files.key, lambda: archive.url, layout, files, remember)


class _Archived:
    def __init__(self, fetcher: Fetcher, archive: Archive, *, in_parts: bool) -> None:
        self._fetcher, self._archive, self._in_parts = fetcher, archive, in_parts
        self._index = python_index_of(fetcher.lookup.shared.once(python_indexes), archive.url)
        self._is_built = archive.filename.endswith(".whl")
        self._paths: dict[str, None] = {}
        self._lock = threading.RLock()
        self._zip: zipfile.ZipFile | None = None
        self.key = f"{archive.url} {archive.digest}"

    def layout(self) -> Layout:
        if self._in_parts:
            self._paths = dict.fromkeys(self._remote().namelist())
            metadata = [self.text(path) for path in self._paths if METADATA.fullmatch(path)]
        else:
            texts = self.texts()
            self._paths = self._paths or dict.fromkeys(texts[""].split("\n"))
            metadata = [text for path, text in texts.items() if METADATA.fullmatch(path)]
        return layout_of(self._paths, "".join(metadata[:1]), is_built=self._is_built)

    def text(self, path: str) -> str:
        return _text(self.binary(path)) if self._in_parts else self.texts().get(path, "\0")

    def texts(self) -> Mapping[str, str]:
        """Under the empty path is the list of all files."""
        stored = partial(self._fetcher.lookup.shared.derived, f"texts1 {self.key}", dict[str, str], self._all_texts)
        return self._fetcher.once(("texts", self.key), stored)

    def _all_texts(self) -> dict[str, str]:
        paths = []

        def wanted(path: str) -> bool:
            paths.append(path)
            return bool(METADATA.fullmatch(path) or (is_searched(path) and module_name(path, is_built=self._is_built)))

        def unpack(read: Read) -> dict[str, str]:
            return {path: _text(data) for path, data in read(wanted)}

        try:
            texts = self._fetcher.wait(download(self._fetcher.lookup, self._index, self._archive, unpack))
        except TooLargeError:
            if not self._is_built or self._fetcher.lookup.settings.is_public:
                raise
            paths.clear()
            texts = {path: _text(self.binary(path)) for path in self._remote().namelist() if wanted(path)}
        return texts | {"": "\n".join(paths)}

    def _remote(self) -> zipfile.ZipFile:
        def fetch(first: int, last: int) -> Response:
            return self._fetcher.wait(part_of(self._fetcher.lookup, self._index, self._archive, first, last))

        with self._lock:
            if not self._zip:
                self._fetcher.lookup.budgets.spend_download()
            try:
                self._zip = self._zip or zipfile.ZipFile(RemoteFile(fetch))
            except (zipfile.BadZipFile, OSError, ValueError, RuntimeError):
                raise SourceError(f"{self._archive.filename} did not arrive whole.") from None
            return self._zip

    def binary(self, path: str) -> bytes:
        with self._lock:
            try:
                return archives.zip_member(self._remote(), self._remote().getinfo(path))
            except (zipfile.BadZipFile, zlib.error, EOFError, KeyError):
                raise SourceError(f"{self._archive.filename} did not arrive whole.") from None


def _installed(environment: Path) -> dict[tuple[str, object], Path]:
    """The metadata folder of each package that came from a registry."""
    found = {}
    for pattern in ("lib/python*/site-packages/*.dist-info", "Lib/site-packages/*.dist-info"):
        for folder in environment.glob(pattern):
            name, _, version = folder.stem.partition("-")
            if (folder / "RECORD").is_file() and not (folder / "direct_url.json").exists():
                found[loose_name(name), PEP440.key(version)] = folder
    return found


def _from_disk(fetcher: Fetcher, name: str, version: str, folder: Path) -> Distribution:
    files, remember = _Installed(folder), fetcher.lookup.shared.derived
    key = f"{folder.resolve()} {(folder / 'RECORD').stat().st_mtime_ns}"

    def url() -> str:
        try:
            return _archive(fetcher, name, version).url
        except SourceError:
            return folder.parent.resolve().as_uri()

    def layout() -> Layout:
        return layout_of(files.paths(), files.text(f"{folder.name}/METADATA"), is_built=True)

    return Distribution(name, version, key, url, remember(f"layout1 {key}", Layout, layout), files, remember)


class _Installed:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._texts: dict[str, str] = {}

    def paths(self) -> list[str]:
        rows = csv.reader(self.text(f"{self._folder.name}/RECORD").replace("\0", "").splitlines())
        return [row[0] for row in rows if row and not row[0].startswith("/") and ".." not in row[0]]

    def binary(self, path: str) -> bytes:
        file = self._folder.parent / path
        try:
            return file.read_bytes() if file.is_file() and file.stat().st_size <= archives.MAX_MEMBER_BYTES else b"\0"
        except OSError:
            return b"\0"

    def text(self, path: str) -> str:
        return _text(self.binary(path))

    def texts(self) -> Mapping[str, str]:
        self._texts = self._texts or {path: self.text(path) for path in self.paths() if is_searched(path)}
        return self._texts

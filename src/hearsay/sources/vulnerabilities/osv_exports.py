"""OSV's records in bulk: its exports, and folders of JSON or YAML."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from hearsay.model.ecosystems import Ecosystem
from hearsay.model.errors import InputError
from hearsay.model.text import decode_text
from hearsay.net.request import MB, SHAPE_ERRORS, Request, Service
from hearsay.sources.vulnerabilities.osv_records import advisory_from
from hearsay.store.lookup import Lookup

SUFFIXES = (".json", ".yaml", ".yml")
LARGEST_RECORD = 16 * MB


async def download(lookup: Lookup, ecosystem: Ecosystem, to: Path, progress: Callable[[int, int], None]) -> None:
    service = Service("osv", lookup.settings.osv_exports_url)
    with to.open("wb") as file:

        def keep(chunk: bytes, total: int) -> None:
            file.write(chunk)
            progress(file.tell(), total)

        request = Request(
            f"{service.url}/{ecosystem.osv}/all.zip",
            accept=(200,),
            max_bytes=4096 * MB,
            patience=60,
            attempts=1,
            sink=keep,
        )
        await lookup.fetch(service, request, lambda _: None)


def records_in(path: Path, skipped: list[str]) -> Iterator[dict[str, Any]]:
    """The names of files that are not OSV records are added to `skipped`."""
    import yaml

    try:
        for name, data in _files(path):
            try:
                text = decode_text(data, name)
                # Without types, so that a version such as 1.10 stays as it is written.
                record = (
                    msgspec.json.decode(text)
                    if name.endswith(".json")
                    else yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
                )
                advisory_from(record)
                if "modified" not in record and "affected" not in record:
                    raise ValueError
            except (*SHAPE_ERRORS, InputError, yaml.YAMLError):
                skipped.append(name)
            else:
                yield record
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"cannot read {path.name}: {getattr(error, 'strerror', None) or error}") from None


def _files(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.is_dir() or path.suffix in SUFFIXES:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.suffix in SUFFIXES and not file.is_dir():
                with file.open("rb") as content:
                    yield file.name, content.read(LARGEST_RECORD)
        return
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            if entry.filename.endswith(SUFFIXES) and entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                with archive.open(entry) as member:
                    yield entry.filename, member.read(LARGEST_RECORD)

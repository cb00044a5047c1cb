"""A user's file as it is saved, so that a changed text goes back with the same encoding and line ends."""

import codecs
import os
from pathlib import Path
from typing import NamedTuple

from hearsay.model.errors import InputError

MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
    b"": "utf-8",
}


class Saved(NamedTuple):
    """Bytes that are not UTF-8 pass through the text untouched, so their encoding need not be known."""

    text: str
    mark: bytes = b""
    line_end: str = "\n"

    def bytes_of(self, text: str) -> bytes:
        return self.mark + text.replace("\n", self.line_end).encode(MARKS[self.mark], "surrogateescape")


def saved_as(data: bytes, name: str) -> Saved:
    mark = next(filter(data.startswith, MARKS))
    try:
        text = data[len(mark) :].decode(MARKS[mark], "surrogateescape")
    except UnicodeDecodeError:
        text = "\0"
    is_crlf = "\r\n" in text and text.count("\r\n") == text.count("\n")
    saved = Saved(text.replace("\r\n", "\n"), mark, "\r\n") if is_crlf else Saved(text, mark)
    if "\0" in text or saved.bytes_of(saved.text) != data:
        raise InputError(f"nothing was written, since {name} is in an encoding that cannot be kept")
    return saved


def write_whole(path: Path, data: bytes) -> None:
    """A file is replaced only once its new content is whole."""
    try:
        if path.is_symlink() or (path.exists() and not path.is_file()):
            path.write_bytes(data)
            return
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            draft.write_bytes(data)
            if path.exists():
                draft.chmod(path.stat().st_mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None

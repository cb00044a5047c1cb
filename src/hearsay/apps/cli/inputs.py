"""Reading and writing the files that a command names."""

import sys
from pathlib import Path

from hearsay.model.errors import InputError
from hearsay.model.text import MAX_TEXT_BYTES, decode_text, require_size
from hearsay.project.saved import write_whole


def read_bytes(name: str, limit: int) -> bytes:
    try:
        if name != "-":
            with Path(name).open("rb") as file:
                data = file.read(limit + 1)
        elif sys.stdin is None or sys.stdin.isatty():
            raise InputError("name a file, or pipe a text in")
        else:
            data = sys.stdin.buffer.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > limit:
        megabytes = 2 if limit == 4 * MAX_TEXT_BYTES else limit // 2**20
        raise InputError(f"{_label(name)} is larger than {megabytes} MB; split it and check the parts")
    return data


def read_text(name: str) -> str:
    # The limit is on the text, which UTF-16 and UTF-32 take more bytes for.
    text = decode_text(read_bytes(name, 4 * MAX_TEXT_BYTES), _label(name))
    require_size(text, _label(name))
    return text


def write(path: Path, content: str) -> None:
    write_whole(path, content.encode())


def _label(name: str) -> str:
    return "the input" if name == "-" else name

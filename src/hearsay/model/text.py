"""Bytes to text, however the file was saved."""

import codecs
import contextlib
import re
from collections.abc import Sequence

from hearsay.model.errors import InputError

MAX_TEXT_BYTES = 2 * 1024 * 1024


def encoding_of(data: bytes) -> str | None:
    """None for what is not text. `data` may be only the start of a file."""
    # Valid UTF-8 is not left to guessing, which takes some of it, with arrows or emoji, for a code page.
    with contextlib.suppress(UnicodeDecodeError):
        if "\0" not in codecs.utf_8_decode(data)[0]:
            return "utf-8"
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    return best.encoding if best else None


def decode_text(data: bytes, name: str) -> str:
    encoding = encoding_of(data)
    text = data.decode(encoding, errors="replace").removeprefix("\ufeff") if encoding else "\0"
    if "\0" in text:
        raise InputError(f"{name} is not text: it looks like a binary file")
    return text


def require_size(text: str, name: str = "the text") -> None:
    if len(text) > MAX_TEXT_BYTES or len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise InputError(f"{name} is larger than 2 MB; split it and check the parts")


def well_formed(text: str) -> str:
    """The text with lone surrogates replaced one for one, so that it can be written as JSON."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def listed(items: list[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def nearest_of(names: Sequence[str]) -> str | None:
    return f"Nearest: {listed([f'`{name}`' for name in names], 'or')}." if names else None

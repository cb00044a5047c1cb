"""Bytes to text, however the file was saved."""

import codecs
import re

from hearsay.model.errors import InputError

MAX_TEXT_BYTES = 2 * 1024 * 1024
BOMS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def wide_or_marked(head: bytes) -> str | None:
    """The encoding that a byte order mark, or UTF-16's pattern of zero bytes, gives away."""
    if marked := next((encoding for mark, encoding in BOMS if head.startswith(mark)), None):
        return marked
    sample = head[:2000]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 and min(even, odd) <= len(sample) / 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def decode_text(data: bytes, name: str) -> str:
    if encoding := wide_or_marked(data):
        text = data.decode(encoding, errors="replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            # One stray byte in UTF-8 must not garble the arrows and dashes around it.
            text = data.decode(errors="replace")
            if not re.search(r"[^\x00-\x7f\ufffd]", text):
                text = data.decode("cp1252", errors="replace")
    head = text[:4000]
    if "\0" in text or len(CONTROL.findall(head)) + head.count("\ufffd") > 2 + len(head) / 20:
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

"""The TOML tables that Hearsay ships, and the files with which users extend them."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from hearsay.model.errors import InputError, SettingsError
from hearsay.model.text import decode_text

T = TypeVar("T")

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent.parent / "data"


def load_table(shipped: str, own: str | None, kind: type[T]) -> T:
    """The user's file replaces the shipped one entry by entry."""
    table: dict[str, Any] = {}
    for path in (SHIPPED / shipped, *([Path(own).expanduser()] if own else [])):
        try:
            document = tomllib.loads(decode_text(path.read_bytes(), "it"))
            if (version := document.pop("version", 1)) != FORMAT_VERSION:
                raise InputError(f"it has format version {version}; upgrade Hearsay to read it")
            table |= {key: table.get(key, {}) | value for key, value in document.items()}
            result = msgspec.convert(table, kind)
        except (OSError, ValueError, TypeError, InputError) as error:
            raise SettingsError(f"cannot use {path}: {getattr(error, 'strerror', None) or error}") from None
    return result

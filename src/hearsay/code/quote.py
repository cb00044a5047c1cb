"""Lines of published code, kept as proof."""

from msgspec import Struct


class Quote(Struct, frozen=True, array_like=True, omit_defaults=True):
    line: int
    text: str
    stub: str = ""  # the stub's path, since its names join those of the module beside it

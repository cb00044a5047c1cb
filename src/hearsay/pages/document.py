"""A page as sections of plain text."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

SENTENCE_END = re.compile(
    r"""(?<=[.!?])(?<!\b[A-Z]\.)(?<!e\.g\.)(?<!i\.e\.)(?<!\bal\.)\s+(?=["“‘(\[]?[A-Z0-9])|(?<=[.!?]["”’)])\s+(?=[A-Z])|\n"""
)


class Section(Struct, kw_only=True, omit_defaults=True):
    heading_path: tuple[str, ...] = ()
    api_heading: str | None = None  # the nearest one above
    names: tuple[str, ...] = ()  # the full names that Sphinx gives that heading
    anchor: str = ""
    blocks: list[str] = field(default_factory=list)
    code: list[int] = field(default_factory=list)  # which blocks are code samples
    navigation: list[int] = field(default_factory=list)  # and which only lead elsewhere
    links_to: list[str] = field(default_factory=list)  # the symbols that its cross-references lead to
    is_api_entry: bool = False  # it starts at the API heading, not at a subheading


class Document(Struct, kw_only=True):
    url: str
    title: str = ""
    sections: list[Section]

    @property
    def text(self) -> str:
        return "\n".join(block for section in self.sections for block in section.blocks)


def sentences_of(text: str) -> Iterator[str]:
    return filter(None, map(str.strip, SENTENCE_END.split(text)))

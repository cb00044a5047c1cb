"""Markdown to blocks, each with its exact place and the block that it stands under."""

import functools
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from hearsay.model.deadline import check_time
from hearsay.model.patterns import pattern
from hearsay.read.document.outline import Event, events_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Kind = Literal["heading", "paragraph", "code", "row"]

MAX_NESTING = 120  # a list takes two for each level
ALERT = pattern(r"\W*(?:note|tip|important|warning|caution)\b", re.IGNORECASE)
LEAD_IN = pattern(r":[*_\s]*$|^\*\*[^*\n]+\*\*$")
# The parser drops the rest of a text at its limit, so deeper lines are read as if they were not nested.
TOO_DEEP = pattern(r"^(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])(?=[ \t])){50,}", re.MULTILINE)


class Block(Struct, eq=False):
    kind: Kind
    start: int
    text: str  # as long as its stretch of the input; the marks of lists and quotes are blanked
    parent: "Block | None" = None  # its bullet's parent, the line that leads in to it, or its heading
    language: str = ""
    quoted: bool = False
    in_list: bool = False
    cells: list[tuple[str, str]] = []  # header and content
    preceding: str = ""  # the end of the paragraph before
    following: str = ""  # the start of the next block


@functools.cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Indented text and HTML are read as prose: agents indent freely, and bots write their sentences in HTML.
    unused = ["code", "html_block", "reference", "inline", "text_join", "normalize"]
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable(unused)
    parser.block.ruler.before("table", "deadline", _no_block)
    return parser


def _no_block(*_: object) -> bool:
    check_time()
    return False


def blocks_of(text: str, ignores: list[int]) -> list[Block]:
    blocks = list(_BlockBuilder(text, ignores).read())
    for block, following in pairwise(blocks):
        block.following = following.text[:600] if following.kind in ("paragraph", "code") else ""
        following.preceding = block.text[-600:] if block.kind == "paragraph" else ""
        if following.parent is None and block.kind == "paragraph" and LEAD_IN.search(block.text[-200:]):
            following.parent = block
    return blocks


class _BlockBuilder:
    def __init__(self, text: str, ignores: list[int]) -> None:
        self.text = text
        self.lines = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.ignored_lines = [bisect_right(self.starts, offset) - 1 for offset in ignores]
        self.headings: list[tuple[int, Block]] = []
        self.items: list[Block | None] = []  # the first paragraph of each open list item
        self.quotes: list[bool | None] = []  # whether each open block quote holds another's words
        self.lead_in: Block | None = None
        self.last: Block | None = None

    def read(self) -> Iterator[Block]:
        simple = None if self.ignored_lines else events_of(self.lines)
        tokens: Sequence[Token | Event] = _parser().parse(TOO_DEEP.sub("", self.text)) if simple is None else simple
        headers: list[str] = []
        silent_until = done = 0
        for index, token in enumerate(tokens):
            first, end = token.map or (0, 0)
            if token.level == 0 and token.map:
                if self._is_ignored(done, first):
                    silent_until = end
                done = end
                introduces = token.type != "paragraph_open" or (self.last and LEAD_IN.search(self.last.text[-200:]))
                is_prose = self.last and self.last.kind == "paragraph" and not self.last.in_list
                self.lead_in = self.last if introduces and is_prose else None
            self._track_nesting(token)
            block = None
            if token.type == "thead_open":
                headers = _cells(tokens, index)
            elif token.type == "tr_open" and tokens[index - 1].type != "thead_open":
                line = self.lines[first]
                cells = list(zip(headers, _cells(tokens, index), strict=False))
                block = Block("row", self.starts[first] + len(line) - len(line.lstrip()), line.strip(), cells=cells)
            elif token.type == "fence":
                block = self._block("code", token.content.removesuffix("\n"), first + 1)
                block.language = token.info.strip().lower()
            elif token.type in ("paragraph_open", "heading_open"):
                block = self._block("heading" if token.tag != "p" else "paragraph", tokens[index + 1].content, first)
            if block:
                self._place(block, token)
                if first >= silent_until and not self._is_ignored(first, end):
                    yield block

    def _is_ignored(self, first: int, end: int) -> bool:
        return bisect_left(self.ignored_lines, first) < bisect_left(self.ignored_lines, end)

    def _track_nesting(self, token: "Token | Event") -> None:
        if token.type == "list_item_open":
            self.items.append(None)
        elif token.type == "list_item_close":
            self.items.pop()
        elif token.type == "blockquote_open":
            self.quotes.append(None)
        elif token.type == "blockquote_close":
            self.quotes.pop()

    def _block(self, kind: Kind, content: str, first: int) -> Block:
        parts = []
        for number, own in enumerate(content.split("\n"), min(first, len(self.lines) - 1)):
            line = self.lines[number] if number < len(self.lines) else ""
            own = own.strip()
            at = max(0, line.rfind(own))
            parts.append((" " * at + own).ljust(len(line))[: len(line)])
        return Block(kind, self.starts[min(first, len(self.lines) - 1)], "\n".join(parts))

    def _place(self, block: Block, token: "Token | Event") -> None:
        if block.kind == "heading":
            self.lead_in = None
            while self.headings and self.headings[-1][0] >= int(token.tag[1]):
                self.headings.pop()
        heading = self.headings[-1][1] if self.headings else None
        block.parent = next(filter(None, reversed(self.items)), None) or self.lead_in or heading
        if block.kind == "heading":
            self.headings.append((int(token.tag[1]), block))
        if self.items and self.items[-1] is None:
            self.items[-1] = block
        if self.quotes and self.quotes[-1] is None:
            self.quotes[-1] = not ALERT.match(block.text)
        block.quoted, block.in_list = any(self.quotes), bool(self.items)
        self.last = block


def _cells(tokens: Sequence["Token | Event"], index: int) -> list[str]:
    cells = []
    while tokens[index].type != "tr_close":
        if tokens[index].type == "inline":
            cells.append(tokens[index].content)
        index += 1
    return cells

"""Markdown to blocks, each with its exact place and the block that it stands under."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Literal

from msgspec import Struct

from hearsay.model.deadline import check_time
from hearsay.model.patterns import pattern
from hearsay.read.document.markdown import Event, events_in

Kind = Literal["heading", "paragraph", "code", "row"]

ALERT = pattern(r"\W*(?:note|tip|important|warning|caution)\b", re.IGNORECASE)
LEAD_IN = pattern(r":[*_\s]*$|^\*\*[^*\n]+\*\*$")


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
        self.starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.ignored_lines = [self._line_of(offset) for offset in ignores]
        self.open: list[Event] = []
        self.cells: list[str] = []
        self.headers: list[str] = []
        self.headings: list[tuple[str, Block]] = []  # with their levels, "H1" to "H6"
        self.items: list[Block | None] = []  # the first paragraph of each open list item
        self.quotes: list[bool | None] = []  # whether each open block quote holds another's words
        self.lead_in: Block | None = None
        self.last: Block | None = None
        self.done = 0  # the line after the last outermost block
        self.is_silenced = False

    def read(self) -> Iterator[Block]:
        for event in events_in(self.text):
            if block := self._finished(event):
                check_time()
                self._place(block)
                if not self.is_silenced and not self._has_a_mark(block):
                    yield block
            if event.is_end:
                self._leave(event)
            else:
                self._enter(event)

    def _finished(self, event: Event) -> Block | None:
        """The block that ends at this event. The words of a short list item stand in no paragraph."""
        ended = event.name if event.is_end else ""
        if ended == "TableCell":
            self.cells.append(self.text[event.start : event.end].strip().replace("\\|", "|"))
        elif ended == "TableHead":
            self.headers, self.cells = self.cells, []
        elif ended == "TableRow":
            cells, self.cells = list(zip(self.headers, self.cells, strict=False)), []
            return Block("row", event.start, self.text[event.start : event.end].strip(), cells=cells)
        elif ended == "CodeBlock" and "Fenced" in self.open[-1].detail:
            return self._fenced(event, self.open[-1].detail["Fenced"])
        elif event.content:
            return self._block("heading" if ended == "Heading" else "paragraph", *event.content)
        return None

    def _fenced(self, event: Event, label: str) -> Block:
        start = min(self.starts[self._line_of(event.start) + 1], len(self.text))
        block = self._block("code", start, event.content[1] if event.content else start)
        opening = self.text[event.start : start].rstrip()
        block.language = opening[len(opening) - len(label) :].lower()
        return block

    def _block(self, kind: Kind, start: int, end: int) -> Block:
        first = self.starts[self._line_of(start)]
        text = " " * (start - first) + self.text[start:end].removesuffix("\n")
        if self.quotes:
            marks = rf"^(?:[ \t]*>){{1,{len(self.quotes)}}}"
            text = re.sub(marks, lambda found: " " * len(found[0]), text, flags=re.MULTILINE)
        return Block(kind, first, text)

    def _enter(self, event: Event) -> None:
        if not self.open:
            self._begin_outermost(event)
        if event.name != "Rule":  # which has no end
            self.open.append(event)
        if event.name == "Item":
            self.items.append(None)
        elif event.name == "BlockQuote":
            self.quotes.append(None)

    def _leave(self, event: Event) -> None:
        self.open.pop()
        if event.name == "Item":
            self.items.pop()
        elif event.name == "BlockQuote":
            self.quotes.pop()

    def _begin_outermost(self, event: Event) -> None:
        """A mark on a line above silences all of it, and a paragraph before may lead in to it."""
        if self.ignored_lines:
            self.is_silenced = self._is_ignored(self.done, self._line_of(event.start))
            self.done = self._line_of(event.start + len(self.text[event.start : event.end].rstrip())) + 1
        last = self.last
        is_prose = last and last.kind == "paragraph" and not last.in_list
        introduces = is_prose and last and (event.name != "Paragraph" or LEAD_IN.search(last.text[-200:]))
        self.lead_in = last if introduces else None

    def _place(self, block: Block) -> None:
        level = self.open[-1].detail["level"] if block.kind == "heading" else ""
        if level:
            self.lead_in = None
            while self.headings and self.headings[-1][0] >= level:
                self.headings.pop()
        heading = self.headings[-1][1] if self.headings else None
        block.parent = next(filter(None, reversed(self.items)), None) or self.lead_in or heading
        if level:
            self.headings.append((level, block))
        if self.items and self.items[-1] is None:
            self.items[-1] = block
        if self.quotes and self.quotes[-1] is None:
            self.quotes[-1] = not ALERT.match(block.text)
        block.quoted, block.in_list = any(self.quotes), bool(self.items)
        self.last = block

    def _has_a_mark(self, block: Block) -> bool:
        if not self.ignored_lines:
            return False
        fence_lines = 1 if block.kind == "code" else 0  # a mark on a fence counts for its code
        first, last = self._line_of(block.start), self._line_of(block.start + len(block.text))
        return self._is_ignored(first - fence_lines, last + 1 + fence_lines)

    def _is_ignored(self, first: int, end: int) -> bool:
        return bisect_left(self.ignored_lines, first) < bisect_left(self.ignored_lines, end)

    def _line_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

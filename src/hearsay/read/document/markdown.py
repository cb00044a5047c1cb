"""A text's Markdown structure, as the parser's events with the text's own offsets.

Indented text, HTML and link definitions come as prose: agents indent freely, and bots write their sentences in HTML.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import pyromark
from msgspec import Struct

from hearsay.model.patterns import pattern

# The parser counts bytes, and is to find no HTML, link or escape. It gets a copy with "?" in the place of each.
UNMARKED = bytes.maketrans(b"<[\\&", b"????")
MARGIN = pattern(r"(?P<quotes>(?: {0,3}> ?)*)(?P<indent>[ \t]*)(?P<bullet>(?:[-*+]|\d{1,9}[.)]) +|)")
MAY_BE_INDENTED = pattern(r"^[> ]*?(?: {4}|\t)", re.MULTILINE)
MOST_INDENTATION = 3  # more than its container's would make it code
# Each level costs memory, so a line with more marks than anyone nests is read as words.
TOO_DEEP = pattern(r"^(?:[ \t]*+(?:>|[-*+] |\d{1,9}[.)] )){50,}+", re.MULTILINE)
INLINE = ("Text", "Code", "Emphasis", "Strong", "SoftBreak", "HardBreak")


class Event(Struct):
    """The start or the end of a block. `name` is the parser's, such as "Item"."""

    name: str
    is_end: bool
    detail: Any
    start: int
    end: int
    content: tuple[int, int] | None  # the words since the last event


def events_in(text: str) -> list[Event]:
    if not MAY_BE_INDENTED.search(text):
        return list(_parsed(text))
    lines = text.split("\n")
    shallow = list(_with_shallow_indents(lines))
    own_ends, ends = ([0, *accumulate(len(line) + 1 for line in each)] for each in (lines, shallow))

    def own(start: int, end: int) -> tuple[int, int]:
        """Only margins differ, so a place is as far from the end of its line in both."""
        first, last = bisect_right(ends, start), bisect_right(ends, end - 1)
        return max(own_ends[first] - ends[first] + start, own_ends[first - 1]), own_ends[last] - ends[last] + end

    events = list(_parsed("\n".join(shallow)))
    for event in events if shallow != lines else ():
        (event.start, event.end), event.content = own(event.start, event.end), event.content and own(*event.content)
    return events


def _parsed(text: str) -> Iterator[Event]:
    shallow = TOO_DEEP.sub(lambda found: "?" * len(found[0]), text)
    copy = shallow.replace("\\|", "??").encode("ascii", "replace").translate(UNMARKED).decode()
    content: tuple[int, int] | None = None
    events: Any = pyromark.events_with_range(copy, options=pyromark.Options.ENABLE_TABLES)
    for event, place in events:
        # An event is a name, or a dict of one name and its detail. So is what starts or ends.
        tag = event if isinstance(event, str) else event.get("Start") or event.get("End") or event
        name, detail = (tag, None) if isinstance(tag, str) else next(iter(tag.items()))
        if name in INLINE:
            content = content[0] if content else place["start"], place["end"]
        else:
            yield Event(name, "End" in event, detail, place["start"], place["end"], content)
            content = None


def _with_shallow_indents(lines: list[str]) -> Iterator[str]:
    """Each line is indented further than the one that it stands under, but never so far as to be code."""
    levels = [(0, 0, 0)]  # for each open margin: its width, its new width, and the width of its bullet
    for line in lines:
        margin = MARGIN.match(line)
        if not margin or margin.end("indent") == len(line):
            yield line
            continue
        width = len(margin["indent"].expandtabs(4))
        while levels[-1][0] > width:
            levels.pop()
        above, new_above, bullet = levels[-1]
        new = new_above + min(width - above, bullet + MOST_INDENTATION)
        if width == above:
            levels.pop()
        levels.append((width, new, len(margin["bullet"])))
        yield margin["quotes"] + " " * new + line[margin.end("indent") :]

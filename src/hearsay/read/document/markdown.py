"""A text's Markdown structure, as the parser's events with the text's own offsets.

Indented text, HTML and link definitions come as prose: agents indent freely, and bots write their sentences in HTML.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import pyromark

from hearsay.model.patterns import pattern

# The parser counts bytes, and is to find no HTML, link or escape. It gets a copy with "?" in the place of each.
UNMARKED = bytes.maketrans(b"<[\\&", b"????")
MARGIN = pattern(r"(?P<quotes>(?: {0,3}> ?)*)(?P<indent>[ \t]*)(?P<bullet>(?:[-*+]|\d{1,9}[.)]) +|)")
MAY_BE_INDENTED = pattern(r"^[> ]*?(?: {4}|\t)", re.MULTILINE)
MOST_INDENTATION = 3  # more than its container's would make it code
INLINE = ("Text", "Code", "Emphasis", "Strong")


class Event(NamedTuple):
    """`name` is the parser's, such as "Item", and "/Item" for the end of one. All inline content is "Text"."""

    name: str
    detail: Any
    start: int
    end: int


def events_in(text: str) -> Iterator[Event]:
    lines = text.split("\n")
    shallow = list(_with_shallow_indents(lines)) if MAY_BE_INDENTED.search(text) else lines
    own_ends, ends = (list(accumulate(len(line) + 1 for line in each)) for each in (lines, shallow))

    def own(offset: int) -> int:  # only margins differ, so a place is as far from the end of its line in both
        line = min(bisect_right(ends, offset), len(ends) - 1)
        return max(own_ends[line] - (ends[line] - offset), own_ends[line - 1] if line else 0)

    copy = "\n".join(shallow).replace("\\|", "??").encode("ascii", "replace").translate(UNMARKED).decode()
    for event, place in pyromark.events_with_range(copy, options=pyromark.Options.ENABLE_TABLES):
        name, detail = _named(event)
        if name in ("Start", "End"):
            prefix, (name, detail) = "/" if name == "End" else "", _named(detail)
            name = "Text" if name in INLINE else prefix + name
        start, end = place["start"], place["end"]
        if shallow is not lines:
            start, end = own(start), own(end - 1) + 1
        yield Event("Text" if name in INLINE else name, detail, start, end)


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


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

"""A text to be read, with what a report needs to point back into it."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from msgspec import Struct

from hearsay.model.claims import Span
from hearsay.model.patterns import pattern

IGNORE = pattern(r"(?:#|//|/\*|<!--|--|;)[^\n]{0,200}?\bhearsay:\s*ignore\b(?:\[([\w, -]+)\])?", re.IGNORECASE)

STRING_OR_COMMENT = pattern(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:#|//).*""")
LONGEST_CALL = 60  # lines


class Document(Struct, dict=True):
    text: str
    name: str | None = None  # what spans call it
    location: str | None = None  # its path in the project
    # How it came: as prose whatever its name, as a file that was named, found in a folder, or changed by a diff.
    origin: Literal["prose", "named", "found", "changed"] = "prose"
    added: frozenset[int] | None = None  # the lines to report on, if not all
    first_line: int = 1
    is_whole: bool = True
    # Where the user gave a diff, spans are offsets in that. These are the diff, and where each line stands in it.
    diff: str = ""
    diff_offsets: Mapping[int, int] | None = None
    siblings: frozenset[str] = frozenset()  # of a file outside the project: the names in its folder

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(r"\r\n?|\n", self.text))]

    @cached_property
    def _silenced(self) -> set[int]:
        return {line for line, kinds in self.ignored_kinds.items() if not kinds}

    @cached_property
    def ignored_kinds(self) -> dict[int, list[str]]:
        """A comment silences its line and, if it stands alone, the next, with the rest of a call that is split there.

        One that names no kind silences all.
        """
        lines: dict[int, list[str]] = {}
        for found in IGNORE.finditer(self.text) if "hearsay:" in self.text.lower() else ():
            line = self.line_at(found.start())
            stands_alone = not self.text[self._starts[line - self.first_line] : found.start()].strip("\t {")
            kinds = (found[1] or "").replace(",", " ").split()
            is_last = line - self.first_line + 1 == len(self._starts)
            meant = line + 1 if stands_alone and not is_last else line
            lines |= dict.fromkeys([line, *self._lines_of_the_call_at(meant)], kinds)
        return lines

    def _lines_of_the_call_at(self, line: int) -> range:
        """From a line with a bracket that is not matched to the line that matches it."""
        depth = _brackets_opened_by(self.line(line))
        step, other = 1 if depth > 0 else -1, line
        while depth * step > 0:
            other += step
            if not 0 <= other - self.first_line < len(self._starts) or abs(other - line) > LONGEST_CALL:
                return range(line, line + 1)
            depth += _brackets_opened_by(self.line(other))
        return range(min(line, other), max(line, other) + 1)

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1 + self.first_line

    def offset(self, line: int) -> int:
        return self._starts[line - self.first_line]

    def line(self, number: int) -> str:
        index = number - self.first_line
        end = self._starts[index + 1] if index + 1 < len(self._starts) else None
        return self.text[self._starts[index] : end].rstrip("\r\n")

    @property
    def is_all_reported(self) -> bool:
        return self.added is None and not self._silenced

    def is_reported(self, start: int, end: int) -> bool:
        return self.is_all_reported or self.reported_line(start, end) is not None

    def reported_line(self, start: int, end: int) -> int | None:
        """The first line of a stretch that is to be reported on."""
        lines = range(self.line_at(start), self.line_at(max(start, end - 1)) + 1)
        return next((n for n in lines if (self.added is None or n in self.added) and n not in self._silenced), None)

    def span(self, start: int, end: int, *, with_columns: bool = False) -> Span:
        first, last = self.line_at(start), self.line_at(max(start, end - 1))
        line = self.reported_line(start, end) or first
        column, end_column = start - self._starts[first - self.first_line], end - self._starts[last - self.first_line]
        if offsets := self.diff_offsets:
            shown = [number for number in range(first, last + 1) if number in offsets] or [min(offsets)]
            start = offsets[shown[0]] + (column if shown[0] == first else 0)
            end = offsets[shown[-1]] + (end_column if shown[-1] == last else len(self.line(shown[-1])))
        if with_columns and first == last:
            return Span(start, end, line, self.name, column + 1, end_column + 1)
        return Span(start, end, line, self.name)

    def words_at(self, span: Span) -> str:
        return (self.diff if self.diff_offsets else self.text)[span.start : span.end]


def _brackets_opened_by(line: str) -> int:
    code = STRING_OR_COMMENT.sub("", line[:2000])
    return code.count("(") - code.count(")")

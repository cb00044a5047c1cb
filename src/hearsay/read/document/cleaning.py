"""Prepares a text for reading, and keeps the way back to its own offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from hearsay.model.patterns import pattern

HIDDEN = "\u00ad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff\U000e0000-\U000e007f"
REMOVED = pattern(f"(?:[{HIDDEN}]|\r(?=\r*\n)|\x1b\\[[\\d;]{{0,30}}[A-Za-z])+")
ONE_FOR_ONE = (
    dict.fromkeys("\0\v\f\x1c\x1d\x1e\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " ")
    | dict.fromkeys("\r\x85\u2028\u2029", "\n")
    | dict.fromkeys("‐‑‒−", "-")
    | dict.fromkeys("‘’‚", "'")
    | dict.fromkeys("“”„«»", '"')
)
TYPOGRAPHIC = pattern(f"[{''.join(ONE_FOR_ONE)}]")
DASH_IN_NAME = pattern(r"(?<=[A-Za-z])–(?=\w)|(?<=\d)–(?=[A-Za-z])|(?<=\d{4})–(?=\d{4})|(?<=\d\w{3})–(?=\w{4}\b)")
IGNORE = pattern(r"<!--\s*hearsay:\s*ignore\s*-->", re.IGNORECASE)
STRUCK = pattern(r"(?<!~)~~(?=[^\s~])(?:[^~\n]|~(?!~)|\n(?!\n)){1,2000}~~|<(del|s|strike)>[^\0]{0,2000}?</\1>")
DETAILS = pattern(r"<(/?)details\b[^<>]{0,80}>", re.IGNORECASE)
UPSTREAM = pattern(
    r"(?is)\s*<summary>(?:(?!</summary>).){0,80}?(?:release notes|change ?log|\bcommits\W*</|commands and options)"
    r"|.{0,250}?(?:sourced from|compare source)"
)


class Cleaned(NamedTuple):
    text: str
    cuts: list[int]  # where characters were removed, and how many had been by then
    removed: list[int]
    ignores: list[int]

    def original(self, offset: int) -> int:
        index = bisect_right(self.cuts, offset)
        return offset + (self.removed[index - 1] if index else 0)


def clean(given: str) -> Cleaned:
    cuts, removed, total = [], [], 0
    for found in REMOVED.finditer(given) if _may_hide(given) else ():
        cuts.append(found.start() - total)
        total += len(found[0])
        removed.append(total)
    text = TYPOGRAPHIC.sub(lambda found: ONE_FOR_ONE[found[0]], REMOVED.sub("", given) if total else given)
    if "–" in text:
        text = DASH_IN_NAME.sub("-", text)
    ignores = [found.start() for found in IGNORE.finditer(text)] if "<!--" in text else []
    for spans in (_comments, _upstream_notes, _struck):
        text = _blanked(text, spans(text))
    return Cleaned(text, cuts, removed, ignores)


def _may_hide(text: str) -> bool:
    return not text.isascii() or "\r" in text or "\x1b" in text


def without_hidden(text: str) -> str:
    return REMOVED.sub("", text) if _may_hide(text) else text


def _blanked(text: str, spans: Iterator[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in spans:
        parts += [text[done:start], "\n".join(" " * len(line) for line in text[start:end].split("\n"))]
        done = end
    return "".join(parts) + text[done:]


def _comments(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (start := text.find("<!--", end)) >= 0:
        if text[start - 1 : start] == "`":
            end = start + 4
        elif (end := text.find("-->", start) + 3) > 2:
            yield start, end
        else:
            return


def _struck(text: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in STRUCK.finditer(text)) if "~~" in text or "</" in text else iter(())


def _is_under_notes(text: str, at: int) -> bool:
    return text[max(0, at - 40) : at].rstrip().lower().endswith("# release notes")


def _upstream_notes(text: str) -> Iterator[tuple[int, int]]:
    """The release notes that bots fold in. They are the upstream project's words, and often cut short."""
    depth, start, folded_at = 0, 0, None
    for tag in DETAILS.finditer(text) if "<" in text else ():
        depth += -1 if tag[1] else 1
        if not tag[1] and folded_at is None and (UPSTREAM.match(text, tag.end()) or _is_under_notes(text, tag.start())):
            folded_at, start = depth, tag.start()
        elif folded_at is not None and depth < folded_at:
            yield start, tag.end()
            folded_at = None
    if folded_at is not None:
        yield start, len(text)

"""A block's sentences, with exact spans and without their markup."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from hearsay.model.deadline import check_time
from hearsay.model.patterns import pattern
from hearsay.read.commands import COMMAND
from hearsay.read.document.blocks import Block

LONGEST = 1200
PINS = pattern(r"(?: +\S*[-=@<>]\S+)+")
# Nothing inside code, a link's target or a quotation ends a sentence.
BREAK = pattern(
    r"""(?P<whole>`[^`\n]{1,400}`|\]\([^()\s]{1,600}\)|(?<![\w"])"(?=\w)[^"]{1,700}(?<![.!?])")
    |(?P<quotation>(?<![\w"])"(?=\w)[^"]{1,700}"(?:\[\^\w+\])?(?=\s+[A-Z]|\s*$))
    |(?P<inner>(?<![\w"])"(?=\w)[^"]{1,700}")
    |(?P<stop>[.!?]["')*_]{0,3}(?:\[\^\w+\])?(?=\s|$))
    |(?P<tag><br\ ?/?>|</(?:li|p|tr|h\d|summary|div)>)
    |(?P<line>\n)""",
    re.VERBOSE,
)
MAY_BREAK = pattern(r"[.!?][^\w\s]{0,3}(?:\s+\S|\[)|[\n<\"]")
ABBREVIATION = pattern(
    r"(?i)(?:\b(?:e\.g|i\.e|p\.s|n\.b|vs|etc|cf|approx|incl|dr|mrs?|ms|st|al|jan|feb|apr|aug|sept?|oct|nov|dec)|\s)$"
)
# A line break inside a sentence: the line before stops short of its end, or the next one goes on in lower case.
UNFINISHED = pattern(
    r"(?i)(?:[,(\\]|->|→|\b(?:the|an?|to|of|in|by|and|or|from|with|for|on|is|was|not|that|which|if|whether|said))\s*$"
)
STARTS_ANEW = pattern(
    r"\s*(?:[^\w\s(`\"\[]|(?:\$ )?(?:pip3?|npm|npx|uv|yarn|pnpm|poetry|cargo) |[\w .-]{1,30}:\s|\S+(?:[=>~]=|@)\d)"
)
CODE = pattern(r"(`{1,3})(.{1,600}?)\1(?!`)")
IMAGE = pattern(r"!\[[^\[\]]{0,200}\]\([^()\s]{0,900}\)")
LINK = pattern(r"\[([^\[\]]{0,300})\]\(((?:[^()\s]|\([^()\s]{0,80}\)){0,900})(?: \"[^\"]{0,200}\")?\)")
TAG = pattern(
    r"</?(?:a|b|i|p|em|strong|br|li|ul|ol|t[dhr]|table|h\d|sub|sup|span|div|img|details|summary|"
    r"blockquote)\b[^<>]{0,600}>"
)
EMPHASIS = pattern(
    r"\*{2,3}|(?<![\w*.])[*_]{1,2}(?=[A-Za-z\ue000])|(?<=[A-Za-z\d!?,\ue001])[*_]{1,2}(?![\w*])|\\(?=[^\w\s])"
)
MAY_BE_MARKED = pattern(r"[`\[<*_&\\]")


class Stretch(NamedTuple):
    start: int
    end: int
    raw: str


def sentences_of(block: Block) -> Iterator[Stretch]:
    text, start = block.text, 0
    for found in BREAK.finditer(text) if MAY_BREAK.search(text) else ():
        check_time()
        if _ends_sentence(found, text, start):
            yield from _bounded(block, start, found.end())
            start = found.end()
    yield from _bounded(block, start, len(text))


def _ends_sentence(found: re.Match[str], text: str, start: int) -> bool:
    before = text[max(start, found.start() - 40) : found.start()]
    if found["stop"]:
        return found[0][0] != "." or not ABBREVIATION.search(before[-8:]) or before[-2:] == "  "
    if found["line"]:
        after = text[found.end() : found.end() + 80]
        if UNFINISHED.search(before):
            return False
        line = text[max(start, found.start() - 200) : found.start()].rpartition("\n")[2].strip()
        is_wrapped = len(line) > 55 or (len(line.split()) > 1 and re.match(r"\s*[a-z]+ (?!v?\d)", after))
        return bool(STARTS_ANEW.match(after) or (STARTS_ANEW.match(line) and len(line) <= 55) or not is_wrapped)
    return bool(found["tag"] or found["quotation"])


def _bounded(block: Block, start: int, end: int) -> Iterator[Stretch]:
    """Linking takes more than linear time in a sentence's length, so an endless one is cut."""
    while start < end:
        stop = end if end - start <= LONGEST else max(block.text.rfind(" ", start + LONGEST // 2, start + LONGEST), 0)
        stop = stop or start + LONGEST
        if stop < end and COMMAND.search(block.text, start, stop) and (pins := PINS.match(block.text, stop, end)):
            stop = pins.end()
        piece = block.text[start:stop]
        if raw := piece.strip():
            first = block.start + start + len(piece) - len(piece.lstrip())
            yield Stretch(first, first + len(raw), raw)
        start = stop


def plain(raw: str) -> str:
    """The words alone. Code keeps its backticks."""
    text = " ".join(raw.replace("\\\n", " ").replace("\ue000", " ").split())
    if not MAY_BE_MARKED.search(text):
        return text
    code: list[str] = []

    def set_aside(content: str) -> str:
        code.append(content.strip().replace("`", ""))
        return f"\ue000{len(code) - 1}\ue001"

    text = CODE.sub(lambda found: set_aside(found[2]), text.replace("<code>", "`").replace("</code>", "`"))
    text = TAG.sub(" ", LINK.sub(r"\1", IMAGE.sub("", text)))
    text = html.unescape(EMPHASIS.sub("", text))
    text = re.sub(
        r"\ue000(\d+)\ue001", lambda found: f"`{code[int(found[1])]}`" if int(found[1]) < len(code) else "", text
    )
    return " ".join(text.split())

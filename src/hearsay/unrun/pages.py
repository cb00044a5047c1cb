"""The code that a page of documentation offers, as one program whose lines are the page's own."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from hearsay.code.language import language_of
from hearsay.project.documents import Document
from hearsay.read import extract
from hearsay.read.framing import OF_ANOTHER_TIME
from hearsay.read.neighbours import may_be_only_shown
from hearsay.read.sentence import Sentence
from hearsay.read.snippets import JAVASCRIPT_FENCES, PYTHON_FENCES, SHOWN_AS_WRONG, margins_of

MARKDOWN_HEADING = re.compile(r"(?m)^#{1,2} .*|^.+\n(?:={3,}|-{3,})$")
RST_BLOCK = re.compile(
    r"(?m)^( *)(?:\.\. (?:code-block|code|sourcecode):: *(\w+)|(?!\.\.).*::)\r?\n(?:\1 +:.*\n)*\r?\n"
    r"((?:\1 +.*\n?|\r?\n)+)"
)
DOCTEST = re.compile(r"(?m)^ *>>> .*\n(?: *\.\.\.(?: .*)?\n)*(?! *Traceback| *\.\.\.)")


class Block(NamedTuple):
    start: int
    text: str


class Code(NamedTuple):
    text: str
    starts: list[int]  # in the page, of each line's code


def code_in(page: Document, ecosystem: str) -> Code:
    """Its blocks share their names. One that does not parse is a sketch, and is left out."""
    lines = page.text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    code = [""] * len(lines)
    for block in _blocks(page, ecosystem):
        own = block.text.rstrip().split("\n")
        if block.text.strip() and not SHOWN_AS_WRONG.search(block.text) and not _is_of_another_time(page, block):
            margins = margins_of(own)
            bare = [line[margin:].rstrip("\r") for line, margin in zip(own, margins, strict=True)]
            if language_of(ecosystem).scan("\n".join(bare), "py" if ecosystem == "pypi" else "tsx"):
                first, at = page.text.count("\n", 0, block.start), block.start
                for number, (line, margin) in enumerate(zip(own, margins, strict=True), first):
                    code[number], starts[number], at = bare[number - first], at + margin, at + len(line) + 1
    return Code("\n".join(code), starts)


def _is_of_another_time(page: Document, block: Block) -> bool:
    headings = MARKDOWN_HEADING.findall(page.text, 0, block.start) if not (page.location or "").endswith(".py") else []
    lead_in = page.text[max(0, block.start - 200) : block.start].lower()
    is_before = re.search(r"\b(?:before|previously|old|instead of|used to|formerly)\b[^.]*:\W*(?:\w+\s*)?$", lead_in)
    return bool(is_before or (headings and OF_ANOTHER_TIME.search(headings[-1])))


def _is_offered(fence: Sentence) -> bool:
    return not (fence.block.quoted or "Traceback" in fence.raw or may_be_only_shown(fence))


def _blocks(page: Document, ecosystem: str) -> Iterator[Block]:
    path, dialects = page.location or "", PYTHON_FENCES if ecosystem == "pypi" else JAVASCRIPT_FENCES
    if path.endswith((".md", ".mdx", ".markdown")):
        for sentence in extract(page.text).sentences:
            block = sentence.block
            if re.split(r"[\s{,]", block.language)[0] in dialects and _is_offered(sentence):
                yield Block(sentence.span.start, page.text[sentence.span.start : sentence.span.end])
    elif ecosystem == "pypi":
        for found in RST_BLOCK.finditer(page.text) if path.endswith(".rst") else ():
            if (found[2] or "python") in dialects and ">>>" not in found[3]:
                yield Block(found.start(3), found[3])
        yield from (Block(found.start(), found[0]) for found in DOCTEST.finditer(page.text))

"""A text to its sentences, rows and lines of code, less the blocks that the author only shows."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from hearsay.model.claims import Span
from hearsay.model.deadline import check_time
from hearsay.model.patterns import pattern
from hearsay.read import framing, scope
from hearsay.read.document import columns
from hearsay.read.document.blocks import Block, blocks_of
from hearsay.read.document.cleaning import clean
from hearsay.read.document.sentences import Stretch, sentences_of
from hearsay.read.document.tokens import Token
from hearsay.read.names import Background, Lexicon
from hearsay.read.sentence import Sentence, Story

DEPENDABOT = {"pip": "pypi", "uv": "pypi", "npm_and_yarn": "npm", "bun": "npm", "cargo": "cargo", "bundler": "rubygems"}
DEPENDABOT |= {"go_modules": "go", "maven": "maven", "gradle": "maven", "nuget": "nuget"}
ELSEWHERE = "elsewhere"  # in place of an ecosystem: images, actions and the like
FOR_EXAMPLE = pattern(r"(?i)for (?:example|instance)|e\.g")


class StoryBuilder:
    """Reads one text. `file` names it in the spans."""

    def __init__(self, text: str, file: str | None, background: Background) -> None:
        self._cleaned, self._file = clean(text), file
        self._line_starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]
        manager = re.search(r"package-manager=(\w+)", self._cleaned.text)
        ecosystem = DEPENDABOT.get(manager[1], ELSEWHERE) if manager else None
        self.story = Story(self._cleaned.text, self.span, Lexicon(background), ecosystem)
        self.shown: list[Block] = []
        self._last_of: dict[Block, Sentence] = {}
        self._sets_apart: dict[Block, bool] = {}
        self._form: list[tuple[Block, Stretch, columns.Cell]] = []

    def read(self) -> Story:
        for block in blocks_of(self._cleaned.text, self._cleaned.ignores):
            check_time()
            if block.kind != "paragraph":
                self._end_form()
            if self._is_shown(block):
                self.shown.append(block)
            elif block.kind == "code":
                self._read_code(block)
            elif block.kind == "row":
                self._add_row(block, block.start, block.text, list(columns.cells_of(block)))
            else:
                for stretch in sentences_of(block):
                    self._read_sentence(block, stretch)
        self._end_form()
        return self.story

    def read_as_code(self) -> Story:
        """For a text that is a manifest or a script."""
        self._read_code(Block("code", 0, self._cleaned.text), self._file)
        return self.story

    def span(self, start: int, end: int) -> Span:
        first, last = self._cleaned.original(start), self._cleaned.original(max(start, end - 1)) + (end > start)
        return Span(first, last, bisect_right(self._line_starts, first), self._file)

    def _is_shown(self, block: Block) -> bool:
        above = block.parent
        if above and above not in self._sets_apart:
            self._sets_apart[above] = self._is_set_apart_by(self._last_of.get(above), block)
        return bool(above and self._sets_apart[above]) or (block.kind == "code" and framing.is_at_fault(block))

    def _is_set_apart_by(self, header: Sentence | None, block: Block) -> bool:
        if header is None:  # it is only shown itself
            return True
        is_a_lead_in = header.text.endswith(":") and not self.story.lexicon.background.is_asked
        if not (is_a_lead_in and scope.may_hedge(header.text) and header.units):
            return framing.sets_apart([], header.text)
        offers_an_example = block.kind == "code" and FOR_EXAMPLE.search(header.text)
        return not offers_an_example and framing.sets_apart(header.tokens, header.text)

    def _read_sentence(self, block: Block, stretch: Stretch) -> None:
        cell = columns.entry_of_form(stretch) if ":" in stretch.raw[:40] else None
        if not cell or cell.role in {other.role for _, _, other in self._form}:
            self._end_form()
        if cell:
            self._form.append((block, stretch, cell))
        else:
            self._add(block, stretch.start, stretch.raw)

    def _end_form(self) -> None:
        """Lines of "Key: value" are a row, where there are several."""
        form, self._form = self._form, []
        if len(form) > 1:
            (block, first, _), last = form[0], form[-1][1]
            self._add_row(block, first.start, self.story.text[first.start : last.end], [cell for _, _, cell in form])
            self._last_of |= {each: self._last_of[block] for each, _, _ in form}
        elif form:
            self._add(form[0][0], form[0][1].start, form[0][1].raw)

    def _add_row(self, block: Block, start: int, raw: str, cells: Sequence[columns.Cell]) -> None:
        by_role = columns.by_role(cells)
        tokens = sorted((token for own in by_role.values() for token in own), key=lambda token: token.start)
        row = self._add(block, start, raw, tokens)
        row.cells, row.odd_columns = by_role, frozenset(cell.role for cell in cells if not cell.is_plain)

    def _read_code(self, block: Block, file: str | None = None) -> None:
        from hearsay.read.document.fences import lines_of

        lines, is_manifest = lines_of(block, file)
        for start, raw, tokens in lines:
            self._add(block, start, raw, tokens)
        if not is_manifest:
            self._add(block, block.start, block.text, [])

    def _add(self, block: Block, start: int, raw: str, tokens: list[Token] | None = None) -> Sentence:
        sentences = self.story.sentences
        previous = sentences[-1] if sentences else None
        parent = self._last_of.get(block.parent) if block.parent else None
        sentence = self._last_of[block] = Sentence(self.story, block, start, raw, parent, previous, tokens)
        sentences.append(sentence)
        if previous:
            previous.following = sentence
        return sentence

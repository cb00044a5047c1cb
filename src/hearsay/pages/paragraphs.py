"""A section's paragraphs, and the passage that one of them makes with its neighbours."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hearsay.pages.document import Section, sentences_of

LONGEST_PASSAGE = 750
LONGEST_PARAGRAPH = 600
LONGEST_LABEL = 60  # such as "Note", or the name of an option
LONGEST_LABELS = 200
PIECE = 400  # of a paragraph that is too long
GAP = "[…]"  # in the place of a code sample


class Paragraph(NamedTuple):
    text: str
    joint: str  # what stands between it and the one before
    is_code: bool = False


def paragraphs_of(section: Section) -> Iterator[Paragraph]:
    """A label goes with the paragraph under it."""
    code, navigation = set(section.code), set(section.navigation)
    labels, joint = "", "\n"
    for at, block in enumerate(section.blocks):
        if at in code or at in navigation:
            joint = f"\n{GAP}\n"
            continue
        leads_on = at + 1 < len(section.blocks) and at + 1 not in code and at + 1 not in navigation
        if leads_on and _is_a_label(block, is_heading=at == 0 and bool(section.heading_path)):
            if len(labels + block) < LONGEST_LABELS:
                labels += f"{block}\n"
                continue
        for piece in [block] if len(labels + block) <= LONGEST_PARAGRAPH else _pieces_of(block):
            yield Paragraph(labels + piece, joint)
            labels, joint = "", " "
        joint = "\n"
    yield from (Paragraph(section.blocks[at][:LONGEST_PASSAGE], "", is_code=True) for at in section.code)


def _is_a_label(block: str, *, is_heading: bool) -> bool:
    return is_heading or (len(block) < LONGEST_LABEL and not block.endswith((".", "!", "?")))


def _pieces_of(block: str) -> Iterator[str]:
    """Whole sentences, where those are short enough."""
    piece, longest = "", LONGEST_PASSAGE - LONGEST_LABELS
    for sentence in sentences_of(block):
        for start in range(0, len(sentence), longest):
            if piece and len(piece) + len(sentence) > PIECE:
                yield piece
                piece = ""
            piece = f"{piece} {sentence[start : start + longest]}".strip()
    if piece:
        yield piece


def stretch_around(at: int, paragraphs: Sequence[Paragraph], free: dict[int, float]) -> range:
    """It grows towards the better neighbour while there is room. `free` scores those that no passage has yet."""
    stretch = range(at, at + 1)
    while not paragraphs[at].is_code:
        room = LONGEST_PASSAGE - len(text_of(stretch, paragraphs))
        beside = [place for place in (stretch.start - 1, stretch.stop) if place in free]
        fitting = [
            place
            for place in beside
            if not paragraphs[place].is_code and len(paragraphs[place].text) + len(GAP) + 2 <= room
        ]
        if not fitting:
            break
        best = max(fitting, key=free.__getitem__)
        stretch = range(min(best, stretch.start), max(best + 1, stretch.stop))
    return stretch


def text_of(stretch: range, paragraphs: Sequence[Paragraph]) -> str:
    first, *others = paragraphs[stretch.start : stretch.stop]
    return first.text + "".join(other.joint + other.text for other in others)

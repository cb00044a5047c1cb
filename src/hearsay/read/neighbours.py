"""What the sentences around a statement say of it: that it was undone, is wrong, or is only an example.

A *remark* is a short sentence that points at the statement, and has a word of truth, speech or undoing, in any order.
It may be about something else, so it makes a flag.
"""

import re

from hearsay.model.patterns import pattern
from hearsay.read.sentence import Draft, Sentence, Story

NOT = r"(?:not|never|none|no|\w+n't) (?:\w+ ){0,6}"
UNREAL = (
    r"made.up|fict\w+|invented|hypothetical|imaginary|are placeholders|statements (?:\w+ )?are (?:false|untrue)"
    rf"|{NOT}(?:real|true)(?=\W*$|,)"
)
UNTRUE = (
    rf"{UNREAL}|false|untrue|wrong|incorrect|mistake\w*|lies?|joke|nonsense|myth|hallucinat\w+|guess\w*|rumou?rs?"
    r"|correction|bogus|doubt|theory|from memory|double.check|unverified|not really(?=\W*$)"
    rf"|{NOT}(?:accurate|right|correct|sure|verif\w+|check(?:ed)?|confirm\w*|trust|believe)"
)
SPOKEN = r"claim\w*|says?|said|told|tells|wrote|answered|replied|quot\w+|past(?:ed|ing)|'s (?:words|suggestion)"
UNDONE = (
    r"ignore|disregard|retract\w*|withdr\w+|scratch|strike|forget|never mind|reverted|undid|undone"
    r"|(?:take|took|rolled) (?:\w+ )?back|(?:dropped|removed) (?:that|this) commit|commit is gone|no longer part"
)
IMAGINED = r"imagine|suppose|pretend|picture|assume|let's say|scenario|sample"
POINTS_BACK = pattern(
    r"^(?:\S+ ){0,4}\S+$|^(?:correction|edit|update):"  # so few words need not point, nor need a postscript
    r"|(?:^|\W |least )(?:that|this|those)\b|\babove\b|\b(?:that|this|it)(?:\W*$|[,:;]| back| commit| change)"
)
POINTS_ON = pattern(
    r"^(?:imagine|suppose|let's say|take (?:an?|this)|spot|find|here(?: is| are|'s)) "
    r"|\b(?:below|follow(?:s|ing)|next \w+|this(?=(?: \w+)?\W*$| is an? (?:sample|example)))\b"
)
TAKES_BACK = pattern(rf"\b(?:{UNTRUE}|{SPOKEN}|{UNDONE})\b|(?:^|, )(?:no\W*|(?:right|correct|true|or .*)\?)$")
SETS_APART = pattern(rf"\b(?:{UNTRUE}|{SPOKEN}|{IMAGINED}|bot|agent|assistant)\b")
CALLS_THE_REST_UNREAL = pattern(rf"\b(?:{UNREAL})\b")
OF_THE_REST = pattern(r"\b(?:below|following|here|this (?:page|doc\w*|text|file|guide)|versions?)\b")
# With one of these, it tells of the work, or backs the statement up.
IS_NO_REMARK = pattern(
    r"^(?:no \w|nothing)|\b(?:advisory|changelog|docs) say|\b(?:can|if|you)\b"
    r"|\b(?:this|that|it) (?:\w+ )?(?:fixes|resolves|prevents|avoids)"
)
LONGEST_REMARK = 14


def is_called_unreal(sentence: Sentence) -> bool:
    """By a remark anywhere above, such as "The versions below are made up"."""
    return sentence.start > sentence.story.once(_start_of_the_unreal)


def doubt_from_neighbours(sentence: Sentence, draft: Draft) -> str:
    if draft.parts.get("negated"):  # beside a reviewer's finding, what is called wrong is the code
        return ""
    if is_called_unreal(sentence):
        return "The text calls some of its statements unreal, and this may be one."
    if sentence.block.kind == "code":  # framing.py reads the words around it
        return ""
    if any(_is_a_remark(each, POINTS_ON, SETS_APART) for each in _leading_up_to(sentence)):
        return "The sentence before it may bring it in as an example, or as another's words."
    if sentence.following and _is_a_remark(sentence.following, POINTS_BACK, TAKES_BACK):
        return "The sentence after it may take it back."
    return ""


def _is_a_remark(sentence: Sentence, points: re.Pattern[str], says: re.Pattern[str]) -> bool:
    is_prose = sentence.block.kind == "paragraph" and not sentence.block.in_list and "`" not in sentence.raw
    if not is_prose or sentence.raw.count(" ") >= LONGEST_REMARK:
        return False
    text = sentence.text.lower()
    return bool(points.search(text) and says.search(text) and not IS_NO_REMARK.search(text))


def _start_of_the_unreal(story: Story) -> int:
    remarks = (each for each in story.sentences if _is_a_remark(each, OF_THE_REST, CALLS_THE_REST_UNREAL))
    return next((each.start + len(each.raw) for each in remarks), len(story.text))


def _leading_up_to(sentence: Sentence) -> list[Sentence]:
    """Those before it in its paragraph, and the last of the paragraph before."""
    own = [each for each in sentence.earlier() if each.block is sentence.block]
    before = (own[-1] if own else sentence).previous
    return [*own, before] if before else own

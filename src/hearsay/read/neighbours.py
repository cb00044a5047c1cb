"""Whether a sentence near a statement makes a remark on it. It may be about something else, so it makes a flag."""

from hearsay.read.framing import may_be_told_of
from hearsay.read.remarks import AFTER, BEFORE, ON_THE_REST, makes_one_of
from hearsay.read.sentence import Draft, Sentence, Story


def may_be_only_shown(fence: Sentence) -> bool:
    """Whether the text may show a block of code without offering it."""
    return may_be_told_of(fence.block) or _is_called_unreal(fence, is_a_denial=False)


def doubt_from_neighbours(sentence: Sentence, draft: Draft) -> str:
    is_a_denial = bool(draft.parts.get("negated"))
    if _is_called_unreal(sentence, is_a_denial):
        return "The text calls some of its statements unreal, and this may be one."
    if sentence.block.kind == "code":  # framing.py reads the words around it
        return ""
    if any(makes_one_of(BEFORE, each, is_a_denial) for each in _leading_up_to(sentence)):
        return "The sentence before it may bring it in as an example, or as another's words."
    if sentence.following and makes_one_of(AFTER, sentence.following, is_a_denial):
        return "The sentence after it may take it back."
    return ""


def _is_called_unreal(sentence: Sentence, is_a_denial: bool) -> bool:
    """By a remark anywhere above, such as "The versions below are made up"."""
    return sentence.start > sentence.story.once(_where_denials_turn_unreal if is_a_denial else _where_it_turns_unreal)


def _where_it_turns_unreal(story: Story, beside_a_denial: bool = False) -> int:
    remarks = (each for each in story.sentences if makes_one_of(ON_THE_REST, each, beside_a_denial))
    return next((remark.start for remark in remarks), len(story.text))


def _where_denials_turn_unreal(story: Story) -> int:
    return _where_it_turns_unreal(story, beside_a_denial=True)


def _leading_up_to(sentence: Sentence) -> list[Sentence]:
    """Those before it in its paragraph, the last of the paragraph before, and the lead-in of its list."""
    own = [each for each in sentence.earlier() if each.block is sentence.block]
    before = (own[-1] if own else sentence).previous
    return [*own, *filter(None, (before, sentence.parent))]

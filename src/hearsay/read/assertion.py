"""Whether the author asserts a draft's words. Only then may they be contradicted."""

from typing import Literal, NamedTuple

from hearsay.read import framing, scope
from hearsay.read.grammar import doubt_from_grammar
from hearsay.read.neighbours import doubt_from_neighbours
from hearsay.read.sentence import Draft, Sentence

ANOTHERS_WORDS = "These may be another's words, quoted."
A_BOUND = "(before|until|till|after|prior to|below|above|(older|earlier|newer|later) than) NOUN?"
UNSAID = {
    scope.SHOWN: "The words are shown, not meant: an example, a log or a mistake.",
    scope.HEDGED: "The author is not sure of it, or it is only a plan.",
    scope.ASKED: "It is a question.",
}
# A release is named without being vouched for.
UNVOUCHED = {
    scope.PAST: "The text tells what was in use, and does not vouch for it.",
    scope.DIAGNOSIS: "The text tells of a fault, and this may be its cause.",
    scope.DENIED: "The text denies something of it.",
}


class Doubt(NamedTuple):
    why: str
    # With the first, it is no claim. With the second, a clash is dropped. With the last, a clash is flagged.
    weight: Literal["not said", "disowned", "unsure"]


def doubt_about(sentence: Sentence, draft: Draft) -> Doubt | None:
    stances = {token.stance for token in (*draft.tokens[: 1 if draft.statement else None], draft.opening) if token}
    unsaid = next((stance for stance in UNSAID if stance in stances), None)
    if draft.kind == "citation":  # "they said" is also how a quotation is brought in
        if not unsaid or sentence.block.quoted:
            return None
        return Doubt(UNSAID[unsaid], "disowned") if unsaid == scope.SHOWN else _of_what_is_unsaid(unsaid, sentence)
    if unsaid:
        return _of_what_is_unsaid(unsaid, sentence)
    if _is_of_other_releases(sentence, draft):
        return Doubt("It is said of the releases before or after that one.", "not said")
    if doubt := _by_cues(stances, sentence, draft) or _by_a_condition(stances, draft):
        return doubt
    why = _by_its_place(sentence, draft) or doubt_from_neighbours(sentence, draft)
    return Doubt(why, "unsure") if why else None


def _of_what_is_unsaid(stance: str, sentence: Sentence) -> Doubt | None:
    if stance == scope.SHOWN or not sentence.story.lexicon.background.is_asked:
        return Doubt(UNSAID[stance], "not said")
    return Doubt(UNSAID[stance], "disowned") if stance == scope.HEDGED else None


def _is_of_other_releases(sentence: Sentence, draft: Draft) -> bool:
    """ "Before kelp 1.2, there is no `f`" says nothing of kelp 1.2."""
    if draft.vouches or "vulnerability" in draft.parts or draft.kind in ("latest_version", "api_behavior"):
        return False
    meant = sentence.releases_of(draft)
    return bool(meant) and all(sentence.follows(A_BOUND, sentence.units.index(each.first)) for each in meant)


def _by_cues(stances: set[str], sentence: Sentence, draft: Draft) -> Doubt | None:
    unvouched = sorted(stances & UNVOUCHED.keys())
    if (draft.vouches or draft.is_candidate) and scope.GONE in stances:
        return Doubt("The text sets that release aside.", "not said")
    if draft.is_candidate and unvouched and (draft.vouches or unvouched != [scope.DENIED]):
        return Doubt(UNVOUCHED[unvouched[0]], "not said")
    if scope.QUOTED in stances or sentence.block.quoted:
        return Doubt(ANOTHERS_WORDS, "disowned")
    if draft.about and draft.about.last.stance in (scope.SHOWN, scope.HEDGED):
        return Doubt("The words that name the package are not sure of it.", "disowned")
    if draft.tokens[-1].is_done:  # the change that mends a fault is not its cause
        unvouched = [stance for stance in unvouched if stance == scope.PAST]
    return Doubt(UNVOUCHED[unvouched[0]], "disowned") if draft.vouches and unvouched else None


def _by_its_place(sentence: Sentence, draft: Draft) -> str:
    if sentence.block.kind == "code":
        return (
            "The text may only tell of this code, and not offer it." if framing.may_be_told_of(sentence.block) else ""
        )
    if sentence.parent and framing.lists_what_is_unasserted(sentence.parent.text):
        return "The words stand under a line that may set them apart."
    if _is_in_an_odd_column(sentence, draft):
        return "The column's header has more words, which may change its sense."
    is_by_rule = sentence.given is None and not draft.statement and draft.kind != "audience_affinity"
    return doubt_from_grammar(sentence, draft) if is_by_rule else ""


def _is_in_an_odd_column(row: Sentence, draft: Draft) -> bool:
    fix = draft.about.last if draft.about and "vulnerability" in draft.parts else None
    return any(token is fix or token in draft.tokens for role in row.odd_columns for token in row.cells.get(role, ()))


def _by_a_condition(stances: set[str], draft: Draft) -> Doubt | None:
    is_a_rule = draft.statement or (draft.vouches and (draft.tokens[-1].is_done or draft.tokens[-1].wanted))
    if scope.CONDITIONAL in stances and not is_a_rule:
        return Doubt("It is said under a condition.", "disowned")
    return None

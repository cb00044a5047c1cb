"""Whether a clause states a relation plainly. It does if all its words are listed for that relation.

An unlisted word may bring in another speaker, a wish or the opposite sense, so with one the clause is not plain.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from hearsay.read import match
from hearsay.read.document.tokens import Token
from hearsay.read.sentence import Sentence

# These may stand in any plain clause. Prepositions may not, since they give a statement its direction.
LIGHT = (
    "AUX|can|'s|'('|')'|it|its|this|that|both|too|as well|always|today|NOUN of?|(on|from) REGISTRY"
    "|(note|remember|mind) that?|for record ','|^ (plus|and|fyi|btw|yes) ','?|^ ','"
)
AUTHOR = "i|i've|we|we've|us|you (can|get)|(this|that) <word>? (pr|change|commit|branch|patch|merge|UPGRADE)"
OPENS_A_CLAUSE = (
    "';'|':'|DASH|so|but|because|although|though|while|whereas|however ','?|since (?!VERSION)"
    "|(','? and|',') (?=i|we|i've|we've|you)|',' and"
)
NOT_FILLERS = "barely hardly rarely scarcely poorly badly partly mostly formerly nearly nominally falsely".split()
NOT_FILLERS += "locally manually internally temporarily apply".split()


class Wording(NamedTuple):
    """Patterns of single words or short phrases. match.py explains their form."""

    states: str  # a plain clause has one of these
    light: str = ""  # and may have these
    order: str = ""  # what it must hold, the things included, where their order matters
    ends: str = "END|since|as (i|we|it)|while"  # what may follow it
    unless: str = ""  # anywhere in its sentence
    may_be_ours: bool = False  # else "our" makes it a statement about the author's own thing
    of_no_trouble: str = ""  # to deny one of these is to say nothing: "runs without problems"


Sense = Literal["affirmed", "denied"] | None


def affirmed_if(is_plain: object) -> Sense:
    return "affirmed" if is_plain else None


def sense_of(sentence: Sentence, things: Sequence[Token], wording: Wording, *reaching: Token) -> Sense:
    """None unless the clause that holds the things, and reaches to any other words given, is plain."""
    places = [sentence.units.index(thing) for thing in (*things, *reaching)]
    before = _words(sentence.units[clause_start(sentence, min(places)) : max(places) + 1], things, wording)
    after = _words(sentence.units[max(places) + 1 :], things, wording)
    if stop := match.search("BREAK", match.encoded(after)):
        after = after[: stop.end()]
    listed = "|".join(filter(None, [wording.states, wording.light, LIGHT]))
    plain = match.match(f"({listed})* (?={wording.ends})", match.encoded([*before, *after]), 0)
    if not plain or plain.end() < len(before):
        return None
    own = [*before, *after][: plain.end()]
    if not match.search(wording.states, match.encoded(own)):
        return None
    in_order = sorted([*own, *things], key=lambda token: token.start)
    if not match.search(wording.order, match.encoded(in_order)) or (wording.unless and sentence.has(wording.unless)):
        return None
    if not wording.may_be_ours and any(token.is_ours for token in in_order):
        return None
    denials = sum(token.is_denied and not (at and in_order[at - 1].is_denied) for at, token in enumerate(in_order))
    denials += sum(token.value == "nothing" for token in own)
    return None if denials > 1 else "denied" if denials else "affirmed"


def leads_plainly(sentence: Sentence, at: int, wording: Wording, things: Sequence[Token] = ()) -> bool:
    """Whether the words of its clause that lead up to unit `at` are plain. Those after it may be any."""
    before = _words(sentence.units[clause_start(sentence, at) : at], things, wording)
    code = match.encoded(before)
    if any(token.is_denied for token in (*before, sentence.units[at])):
        return False
    is_listed = match.match(f"({wording.states}|{wording.light}|{LIGHT})* $", code, 0)
    return bool(is_listed and match.search(f"{wording.states}|^ (NOUN of?|QUALITY|VERSION)* $", code))


def clause_start(sentence: Sentence, at: int) -> int:
    ends = (sentence.goes_on(OPENS_A_CLAUSE, place) for place in range(at - 1, -1, -1))
    return next((end for end in ends if end is not None and end <= at), 0)


def _words(units: Sequence[Token], things: Sequence[Token], wording: Wording) -> list[Token]:
    def says_nothing(token: Token) -> bool:
        if token.is_denied:
            return bool(wording.of_no_trouble and match.match(wording.of_no_trouble, match.encoded([token]), 0))
        return token.kind == "word" and token.value.endswith("ly") and token.value not in NOT_FILLERS

    return [token for token in units if token not in things and not says_nothing(token)]

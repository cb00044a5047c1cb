"""A draft of what stands together: a plain statement, or one that is reported only as a flag."""

from typing import Any

from hearsay.model.claims import ClaimType
from hearsay.read import match
from hearsay.read.assertion import UNKNOWN_WORDING
from hearsay.read.document.tokens import Token
from hearsay.read.sentence import Draft, Mention, Sentence
from hearsay.read.wording import Sense


def candidate(
    rule: match.Rule, kind: ClaimType, tokens: list[Token], about: Mention | None, sense: Sense, **parts: Any
) -> Draft:
    """Without a plain sense it is a candidate, and is taken as denied if any of its words is."""
    if sense:
        return Draft(rule, kind, tokens, about, {"negated": sense == "denied"} | parts, is_plain=True)
    is_denied = any(token.says_no for token in tokens)
    return Draft(rule, kind, tokens, about, {"negated": is_denied} | parts, UNKNOWN_WORDING, by_the_way=True)


def between(sentence: Sentence, things: list[Token]) -> list[Token]:
    places = [sentence.units.index(thing) for thing in things]
    return sentence.units[min(places) : max(places) + 1]

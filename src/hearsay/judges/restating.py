"""Backs a claim by code where an official sentence says the same in the same words. It never contradicts."""

import re
from collections.abc import Sequence

from hearsay.model.findings import Decided, Passage, Proof
from hearsay.pages.anchoring import is_anchored
from hearsay.pages.document import sentences_of
from hearsay.pages.terms import stem

FILLER = set("a an the is are be to does do by in s its it this any behavior behaviour method function library".split())
DENIAL = r"\b(?:not|no|never|cannot|without|nor)\b|n['’]t\b"
FEWEST_WORDS = 3


def by_restating(statement: str, subject: str, symbol: str | None, passages: Sequence[Passage]) -> Decided | None:
    """The sentence may leave out the subject's name, and may add nothing but filler: no condition, no qualifier."""
    names = {word for name in (subject, symbol or "") for word in re.findall(r"\w+", name.lower())}
    claimed = _terms(re.sub(r"^(?:In|The) (?:Python|Node\S*) |^(?:Python|Node\S*)['’]s ", "", statement), names)
    if len(claimed) < FEWEST_WORDS:
        return None
    for passage in passages:
        if passage.is_code or (not is_anchored(passage, symbol) if symbol else passage.api_heading):
            continue
        for sentence in sentences_of(passage.text):
            said = _terms(sentence, names)
            # "X is the default Y" and "the default Y is X" are one statement, and so is a moved "by default".
            turns = range(len(said)) if "default" in said and re.search(r"\b(?:is|are)\b", statement) else [0]
            is_same = any(_plain(said[at:] + said[:at]) == _plain(claimed) for at in turns)
            is_about_it = symbol or not names.isdisjoint(re.findall(r"\w+", sentence.lower()))
            if is_same and is_about_it and said.count("default") == claimed.count("default") and sentence[-1] == ".":
                return Decided(True, Proof("docs", passage.url, sentence), "The documentation says the same.")
    return None


def _terms(text: str, names: set[str]) -> list[str]:
    words = re.findall(r"\d[\d.,]*\d|\w+", re.sub(DENIAL, " not ", text.lower()))
    return [stem(word) for word in words if word not in FILLER and word not in names]


def _plain(terms: list[str]) -> list[str]:
    return [term for term in terms if term != "default"]

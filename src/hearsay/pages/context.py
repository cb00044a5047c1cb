"""The sentence around a quote, and what the quote leaves out of it."""

import re
from collections.abc import Iterator

from hearsay.pages.document import SENTENCE_END
from hearsay.pages.likeness import missing_numbers

REACH = 600
DENIAL = re.compile(
    r"(?i)\b(?:not|no|never|neither|nor|none|nobody|cannot|den(?:y|ies|ied)|reject\w*|refut\w+|disput\w+|false(?:ly)?|"
    r"untrue|myth|wrong(?:ly)?|doubt\w*|unlikely|fail(?:s|ed)? to)\b|\b\w+n['’]t\b"
)
CONDITION = re.compile(
    r"(?i)\b(?:if|unless|whether|except|only (?:when|if|for|in|on)|provided|assuming|until|as long as|alleged\w*|"
    r"claim(?:s|ed)|might|supposedly)\b"
)


def sentence_around(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands before and after a stretch, up to the ends of its sentence."""
    lead = max((found.end() for found in SENTENCE_END.finditer(text, max(0, start - REACH), start + 1)), default=0)
    tail = SENTENCE_END.search(text, end, end + REACH)
    before, after = text[max(lead, start - REACH) : start], text[end : tail.start() if tail else end + REACH]
    return re.sub(r"\s+", " ", before).lstrip(), re.sub(r"\s+", " ", after).rstrip()


def cautions(claim: str, before: str, quote: str, after: str, *, is_backing: bool) -> Iterator[str]:
    """`is_backing` says that the quote is offered in support of the claim."""
    denial = DENIAL.search(before) or re.search(
        r"(?i)^\W*(?:is|was|are|were)\b.{0,20}?\b(?:not|false|untrue|wrong|myth)\b", after
    )
    if denial:
        yield f'The quote leaves out a denial in its sentence: "{denial[0].strip()}".'
    if condition := CONDITION.search(before) or CONDITION.search(after):
        yield f'The quote leaves out a condition in its sentence: "{condition[0]}".'
    if is_backing and (own := DENIAL.search(quote)) and not DENIAL.search(claim):
        yield f'The quote has a denial, "{own[0]}", and the claim has none. It may say the opposite.'
    if is_backing and (numbers := missing_numbers(claim, quote)):
        yield f"The claim has a number that the quote lacks: {', '.join(numbers)}."

"""The words in or after a statement that may take something from it."""

from hearsay.read.document.tokens import Token
from hearsay.read.sentence import Draft, Mention, Sentence
from hearsay.read.units import denials_in, may_weaken
from hearsay.read.vouching import OF_USING, USES

# What may follow a denial, beside the library's own name, and leave it whole.
NARROWS_NOTHING = (
    "in|on|under|from|of|as of|since|until|before|VERSION|<date>|REGISTRY|registry|<runtime>|standard library|'s"
    "|this? (version|release)|LATEST|current|FLAW|function|method|api|upstream|it|at all|anywhere|ever|today|natively"
    "|at (moment|present|this? time (of writing)?)|last (week|month|year|update)|for years|out of box"
)
ENDS_A_STATEMENT = (
    "END|in (favour|favor)|since|as (i|we|it|you)|by (its|their)? MAKERS|due to|after|for ... (error|FLAW)"
    "|over <word>? FLAW|like|according"
)
SECOND_THOUGHTS = (
    "assume|assumption|guess|suppose|seem|believe|theory|story|view|claim|nonsense|lie|undid|reverted|sic|outdated"
    "|'❌'|by (accident|mistake)|all i know|'(' (planned|mocked|per|need check|in test)"
    "|be case|have look|as far as|what ... (wrote|said)"
)
# With one of these, a denial is of the degree alone: "does not fully support".
DEGREES = set(
    """always cleanly completely correctly easily entirely exactly fully nicely perfectly properly reliably safely
    smoothly strictly well""".split()
)
LONGEST_AFTERTHOUGHT = 8


def is_narrowed(sentence: Sentence, draft: Draft, start: int) -> bool:
    """ "…on Windows" or "…in the lockfile" follows, so it may be true there."""
    is_denial, at = draft.parts.get("negated"), draft.end
    if at is None or not (is_denial or draft.rule.can_be_narrowed):
        return False
    library = draft.about.name.text if draft.about else draft.parts.get("symbol", "").partition(".")[0]
    endings = ENDS_A_STATEMENT if is_denial else f"{ENDS_A_STATEMENT}|to|for (this|that)|that"  # a purpose
    while sentence.goes_on(endings, at) is None:
        is_its_library = sentence.units[at].text.lower() == library.lower()
        if (at := sentence.goes_on("ANY NOUN?" if is_its_library else NARROWS_NOTHING, at)) is None:
            return True
    return False


def is_weakened(sentence: Sentence, draft: Draft, start: int) -> bool:
    near = [] if draft.vouches else _tokens_around(sentence, draft, start)
    is_denied = any(token.is_denied for token in near)
    is_partly_denied = is_denied and any(token.value in DEGREES for token in near)
    ends_in_only = any(token.value == "only" for token in near[-1:])
    return is_partly_denied or ends_in_only or any(map(may_weaken, near))


def is_denial_undone(sentence: Sentence, draft: Draft, start: int) -> bool:
    """ "It won't run without…" and "it wasn't fixed until…" say that it does, or was."""
    is_denied = any(token.is_denied for token in sentence.units[start : _end_of(sentence, draft, start)])
    return is_denied and (sentence.has("until|till", start) or denials_in(_tokens_around(sentence, draft, start)) > 1)


def is_taken_back(sentence: Sentence, draft: Draft, start: int) -> bool:
    """By the few words that end its sentence: "…(a guess)", "…, or not", "…is a lie"."""
    end = _end_of(sentence, draft, start)
    last = sentence.units[end:]
    if len(last) > LONGEST_AFTERTHOUGHT or sentence.has("so|VERSION", end) or any(token.in_code for token in last):
        return False
    ends_in_a_denial = any(token.is_denied and token.kind == "mark" for token in last)
    return ends_in_a_denial or sentence.has(SECOND_THOUGHTS, end)


def is_of_another_version(sentence: Sentence, draft: Draft, start: int) -> bool:
    """A symbol is looked up in the release that its sentence names, but "…, unlike in 1.2" is not said of that one."""
    if not draft.parts.get("symbol") or not (named := sentence.releases_of(draft)):
        return False
    symbol = sentence.units.index(draft.subject) if draft.subject in sentence.units else start
    end = sentence.end_of(draft.tokens, symbol)
    return not any(_is_the_setting(sentence, each, symbol, end) for each in named)


def _is_the_setting(sentence: Sentence, release: Mention, start: int, end: int) -> bool:
    first, last = sentence.units.index(release.first), sentence.units.index(release.last)
    if last >= start:
        return not sentence.has("(?!'(') BREAK|except|though|although|unlike", end, first)
    if sentence.goes_on("'s", last + 1):
        return not sentence.says("longer", "anymore")
    is_in_its_clause = not sentence.has("BREAK", last, start) or sentence.goes_on("','? which", last + 1)
    opens = sentence.follows("(^|OPENER|that) (in|on|with|under|as of|since|using|for)", first)
    is_in_use = release.role == "new" or sentence.is_led_by(USES, OF_USING, first)
    is_its_ground = sentence.goes_on("END|you|we", last + 1) and not sentence.has("but", last, start)
    return bool(is_in_its_clause or ((opens or is_in_use) and release.role != "old" and is_its_ground))


def _tokens_around(sentence: Sentence, draft: Draft, start: int) -> list[Token]:
    """The statement's own, with the adverbs and denials that its units leave out."""
    end = _end_of(sentence, draft, start)
    before = sentence.units[start - 2 if sentence.follows("','", start) else start - 1].end if start > 1 else 0
    after = sentence.units[end].start if end < len(sentence.units) else len(sentence.story.text)
    return [token for token in sentence.tokens if before <= token.start < after]


def _end_of(sentence: Sentence, draft: Draft, start: int) -> int:
    """The unit after the statement's last word."""
    return sentence.end_of([*draft.tokens, draft.about.last if draft.about else None], start)

"""How much of a sentence its author asserts."""

import re

from hearsay.model.patterns import pattern


def _any_of(phrases: str) -> re.Pattern[str]:
    """A pattern for lower-case text, from phrases that are separated by commas."""
    each = re.sub(r"\|\s+", "|", " ".join(phrases.split())).split(", ")
    return pattern(rf"\b(?:{'|'.join(each)})(?!\w)")


# The words are shown, not meant: a mistake, an error message, another's claim. Commands in them are not meant either.
SHOWN = _any_of(
    r"""wrongly, incorrectly, mistakenly, erroneously, falsely, by mistake, my mistake,
    (?:was|is|were|that's|am) (?:wrong|incorrect|false|not true|untrue|a mistake|a typo), not true that, bogus,
    hallucinat\w+, made[- ]up, non-?existent, invented, misspel\w+, typo'?d, typosquat\w*,
    (?:i|we) (?:had )?(?:said|claimed|wrote|stated|thought|assumed|told),
    (?:earlier|previously|originally|initially) (?:said|claimed|stated|wrote|suggested), claim(?:s|ed)(?! are),
    the claim, used to, ignore my, npm err, no matching distribution, could not find a version, traceback, etarget,
    e404, (?:do not|don't|never) (?:run|install|use|call|pass|write), for (?:example|instance), e\.g,
    hypothetical\w*, imagine, suppose, pretend, something like, placeholder"""
)
# It is not known, or not yet so.
UNSURE = _any_of(
    r"""if, unless, whether, assuming, provided that, in case, might, may(?! \d), could, would, maybe, perhaps,
    probably, possibly, presumably, likely, apparently, supposedly, allegedly, reportedly, hopefully, seems?,
    appears? to, not (?:sure|certain|clear|confirmed|verified), unsure, unclear, unverified, unconfirmed,
    (?:i|we) (?:think|believe|guess|suspect|doubt|hope|expect|assume|recall|wonder),
    (?:i|we) (?:don't|do not) (?:think|know|believe), iirc, afaik, as far as (?:i|we), from memory,
    (?:have|has|could|can|did)(?:n't|'t|not| not) (?:yet )?(?:check|verif|confirm|test)\w*,
    should (?:not )?(?:be|fix|resolve|address|patch|clear|have|also|work|contain|include|accept|support|take),
    expected to, supposed to, (?:needs?|have) to (?:check|verify|confirm),
    (?:check|verify|confirm|ensure|make sure) that, todo, fixme,
    (?:i|we)(?: will|'ll| plan| intend| want| hope| aim| are going|'re going),
    will (?:be|ship|land|drop|add|bring|have|require|remove|support|come|include), plan(?:s|ned|ning)? (?:to|for),
    not yet (?:released|out),
    upcoming, unreleased, forthcoming, eventually, in (?:the |a )?future, follow-up, wait(?:ing)? (?:for|on|until),
    blocked (?:on|by|until), as soon as, is due, scheduled for,
    (?:once|when|until|after) (?:\S+ ){1,4}(?:ships|lands|arrives|comes out|is (?:released|out|published|available)),
    next (?:week|month|quarter|sprint|year)"""
)
# The command is named, but not as one that works.
FAILING = _any_of(
    "fail\\w*, errors?, errored, broke\\w*, crash\\w*, tried, instead of, removed, dropped, reverted, replaced"
)
# What stands under such a heading or lead-in is not asserted.
SHOWING_HEADER = pattern(
    r"^\W*(?:before|old|previous(?:ly)?|wrong|bad|incorrect|broken|don't|was|errors?|logs?|output|traceback|to-?dos?|"
    r"next steps?|future\b.*|follow[- ]?ups?|roadmap|(?:open )?questions?|ideas?|template|repro\w*|steps to reproduce)"
    r"(?: (?:way|code|version|usage|output|message|behaviou?r|work|\(.*\)))?\W*$|❌"
)
SHOWING_LEAD_IN = _any_of(
    "fail(?:s|ed|ing)?, errors?, raises?, raised, throws?, broke, logs?, output, old, wrong, instead of, "
    "previously, tried, no longer"
)
LOG_LINE = pattern(
    r"^\W*(?:error\b|err!|npm (?:err|error|warn)|warn(?:ing)?:(?= [a-z]+ing )|fatal:|e: |\w+(?:error|exception):|"
    r"\d\d:\d\d:\d\d)"
)
CLAUSE = pattern(
    r";|,? (?=(?:so|but|because|although|though|however|while) )|, (?=(?:which|and|if|unless|i|we) )| [-–—] |—| \("
)
QUOTED = pattern(r'"[^"]*"')
CODE = pattern(r"`[^`]*`")


def _prose(text: str) -> str:
    """Lower case, and as long as the text. Words in code and quotations set no stance."""
    lower = text.lower() if text.isascii() else "".join(c.lower()[0] for c in text)
    return QUOTED.sub(lambda found: "_" * len(found[0]), CODE.sub(lambda found: "_" * len(found[0]), lower))


def is_shown(text: str) -> bool:
    prose = _prose(text)
    is_question = prose.rstrip("\"')_* ").endswith("?")
    example = SHOWN.search(prose)
    in_passing = example and example[0] in ("e.g", "for example", "for instance") and "(" in prose[: example.start()]
    return is_question or bool(LOG_LINE.match(prose)) or bool(example and not in_passing)


def asserted_length(text: str) -> int:
    """A hedge reaches from the start of its clause to the end. As an afterthought, it covers the whole."""
    if text.startswith("[ ]"):
        return 0
    prose = _prose(text)
    hedge = UNSURE.search(prose)
    if hedge is None:
        return len(text)
    start = max(
        (found.start() for found in CLAUSE.finditer(prose, 0, hedge.end() + 1) if found.start() < hedge.start()),
        default=0,
    )
    rest = prose[start:]
    is_afterthought = len(rest.split()) <= 5 or re.search(r"\b(?:i|wrong|verif\w+|confirm\w*|check\w*|sure)\b", rest)
    return 0 if is_afterthought else start


def has_only_conditions(text: str) -> bool:
    """Whether its hedges are all of the kind that belongs to a rule: "raises KeyError if the key is missing"."""
    return {found[0] for found in UNSURE.finditer(_prose(text))} <= {"if", "unless", "may", "will be"}


def tells_of_failure(text: str) -> bool:
    return bool(FAILING.search(_prose(text)))


def shows_what_follows(header: str, *, is_code: bool) -> bool:
    """Whether a heading or lead-in sets what stands under it apart from the author's own assertions."""
    prose = _prose(header)
    if SHOWING_HEADER.search(prose):
        return True
    if not prose.endswith(":"):
        return False
    if is_code:
        example = SHOWN.search(prose)
        return bool(
            SHOWING_LEAD_IN.search(prose) or (example and example[0] not in ("e.g", "for example", "for instance"))
        )
    return is_shown(header) or asserted_length(header) == 0


def is_log(code: str) -> bool:
    return any(
        LOG_LINE.match(line.lower()) or line.startswith("Traceback")
        for line in code.split("\n")
        if line[:1] not in " \t"
    )

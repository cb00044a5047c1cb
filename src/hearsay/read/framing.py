"""Whether the words around a block offer it, or only show it: as a log, a plan or the thing that is wrong."""

import re

from hearsay.model.patterns import pattern
from hearsay.read.document.blocks import Block
from hearsay.read.document.tokens import Token
from hearsay.read.scope import FAULT, HEDGED, LOG_LINE, REMEDY, SHOWN

SHOWING_HEADER = pattern(
    r"^\W*(?:before|old|previous(?:ly)?|wrong|bad|incorrect|broken|don't|was|errors?|logs?|output|traceback|to-?dos?|"
    r"next steps?|future\b.*|follow[- ]?ups?|roadmap|(?:open )?questions?|ideas?|template|repro\w*|steps to reproduce)"
    r"(?: (?:way|code|version|usage|output|message|behaviou?r|work|\(.*\)))?\W*$|❌"
)
UNASSERTED = pattern(
    r"(?i)\b(?:claims?|statements?|sentences?|assumptions?|hypothes[ie]s|criteria|goals?|examples?|samples?|myths?|"
    r"misconceptions?|hallucinat\w+|wrong|false|untrue|(?:mock|fake|test) (?:data|inputs?)|catch(?:es)? these|"
    r"says|replied|old|deleted|removed from|to verify|please check|preconditions|expected|desired|of done|"
    r"rumou?rs|rejects)\b"
)
LONGEST_HEADING = 8
# What leads in to a block of code says whether it is at fault or the way out. The last word on that counts.
ABOUT_CODE = pattern(
    rf"\b(?:(?P<offered>(?!avoid(?: this)?\W*$)(?:{REMEDY})(?: (?:\S+ ){{0,3}}?(?:{FAULT}|issues?))?|"
    r"instead(?! of)|use|pass|try|run|install|"
    rf"add|should|after|new|updated|now|with(?: this)?(?=:)|to(?=:)|solution)|{FAULT}|issue|raise[sd]|throws?|logs?|"
    r"output|old|instead of|previous(?:ly)?|original(?:ly)?|current(?:ly)?|existing|before|no longer|was|had|said|"
    r"you (?:wrote|have|had|are|call)|your (?:code|call|version|snippet|script|pr|message)|"
    r"suggested|proposed|generated|repro(?:duc\w+)?|ideally|no such|looking at|"
    r"avoid|flags? (?:this|it)|flagged|(?:catche|detect|reject)s|(?:test|sample) input|fixture|pseudo-?code|"
    r"(?:not|\w+n't|never) (?:\w+ ){0,3}this(?=\W*$)|took out|today|watch out|beware|"
    r"(?<!the )(?:change|replace|remove|delete)d?(?: \w+){0,2}(?=:|$))\b"
)
# A page or a heading whose code is not meant to run today.
OF_ANOTHER_TIME = pattern(
    r"(?i)change|history|news|release|migrat|upgrad|whats.?new|deprecat|breaking|legacy|roadmap|\bplans?\b|proposal|"
    r"\b(?:rfc|adr|spec|design|blog|archive)s?\b|versioned|\bv\d|\b\d+\.[\dx]|todo|older|compat"
)
PAST_TENSE = (
    r"\w{3,}(?<!e)ed|blew|broke|threw|took|gave|came|went|hung|bit|sent|got|made|left|ran|kept|brought|wrote|had"
)
ADVERB = r"\w+ly|once|then|just|also"
# A verb in the past that is not the author's own doing, nor an adjective as in "the updated code".
WHAT_HAPPENED = pattern(
    rf"\b(?!(?:i|we|ve|the|an?|is|are|be|been|have|has|s|your|my|our|and|of|with|for|as|to|gets?|if|when|{ADVERB})\b)"
    rf"\w+ (?:(?:{ADVERB}) )?(?:{PAST_TENSE})\b|\b(?:got|received|copied|found) (?:\w+ )?(?:from|in)\b"
)
BLAMED_AFTERWARDS = pattern(
    rf"(?i)\W*(?:(?:and |but )?(?:(?:that|which) (?:is|was)|needless)\b.{{0,40}}\b(?:{FAULT}|nonsense)\b|why\b[^.]*\?|"
    r"[^.]{0,60}(?:\bno such|\binvented|made.up|hallucinat)|(?:this|that|it) \w+n.t (?:run|compile|install)\b)"
)
# A lead-in that shows the code for another end than to be used.
FOR_ANOTHER_END = pattern(
    r"\b(?:slip|invent(?:s|ed)?|hallucinat\w+|have in mind|(?:my|our) (?:patch|fork)|caught|comment\w* out)\b|"
    r"\btests? uses?\b|^given\b|\bwhy\b.*\?$"
)
SAID_TO_FAIL = pattern(
    r"(?i)\W*(?:(?:but |however, )?(?:(?:running )?(?:this|that|it)|which|the (?:\w+ )?above|here)(?: \w+)? )?"
    r"(?:fail|raise|throw|crash|error|"
    r"(?:does|did|will|wo|ca)\W?n.t (?:work|exist|accept|take)|is (?:wrong|invalid|the (?:bug|problem|cause)|why)|"
    r"gives? (?:an? |this )?\w*error|npm ERR|there(?: is|'s) no\b|the (?:bug|problem|issue|mistake) (?:here )?is|"
    r"(?:\S+ ){1,4}(?:has no|takes no|is(?: not|n't) (?:a |an |part |something |valid|supported)|"
    r"does(?: not|n't) (?:exist|accept|take|have)|"
    r"was removed)|should (?:be|read|become)(?: this)?\W*$|becomes\W*$)"
)


def sets_apart(header: list[Token], text: str) -> bool:
    """Whether a heading or a lead-in makes what stands under it other than the author's own assertion."""
    is_lead_in = bool(header) and header[-1].value == ":"
    return bool(SHOWING_HEADER.search(text.lower())) or (is_lead_in and header[-1].stance in (SHOWN, HEDGED))


def lists_what_is_unasserted(header: str) -> bool:
    """As "Assumptions" does, or "False statements:"."""
    return header.count(" ") < LONGEST_HEADING and bool(UNASSERTED.search(header))


def is_at_fault(code: Block) -> bool:
    """Whether a block of code is a log, or is shown as the thing that is wrong."""
    lead_in = re.sub(r"`[^`]*`|[*_]", "", code.preceding).lower().strip()
    last = [*ABOUT_CODE.finditer(lead_in)][-1:]
    lines = [*code.text.split("\n"), code.following]
    is_log = any(LOG_LINE.match(line) for line in lines if line[:1] not in " \t")
    return is_log or bool(last and not last[0]["offered"]) or bool(SAID_TO_FAIL.match(code.following.strip()))


def may_be_told_of(code: Block) -> bool:
    """Whether its lead-in tells what the code did and offers nothing more, or what follows finds fault with it."""
    lead_in = re.sub(r"`[^`]*`|[*_]", "", " ".join(code.preceding.split())).lower().rpartition(". ")[2]
    if BLAMED_AFTERWARDS.match(code.following) or FOR_ANOTHER_END.search(lead_in):
        return True
    past = [*WHAT_HAPPENED.finditer(lead_in)]
    return bool(past) and not any(each["offered"] for each in ABOUT_CODE.finditer(lead_in, past[-1].end()))


def tells_of_another_time(path: str) -> bool:
    """Whether a file's name says that it is a changelog, a plan or the like."""
    return bool(OF_ANOTHER_TIME.search(path.replace("_", " ")))

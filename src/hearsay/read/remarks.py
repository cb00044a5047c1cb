"""The *remarks*: short sentences that point at a statement, and may keep the author from standing behind it.

What a remark can say is too much to list. So for some kinds it is enough that the sentence points, as "That was…" does,
unless it has one of the harmless words that are listed.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hearsay.model.patterns import pattern
from hearsay.read.sentence import Sentence

LONGEST_REMARK = 14

NOT = r"(?:not|never|none|no|\w+n't) (?:\w+ ){0,6}"
UNREAL = (
    r"\b(?:made.up|fict\w+|invented|fabricated|hypothetical|imaginary|are placeholders"
    rf"|{NOT}(?:real|true)(?=\W*$|,))\b"
)
UNTRUE = (
    rf"{UNREAL}|\b(?:false|untrue|wrong|in(?:correct|accurate)|mistake\w*|lies?|joke|kidding|nonsense|myth|bogus"
    r"|hallucinat\w+|correction|doubt|double.check|out of date|turn\w+ out|(?:not really|\w+ly not)(?=\W*$)"
    rf"|{NOT}(?:accurate|right|correct|the case|so(?=\W*$)))\b"
)
UNCHECKED = (
    r"\b(?:guess\w*|hunch|speculat\w+|rumou?rs?|hearsay|story goes|theory|(?:from|by|my) memory|mis(?:read|remember)\w*"
    rf"|unverified|citation|whether this|needs? verif\w+|{NOT}(?:sure|verif\w+|check(?:ed)?|confirm\w*|trust|believe"
    r"|evidence|proof|looked))\b"
)
SPOKEN = r"\b(?:claim\w*|says?|said|told|tells|wrote|answered|replied|quot\w+|past(?:ed|ing)|'s (?:words|suggestion))\b"
WITHDRAWN = r"\b(?:ignore|disregard|retract\w*|withdr\w+|scra(?:p|tch)|strike|forget|never mind|take (?:\w+ )?back)\b"
UNDONE = (
    r"\b(?:reverted|undid|undone|(?:took|rolled) (?:\w+ )?back|(?:dropped|removed) (?:that|this) commit"
    r"|commit is gone|no longer part)\b"
)
IMAGINED = r"\b(?:imagine|suppose|pretend|picture|assume|let's say|scenario|sample|bot|agent|assistant)\b"

POINTS_BACK = (
    r"^(?:\S+ ){0,5}\S+$|^(?:correction|edit|update):"  # so few words need not point, nor need a postscript
    r"|(?:^|\W |least )(?:that|this|those)\b|\babove\b|\b(?:that|this|it)(?:\W*$|[,:;]| back| commit| change)"
)
POINTS_ON = (
    r"^(?:imagine|suppose|let's say|take (?:an?|this)|spot|find|here(?: is| are|'s)) "
    r"|\b(?:below|follow(?:s|ing)|next \w+|of these|whether this|this(?=(?: \w+)?\W*$| is an? (?:sample|example)))\b"
)
POINTS_AT_THE_REST = r"\b(?:below|following|here|this (?:page|doc\w*|text|file|guide))\b"
NAMES_ALL_THE_REST = (
    r"\b(?:statements|sentences|assertions|claims|everything (?:here|below)|(?:each|every) (?:line|statement))\b"
)
# An author who stands behind some words has no need to speak of them as words.
WORDS = r"(?:sentence|statement|assertion|paragraph|passage|excerpt|text|information|wording)s?"
NAMES_THE_WORDS_BELOW = (
    rf"\b(?:this|these|next|following|(?:this|below|here) is the) (?:\w+ )?{WORDS}\b|\b{WORDS} (?:below|that follows?)"
)
NAMES_THE_WORDS_ABOVE = rf"\b(?:that|those|previous|preceding|last|above) {WORDS}\b|\b{WORDS} above|\bthe above is"
# "This is…" mostly means the change, and "that is…" the words. "That keeps…" tells what the change does.
IS_OF_THAT = (
    r"(?:^\W*|\W |\b(?:or|but|least|well) )(?:the above|that(?:'s| is| was| never| can't| isn't| wasn't| line))\b"
    r"|\b(?:of|take) that(?:\W*$|,| with)"
)
BRINGS_SOMETHING_IN = (
    r"^here(?: is| are|'s) (?:what|one|\w+ \w+ (?:of|from))\b|^an example\b|\b(?:(?:as|what) follows|the following)\b"
    r"|\bbelow\b|\bthis(?: one| into \w+)?\W*$"
)
TELLS_WHERE_IT_IS_FROM = (
    r"\w (?:this|that|(?<=heard )it|(?<=read )it)(?: up)? (?:on|in|at|from|off)\b|^(?:source:|cop\w+ from|seen on)"
    r"|^(?:this|that|it) (?:came|comes|is|was) (?:\w+ )?from\b"
)

# These leave the statement whole.
OF_THE_WORK = (
    r"\b(?:chang|updat|upgrad|bump|fix|resolv|remov|renam|replac|add|test|verif|check|confirm|requir|instal|includ"
    r"|pinn|implement|commit|deploy|block|packag|dependenc|vulnerabilit|advisor|audit|releas|licen|command|issue|caus)"
    r"|\b(?:summary|overview|breakdown|details?|steps?|results?|findings?|problems?|short|note|mind|table|a list|usage"
    r"|versions|pr|thanks|why|because|all|everything|enough|gone|fine|good|safe|easy|(?:is|'s) it|what (?:i|we|you)"
    r"|into this|r[au]n|use|see|do|did|try|need)\b"
)
A_PRIMARY_SOURCE = (
    r"\b(?:pypi|npm|registry|osv|nvd|github|changelog|docs|documentation|metadata|source code|scan\w*|logs?"
    r"|lock\w*|ci|build|review|dependabot|upstream|production|staging|branch)\b"
)
OFFERS_MORE = (
    r"\b(?:want|like|should|shall|questions?|thoughts|anything|review|look|merge|ok|okay|good|ready|help|next|sense"
    r"|why|what|how)\b"
)
IS_NO_REMARK = pattern(
    r"^(?:no \w|nothing)|\b(?:advisory|changelog|docs) say|\b(?:can(?!')|if(?! i)|you)\b(?!.*\?)"
    r"|\b(?:this|that|it) (?:\w+ )?(?:fixes|resolves|prevents|avoids)"
)


class Remark(NamedTuple):
    """A sentence makes it if it has all the patterns of `has`, and not that of `unless`."""

    has: Sequence[str]
    unless: str = ""
    # Beside a reviewer's finding that a thing is not there, such a remark is about the code.
    may_be_of_code: bool = False


ON_THE_REST = [
    Remark([POINTS_AT_THE_REST, NAMES_ALL_THE_REST, rf"{UNTRUE}|\ban error\b"]),
    Remark([rf"{POINTS_AT_THE_REST}|\bversions?\b", UNREAL], may_be_of_code=True),
]
SECONDHAND = Remark([TELLS_WHERE_IT_IS_FROM], unless=f"{A_PRIMARY_SOURCE}|{OF_THE_WORK}")
BEFORE = [
    Remark([NAMES_THE_WORDS_BELOW]),
    SECONDHAND,
    Remark([POINTS_ON, f"{SPOKEN}|{IMAGINED}|{UNCHECKED}|{UNTRUE}"], may_be_of_code=True),
    Remark([BRINGS_SOMETHING_IN], unless=OF_THE_WORK, may_be_of_code=True),
    Remark([r"\?$", rf"{BRINGS_SOMETHING_IN}|\btrue\b"], may_be_of_code=True),
]
AFTER = [
    Remark([NAMES_THE_WORDS_ABOVE]),
    SECONDHAND,
    Remark([POINTS_BACK, f"{SPOKEN}|{WITHDRAWN}|{UNCHECKED}"]),
    Remark([POINTS_BACK, rf"{UNTRUE}|{UNDONE}|(?:^|[,:] )no\b(?:\W*$|,| it)"], may_be_of_code=True),
    Remark([IS_OF_THAT], unless=OF_THE_WORK, may_be_of_code=True),
    Remark([r"\?$"], unless=OFFERS_MORE, may_be_of_code=True),
]


def makes_one_of(remarks: list[Remark], sentence: Sentence, beside_a_denial: bool) -> bool:
    is_prose = sentence.block.kind == "paragraph" and not sentence.block.in_list and "`" not in sentence.raw
    if not is_prose or sentence.raw.count(" ") >= LONGEST_REMARK:
        return False
    text = sentence.text.lower()
    possible = (each for each in remarks if not (beside_a_denial and each.may_be_of_code))
    return any(_is_made(each, text) for each in possible) and not IS_NO_REMARK.search(text)


def _is_made(remark: Remark, text: str) -> bool:
    has_all = all(re.search(source, text) for source in remark.has)
    return has_all and not (remark.unless and re.search(remark.unless, text))

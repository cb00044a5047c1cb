"""The tokens that patterns are matched against. Articles and denials become marks on the token after them."""

from hearsay.model import words
from hearsay.model.patterns import pattern
from hearsay.read.document.tokens import Token
from hearsay.read.vocabulary import DENIALS

MARKS_A_MISTAKE = set("❌✗✘🚫⛔")
ARTICLES = set("the a an our my your their".split())
# Words that change nothing of what a rule looks for. Patterns are written without them.
ASIDES = {'"', *"also now still already just first even yet then itself any such longer long".split()}
# So is any word in -ly, but for these.
NOT_ASIDES = set(
    """apply rely reply supply imply early nightly barely hardly rarely scarcely poorly badly partly partially mostly
    largely nearly nominally seemingly ideally theoretically formerly originally locally manually internally temporarily
    separately indirectly basically practically essentially effectively virtually roughly""".split()
)
# An aside in -ly may weaken a statement, as "purportedly" does, unless it is one of these.
PLAIN_ADVERBS = set(
    """actually additionally automatically certainly clearly cleanly completely conveniently correctly currently
    definitely directly easily entirely exactly explicitly finally fortunately fully happily immediately importantly
    luckily natively newly nicely notably officially only perfectly permissively properly publicly quietly really
    recently reliably sadly safely silently simply smoothly specifically strictly successfully thankfully
    unfortunately""".split()
)
NO_TROUBLE = pattern(
    "(?:without|no) (?:trouble|problems?|issues?|complaint|difficulty|hitch)|without (?:changes?|modification)"
)
PASSES_A_DENIAL_ON = set("be been being to by of in".split())
STAYS_A_UNIT = ("lacks", "lack", "nor", "none", "nothing")  # though it denies


def units_of(tokens: list[Token]) -> list[Token]:
    units: list[Token] = []
    article, is_denied, denied_clause = "", False, None
    for at, token in enumerate(tokens):
        word = token.value if token.kind in ("word", "mark") and not token.in_code else ""
        if word in ("only", "just") and units and units[-1].value == "," and any(unit.is_denied for unit in units):
            word = token.value = "but"  # in "no `a`, only `b`", the list ends at the comma
        if word in DENIALS and token.text != "None" and not _is_not_only(tokens, at):
            is_denied, denied_clause = True, token.clause if word == "neither" else denied_clause
            if word not in STAYS_A_UNIT:
                continue
        is_a_bullet = not units and token.kind == "mark" and not word.isascii() and word not in MARKS_A_MISTAKE
        if word in ARTICLES:
            article = word
        elif is_denied and NO_TROUBLE.fullmatch(f"{tokens[at - 1].value} {word}"):
            is_denied = False  # "runs without trouble" denies nothing of the running
        elif not is_a_bullet and not _is_an_aside(word):
            is_denied = is_denied or (word.endswith("n't") and not _is_not_only(tokens, at))
            token.value = _written_out(word, units[-1].value if units else "") or token.value
            token.article, token.is_denied = article, is_denied or token.clause == denied_clause
            article, is_denied = "", is_denied and (word in PASSES_A_DENIAL_ON or word.endswith("n't"))
            units.append(token)
    return units


def _is_not_only(tokens: list[Token], at: int) -> bool:
    """ "Not only" denies nothing."""
    return any(each.value in ("only", "just", "merely") for each in tokens[at + 1 : at + 2])


def denials_in(tokens: list[Token]) -> int:
    """ "Neither … nor" is one."""
    said = (token.text.lower() for token in tokens if token.kind == "word" and not token.in_code)
    return sum(word.endswith("n't") or word in DENIALS - {"nor", "none"} for word in said)


def _written_out(word: str, before: str) -> str:
    """The verb of a contraction."""
    if word.endswith("n't"):
        return {"can't": "can", "won't": "will"}.get(word, word[:-3])
    if word == "'s" and before in ("it", "that", "there", "what", "here"):
        return "is"
    return "are" if word in ("we're", "you're", "i'm") else ""


def _is_an_aside(word: str) -> bool:
    return word in ASIDES or (word.endswith("ly") and word not in NOT_ASIDES and words.is_ordinary(word))


def may_weaken(token: Token) -> bool:
    is_an_adverb = token.kind == "word" and not token.in_code and token.value.endswith("ly")
    return is_an_adverb and token.value not in PLAIN_ADVERBS and _is_an_aside(token.value)

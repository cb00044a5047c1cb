"""A text's words, in the forms by which a statement and a page are compared."""

import re
from functools import lru_cache

ROOT_LETTERS = 6
IN_CODE = re.compile(r"`[^`]+`|\b[A-Z]{3,}\b|\d+")
PART_OF_A_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
BRITISH = re.compile(r"(?<=\w{3})(?:our(?=s?$|ed$)|is(?=e[sd]?$|ing$|ation))")
AMERICAN = {"our": "or", "is": "iz"}
NUMBERS = {word: str(n) for n, word in enumerate("zero one two three four five six seven eight nine ten".split())}
WORDS_OF_DOCS = {
    "unless|out of the box|left alone|normally": "default",
    "hands? (?:you )?back|gives? (?:you )?back|comes? back": "returns",
    "throws?|blows? up|refus|complain": "raises error",
    "safe|danger": "secure",
    "at most|up to|caps?\\b|no more than": "maximum limit",
    "turns? .{0,30}into": "converted",
    "turn(?:s|ed)? .{0,10}on\\b|switch(?:es|ed)? .{0,10}on\\b": "enabled",
    "turn(?:s|ed)? .{0,10}off\\b|switch(?:es|ed)? .{0,10}off\\b": "disabled",
    "throws? away|drops?|forgets?": "discarded ignored",
}
COMMON = set(
    """a an and are as at be by can do does each for from has have if in inside into is it its of on or over s that the
    then this to was when will with not no after library python node js api""".split()
)
# They could stand in a statement about anything.
VAGUE = """allow support let keep use run make give take get put need want work go come hand pick leave turn show set
    start end treat accept hold stay happen ship always never only also still just own every all any some one two five
    ten several more most other same you your they them their there what whatever which while until unless than so but
    out up off down away back through across without automatically really even once time way first next new doesn isn
    aren t don default much many per"""


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    word = re.sub(r"(?<=...)(?:ies|ied)$", "y", word)
    word = re.sub(r"(?<=...)(?:ings?|ed|es|(?<!s)s|ly)$", "", word)
    return re.sub(r"(?<=...)e$|(?<=([^ls]))\1$", "", word)


def words_of(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in COMMON]


def terms_of(text: str) -> list[str]:
    return list(map(stem, words_of(text)))


def in_the_words_of_docs(statement: str) -> str:
    """The statement, and the words that a manual has for its everyday ones."""
    own = [word for everyday, word in WORDS_OF_DOCS.items() if re.search(rf"(?i)\b(?:{everyday})", statement)]
    return " ".join([statement, *own, *re.findall(r"\bun([a-z]{4,}ed)\b", statement)])


def roots_of(text: str) -> list[str]:
    """So that "encoded" finds "encoder", and "foreign key" finds `ForeignKey`."""
    return [root for word in re.findall(r"\w+", text) for root in _roots_of_word(word)]


@lru_cache(maxsize=50_000)
def _roots_of_word(word: str) -> tuple[str, ...]:
    parts = PART_OF_A_NAME.findall(word)
    if len(parts) > 1:
        return stem(word.lower()), *(root for part in parts for root in _roots_of_word(part))
    plain = BRITISH.sub(lambda found: AMERICAN[found[0]], word.lower())
    return () if plain in COMMON else (stem(NUMBERS.get(plain, plain))[:ROOT_LETTERS],)


VAGUE_ROOTS = frozenset(roots_of(VAGUE))


def is_vague(word: str) -> bool:
    return VAGUE_ROOTS.issuperset(roots_of(word))


def code_in(statement: str) -> str:
    """Its names and numbers, which a page must have as they are."""
    return " ".join(IN_CODE.findall(statement))


def is_short_for(word: str, name: str) -> bool:
    """As "postgres" is for PostgreSQL."""
    return word == name.lower() or (len(word) >= ROOT_LETTERS and name.lower().startswith(word))

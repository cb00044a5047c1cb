"""Any other statement whose subject is a known library, runtime, vendor or symbol. It goes to the docs."""

from collections.abc import Iterator
from dataclasses import replace

from hearsay.model import words
from hearsay.model.claims import Naming
from hearsay.model.patterns import pattern
from hearsay.read import scope
from hearsay.read.document.tokens import Token
from hearsay.read.link.libraries import in_library
from hearsay.read.link.subjects import bare, topic
from hearsay.read.link.symbols import things_in
from hearsay.read.naming import naming_of
from hearsay.read.rules.symbols import BEHAVIOUR
from hearsay.read.sentence import Draft, Sentence

# What follows from a statement, for the author's own work, is no part of it.
CONSEQUENCE = pattern(r"(?i)(?:[,;]|\s[—–-]) (?:so|which is why|hence|and|but) (?:\S+ ){0,2}?(?:i|we|our|my|this)\b.*")
OF_THE_AUTHOR = pattern(
    r"(?i)\b(?:i|we|our|my|us|now|here|this (?:pr|change|commit|repo|project)|tests?|successfully|lint\w*|"
    r"faster|slower|nicer|"
    r"better|best|popular|prefer\w*|(?:is|are) (?:used|called|run|mocked|patched|replaced))\b|`[^`]*`(?P<code>)"
)
PREFACE = (
    "((note|issue|problem|reason|remember) be? (that|':'))? "
    "((by default|out of box) ','?|(with|when|if|in|on|since|unlike|under) ((?!',') ANY)+ ',')?"
)
PRESENT = pattern(
    r"can|cannot|may|will|must|have|is|are|do|does|(?!was$|has$|exists$|as$|its$|this$)[a-z]+[^s']s|passes"
)
# "X is set up", "X is updated": these tell of the author's work.
DONE_TO_IT = pattern(r"\w+ed|set|built|run|\w+ing")
LONGEST_SUBJECT = 5


def may_tell(sentence: Sentence) -> bool:
    raw = CONSEQUENCE.sub("", sentence.raw)
    if sentence.block.kind != "paragraph" or sentence.cells or raw.count(" ") < 3 or raw.endswith((":", ":**")):
        return False
    if not ("`" in raw or "." in raw[:-1] or "default" in raw or _opens_with_a_known_name(sentence)):
        return False
    return all(found["code"] is not None for found in OF_THE_AUTHOR.finditer(raw))


def _opens_with_a_known_name(sentence: Sentence) -> bool:
    """A quick look, before any token is made."""
    opening = (each.strip("*_,:").removesuffix("'s") for each in sentence.raw.split(maxsplit=6)[:6])
    known = sentence.story.lexicon.background

    def is_pinned(word: str) -> bool:  # to ask for any other word would read the project for nothing
        is_called_one = f"{word} library" in sentence.raw or f"{word} package" in sentence.raw
        return word[:1].isalpha() and (is_called_one or not words.is_english(word)) and bool(known.pins(word))

    return any(words.well_known_on(word) or known.is_vendor(word) or is_pinned(word) for word in opening)


def link(sentence: Sentence) -> Iterator[Draft]:
    units, text = sentence.units, CONSEQUENCE.sub("", sentence.text).rstrip(" .,;") + "."
    at = sentence.goes_on(PREFACE, 0) or 0
    if at >= len(units) or any(each.wanted or each.text[:1] == "=" for each in units):  # it tells of one install
        return
    place = (sentence.start, sentence.start + len(sentence.raw))
    draft = Draft(BEHAVIOUR, "api_behavior", units[at:], statement=text, place=place)
    # A condition is part of the rule that it tells, and so is what a library "may" do.
    is_a_rule = units[0].value in ("if", "unless") or sentence.goes_on("PACKAGE+ may (?!have)", at)
    if is_a_rule and any(each.stance == scope.HEDGED for each in units[: at + 1]):
        draft.tokens = [replace(units[at], stance="")]
    if found := list(_of_a_symbol(sentence, draft, at)):
        yield from found
    elif verb := _verb_after(sentence, at):
        owner = 1 if units[0].value in ("in", "on", "with", "under") and at > 2 else at
        owner = sentence.goes_on("<runtime> (?=PACKAGE PACKAGE_NOUN)|(npm|<runtime>)? PACKAGE_NOUN", owner) or owner
        yield from (found := list(_of_a_name(sentence, draft, units[min(owner, len(units) - 1)], verb)))
    if not found and not sentence.block.in_list and _verb_after(sentence, at):
        # The subject has to do with a symbol: "the value of", "a task from".
        things = [each for each in things_in(sentence) if "." in each.symbol]
        yield from in_library(sentence, draft, things[0], needs_evidence=True) if len(things) == 1 else ()


def _verb_after(sentence: Sentence, at: int) -> Token | None:
    """The verb in the present tense that the subject from unit `at` on has."""
    units = sentence.units
    for index in range(at + 1, min(len(units) - 1, at + 1 + LONGEST_SUBJECT)):
        token = units[index]
        if token.kind == "mark" and token.value not in ("'s", ","):
            return None
        if token.kind == "word" and not token.in_code and PRESENT.fullmatch(token.value):
            is_passive = token.value in ("is", "are") and DONE_TO_IT.fullmatch(units[index + 1].value)
            return None if is_passive and "default" not in sentence.text else token
    return None


def _of_a_symbol(sentence: Sentence, draft: Draft, at: int) -> Iterator[Draft]:
    owned = sentence.goes_on("PACKAGE 's", at) or at
    for thing in (each for each in things_in(sentence) if each.first == owned):
        following = sentence.units[thing.end : thing.end + 3]
        verb = [each.value for each in following if each.value not in (",", "which") and not each.value.endswith("ly")]
        if verb and PRESENT.fullmatch(verb[0]) and not _is_authors(thing.symbol, verb[0]):
            yield from in_library(sentence, draft, thing, needs_evidence=True)


def _of_a_name(sentence: Sentence, draft: Draft, token: Token, verb: Token) -> Iterator[Draft]:
    name, text = token.text.partition(" ")[0], draft.statement
    version = next((each.version for each in sentence.releases if each.first is token), None)
    if token.value == "it":
        if "by default" in text and (about := topic(sentence)):
            yield replace(draft, about=about, statement=about.name.text + text.partition(token.text)[2])
        return
    about = replace(bare(sentence, token), version=version)
    # An everyday word names a library only where it is written as a name, with its verb right behind it.
    is_its_verb = sentence.goes_on("ANY", sentence.units.index(token)) == sentence.units.index(verb)
    is_a_name = (is_its_verb and not words.is_english(name)) or not name.islower() or token.kind == "literal"
    if about.name.has("called") and naming_of(about) == Naming.SURE:
        yield replace(draft, about=about)
    elif sentence.story.lexicon.background.is_vendor(name) and is_a_name:
        yield replace(draft, kind="other_external", parts={"subject": name, "version": version}, is_guess=True)
    elif about.name.has("listed", "project", "text", "command") and not version:
        is_called_one = sentence.goes_on("ANY (PACKAGE_NOUN|'s)", sentence.units.index(token))
        if (
            is_called_one
            or (not words.is_english(name) and (is_its_verb or not name.islower()))
            or (is_a_name and is_its_verb and verb.value not in ("is", "are", "do") and not token.article)
        ):
            about.name.article = ""
            yield replace(draft, about=about, is_guess=True)


def _is_authors(symbol: str, verb: str) -> bool:
    """A bare name that uses a library is not part of it."""
    return "." not in symbol and verb in ("uses", "wraps", "calls", "extends", "inherits")

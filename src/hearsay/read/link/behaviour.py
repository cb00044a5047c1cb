"""Any other statement about a known library, runtime, vendor or symbol. It goes to the docs.

It is a clause in the present tense, with no word of the author's own work, whose subject or setting names the thing.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from hearsay.model import symbols, words
from hearsay.model.claims import Naming
from hearsay.model.patterns import pattern
from hearsay.read import scope
from hearsay.read.document.sentences import plain
from hearsay.read.document.tokens import Token
from hearsay.read.link.evidence import PART_OF_A_NAME
from hearsay.read.link.libraries import in_library, may_name_a_library
from hearsay.read.link.subjects import bare, topic
from hearsay.read.link.symbols import things_in
from hearsay.read.naming import naming_of
from hearsay.read.rules.symbols import BEHAVIOUR
from hearsay.read.sentence import Draft, Sentence

# What follows from a statement, for the author's own work, is no part of it.
CONSEQUENCE = pattern(
    r"(?:,|;| [—–-]) (?i:(?:so|which is why|hence|and|but) (?:\S+ ){0,2}?(?:i|we|our|my|this)|i|we)\b.*"
)
# After these, a statement may stand by itself: a reason, a reminder, or what a label brings in.
LEADS_IN = pattern(
    r"(?:\b(?:[Bb]ecause|[Ss]ince|in mind(?: that)?,?|(?:urns out|means|[Nn]ote|know(?:ing)?|fact|clear|is) that)"
    r"|, as|[a-z][:;]\**|`,(?= which )) (?![\dv])"
)
OF_THE_AUTHOR = pattern(
    r"(?i)\b(?:i(?!/)|we|our|my|us|now|here|this (?:pr|change|commit|repo|project)|successfully|lint\w*|"
    r"(?<!'s )(?<!each )(?<!while )tests?(?! (?:client|runner)| (?:run|methods) in)|"
    r"faster|slower|nicer|better|best|popular|prefer\w*|(?:is|are) (?:used|called|run|mocked|patched|replaced))\b"
    r"|`[^`]*`(?P<code>)"
)
PLURAL_SUBJECT = pattern(r"\w+ [a-z]+s (?:in \w+ )?are ")
SETTING = pattern(r" (?:in|by) ([A-Za-z]\w+)")
PREFACE = (
    "((note|issue|problem|reason|remember) be? (that|':'))? "
    "((by default|out of box|however) ','?|(with|when|if|in|on|since|unlike|under|after) ((?!',') ANY)+ ','"
    "|(with|in) PACKAGE (?=you))? (calling|running|every)?"
)
PRESENT = pattern(
    r"can|cannot|may|will|should|must|have|is|are|do|does|(?!was$|exists$|as$|its$|this$)[a-z]+[^s']s|passes"
)
# "X is set up" and "updates X" tell of the author's work.
WORK = (
    "BUMP|add|remove|fix|configure|set|built|run|install|enable|disable|refactor|implement|include|import|resolve|create"
    "|integrate|support|require|handle|test|missing|working|failing"
)
OPENS_WITH_WORK = pattern(
    r"(?i)\W*(?:add|bump|configure|create|enable|fix(?:e(?=s))?|implement|move|refactor|remove|update)s? "
)
MAY_HAVE_A_VERB = pattern(r"[a-z']s\b|\b(?:can|may|will|should|must|have|are|do)|n't")
AFTER_A_NAME = pattern(rf"{MAY_HAVE_A_VERB.pattern}|library|package|module")
# A sentence that opens so only leads up to its statement.
ONLY_LEADS_IN = ("This ", "That ", "Because ", "Since ", "Keep ", "It", "Turns ")
MAX_LEAD_INS = 3
LONGEST_SUBJECT = 8


class Clause(NamedTuple):
    first: int  # indexes of units
    subject: int
    verb: int
    end: int


def drafts(sentence: Sentence) -> list[Draft]:
    """At most one, from the first stretch of the sentence that makes a statement."""
    if sentence.block.kind != "paragraph" or sentence.cells or sentence.raw.endswith((":", ":**")):
        return []
    if not MAY_HAVE_A_VERB.search(sentence.raw):
        return []
    stretches = (each for each in _stretches_of(sentence) if _may_tell(sentence, sentence.raw[slice(*each)]))
    return [*islice((draft for stretch in stretches for draft in _linked(sentence, stretch)), 1)]


def _stretches_of(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """The sentence less what the author draws from it, then what follows each lead-in."""
    raw = sentence.raw
    end = consequence.start() if (consequence := CONSEQUENCE.search(raw)) else len(raw)
    starts = [found.end() for found in islice(LEADS_IN.finditer(raw, 0, end), MAX_LEAD_INS)]
    if not starts or not raw.startswith(ONLY_LEADS_IN):
        yield 0, end
    for start in starts:
        is_an_item = sentence.block.in_list and raw[start - 2] in ":;*"  # its label names a part of the author's work
        if not is_an_item:
            yield start, end


def _may_tell(sentence: Sentence, raw: str) -> bool:
    """A quick look at a stretch, before any token is made."""
    if raw.count(" ") < 2 or OPENS_WITH_WORK.match(raw) or _opens_in_the_past(raw) or _is_of_the_author(raw):
        return False
    has_a_sign = "default" in raw or (("`" in sentence.raw or "." in raw[:-1]) and may_name_a_library(sentence))
    return has_a_sign or _has_a_known_name(sentence, raw)


def _is_of_the_author(raw: str) -> bool:
    return any(found["code"] is None for found in OF_THE_AUTHOR.finditer(raw))


def _has_a_known_name(sentence: Sentence, raw: str) -> bool:
    written = raw.split(maxsplit=8)
    opening = [each.strip("*_,:").removesuffix("'s") for each in written[:6]]
    known = sentence.story.lexicon.background

    def is_pinned(word: str) -> bool:  # to ask for any other word would read the project for nothing
        is_called_one = f"{word} library" in raw or f"{word} package" in raw
        return word[:1].isalpha() and (is_called_one or not words.is_english(word)) and bool(known.pins(word))

    def is_a_vendor(word: str) -> bool:  # to ask for an everyday word would load the vendors for nothing
        is_everyday = word.islower() and words.is_english(word) and not word.endswith("s")
        return not is_everyday and word.lower() not in words.GRAMMAR and known.is_vendor(word)

    def may_be_a_name(at: int, word: str) -> bool:  # an everyday word needs a capital, a verb or a noun to be one
        is_marked = (at > 0 and word[:1].isupper()) or written[at].endswith((",", "'s"))
        return is_marked or not words.is_english(word) or bool(AFTER_A_NAME.search(" ".join(written[at + 1 : at + 3])))

    listed = (
        at for at, word in enumerate(opening) if word.strip("`") in symbols.PYTHON_MODULES or words.well_known_on(word)
    )
    return (
        any(may_be_a_name(at, opening[at]) for at in listed)
        or any(is_a_vendor(word) or is_pinned(word) for word in opening)
        or any(map(known.is_vendor, SETTING.findall(raw)))
    )


def _linked(sentence: Sentence, stretch: tuple[int, int]) -> Iterator[Draft]:
    start, end = (sentence.start + at for at in stretch)
    clause = _clause_in(sentence, start, end)
    if not clause or any(each.wanted or each.text[:1] == "=" for each in sentence.units):  # it tells of one install
        return
    statement = plain(sentence.story.text[start:end]).rstrip(" .,;") + "."
    subject = sentence.units[clause.subject]
    # A condition is part of the rule that it tells, and so is what a library "may" do.
    is_a_rule = sentence.has("^ (if|unless)|as soon as") or sentence.goes_on("may|will|should", clause.verb)
    is_unsure = sentence.has("might|could|probably|maybe|(may|will|should) have", clause.first, clause.end)
    stance = "" if is_a_rule and not is_unsure and subject.stance == scope.HEDGED else subject.stance
    place = (start, sentence.start + len(sentence.raw))
    draft = Draft(BEHAVIOUR, "api_behavior", [replace(subject, stance=stance)], statement=statement, place=place)
    yield from _of_a_symbol(sentence, draft, clause)
    yield from _of_a_name(sentence, draft, clause)


def _clause_in(sentence: Sentence, start: int, end: int) -> Clause | None:
    inside = [at for at, token in enumerate(sentence.units) if start <= token.start < end]
    subject = sentence.goes_on(PREFACE, inside[0]) if inside else None
    if subject is None:
        return None
    words = range(subject + 1, min(inside[-1], subject + 1 + LONGEST_SUBJECT))
    verb = next((at for at in words if _is_a_verb(sentence, subject, at)), None)
    is_one_clause = verb and not sentence.has("had|was|were|':'|';'|'-'|'(' ANY ANY ANY|'(' $", subject, verb)
    return Clause(inside[0], subject, verb, inside[-1] + 1) if verb and is_one_clause else None


def _is_a_verb(sentence: Sentence, subject: int, at: int) -> bool:
    token = sentence.units[at]
    if token.kind != "word" or token.in_code or token.article or sentence.follows("in|of|with", at):
        return False
    if PRESENT.fullmatch(token.value):
        return not _is_a_plural(sentence, at) and not sentence.goes_on("'('|':'|been", at + 1)
    # "Streams in Node emit", "tasks from `f` run"
    opens_with_a_verb = sentence.units[subject].value.endswith("ing")
    is_plural = any(each.value.endswith("s") for each in sentence.units[subject : at - 2]) and not opens_with_a_verb
    has_a_plural = is_plural and sentence.follows("(in|of|with|from|by) ANY", at)
    is_bare = not token.value.endswith(("ed", "ing")) and token.value not in words.GRAMMAR
    return (has_a_plural and is_bare) or (token.is_denied and sentence.says("cannot"))


def _is_a_plural(sentence: Sentence, at: int) -> bool:
    is_placed = sentence.goes_on("in ANY (<word>|AUX|can)", at + 1) and sentence.units[at + 2].text[0].isupper()
    return sentence.units[at].value not in words.GRAMMAR and bool(is_placed or sentence.goes_on("are|were", at + 1))


def _opens_in_the_past(text: str) -> bool:
    """As "Updated the tables" does, but not "Nested tables are…"."""
    word = text.partition(" ")[0]
    return word.endswith("ed") and words.is_english(word) and not PLURAL_SUBJECT.match(text)


def _tells_of_work(sentence: Sentence, clause: Clause) -> bool:
    opening = sentence.units[clause.subject]
    is_an_order = sentence.goes_on(WORK, clause.subject) and not opening.value.endswith("ing")
    is_a_verb = is_an_order or _opens_in_the_past(sentence.raw[opening.start - sentence.start :])
    is_done_to_it = sentence.goes_on(f"(be|will|should) be? (being|{WORK})", clause.verb)
    return bool((is_a_verb and not opening.article) or (is_done_to_it and "default" not in sentence.text))


def _of_a_symbol(sentence: Sentence, draft: Draft, clause: Clause) -> Iterator[Draft]:
    """The subject, what "it" stands for, else one that the statement has to do with: "the value of", "a task from"."""
    things, pronoun = things_in(sentence), sentence.units[clause.subject]
    if pronoun.value in ("it", "which") and len(earlier := [each for each in things if each.end <= clause.first]) == 1:
        statement = f"`{earlier[0].symbol}`{draft.statement.partition(pronoun.text)[2]}"
        yield from in_library(sentence, replace(draft, statement=statement), earlier[0], needs_evidence=True)
    subject = sentence.goes_on("PACKAGE 's|(?!SYMBOL) PACKAGE (?=SYMBOL)", clause.subject) or clause.subject
    # A bare name that uses a library is not part of it.
    is_the_authors = sentence.goes_on("uses|wraps|calls|extends|inherits", clause.verb)
    is_prose = not sentence.block.in_list and not _tells_of_work(sentence, clause)
    for thing in (each for each in things if clause.first <= each.first < clause.end):
        is_the_subject = thing.first == subject and clause.verb - thing.end < 4
        if (is_the_subject or is_prose) if "." in thing.symbol else (is_the_subject and not is_the_authors):
            yield from in_library(sentence, draft, thing, needs_evidence=True)


def _of_a_name(sentence: Sentence, draft: Draft, clause: Clause) -> Iterator[Draft]:
    for token in () if _tells_of_work(sentence, clause) else _names_in(sentence, clause):
        name = token.text.partition(" ")[0]
        version = next((each.version for each in sentence.releases if each.first is token), None)
        about = replace(bare(sentence, token), version=version)
        # In "a SQLAlchemy Session", the second word is the library's class, not the rest of its name.
        if not words.is_english(name) and about.name.refusal == PART_OF_A_NAME:
            about.name.refusal = ""
        is_a_name = _is_written_as_a_name(sentence, token, clause)
        if about.name.has("called") and naming_of(about) == Naming.SURE:
            yield replace(draft, about=about)
        elif is_a_name and sentence.story.lexicon.background.is_vendor(name):
            yield replace(draft, kind="other_external", parts={"subject": name, "version": version}, is_guess=True)
        elif _is_a_module_of_python(sentence, token):
            yield replace(draft, kind="other_external", parts={"subject": symbols.PYTHON}, is_guess=True)
        elif (
            not version
            and about.name.has("listed", "project", "text", "command")
            and _is_meant(sentence, token, clause)
        ):
            about.name.article = ""
            yield replace(draft, about=about, is_guess=True)
    if sentence.goes_on("it ANY* by default", clause.subject) and (package := topic(sentence)):
        statement = package.name.text + draft.statement.partition(sentence.units[clause.subject].text)[2]
        yield replace(draft, about=package, statement=statement)


def _names_in(sentence: Sentence, clause: Clause) -> Iterator[Token]:
    """The setting of "In X, …", the subject's first word, and the setting of "things in X" or "…in X"."""
    units = sentence.units
    if clause.subject > clause.first + 1 and sentence.goes_on("in|on|with|under", clause.first):
        yield units[clause.first + 1]
    named = sentence.goes_on("<runtime> (?=PACKAGE PACKAGE_NOUN)|(npm|<runtime>)? PACKAGE_NOUN", clause.subject)
    yield units[min(named or clause.subject, clause.end - 1)]
    is_general = units[clause.subject].article in ("", "a", "an") or "default" in sentence.text
    for at in range(clause.subject + 1, clause.end) if is_general else ():
        is_the_end = sentence.goes_on("ANY ('.' $|unless|by default)", at) and not sentence.block.in_list
        is_a_setting = sentence.follows("in|(supported|enforced|allowed) by", at) and not units[at].article
        if is_a_setting and (at + 1 == clause.verb or is_the_end):
            yield units[at]


def _is_a_module_of_python(sentence: Sentence, token: Token) -> bool:
    if token.text not in symbols.PYTHON_MODULES or token.text in symbols.NODE_BUILTINS:
        return False
    signs = [token.in_code, bool(sentence.goes_on("ANY module", sentence.units.index(token)))]
    if words.is_english(token.text):  # an everyday word needs two signs
        return all(signs) or (any(signs) and sentence.has("standard library"))
    return any(signs) or len(token.text) > 5


def _is_written_as_a_name(sentence: Sentence, token: Token, clause: Clause) -> bool:
    """An everyday word is, with a capital, or with a verb right behind it that its ending would not take."""
    if not token.text.islower() or token.kind == "literal":
        return True
    verb = sentence.units[clause.verb]
    is_singular = token.value.endswith("s") and (verb.value.endswith("s") or verb.text.startswith("does"))
    is_placed = sentence.units[clause.verb - 1] is token or sentence.follows("in", sentence.units.index(token))
    return is_placed and (is_singular or not words.is_english(token.text))


def _is_meant(sentence: Sentence, token: Token, clause: Clause) -> bool:
    """Whether a word that is also a package's name means that package."""
    at = sentence.units.index(token)
    if sentence.goes_on("ANY (PACKAGE_NOUN|'s)", at) or at + 2 == clause.subject:
        return True
    opens_prose = at == clause.subject and not token.article and not sentence.block.in_list
    if not words.is_english(token.text):
        names_a_kind = opens_prose and sentence.units[at + 1].value.endswith("s")  # "kelp arrays are…"
        return (
            names_a_kind or _is_written_as_a_name(sentence, token, clause) or bool(sentence.goes_on("ANY SYMBOL", at))
        )
    if opens_prose and at == 0 == clause.verb - 1 and token.text.islower():
        return True  # only a name would open a sentence in lower case
    # A sentence's first word has a capital in any case.
    if (at > clause.subject or token.article or "by default" in sentence.text) and not token.text.islower():
        return True
    verb = sentence.units[clause.verb].text
    fits_a_word = verb in ("are", "do", "don't") or (verb == "is" and not token.value.endswith("s"))
    is_the_subject = at == clause.subject == clause.verb - 1 and not token.article
    return is_the_subject and not fits_a_word and _is_written_as_a_name(sentence, token, clause)

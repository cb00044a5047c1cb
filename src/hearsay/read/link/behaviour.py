"""Sentences that say how a symbol, a package or a vendor's product behaves."""

from collections.abc import Iterator
from dataclasses import replace

from hearsay.model import words
from hearsay.model.claims import Naming
from hearsay.model.patterns import pattern
from hearsay.read.admit import naming_of
from hearsay.read.link.subjects import bare, topic
from hearsay.read.link.symbols import in_library, things_in
from hearsay.read.rules.symbols import BEHAVIOUR
from hearsay.read.sentence import Draft, Sentence

# A vendor is named in many sentences that say nothing of how it works.
TELLS_A_RULE = pattern(
    r"\b(?:defaults?|allows?|accepts?|supports?|can(?:not|'t)?|(?:does|do)(?: not|n't)|limit(?:s|ed)?|maximum|at most|"
    r"up to|requires?|always|never|only|returns?|raises?|throws?|enforces?|guarantee[sd]?|treats?|ignores?|rejects?|"
    r"expires?)\b"
)
OPENS_WITH_CODE = pattern(
    r"(?:(?:(?i:by default|with|when|if|in|on|since|unlike|note)\b.{0,200}?"
    r"|(?i:the) |\S+'s |.{0,30}(?:that|:) )(?:the )?)?"
    r"(?:`[^`]+`|\w+\.[a-z_][\w.()]+)(?: \S+){0,5}? (?:can\w*|will|must|\w+s)\b"
)
OF_THE_AUTHOR = pattern(
    r"(?i)\b(?:i|we|our|my|us|now|here|this (?:pr|change|commit|repo|project)|tests?|faster|slower|nicer|"
    r"better|best|popular|prefer\w*|(?:is|are) (?:used|called|run|mocked|patched|replaced))\b|`[^`]*`(?P<code>)"
)
PREFACE = (
    "((note|issue|problem|reason) be? (that|':'))? "
    "(by default ','?|(with|when|if|in|on|since|unlike) ((?!',') ANY)+ ',')?"
)
PRESENT = pattern(r"can|cannot|will|must|is|does|(?!was|has$|exists)[a-z]+s")


def may_tell(sentence: Sentence) -> bool:
    raw = sentence.raw
    if sentence.block.kind != "paragraph" or sentence.cells or raw.count(" ") < 3 or raw.endswith((":", ":**")):
        return False
    is_worth_it = TELLS_A_RULE.search(raw) or OPENS_WITH_CODE.match(raw)
    return bool(is_worth_it) and all(found["code"] is not None for found in OF_THE_AUTHOR.finditer(raw))


def link(sentence: Sentence) -> Iterator[Draft]:
    units, text = sentence.units, sentence.text.rstrip(" .,;") + "."
    at = sentence.goes_on(PREFACE, 0) or 0
    if at >= len(units):
        return
    draft = Draft(
        BEHAVIOUR,
        "api_behavior",
        units[at:],
        statement=text,
        place=(sentence.start, sentence.start + len(sentence.raw)),
    )
    if any(each.stance == "hedged" for each in units[:at]) and units[0].value in ("if", "unless"):
        draft.tokens = [replace(units[at], stance="")]  # a condition is part of the rule that it tells
    owned = sentence.goes_on("PACKAGE 's", at) or at
    for thing in (each for each in things_in(sentence) if each.first == owned):
        verb = [
            each
            for each in units[thing.end : thing.end + 3]
            if each.value not in (",", "which") and not each.value.endswith("ly")
        ]
        if (
            verb
            and PRESENT.fullmatch(verb[0].value)
            and not _is_authors(thing.symbol, verb[0].value)
            and (found := list(in_library(sentence, draft, thing)))
        ):
            yield from found
            return
    is_command = units[at].kind == "literal" and any(PRESENT.fullmatch(each.value) for each in units[at + 1 : at + 2])
    if not (TELLS_A_RULE.search(sentence.text) or is_command):
        return
    at = 1 if units[0].value in ("in", "on") and at > 2 else at
    at = sentence.goes_on("<runtime> (?=PACKAGE PACKAGE_NOUN)|(npm|<runtime>)? PACKAGE_NOUN", at) or at
    token = units[min(at, len(units) - 1)]
    name = token.text.partition(" ")[0]
    version = next((each.version for each in sentence.releases if each.first is token), None)
    about = topic(sentence) if token.value == "it" and "by default" in text else bare(sentence, token)
    if about and token.value == "it":
        draft.about, draft.statement = (
            about,
            f"{about.name.text}{text.partition(token.text + ' ')[1][2:]}{text.partition(token.text + ' ')[2]}",
        )
        yield draft
    elif about and about.name.has("called") and naming_of(about) == Naming.SURE:
        yield replace(draft, about=replace(about, version=version))
    elif sentence.story.lexicon.background.is_vendor(name) and (
        not words.is_english(name) or name[0].isupper() or is_command
    ):
        yield replace(draft, kind="other_external", parts={"subject": name, "version": version}, is_guess=True)
    elif about and not token.article and about.name.has("listed", "project", "text", "command") and "default" in text:
        yield replace(draft, about=replace(about, version=version), is_guess=True)


def _is_authors(symbol: str, verb: str) -> bool:
    """A bare name that uses a library is not part of it."""
    return "." not in symbol and verb in ("uses", "wraps", "calls", "extends", "inherits")

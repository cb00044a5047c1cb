"""Whether a draft becomes a claim, how sure its name is, and whether it may accuse. Nothing else decides these."""

from collections.abc import Callable
from typing import Any, NamedTuple

from hearsay.model import words
from hearsay.model.claims import Claim, Fields, Naming, Reading, Skipped
from hearsay.model.patterns import pattern
from hearsay.model.statements import statement_of
from hearsay.model.versions import numbers
from hearsay.read import scope
from hearsay.read.names import Sort
from hearsay.read.sentence import Draft, Mention, Sentence

OF_RELEASING = pattern(r"(?i)\b(?:bump\w*|releas(?:e|ing)\b(?! notes)|tagg(?:ed|ing)|publishing|changelog)")
DECISIVE: tuple[Sort, ...] = ("command", "form", "link", "called", "column")
EXISTENCE = ("package_exists", "version_exists")
UNSAID = {
    scope.SHOWN: "The words are shown, not meant: an example, a log or a mistake.",
    scope.HEDGED: "The author is not sure of it, or it is only a plan.",
    scope.ASKED: "It is a question.",
}
UNKNOWN_WORDING = "The text has these side by side, in words that may mean something else."
EMBEDDED = "The words stand inside another statement, which may only tell of them."
MAY_BE_A_WORD = "The name is also an everyday word, which may be what is meant."
IN_PASSING = "The text names that release in passing, and does not vouch for it."
ANOTHERS_WORDS = "These may be another's words, quoted."
# A release is named without being vouched for.
UNVOUCHED = {
    scope.PAST: "The text tells what was in use, and does not vouch for it.",
    scope.DIAGNOSIS: "The text tells of a fault, and this may be its cause.",
}
VOUCHING = (
    "^|BREAK|BUMP|that|use|run|need|require|install|add|include|ship|bundle|adopt|target|get|grab|try|choose|chose|pick"
    "|recommend|support|(be|stay|run|depend|rely|based|built|tested|work) (on|at)?"
    "|with|in|since|from|to|onto|against|as of|at least|than|or|by|via"
)
AUTHOR = set("i i've i'm we we've are us our my".split())  # "are" is how "we're" is read
# A statement is the author's own where its subject opens a clause, or follows the author's word for having checked.
OPENS_A_CLAUSE = (
    f"{VOUCHING}|<mark>|<arrow>|as|while|whereas|though|although|both|either|neither|nor|of|on|for|when|if|once|until"
    "|confirm|verify|check|note|know|found|see|mean|show|why|plus|however|yes|fyi|btw|luckily|good news"
)


class Case(NamedTuple):
    """What is known of one mention of a name."""

    here: bool  # this very place shows it to be a package
    project: bool
    direct: bool
    text: bool  # another place in the text shows it
    listed: bool
    code: bool
    word: bool  # in the dictionary, and not in a code span
    product: bool  # also a server, a runtime or the like
    parts: int  # of its version
    strong: bool  # what is said of it is said of packages
    upgraded: bool
    pair: bool


# The first row that fits decides. None skips it.
ADMISSION: list[tuple[Callable[[Case], object], Naming | None]] = [
    (lambda c: c.here, Naming.SURE),
    (lambda c: c.product, None),
    (lambda c: c.parts == 1 and c.word and not (c.listed and (c.upgraded or c.strong) and not c.pair), None),
    (lambda c: 0 < c.parts < 3 and c.word and not (c.strong or c.upgraded), None),
    (lambda c: (c.project or c.text) and 0 < c.parts < 3 and not (c.strong or c.upgraded), Naming.GUESS),
    (lambda c: c.direct or (c.project and not c.word), Naming.SURE),
    (lambda c: c.project or c.text, Naming.LIKELY),
    (lambda c: c.listed and c.strong, Naming.LIKELY),
    (lambda c: (c.listed or c.code) and c.parts > 1 and (c.strong or c.upgraded), Naming.LIKELY),
    (lambda c: c.listed and c.parts > 2 and not (c.word and c.pair), Naming.LIKELY),
    (lambda c: c.listed and (c.parts or not c.word), Naming.GUESS),
    (lambda c: c.parts == 1, None),
    (lambda c: c.parts > 2 and (c.pair or c.upgraded or c.strong) and not c.word, Naming.LIKELY),
    (lambda c: c.parts > 2 and (not c.word or c.strong or c.pair), Naming.GUESS),
    (lambda c: c.strong and not c.word, Naming.GUESS),
]


def naming_of(mention: Mention, *, is_strong: bool = False) -> Naming | None:
    name = mention.name
    if mention.requirement and not name.refusal:
        return mention.requirement.naming
    if name.refusal or (name.article and not mention.version and not name.own and words.is_english(name.text)):
        return None
    pins = [each.pin for each in name.others if each.pin]
    in_code = any(each.sort == "code" for each in name.own)
    parts = len(numbers(mention.version or ""))
    # In lower case, a product's name is its client's, where the text or the project has that.
    is_client = name.text.islower() and name.has("project", *DECISIVE) and mention.first.kind != "runtime"
    case = Case(
        here=any(each.sort in DECISIVE for each in name.own),
        project=bool(pins) or any(each.sort in DECISIVE for each in name.others),
        direct=any(pin.is_direct for pin in pins) or any(each.sort in DECISIVE for each in name.others),
        text=name.has("text"),
        listed=name.has("listed"),
        code=in_code and (parts > 2 or "_" not in name.text),
        word=words.is_english(name.text) and not in_code,
        product=name.text.lower() in words.PRODUCTS and not is_client,
        parts=parts,
        strong=is_strong,
        upgraded=mention.verb == "upgrades" or (mention.verb == "moves" and parts > 2),
        pair=mention.is_pair and parts != 1,
    )
    naming = next((result for fits, result in ADMISSION if fits(case)), None)
    return min(naming, Naming.LIKELY) if naming and mention.is_inherited else naming


def admit(sentence: Sentence, draft: Draft) -> Claim | Skipped:
    story, about, rule = sentence.story, draft.about, draft.rule
    start, end = draft.place or (min(t.start for t in draft.tokens), max(t.end for t in draft.tokens))
    said = " ".join(story.text[start:end].split())
    naming = (
        naming_of(about, is_strong=rule.of_packages or "symbol" in draft.parts)
        if about
        else Naming.GUESS
        if draft.is_guess
        else Naming.SURE
    )
    why, doubt = _by_stance(sentence, draft)
    is_disowned = (bool(doubt) and doubt not in (IN_PASSING, EMBEDDED, MAY_BE_A_WORD)) or bool(
        about and about.role == "old"
    )
    if about and about.requirement and about.requirement.may_be_private:
        doubt, is_disowned = "Another index is named, which may have it.", True
    if about and draft.parts.get("vulnerability") and not about.name.refusal:
        naming = Naming.SURE  # the advisory itself says which package it is about
    if about and naming is None:
        why = f"{about.name.text} {about.name.refusal or 'has too little evidence of being a package'}."
    if why or naming is None:
        return Skipped(words=said, why=why, rule=rule.id, span=story.span(start, end))
    fields = story.fields_of(about, **draft.parts) if about else Fields(**draft.parts)
    how: dict[str, Any] = {"naming": min(naming, Naming.GUESS) if draft.is_guess else naming}
    if about:
        name, versions = about.name, story.releases.get(about.key, ())
        doubt = (
            doubt or about.doubt or _as_server(about) or next((each.doubt for each in draft.others if each.doubt), "")
        )
        how |= {
            "evidence": tuple(dict.fromkeys(f"{name.text} {each.why}" for each in name.evidence))
            or (f"{name.text} stands where a package would",),
            "other_versions": tuple(each for each in versions if each != fields.version)[:4],
            "pinned": bool(about.requirement and about.requirement.pinned and fields.version == about.version),
            "private": any(each.is_private for each in name.evidence),
            "may_be_own": _may_be_own(sentence, about),
        }
    others = tuple(story.fields_of(each, **draft.parts) for each in draft.others)
    how["alternatives" if fields.vulnerability else "companions"] = others
    reading = Reading(
        rule=rule.id,
        words=said,
        sentence=sentence.span,
        doubt=doubt or draft.doubt or None,
        is_disowned=is_disowned,
        hints=story.hints,
        only_if_false=draft.by_the_way,
        **how,
    )
    statement = draft.statement or statement_of(draft.kind, fields)
    return Claim(type=draft.kind, fields=fields, statement=statement, span=story.span(start, end), reading=reading)


def _may_be_own(sentence: Sentence, about: Mention) -> bool:
    """A repository's own package is bumped and released in the same words as a dependency."""
    if about.name.has("project"):
        return False
    is_of_releasing = about.rule == "version-bump" or OF_RELEASING.search(sentence.story.text)
    return bool(is_of_releasing) or not about.name.has("command", "listed", "column")


def _by_stance(sentence: Sentence, draft: Draft) -> tuple[str, str]:
    """Why it is no claim, else why it must not accuse."""
    about, is_asked = draft.about, sentence.story.lexicon.background.is_asked
    stances = {token.stance for token in (draft.tokens[:1] if draft.statement else draft.tokens)}
    stances = set() if draft.kind == "citation" and sentence.block.quoted else stances
    vouches = draft.kind in EXISTENCE and not draft.parts.get("negated")
    if unsaid := next((each for each in UNSAID if each in stances), None):
        if draft.kind == "citation" and unsaid == scope.SHOWN:  # "they said" is how quotations are brought in
            return "", UNSAID[unsaid]
        if not is_asked or unsaid == scope.SHOWN:
            return UNSAID[unsaid], ""
        return "", UNSAID[unsaid] if unsaid == scope.HEDGED else ""
    is_candidate = draft.doubt == UNKNOWN_WORDING
    if (vouches or is_candidate) and scope.GONE in stances:
        return "The text sets that release aside.", ""
    if is_candidate and (unvouched := stances & UNVOUCHED.keys()):
        return UNVOUCHED[unvouched.pop()], ""
    if draft.kind != "citation" and (scope.QUOTED in stances or sentence.block.quoted):
        return "", ANOTHERS_WORDS
    if about and about.last.stance in (scope.SHOWN, scope.HEDGED):
        return "", "The words that name the package are not sure of it."
    if vouches and (unvouched := stances & UNVOUCHED.keys() - {scope.DIAGNOSIS * draft.tokens[-1].is_done}):
        return "", UNVOUCHED[unvouched.pop()]
    if vouches and about and draft.rule.id == "release" and _is_in_passing(sentence, about):
        return "", IN_PASSING
    if about and _may_be_a_word(about, draft):
        return "", MAY_BE_A_WORD
    if about and not vouches and _is_embedded(sentence, draft, about):
        return "", EMBEDDED
    is_rule = draft.statement or (vouches and (draft.tokens[-1].is_done or draft.tokens[-1].wanted))
    return "", "It is said under a condition." if scope.CONDITIONAL in stances and not is_rule else ""


def _is_in_passing(sentence: Sentence, about: Mention) -> bool:
    """There are too many ways to tell of a bad release to list them, so the ways to stand behind one are listed."""
    if about.role != "plain" or about.verb or about.first not in sentence.units:
        return False
    at = sentence.units.index(about.first)
    if all(each.sort == "listed" for each in about.name.evidence):  # so only the author's own word will do
        is_authors = at < 3 or any(each.value in AUTHOR or each.article in AUTHOR for each in sentence.units[:at])
        if not is_authors:
            return True
    is_after_word = at > 0 and sentence.units[at - 1].kind == "word"
    return is_after_word and not sentence.has(f"({VOUCHING}) (NOUN|QUALITY|REGISTRY)* $", max(0, at - 6), at)


def _may_be_a_word(about: Mention, draft: Draft) -> bool:
    is_only_listed = about.name.evidence and all(each.sort == "listed" for each in about.name.evidence)
    is_of_packages = draft.rule.of_packages or about.verb or draft.kind != "version_exists"
    return bool(is_only_listed and not is_of_packages and words.is_english(about.name.text))


def _is_embedded(sentence: Sentence, draft: Draft, about: Mention) -> bool:
    if about.first not in sentence.units or about.verb or about.role != "plain" or "symbol" in draft.parts:
        return False
    at = sentence.units.index(about.first)
    is_subject = about.first.start <= draft.tokens[0].start and draft.tokens[-1] in sentence.units
    is_after_word = at > 0 and sentence.units[at - 1].kind == "word" and not sentence.units[at - 1].value.endswith("ly")
    opens = sentence.has(f"({OPENS_A_CLAUSE}) (NOUN|QUALITY|REGISTRY|<runtime>)* $", max(0, at - 6), at)
    return is_subject and is_after_word and not opens


def _as_server(about: Mention) -> str:
    """A client's versions are told from its server's by those that the project has."""
    name = about.name
    if (
        name.text.lower() not in words.PRODUCTS
        or name.text == "Go"
        or not about.version
        or any(e.sort in DECISIVE for e in name.own)
    ):
        return ""
    pinned = {numbers(v)[:1] for each in name.others if each.pin for v in (*each.pin.versions, each.pin.range or "")}
    return "" if numbers(about.version)[:1] in pinned else f"{name.text} is also a product, which may be what is meant."

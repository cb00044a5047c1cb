"""The packages that a frame is said of: in its clause, else in its sentence, its list's parent or its heading."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hearsay.model import words
from hearsay.model.patterns import pattern
from hearsay.read import match
from hearsay.read.document.tokens import Token
from hearsay.read.link.evidence import name_at
from hearsay.read.names import Evidence
from hearsay.read.naming import naming_of
from hearsay.read.sentence import Mention, Sentence

FULL_VERSION = pattern(r"\d+\.\d+\.\d+")
SEVERAL = "The text names several things that this may be about."
FILLER = "AUX|can|NOUN|on REGISTRY|'s|','|':'|DASH|'('|all|each"
BEFORE_A_NAME = "^|BREAK|BUMP|put|take|since|as|of|for|add|use|choose|chose|pick|check|be|look (at|into)|LATEST"
IN_BRACKETS = "'(' (?!NOUN* VERSION) ((?!')') ANY)* ')'|')'|',' (?=which)"
A_VERSION = "(and|or|','|to)? VERSION"
MAKES_ANOTHER = "fork|wrap|replace|compare ... with"
THE_OLD_ONE = "(old|older|outdated|vulnerable|affected) (NOUN|one)"
A_NEWER_ONE = "(new|newer|patched|fixed) (version|release|one)"
POINTS_BACK = "(it|its|they|both|(this|that|these|those)? QUALITY* (NOUN|one|UPGRADE)|this|that)"


def is_package(mention: Mention) -> bool:
    return naming_of(mention, is_strong=mention.rule == "title" or mention.is_full) is not None


def names_in(sentence: Sentence) -> list[Mention]:
    """The packages that it names without a version."""
    if sentence.names is None:
        taken = {release.key for release in sentence.releases} | {"npm", "pip", "pypi"}
        tokens = list(filter(_may_name, sentence.units))
        is_a_title = len(tokens) == 1 and len(sentence.units) <= 2
        sentence.names = []
        for token in tokens:
            if (mention := _as_a_name(sentence, token, is_a_title=is_a_title)) and mention.key not in taken:
                taken.add(mention.key)
                sentence.names.append(mention)
    return sentence.names


def _as_a_name(sentence: Sentence, token: Token, *, is_a_title: bool) -> Mention | None:
    """An everyday word is one only where the text shows that it is."""
    is_everyday = words.is_english(token.text) and not token.in_code and not is_a_title
    is_chosen = _is_a_chosen_package(sentence, token)
    if is_everyday and not is_chosen and token.value not in sentence.story.lexicon.shown:
        return None
    mention = replace(bare(sentence, token), rule="title" if is_a_title else "")
    if is_chosen:
        mention.name.own.append(Evidence("text", "is written as a name"))
    if is_everyday and not mention.name.has("text", "called", "command"):
        return None
    return mention if naming_of(mention, is_strong=is_a_title) is not None else None


def _is_a_chosen_package(sentence: Sentence, token: Token) -> bool:
    """An everyday word that is a well-known package too, as in "I moved to Flask"."""
    is_capitalised = token.text.istitle() and not token.article and words.is_english(token.text)
    if not is_capitalised or not words.well_known_on(token.text):
        return False
    at = sentence.units.index(token)
    return sentence.has("^ (i|we|i've|we've) ... (BUMP over? to|use|choose|chose|pick|go with) $", 0, at)


def _may_name(token: Token) -> bool:
    is_word = token.kind == "word" and not match.is_known(token) and (token.in_code or token.value not in words.GRAMMAR)
    return is_word or token.kind == "identifier"


def bare(sentence: Sentence, token: Token) -> Mention:
    return Mention(name_at(sentence, token), None, token, token)


def mentions_in(sentence: Sentence) -> list[Mention]:
    return sorted([*sentence.releases, *names_in(sentence)], key=lambda each: each.first.start)


def packages_in(sentence: Sentence) -> list[Mention]:
    return [each for each in mentions_in(sentence) if is_package(each)]


def known_packages_in(sentence: Sentence) -> list[Mention]:
    """Those that there is evidence for, else well-known ones that are everyday words, else any with a version."""
    packages = packages_in(sentence)
    known = [each for each in packages if each.name.evidence] or list(_everyday_names(sentence))
    return known or [each for each in packages if each.version]


def _everyday_names(sentence: Sentence) -> Iterator[Mention]:
    for at, word in enumerate(sentence.units):
        if word.kind == "word" and _may_name(word) and words.well_known_on(word.text):
            is_called_one = sentence.goes_on("ANY (license|licence|NOUN)", at)
            is_placed = sentence.follows(BEFORE_A_NAME, at) or sentence.goes_on("ANY ',' (which|(as|since) it)", at)
            has_a_capital = at > 0 and word.text.istitle() and sentence.units[at - 1].text.islower()
            if is_called_one if word.article else is_placed or has_a_capital:
                mention = bare(sentence, word)
                yield replace(mention, name=replace(mention.name, article=""))


def topic(sentence: Sentence) -> Mention | None:
    """The package that the text around is about, with a doubt if it names several things."""
    near = next(filter(mentions_in, sentence.surroundings()), None)
    if not near or not (packages := packages_in(near)):
        return None
    chosen = next((package for package in reversed(packages) if package.role == "new"), packages[0])
    is_the_only_one = len({package.key for package in packages}) == 1 and mentions_in(near)[0] in packages
    return replace(chosen, doubt=chosen.doubt or ("" if is_the_only_one else SEVERAL), is_inherited=True)


def antecedent(sentence: Sentence) -> Mention | None:
    """What "it" stands for, or a subject that is left out."""
    package = topic(sentence)
    if not package or _speaks_of_another_release(sentence, package):
        return None
    is_unsure = _has_a_rival(sentence, package) or _is_the_projects_license(sentence, package)
    return replace(package, doubt=package.doubt or SEVERAL) if is_unsure else package


def _speaks_of_another_release(sentence: Sentence, release: Mention) -> bool:
    return sentence.has(THE_OLD_ONE if release.role == "new" else A_NEWER_ONE)


def _has_a_rival(sentence: Sentence, package: Mention) -> bool:
    """After "The project uses kelp", "it" may as well be the project."""
    before = sentence.previous
    if not before or package.first not in before.units or before.block.kind != "paragraph":
        return False
    start = before.clause_start(at := before.units.index(package.first))
    opening = before.units[start]
    has_another_subject = opening.article or opening.value == "this" or before.follows("built with", at)
    is_anothers = start < at and has_another_subject and not before.goes_on("AUTHOR|QUALITY* (NOUN|UPGRADE)", start)
    is_only_a_kind = package.first.article in ("a", "an")  # "a kelp plugin"
    is_of_the_change = sentence.goes_on("this (?!NOUN|QUALITY|one|UPGRADE|be)", 0)
    return bool(is_anothers or is_only_a_kind or is_of_the_change or before.follows(MAKES_ANOTHER, at))


def _is_the_projects_license(sentence: Sentence, package: Mention) -> bool:
    """In "Uses kelp. Licensed under MIT.", both sentences leave out one subject, which is not kelp."""
    if sentence.block.in_list or not sentence.has("^ (license|licence|release) under"):
        return False
    naming = (each for each in sentence.surroundings() if package.first in each.units)
    return any(each.follows_a_word(each.units.index(package.first)) for each in naming)


def subjects_before(sentence: Sentence, at: int, fillers: Sequence[str] = (FILLER,)) -> list[Mention]:
    """Those of which the words from unit `at` on are said."""
    end = sentence.back_over([IN_BRACKETS, *fillers], at, until=A_VERSION)
    if not end:
        is_open = sentence.block.in_list or (at and sentence.has(f"^ {POINTS_BACK}", 0, at))
        return [found] if is_open and (found := antecedent(sentence)) else []
    last = sentence.units[end - 1]
    if releases := [release for release in sentence.releases if _ends_at(release, last)]:
        return _with_list(sentence, releases, end)
    if last.value in ("and", "but", "which") or sentence.goes_on(POINTS_BACK, end - 1):
        return _pointed_at(sentence, last, [one for one in mentions_in(sentence) if one.first.start < last.end])
    if not _may_name(last) and last.kind != "symbol":
        return []
    name = bare(sentence, last)
    move = next((release for release in sentence.releases if release.key == name.key and release.role == "new"), None)
    return [move] if move and move.first.start > last.start else _with_list(sentence, [name], end)


def _ends_at(release: Mention, token: Token) -> bool:
    return release.is_named_by(token) if release.rule == "version-of" else token in (release.first, release.last)


def _with_list(sentence: Sentence, found: list[Mention], verb: int) -> list[Mention]:
    """With those that "and" joins to it, if the verb is plural."""
    units = sentence.units
    at = units.index(found[0].first)
    is_plural = units[verb].kind == "word" and not units[verb].value.endswith(("s", "ed"))
    if not (is_plural or found[0].last.is_denied or sentence.has("both|all", max(0, at - 8), verb + 1)):
        return found
    while (joint := match.search("(','? (and|nor)|',') $", sentence.code, max(0, at - 2), at)) and joint.start():
        others = [mention for mention in mentions_in(sentence) if mention.last is units[joint.start() - 1]]
        if not others:
            break
        found, at = others + found, units.index(others[0].first)
    return found


def _pointed_at(sentence: Sentence, last: Token, earlier: list[Mention]) -> list[Mention]:
    if not earlier:
        is_own = last.value in ("and", "but", "which") and not sentence.has(f"^ {POINTS_BACK}")
        opening = sentence.units[0]
        if is_own and _may_name(opening) and sentence.goes_on("AUX|require|need", 1):
            return [bare(sentence, opening)]
        return [] if is_own or not (found := antecedent(sentence)) else [found]
    if last.value == "that" and not sentence.has("BREAK that $", 0, sentence.units.index(last) + 1):
        return []  # it narrows the name before it
    if last.value == "which":
        at = sentence.units.index(last)
        return subjects_before(sentence, at) if at else []
    chosen = next((each for each in earlier if each.role == "new"), earlier[0])
    if _speaks_of_another_release(sentence, chosen):
        return []
    if last.value in ("and", "but") and not _opens_clause(sentence, chosen):
        return []
    packages = {each.key: each for each in earlier if is_package(each)}
    if last.value in ("both", "they"):
        return list(packages.values())
    is_compared = sentence.has("^ (like|unlike|compared|(from|with|on|since|in|under) ANY* this PACKAGE_NOUN)")
    return [replace(chosen, doubt=SEVERAL) if len(packages) > 1 or is_compared else chosen]


def _opens_clause(sentence: Sentence, mention: Mention) -> bool:
    at = sentence.units.index(mention.first)
    return sentence.has("(^|BREAK|that|since) (NOUN|<runtime>|QUALITY)* $", 0, at)


def objects_after(sentence: Sentence, at: int) -> tuple[list[Mention], int]:
    """The packages that are listed from unit `at` on, and where the list ends."""
    found = list(_listed(sentence, at))
    return found, max((sentence.units.index(t) + 1 for each in found for t in (each.first, each.last)), default=at)


def _listed(sentence: Sentence, at: int | None) -> Iterator[Mention]:
    while at is not None and at < len(sentence.units):
        token = sentence.units[at]
        own = next((each for each in sentence.releases if each.first is token), None)
        if not own and not _may_name(token) and token.kind != "symbol":
            return
        own = own or bare(sentence, token)
        yield own
        at = sentence.goes_on(
            "PACKAGE_NOUN? (','? (and|or)|',') (?!PACKAGE VERSION? (AUX|<word>))", sentence.units.index(own.last) + 1
        )

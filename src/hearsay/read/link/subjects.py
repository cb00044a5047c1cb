"""The packages that a frame is said of: in its clause, else in its sentence, its list's parent or its heading."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hearsay.model import words
from hearsay.model.patterns import pattern
from hearsay.read import match
from hearsay.read.document.tokens import Token
from hearsay.read.link.releases import name_at, role_of
from hearsay.read.names import Evidence
from hearsay.read.naming import naming_of
from hearsay.read.sentence import Mention, Sentence

FULL_VERSION = pattern(r"\d+\.\d+\.\d+")
SEVERAL = "The text names several things that this may be about."
FILLER = "AUX|can|NOUN|on REGISTRY|'s|','|':'|DASH|'('|all|each"
BEFORE_A_NAME = "^|BREAK|BUMP|put|take|since|as|of|for|add|use|choose|chose|pick|check|be|look (at|into)|LATEST"
OF_ANOTHER_THING = "image|action|chart|binary|server|schema|format|app|project|tag|changelog"
IN_BRACKETS = "'(' (?!NOUN* VERSION) ((?!')') ANY)* ')'|')'|',' (?=which)"
A_VERSION = "(and|or|','|to)? VERSION"
POINTS_BACK = "(it|its|they|both|(this|that|these|those)? QUALITY* (NOUN|one|UPGRADE)|this|that)"


def is_package(mention: Mention) -> bool:
    return naming_of(mention, is_strong=mention.rule == "title" or (mention.version or "").count(".") > 1) is not None


def names_in(sentence: Sentence) -> list[Mention]:
    """The packages that it names without a version."""
    if sentence.names is None:
        taken = {each.key for each in sentence.releases} | {"npm", "pip", "pypi"}
        named = [token for token in sentence.units if _may_name(token)]
        is_alone = len(named) == 1 and len(sentence.units) <= 2
        sentence.names, shown = [], sentence.story.lexicon.shown
        for token in named:
            is_proper = _is_a_chosen_package(sentence, token)
            if not (is_alone or is_proper or token.in_code or token.value in shown) and words.is_english(token.text):
                continue
            mention = bare(sentence, token)
            mention.name.own += [Evidence("text", "is written as a name")] if is_proper else []
            is_word = (
                words.is_english(token.text) and not token.in_code and not mention.name.has("text", "called", "command")
            )
            if (
                mention.key not in taken
                and (is_alone or not is_word)
                and naming_of(mention, is_strong=is_alone) is not None
            ):
                taken.add(mention.key)
                mention.rule = "title" if is_alone else ""
                sentence.names.append(mention)
    return sentence.names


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
            if is_called_one if word.article else is_placed:
                mention = bare(sentence, word)
                yield replace(mention, name=replace(mention.name, article=""))


def topic(sentence: Sentence) -> Mention | None:
    """The package that the text around is about, with a doubt if it names several things."""
    for near in sentence.surroundings():
        if named := mentions_in(near):
            if not (packages := packages_in(near)):
                return None
            chosen = next((each for each in reversed(packages) if each.role == "new"), packages[0])
            several = len({each.key for each in packages}) > 1 or named[0] not in packages
            return replace(chosen, doubt=chosen.doubt or SEVERAL * several, is_inherited=True)
    return None


def inherit(sentence: Sentence) -> None:
    """A version without a name belongs to the package named before it, in the sentence or around it."""
    owned = {each.last for each in sentence.releases}
    for at, token in enumerate(sentence.units):
        if (
            token.kind != "version"
            or token in owned
            or sentence.has("(cvss|score|UPGRADE version to) (of|':')? $", max(0, at - 4), at)
        ):
            continue
        role = role_of(sentence, token, token)
        is_marked = (
            role != "plain"
            or token.value[-1] in "xX"
            or sentence.has("(version|release|in|since|LATEST AUX) $", max(0, at - 3), at)
        )
        if not is_marked and token.value.count(".") < 2:
            continue
        if sentence.has("(<word>|SYMBOL_NOUN) (to|from) (NOUN|QUALITY)* $", max(0, at - 5), at) and not sentence.has(
            "us (to|from)"
        ):
            continue  # something else is moved
        named = [each for each in mentions_in(sentence) if each.first.kind != "runtime" or each.version]
        earlier = [each for each in named if each.first.start < token.start]
        later = [each for each in named if not each.version and each.first.start > token.start]
        later = [each for each in later if not each.first.article or each.first.in_code]
        if owner := earlier[-1] if earlier else later[0] if later else topic(sentence):
            several = len({each.key for each in earlier if is_package(each)}) > 1
            is_moved = role == "new" and sentence.has("UPGRADE|move", 0, at)
            own = Mention(
                owner.name, token.value, token, token, "elided", role, "upgrades" if is_moved else "", is_inherited=True
            )
            own.doubt = owner.doubt or SEVERAL * several
            sentence.releases.append(own)
    _join_loosely(sentence)
    sentence.releases.sort(key=lambda each: each.last.start)


def _join_loosely(sentence: Sentence) -> None:
    """The sentence's one known package takes a full version that no other is known to own."""
    owned = {each.last for each in sentence.releases if _is_a_likely_owner(each)}
    strays = [each for each in sentence.units if FULL_VERSION.fullmatch(each.value) and each not in owned]
    named = [each for each in known_packages_in(sentence) if each.name.has("listed", "project")] if strays else []
    named = [each for each in named if each.last not in strays]
    if len(named) == 1 and not named[0].version and not sentence.has(OF_ANOTHER_THING):
        version, first = strays[-1], min(named[0].first, strays[-1], key=lambda token: token.start)
        sentence.releases = [each for each in sentence.releases if each.last is not version]
        sentence.releases.append(
            replace(named[0], version=version.value, first=first, last=version, rule="loosely-joined")
        )


def _is_a_likely_owner(mention: Mention) -> bool:
    is_a_name = mention.name.evidence or not words.is_english(mention.name.text)
    is_right_before_it = mention.first.end + 1 == mention.last.start
    return mention.first.kind == "runtime" or bool(is_a_name) or is_right_before_it


def share_version(sentence: Sentence) -> None:
    """An item that is only a name, under "Updated these packages to 2.0.0:", has that version."""
    above = sentence.parent
    if not (above and sentence.block.in_list and above.text.endswith(":") and len(sentence.raw.split()) == 1):
        return
    moved = [each for each in above.units if each.kind == "version" and role_of(above, each, each) == "new"]
    if (
        len(moved) == 1
        and len(sentence.units) == 1
        and above.has("UPGRADE")
        and above.has("packages|dependencies|following")
    ):
        token = sentence.units[0]
        name = name_at(sentence, token)
        sentence.releases.append(Mention(name, moved[0].value, token, token, "shared-version", "new", "upgrades"))


def subjects_before(sentence: Sentence, at: int, fillers: Sequence[str] = (FILLER,)) -> list[Mention]:
    """Those of which the words from unit `at` on are said."""
    units, end = sentence.units, sentence.back_over([IN_BRACKETS, *fillers], at, until=A_VERSION)
    earlier = [each for each in mentions_in(sentence) if end and each.first.start < units[end - 1].end]
    if not end:
        is_open = sentence.block.in_list or (at and sentence.has(f"^ {POINTS_BACK}", 0, at))
        return [found] if is_open and (found := topic(sentence)) else []
    last = units[end - 1]
    if own := [
        each
        for each in sentence.releases
        if last in (each.first, each.last) or (each.rule == "version-of" and each.name.text == last.text)
    ]:
        return _with_list(sentence, own, end)
    if last.value in ("and", "but", "which") or sentence.goes_on(POINTS_BACK, end - 1):
        return _pointed_at(sentence, last, earlier)
    if not _may_name(last) and last.kind != "symbol":
        return []
    named = next(
        (each for each in sentence.releases if each.key == bare(sentence, last).key and each.role == "new"), None
    )
    return [named] if named and named.first.start > last.start else _with_list(sentence, [bare(sentence, last)], end)


def _with_list(sentence: Sentence, found: list[Mention], verb: int) -> list[Mention]:
    """With those that "and" joins to it, if the verb is plural."""
    units = sentence.units
    at = units.index(found[0].first)
    is_plural = units[verb].kind == "word" and not units[verb].value.endswith(("s", "ed"))
    is_plural = is_plural or found[0].last.is_denied or sentence.has("both|all", max(0, at - 8), verb + 1)
    while (
        is_plural
        and (joint := match.search("(','? (and|nor)|',') $", sentence.code, max(0, at - 2), at))
        and joint.start()
    ):
        before = units[joint.start() - 1]
        others = [each for each in mentions_in(sentence) if each.last is before]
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
        return [] if is_own or not (found := topic(sentence)) else [found]
    if last.value == "that" and not sentence.has("BREAK that $", 0, sentence.units.index(last) + 1):
        return []  # it narrows the name before it
    if last.value == "which":
        at = sentence.units.index(last)
        return subjects_before(sentence, at) if at else []
    chosen = next((each for each in earlier if each.role == "new"), earlier[0])
    if last.value in ("and", "but") and not _opens_clause(sentence, chosen):
        return []
    packages = {each.key: each for each in earlier if is_package(each)}
    if last.value in ("both", "they"):
        return list(packages.values())
    return [replace(chosen, doubt=SEVERAL) if len(packages) > 1 else chosen]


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

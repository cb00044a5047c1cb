"""Versions with no name beside them, and names with no version, which take what they lack from nearby."""

from msgspec.structs import replace

from hearsay.model import words
from hearsay.read.link.evidence import name_at
from hearsay.read.link.releases import role_of
from hearsay.read.link.subjects import FULL_VERSION, SEVERAL, is_package, known_packages_in, mentions_in, topic
from hearsay.read.sentence import Mention, Role, Sentence, Verb

OF_ANOTHER_THING = "image|action|chart|binary|server|schema|format|app|project|tag|changelog"


def inherit(sentence: Sentence) -> None:
    """A version without a name belongs to the package named before it, in the sentence or around it."""
    owned = {release.last for release in sentence.releases}
    for at, token in enumerate(sentence.units):
        if token.kind != "version" or token in owned:
            continue
        role = role_of(sentence, token, token)
        if _may_be_a_packages(sentence, at, role) and (owner := _owner_of(sentence, at)):
            verb: Verb = "upgrades" if role == "new" and sentence.has("UPGRADE|move", 0, at) else ""
            release = Mention(owner.name, token.value, token, token, "elided", role, verb, is_inherited=True)
            sentence.releases.append(replace(release, doubt=owner.doubt))
    _join_loosely(sentence)
    sentence.releases.sort(key=lambda release: release.last.start)


def _may_be_a_packages(sentence: Sentence, at: int, role: Role) -> bool:
    """Not a score, nor the author's own version, nor where some other thing is moved to."""
    if sentence.has("(cvss|score|UPGRADE version to) (of|':')? $", max(0, at - 4), at):
        return False
    moves_another_thing = sentence.has("(<word>|SYMBOL_NOUN) (to|from) (NOUN|QUALITY)* $", max(0, at - 5), at)
    if moves_another_thing and not sentence.has("us (to|from)"):
        return False
    version = sentence.units[at].value
    is_called_one = sentence.has("(version|release|in|since|LATEST AUX) $", max(0, at - 3), at)
    return role != "plain" or version[-1] in "xX" or is_called_one or version.count(".") > 1


def _owner_of(sentence: Sentence, at: int) -> Mention | None:
    start = sentence.units[at].start
    named = [mention for mention in mentions_in(sentence) if mention.first.kind != "runtime" or mention.version]
    if earlier := [mention for mention in named if mention.first.start < start]:
        is_one_of_several = len({mention.key for mention in earlier if is_package(mention)}) > 1
        return replace(earlier[-1], doubt=earlier[-1].doubt or SEVERAL) if is_one_of_several else earlier[-1]
    later = (mention for mention in named if not mention.version and mention.first.start > start)
    return next((name for name in later if not name.first.article or name.first.in_code), None) or topic(sentence)


def _join_loosely(sentence: Sentence) -> None:
    """The sentence's one known package takes a full version that no other is known to own."""
    owned = {each.last for each in sentence.releases if _is_a_likely_owner(each)}
    strays = [each for each in sentence.units if FULL_VERSION.fullmatch(each.value) and each not in owned]
    named = [each for each in known_packages_in(sentence) if each.name.has("listed", "project")] if strays else []
    named = [each for each in named if each.last not in strays]
    if len(named) == 1 and not named[0].version and not sentence.has(OF_ANOTHER_THING):
        version, first = strays[-1], min(named[0].first, strays[-1], key=lambda token: token.start)
        sentence.releases = [each for each in sentence.releases if each.last is not version]
        places = sorted(map(sentence.units.index, (named[0].first, version)))
        doubt = "The version stands in another clause." if sentence.has("';'|'('|so|but|because|until", *places) else ""
        release = replace(named[0], version=version.value, first=first, last=version, rule="loosely-joined")
        sentence.releases.append(replace(release, doubt=release.doubt or doubt))


def _is_a_likely_owner(mention: Mention) -> bool:
    is_a_name = mention.name.evidence or not words.is_english(mention.name.text)
    is_right_before_it = mention.first.end + 1 == mention.last.start
    return mention.first.kind == "runtime" or bool(is_a_name) or is_right_before_it


def share_version(sentence: Sentence) -> None:
    """An item that is only a name, under "Updated these packages to 2.0.0:", has that version."""
    above = sentence.parent
    if not (above and sentence.block.in_list and above.text.endswith(":") and len(sentence.raw.split()) == 1):
        return
    moved = [token for token in above.units if token.kind == "version" and role_of(above, token, token) == "new"]
    moves_a_list = above.has("UPGRADE") and above.has("packages|dependencies|following")
    if moves_a_list and len(moved) == 1 and len(sentence.units) == 1:
        token = sentence.units[0]
        name = name_at(sentence, token)
        sentence.releases.append(Mention(name, moved[0].value, token, token, "shared-version", "new", "upgrades"))

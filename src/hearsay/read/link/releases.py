"""Which name each version belongs to, and whether it is the old or the new side of a move."""

import re

from msgspec.structs import replace

from hearsay.model import words
from hearsay.model.claims import Naming
from hearsay.project.requirement import Requirement, python_requirement
from hearsay.read import match, scope
from hearsay.read.document.tokens import Token, Wanted
from hearsay.read.link.evidence import name_at, of_a_command, state_ecosystems
from hearsay.read.names import Evidence, Name
from hearsay.read.naming import naming_of
from hearsay.read.rules import mentions as rules
from hearsay.read.sentence import Mention, Role, Sentence

GOES_ON_TO = "')'? ('(' IDS ')')? (to|<arrow>|','? (and|or|nor)|','|'/') (?!released) (NOUN|QUALITY|'(')* VERSION"
MAX_VERSIONS = 8  # of one package

Owners = dict[Token, list[Mention]]  # by their version


def bind(sentence: Sentence) -> None:
    """Gives the sentence its releases: those of commands, and each version that a rule finds a name for."""
    for token in sentence.units:
        sentence.releases += (_of_a_command(sentence, token, wanted) for wanted in token.wanted)
    owners: Owners = {}
    for frame in (frame for rule in rules.BINDING if rule in sentence.rules for frame in sentence.frames(rule)):
        version = frame.slots["version"][0]
        if version not in owners and not _is_count(sentence, version) and (names := _names_of(sentence, frame)):
            owners[version] = [_mention(sentence, frame, name, version) for name in names]
            _go_on(sentence, version, owners)
    sentence.releases += (release for releases in owners.values() for release in releases)
    sentence.releases.sort(key=lambda release: release.last.start)
    state_ecosystems(sentence)


def _of_a_command(sentence: Sentence, command: Token, wanted: Wanted) -> Mention:
    requirement, lexicon = wanted.requirement, sentence.story.lexicon
    known = lexicon.name(requirement.name).others
    name = Name(
        requirement.name, [of_a_command(requirement)], [e for e in known if e.is_private or e.sort == "project"]
    )
    name.refusal = "is the project's own" if lexicon.background.is_named(name.text) else ""
    role: Role = "old" if role_of(sentence, command, command) == "old" else "new"
    place = (wanted.start, wanted.end)
    return Mention(name, requirement.version, command, command, "command", role, requirement=requirement, place=place)


def _names_of(sentence: Sentence, frame: match.Frame) -> list[Token]:
    listed = frame.slots.get("package") or frame.slots["packages"]
    names = [token for token in listed if not match.is_known(token) or token.value not in (",", "and", "&")]
    return [] if len(names) == 1 and _is_no_owner(sentence, names[0]) else names


def _is_no_owner(sentence: Sentence, token: Token) -> bool:
    """A pronoun or a verb, after which the version is that of something named before."""
    is_verb = token.value.endswith(("ed", "pt")) and not token.article and words.is_ordinary(token.text)
    at, name = sentence.units.index(token), sentence.story.lexicon.name(token.text)
    is_moved = (sentence.has("UPGRADE $", 0, at) and name.evidence) or (
        name.has("project") and not token.article and sentence.goes_on("<version>", at + 1)
    )
    return token.kind == "word" and not token.in_code and (is_verb or token.value in words.GRAMMAR) and not is_moved


def _is_count(sentence: Sentence, token: Token) -> bool:
    """A whole number with a noun after it."""
    at = sentence.units.index(token) + 1
    if token.kind != "number" or at == len(sentence.units):
        return False
    word = sentence.units[at]
    may_be_a_noun = not match.is_known(word) or match.match("NOUN|FLAW|QUALITY", sentence.code, at, at + 1)
    return word.kind == "word" and not word.article and word.value not in words.GRAMMAR and bool(may_be_a_noun)


def _mention(sentence: Sentence, frame: match.Frame, token: Token, version: Token) -> Mention:
    name, at = name_at(sentence, token), sentence.units.index(version)
    is_beside = frame.rule.id == "release"
    mention = Mention(name, version.value, token if token.start < version.start else version, version, frame.rule.id)
    mention.role = role_of(
        sentence, token if is_beside and sentence.units[at - 1].kind != "arrow" else version, version
    )
    opening = max(0, frame.first - 4)
    if sentence.has("UPGRADE|require|install|add", 0 if mention.role != "plain" else opening, at):
        mention.verb = "upgrades"
    elif sentence.has("BUMP|<arrow>", 0, at + 2) and mention.role != "plain":
        mention.verb = "moves"
    between = sentence.story.text[token.end : version.start]
    if is_beside and between in ("", " ", "@") and not name.refusal:
        _by_form(mention, token, version, between)
    elif between == "@" and re.fullmatch(r"[\w-]+/[\w.-]+", token.text) and not words.is_placeholder(token.text):
        mention.requirement = Requirement("actions", token.text, version.text, naming=Naming.LIKELY)
        mention.name, mention.version = (
            Name(token.text, [Evidence("form", "has the form of an action", "actions")]),
            version.text,
        )
    if sentence.has("via|through|transitive", frame.first + 1, at):
        mention.doubt = f"The version may be that of the package which brings in {name.text}."
    if frame.rule.id == "bump" and sentence.goes_on("PACKAGE version to", sentence.units.index(token)):
        mention.rule = "version-bump"
    return mention


def _by_form(mention: Mention, token: Token, version: Token, between: str) -> None:
    """`a==1.2.3` and `a@1.2.3`. With a shorter version, it may as well be a comparison."""
    name, has_three = mention.name, version.value.count(".") > 1
    is_sure = has_three or (version.kind == "version" and (mention.verb or name.has("listed", "project")))
    pin = python_requirement(token.text + version.text) if version.text[0] in "=<>~!" and between != "@" else None
    if pin:
        mention.version = pin.version
    if token.kind == "runtime" or not is_sure or between == " " or not (pin or between):
        return
    is_python = pin and version.text.startswith(("==", "~="))
    name.own.append(Evidence("form", "is pinned by its form", "pypi" if is_python else None))
    if pin and is_python:
        mention.requirement = pin._replace(naming=Naming.SURE if has_three else Naming.LIKELY)


def role_of(sentence: Sentence, first: Token, version: Token) -> Role:
    start, at = sentence.units.index(first), sentence.units.index(version)
    if sentence.goes_on("')'? (<arrow> (?!<advisory>)|to (NOUN|LATEST)* (VERSION|PACKAGE '@'? VERSION))", at + 1):
        return "old"
    is_the_last = sentence.has("^ (last|LATEST)")  # "the last release was…" tells of no move
    is_a_floor = version.value.startswith(">=") and sentence.follows("from", start)  # "from 1.2 onwards"
    is_left_behind = sentence.has("(from|was|were) (NOUN|QUALITY|'(')* $", max(0, start - 5), start)
    if is_left_behind and not is_the_last and not is_a_floor:
        return "old"
    if sentence.has("(before|below|prior to|(older|earlier) than) $", max(0, start - 2), start):
        return "bound"
    moved = "(to|<arrow>|LATEST|pin|lock|require|install|force|add|adopt|to use) (NOUN|QUALITY|at|'('|','|':')* $"
    is_new = sentence.has(moved, max(0, start - 6), start)
    if version.value.startswith("<") and not (is_new and not sentence.has("<advisory>")):
        return "bound"
    is_now = any(each.value == "now" and 0 < first.start - each.end < 20 for each in sentence.tokens)
    return "new" if is_new or is_now else "plain"


def _go_on(sentence: Sentence, version: Token, owners: Owners) -> None:
    """The versions that follow in a list or a move have the same name."""
    at = sentence.units.index(version)
    end = sentence.goes_on(GOES_ON_TO, at + 1)
    if not end or (following := sentence.units[end - 1]) in owners or _is_count(sentence, following):
        return
    if following.kind == "number" and version.kind != "number" and sentence.has("and|','", at, end):
        return  # "1.2 and 3 others"
    role, is_move = role_of(sentence, following, following), sentence.has("to|<arrow>", at, end)
    owners[following] = []
    for release in owners[version]:
        if is_move:
            release.is_pair, release.verb = True, release.verb or "moves"
        other = replace(release, version=following.value, first=following, last=following, requirement=None)
        owners[following].append(replace(other, role=role) if is_move or role != "plain" else other)
    _go_on(sentence, following, owners)


def remember(sentence: Sentence) -> None:
    """Adds what the sentence asserts of releases to the story."""
    story = sentence.story
    for mention in sentence.releases:
        naming = naming_of(mention) if mention.last.stance not in (scope.SHOWN, scope.HEDGED, scope.GONE) else None
        if naming is None or not mention.version or mention.role == "bound":
            continue
        if not mention.is_inherited and (naming > Naming.GUESS or mention.is_full):
            decisive = [each for each in mention.name.own if each.sort in ("form", "link", "column")]
            story.lexicon.learn(mention.name.text, (decisive or [Evidence("text", "has a version in the text")])[0])
        versions = story.releases.setdefault(mention.key, {})
        if len(versions) < MAX_VERSIONS and (mention.version not in versions or mention.role == "new"):
            versions[mention.version] = mention

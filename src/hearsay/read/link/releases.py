"""Which name each version belongs to, and what the sentence shows of that name."""

import re

from msgspec.structs import replace

from hearsay.model import words
from hearsay.model.claims import Naming
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.patterns import pattern
from hearsay.project.requirement import Requirement, python_requirement
from hearsay.read import match, scope
from hearsay.read.document.tokens import Token
from hearsay.read.names import Evidence, Name
from hearsay.read.naming import naming_of
from hearsay.read.rules import mentions as rules
from hearsay.read.sentence import ADVISORIES, Mention, Role, Sentence

# Words that state the ecosystem of the packages beside them.
STATED = {
    "pypi": r"pypi|pip|requirements[\w-]*\.(?:txt|in)|pyproject\.toml|pipfile|(?:poetry|uv)\.lock",
    "npm": r"npm|devdependenc\w+|package(?:-lock)?\.json|yarn\.lock|pnpm-lock\.yaml",
    "cargo": r"crates?|crates\.io|cargo\.(?:toml|lock)",
    "rubygems": r"gems?|gemfile|rubygems",
    "nuget": r"nuget",
}
STATES = pattern(r"(?i)(?:.*/)?(?:" + "|".join(f"(?P<{name}>{cue})" for name, cue in STATED.items()) + ")")
LANGUAGES = {"Python": "pypi", "Node.js": "npm", "JavaScript": "npm"}
ELSEWHERE = pattern(
    r"(?i)docker\S*|images?|apt|apt-get|apk|yum|brew|homebrew|conda|debian|helm|chart|composer|cocoapods|terraform|"
    r"submodule|action|binary|firmware|server|container|compose"
)
PART_OF_A_NAME = "is part of a longer name"
PRIVATE = set("internal private in-house proprietary workspace vendored local own fork".split())
RELEASING = pattern(r"prepar\w+|cut|tag(?:ged)?|publish(?:ed)?|releas(?:e|ed|ing)|announc\w+")


def learn_names(sentence: Sentence) -> None:
    """What commands, forms and phrases such as "the npm package x" show holds for the whole text."""
    lexicon = sentence.story.lexicon
    for token in sentence.tokens:
        for each, _, _ in token.wanted:
            if each.naming == Naming.SURE:
                lexicon.learn(each.name, Evidence("command", "is installed or listed", each.ecosystem, each.private))
    for frame in (frame for rule in rules.CALLED if rule in sentence.rules for frame in sentence.frames(rule)):
        token = frame.slots["package"][0]
        stated = next(filter(None, (_stated(each) or LANGUAGES.get(each.value) for each in frame.tokens)), None)
        # "a parsing library" has an adjective where "the httpx library" has a name.
        is_named = frame.rule.id != "called-after" or token.article not in ("a", "an") or token.in_code
        is_plain = words.is_ordinary(token.text) and (not stated or token.text.lower() in words.GRAMMAR)
        is_sure = token.in_code or (stated and not (is_plain and frame.rule.id == "on-registry" and token.article))
        if token.kind != "runtime" and is_named and is_sure and not (is_plain and not token.in_code):
            evidence = Evidence("called", "is called a package", stated, _is_private(sentence, token))
            sentence.called[token] = evidence
            lexicon.learn(token.text, evidence)


def _stated(token: Token) -> str | None:
    found = STATES.fullmatch(token.text) if token.kind in ("word", "literal", "symbol", "identifier") else None
    return found.lastgroup if found else None


def _is_private(sentence: Sentence, token: Token) -> bool:
    at = sentence.units.index(token)
    near = {each.value for each in sentence.units[max(0, at - 3) : at + 5]}
    return bool(near & PRIVATE) or (sentence.says("registry", "index", "feed") and sentence.says(*PRIVATE))


def name_at(sentence: Sentence, token: Token) -> Name:
    units, lexicon = sentence.units, sentence.story.lexicon
    at = units.index(token)
    before, after = units[max(0, at - 1) : at], units[at + 1 : at + 2]
    name = lexicon.name(token.text.partition("[")[0].removesuffix("()"), token)
    if called := sentence.called.get(token):
        name.own.append(called)
    elif not token.in_code and token.kind == "word":
        # Part of a longer name, as in "React Native" or "Click Analytics".
        joins = [e for e in before if e.kind in ("word", "runtime") and not match.is_known(e) and not token.article]
        if joins and words.well_known_on(f"{joins[0].text}-{token.text}"):
            return lexicon.name(f"{joins[0].text}-{token.text}".lower(), joins[0])
        is_title = token.text[0].isupper() and (
            any(e.text[0].isupper() and (at > 1 or not words.is_ordinary(e.text)) for e in joins)
            or any(e.kind == "word" and e.text[0].isupper() and not match.is_known(e) for e in after)
        )
        name.refusal = name.refusal or (PART_OF_A_NAME if is_title else "")
    is_ours = token.is_ours and not (name.has("listed") and sentence.story.has(ADVISORIES))
    beside = [each.value for each in (*before, *after)]
    if any(map(ELSEWHERE.fullmatch, beside)) or sentence.story.ecosystem not in (None, *ECOSYSTEMS):
        name.refusal = "is an image, a system's package or the like"
    elif is_ours or (before and RELEASING.fullmatch(before[0].value) and not before[0].article):
        name.refusal = "" if name.has("project") else "is the author's own release"
    if name.evidence and _is_private(sentence, token):
        name.own.append(Evidence("aside", "is called private", is_private=True))
    return name


def bind(sentence: Sentence) -> None:
    """Gives the sentence its releases: those of commands, and each version that a rule finds a name for."""
    units, lexicon = sentence.units, sentence.story.lexicon
    for token in units:
        for each, start, end in token.wanted:
            name = Name(each.name, [Evidence("command", "is installed or listed", each.ecosystem, each.private)])
            name.others = [e for e in lexicon.name(each.name).others if e.is_private or e.sort == "project"]
            name.refusal = "is the project's own" if lexicon.background.is_named(each.name) else ""
            role: Role = "old" if role_of(sentence, token, token) == "old" else "new"
            sentence.releases.append(
                Mention(name, each.version, token, token, "command", role, requirement=each, place=(start, end))
            )
    owners: dict[Token, list[Mention]] = {}
    for rule in (each for each in rules.BINDING if each in sentence.rules):
        for frame in sentence.frames(rule):
            version = frame.slots["version"][0]
            if version not in owners and not _is_count(sentence, version):
                named = frame.slots.get("package") or [
                    t for t in frame.slots["packages"] if not match.is_known(t) or t.value not in (",", "and", "&")
                ]
                if not named[1:] and _is_no_owner(sentence, named[0]):
                    continue
                owners[version] = [_mention(sentence, frame, each, version) for each in named]
                _go_on(sentence, version, owners)
    sentence.releases += (each for own in owners.values() for each in own)
    sentence.releases.sort(key=lambda each: each.last.start)
    _state_ecosystems(sentence)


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
    following = sentence.units[sentence.units.index(token) + 1 :][:1]
    return token.kind == "number" and any(
        each.kind == "word" and not each.article and each.value not in words.GRAMMAR and
        (not match.is_known(each) or match.match("NOUN|FLAW|QUALITY", match.encoded([each]), 0))
        for each in following
    )  # fmt: skip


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
    if sentence.has("(from|was|were) (NOUN|QUALITY|'(')* $", max(0, start - 5), start) and not is_the_last:
        return "old"
    if sentence.has("(before|below|prior to|(older|earlier) than) $", max(0, start - 2), start):
        return "bound"
    moved = "(to|<arrow>|LATEST|pin|lock|require|install|force|add|adopt|to use) (NOUN|QUALITY|at|'('|','|':')* $"
    is_new = sentence.has(moved, max(0, start - 6), start)
    if version.value.startswith("<") and not (is_new and not sentence.has("<advisory>")):
        return "bound"
    is_now = any(each.value == "now" and 0 < first.start - each.end < 20 for each in sentence.tokens)
    return "new" if is_new or is_now else "plain"


def _go_on(sentence: Sentence, version: Token, owners: dict[Token, list[Mention]]) -> None:
    """The versions that follow in a list or a move have the same name."""
    at = sentence.units.index(version)
    joins = "')'? ('(' IDS ')')? (to|<arrow>|','? (and|or|nor)|','|'/') (NOUN|QUALITY|'(')* VERSION"
    while (end := sentence.goes_on(joins, at + 1)) and (following := sentence.units[end - 1]) not in owners:
        if _is_count(sentence, following) or (
            following.kind == "number" and version.kind != "number" and sentence.has("and|','", at, end)
        ):
            return
        role, is_move = role_of(sentence, following, following), sentence.has("to|<arrow>", at, end)
        for each in owners[version]:
            each.is_pair |= is_move
            each.verb = each.verb or ("moves" if is_move else "")
        owners[following] = [
            replace(each, version=following.value, first=following, last=following, requirement=None,
                    role=role if is_move or role != "plain" else each.role)
            for each in owners[version]
        ]  # fmt: skip
        version, at = following, end - 1


def _state_ecosystems(sentence: Sentence) -> None:
    """A cue speaks for the names before it, back to the last cue. An opening one speaks for those after."""
    cues = [(token, stated) for token in sentence.units if (stated := _stated(token))] if sentence.releases else []
    for mention in sentence.releases if cues else ():
        is_first = cues[0][0].start < sentence.releases[0].last.start
        near = [
            stated
            for token, stated in (cues[::-1] if is_first else cues)
            if (token.start < mention.last.start) == is_first
        ]
        if (
            near
            and not any(each.ecosystem for each in mention.name.own)
            and not sentence.has("npm (run|install|ci|test)")
        ):
            mention.name.own.append(Evidence("aside", f"is said to be on {ECOSYSTEMS[near[0]].label}", near[0]))


def remember(sentence: Sentence) -> None:
    """Adds what the sentence asserts of releases to the story."""
    story = sentence.story
    for mention in sentence.releases:
        naming = naming_of(mention) if mention.last.stance not in (scope.SHOWN, scope.HEDGED, scope.GONE) else None
        if naming is None or not mention.version or mention.role == "bound":
            continue
        if not mention.is_inherited and (naming > Naming.GUESS or mention.version.count(".") > 1):
            decisive = [each for each in mention.name.own if each.sort in ("form", "link", "column")]
            story.lexicon.learn(mention.name.text, (decisive or [Evidence("text", "has a version in the text")])[0])
        versions = story.releases.setdefault(mention.key, {})
        if len(versions) < 8 and (mention.version not in versions or mention.role == "new"):
            versions[mention.version] = mention

"""What a sentence shows of a name: that it is a package, on which registry, or that it is none."""

from hearsay.model import words
from hearsay.model.claims import Naming
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.patterns import pattern
from hearsay.project.requirement import Requirement
from hearsay.read import match
from hearsay.read.document.tokens import Token
from hearsay.read.names import Evidence, Name
from hearsay.read.rules import mentions as rules
from hearsay.read.sentence import ADVISORIES, Sentence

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
NOT_OF_A_PACKAGE = "ANY (key|method|attribute|variable|time|cache)"  # "a private key"
RELEASING = pattern(r"prepar\w+|cut|tag(?:ged)?|publish(?:ed)?|releas(?:e|ed|ing)|announc\w+")


def learn_names(sentence: Sentence) -> None:
    """What commands, forms and phrases such as "the npm package x" show holds for the whole text."""
    lexicon = sentence.story.lexicon
    for requirement, _, _ in (wanted for token in sentence.tokens for wanted in token.wanted):
        if requirement.naming == Naming.SURE:
            lexicon.learn(requirement.name, of_a_command(requirement))
    for frame in (frame for rule in rules.CALLED if rule in sentence.rules for frame in sentence.frames(rule)):
        token = frame.slots["package"][0]
        ecosystem = next(filter(None, (_stated(word) or LANGUAGES.get(word.value) for word in frame.tokens)), None)
        if token.kind != "runtime" and (token.in_code or (ecosystem and _is_a_name(token, frame.rule.id))):
            sentence.called[token] = Evidence("called", "is called a package", ecosystem, _is_private(sentence, token))
            lexicon.learn(token.text, sentence.called[token])


def of_a_command(requirement: Requirement) -> Evidence:
    return Evidence("command", "is installed or listed", requirement.ecosystem, requirement.private)


def _is_a_name(token: Token, rule: str) -> bool:
    """ "A parsing library" has an adjective where "the httpx library" has a name."""
    is_an_adjective = rule == "called-after" and token.article in ("a", "an")
    return not is_an_adjective and not (words.is_ordinary(token.text) and token.text.lower() in words.GRAMMAR)


def _stated(token: Token) -> str | None:
    found = STATES.fullmatch(token.text) if token.kind in ("word", "literal", "symbol", "identifier") else None
    return found.lastgroup if found else None


def _is_private(sentence: Sentence, token: Token) -> bool:
    at = sentence.units.index(token)
    places = range(max(0, at - 3), min(at + 5, len(sentence.units)))
    near = {sentence.units[place].value for place in places if not sentence.goes_on(NOT_OF_A_PACKAGE, place)}
    return bool(near & PRIVATE) or (sentence.says("registry", "index", "feed") and sentence.says(*PRIVATE))


def name_at(sentence: Sentence, token: Token) -> Name:
    lexicon, at = sentence.story.lexicon, sentence.units.index(token)
    name = lexicon.name(token.text.partition("[")[0].removesuffix("()"), token)
    if called := sentence.called.get(token):
        name.own.append(called)
    elif not token.in_code and token.kind == "word":
        start = _word_before(sentence, at)
        if start and words.well_known_on(f"{start.text}-{token.text}"):  # "React Native"
            return lexicon.name(f"{start.text}-{token.text}".lower(), start)
        if not name.refusal and _is_part_of_a_title(sentence, at):
            name.refusal = PART_OF_A_NAME
    if _is_from_elsewhere(sentence, at):
        name.refusal = "is an image, a system's package or the like"
    elif _is_the_authors(sentence, at, name):
        name.refusal = "" if name.has("project") else "is the author's own release"
    if name.evidence and _is_private(sentence, token):
        name.own.append(Evidence("aside", "is called private", is_private=True))
    return name


def _word_before(sentence: Sentence, at: int) -> Token | None:
    """One that may be the start of the same name."""
    before = sentence.units[at - 1] if at and not sentence.units[at].article else None
    return before if before and before.kind in ("word", "runtime") and not match.is_known(before) else None


def _is_part_of_a_title(sentence: Sentence, at: int) -> bool:
    """As each word of "Click Analytics" is."""
    before, after = _word_before(sentence, at), sentence.units[at + 1 : at + 2]
    goes_on = before and before.text[0].isupper() and (at > 1 or not words.is_ordinary(before.text))
    leads_on = any(word.kind == "word" and word.text[0].isupper() and not match.is_known(word) for word in after)
    return sentence.units[at].text[0].isupper() and bool(goes_on or leads_on)


def _is_from_elsewhere(sentence: Sentence, at: int) -> bool:
    beside = [*sentence.units[max(0, at - 1) : at], *sentence.units[at + 1 : at + 2]]
    is_all_from_elsewhere = sentence.story.ecosystem not in (None, *ECOSYSTEMS)
    return is_all_from_elsewhere or any(ELSEWHERE.fullmatch(word.value) for word in beside)


def _is_the_authors(sentence: Sentence, at: int, name: Name) -> bool:
    """ "Our kelp", or "Release kelp". Beside an advisory, "our" well-known package is only the one in use."""
    if sentence.units[at].is_ours and not (name.has("listed") and sentence.story.has(ADVISORIES)):
        return True
    before = sentence.units[at - 1]
    return at > 0 and bool(RELEASING.fullmatch(before.value)) and not before.article


def state_ecosystems(sentence: Sentence) -> None:
    """A cue speaks for the names before it, back to the last cue. An opening one speaks for those after."""
    cues = [(token, stated) for token in sentence.units if (stated := _stated(token))] if sentence.releases else []
    if not cues or sentence.has("npm (run|install|ci|test)"):
        return
    opens = cues[0][0].start < sentence.releases[0].last.start
    for release in sentence.releases:
        earlier = [stated for token, stated in cues if token.start < release.last.start]
        meant = earlier[-1:] if opens else [stated for _, stated in cues[len(earlier) :]]
        if meant and not any(evidence.ecosystem for evidence in release.name.own):
            release.name.own.append(Evidence("aside", f"is said to be on {ECOSYSTEMS[meant[0]].label}", meant[0]))

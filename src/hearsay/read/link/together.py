"""Candidates from the things that stand together in a sentence, whatever its verb.

Unless the clause is plain, a clash with the source is a flag.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from hearsay.model.claims import ClaimType
from hearsay.model.patterns import pattern
from hearsay.model.versions import is_range
from hearsay.model.words import GRAMMAR, well_known_on
from hearsay.read import match
from hearsay.read.document.tokens import MAY_BE_LICENSE, Token
from hearsay.read.link import symbols_together
from hearsay.read.link.advisories import cues_in, ids_in
from hearsay.read.link.candidates import between, candidate
from hearsay.read.link.subjects import bare, is_package, packages_in, topic
from hearsay.read.naming import naming_of
from hearsay.read.rules import together as rules
from hearsay.read.rules.advisories import OPEN
from hearsay.read.sentence import Draft, Mention, Sentence
from hearsay.read.wording import Sense, affirmed_if, leads_plainly, sense_of

FULL_VERSION = pattern(r"\d\d*\.\d+\.\d+")  # a search is quicker if the first digit stands alone
RUNTIME_VERSION = pattern(r"(?i)(?:python|node)\S* (?:v?[>\d]|version|for )")
YEAR = pattern(r"\b20\d\d\b(?!-\d{3})")
NOT_LEFT_OPEN = "present in|open to|tracked as"
MOST_WORDS_BETWEEN = 14


def with_candidates(sentence: Sentence, found: list[Draft]) -> list[Draft]:
    """Adds those of each kind that the rules have `found` nothing of."""
    named = [each for each in found if not each.about or naming_of(each.about, is_strong=True) is not None]
    has_a_release, more = sentence.releases or FULL_VERSION.search(sentence.raw), list[Draft]()
    if MAY_BE_LICENSE.search(sentence.raw) and not any(map(_is_a_sure_license, named)):
        more += _licenses(sentence)
    if has_a_release or sentence.story.releases:
        more += _of_releases(sentence, {each.kind for each in named})
    if sentence.called and not found:
        more += _called_packages(sentence)
    if sentence.story.lexicon.background.is_an_answer and not any("symbol" in each.parts for each in found):
        more += symbols_together.drafts(sentence)
    if has_a_release and sentence.story.has_advisories:
        return [*_with_advisories(sentence, found), *more]
    return [*found, *more]


def _is_a_sure_license(draft: Draft) -> bool:
    return draft.kind == "license_is" and draft.about is not None and not draft.about.doubt


def _of_releases(sentence: Sentence, known: set[ClaimType]) -> Iterator[Draft]:
    has_a_full_version = FULL_VERSION.search(sentence.raw)
    if RUNTIME_VERSION.search(sentence.raw) and not known & {"requires_runtime", "depends_on", "end_of_life"}:
        yield from _runtimes(sentence)
    if has_a_full_version:
        yield from _versions(sentence)
    if (sentence.releases or has_a_full_version) and "latest_version" not in known:
        yield from _newest(sentence)
    if sentence.releases and not known and YEAR.search(sentence.raw):
        yield from _dates(sentence)


def _words_of(sentence: Sentence, about: Mention) -> list[Token]:
    """Those that name it in this sentence: its name and version, or a word that points back to it."""
    own = [token for token in sentence.units if token in (about.first, about.last) or token.text == about.name.text]
    return own or sentence.units[:1]


def _nearest(sentence: Sentence, token: Token, mentions: list[Mention]) -> Mention | None:
    """The last one before the token, else the first after it, if it is near."""
    at = sentence.units.index(token)
    near = [
        each
        for each in mentions
        if each.last in sentence.units and abs(sentence.units.index(each.last) - at) <= MOST_WORDS_BETWEEN
    ]
    before = [each for each in near if each.last.start < token.start]
    return before[-1] if before else near[0] if near else None


def _releases(sentence: Sentence) -> list[Mention]:
    meant = (each for each in sentence.releases if each.version and each.role in ("plain", "new"))
    bound = [each for each in meant if each.first.kind != "runtime" and is_package(each)]
    if any(each.name.evidence for each in bound):
        return bound
    # A known package anywhere in the sentence wins over an unknown word beside the version.
    return [*_loosely_joined(sentence)] or bound


def _packages(sentence: Sentence) -> list[Mention]:
    """With the everyday words that are well-known packages, where they stand as names do."""
    packages = (each for each in packages_in(sentence) if each.first.kind != "runtime")
    if named := [each for each in packages if each.name.evidence or each.version]:
        return named
    words = (each for each in sentence.units if each.kind == "word" and not match.is_known(each))
    mentions = [bare(sentence, word) for word in words if word.value not in GRAMMAR and well_known_on(word.text)]
    named = [each for each in mentions if not each.name.refusal and _stands_as_a_name(sentence, each.first)]
    return [replace(each, name=replace(each.name, article="")) for each in named]


def _stands_as_a_name(sentence: Sentence, word: Token) -> bool:
    at = sentence.units.index(word)
    if word.article:
        return sentence.goes_on("license|licence|PACKAGE_NOUN|release|version", at + 1) is not None
    return sentence.has("(^|BREAK|since|as|of|for|add|use|choose|chose|pick|check|be|look (at|into)) $", 0, at)


def _subject_of(sentence: Sentence, token: Token, mentions: list[Mention]) -> Mention | None:
    """The nearest, else what "it" or "the licence" points back to."""
    if about := _nearest(sentence, token, mentions):
        return about
    points_back = sentence.has("^ (it|its)") or (
        sentence.units[0].article in ("the", "") and sentence.has("^ (license|licence)")
    )
    return topic(sentence) if points_back and not mentions else None


def _licenses(sentence: Sentence) -> Iterator[Draft]:
    licenses = [each for each in sentence.units if each.kind == "license"]
    if len(licenses) != 1 or licenses[0].is_ours:
        return
    if about := _subject_of(sentence, licenses[0], _packages(sentence)):
        things = [*_words_of(sentence, about), licenses[0]]
        # "MIT, like Django" and "it was MIT" say something else.
        is_other = sentence.has("was|were") or (things[-1].start < things[0].start and not sentence.has("^ being"))
        sense = None if is_other else sense_of(sentence, things, rules.LICENSED)
        yield candidate(rules.LICENSE, "license_is", between(sentence, things), about, sense, license=licenses[0].text)


def _loosely_joined(sentence: Sentence) -> Iterator[Mention]:
    """The sentence's one package, with a full version that no rule has given to a package."""
    owned = {each.last for each in sentence.releases if each.name.evidence or each.first.kind == "runtime"}
    strays = [each for each in sentence.units if FULL_VERSION.fullmatch(each.value) and each not in owned]
    named = [each for each in _packages(sentence) if each.name.has("listed", "project")] if strays else []
    if len(named) == 1 and not named[0].version and not sentence.has(rules.OF_ANOTHER_THING):
        yield replace(named[0], version=strays[-1].value, last=strays[-1])


def _versions(sentence: Sentence) -> Iterator[Draft]:
    for about in _loosely_joined(sentence):
        things = [about.first, about.last]
        is_plain = sense_of(sentence, things, rules.IN_USE) == "affirmed"
        draft = candidate(rules.VERSION, "version_exists", things, about, affirmed_if(is_plain), negated=False)
        yield replace(draft, by_the_way=True)


def _called_packages(sentence: Sentence) -> Iterator[Draft]:
    """A name that is said to be a package on some registry, and of which nothing else is said."""
    for token, evidence in sentence.called.items():
        is_a_name = (token.in_code or "-" in token.text) and not token.is_denied and not evidence.is_private
        if is_a_name and not sentence.releases and sentence.has("(on|from) REGISTRY"):
            sense = affirmed_if(leads_plainly(sentence, sentence.units.index(token), rules.IN_USE))
            draft = candidate(rules.PACKAGE, "package_exists", [token], bare(sentence, token), sense)
            yield replace(draft, by_the_way=True)


def _runtimes(sentence: Sentence) -> Iterator[Draft]:
    runtimes = [each for each in sentence.units if each.kind == "runtime" and each.value != "JavaScript"]
    for runtime in runtimes:
        at = sentence.units.index(runtime) + 1
        end = sentence.goes_on("version? ((for|of) PACKAGE VERSION be)? VERSION", at)
        about = _subject_of(sentence, runtime, _releases(sentence))
        if not end or not about or not about.version:
            continue
        number = sentence.units[end - 1]
        version, things = number.value.lstrip(">=").removesuffix(".x"), [*_words_of(sentence, about), runtime, number]
        if not version[0].isdigit() or ("." not in version and runtime.value == "Python"):
            continue
        is_the_least = sense_of(sentence, things, rules.LEAST) == "affirmed"
        sense: Sense = "affirmed" if is_the_least else sense_of(sentence, things, rules.RUNS)
        is_a_floor = is_the_least or (not sense and sentence.has(rules.OF_A_FLOOR, 0, at))
        version = f">={version}" if is_a_floor else version
        tokens, parts = between(sentence, things), {"runtime": runtime.value, "value": version}
        draft = candidate(rules.RUNTIME, "requires_runtime", tokens, about, sense, **parts)
        if not sense:
            is_denied = draft.parts["negated"] and not sentence.has(rules.RUNS.of_no_trouble)
            draft.parts["negated"] = not is_a_floor and is_denied != sentence.has(rules.AGAINST)
        yield draft


def _newest(sentence: Sentence) -> Iterator[Draft]:
    # "No release newer than 1.2.3" has that version as a bound.
    is_denial = sentence.says("no", "nothing")
    raised = [each for each in _releases(sentence) if is_denial and (each.version or "").startswith(">")]
    found = match.search(rules.SUPERLATIVE, sentence.code)
    if not (found or raised) or sentence.has(rules.OF_SOME_KIND):
        return
    releases = [replace(each, version=(each.version or "")[1:]) for each in raised] or _releases(sentence)
    exact = [each for each in releases if FULL_VERSION.fullmatch(each.version or "")]
    word = sentence.units[found.end() - 1] if found else raised[0].last
    if not (about := _nearest(sentence, word, exact)):
        return
    lines = (each.value.removesuffix(".x") for each in sentence.units if each.kind in ("version", "number"))
    series = next((each for each in lines if (about.version or "").startswith(f"{each}.")), None)
    if not series and sentence.has("(that|this|its) (series|line)"):
        series = (about.version or "").rpartition(".")[0]
    if series or not sentence.says("patch"):
        things = _words_of(sentence, about)
        is_plain = sense_of(sentence, things, rules.IS_NEWEST, word) == "affirmed" and sentence.has(
            "be|','|remain|end|stop"
        )
        is_plain |= sense_of(sentence, things, rules.NONE_NEWER, word) == "denied"
        # Any but a series' last release may have been the latest at the time.
        is_of_then = sentence.has("was|were") and not (series and sentence.has("last|final"))
        sense = affirmed_if(is_plain and not is_of_then)
        tokens = between(sentence, [about.last, word]) if not raised else [about.last]
        draft = candidate(rules.NEWEST, "latest_version", tokens, about, sense, value=series)
        draft.parts["negated"] &= not raised and not sentence.has(rules.NONE_NEWER.states)
        yield draft


def _dates(sentence: Sentence) -> Iterator[Draft]:
    for date in [each for each in sentence.units if each.kind == "date"][:1]:
        about = _nearest(sentence, date, [each for each in _releases(sentence) if not is_range(each.version or "")])
        things = [*_words_of(sentence, about), date] if about else []
        if about and sense_of(sentence, things, rules.CAME_OUT) == "affirmed":
            yield candidate(rules.DATE, "released_on", between(sentence, things), about, "affirmed", value=date.value)


def _with_advisories(sentence: Sentence, found: list[Draft]) -> list[Draft]:
    """A plain statement takes the place of what the rules were unsure of."""
    is_left_open = any(cue.rule is OPEN for cue in cues_in(sentence)) and not sentence.has(NOT_LEFT_OPEN)
    for token in ids_in(sentence):
        own = [each for each in found if each.about and each.parts.get("vulnerability") == token.value]
        about = _nearest(sentence, token, _releases(sentence))
        if not about or any(each.about and not each.doubt and not each.about.doubt for each in own):
            continue
        draft = _of_an_advisory(sentence, token, about)
        if not draft.doubt:
            found = [*(each for each in found if each not in own), draft]
        elif not own and not is_left_open:
            found = [*found, draft]
    return found


def _of_an_advisory(sentence: Sentence, advisory: Token, about: Mention) -> Draft:
    things, tokens, parts = [*_words_of(sentence, about), advisory], [advisory], {"vulnerability": advisory.value}
    if len(_releases(sentence)) == 1:
        harm = sense_of(sentence, things, rules.HARMS)
        is_moved_to = bool(about.verb) and not sentence.has("pinned|locked")  # the harm is then the old release's
        is_of_its_use = harm == "denied" and sentence.has(rules.OF_ITS_USE)
        if harm and not is_moved_to and not is_of_its_use:
            return candidate(rules.ADVISORY, "affected_by_vulnerability", tokens, about, harm, **parts)
        if sense_of(sentence, things, rules.REPAIRS) == "affirmed":
            return candidate(rules.ADVISORY, "fixes_vulnerability", tokens, about, "affirmed", **parts)
    if sentence.says("still") or sentence.has(rules.HARM):
        is_denied = any(each.says_no for each in sentence.units)
        return candidate(rules.ADVISORY, "affected_by_vulnerability", tokens, about, None, negated=is_denied, **parts)
    return candidate(rules.ADVISORY, "fixes_vulnerability", tokens, about, None, negated=False, **parts)

"""Candidates from the things that stand together in a sentence, whatever its verb.

Unless the clause is plain, a clash with the source is a flag.
"""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from hearsay.model.claims import ClaimType
from hearsay.model.patterns import pattern
from hearsay.model.versions import is_range
from hearsay.model.words import GRAMMAR, well_known_on
from hearsay.read import match
from hearsay.read.assertion import UNKNOWN_WORDING
from hearsay.read.document.tokens import MAY_BE_LICENSE, Token
from hearsay.read.link.advisories import cues_in, ids_in
from hearsay.read.link.libraries import Thing, in_library, is_built_in, may_be_a_variable, may_name_a_library
from hearsay.read.link.subjects import bare, is_package, packages_in, topic
from hearsay.read.link.symbols import TYPES_AND_VALUES, things_in
from hearsay.read.naming import naming_of
from hearsay.read.rules import together as rules
from hearsay.read.rules.advisories import OPEN
from hearsay.read.sentence import Draft, Mention, Sentence
from hearsay.read.wording import AUTHOR, Sense, clause_start, leads_plainly, sense_of

MAY_HAVE_SYMBOLS = pattern(r"[`(]|[a-z]\.[a-z]+_")
KEYWORD_IN_CALL = pattern(r"[(,]\s*([a-z_]\w*)=(?!=)")
FULL_VERSION = pattern(r"\d+\.\d+\.\d+")
RUNTIME_VERSION = pattern(r"(?i)(?:python|node)\S* (?:v?[>\d]|version|for )")
YEAR = pattern(r"\b20\d\d\b(?!-\d{3})")
TELLS_OF_A_FAULT = pattern(r"Error|Exception|\b(?:rais|throw|but\b|however\b|undefined|nowhere|only|test)")
NOT_LEFT_OPEN = "present in|open to|tracked as"
MOST_WORDS_BETWEEN = 14


def with_candidates(sentence: Sentence, found: list[Draft]) -> list[Draft]:
    """Adds those of each kind that the rules have `found` nothing of."""
    kinds = {each.kind for each in found if not each.about or naming_of(each.about, is_strong=True) is not None}
    raw, more = sentence.raw, list[Draft]()
    has_a_release = sentence.releases or FULL_VERSION.search(raw)
    has_a_sure_license = any(each.kind == "license_is" and each.about and not each.about.doubt for each in found)
    if not ("license_is" in kinds and has_a_sure_license) and MAY_BE_LICENSE.search(raw):
        more += _licenses(sentence)
    if RUNTIME_VERSION.search(raw) and not kinds & {"requires_runtime", "depends_on", "end_of_life"}:
        more += _runtimes(sentence)
    if FULL_VERSION.search(raw):
        more += _versions(sentence)
    if has_a_release and "latest_version" not in kinds:
        more += _newest(sentence)
    if sentence.releases and not kinds and YEAR.search(raw):
        more += _dates(sentence)
    if not found:
        more += _called_packages(sentence)
    if sentence.story.lexicon.background.is_an_answer and MAY_HAVE_SYMBOLS.search(raw) and may_name_a_library(sentence):
        more += () if any("symbol" in each.parts for each in found) else _symbols(sentence)
    if has_a_release and sentence.story.has_advisories:
        return [*_with_advisories(sentence, found), *more]
    return [*found, *more]


def _draft(
    rule: match.Rule, kind: ClaimType, tokens: list[Token], about: Mention | None, sense: Sense, **parts: Any
) -> Draft:
    """Without a plain sense it is a candidate, and is taken as denied if any of its words is."""
    if sense:
        return Draft(rule, kind, tokens, about, {"negated": sense == "denied"} | parts, is_plain=True)
    is_denied = any(token.is_denied or token.value == "nothing" for token in tokens)
    return Draft(rule, kind, tokens, about, {"negated": is_denied} | parts, UNKNOWN_WORDING, by_the_way=True)


def _between(sentence: Sentence, things: list[Token]) -> list[Token]:
    places = [sentence.units.index(thing) for thing in things]
    return sentence.units[min(places) : max(places) + 1]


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
    return [each for each in meant if each.first.kind != "runtime" and is_package(each)] or [*_loosely_joined(sentence)]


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
    if len(licenses) != 1 or licenses[0].article in ("our", "my"):
        return
    if about := _subject_of(sentence, licenses[0], _packages(sentence)):
        things = [*_words_of(sentence, about), licenses[0]]
        # "MIT, like Django" and "it was MIT" say something else.
        is_other = sentence.has("was|were") or (things[-1].start < things[0].start and not sentence.has("^ being"))
        sense = None if is_other else sense_of(sentence, things, rules.LICENSED)
        yield _draft(rules.LICENSE, "license_is", _between(sentence, things), about, sense, license=licenses[0].text)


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
        draft = _draft(rules.VERSION, "version_exists", things, about, "affirmed" if is_plain else None, negated=False)
        yield replace(draft, by_the_way=True)


def _called_packages(sentence: Sentence) -> Iterator[Draft]:
    """A name that is said to be a package on some registry, and of which nothing else is said."""
    for token, evidence in sentence.called.items():
        is_a_name = (token.in_code or "-" in token.text) and not token.is_denied and not evidence.is_private
        if is_a_name and not sentence.releases and sentence.has("(on|from) REGISTRY"):
            sense: Sense = "affirmed" if leads_plainly(sentence, sentence.units.index(token), rules.IN_USE) else None
            draft = _draft(rules.PACKAGE, "package_exists", [token], bare(sentence, token), sense)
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
        tokens, parts = _between(sentence, things), {"runtime": runtime.value, "value": version}
        draft = _draft(rules.RUNTIME, "requires_runtime", tokens, about, sense, **parts)
        if not sense:
            is_denied = draft.parts["negated"] and not sentence.has(rules.RUNS.of_no_trouble)
            draft.parts["negated"] = not is_a_floor and is_denied != sentence.has(rules.AGAINST)
        yield draft


def _newest(sentence: Sentence) -> Iterator[Draft]:
    # "No release newer than 1.2.3" has that version as a bound.
    is_denial = sentence.says("no", "nothing")
    raised = [each for each in _releases(sentence) if is_denial and (each.version or "").startswith(">")]
    found = match.search(rules.SUPERLATIVE, sentence.code)
    if not (found or raised) or sentence.has(rules.NARROWED):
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
        sense: Sense = "affirmed" if is_plain and not is_of_then else None
        tokens = _between(sentence, [about.last, word]) if not raised else [about.last]
        draft = _draft(rules.NEWEST, "latest_version", tokens, about, sense, value=series)
        draft.parts["negated"] &= not raised and not sentence.has(rules.NONE_NEWER.states)
        yield draft


def _dates(sentence: Sentence) -> Iterator[Draft]:
    for date in [each for each in sentence.units if each.kind == "date"][:1]:
        about = _nearest(sentence, date, [each for each in _releases(sentence) if not is_range(each.version or "")])
        things = [*_words_of(sentence, about), date] if about else []
        if about and sense_of(sentence, things, rules.CAME_OUT) == "affirmed":
            yield _draft(rules.DATE, "released_on", _between(sentence, things), about, "affirmed", value=date.value)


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
            return _draft(rules.ADVISORY, "affected_by_vulnerability", tokens, about, harm, **parts)
        if sense_of(sentence, things, rules.REPAIRS) == "affirmed":
            return _draft(rules.ADVISORY, "fixes_vulnerability", tokens, about, "affirmed", **parts)
    if sentence.says("still") or sentence.has(rules.HARM):
        is_denied = any(each.is_denied or each.value == "nothing" for each in sentence.units)
        return _draft(rules.ADVISORY, "affected_by_vulnerability", tokens, about, None, negated=is_denied, **parts)
    return _draft(rules.ADVISORY, "fixes_vulnerability", tokens, about, None, negated=False, **parts)


def _symbols(sentence: Sentence) -> Iterator[Draft]:
    things = things_in(sentence)
    things = [each for each in things if not each.doubt] or things
    # Of a symbol that stands by itself and with a parameter too, the latter says more.
    with_parameter = {each.symbol for each in things if each.parameter}
    dotted = [each for each in things if "." in each.symbol and (each.parameter or each.symbol not in with_parameter)]
    owned = [each for each in things if each.symbol[0].isupper() or sentence.has("its $", 0, each.first)]
    for thing in dotted or owned[:1]:
        for draft, about, version in _said_of(sentence, thing, is_alone=len(dotted) < 2):
            for own in in_library(sentence, draft, about, version, needs_evidence=True):
                is_anyones = own.about and own.about.is_inherited and own.doubt and "." not in thing.symbol
                yield from () if is_anyones else [own]


def _said_of(sentence: Sentence, thing: Thing, *, is_alone: bool) -> Iterator[tuple[Draft, Thing, Token | None]]:
    """That a symbol takes the keywords beside it, has been there since a version, or is there at all."""
    own = sentence.units[thing.first : thing.end]
    token = next((each for each in reversed(own) if each.kind in ("symbol", "identifier")), own[0])
    is_denied = any(each.is_denied or each.value == "nothing" for each in sentence.units)
    if thing.parameter:
        is_plain = not is_denied and not thing.doubt and _is_taken_for_granted(sentence, thing)
        sense: Sense = "affirmed" if is_plain else None
        yield _draft(rules.KEYWORD, "parameter_exists", [token], None, sense, negated=is_denied), thing, None
        return
    keywords = [each for each in sentence.units if _is_keyword(sentence, each) and each is not token]
    for keyword in keywords if is_alone else ():
        sense = sense_of(sentence, [token, keyword], rules.TAKES)
        # "We do not pass it" is no word on whether it is taken.
        sense = None if sense == "denied" and sentence.has(f"{AUTHOR}|pass|set|give|hand") else sense
        draft = _draft(rules.KEYWORD, "parameter_exists", _between(sentence, [token, keyword]), None, sense)
        yield draft, thing._replace(parameter=keyword.value), None
    is_offered = not is_denied and _is_taken_for_granted(sentence, thing)
    for name in KEYWORD_IN_CALL.findall(token.text) if token.text.count("(") == 1 else ():
        draft = _draft(rules.KEYWORD, "parameter_exists", [token], None, "affirmed" if is_offered else None)
        yield draft, thing._replace(parameter=name), None
    if since := match.match("ever? since PACKAGE? version? VERSION", sentence.code, thing.end):
        sense = (
            "affirmed"
            if sentence.has("^ PACKAGE have (have|ship|include|provide|offer|expose) $", 0, thing.first)
            else None
        )
        yield _draft(rules.SYMBOL, "added_in", [token], None, sense), thing, sentence.units[since.end() - 1]
    elif "." in thing.symbol and not keywords and (sentence.story.hints or not is_built_in(thing.symbol)):
        # Other languages have an `os` and a `Math` too, and a variable may have the name of a package.
        is_plain = is_offered and not may_be_a_variable(sentence, thing.symbol)
        draft = _draft(rules.SYMBOL, "symbol_exists", [token], None, "affirmed" if is_plain else None)
        yield replace(draft, by_the_way=True), thing, None


def _is_taken_for_granted(sentence: Sentence, thing: Thing) -> bool:
    """The author uses it, its library offers it, or it is said to do something."""
    start = clause_start(sentence, thing.first)
    if sentence.units[start].value.endswith("ing") or TELLS_OF_A_FAULT.search(sentence.raw):
        return False
    if start == thing.first:
        return sentence.goes_on(rules.DOES, thing.end) is not None
    if sentence.has("code", start, thing.first) and not sentence.says("now"):  # a reviewer may be pointing at it
        return False
    first = sentence.units[start]
    if first.value == thing.symbol.partition(".")[0].lower():
        return leads_plainly(sentence, thing.first, rules.OFFERS, [first])
    return leads_plainly(sentence, thing.first, rules.CALLS)


def _is_keyword(sentence: Sentence, token: Token) -> bool:
    is_a_value = token.value.lower() in TYPES_AND_VALUES or token.value[0].isupper()
    if token.kind not in ("setting", "identifier") or is_a_value:
        return False
    at = sentence.units.index(token)
    is_called_one = sentence.has("PARAMETER_NOUN", max(0, at - 3), at + 3) or sentence.has(
        "SYMBOL <word>? (accept|take|support|understand|know|have) (nothing of)? $", max(0, at - 5), at
    )
    return (
        "=" in token.text or is_called_one or bool(at and sentence.has("(pass|set|give) <word>? $", max(0, at - 2), at))
    )

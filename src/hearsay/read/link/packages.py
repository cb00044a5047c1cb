"""Drafts of claims about packages, from frames and their subjects."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from hearsay.model.versions import is_range
from hearsay.read.link import together
from hearsay.read.link.package_fields import filled
from hearsay.read.link.subjects import bare, objects_after, packages_in, subjects_before, topic
from hearsay.read.match import Frame, Rule
from hearsay.read.names import Evidence
from hearsay.read.sentence import Draft, Mention, Sentence

REGISTRIES = {"pypi": "pypi", "npm": "npm", "crates.io": "cargo", "rubygems": "rubygems", "nuget": "nuget"}
AFTER_AN_OBJECT = "NOUN* (END|on|in|of|to|with|from|exist|available|as deprecated)"
MAX_BUMPS = 20


def link(sentence: Sentence, frames: list[Frame]) -> Iterator[Draft]:
    for found in frames:
        frame, subjects = together.joined(sentence, found) if found.rule.words else (found, _subjects(sentence, found))
        is_object = frame.rule.takes_an_object
        for about in _on_their_registry(subjects, frame):
            is_left_out = about.last.is_denied if about.is_inherited else about.first.is_denied
            if is_left_out and not (is_object or frame.is_denied):
                continue  # "no release of it …"
            for draft in drafted(sentence, frame, about, is_denied=is_object and subjects[0].first.is_denied):
                if subjects[1:] or is_object:
                    draft.tokens = [about.first, about.last]
                if is_object:
                    draft.end = objects_after(sentence, frame.end)[1]
                yield from filled(sentence, frame, draft, about)


def rated(sentence: Sentence, frames: list[Frame]) -> Iterator[Draft]:
    for frame in frames:
        rating = frame.slots["value"][0].value.removesuffix("-severity")
        yield from drafted(sentence, frame, None, vulnerability=frame.slots["advisory"][0].value, value=rating)


def drafted(
    sentence: Sentence, frame: Frame, about: Mention | None, *, is_denied: bool = False, **parts: Any
) -> list[Draft]:
    """What the rule's own fields make of a frame: nothing, or one draft."""
    rule, is_denied = frame.rule, is_denied or frame.is_denied
    if (rule.denial.startswith("required") and not is_denied) or (rule.denial == "skips" and is_denied):
        return []
    if not rule.gives or (rule.unless and sentence.has(rule.unless)) or not sentence.has(rule.only_with):
        return []
    if about and not _has_what_it_needs(rule, about):
        return []
    doubt = rule.doubt if not rule.doubt_if or sentence.has(rule.doubt_if) else ""
    negated = is_denied != (rule.denial in ("affirms", "required to affirm"))
    own = [token for token in frame.tokens if token.kind != "mark"] or frame.tokens
    draft = Draft(
        rule, rule.gives, own, about, {"negated": negated} | parts, doubt, opening=next(iter(own), None), end=frame.end
    )
    return [draft.as_candidate() if frame.is_candidate else draft]


def _has_what_it_needs(rule: Rule, about: Mention) -> bool:
    """A version is always enough. A bare name needs evidence, and more of it if it stands elsewhere."""
    if about.version or not rule.needs:
        return True
    if rule.needs == "version":
        return False
    if about.is_inherited:
        return about.name.has("called", "command", "text")
    return about.name.has("listed", "project", "text", "called", "command", "form", "link") or "-" in about.name.text


def _subjects(sentence: Sentence, frame: Frame) -> list[Mention]:
    if frame.rule.match.startswith("{subject}"):
        return subjects_before(sentence, frame.first)
    if frame.rule.takes_an_object:
        objects, end = objects_after(sentence, frame.end)
        return objects if sentence.goes_on(AFTER_AN_OBJECT, end) is not None else []
    package, version = frame.slot("package"), frame.slot("version")
    if package and version:
        return [replace(bare(sentence, package), version=version.value)]
    return [each for each in sentence.releases if each.last is version]


def _on_their_registry(subjects: list[Mention], frame: Frame) -> list[Mention]:
    """What is said to be on PyPI is a package there, unless it is "the cache" or the like."""
    registry = next((REGISTRIES[each.value] for each in frame.tokens if each.value in REGISTRIES), None)
    if not registry or frame.is_candidate:
        return subjects
    said = Evidence("called", "is said to be on that registry", registry)
    named = [each for each in subjects if each.version or not each.name.article or each.name.has("called", "listed")]
    return [replace(each, name=replace(each.name, own=[said, *each.name.own]), is_inherited=False) for each in named]


def of_bumps(sentence: Sentence, frames: list[Frame]) -> Iterator[Draft]:
    """What is said of the upgrade that the text is about."""
    if sentence.block.text.lstrip()[:3].lower() in ("[x]", "[ ]"):
        return  # a template's words, not the author's
    bumps = _bumps_meant(sentence)
    for frame in frames:
        if frame.rule.gives == "latest_version":
            for bump in bumps if packages_in(sentence) or topic(sentence) else ():
                yield from drafted(sentence, frame, bump) if not is_range(bump.version or "") else ()
        elif len({each.key for each in bumps}) == 1:
            old = (v for v, each in sentence.story.releases[bumps[0].key].items() if each.role == "old")
            yield from drafted(sentence, frame, bumps[0], since=next(old, None))
        elif bumps or (not packages_in(sentence) and sentence.has("upgrade|bump|dependency")):
            for draft in drafted(sentence, frame, None):
                names = ", ".join(dict.fromkeys(each.name.text for each in bumps))
                draft.others, draft.statement = bumps, f"The upgrade of {names} breaks nothing." if names else ""
                yield draft


def _bumps_meant(sentence: Sentence) -> list[Mention]:
    named = {each.key for each in packages_in(sentence)}
    if not named and sentence.block.in_list:  # a bullet, and one below it, speak of their own package
        block = sentence.block
        near = [each for each in (sentence.previous, sentence.parent) if each and each.block in (block, block.parent)]
        named = {mention.key for each in near if each.block.in_list for mention in packages_in(each)}
    return [each for each in sentence.story.bumps if not named or each.key in named][:MAX_BUMPS]

"""A draft to a claim, with how sure its name is and any doubt that keeps it from accusing."""

from msgspec.structs import replace

from hearsay.model import words
from hearsay.model.claims import Claim, Fields, Naming, Reading, Skipped
from hearsay.model.patterns import pattern
from hearsay.model.statements import statement_of
from hearsay.model.versions import numbers
from hearsay.read.assertion import Doubt, doubt_about
from hearsay.read.document.tokens import OURS
from hearsay.read.naming import DECISIVE, naming_of
from hearsay.read.sentence import Draft, Mention, Sentence, Story

OF_RELEASING = pattern(r"(?i)\b(?:bump\w*|releas(?:e|ing)\b(?! notes)|tagg(?:ed|ing)|publishing|changelog)")


def admit(sentence: Sentence, draft: Draft) -> Claim | Skipped:
    story, about = sentence.story, draft.about
    start, end = draft.place or (min(t.start for t in draft.tokens), max(t.end for t in draft.tokens))
    said, span = " ".join(story.text[start:end].split()), story.span(start, end)
    doubt, naming = doubt_about(sentence, draft), _naming_of(draft)
    if naming is None:
        assert about
        why = f"{about.name.text} {about.name.refusal or 'has too little evidence of being a package'}."
        return Skipped(words=said, why=why, rule=draft.rule.id, span=span)
    if doubt and doubt.weight == "not said":
        return Skipped(words=said, why=doubt.why, rule=draft.rule.id, span=span)
    if about and about.requirement and about.requirement.may_be_private:
        doubt = Doubt("Another index is named, which may have it.", "disowned")
    fields = story.fields_of(about, **draft.parts) if about else Fields(**draft.parts)
    others = tuple(story.fields_of(other, **draft.parts) for other in draft.others)
    reading = Reading(
        rule=draft.rule.id,
        words=said,
        sentence=sentence.span,
        naming=naming,
        doubt=doubt.why if doubt else _doubt_of_the_subject(draft) or draft.doubt or None,
        is_disowned=bool(doubt and doubt.weight == "disowned") or bool(about and about.role == "old"),
        hints=story.hints,
        only_if_false=draft.by_the_way,
        alternatives=others if fields.vulnerability else (),
        companions=() if fields.vulnerability else others,
    )
    reading = _with_its_package(reading, about, fields, sentence) if about else reading
    statement = draft.statement or statement_of(draft.kind, fields)
    return Claim(type=draft.kind, fields=fields, statement=statement, span=span, reading=reading)


def _naming_of(draft: Draft) -> Naming | None:
    about = draft.about
    # An advisory itself says which package it is about.
    if not about or (draft.parts.get("vulnerability") and not about.name.refusal):
        naming: Naming | None = Naming.SURE
    else:
        naming = naming_of(about, is_strong=draft.rule.of_packages or "symbol" in draft.parts)
    return Naming.GUESS if naming is not None and draft.is_guess else naming


def _doubt_of_the_subject(draft: Draft) -> str:
    if not draft.about:
        return ""
    is_a_copy = draft.kind == "fixes_vulnerability" and draft.about.name.article in OURS
    if is_a_copy:
        return "It may be the author's own copy that has the fix."
    doubts = (draft.about.doubt, _as_server(draft.about), *(other.doubt for other in draft.others))
    return next(filter(None, doubts), "")


def _with_its_package(reading: Reading, about: Mention, fields: Fields, sentence: Sentence) -> Reading:
    name, versions = about.name, sentence.story.releases.get(about.key, ())
    evidence = tuple(dict.fromkeys(f"{name.text} {each.why}" for each in name.evidence))
    return replace(
        reading,
        evidence=evidence or (f"{name.text} stands where a package would",),
        other_versions=tuple(version for version in versions if version != fields.version)[:4],
        pinned=bool(about.requirement and about.requirement.pinned and fields.version == about.version),
        private=any(each.is_private for each in name.evidence),
        may_be_own=_may_be_own(sentence, about),
    )


def _may_be_own(sentence: Sentence, about: Mention) -> bool:
    """A repository's own package is bumped and released in the same words as a dependency."""
    if about.name.has("project"):
        return False
    is_of_releasing = about.rule == "version-bump" or sentence.story.once(_is_of_releasing)
    return is_of_releasing or not about.name.has("command", "listed", "column")


def _is_of_releasing(story: Story) -> bool:
    return bool(OF_RELEASING.search(story.text))


def _as_server(about: Mention) -> str:
    """A client's versions are told from its server's by those that the project has."""
    name = about.name
    is_a_product = name.text.lower() in words.PRODUCTS and name.text != "Go"
    if not is_a_product or not about.version or any(evidence.sort in DECISIVE for evidence in name.own):
        return ""
    pins = [evidence.pin for evidence in name.others if evidence.pin]
    majors = {numbers(version)[:1] for pin in pins for version in (*pin.versions, pin.range or "")}
    return "" if numbers(about.version)[:1] in majors else f"{name.text} is also a product, which may be what is meant."

"""The fields that each type of claim about a package takes from its frame. A draft that cannot have them is none."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from hearsay.model.claims import ClaimType, Naming
from hearsay.model.versions import is_range
from hearsay.read import match
from hearsay.read.link.subjects import FULL_VERSION, objects_after
from hearsay.read.match import Frame
from hearsay.read.naming import naming_of
from hearsay.read.sentence import Draft, Mention, Sentence

NOT_IN_USE = "be (installed|running|working|run|built)|use|target|build"
IS_A_VERSION = "ANY* (be|':') (PACKAGE '@'?|version)? <version>"


def filled(sentence: Sentence, frame: Frame, draft: Draft, about: Mention) -> Iterator[Draft]:
    return BY_TYPE[draft.kind](sentence, frame, draft, about) if draft.kind in BY_TYPE else iter([draft])


def _existence(sentence: Sentence, frame: Frame, draft: Draft, about: Mention) -> Iterator[Draft]:
    if not about.doubt and (_is_definite(about) or frame.rule.id == "which-is-latest"):
        yield replace(draft, kind="version_exists" if about.version else "package_exists")


def _date(sentence: Sentence, frame: Frame, draft: Draft, about: Mention) -> Iterator[Draft]:
    if not is_range(about.version or ""):
        yield draft.with_parts(value=frame.slots["value"][0].value)


def _newest(sentence: Sentence, frame: Frame, draft: Draft, about: Mention) -> Iterator[Draft]:
    """The version and its series, as in "4.2.3 is the newest 4.2". In "1.0, the newest is 2.0" it is the second."""
    version = (about.version or "").removeprefix(">")  # "nothing newer than 1.2.3" has it as a bound
    if found := match.search(IS_A_VERSION, sentence.code, frame.first, frame.end):
        version = sentence.units[found.end() - 1].value
    elif found := match.search("',' NEWEST <version> END", sentence.code, frame.first):
        version = next(each.value for each in sentence.units[found.start() :] if each.kind == "version")
    version = next((each.value for each in frame.tokens if _is_in_series(each.value, version)), version)
    series = next((each.value for each in sentence.units if _is_in_series(version, each.value)), None)
    if sentence.has("(that|this|its) (series|line)"):
        series = version.rpartition(".")[0]
    if sentence.has("NEWEST patch") and not series:  # the newest of a series that is not named
        draft = draft.as_candidate()
    if not frame.is_candidate or FULL_VERSION.fullmatch(version):
        yield draft.with_parts(version=version, value=series)


def _license(sentence: Sentence, frame: Frame, draft: Draft, about: Mention) -> Iterator[Draft]:
    licenses = frame.slots["value"]
    yield draft.with_parts(license=sentence.story.text[licenses[0].start : licenses[-1].end])


def _deprecation(sentence: Sentence, frame: Frame, draft: Draft, about: Mention) -> Iterator[Draft]:
    is_sure = naming_of(about) == Naming.SURE and (about.version or "0.0.0").count(".") > 1
    yield replace(draft, doubt="" if is_sure else "It may mean that it is no longer used, not a mark on the registry.")


def _end_of_life(sentence: Sentence, frame: Frame, draft: Draft, about: Mention) -> Iterator[Draft]:
    date = frame.slot("value")
    of_a_product = replace(draft, about=None, subject=about.first)
    yield of_a_product.with_parts(subject=about.name.text, version=about.version, value=date and date.value)


def _none_known(sentence: Sentence, frame: Frame, draft: Draft, about: Mention) -> Iterator[Draft]:
    if about.role != "old" and _is_definite(about):
        yield draft


def _runtime(sentence: Sentence, frame: Frame, draft: Draft, about: Mention) -> Iterator[Draft]:
    runtime, number = frame.slots["runtime"][0].value, frame.slots["value"][0].value.lstrip(">=").removesuffix(".x")
    is_floor = frame.rule.id in ("needs-runtime", "least-runtime")
    is_any_python = runtime == "Python" and "." not in number and is_floor
    if runtime == "JavaScript" or not number[0].isdigit() or is_any_python:
        return
    if draft.parts["negated"] and (is_floor or sentence.has(NOT_IN_USE)):
        draft.doubt = draft.doubt or "The denial may be about where it is used, not where it can run."
    yield draft.with_parts(runtime=runtime, value=f">={number}" if is_floor else number)


def _dependencies(sentence: Sentence, frame: Frame, draft: Draft, about: Mention) -> Iterator[Draft]:
    parts = draft.parts | {"direct": sentence.says("directly", "direct")}
    if frame.rule.id == "no-dependencies":
        yield replace(draft, parts=draft.parts | {"dependency": "anything"})
        return
    listed, end = objects_after(sentence, frame.end)
    if sentence.goes_on("NOUN? (END|for|to|as|under|at|in)", end) is None:
        listed = listed[:-1]
    for each in listed:
        needing, needed = (each, about) if frame.rule.id == "dependency-of" else (about, each)
        is_vague = frame.rule.id != "depends" and not (needed.version or needing.version) and needing is about
        if (
            is_vague
            or naming_of(needed, is_strong=True) is None
            or (frame.rule.id == "compatible" and not needed.version)
        ):
            continue
        own = replace(
            draft,
            about=needing,
            subject=about.first,
            parts=parts | {"dependency": needed.name.text, "value": needed.version},
        )
        own.end = end
        own.parts["negated"] |= each.first.is_denied  # "on `a`, not `b`"
        own.tokens = [*draft.tokens, each.last] if each is listed[0] else [each.first, each.last]
        if own.parts["negated"] and needed.version:
            own.doubt = own.doubt or "It may only say that other versions will do too."
        if frame.rule.id == "compatible":
            release = f"{needing.name.text} {needing.version or ''}".strip()
            own.statement = f"{release} allows {needed.name.text} {needed.version} as a dependency."
        yield own


def _is_definite(about: Mention) -> bool:
    return bool(about.version) or naming_of(about) == Naming.SURE


def _is_in_series(version: str, series: str) -> bool:
    return version != series and version.startswith(f"{series.removesuffix('.x')}.")


BY_TYPE: dict[ClaimType, Callable[[Sentence, Frame, Draft, Mention], Iterator[Draft]]] = {
    "version_exists": _existence,
    "released_on": _date,
    "latest_version": _newest,
    "license_is": _license,
    "deprecated": _deprecation,
    "end_of_life": _end_of_life,
    "no_known_vulnerabilities": _none_known,
    "requires_runtime": _runtime,
    "depends_on": _dependencies,
}

"""Drafts of claims about packages, from frames and their subjects."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from hearsay.model.claims import Naming
from hearsay.model.versions import is_range
from hearsay.read import match
from hearsay.read.link import advisories, together
from hearsay.read.link.subjects import FULL_VERSION, bare, objects_after, packages_in, subjects_before, topic
from hearsay.read.match import Frame, Rule
from hearsay.read.names import Evidence
from hearsay.read.naming import naming_of
from hearsay.read.rules.mentions import BY_ID
from hearsay.read.rules.packages import LISTED_AS, ON_A_REGISTRY
from hearsay.read.sentence import Draft, Mention, Sentence

REGISTRIES = {"pypi": "pypi", "npm": "npm", "crates.io": "cargo", "rubygems": "rubygems", "nuget": "nuget"}
NOT_IN_USE = "be (installed|used|running|working|run|built)"
MAX_BUMPS = 20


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
    draft = Draft(rule, rule.gives, own, about, {"negated": negated} | parts, doubt, opening=next(iter(own), None))
    return [draft.as_candidate() if frame.is_candidate else draft]


def _has_what_it_needs(rule: Rule, about: Mention) -> bool:
    if rule.needs == "evidence":
        name = about.name
        is_named = name.has("listed", "project", "text", "called", "command", "form", "link") or "-" in name.text
        return bool(
            about.version or (is_named and not (about.is_inherited and not name.has("called", "command", "text")))
        )
    return not rule.needs or bool(about.version)


def _subjects(sentence: Sentence, frame: Frame) -> list[Mention]:
    if frame.rule.match.startswith("{subject}"):
        found = subjects_before(sentence, frame.first)
    elif frame.rule.match.endswith("{object}"):
        found, end = objects_after(sentence, frame.end)
        found = found if sentence.goes_on("NOUN* (END|on|in|of|to|with|from|exist|available)", end) is not None else []
    else:
        found = [each for each in sentence.releases if each.last is frame.slot("version")]
    if token := frame.slot("package"):
        version = frame.slot("version")
        named = replace(
            bare(sentence, token), version=version.value if version else found[0].version if found else None
        )
        found = [named] if named.version else []
    if registry := next((REGISTRIES[each.value] for each in frame.tokens if each.value in REGISTRIES), None):
        said = [Evidence("called", "is said to be on that registry", registry)]
        found = [m for m in found if m.version or not m.name.article or m.name.has("called", "listed")]
        found = [replace(each, name=replace(each.name, own=said + each.name.own), is_inherited=False) for each in found]
    return found


def link(sentence: Sentence, frames: list[Frame]) -> Iterator[Draft]:
    for found in frames:
        frame, subjects = together.joined(sentence, found) if found.rule.words else (found, _subjects(sentence, found))
        is_object = frame.rule.match.endswith("{object}")
        if frame.rule.gives == "vulnerability_severity":
            rating = frame.slots["value"][0].value.removesuffix("-severity")
            yield from drafted(sentence, frame, None, vulnerability=frame.slots["advisory"][0].value, value=rating)
        for about in subjects:
            if about.first.is_denied and not is_object and not frame.is_denied and not about.is_inherited:
                continue  # "no release of it …"
            for draft in drafted(sentence, frame, about, is_denied=is_object and subjects[0].first.is_denied):
                if subjects[1:] or is_object:
                    draft.tokens = [about.first, about.last]
                yield from _filled(sentence, frame, draft, about)


def _filled(sentence: Sentence, frame: Frame, draft: Draft, about: Mention) -> Iterator[Draft]:
    """With the fields that its type takes from the frame."""
    value, parts = frame.slot("value"), draft.parts
    match draft.kind:
        case "version_exists":
            draft.kind = "version_exists" if about.version else "package_exists"
            if about.doubt or not (
                about.version or naming_of(about) == Naming.SURE or frame.rule.id == "which-is-latest"
            ):
                return
        case "released_on":
            parts["value"] = value and value.value
            if is_range(about.version or ""):
                return
        case "latest_version":
            parts |= _newest_of(sentence, frame, about)
            if frame.is_candidate and not FULL_VERSION.fullmatch(parts["version"]):
                return
        case "fixes_vulnerability" | "affected_by_vulnerability":
            yield from advisories.beside(sentence, draft, frame.slots["advisory"][0])
            return
        case "license_is":
            own = frame.slots["value"]
            parts["license"] = sentence.story.text[own[0].start : own[-1].end]
        case "deprecated":
            is_sure = naming_of(about) == Naming.SURE and (about.version or "0.0.0").count(".") > 1
            draft.doubt = "" if is_sure else "It may mean that it is no longer used, not a mark on the registry."
        case "end_of_life":
            draft.about, draft.subject = None, about.first
            parts |= {"subject": about.name.text, "version": about.version, "value": value and value.value}
        case "no_known_vulnerabilities" if about.role == "old" or not (
            about.version or naming_of(about) == Naming.SURE
        ):
            return
        case "requires_runtime" if value:
            runtime, is_floor = frame.slots["runtime"][0].value, frame.rule.id in ("needs-runtime", "least-runtime")
            number = value.value.lstrip(">=").removesuffix(".x")
            if (
                runtime == "JavaScript"
                or not number[0].isdigit()
                or (runtime == "Python" and "." not in number and is_floor)
            ):
                return
            parts |= {"runtime": runtime, "value": f">={number}" if is_floor else number}
            if parts["negated"] and (is_floor or sentence.has(NOT_IN_USE)):
                draft.doubt = draft.doubt or "The denial may be about where it is used, not where it can run."
        case "depends_on":
            yield from _dependencies(sentence, frame, draft, about)
            return
    yield draft


def _newest_of(sentence: Sentence, frame: Frame, about: Mention) -> dict[str, Any]:
    """The version and its series, as in "4.2.3 is the newest 4.2". In "1.0, the newest is 2.0" it is the second."""
    version = (about.version or "").removeprefix(">")  # "nothing newer than 1.2.3" has it as a bound
    if found := match.search("ANY* (be|':') (PACKAGE '@'?|version)? <version>", sentence.code, frame.first, frame.end):
        version = sentence.units[found.end() - 1].value
    version = next((each.value for each in frame.tokens if _is_in_series(each.value, version)), version)
    if sentence.has("(that|this|its) (series|line)"):
        return {"version": version, "value": version.rpartition(".")[0]}
    series = (each.value for each in sentence.units if _is_in_series(version, each.value))
    return {"version": version, "value": next(series, None)}


def _is_in_series(version: str, series: str) -> bool:
    return version != series and version.startswith(f"{series.removesuffix('.x')}.")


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
        own.tokens = [*draft.tokens, each.last] if each is listed[0] else [each.first, each.last]
        if frame.rule.id == "compatible":
            release = f"{needing.name.text} {needing.version or ''}".strip()
            own.statement = f"{release} allows {needed.name.text} {needed.version} as a dependency."
        yield own


def existence(sentence: Sentence, others: list[Draft]) -> Iterator[Draft]:
    """To name a release is to say that it exists. Where more is said of it, that is shown only if it is false."""
    told = {(each.about.key, each.about.version) for each in others if each.about}
    told |= {
        (each.parts.get("dependency", "").lower(), each.parts.get("value"))
        for each in others
        if each.kind == "depends_on"
    }
    settled = {(d.about.key, d.about.version) for d in others if d.about and d.kind in ("version_exists", "yanked")}
    for mention in sentence.releases:
        given, release = mention.requirement, (mention.key, mention.version)
        if release in settled or mention.role == "bound" or mention.first.is_denied or mention.last.is_denied:
            continue
        if given and not given.version and (given.private or (given.is_command and "-" not in given.name)):
            continue
        kind = "version_exists" if mention.version or (given and given.extra) else "package_exists"
        parts = {"extra": given.extra, "value": given.tag} if given else {}
        draft = Draft(BY_ID[mention.rule], kind, [mention.first, mention.last], mention, parts, place=mention.place)  # type: ignore[arg-type]
        if mention.rule != "release":
            draft.tokens = [mention.last]
        draft.doubt = "The old side of a bump may have been deleted since." if mention.role == "old" else ""
        if mention.is_inherited and mention.role == "plain" and release not in told:
            draft.doubt = "The version may be that of something else."
        draft.by_the_way = mention.role == "plain" and release in told
        draft.is_guess = bool(given and given.is_command) or (
            mention.is_inherited and not (mention.verb and sentence.block.in_list)
        )
        yield draft.as_candidate() if mention.rule == "loosely-joined" else draft


def on_a_registry(sentence: Sentence) -> Iterator[Draft]:
    """A name that is said to be a package on some registry."""
    for token, evidence in sentence.called.items():
        is_a_name = (token.in_code or "-" in token.text) and not token.is_denied and not evidence.is_private
        if is_a_name and not sentence.releases and sentence.has("(on|from) REGISTRY"):
            yield Draft(ON_A_REGISTRY, "package_exists", [token], bare(sentence, token), by_the_way=True)


def added(sentence: Sentence, frames: list[Frame]) -> Iterator[Draft]:
    for frame in frames:
        is_python = frame.slots["file"][0].text.endswith((".txt", ".in", ".toml"))
        # Scripts and settings are added to the richer manifests too.
        is_sure = "requirements" in frame.slots["file"][0].text or sentence.has("dependency|package|devdependency")
        is_manifest = frame.slots["file"][0].text.endswith(("package.json", "pyproject.toml")) or is_sure
        for token in frame.slots["packages"] if is_manifest and frame.slots["file"][0].text.count(".") else ():
            if not match.is_known(token) and (is_python or frame.slots["file"][0].text.endswith("package.json")):
                about = bare(sentence, token)
                is_named = token.in_code or not about.name.text.isalpha() or about.name.has("listed")
                sort = "called" if is_named and (is_sure or token.text.count("-") > 1) else "text"
                about.name.own.insert(0, Evidence(sort, "is added to a manifest", "pypi" if is_python else "npm"))  # type: ignore[arg-type]
                if sort == "called" or about.name.has("listed"):
                    yield from (replace(d, tokens=[token]) for d in drafted(sentence, frame, about))


def listed_as(sentence: Sentence) -> Iterator[Draft]:
    """An item's package, under a line such as "Removed deprecated packages"."""
    above = sentence.parent
    if (
        above
        and sentence.block.in_list
        and "deprecated" in above.raw.lower()
        and above.has("deprecated PACKAGE_NOUN ':'? $")
    ):
        named = [bare(sentence, each) for each in sentence.units if each.in_code and each.kind == "identifier"]
        for about in sorted([*packages_in(sentence), *named], key=lambda each: each.first.start)[:1]:
            yield Draft(LISTED_AS, "deprecated", [about.first], about, doubt=LISTED_AS.doubt)


def _bumps_meant(sentence: Sentence) -> list[Mention]:
    named = {each.key for each in packages_in(sentence)}
    if not named and sentence.block.in_list:  # a bullet, and one below it, speak of their own package
        block = sentence.block
        near = [each for each in (sentence.previous, sentence.parent) if each and each.block in (block, block.parent)]
        named = {mention.key for each in near if each.block.in_list for mention in packages_in(each)}
    return [each for each in sentence.story.bumps if not named or each.key in named][:MAX_BUMPS]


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

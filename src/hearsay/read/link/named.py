"""What follows from naming a package: that it exists, or is what the line above it says."""

from collections.abc import Iterator

from msgspec.structs import replace

from hearsay.read import match
from hearsay.read.link.packages import drafted
from hearsay.read.link.subjects import bare, packages_in
from hearsay.read.match import Frame
from hearsay.read.names import Evidence
from hearsay.read.rules.mentions import BY_ID
from hearsay.read.rules.packages import LISTED_AS, ON_A_REGISTRY
from hearsay.read.sentence import Draft, Sentence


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

"""What follows from naming a package: that it exists, or is what the line above it says."""

from collections.abc import Iterator

from msgspec.structs import replace

from hearsay.model.claims import ClaimType
from hearsay.read import match
from hearsay.read.link.packages import drafted
from hearsay.read.link.subjects import bare, packages_in
from hearsay.read.match import Frame
from hearsay.read.names import Evidence, Sort
from hearsay.read.rules.mentions import BY_ID
from hearsay.read.rules.packages import LISTED_AS, ON_A_REGISTRY
from hearsay.read.sentence import Draft, Mention, Sentence


def existence(sentence: Sentence, others: list[Draft]) -> Iterator[Draft]:
    """To name a release is to say that it exists. Where more is said of it, that is shown only if it is false."""
    subjects = [(draft.kind, (draft.about.key, draft.about.version)) for draft in others if draft.about]
    settled = {release for kind, release in subjects if kind in ("version_exists", "yanked")}
    told: set[tuple[str, str | None]] = {release for _, release in subjects}
    told |= {(d.parts.get("dependency", "").lower(), d.parts.get("value")) for d in others if d.kind == "depends_on"}
    for mention in sentence.releases:
        release = (mention.key, mention.version)
        if release not in settled and _is_said_to_exist(mention):
            yield _that_it_exists(sentence, mention, is_told_of=release in told)


def _is_said_to_exist(mention: Mention) -> bool:
    given = mention.requirement
    may_be_local = given and not given.version and (given.private or (given.is_command and "-" not in given.name))
    return not (may_be_local or mention.role == "bound" or mention.first.is_denied or mention.last.is_denied)


def _that_it_exists(sentence: Sentence, mention: Mention, *, is_told_of: bool) -> Draft:
    given = mention.requirement
    kind: ClaimType = "version_exists" if mention.version or (given and given.extra) else "package_exists"
    tokens = [mention.first, mention.last] if mention.rule == "release" else [mention.last]
    parts = {"extra": given.extra, "value": given.tag} if given else {}
    draft = Draft(BY_ID[mention.rule], kind, tokens, mention, parts, place=mention.place)
    if mention.role == "old":
        draft.doubt = "The old side of a bump may have been deleted since."
    elif mention.is_inherited and mention.role == "plain" and not is_told_of:
        draft.doubt = "The version may be that of something else."
    draft.by_the_way = mention.role == "plain" and is_told_of
    is_a_listed_move = mention.verb and sentence.block.in_list
    draft.is_guess = bool(given and given.is_command) or (mention.is_inherited and not is_a_listed_move)
    return draft.as_candidate() if mention.rule == "loosely-joined" else draft


def on_a_registry(sentence: Sentence) -> Iterator[Draft]:
    """A name that is said to be a package on some registry."""
    for token, evidence in sentence.called.items():
        is_a_name = (token.in_code or "-" in token.text) and not token.is_denied and not evidence.is_private
        if is_a_name and not sentence.releases and sentence.has("(on|from) REGISTRY"):
            yield Draft(ON_A_REGISTRY, "package_exists", [token], bare(sentence, token), by_the_way=True)


def added(sentence: Sentence, frames: list[Frame]) -> Iterator[Draft]:
    """Names that are added to a manifest. Scripts and settings are added to the richer ones too."""
    for frame in frames:
        file = frame.slots["file"][0].text
        ecosystem = (
            "pypi" if file.endswith((".txt", ".in", ".toml")) else "npm" if file.endswith("package.json") else ""
        )
        is_of_packages = "requirements" in file or sentence.has("dependency|package|devdependency")
        if not ecosystem or not (is_of_packages or file.endswith(("package.json", "pyproject.toml"))):
            continue
        for token in (token for token in frame.slots["packages"] if not match.is_known(token)):
            about = bare(sentence, token)
            is_a_name = token.in_code or not about.name.text.isalpha() or about.name.has("listed")
            sort: Sort = "called" if is_a_name and (is_of_packages or token.text.count("-") > 1) else "text"
            about.name.own.insert(0, Evidence(sort, "is added to a manifest", ecosystem))
            if sort == "called" or about.name.has("listed"):
                yield from (replace(draft, tokens=[token]) for draft in drafted(sentence, frame, about))


def listed_as(sentence: Sentence) -> Iterator[Draft]:
    """An item's package, under a line such as "Removed deprecated packages"."""
    above = sentence.parent if sentence.block.in_list else None
    if above and "deprecated" in above.raw.lower() and above.has("deprecated PACKAGE_NOUN ':'? $"):
        named = [bare(sentence, token) for token in sentence.units if token.in_code and token.kind == "identifier"]
        for about in sorted([*packages_in(sentence), *named], key=lambda mention: mention.first.start)[:1]:
            yield Draft(LISTED_AS, "deprecated", [about.first], about, doubt=LISTED_AS.doubt)

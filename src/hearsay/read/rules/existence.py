"""Claims that a package or a version exists, or does not."""

import re
from collections.abc import Iterator, Sequence

from hearsay.model.claims import Claim, ClaimType, Naming
from hearsay.model.ecosystems import loose_name
from hearsay.model.patterns import pattern
from hearsay.read.entities.mentions import Mention, may_name_package
from hearsay.read.scene import Scene

DENIED_AFTER = pattern(
    r"\b(?:(?:does|did|do)(?: not|n't) (?:even |actually |yet )?exist|never existed|(?:was|"
    r"has) never (?:been )?(?:released|published)|"
    r"(?:is|was)(?: not|n't) (?:on (?:PyPI|npm)|(?:available|published) (?:on|to) (?:PyPI|npm)|an? (?:real|valid|"
    r"published) "
    r"(?:version|release|package))|has(?: not|n't) been (?:released|published)|is(?: not|n't) (?:out|released|"
    r"published)(?: yet)?)\b"
)
DENIED_BEFORE = pattern(
    r"(?i)(?:\bthere(?: is|'s| was) no|\b(?:pypi|npm) has no|^no)(?: such)?"
    r"(?: (?:version|release|package|called|named|as))* `?$"
)
AFFIRMED = pattern(r"\b(?:exists|is (?:available |published )?on (?:PyPI|npm)|is (?:now )?(?:out|available)(?=\W*$))")
ADDED = pattern(
    r"(?i)\badd(?:ed|s|ing)? (?:the )?(?P<names>[^:;]{1,200}?)(?: packages?| dependenc(?:y|ies))?"
    r"(?: as an? (?:dev )?dependency)? (?:to|in) (?:the |our )?`?(?:\S+/)?"
    r"(?:(?P<pypi>requirements[\w-]*\.(?:txt|in)|pyproject\.toml)|package\.json|devDependencies)"
)
IN_USE = pattern(r"(?i)\b(?:on|uses?|using|with|runs?|running|against|targets?|requires?|needs?|to)(?: the)? `?$")


def claims(scene: Scene, others: Sequence[Claim]) -> Iterator[Claim]:
    """`others` are the scene's other claims. A version that they are about is reported only if it is missing."""
    told = {(loose_name(claim.fields.package or ""), claim.fields.version) for claim in others}
    settled = set()
    for about, denied in _said_outright(scene):
        settled.add((about.key, about.version))
        yield _claim(scene, about, {"naming": max(about.naming, Naming.LIKELY)}, negated=denied)
    yield from _added_to_manifest(scene)
    is_denial = DENIED_AFTER.search(scene.text) or re.search(
        r"(?i)\bno such|\bthere(?: is|'s) no|yanked|unpublished", scene.text
    )
    for mention in scene.asserted:
        is_listed = mention.start == mention.end and mention.role == "new"
        if (
            (mention.key, mention.version) in settled
            or mention.role in ("bound", "gone")
            or (is_denial and not is_listed)
        ):
            continue
        if (is_listed and not mention.private) or (is_listed and mention.version):
            yield _claim(scene, mention, {})
        elif mention.version and _is_worth_asking(scene, mention):
            doubt = "The old side of a bump may have been deleted since." if mention.role == "old" else None
            # That a name is installed elsewhere in the text does not make every number after it a version.
            naming = Naming.GUESS if mention.naming == Naming.GUESS and mention.version.count(".") < 2 else None
            by_the_way = mention.role == "plain" and (mention.key, mention.version) in told
            yield _claim(scene, mention, {"doubt": doubt, "only_if_false": by_the_way, "naming": naming})


def _claim(scene: Scene, about: Mention, reading: dict[str, object], negated: bool = False) -> Claim:
    kind: ClaimType = "version_exists" if about.version or about.extra else "package_exists"
    return scene.claim(kind, about, reading, extra=about.extra, value=about.tag, negated=negated)


def _is_worth_asking(scene: Scene, mention: Mention) -> bool:
    version = mention.version or ""
    if mention.naming > Naming.GUESS or version.count(".") > 1 or mention.key in scene.story.known:
        return True
    return bool(IN_USE.search(scene.text[: mention.start])) and not mention.inherited


def _said_outright(scene: Scene) -> Iterator[tuple[Mention, bool]]:
    for cue, denied in ((DENIED_AFTER, True), (AFFIRMED, False)):
        for found in cue.finditer(scene.text):
            about = scene.subject(found.start())
            registry = re.search(r"(?i)\b(?:on|to) (pypi|npm)\b", scene.text[found.start() :])
            if about and (about.version or registry or about.naming == Naming.SURE) and not about.doubt:
                if registry:
                    about.ecosystem, about.naming = registry[1].lower(), Naming.SURE
                yield about, denied
    for mention in scene.asserted:
        if DENIED_BEFORE.search(scene.text[: mention.start]) and (mention.version or mention.naming == Naming.SURE):
            # "There is no X 2.0 support" denies something else.
            if re.match(
                r"`?(?:\W*$|[;,:]| [-–—(]| (?:on|in the|yet|exists|release|version|package)\b)",
                scene.text[mention.end :],
            ):
                yield mention, True


def _added_to_manifest(scene: Scene) -> Iterator[Claim]:
    found = ADDED.search(scene.text)
    parts = re.split(r",? and |, ", found["names"]) if found else []
    if not found or not all(re.fullmatch(r"`?@?[\w./-]+`?", part) for part in parts):
        return
    for part in parts:
        name = part.strip("`")
        if may_name_package(name, in_code=part != name) and not re.search(
            r"(?i)internal|private|workspace|local", scene.text
        ):
            # Scripts and settings are added to the richer manifests too.
            is_sure = (
                "requirements" in found[0]
                or re.search(r"(?i)dependenc|package\b(?!\.)", found[0])
                or name.count("-") > 1
            )
            about = Mention(name, None, 0, 0, naming=Naming.SURE if is_sure else Naming.GUESS)
            yield scene.claim("package_exists", about, ecosystem="pypi" if found["pypi"] else "npm")

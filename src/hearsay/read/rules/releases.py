"""Claims about a release: that it is the latest, when it came out, that it is yanked or deprecated."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hearsay.model.claims import Claim, Naming
from hearsay.model.patterns import pattern
from hearsay.read.entities.dates import DATE, iso_date
from hearsay.read.entities.mentions import NAME, NUMBER, Mention, ecosystem_by_form, may_name_package
from hearsay.read.scene import Scene

LATEST = r"(?:latest|newest|most recent|current(?= (?:stable|release)))(?: (?:stable|published|available|released))?"
EDITION = r"(?:version|release)"
REGISTRY = r"(?: (?:available |published )?on (?P<registry>PyPI|npm))?"
LATEST_IS = pattern(
    rf"(?i:\b{LATEST})(?: {EDITION}(?: of(?: the)?| for)?)?(?: (?!is |on |version|release){NAME}(?: npm|"
    rf" PyPI)?(?: (?:package|library|crate|gem))?)?(?: {EDITION})?{REGISTRY}"
    rf"(?: is(?: currently| now| still)?|:) (?:version )?`?(?P<version>{NUMBER})(?![\w.]\w)"
)
IS_LATEST = pattern(
    rf"(?:\b(?:is(?: not|n't| no longer)?(?: currently| still| now)?) the |, the |\((?:the )?){LATEST}"
    rf"(?: {EDITION})?{REGISTRY}(?P<rest>.*)"
)
TO_LATEST = pattern(rf"\bto (?:the |its )?{LATEST}(?: {EDITION})?,? \(?`?(?P<version>{NUMBER})(?![\w.]\w)")
NARROWED = pattern(
    r"(?i)\b(?:LTS|that|which|to support|with|compatible|supporting|series|line|branch|as of|at the time|in our|"
    r"we|for python|for node)\b|\d\.x|^ (?:in|of the|for|on|patch|minor|\d)"
)
RELEASED = pattern(
    r"(?:\b(?:released|published|came out|shipped|landed))(?: (?:on|to) (?:PyPI|npm))?(?: back)?"
    rf"(?: (?:on|in))? (?P<date>{DATE})"
)
YANKED = pattern(r"\byanked\b")
DEPRECATED = pattern(r"(?<=\w )(?:marked (?:as )?)?deprecated\b(?! (?:the|its|an?|support|`))")


def claims(scene: Scene) -> Iterator[Claim]:
    yield from _latest(scene)
    for found in RELEASED.finditer(scene.text):
        if (about := scene.subject(found.start())) and about.version and about.version[0].isdigit():
            yield scene.claim(
                "released_on", about, value=iso_date(found["date"]), negated=scene.is_denied(found.start())
            )
    for found in YANKED.finditer(scene.text):
        about = next((m for m in scene.asserted if 0 < m.start - found.end() <= 2), None) or scene.subject(
            found.start()
        )
        if about and about.version:
            yield scene.claim(
                "yanked", about, {"naming": max(about.naming, Naming.LIKELY)}, negated=scene.is_denied(found.start())
            )
    for found in DEPRECATED.finditer(scene.text):
        yield from _deprecated(scene, found)


def _latest(scene: Scene) -> Iterator[Claim]:
    text = scene.text
    if found := LATEST_IS.search(text) or TO_LATEST.search(text):
        name = found.groupdict().get("name")
        earlier = [m for m in scene.asserted if m.end <= found.start()]
        if name:
            about = _named(scene, name)
        elif earlier:
            about = earlier[-1]
        elif found[0].startswith("to "):
            about = next((m for m in scene.asserted if m.start <= found.start() < m.end), None)
        else:
            about = scene.subject(found.start()) or scene.topic()
            opens = re.search(r"(?i)(?:^|[;,:] |\b(?:and|but) )(?:the |its )?$|'s $", text[: found.start()])
            about = about if opens else None
        if about and not NARROWED.search(text[: found.start()]):
            yield _latest_claim(scene, replace(about, version=found["version"].lstrip("v")), found, negated=False)
    elif (found := IS_LATEST.search(text)) and not NARROWED.search(found["rest"]):
        about = scene.subject(found.start())
        if (of := re.match(rf" of {NAME}", found["rest"])) and (
            version := re.search(rf"({NUMBER})`? $", text[: found.start()])
        ):
            about = _named(scene, of["name"])
            about = about and replace(about, version=version[1].lstrip("v"))
        if about and about.version:
            yield _latest_claim(scene, about, found, negated=bool(re.match(r"is(?: no|n't)", found[0])))


def _named(scene: Scene, name: str) -> Mention | None:
    if mention := next((m for m in scene.packages if m.name == name), None):
        return mention
    return Mention(name, None, 0, 0, ecosystem=ecosystem_by_form(name)) if may_name_package(name) else None


def _latest_claim(scene: Scene, about: Mention, found: re.Match[str], *, negated: bool) -> Claim:
    if registry := found.groupdict().get("registry"):
        about = replace(about, ecosystem=registry.lower(), naming=Naming.SURE, inherited=False)
    in_passing = found[0].startswith(("to ", ",", "(")) or re.search(r"(?i)\bas of|\bat the time", scene.text)
    # In a bump, "latest" often means the newest that the project's constraints allow.
    doubt = "It may mean the latest at the time, or the latest that the project allows." if in_passing else None
    return scene.claim(
        "latest_version", about, {"naming": max(about.naming, Naming.LIKELY), "doubt": doubt}, negated=negated
    )


def _deprecated(scene: Scene, found: re.Match[str]) -> Iterator[Claim]:
    about = scene.subject(found.start())
    is_stated = re.search(
        r"\b(?:is|are|was|been|isn't|it's)(?: (?:not|now|also|officially|long|no longer))* $",
        scene.text[: found.start()],
    )
    if not about or not is_stated or (about.inherited and about.naming < Naming.SURE and not about.version):
        return
    if registry := re.match(r" on (npm|PyPI)", scene.text[found.end() :]):
        about = replace(about, ecosystem=registry[1].lower(), naming=Naming.SURE)
    is_called_package = (
        (about.naming == Naming.SURE and not about.inherited) or about.version or about.key in scene.story.known
    )
    if is_called_package or re.fullmatch(r"[a-z\d]+(?:-[a-z\d]+)+|@.+", about.name or ""):
        is_sure = about.naming == Naming.SURE and not about.inherited and (about.version or "0.0.0").count(".") > 1
        doubt = (
            None
            if is_sure
            else "It may mean that the package is no longer used or supported, not a mark on the registry."
        )
        yield scene.claim("deprecated", about, {"doubt": doubt}, negated=scene.is_denied(found.start()))

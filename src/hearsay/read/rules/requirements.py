"""Claims about what a package needs: a runtime, or another package."""

import re
from collections.abc import Iterator

from hearsay.model.claims import Claim, Naming
from hearsay.model.patterns import pattern
from hearsay.read.entities.mentions import NAME, NUMBER, OPERATOR, may_name_package
from hearsay.read.scene import Scene

RUNTIME = (
    r"(?P<runtime>[Pp]ython|[Nn]ode(?:\.?[jJ][sS])?)`? ?(?:version )?(?P<sign>>=|≥)? ?v?"
    r"(?P<version>\d+(?:\.\d+){0,2})(?:\.x)?(?P<plus>\+|`?,? (?:or|and) (?:later|newer|higher|above|greater|up))?"
)
NEEDS_RUNTIME = pattern(
    r"\b(?:(?P<needs>requires?|needs?)|(?P<dropped>drop(?:s|ped)|removed)(?: support for)?|supports?|"
    r"works? (?:on|with)|runs? on|compatible with)"
    rf"(?P<least> at least| a minimum of)? `?{RUNTIME}(?P<rest>.{{0,12}})"
)
DEPENDS = pattern(
    r"\b(?:(?P<depends>(?:directly )?depends?(?: directly)? (?:up)?on|ha(?:s|ve) a (?:direct |hard |"
    r"runtime )?dependency on)|requires?|pulls? in|pins)"
    r"(?: the)? (?P<rest>.+)"
)
DEPENDENCY = pattern(
    rf"{NAME}(?:[ @]?`?(?P<range>(?:{OPERATOR} ?)?{NUMBER}(?:, ?{OPERATOR} ?{NUMBER}){{0,3}})`?(?P<later>\+|"
    r" or (?:later|newer|higher))?)?(?: package| library)?"
)
IS_DEPENDENCY = pattern(rf"\b(?:is|isn't|is not) a (?P<direct>direct )?dependency of {NAME}")
LIST_ENDS = pattern(r"\W*$|[;:)]|, (?:which|so|but)| (?:directly|for|to|as|under|at|which|so|but|because|[-–—(])")


def claims(scene: Scene) -> Iterator[Claim]:
    for found in NEEDS_RUNTIME.finditer(scene.text):
        yield from _runtime(scene, found)
    for found in DEPENDS.finditer(scene.text):
        yield from _dependencies(scene, found)
    if (
        "dependency of" in scene.text
        and (found_one := IS_DEPENDENCY.search(scene.text))
        and (needed := scene.subject(found_one.start()))
    ):
        if about := next((m for m in scene.asserted if m.start == found_one.start("name")), None):
            denied = "n" in found_one[0].partition(" a ")[0]
            yield scene.claim(
                "depends_on", about, dependency=needed.name, direct=bool(found_one["direct"]), negated=denied
            )


def _runtime(scene: Scene, found: re.Match[str]) -> Iterator[Claim]:
    about = scene.subject(found.start())
    if not about or (about.inherited and not about.version and about.key not in scene.story.known):
        return
    is_python = found["runtime"].lower() == "python"
    is_floor = bool(found["needs"] or found["sign"] or found["plus"] or found["least"]) and not found["dropped"]
    if is_python and "." not in found["version"] and is_floor:
        return
    denied = scene.is_denied(found.start()) != bool(found["dropped"])
    # "needs Python 3.12 for the new API" and "supports 3.9+" do not say where the floor is.
    is_loose = is_floor and (not found["needs"] or re.match(r" (?:for|to|on|when|in)\b", found["rest"]) or denied)
    value = f">={found['version']}" if is_floor and found["needs"] else found["version"]
    doubt = "The sentence may not mean the oldest version that works." if is_loose and found["needs"] else None
    reading = {
        "doubt": doubt,
        "hints": ("pypi" if is_python else "npm",),
        "naming": max(about.naming, Naming.LIKELY) if about.version else None,
    }
    yield scene.claim(
        "requires_runtime", about, reading, runtime="Python" if is_python else "Node.js", value=value, negated=denied
    )


def _dependencies(scene: Scene, found: re.Match[str]) -> Iterator[Claim]:
    about, rest = scene.subject(found.start()), found["rest"]
    if not about or not (about.version or about.naming > Naming.GUESS or found["depends"]):
        return
    entries, at = [], 0
    while (entry := DEPENDENCY.match(rest, at)) and may_name_package(entry["name"], in_code=entry[0].startswith("`")):
        entries.append(entry)
        joiner = re.compile(r",? and |, (?!which|so|but)").match(rest, entry.end())
        if not joiner:
            break
        at = joiner.end()
    if not entries or not (LIST_ENDS.match(rest, entries[-1].end()) or at > entries[-1].start()):
        return
    is_direct = bool(re.search(r"(?<!in)direct", scene.text))
    for entry in entries:
        wanted = entry["range"] and (
            ">=" * bool(entry["later"]) + entry["range"].replace(" ", "").replace("≥", ">=").removeprefix("==")
        )
        if found["depends"] or wanted or about.version:
            denied = scene.is_denied(found.start())
            yield scene.claim(
                "depends_on", about, dependency=entry["name"], value=wanted, direct=is_direct, negated=denied
            )

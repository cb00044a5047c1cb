"""Rules find the claims in one scene. There is a module for each family of claims."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from hearsay.model.claims import Claim
from hearsay.read.scene import Scene

Rule = Callable[[Scene], Iterator[Claim]]

# Each module, and what a sentence must hold for it to be worth loading. Most texts need few of them.
RULES = {
    "vulnerabilities": r"cve-|ghsa-|sec-\d|go-\d|mal-\d|vulnerab|advisor|cves|fix|patch|resolve",
    "releases": r"latest|newest|recent|current|release|publish|came out|shipped|yank|deprecat",
    "end_of_life": r"end.of.life|\beol\b",
    "licenses": r"licen[sc]|under |\b(?:mit|bsd|[al]?gpl|isc|mpl|apache)",
    "symbols": (
        r"^(?=.*(?:`|\w\.[a-z_]\w|python|config|options)).*(?:accept|pass|take|support|ha[sv]|allow|expos|provid|"
        r"gain|got|"
        r"default|add|introduc|new|land|arriv|avail|exist|since|remov|drop|gone|renam|replac|deprecat|standard|"
        r"built-in|real|native|part of|ship|export|includ|offer|comes|there)"
    ),
    "upgrades": r"break|drop-in|changes|modifications|compatible",
    "taste": r"\bfans\b|listeners|viewers|readers|people who",
    "requirements": r"python|node|depend|requires|pulls in",
}
# Documentation claims are what is left when no rule above has read the sentence.
TELLS_OF_BEHAVIOUR = (
    r"`|\w\.[a-z_]\w|default|allow|accept|support|\bcan|n't|\bnot\b|limit|max|at most|up to|requir|always|never|only|"
    r"return|raise|throw|enforc|guarant|treat|ignor|reject|expir"
)


@cache
def _load(name: str) -> Rule:
    match name:
        case "vulnerabilities":
            from hearsay.read.rules import vulnerabilities

            return vulnerabilities.claims
        case "releases":
            from hearsay.read.rules import releases

            return releases.claims
        case "end_of_life":
            from hearsay.read.rules import end_of_life

            return end_of_life.claims
        case "licenses":
            from hearsay.read.rules import licenses

            return licenses.claims
        case "symbols":
            from hearsay.read.rules import symbols

            return symbols.claims
        case "upgrades":
            from hearsay.read.rules import upgrades

            return upgrades.claims
        case "taste":
            from hearsay.read.rules import taste

            return taste.claims
        case "requirements":
            from hearsay.read.rules import requirements

            return requirements.claims
        case "documentation":
            from hearsay.read.rules import documentation

            return documentation.claims
        case "citations":
            from hearsay.read.rules import citations

            return citations.claims
    raise LookupError(name)


def claims_in(scene: Scene) -> Iterator[Claim]:
    lower = scene.text.lower()
    found = [claim for name, wakes in RULES.items() if re.search(wakes, lower) for claim in _load(name)(scene)]
    if not found and re.search(TELLS_OF_BEHAVIOUR, scene.with_conditions.lower() or lower):
        found += _load("documentation")(replace(scene, text=scene.with_conditions or scene.text))
    if '"' in scene.text or scene.block.quoted:
        found += _load("citations")(scene)
    if scene.mentions or re.search(r"exist|requirements|package\.json|pyproject", lower):
        from hearsay.read.rules import existence

        yield from existence.claims(scene, found)
    yield from found

"""Rules find the claims in one scene. There is a module for each family of claims."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module

from hearsay.extract.scene import Scene
from hearsay.model.claims import Claim

Rule = Callable[[Scene], Iterator[Claim]]

# Each module, and what a sentence must hold for it to be worth loading. Most texts need few of them.
RULES = {
    "vulnerabilities": r"cve-|ghsa-|sec-\d|go-\d|mal-\d|vulnerab|advisor|cves|fix|patch|resolve",
    "releases": r"latest|newest|recent|current|release|publish|came out|shipped|yank|deprecat",
    "end_of_life": r"end.of.life|\beol\b",
    "licenses": r"licen[sc]|under |\b(?:mit|bsd|[al]?gpl|isc|mpl|apache)",
    "api": (
        r"^(?=.*(?:`|\w\.[a-z_]\w|python|config|options)).*(?:accept|pass|take|support|ha[sv]|allow|expos|provid|"
        r"gain|got|"
        r"default|add|introduc|new|land|arriv|avail|exist|since|remov|drop|gone|renam|replac|deprecat|standard|"
        r"built-in|real|native|part of|ship|export|includ|offer|comes|there)"
    ),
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
    rule: Rule = import_module(f"{__name__}.{name}").claims
    return rule


def claims_in(scene: Scene) -> Iterator[Claim]:
    lower = scene.text.lower()
    found = [claim for name, wakes in RULES.items() if re.search(wakes, lower) for claim in _load(name)(scene)]
    if not found and re.search(TELLS_OF_BEHAVIOUR, scene.with_conditions.lower() or lower):
        found += _load("documentation")(replace(scene, text=scene.with_conditions or scene.text))
    if '"' in scene.text or scene.block.quoted:
        found += _load("citations")(scene)
    if scene.block.kind == "code" and ("import" in scene.raw or "require(" in scene.raw):
        found += _load("snippets")(scene)
    if scene.mentions or re.search(r"exist|requirements|package\.json|pyproject", lower):
        from hearsay.extract.rules import existence

        yield from existence.claims(scene, found)
    yield from found

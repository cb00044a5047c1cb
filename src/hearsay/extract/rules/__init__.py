"""Rules find the claims in one scene. There is a module for each family of claims."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from hearsay.extract.scene import Scene
from hearsay.model.claims import Claim

Rule = Callable[[Scene], Iterator[Claim]]

# Each module, and what a sentence must hold for it to be worth loading. Most texts need few of them.
RULES = {
    "vulnerabilities": r"cve-|ghsa-|sec-\d|go-\d|mal-\d|vulnerab|advisor|cves|fix|patch|resolve",
    "releases": r"latest|newest|recent|current|release|publish|came out|shipped|yank|deprecat|archived|end.of.life|eol",
    "licenses": r"licen[sc]|under |\b(?:mit|bsd|[al]?gpl|isc|mpl|apache)",
    "requirements": r"python|node|depend|requires|pulls in",
}


@cache
def _load(name: str) -> Rule:
    rule: Rule = import_module(f"{__name__}.{name}").claims
    return rule


def claims_in(scene: Scene) -> Iterator[Claim]:
    lower = scene.text.lower()
    found = [claim for name, wakes in RULES.items() if re.search(wakes, lower) for claim in _load(name)(scene)]
    if scene.mentions or re.search(r"exist|requirements|package\.json|pyproject", lower):
        from hearsay.extract.rules import existence

        yield from existence.claims(scene, found)
    yield from found

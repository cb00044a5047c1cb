"""The names and keywords that a block of Python or JavaScript uses. They are reported only where they are false."""

from collections.abc import Iterator

from msgspec.structs import replace

from hearsay.model import symbols, words
from hearsay.model.claims import Claim, ClaimType, Naming
from hearsay.model.ecosystems import loose_name
from hearsay.model.patterns import pattern
from hearsay.read.entities.mentions import Mention
from hearsay.read.entities.symbols import owns
from hearsay.read.scene import Scene

PYTHON = ("python", "py", "python3", "pycon")
JAVASCRIPT = ("js", "javascript", "ts", "typescript", "mjs", "cjs", "jsx", "tsx")
LONGEST = 40_000
SHOWN_AS_WRONG = pattern(
    r"(?im)(?:#|//).*(?:❌|✗|\b(?:wrong|bad|old|before|broken|don't|incorrect|fails?|raises?|throws?|\w*error|"
    r"no longer|removed|deprecated|pseudo\w*|hypothetical|propos\w+|(?:does not|doesn't) (?:work|exist))\b)"
)


def claims(scene: Scene) -> Iterator[Claim]:
    language, code = (scene.block.language.split() or [""])[0], scene.raw
    if len(code) > LONGEST or SHOWN_AS_WRONG.search(code):
        return
    if language in PYTHON:
        from hearsay.code.python.uses import uses_in
    elif language in JAVASCRIPT:
        from hearsay.code.typescript.uses import uses_in
    else:
        return
    ecosystem = "pypi" if language in PYTHON else "npm"
    for use in uses_in(code):
        kind: ClaimType = "parameter_exists" if use.keyword else "symbol_exists"
        parts = {"symbol": use.symbol, "parameter": use.keyword}
        reading = {"only_if_false": True, "hints": (ecosystem,)}
        if use.module in (symbols.PYTHON_MODULES if ecosystem == "pypi" else symbols.NODE_MODULES):
            claim = scene.claim(
                kind, None, reading, subject=symbols.PYTHON if ecosystem == "pypi" else symbols.NODE, **parts
            )
        elif package := _package(scene, use.module, ecosystem):
            claim = scene.claim(kind, package, reading, **parts)
        else:
            continue
        yield replace(claim, span=scene.line_span(use.line))


def _package(scene: Scene, module: str, ecosystem: str) -> Mention | None:
    """None for a module that is likely the author's own."""
    name = symbols.distribution_of(module) if ecosystem == "pypi" else module
    topic, story = scene.topic(), scene.story
    if topic and topic.version and (owns(topic, module) or topic.name == name):
        return topic
    if known := story.known.get(loose_name(name)):
        versions = [v for v in story.versions.get(known.key, ()) if (known.key, v) in story.bumps] or list(
            story.versions.get(known.key, ())
        )
        return Mention(
            known.name, versions[0] if len(versions) == 1 else None, 0, 0, ecosystem=ecosystem, naming=known.naming
        )
    if words.is_noun(module) or words.is_placeholder(module):
        return None
    return Mention(name, None, 0, 0, ecosystem=ecosystem, naming=Naming.GUESS)

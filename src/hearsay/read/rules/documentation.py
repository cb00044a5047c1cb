"""Sentences that say how a symbol, a package or a vendor's product behaves."""

import re
from collections.abc import Iterator

from hearsay.model import words
from hearsay.model.claims import Claim, Naming
from hearsay.model.patterns import pattern
from hearsay.read.entities.mentions import Mention, may_name_package
from hearsay.read.entities.symbols import api_claim, things_in, with_backticks
from hearsay.read.scene import Scene

# What may come before the subject: "By default", "With `x`,", "In PostgreSQL,", "Node's".
OPENING = pattern(
    r"(?:Note(?: that|:) )?(?:By default,? |(?:With|When|If|In|On|Since|Unlike) [^,]{1,60}, )?(?:[Tt]he |[\w.]+'s )?"
)
SUBJECT = pattern(
    r"(?:Note(?: that|:) )?(?:By default,? |In |On )?(?:[Tt]he )?`?"
    r"(?P<name>[A-Za-z][\w.-]*\w(?: (?!API)[A-Z][a-z]\w+)?)"
)
PRESENT_VERB = pattern(
    r"(?:,? which)?(?: (?:also|only|always|never|silently|\w+ly))? "
    r"(?:can(?:not|'t)?|does(?:n't)?|is(?:n't)?|will|won't|must|(?!was|has been)[a-z]+s)\b"
)
# A vendor is named in many sentences that say nothing of how it works.
TELLS_A_RULE = pattern(
    r"\b(?:defaults?|allows?|accepts?|supports?|can(?:not|'t)?|(?:does|do)(?: not|n't)|limit(?:s|ed)?|maximum|"
    r"at most|up to|"
    r"requires?|always|never|only|returns?|raises?|throws?|enforces?|guarantee[sd]?|treats?|ignores?|rejects?|"
    r"expires?)\b"
)
OF_THE_AUTHOR = pattern(
    r"(?i)\b(?:i|we|our|my|us|now|here|this (?:pr|change|commit|repo|project)|tests?|exists?|faster|slower|nicer|"
    r"better|"
    r"best|popular|prefer\w*|(?:is|are) (?:used|called|run|mocked|patched|replaced))\b"
)


def claims(scene: Scene) -> Iterator[Claim]:
    text = with_backticks(scene.text).strip()
    if (
        len(text.split()) < 4
        or scene.block.kind != "paragraph"
        or text.endswith(":")
        or OF_THE_AUTHOR.search(re.sub("`[^`]*`", "", text))
    ):
        return
    statement = scene.text.rstrip(" .,;") + "."
    opening = OPENING.match(text)
    thing = next((each for each in things_in(text) if opening and each.start == opening.end()), None)
    if (
        thing
        and PRESENT_VERB.match(text, thing.end)
        and (claim := api_claim(scene, "api_behavior", thing, statement=statement))
    ):
        yield claim
        return
    package = next(
        (m for m in scene.asserted if m.start < 25 and (m.naming == Naming.SURE or m.key in scene.story.known)), None
    )
    subject = SUBJECT.match(text)
    is_command = re.match(r"`\w+ [^`]+`", text) and PRESENT_VERB.match(text, text.index("`", 1) + 1)
    if not (TELLS_A_RULE.search(text) or is_command):
        return
    if package and re.fullmatch(
        r"(?:By default,? |In )?(?:[Tt]he )?(?:Python |npm )?(?:package |library )?`?", scene.text[: package.start]
    ):
        yield scene.claim(
            "api_behavior",
            package,
            {"naming": Naming.GUESS} if package.naming < Naming.SURE else None,
            statement=statement,
        )
    elif subject and (name := subject["name"]).lower().partition(" ")[0] not in words.GRAMMAR:
        version = next((m.version for m in scene.mentions if m.name == name), None)
        if "default" in text and may_name_package(name):
            yield scene.claim("api_behavior", Mention(name, version, 0, 0), statement=statement)
        elif name.lower() in words.PRODUCTS or (
            name[0].isupper() and not words.is_noun(name) and not words.is_verb(name)
        ):
            yield scene.claim(
                "other_external", None, {"naming": Naming.GUESS}, subject=name, version=version, statement=statement
            )

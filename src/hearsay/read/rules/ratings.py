"""Claims that an advisory has a severity, or that a release has no known vulnerabilities."""

import re
from collections.abc import Iterator

from hearsay.model.claims import Claim, Naming
from hearsay.model.patterns import pattern
from hearsay.read.entities.mentions import Token
from hearsay.read.scene import Scene

NONE_KNOWN = pattern(
    r"(?i)\b(?:(?P<none>(?:ha(?:s|ve)|with|carries) (?:no|zero)|(?:does|do)(?: not|n't) have any|(?:is|"
    r"are) free (?:of|from)(?: any)?|"
    r"(?:is|are)(?: not|n't) affected by any|no)|ha(?:s|ve)(?: \w+)?(?= known)) (?:(?:publicly|"
    r"currently) )?(?:known |open |reported )?"
    r"(?:security )?(?:vulnerabilities|CVEs|advisories)(?P<rest>.*)"
)
LEVEL = r"(?P<level>critical|high|medium|moderate|low)"
SEVERITY_AFTER = pattern(
    r"(?i)`?(?: \([^()]*\))?(?:,? (?:which )?(?:is|was|has|carries)(?P<denied> not|n't)?(?: (?:rated|classified|"
    r"scored|considered|as|an?|severity|of))* "
    rf"| ?[(,:] ?(?:severity:? |rated )?| [-–—] ){LEVEL}(?=[- ]severity|\W*$|[,;).]|"
    r" (?:vulnerability|by|and|with|in|on)\b)"
)
SEVERITY_BEFORE = pattern(rf"(?i)\b{LEVEL}(?:[- ]severity)?(?: (?:vulnerability|advisory|issue))? \(?`?$")
SCORE = pattern(
    r"(?i)`?(?: (?:has|carries) a| ?[(,]) ?(?:\w+, )?CVSS(?: ?v?[34](?:\.\d)?(?= \D*\d))?(?: base)?(?: "
    r"score)?(?: of|:)? (\d{1,2}\.\d)\b"
)


def severity(scene: Scene, token: Token) -> Iterator[Claim]:
    if not re.search("(?i)critical|high|medium|moderate|low|cvss", scene.text):
        return
    if found := SEVERITY_AFTER.match(scene.text, token.end) or SEVERITY_BEFORE.search(scene.text[: token.start]):
        denied = bool(found.groupdict().get("denied"))
        own_view = (
            "The rating may be the author's own."
            if re.search(r"(?i)\b(?:for us|our|here|we)\b", scene.text[token.end :])
            else None
        )
        yield scene.claim(
            "vulnerability_severity",
            None,
            {"doubt": own_view},
            vulnerability=token.text,
            value=found["level"].lower(),
            negated=denied,
        )
    elif score := SCORE.match(scene.text, token.end):
        yield scene.claim("vulnerability_severity", None, vulnerability=token.text, value=score[1])


def none_known(scene: Scene) -> Iterator[Claim]:
    found = re.search("ilities|CVEs|advisories", scene.text) and NONE_KNOWN.search(scene.text)
    if not found:
        return
    if inside := re.match(r" (?:in|for|against|affect) `?", found["rest"]):
        about = next((m for m in scene.asserted if m.start == found.start("rest") + inside.end()), None)
    else:
        lead = scene.text[: found.start()].rstrip(" `(:,-–—")
        about = next(
            (m for m in reversed(scene.asserted) if len(lead) <= m.end <= found.start()), None
        ) or scene.subject(found.start())
    is_qualified = re.match(
        r" (?:that|which|affecting|relevant|of|above|at|other|except|apart|besides|as of|when)\b", found["rest"]
    )
    if about and (about.version or about.naming == Naming.SURE) and not is_qualified and about.role != "old":
        yield scene.claim("no_known_vulnerabilities", about, negated=not found["none"])

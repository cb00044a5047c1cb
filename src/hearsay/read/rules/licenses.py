"""Claims about a package's licence."""

import re
from collections.abc import Iterator

from hearsay.model.claims import Claim, Naming
from hearsay.model.licenses import licenses_in
from hearsay.model.patterns import pattern
from hearsay.read.entities.mentions import Mention
from hearsay.read.scene import Scene

# What stands between a package and its licence's name.
LEADS_TO = pattern(
    r"(?:(?:dual[- ]|re)?(?:licen[sc]ed|released|distributed|available|published|provided|offered|ships|comes|"
    r"falls)(?: under| as| with)?"
    r"|under|uses|use|has|carries|(?:'s |its )?licen[sc]e(?: is|:)|is|it's|are|not|"
    r"dual[- ]licen[sc]ed)(?: (?:the|an?|either|both|terms of|permissive|standard|GNU))* `?$",
    re.IGNORECASE,
)
JOINED = pattern(r"`?(?:,? (?:or|and|OR|AND)(?: the)? | ?/ ?)`?")
CALLED_LICENSE = pattern(r"`?[- ]licen[sc]ed?\b", re.IGNORECASE)
ENDS = pattern(r"`?(?:\W*$|[,;)]| (?:and|too|as well|so|which|but|[-–—(]))")


def claims(scene: Scene) -> Iterator[Claim]:
    text = scene.text
    spans: list[list[int]] = []
    for _, found in licenses_in(text):
        if spans and JOINED.fullmatch(text, spans[-1][1], found.start()):
            spans[-1][1] = found.end()
        elif found[0] != found[0].lower() or "licen" in text:
            spans.append(list(found.span()))
    for start, end in spans:
        called = CALLED_LICENSE.match(text, end)
        lead = LEADS_TO.search(text[:start])
        says_license = called or (lead and re.search(r"(?i)licen|under", lead[0]))
        if not says_license and not (ENDS.match(text, end) and text[start:end].lower() != "apache"):
            continue
        about = _subject(scene, start, called, lead)
        if about and (
            says_license or about.version or about.naming > Naming.GUESS or lead or text[:start].endswith("(")
        ):
            is_past = re.search(
                r"(?i)\b(?:was|were|originally|formerly|until|before|parts?|mostly|docs|bundled)\b", text[:start]
            )
            reading: dict[str, object] = {
                "doubt": "It may be about an earlier release, or a part." if is_past else None
            }
            if says_license and not about.inherited:
                reading["naming"] = max(about.naming, Naming.LIKELY)
            denied = scene.is_denied(start) or bool(lead and scene.is_denied(lead.start()))
            yield scene.claim("license_is", about, reading, license=text[start:end].replace("`", ""), negated=denied)


def _subject(scene: Scene, start: int, called: re.Match[str] | None, lead: re.Match[str] | None) -> Mention | None:
    if called and (after := next((m for m in scene.asserted if 0 < m.start - called.end() <= 2), None)):
        return after if called[0].endswith("d") else None
    if lead and re.match(r"(?i)'s |its |it's", lead[0]):
        return scene.subject(lead.start() + len(lead[0].split()[0]))
    if lead:
        return scene.subject(lead.start())
    beside = [m for m in scene.asserted if re.fullmatch(r"`? ?(?:[(:,]|[-–—]) ?`?", scene.text[m.end : start])]
    return beside[0] if beside else scene.subject(start) if scene.text[:start].endswith(" (") else None

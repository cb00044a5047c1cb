"""Claims that a runtime or framework has reached its end of life."""

import re
from collections.abc import Iterator

from hearsay.model.claims import Claim
from hearsay.model.patterns import pattern
from hearsay.read.entities.dates import DATE, iso_date
from hearsay.read.scene import Scene

END_OF_LIFE = pattern(
    r"`?(?: LTS)?(?:,? which| \()?(?P<verb>(?: ?\b(?:is|are|was|has|have|been|now|already|not|isn't|hasn't|yet|"
    r"past|went|goes|reache[ds]|reach|will|hits?|its|their|the|officially)\b)*) ?"
    rf"(?i:end[- ]of[- ]life|EOL)\b(?:(?: date)?(?: (?:on|in|since|as of|is|was)|:)? (?P<date>{DATE}))?(?P<rest>.*)"
)


def claims(scene: Scene) -> Iterator[Claim]:
    for mention in scene.mentions:
        found = END_OF_LIFE.match(scene.text, mention.end) if mention.name and mention.version else None
        if not found or not (found["verb"] or found["date"] or found[0].startswith(" (")):
            continue
        is_future = re.search(r"goes|reaches|will|hits", found["verb"]) or re.match(
            r" (?:soon|next|in|at|by|this|later|on|after)\b", found["rest"]
        )
        if found["date"] or not is_future:
            when = found["date"] and iso_date(found["date"])
            is_loose = "as of" in found[0] and when
            denied = bool(re.search(r"\bnot\b|n't", found["verb"]))
            yield scene.claim(
                "end_of_life",
                None,
                subject=mention.name,
                version=mention.version,
                value=None if is_loose else when,
                negated=denied,
            )

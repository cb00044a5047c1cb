"""The words that say what a release does to an advisory, and which ids each of them governs."""

import re
from typing import NamedTuple

from hearsay.model.patterns import pattern
from hearsay.read.entities.mentions import Token
from hearsay.read.scene import Scene

CUE = pattern(
    r"""\b(?:(?P<open>remain\w*|outstanding|left|leaves?|still\ (?:open|flag\w+|present|report\w+|
        needs?)|(?:is|are|stays?)\ open|
        un(?:fixed|patched|resolved|addressed|related)|mitigat\w+|work-?around\w*|ignor\w+|suppress\w*|allow-?list\w*|
        accept\w*|track(?:ed|ing|s)|defer\w*|pending|false\ positives?|no\ (?:\w+\ )?(?:fix|patch)\w*|but\ not|except|
        (?:partial|incomplete)\w*(?:\ fix\w*)?|partly|bypass\w*|regression|similar\ to|variant|
        not\ (?:applicable|exploitable|reachable)|
        (?:re-?)?introduc\w+|fix\ available|out\ of\ scope|separate\w*|known\ issues?|see(?:\ also)?|unlike|
        (?:requires?|needs?)(?=\ (?:an?\ )?(?:upgrad|bump|major|v?\d)))
    |(?P<fixed_in>(?:fix|fixed|patched)(?:\ version)?(?=:\ `?v?\d)|(?:fixed|patched|resolved|addressed|
        remediated|corrected|closed)\ (?:upstream\ |only\ |
        first\ )?(?:in|by|with|as\ of|since|from)|
        (?:landed|shipped|arrived)\ in)
    |(?P<fix>fix(?:es|ed|ing)?|patch(?:es|ed|ing)?(?!\ (?:release|version|bump|update))|resolv(?:e|es|ed|
        ing)|address(?:es|ed|ing)?|
        remediat\w+|clear(?:s|ed|ing)?|clos(?:e|es|ed|ing)|eliminat\w+|plugs?|takes?\ care\ of|gets?\ rid\ of|
        cover(?:s|ed))
    |(?P<safe>unaffected\ by|(?:safe|free)\ (?:from|of)|immune\ to)
    |(?P<affected>(?:affected|impacted|hit)(?:\ by)?|(?:vulnerable|exposed|susceptible|subject)\ to|(?:is|
        are|was|were)\ (?:still\ )?vulnerable|
        suffers?\ from|flagged(?:\ (?:for|by|under|with))?|(?:has|contains|carries)
        (?=\ (?:a\ |an\ |the\ )?(?:[\w-]+\ ){0,4}`?(?:CVE-|GHSA-|vulnerab|(?:bug|flaw|issue),?\ \(?(?:CVE|
        GHSA))(?<!for\ CVE-)(?<!for\ GHSA-)))
    |(?P<affects>affect(?:s|ing)?|impacts|flags|reports))\b""",
    re.VERBOSE | re.IGNORECASE,
)
CLAUSE_ENDS = pattern(r";| (?:while|whereas|but|though|although|however|not|instead|rather|only|unlike) ")
OPENS_CLAUSE = pattern(r"`?(?: \([^()]*\))? (?:(?:is|are|was|were|has|have|been|only|also|still|not|isn't|now) )*")


class Cue(NamedTuple):
    kind: str
    start: int
    end: int
    denied: bool


def cues_in(scene: Scene) -> list[Cue]:
    # A gloss in brackets after an id describes the bug, in words that are not cues.
    text = re.sub(
        r"(?<=\w{4} )\((?![^()]*(?:CVE-|GHSA-|\d\.\d|fix|patch|open|remain|ignor|mitigat))[^()]*\)",
        lambda f: " " * len(f[0]),
        scene.text,
    )
    found = [
        Cue(f.lastgroup or "", *f.span(), scene.is_denied(f.start())
            or text[: f.start()].lower().startswith("neither ") or bool(re.search((
r"(?i)(?:fails? to|without|(?:not|n't) (?:include|contain|have) (?:the|a)) $"
), text[: f.start()])))
        for f in CUE.finditer(text)
    ]  # fmt: skip
    # "the fix for V is in X" has one cue in two parts.
    return [
        cue._replace(kind="fixed_in", end=later.end()) if cue.kind == "fix" and (later := _is_in(text, cue)) else cue
        for cue in found
    ]


def _is_in(text: str, cue: Cue) -> re.Match[str] | None:
    return pattern(r" (?:for \S+ )?(?:is|was|came)(?: available| included| released)? in\b").match(text, cue.end)


def ids_by_cue(text: str, cues: list[Cue], ids: list[Token]) -> list[list[Token]]:
    """For each cue, the ids that follow it in its clause, else those that lead up to it."""
    owned: list[list[Token]] = []
    for index, cue in enumerate(cues):
        following = cues[index + 1] if index + 1 < len(cues) else None
        ends = CLAUSE_ENDS.search(text, cue.end)
        stop = min(following.start if following else len(text), ends.start() if ends else len(text))
        own = [token for token in ids if cue.start <= token.start < stop]
        # "1.0 fixes A and 2.0 B": another version starts another statement.
        own = [t for t in own if not re.search(r"(?:,|and) v?\d+\.\d\S* $", text[own[0].end : t.start])]
        if following and len(own) > 1 and OPENS_CLAUSE.fullmatch(text, own[-1].end, following.start):
            # "fixes A and B is fixed in…": the last id is the next clause's subject, and those before may be too.
            own = own[:1]
        leading = [token for token in ids if token.end <= cue.start]
        if leading and (not own or (cue.kind == "fixed_in" and own[0].start > cue.end)):
            free = [t for t in leading if not owned or (t.start > cues[index - 1].start and t not in owned[-1])]
            own = free[-1:] if free and owned else free or (owned[-1] if cue.kind != "open" else [])
        owned.append(own)
    return owned

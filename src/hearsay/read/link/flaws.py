"""The advisories that a sentence names or points back to, and which of them each of its cues is said of."""

from itertools import islice

from hearsay.read import match
from hearsay.read.document.tokens import Token
from hearsay.read.match import Frame
from hearsay.read.rules.advisories import CUES, FIXED_IN, FIXES, OPEN
from hearsay.read.sentence import Sentence

SAID_OF_SEVERAL = "them both these those all they advisories vulnerabilities cves issues".split()
THE_FLAW = "(them|PRONOUN|all of?)* (<number>|two|three)? security? FLAW?"
IN_A_GLOSS = "(?!')'|<advisory>|<version>) ANY"
# "1.0 fixes A and 2.0 B": another version starts another statement.
ENDS_A_CUE = "';'|while|whereas|but|though|although|however|instead|rather|unlike|(','|and) <version> <advisory>"
FURTHEST_BACK = 12  # sentences


def ids_in(sentence: Sentence, first: int = 0, end: int | None = None) -> list[Token]:
    ids = (token for token in sentence.units[first:end] if token.kind == "advisory")
    return [token for token in ids if not token.value.lower().endswith(("0000", "xxxx"))]


def cues_in(sentence: Sentence) -> list[Frame]:
    """In order, and none inside another, nor in a gloss in brackets that only describes the bug."""
    found = (frame for rule in CUES if rule in sentence.rules for frame in sentence.frames(rule))
    cues: list[Frame] = []
    for frame in sorted(found, key=lambda frame: (frame.first, -frame.end)):
        is_gloss = sentence.follows(f"<advisory> '(' ({IN_A_GLOSS})*", frame.first) and frame.rule is not OPEN
        is_gloss = is_gloss and bool(sentence.goes_on(f"({IN_A_GLOSS})* ')'", frame.first))
        is_overruled = cues and frame.first < cues[-1].end + (2 if cues[-1].rule is OPEN and frame.rule is FIXES else 0)
        if not is_gloss and not is_overruled:
            cues.append(frame)
    return cues


def cue_above(sentence: Sentence) -> Frame | None:
    """That of a heading or a lead-in, such as "Fixed:"."""
    return next((cues[-1] for above in sentence.ancestors() if (cues := cues_in(above))), None)


def ids_of(sentence: Sentence, cue: Frame, cues: list[Frame]) -> list[Token]:
    """Those that follow the cue in its clause, else the last ones that lead up to it."""
    if not ids_in(sentence):
        return _pointed_back(sentence, cue)
    following = next((other for other in cues if other.first > cue.first), None)
    # In "fixes A and B is fixed in…", the last id is the next cue's subject.
    ends = f"{ENDS_A_CUE}|(and|',') <advisory> ASIDE? AUX* $" if following else ENDS_A_CUE
    stop = following.first if following else len(sentence.units)
    found = match.search(ends, sentence.code, cue.end, stop)
    inside, after = ids_in(sentence, cue.first, cue.end), ids_in(sentence, cue.end, found.start() if found else stop)
    before = ids_in(sentence, 0, cue.first)
    if inside or (after and (cue.rule is not FIXED_IN or not before)):
        ids = inside + after
    else:
        ids = before if cue is cues[0] else before[-1:]
    return [token for token in ids if cue.is_denied or not token.is_denied]


def _pointed_back(sentence: Sentence, cue: Frame) -> list[Token]:
    """The ids that "it", "the vulnerability" or "both advisories" stand for."""
    pointer = _pointer_at(sentence, cue)
    if pointer is None:
        return []
    said = {token.value for token in pointer}
    is_far = match.search("vulnerability|advisory|cve", match.encoded(pointer))
    around = list(filter(ids_in, sentence.earlier(FURTHEST_BACK) if is_far else islice(sentence.surroundings(), 1)))
    if not around or any(other.rule is OPEN for other in cues_in(around[0])):
        return []
    is_plural = not said.isdisjoint(SAID_OF_SEVERAL)
    is_spread_out = is_plural and len(ids_in(around[0])) == 1
    meant = [near for near in around if near.block.parent is around[0].block.parent] if is_spread_out else around[:1]
    ids = list({token.value: token for near in meant for token in ids_in(near)}.values())
    fits = len(ids) == 2 if "both" in said else is_plural or len(ids) == 1
    return ids if fits else []


def _pointer_at(sentence: Sentence, cue: Frame) -> list[Token] | None:
    """The cue's words for the flaw. "Has the fix" and "fixed in" need none, and "a flaw" is no known one."""
    if cue.rule is FIXES:
        found = match.match(f"{THE_FLAW} (?=END)", sentence.code, cue.end)
    else:
        found = match.match(f"{THE_FLAW} AUX* $", sentence.code, 0, cue.first) if cue.rule is FIXED_IN else None
    words = sentence.units[slice(*found.span())] if found else []
    is_meant = words[0].article not in ("a", "an") if words else cue.rule is FIXED_IN or len(cue.tokens) > 1
    return words if found and is_meant else None

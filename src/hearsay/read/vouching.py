"""Whether to name a release is to vouch for it. It is if the author uses it, moves to it or makes it the subject."""

from hearsay.model import words
from hearsay.read.sentence import Draft, Mention, Sentence

VOUCHING = (
    "^|BREAK|BUMP|that|use|run|need|require|install|add|include|ship|bundle|adopt|target|get|grab|try|choose|chose|pick"
    "|recommend|support|(be|stay|run|depend|rely|based|built|tested|work) (on|at)?"
    "|with|in|since|from|to|onto|against|as of|at least|than|or|by|via"
)
USES = (
    "MOVING|use|run|ran|need|require|install|add|include|ship|bundle|adopt|target|get|grab|choose|chose|pick|recommend"
    "|support|depend|rely|based|built|build|test|verify|work|pass|go with|be (on|at)|^ (on|with|at)|make sure"
    "|^ (NOUN of?|QUALITY|VERSION)* $"
)
OF_USING = (
    "OURS|on|in|at|with|under|from|for|all way|against|via|QUALITY|and|','|<arrow>|VERSION|PACKAGE (?=VERSION)|fix"
    "|as of|starting|since|thanks|after|at least|here|locally"
)
# The rules that may find a release anywhere in a sentence.
IN_PROSE = ("release", "bump", "version-of", "stands-at", "package-and-registry")
TRIALS = "test|case|fixture|example|mock|sample"
OF_A_TRIAL = f"({TRIALS}|check|warning|message) (for|where|with|that|of|using|on|against)|where"


def is_in_passing(sentence: Sentence, draft: Draft, start: int) -> bool:
    about, units = draft.about, sentence.units
    if not about or not draft.vouches or draft.rule.id not in IN_PROSE or about.role == "old":
        return False
    at = next(at for at, token in enumerate(units) if token is about.first or token.text == about.name.text)
    is_our_own = units[at].is_ours and not about.name.has("project")
    if is_our_own or sentence.goes_on("be (what|how|why|requested|wanted|asked)", units.index(about.last) + 1):
        return True
    is_the_subject = not sentence.follows_a_word(at) and (about.verb or not _is_only_well_known(about))
    is_joined_on = draft.rule.id == "stands-at" and sentence.follows("and", at)
    is_in_use = sentence.is_led_by(USES, OF_USING, at)
    return not (is_the_subject or is_joined_on or is_in_use or _is_taken_up(sentence, about, at))


def _is_taken_up(sentence: Sentence, about: Mention, at: int) -> bool:
    """By the author's own change, and not for a trial."""
    start = sentence.clause_start(at)
    lead_in = range(sentence.units[start].start + 1, sentence.units[at].start)
    says_now = any(token.value == "now" and token.start in lead_in for token in sentence.tokens)
    is_a_change = (
        about.last.is_done
        or sentence.goes_on("AUTHOR? AUX* (BUMP|fix|replace)", start)
        or sentence.follows("be (UPGRADE|move|migrate|port|switch) (over|up)? to", at)
        or (says_now and not sentence.has(f"{TRIALS}|docs|readme", start, at))
    )
    is_its_end = about.role == "new" or sentence.follows(f"({VOUCHING}) (NOUN|QUALITY|REGISTRY)*", at)
    return bool(is_a_change) and is_its_end and not sentence.has(OF_A_TRIAL, start, at)


def may_be_a_word(sentence: Sentence, draft: Draft, start: int) -> bool:
    about = draft.about
    if not about or draft.rule.of_packages or about.verb or draft.kind != "version_exists":
        return False
    is_full = (about.version or "").count(".") > 1
    if is_full and start > sentence.clause_start(start) and sentence.is_led_by(USES, OF_USING, start):
        return False
    return bool(about.name.evidence) and _is_only_well_known(about) and words.is_english(about.name.text)


def _is_only_well_known(about: Mention) -> bool:
    return all(evidence.sort == "listed" for evidence in about.name.evidence)

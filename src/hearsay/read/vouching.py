"""Whether to name a release is to vouch for it. It is if the author uses it, moves to it or makes it the subject."""

from hearsay.model import words
from hearsay.model.patterns import pattern
from hearsay.read.commands import COMMAND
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
# After a release, these say that it is someone's wish, or that it comes from elsewhere than the registry.
TAKES_IT_BACK = (
    "be (what|how|why|requested|wanted|asked)|from (?!REGISTRY|PRONOUN|QUALITY|NOUN|PACKAGE? VERSION|here|on|previous)"
)
# What may lead up to a command that the author offers, or has run.
OFFERS_A_COMMAND = (
    "and|so|with|via|using|through|be|command|(need|have) to|you|or|need|require|recommend|add|quick|runs|does|that"
    "|(^|BREAK|AUTHOR AUX?|you (will|should)?|can|must|please|or|by|after|before"
    "|(need|have|sure|forget|remember|be) to|^ to <word>? ANY ANY?) (run|ran|use|try|do|execute|type)"
)
# What may follow a command or a pin that opens its clause.
STANDS_FOR_ITSELF = (
    "END|to|in|if|before|for|from|inside|on|as|<arrow>|PRONOUN|with|will? (install|get|give|add|pull|set|fix|do|work"
    "|bring|resolve|support|include|have|require|need|replace|provide"
    "|be (all|enough|in|pinned|required|needed|used|installed|added|LATEST))"
)
TRIALS = "test|case|fixture|example|mock|sample"
OF_A_TRIAL = f"({TRIALS}|check|warning|message) (for|where|with|that|of|using|on|against)|where"
SINCE_UNDONE = pattern(
    r"(?i)\b(?:at first|early on|to (?:begin|start) with(?=[,.;]| but)|briefly|for a (?:while|moment|day)|"
    r"(?:first|earlier|initial) (?:draft|try|revision)|until (?:this \w+|yesterday|today|now|recently|last)|"
    r"(?:then|later|since) (?:\w+ )?(?:corrected|reverted|undid|(?:went|rolled|changed|moved) (?:it )?back))\b|\(typo"
)


def is_in_passing(sentence: Sentence, draft: Draft, start: int) -> bool:
    about, units = draft.about, sentence.units
    if not about or not draft.vouches or draft.rule.id not in IN_PROSE or about.role == "old":
        return False
    at = next(at for at, token in enumerate(units) if token is about.first or token.text == about.name.text)
    is_our_own = units[at].is_ours and not about.name.has("project")
    # "Bumped the stubs for kelp to 1.2"
    is_anothers_version = sentence.follows("BUMP ANY? (?!NOUN) ANY for", at) and not about.requirement
    if is_our_own or is_anothers_version or sentence.goes_on(TAKES_IT_BACK, units.index(about.last) + 1):
        return True
    is_the_subject = not sentence.follows_a_word(at) and (about.verb or not _is_only_well_known(about))
    is_joined_on = draft.rule.id == "stands-at" and sentence.follows("and", at)
    is_in_use = sentence.is_led_by(USES, OF_USING, at)
    return not (is_the_subject or is_joined_on or is_in_use or _is_taken_up(sentence, about, at))


def is_since_undone(sentence: Sentence, draft: Draft, start: int) -> bool:
    return draft.vouches and bool(SINCE_UNDONE.search(sentence.text))


def is_only_talked_about(sentence: Sentence, draft: Draft, start: int) -> bool:
    """As in "The hook blocks `pip install kelp`" and "`kelp==1.0` sorts first"."""
    about = draft.about
    if not about or not draft.vouches or not about.requirement or about.last not in sentence.units:
        return False
    first, end = sentence.units.index(about.first), sentence.units.index(about.last) + 1
    if about.first.in_code and sentence.follows("(^|OPENER) running?", first):
        return sentence.goes_on(STANDS_FOR_ITSELF, end) is None
    is_a_command = about.first.kind == "command" and COMMAND.match(about.first.text)
    return bool(is_a_command) and sentence.follows_a_word(first) and not sentence.follows(OFFERS_A_COMMAND, first)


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
    if about.is_full and start > sentence.clause_start(start) and sentence.is_led_by(USES, OF_USING, start):
        return False
    return bool(about.name.evidence) and _is_only_well_known(about) and words.is_english(about.name.text)


def _is_only_well_known(about: Mention) -> bool:
    return all(evidence.sort == "listed" for evidence in about.name.evidence)

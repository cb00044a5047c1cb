"""Whether the author asserts a draft's words, which only then may be contradicted.

The ways to tell of a statement are too many to list. So the ways to make one are listed, and any other is a doubt.
"""

from typing import Literal, NamedTuple

from hearsay.model import words
from hearsay.read import framing, match, scope
from hearsay.read.rules.together import IN_USE
from hearsay.read.sentence import Draft, Mention, Sentence
from hearsay.read.wording import AUTHOR, clause_start, leads_plainly

EXISTENCE = ("package_exists", "version_exists")
UNKNOWN_WORDING = "The text has these side by side, in words that may mean something else."
ANOTHERS_WORDS = "These may be another's words, quoted."
UNSAID = {
    scope.SHOWN: "The words are shown, not meant: an example, a log or a mistake.",
    scope.HEDGED: "The author is not sure of it, or it is only a plan.",
    scope.ASKED: "It is a question.",
}
# A release is named without being vouched for.
UNVOUCHED = {
    scope.PAST: "The text tells what was in use, and does not vouch for it.",
    scope.DIAGNOSIS: "The text tells of a fault, and this may be its cause.",
    scope.DENIED: "The text denies something of it.",
}
VOUCHING = (
    "^|BREAK|BUMP|that|use|run|need|require|install|add|include|ship|bundle|adopt|target|get|grab|try|choose|chose|pick"
    "|recommend|support|(be|stay|run|depend|rely|based|built|tested|work) (on|at)?"
    "|with|in|since|from|to|onto|against|as of|at least|than|or|by|via"
)
IN_PROSE = ("release", "bump", "version-of", "stands-at")  # the rules that may find a release anywhere in a sentence
OF_A_TRIAL = (
    "(test|case|fixture|example|mock|sample|check|warning|message) (for|where|with|that|of|using|on|against)|where"
)
MOVED_TO = "be (UPGRADE|move|migrate|port|switch) (over|up)? to"
BUILT_BY_ANOTHER = "(build|copy|fork|port|variant|flavour|flavor|package) of|'s (<word>|NOUN)? of?"
# They patch an old release and keep its number.
DISTRIBUTIONS = "distro|debian|ubuntu|rhel|red hat|centos|fedora|alpine|suse|opensuse|(amazon|rocky|oracle) linux"
SET_APART = (
    "according to|or so|on purpose|^ to (test|reproduce|provoke|simulate|trigger)|(in|for) (fixture|mock|stub)"
    "|(patched|own|local|custom) (copy|build|fork)"
)
# A statement is the author's own where its subject opens a clause, or follows the author's word for having checked.
LEADS_TO_A_SUBJECT = (
    f"{VOUCHING}|<mark>|<arrow>|as|while|whereas|though|although|both|either|neither|nor|of|on|for|when|if|once|until"
    "|confirm|verify|check|note|know|found|see|mean|show|why|plus|however|yes|fyi|btw|luckily|good news"
)
# What may stand before "that", in a sentence whose author stands behind the rest.
STANDS_BEHIND_IT = (
    "(confirm|verify|check|note|notice|know|find|found|see|saw|seen|mean|show|ensure|guarantee|learn|realize|realise"
    "|discover|turn out|point out|beware|aware|remember|mind|given|except|sure|clear|true|fact|document"
    "|(problem|issue|reason|cause|catch|news|point|difference|thing|upshot|risk|result|change|concern) <word>? be) $"
)
# The words of labels that lead in to what the author has to say: "Security: …", "fix(deps): …".
PLAIN_LABELS = set(
    """note notes nb fyi btw ps psa aside summary tldr tl dr overview context background detail details description
    why reason rationale motivation cause result results outcome status impact effect update updates change changes
    changed fix fixes fixed solution resolution remediation mitigation chore build deps feat docs refactor ci perf
    security vulnerability vulnerabilities advisory cve audit compliance legal licence license licensing compatibility
    requirement requirements dependency dependencies version versions upgrade bump important warning caution caveat
    heads-up news bonus also plus tip hint nit issue problem bug error risk suggestion recommendation finding findings
    evidence verified confirmed checked answer yes no correction critical high medium low major minor blocker
    uses run install breaking first second third finally step p0 p1 p2 p3""".split()
)
LONGEST_LABEL = 4


class Doubt(NamedTuple):
    why: str
    # With the first, it is no claim. With the second, a clash is dropped. With the last, a clash is flagged.
    weight: Literal["not said", "disowned", "unsure"]


def doubt_about(sentence: Sentence, draft: Draft) -> Doubt | None:
    stances = {token.stance for token in (draft.tokens[:1] if draft.statement else draft.tokens)}
    if draft.kind == "citation" and sentence.block.quoted:
        stances = set()
    if unsaid := next((stance for stance in UNSAID if stance in stances), None):
        return _of_what_is_unsaid(unsaid, sentence, draft)
    return _by_cues(stances, sentence, draft) or _by_grammar(sentence, draft) or _by_a_condition(stances, draft)


def _of_what_is_unsaid(stance: str, sentence: Sentence, draft: Draft) -> Doubt | None:
    if stance == scope.SHOWN:  # "they said" is also how quotations are brought in
        return Doubt(UNSAID[stance], "disowned" if draft.kind == "citation" else "not said")
    if not sentence.story.lexicon.background.is_asked:
        return Doubt(UNSAID[stance], "not said")
    return Doubt(UNSAID[stance], "disowned") if stance == scope.HEDGED else None


def _vouches(draft: Draft) -> bool:
    is_of_an_api = draft.is_plain and draft.kind in ("symbol_exists", "parameter_exists")
    return (draft.kind in EXISTENCE or is_of_an_api) and not draft.parts.get("negated")


def _by_cues(stances: set[str], sentence: Sentence, draft: Draft) -> Doubt | None:
    is_candidate, unvouched = draft.doubt == UNKNOWN_WORDING, sorted(stances & UNVOUCHED.keys())
    if (_vouches(draft) or is_candidate) and scope.GONE in stances:
        return Doubt("The text sets that release aside.", "not said")
    if is_candidate and unvouched and (_vouches(draft) or unvouched != [scope.DENIED]):
        return Doubt(UNVOUCHED[unvouched[0]], "not said")
    if draft.kind != "citation" and (scope.QUOTED in stances or sentence.block.quoted):
        return Doubt(ANOTHERS_WORDS, "disowned")
    if draft.about and draft.about.last.stance in (scope.SHOWN, scope.HEDGED):
        return Doubt("The words that name the package are not sure of it.", "disowned")
    if draft.tokens[-1].is_done:  # the change that mends a fault is not its cause
        unvouched = [stance for stance in unvouched if stance == scope.PAST]
    if _vouches(draft) and unvouched:
        return Doubt(UNVOUCHED[unvouched[0]], "disowned")
    return None


def _by_grammar(sentence: Sentence, draft: Draft) -> Doubt | None:
    if sentence.block.kind == "code":
        is_told_of = framing.may_be_told_of(sentence.block)
        return Doubt("The text may only tell of this code, and not offer it.", "unsure") if is_told_of else None
    if _is_in_passing(sentence, draft):
        return Doubt("The text names that release in passing, and does not vouch for it.", "unsure")
    if _vouches(draft) and sentence.given is None and sentence.has(SET_APART):
        return Doubt("The sentence goes on to set that release apart.", "unsure")
    if _is_anothers_build(sentence, draft):
        return Doubt("It may be a build that someone has patched, not the published release.", "unsure")
    if _may_be_a_word(sentence, draft):
        return Doubt("The name is also an everyday word, which may be what is meant.", "unsure")
    start = _start_of(sentence, draft)
    if start and ((not draft.is_plain and _is_embedded(sentence, draft, start)) or _is_reported(sentence, start)):
        return Doubt("The words stand inside another statement, which may only tell of them.", "unsure")
    if start and _is_under_a_label(sentence, draft, start):
        return Doubt("The words stand under a label, which may set them apart.", "unsure")
    if draft.kind == "latest_version" and sentence.has("(was|were) LATEST"):
        return Doubt("It may mean the latest at the time.", "unsure")
    return None


def _by_a_condition(stances: set[str], draft: Draft) -> Doubt | None:
    is_a_rule = draft.statement or (_vouches(draft) and (draft.tokens[-1].is_done or draft.tokens[-1].wanted))
    return (
        Doubt("It is said under a condition.", "disowned") if scope.CONDITIONAL in stances and not is_a_rule else None
    )


def _start_of(sentence: Sentence, draft: Draft) -> int | None:
    """The unit at which its statement starts, in a sentence of prose."""
    if sentence.given is not None or draft.kind in ("citation", "audience_affinity") or draft.statement:
        return None
    named = [draft.subject] if draft.subject else [draft.about.first] if draft.about else []
    return min(
        (sentence.units.index(token) for token in (*named, *draft.tokens) if token in sentence.units), default=None
    )


def _is_in_passing(sentence: Sentence, draft: Draft) -> bool:
    """The author neither uses the release, nor has moved to it, nor makes it the subject."""
    about = draft.about
    if not about or not _vouches(draft) or draft.rule.id not in IN_PROSE or about.role == "old":
        return False
    if about.first not in sentence.units or about.last not in sentence.units:
        return False
    at = min(at for at, token in enumerate(sentence.units) if token is about.first or token.text == about.name.text)
    if sentence.units[at].is_ours and not about.name.has("project"):
        return True
    if sentence.goes_on("be (what|how|why|requested|wanted|asked)", sentence.units.index(about.last) + 1):
        return True
    if not _follows_a_word(sentence, at) and (about.verb or not _is_only_well_known(about)):
        return False
    is_joined_on = draft.rule.id == "stands-at" and _follows(sentence, at, "and")
    if leads_plainly(sentence, at, IN_USE) or is_joined_on:
        return False
    start = clause_start(sentence, at)
    is_the_authors_change = about.last.is_done or sentence.goes_on(f"({AUTHOR})? AUX* (BUMP|fix|replace)", start)
    is_the_authors_change = is_the_authors_change or _says_now(sentence, start, at) or _follows(sentence, at, MOVED_TO)
    is_taken_up = about.role == "new" or _follows(sentence, at, f"({VOUCHING}) (NOUN|QUALITY|REGISTRY)*")
    return not (is_the_authors_change and is_taken_up) or sentence.has(OF_A_TRIAL, start, at)


def _says_now(sentence: Sentence, first: int, end: int) -> bool:
    """As an author does of what the change has brought about."""
    start, stop = sentence.units[first].start, sentence.units[end].start
    is_said = any(token.value == "now" and start < token.start < stop for token in sentence.tokens)
    return is_said and not sentence.has("test|case|fixture|example|mock|sample|docs|readme", first, end)


def _is_anothers_build(sentence: Sentence, draft: Draft) -> bool:
    about = draft.about
    if not about or not draft.parts.get("vulnerability") or about.first not in sentence.units:
        return False
    return sentence.has(DISTRIBUTIONS) or _follows(sentence, sentence.units.index(about.first), BUILT_BY_ANOTHER)


def _may_be_a_word(sentence: Sentence, draft: Draft) -> bool:
    about = draft.about
    if not about or draft.rule.of_packages or about.verb or draft.kind != "version_exists":
        return False
    if about.first in sentence.units and (about.version or "").count(".") > 1:
        at = sentence.units.index(about.first)
        if at > clause_start(sentence, at) and leads_plainly(sentence, at, IN_USE):
            return False
    return bool(about.name.evidence) and _is_only_well_known(about) and words.is_english(about.name.text)


def _is_only_well_known(about: Mention) -> bool:
    return all(evidence.sort == "listed" for evidence in about.name.evidence)


def _is_embedded(sentence: Sentence, draft: Draft, start: int) -> bool:
    """Its subject follows a word that opens no clause, as in "they told me `x` takes…"."""
    first, about = sentence.units[start], draft.about
    is_its_subject = first is draft.subject or (
        about and first is about.first and not about.verb and about.role == "plain"
    )
    if _vouches(draft) or not is_its_subject or not _follows_a_word(sentence, start):
        return False
    is_had_by_another = _follows(sentence, start, "have") and not _follows(sentence, start, "(i|we) have")
    if is_had_by_another and first is not draft.subject:  # "the list has X as…", but not "the library has `f`"
        return True
    if sentence.units[start - 1].value.endswith("ly") or _follows(sentence, start, "'s|its|their|AUX"):
        return False
    return not _follows(sentence, start, f"({LEADS_TO_A_SUBJECT}) (NOUN|SYMBOL_NOUN|QUALITY|REGISTRY|<runtime>)*")


def _is_reported(sentence: Sentence, start: int) -> bool:
    """It stands in a clause with "that", which someone may have said, hoped or imagined."""
    for at in range(start - 1, 0, -1):
        if sentence.goes_on("';'|':'|','|DASH|so|but|because", at):
            return False
        if sentence.goes_on("that (i|we|you|it|they|PACKAGE|NOUN|QUALITY)", at) and not _has_a_verb_next(sentence, at):
            return not match.search(STANDS_BEHIND_IT, sentence.code, max(0, at - 4), at)
    return False


def _has_a_verb_next(sentence: Sentence, that: int) -> bool:
    """As in "the job that installs…", where "that" is the subject."""
    word = sentence.units[that + 1]
    is_a_name = word.in_code or sentence.story.lexicon.name(word.text).evidence
    return word.kind == "word" and word.value.endswith(("s", "ed")) and not is_a_name


def _is_under_a_label(sentence: Sentence, draft: Draft, start: int) -> bool:
    """ "Hypothesis: …". A denial under a label is a reviewer's finding, and a change under one is its title."""
    ends = [at for at in range(1, start) if sentence.goes_on("':'|DASH", at)]
    if not ends or draft.parts.get("negated") or draft.tokens[-1].is_done or (draft.about and draft.about.verb):
        return False
    label = [token for token in sentence.units[: ends[0]] if token.kind not in ("mark", "number")]
    if not label or any(token.kind != "word" or token.in_code for token in label):
        return False
    if sentence.has("AUX|read|go", ends[0] - 1, ends[0]):  # "The example is: …"
        return True
    is_a_clause = len(label) > LONGEST_LABEL or sentence.has("AUX|can|will|should|i|we|you", 0, ends[0])
    if is_a_clause and sentence.has("false|untrue|wrong|belief|believe|claim|say|said", 0, ends[0]):
        return True
    if is_a_clause or any(sentence.story.lexicon.name(token.text).has("text", "project") for token in label):
        return False
    return PLAIN_LABELS.isdisjoint(token.value for token in label)


def _follows_a_word(sentence: Sentence, at: int) -> bool:
    return at > 0 and sentence.units[at - 1].kind == "word"


def _follows(sentence: Sentence, at: int, source: str) -> bool:
    return sentence.has(f"({source}) $", max(0, at - 6), at)

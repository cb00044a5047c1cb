"""Whether the author asserts a draft's words, which only then may be contradicted.

The ways to tell of a statement are too many to list. So the ways to make one are listed, and any other is a doubt.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from hearsay.read import framing, scope
from hearsay.read.sentence import Draft, Sentence
from hearsay.read.vouching import VOUCHING, is_in_passing, may_be_a_word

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
BUILT_BY_ANOTHER = "(build|copy|fork|port|variant|flavour|flavor|package) of|'s (<word>|NOUN)? of?"
# They patch an old release and keep its number.
DISTRIBUTIONS = "distro|debian|ubuntu|rhel|red hat|centos|fedora|alpine|suse|opensuse|(amazon|rocky|oracle) linux"
SET_APART = (
    "according to (?!ANY* (notes|changelog|docs|advisory|REGISTRY))|or so|on purpose|(in|for) (fixture|mock|stub)"
    "|^ to (test|reproduce|provoke|simulate|trigger)|(patched|own|local|custom) (copy|build|fork)"
    "|be told|tell (me|us) END|on paper|',' given|way (we|i)|with (shim|patch|patches|backport) END"
)
# A statement is the author's own where it opens a clause, or follows the author's word for having checked.
INTRODUCES = (
    "OPENER|and|or|nor|as|since|if|which|why|that|either|plus|yes|fyi|btw|news|'s"
    "|(^|BREAK|AUTHOR|can|PRONOUN) AUX* (confirm|verify|check|note|know|found|see|mean|show)"
)
BEFORE_A_SUBJECT = (
    "(?!that) PRONOUN|their|(version|release|license|licence|terms|fix|patch|default) (of|for)|NOUN|SYMBOL_NOUN|FLAW"
    "|QUALITY|<runtime>|that? one 's?|AUX"
)
# What may stand before "that", in a sentence whose author stands behind the rest.
STANDS_BEHIND_IT = (
    "confirm|verify|check|note|notice|know|find|found|see|saw|seen|mean|show|ensure|guarantee|learn|realize|realise"
    "|discover|turn out|point out|beware|aware|remember|mind|given|except|sure|clear|true|fact|document"
    "|(problem|issue|reason|cause|catch|news|point|difference|thing|upshot|risk|result|change|concern) <word>? be"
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
    uses run install breaking first second third finally step p0 p1 p2 p3 fact short addition particular record
    reference info side hand worth pypi npm checking looking reading pr changelog""".split()
)
SETS_A_SCENE = "in|on|at|with|under|for|after|among|inside|within|thanks to|going by|judging|based on|(?=locally)"
LONGEST_LABEL = 4


class Doubt(NamedTuple):
    why: str
    # With the first, it is no claim. With the second, a clash is dropped. With the last, a clash is flagged.
    weight: Literal["not said", "disowned", "unsure"]


def doubt_about(sentence: Sentence, draft: Draft) -> Doubt | None:
    stances = {token.stance for token in (*draft.tokens[: 1 if draft.statement else None], draft.opening) if token}
    if draft.kind == "citation":  # "they said" is also how a quotation is brought in
        return _of_a_quotation(set() if sentence.block.quoted else stances, sentence)
    if unsaid := next((stance for stance in UNSAID if stance in stances), None):
        return _of_what_is_unsaid(unsaid, sentence)
    return _by_cues(stances, sentence, draft) or _by_grammar(sentence, draft) or _by_a_condition(stances, draft)


def _of_a_quotation(stances: set[str], sentence: Sentence) -> Doubt | None:
    if scope.SHOWN in stances:
        return Doubt(UNSAID[scope.SHOWN], "disowned")
    unsaid = next((stance for stance in UNSAID if stance in stances), None)
    return _of_what_is_unsaid(unsaid, sentence) if unsaid else None


def _of_what_is_unsaid(stance: str, sentence: Sentence) -> Doubt | None:
    if stance == scope.SHOWN or not sentence.story.lexicon.background.is_asked:
        return Doubt(UNSAID[stance], "not said")
    return Doubt(UNSAID[stance], "disowned") if stance == scope.HEDGED else None


def _by_cues(stances: set[str], sentence: Sentence, draft: Draft) -> Doubt | None:
    unvouched = sorted(stances & UNVOUCHED.keys())
    if (draft.vouches or draft.is_candidate) and scope.GONE in stances:
        return Doubt("The text sets that release aside.", "not said")
    if draft.is_candidate and unvouched and (draft.vouches or unvouched != [scope.DENIED]):
        return Doubt(UNVOUCHED[unvouched[0]], "not said")
    if scope.QUOTED in stances or sentence.block.quoted:
        return Doubt(ANOTHERS_WORDS, "disowned")
    if draft.about and draft.about.last.stance in (scope.SHOWN, scope.HEDGED):
        return Doubt("The words that name the package are not sure of it.", "disowned")
    if draft.tokens[-1].is_done:  # the change that mends a fault is not its cause
        unvouched = [stance for stance in unvouched if stance == scope.PAST]
    return Doubt(UNVOUCHED[unvouched[0]], "disowned") if draft.vouches and unvouched else None


def _by_grammar(sentence: Sentence, draft: Draft) -> Doubt | None:
    if sentence.block.kind == "code":
        is_told_of = framing.may_be_told_of(sentence.block)
        return Doubt("The text may only tell of this code, and not offer it.", "unsure") if is_told_of else None
    own = (draft.opening, draft.subject, draft.about and draft.about.first, *draft.tokens)
    start = next((at for at, token in enumerate(sentence.units) if token in own), None)
    if sentence.parent and framing.lists_what_is_unasserted(sentence.parent.text):
        return Doubt("The words stand under a line that may set them apart.", "unsure")
    if start is None or sentence.given is not None or draft.statement or draft.kind == "audience_affinity":
        return None
    return next((Doubt(why, "unsure") for applies, why in GRAMMAR if applies(sentence, draft, start)), None)


def _by_a_condition(stances: set[str], draft: Draft) -> Doubt | None:
    is_a_rule = draft.statement or (draft.vouches and (draft.tokens[-1].is_done or draft.tokens[-1].wanted))
    if scope.CONDITIONAL in stances and not is_a_rule:
        return Doubt("It is said under a condition.", "disowned")
    return None


def _is_set_apart(sentence: Sentence, draft: Draft, start: int) -> bool:
    return sentence.has(SET_APART) or bool(draft.opening and draft.opening.is_ours)


def _is_anothers_build(sentence: Sentence, draft: Draft, start: int) -> bool:
    if not draft.about or draft.about.first not in sentence.units or draft.vouches:
        return False
    is_distributed = "vulnerability" in draft.parts and sentence.has(DISTRIBUTIONS)
    return is_distributed or sentence.follows(BUILT_BY_ANOTHER, sentence.units.index(draft.about.first))


def _is_embedded(sentence: Sentence, draft: Draft, start: int) -> bool:
    """It follows a word that opens no clause, as in "they told me `x` takes…"."""
    first, about = sentence.units[start], draft.about
    is_moved = about and (about.verb or about.role in ("old", "new"))
    is_a_move = about and is_moved and not draft.subject and (about.first is first or not draft.rule.words)
    is_a_purpose = draft.rule.id == "fixes" and first is draft.opening  # "a bump to fix…"
    is_only_named = draft.vouches or draft.kind == "vulnerability_exists"
    if is_only_named or is_a_purpose or is_a_move or first.kind == "mark":
        return False
    lead = sentence.back_over([BEFORE_A_SUBJECT], start)
    if not sentence.follows_a_word(lead) or sentence.follows(INTRODUCES, lead):
        return False
    # In "we use x, which is…" and "in x 1.2, `f` takes…", the name is not the subject of that statement.
    end = max(at for at, token in enumerate(sentence.units) if at == start or token in (draft.opening, *draft.tokens))
    is_set_off = draft.subject or sentence.has("','|'('|':'|DASH|(and|since|because|as) PRONOUN", start, end)
    is_denied = any(token.is_denied for token in sentence.units[sentence.clause_start(lead) : lead])
    return is_denied or not (is_set_off and sentence.follows(f"{VOUCHING}|of|on|for|under|(i|we) have", lead))


def _is_reported(sentence: Sentence, draft: Draft, start: int) -> bool:
    """It stands in a clause with "that", which someone may have said, hoped or imagined."""
    for at in range(start - 1, 0, -1):
        if sentence.goes_on("';'|':'|','|DASH|so|but|because", at):
            return False
        if sentence.goes_on("that (?!AUX|can|will|one)", at) and not _is_a_verb(sentence, at + 1):
            return not sentence.follows(STANDS_BEHIND_IT, at)
    return False


def _is_a_verb(sentence: Sentence, at: int) -> bool:
    """As in "the job that installs…", where "that" is the subject."""
    word = sentence.units[at]
    is_a_name = word.in_code or sentence.story.lexicon.name(word.text).evidence
    return word.kind == "word" and word.value.endswith(("s", "ed")) and not is_a_name


def _is_under_a_label(sentence: Sentence, draft: Draft, start: int) -> bool:
    """ "Hypothesis: …". That a thing is not there is a reviewer's finding, and a change under a label is its title."""
    end = next((at for at in range(1, start) if sentence.goes_on("':'|DASH", at)), 0)
    is_a_finding = draft.kind.endswith("_exists") and draft.parts.get("negated")
    is_a_change = draft.tokens[-1].is_done or (draft.about and draft.about.verb)
    label = [token for token in sentence.units[:end] if token.kind not in ("mark", "number")]
    if not label or is_a_finding or is_a_change or any(token.kind != "word" or token.in_code for token in label):
        return False
    if sentence.follows("AUX|read|go", end):  # "The example is: …"
        return True
    if len(label) > LONGEST_LABEL or sentence.has("AUX|can|will|should|i|we|you", 0, end):
        return sentence.has("false|untrue|wrong|belief|believe|claim|say|said", 0, end)
    names_a_package = any(sentence.story.lexicon.name(token.text).has("text", "project") for token in label)
    return not names_a_package and PLAIN_LABELS.isdisjoint(token.value for token in label)


def _is_in_a_setting(sentence: Sentence, draft: Draft, start: int) -> bool:
    """ "On our mirror, …" and "…in my branch" say where it holds. A release or a runtime is no such place."""
    if draft.vouches or (draft.about and draft.about.verb):
        return False
    last = max((at for at, token in enumerate(sentence.units) if token in draft.tokens), default=start)
    if (place := sentence.goes_on("PARAMETER_NOUN? (in|on|under) ANY", last + 1)) and sentence.units[place - 1].is_ours:
        return True
    first = sentence.clause_start(start)
    end = sentence.goes_on(f"({SETS_A_SCENE}) ((?!',') ANY)+ ','", first)
    if not end or end > start:
        return False
    setting = sentence.units[first + 1 : end - 1]
    is_of_another = any(token.is_ours or token.stance for token in setting)
    is_plain = any(token.kind != "word" or token.in_code or token.value in PLAIN_LABELS for token in setting)
    return is_of_another or not is_plain


# Each is given the unit at which the statement starts.
GRAMMAR: list[tuple[Callable[[Sentence, Draft, int], bool], str]] = [
    (is_in_passing, "The text names that release in passing, and does not vouch for it."),
    (_is_set_apart, "The sentence sets that apart, or makes it the author's own."),
    (_is_anothers_build, "It may be a build that someone has patched, not the published release."),
    (may_be_a_word, "The name is also an everyday word, which may be what is meant."),
    (_is_embedded, "The words stand inside another statement, which may only tell of them."),
    (_is_reported, "The words stand inside another statement, which may only tell of them."),
    (_is_under_a_label, "The words stand under a label, which may set them apart."),
    (_is_in_a_setting, "The sentence says where this holds, which may not be the published release."),
]

"""The words before a statement that may make it other than the author's own: a verb, a label, a preface, a place."""

from hearsay.model import words
from hearsay.read.document.tokens import Token
from hearsay.read.sentence import Draft, Mention, Sentence
from hearsay.read.vouching import VOUCHING

# A statement is the author's own where it opens a clause, or follows the author's word for having checked.
INTRODUCES = (
    "OPENER|and|or|nor|as|since|if|which|why|that|either|plus|yes|fyi|btw|news|'s"
    "|(^|BREAK|AUTHOR|can|PRONOUN) AUX* (confirm|verify|check|note|know|found|see|mean|show|turn out)"
)
BEFORE_A_SUBJECT = (
    "(?!that) PRONOUN|MAKERS|(version|release|license|licence|terms|fix|patch|default) (of|for)|NOUN|SYMBOL_NOUN|FLAW"
    "|QUALITY|<runtime>|that? one 's?|AUX"
)
# What may stand before "that", in a sentence whose author stands behind the rest.
STANDS_BEHIND_IT = (
    "confirm|verify|check|note|notice|know|find|found|see|saw|seen|mean|show|ensure|guarantee|learn|realize|realise"
    "|discover|turn out|point out|beware|aware|remember|mind|given|except|sure|confident|clear|true|fact|document"
    "|(problem|issue|reason|cause|catch|news|point|difference|thing|upshot|risk|result|change|concern) <word>? be"
)
# The words of labels that lead in to what the author has to say: "Security: …", "fix(deps): …".
PLAIN_LABELS = set(
    """note notes nb fyi btw ps psa aside summary tldr tl dr overview context background detail details description why
    reason rationale motivation cause result results outcome status impact effect update updates change changes changed
    fix fixes fixed solution resolution remediation mitigation chore build deps feat docs refactor ci perf security
    vulnerability vulnerabilities advisory cve audit compliance legal licence license licensing compatibility
    requirement requirements dependency dependencies version versions upgrade bump important warning caution caveat
    heads-up news bonus also plus tip hint nit issue problem bug error risk suggestion recommendation finding findings
    evidence verified confirmed checked answer yes no correction critical high medium low major minor blocker uses run
    install breaking first second third finally step p0 p1 p2 p3 fact short addition particular record reference info
    side hand worth pypi npm checking looking reading pr changelog default way clear see assured licence-wise
    license-wise top luckily worries thing well ok okay anyway overall besides sure course done right""".split()
)
# A lead-in with one of these may bring in words that are another's, or only to be looked at.
BRINGS_IN_WORDS = (
    "^ what|false|untrue|wrong|backwards|belief|believe|claim|say|said|spot|sentence|statement|message|reply|title"
    "|^ (vendor|scanner|bot|wiki)"
)
SETS_A_SCENE = (
    "in|on|at|with|under|for|after|among|inside|within|by|thanks to|going by|judging|based on|compared|as far as"
    "|(?=locally|ideally|theoretically)"
)
A_PREFACE = "^ (?!as|like|unlike|contrary) ANY ANY? ANY? ','"
LONGEST_LABEL = 4


def is_embedded(sentence: Sentence, draft: Draft, start: int) -> bool:
    """It follows a word that opens no clause, as in "they told me `x` takes…" or "the mock of `x` takes…"."""
    if _is_only_related(sentence, draft, start):
        return True
    if _needs_no_clause(sentence.units[start], draft):
        return False
    lead = sentence.back_over([BEFORE_A_SUBJECT], start)
    if not sentence.follows_a_word(lead):
        return False
    if sentence.follows(INTRODUCES, lead):
        return sentence.units[lead - 1].is_denied  # "I never checked…", "not because…"
    is_denied = any(token.is_denied for token in sentence.units[sentence.clause_start(lead) : lead])
    is_vouched_for = sentence.follows(f"{VOUCHING}|of|on|for|under|(i|we) have", lead)
    return is_denied or not (is_vouched_for and _is_set_off(sentence, draft, start))


def _is_only_related(sentence: Sentence, draft: Draft, start: int) -> bool:
    """With no verb of moving, "to" and "from" make no move: "the successor to…", "apart from…"."""
    about = draft.about
    is_first = about and about.first is sentence.units[start] and not (about.verb or about.requirement)
    is_related = sentence.follows("to|from|using|that use", start) and not sentence.follows("going to", start)
    return bool(is_first) and is_related and not draft.vouches


def _needs_no_clause(first: Token, draft: Draft) -> bool:
    """A name or a move may stand anywhere, and so may the purpose of one: "a bump to fix…"."""
    about = draft.about
    is_a_move = about and not draft.subject and _is_moved(about, first, draft)
    is_a_purpose = draft.rule.id == "fixes" and first is draft.opening and about and about.role == "new"
    is_only_named = draft.vouches or draft.kind == "vulnerability_exists"
    return bool(is_only_named or is_a_purpose or is_a_move or first.kind == "mark")


def _is_moved(release: Mention, first: Token, draft: Draft) -> bool:
    if release.first is first:
        return bool(release.verb) or release.role in ("old", "new")
    return bool(release.verb) and not draft.rule.words


def _is_set_off(sentence: Sentence, draft: Draft, start: int) -> bool:
    """In "we use x, which is…" and "in x 1.2, `f` takes…", the first name is not the subject of the statement."""
    if draft.subject and draft.subject is not sentence.units[start]:
        return True
    last = sentence.end_of([sentence.units[start], draft.opening, *draft.tokens], start) - 1
    return sentence.has("','|'('|':'|DASH|(and|since|because|as) PRONOUN|which|VERSION we", start, last)


def is_reported(sentence: Sentence, draft: Draft, start: int) -> bool:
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
    return word.kind == "word" and word.value.endswith(("s", "ed")) and not is_a_name and not word.article


def is_under_a_label(sentence: Sentence, draft: Draft, start: int) -> bool:
    """ "Hypothesis: …". That a thing is not there is a reviewer's finding, and a change under a label is its title."""
    end = next((at for at in range(1, start) if sentence.goes_on("':'|DASH", at)), 0)
    is_a_finding = draft.kind.endswith("_exists") and draft.parts.get("negated")
    is_a_change = draft.tokens[-1].is_done or (draft.about and draft.about.verb)
    label = [token for token in sentence.units[:end] if token.kind not in ("mark", "number")]
    if not label or is_a_finding or is_a_change or any(token.kind != "word" or token.in_code for token in label):
        return False
    if sentence.follows("AUX|read|go", end):  # "The example is: …"
        return True
    if sentence.has(BRINGS_IN_WORDS, 0, end):
        return True
    is_a_clause = len(label) > LONGEST_LABEL or sentence.has("AUX|can|will|should|i|we|you", 0, end)
    return not is_a_clause and not _is_plain(sentence, label)


def _is_plain(sentence: Sentence, lead_in: list[Token]) -> bool:
    names_a_package = any(sentence.story.lexicon.name(token.text).has("text", "project") for token in lead_in)
    return names_a_package or not PLAIN_LABELS.isdisjoint(token.value for token in lead_in)


def has_a_preface(sentence: Sentence, draft: Draft, start: int) -> bool:
    """ "Fingers crossed, …". A few words before a comma say how the rest is meant."""
    preface = sentence.units[: start - 1] if sentence.follows(A_PREFACE, start) else []
    has_a_meaning = any(t.value not in words.GRAMMAR for t in preface) and all(t.kind == "word" for t in preface)
    return has_a_meaning and not _needs_no_clause(sentence.units[start], draft) and not _is_plain(sentence, preface)


def is_in_a_setting(sentence: Sentence, draft: Draft, start: int) -> bool:
    """ "On our mirror, …" and "…in my branch" say where it holds. A release or a runtime is no such place."""
    if draft.vouches or (draft.about and draft.about.verb):
        return False
    place = sentence.goes_on("PARAMETER_NOUN? (in|on|under) ANY", sentence.end_of(draft.tokens, start + 1))
    if place and sentence.units[place - 1].is_ours:
        return True
    first = sentence.clause_start(start)
    end = sentence.goes_on(f"({SETS_A_SCENE}) ((?!',') ANY)+ ','", first)
    if not end or end > start:
        return False
    setting = sentence.units[first + 1 : end - 1]
    is_of_another = any(token.is_ours or token.stance for token in setting)
    is_plain = any(token.kind != "word" or token.in_code or token.value in PLAIN_LABELS for token in setting)
    return is_of_another or not is_plain

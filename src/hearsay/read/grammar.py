"""The places in a sentence where words are not plainly the author's own statement about a published release.

The ways to tell of a statement are too many to list. So the ways to make one are listed, and any other is a doubt.
Each test is given the unit at which the statement starts.
"""

from collections.abc import Callable

from hearsay.read import lead_ins, limits
from hearsay.read.sentence import Draft, Sentence
from hearsay.read.units import MARKS_A_MISTAKE
from hearsay.read.vouching import is_in_passing, is_only_talked_about, is_since_undone, may_be_a_word

BUILT_BY_ANOTHER = (
    "(build|copy|fork|port|clone|rewrite|variant|flavour|flavor|package|instead) of|powered by|'s (<word>|NOUN)? of?"
)
# They patch an old release and keep its number.
DISTRIBUTIONS = "distro|debian|ubuntu|rhel|red hat|centos|fedora|alpine|suse|opensuse|(amazon|rocky|oracle) linux"
# Anywhere in a sentence, these keep it from accusing.
SET_APART = "|".join(
    [
        # Another's word, or a word that is taken back.
        "^ (according|per)|according to (?!ANY* (notes|changelog|docs|advisory|REGISTRY))|be told|tell (me|us) END",
        "',' (ANY ANY? (say|said|think|thought|claim|insist|reckon|wrote) END|said|says)",
        "(^|':') ''' (?!ANY ANY? ''')",
        "in sense|or so|on paper|in theory|',' or close|(':'|'('|DASH) (false|incorrect|wrong|citation)",
        # A trial.
        "(set up|rigged|arranged) (ANY ANY?)? so",
        "on purpose|(in|for) test? (fixture|mock|stub)|^ to test|(^|VERSION) to (reproduce|provoke|simulate|trigger)",
        "as stand-in|(in|against) test (project|index|registry)",
        "to (list|see|show|get) (<word>|available)? (version|error)|to see (what|how)",
        "to (denylist|blocklist|blacklist)",
        # Something that the author has altered.
        "(patched|own|local|custom) (copy|build|fork)|(with|and) <word>? (shim|patches|backport) END|with patch END",
        "(i|we) (patched|wrapped|monkeypatched) it|'(' (patched|mocked|vendored|fork) ')'",
        # An exception, or a condition.
        "(everything|anything|nothing|all) but|(take|need|require) more than",
        "except (?!that)|(apart|aside) from|other than|provided (you|we|it)",
        "',' (given|once|after <word>? <word> END)|way (we|i)|of those|so as",
        # Two lists, whose items may go in pairs.
        "VERSION and VERSION ANY* (<advisory> and <advisory>|<runtime> VERSION and VERSION)",
        "(<advisory> and <advisory>|SYMBOL and SYMBOL) ANY* VERSION and VERSION",
        # A question without its mark, or a change that is not to be made.
        "^ (does|did|is)",
        "^ '['? ((revert|rejected) ':'|closing|test pr|do merge|someday)",
    ]
)


def doubt_from_grammar(sentence: Sentence, draft: Draft) -> str:
    own = (draft.opening, draft.subject, draft.about and draft.about.first, *draft.tokens)
    start = next((at for at, token in enumerate(sentence.units) if token in own), None)
    return next((why for applies, why in TESTS if start is not None and applies(sentence, draft, start)), "")


def _is_set_apart(sentence: Sentence, draft: Draft, start: int) -> bool:
    is_crossed_out = sentence.units[0].value in MARKS_A_MISTAKE and not draft.parts.get("negated")
    is_ours = (draft.opening and draft.opening.is_ours) or any(
        token.is_ours and sentence.follows("thanks to", at) for at, token in enumerate(sentence.units)
    )
    return sentence.has(SET_APART) or sentence.says("respectively") or is_crossed_out or is_ours


def _is_anothers_build(sentence: Sentence, draft: Draft, start: int) -> bool:
    if not draft.about or draft.about.first not in sentence.units or draft.vouches:
        return False
    is_distributed = "vulnerability" in draft.parts and sentence.has(DISTRIBUTIONS)
    at = sentence.units.index(draft.about.first)
    is_one_of_a_kind = at > 0 and sentence.units[at - 1].article in ("a", "an") and sentence.follows("QUALITY", at)
    return is_distributed or is_one_of_a_kind or sentence.follows(BUILT_BY_ANOTHER, at)


TESTS: list[tuple[Callable[[Sentence, Draft, int], bool], str]] = [
    (is_in_passing, "The text names that release in passing, and does not vouch for it."),
    (is_since_undone, "The sentence may tell of a step that has since been undone."),
    (is_only_talked_about, "The text tells of that command or pin, and does not offer it."),
    (_is_set_apart, "The sentence sets that apart, or makes it the author's own."),
    (_is_anothers_build, "It may be a build that someone has patched, not the published release."),
    (limits.is_narrowed, "The sentence goes on to qualify it."),
    (limits.is_weakened, "An adverb may weaken it."),
    (limits.is_taken_back, "The words after it may take it back."),
    (limits.is_denial_undone, "The denial has a limit, or is itself denied."),
    (limits.is_of_another_version, "The version that the sentence names may not be the one that this is said of."),
    (may_be_a_word, "The name is also an everyday word, which may be what is meant."),
    (lead_ins.is_embedded, "The words stand inside another statement, which may only tell of them."),
    (lead_ins.is_reported, "The words stand inside another statement, which may only tell of them."),
    (lead_ins.is_under_a_label, "The words stand under a label, which may set them apart."),
    (lead_ins.has_a_preface, "The words before it may say that it is not meant as a fact."),
    (lead_ins.is_in_a_setting, "The sentence says where this holds, which may not be the published release."),
]

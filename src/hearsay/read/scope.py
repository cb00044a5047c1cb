"""How far the author stands behind each token. A cue has a direction, and its reach ends with its clause or block."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import Literal, NamedTuple

from hearsay.model.patterns import pattern
from hearsay.read.document.tokens import Token

# Under the first three nothing is claimed. The others only keep some claims from accusing.
SHOWN, HEDGED, ASKED = "shown", "hedged", "asked"
QUOTED, GONE, PAST, CONDITIONAL, DIAGNOSIS = "quoted", "gone", "past", "conditional", "diagnosis"
DENIED = "denied"
STRENGTH = (SHOWN, HEDGED, ASKED, QUOTED, GONE, PAST, DIAGNOSIS, DENIED, CONDITIONAL, "")


class Cue(NamedTuple):
    """Every reach but a phrase's runs to the next strong break, such as "but" or a semicolon.

    A clause's starts with its clause. An afterthought's takes in the clause before, if its own names nothing.
    """

    stance: str
    reach: Literal["phrase", "onward", "clause", "afterthought", "before", "sentence"]
    phrases: str


FAULT = (
    r"(?<!retries )(?<!to retry )fail(?:s|ed|ing|ure)?|(?:errors|failures)(?! are )|error(?:ed)?|"
    r"broke\w*|breaks|crash\w*|bugs?|culprit|problem|root cause|caus(?:e|es|ed|"
    r"ing)|is why|'s why|wrong|invalid|incorrect|faulty|offending|mistake|typo|(?:could|ca|was|did)(?:n't| not|nnot) "
    r"(?:\w+ ){0,2}(?:find|install|resolve)|not found|(?:does|did|wo)(?:n't| not) work|stops|tried|is red|"
    r"not to exist|never (?:been )?(?:published|released|existed)|(?:is|was|are|were|gets?) (?:rejected|refused)|"
    r"(?:was|were|been|got) (?:reverted|rolled back|undone|removed|dropped|deleted)|unavailable|unable to|refused to|"
    r"accidentally|by accident|bad(?! [a-z]+s are )|non-working|dies|chokes|blows up"
)
REMEDY = r"fix\w*|(?:re)?solv(?:e[sd]?|ing)|avoid\w*|prevent\w*|address\w*|correct(?:ed)?|handl\w+|without|no(?! such)"
IS_MENDED = pattern(rf"\b(?:{REMEDY}|if) (?:\S+ ){{0,4}}$")
CUES = [
    Cue(SHOWN, "onward", r"""wrongly|incorrectly|mistakenly|erroneously|falsely|not true that|the claim|ignore my
        |(?:i|we|you|he|she|they|it|earlier|previously|originally|initially|had|agent|bot|reviewer|comment)
        \ (?:said|claim(?:s|ed)?|wrote|stated|thought|assumed|told|suggested)
        |(?<!is\ )(?<!are\ )(?<!be\ )(?<!was\ )(?<!'s\ )used\ to|for\ (?:example|instance)|e\.g|imagine|suppose|pretend
        |hypothetical\w*|something\ like|(?:do\ not|don't|never)\ (?:run|install|use|call|pass|write)
        |(?:string|input|value|line|specifier)s?\ (?:like|such\ as)|(?:^given|input|sample(?:\ \w+)?)(?=\ [_0:])
        |(?:no|not|nothing|nobody|\w+n't)(?=(?:\ [a-z]+){1,4}\ that\ (?:_|\S+\ 0)|\ (?:say|assum|mean|claim)\w*\ )
        |scratch\ that|misleading|misconception|myth|(?:belief|assumption|idea|impression)\ that
        |(?:expected|proposal|proposed|request)\ :|claim(?:s|ed|ing)(?=\ (?:that|it|_|\S+\ 0))
        |(?:tests?|specs?)\ (?:that\ |which\ |now\ )?(?:check|assert|verif|cover|expect|simulat|ensur)\w*
        (?=\ (?:that|an?|_)\ )
        |(?:mock\w*|fake|stub\w*|dummy|fixtures?)\ (?:\S+\ ){0,2}(?:serve|return|use|list|contain|pin|report|ha)s"""),
    Cue(SHOWN, "clause", r"""bogus|hallucinat\w+|made.up|non-?existent|invented|misspel\w+|typosquat\w*|placeholder
        |as\ (?:the|an?)\ (?:unknown|fake|dummy|example|sample)
        |npm\ err|no\ matching\ (?:distribution|version)|could\ not\ find\ a\ version|traceback|etarget|e404"""),
    Cue(SHOWN, "afterthought", r"""by\ mistake|to\ no\ avail|my\ mistake
        |it\ (?:does|is|did|has)(?:n't|\ not)(?=\ [.;]|$)
        |(?<=,\ )(?:claims|says|insists)(?=\ the\ )|(?<=\(\ )(?:wrong|false|untrue)(?=\ \))
        |(?:was|is|were|'s|am)\ (?:wrong|incorrect|false|not\ true|untrue|a\ mistake|a\ typo)"""),
    Cue(HEDGED, "before", r"""(?:once|when|until|after)\ (?:\S+\ ){1,4}
        (?:ships|lands|arrives|comes\ out|(?:is|'s|are)\ (?:released|out|published|available|merged))
        |after\ (?:the|this)\ (?:next\ )?release\ ,
        |not\ yet\ (?:released|out)|as\ soon\ as|next\ (?:week|month|quarter|sprint|year)"""),
    Cue(HEDGED, "afterthought", r"""not\ (?:\w+\ )?(?:sure|certain|clear|confirmed|verified)|unsure|unclear|unverified
        |unconfirmed|(?:i|we)\ (?:don't\ |do\ not\ )?(?:think|believe|guess|suspect|doubt|hope|expect|assume|recall)
        |(?:don't|do\ not)\ know|iirc|afaik|as\ far\ as\ (?:i|we)|from\ memory|maybe|perhaps|probably
        |possibly|presumably|apparently|supposedly|allegedly|reportedly|hopefully|(?:might|may|could)\ be\ wrong
        |(?:have|has|could|can|did)(?:n't|'t|not|\ not)\ (?:yet\ )?(?:check|verif|confirm|test)\w*
        |(?:needs?|have)\ to\ (?:check|verify|confirm)"""),
    Cue(HEDGED, "clause", r"""might|(?<!in\ )(?<!since\ )may(?!\ 0)|could(?!\ not)|would|likely|seems?|appears?\ to
        |(?<!you\ )(?<!we\ )should|expected\ to|supposed\ to
        |upcoming|unreleased|forthcoming|eventually|in\ (?:the\ |a\ )?future|follow-up|is\ due
        |(?:i|we)\ will|will\ (?!happily|reach|raise|throw|return|fail|cause|not|now|run|work|install)\w+
        |scheduled\ for|plan(?:s|ned|ning)?\ (?:to|for)"""),
    Cue(HEDGED, "onward", r"""whether|assuming|provided\ that|in\ case|todo|fixme|i'll|we'll|consider
        |(?:(?:double-)?check|verify|confirm|ensure|make\ sure)\ that
        |(?:i|we)\ (?:plan|intend|want|hope|aim|are\ going)|going\ to(?!\ \S+\ 0)
        |wait(?:ing)?\ (?:for|on|until)|blocked\ (?:on|by|until)|wish(?:es|ed)?|hop(?:ed|ing)
        |(?:expect|assum)\w*\ that|(?:looks|sounds)\ like|^(?:why|how|where)\ (?:does|do|did|is)"""),
    Cue(CONDITIONAL, "before", r"if|unless|^had|(?:as|so)\ long\ as"),
    Cue(QUOTED, "onward", r"""says|said|writes|wrote|insists?|suggests|implies|believe[sd]|assumes|thinks|argues
        |(?:declares|states)\ that|as\ (?:if|though)
        |(?:according\ to|per(?=\ the))(?!\ the\ (?:changelog|release\ notes|advisory)\ ,)"""),
    Cue(GONE, "phrase", r"""remov\w+|dropp?\w*|delet\w+|revert\w*|replac\w+|unpinn?\w*|instead\ of|rather\ than
        |away\ from|rid\ of(?=\ \S+\ 0)
        |off|not(?!\ found|\ to\ exist)|exclud\w+|skip\w*|avoid(?:s|ed|ing)?|undo(?:es|ing)?|undid
        |(?:roll|back)\w*\ (?:back|out)|(?:prevents?|blocks?)(?=\ (?:the\ )?(?:bump|upgrad|updat))
        |(?:broken|bad|invalid|unknown|wrong|fake|unavailable|unpublished)\ (?:pin|version|release|requirement)s?"""),
    Cue(PAST, "onward", r"""(?:previous|earlier|last|original|first)\ (?:commit|pr|change|attempt)|supersedes
        |(?:asks?|asked|tells|wants)\ (?:me|us)\ to"""),
    Cue(PAST, "phrase", r"""previous(?:ly)?|originally|formerly|earlier|initially|(?<!has\ )(?<!have\ )had
        |(?<!plain\ )(?<!good\ )old
        |(?:was|were)\ (?:pinn|us|on)\w*|(?:you|_)\ (?:\w+ly\ )?(?:pins|pinned|specifie[sd]|lists|asks\ for)
        |asked\ for|requested"""),
    Cue(DIAGNOSIS, "sentence", FAULT.replace(" ", r"\ ")),
]  # fmt: skip
CUE = pattern(
    r"(?<!\S)(?:" + "|".join(f"({re.sub(r'(?<=[a-z]) (?=[a-z])', '.', cue.phrases)})" for cue in CUES) + r")(?!\S)",
    re.VERBOSE,
)
BREAK = pattern(
    r"(?<!\S)(?:(?P<strong>[;—–]|- (?!0)|but|so|because|although|(?<!as )though|however|while|whereas)|"
    r"which|if|unless|when|"
    r", (?=(?:and|i|we|it|this|that|as|since|\w+ing) )|and (?=(?:i|we|it|this|will|would|should|may|might|could) ))"
    r"(?:(?<= )|(?!\S))"
)
DONE = pattern(
    r"(?:^|(?<![\w'])(?:[^\w\s]|i|we|i've|we've|(?<!n't )(?<!not )have|"
    r"and|so|then|also|just|now|pr|this|change|commit) )"
    r"(?:bump|upgrad|updat|downgrad|pin|overrid|lock|mov|switch|migrat|rais|add)(?:e|es|s|ed|ned)? (?:\S+ ){0,20}?"
    r"0(?!\S| (?:to|→) (?:\S+ ){0,2}0)"
)
# A release in a stretch of words that denies something is not vouched for: "it won't build with kelp 1.2.9".
PLAIN = r"(?!(?:but|so|and|because) )[\w'.@-]+"
DENIED_STRETCH = pattern(rf"(?<!\S)(?:{PLAIN} ){{0,8}}(?:not|never|no longer|\w+n't)(?! forget)(?: {PLAIN}){{1,8}}")
# "If you hit this, run…": what is advised does not hang on a release that the condition names.
ADVICE = pattern(r"(?: [^\s0,]+){1,12} ,(?= (?:then |just )?(?:run|install) )")
PHRASE_ENDS = set("with to by for and , now in via through".split())
MOVES = set("bump upgrade update move bumping upgrading updating moving".split())  # "the bump to x" is one phrase
LOG_LINE = pattern(
    r"(?i)\W*(?:error\b(?! [a-z]+ [a-z])|err!|npm (?:err|error|warn)|warn(?:ing)?:(?= [a-z]+ing )|fatal:|e: |"
    r"\w+(?:error|exception):|\d\d:\d\d:\d\d|traceback \()"
)
# Openings with which a sentence gives a stance to the whole of the one before it.
BLAMES_THE_LAST = pattern(rf"(?i)(?:this|that|it)\b(?:(?!{REMEDY}).){{0,40}}\b(?:{FAULT})\b")
TAKES_THE_LAST_BACK = pattern(
    r"(?i)(?:oops|sorry(?! about| for)|i meant|is (?:that|this) (?:intended|right|real)|are you sure)\b|"
    r".{0,40}\b(?:no such|never (?:existed|published|released)"
    r"|(?:not|n't) (?:exist|(?:a )?real|a thing|on (?:pypi|npm)))\b"
)
RETRACTS_THE_LAST = pattern(
    r"(?i)(?:correction|edit):|actually,? no\b|just kidding|or so\b|none of (?:that|this) is true|"
    r"(?:false|nope|wrong)\W*$|no,? wait|except (?:that )?it|"
    r"(?:at least,? )?(?:that|this)(?:'s| is) what .*(?:claim|told|sa[iy])|"
    r"(?:that|this|i)(?:'s| is| was| turned out(?: to be)?) (?:\w+ly )?"
    r"(?:wrong|false|untrue|not true|mistaken|out of date)\b"
)
OF_THE_LAST = [(RETRACTS_THE_LAST, QUOTED), (TAKES_THE_LAST_BACK, PAST), (BLAMES_THE_LAST, DIAGNOSIS)]


class _Prose(NamedTuple):
    """A sentence as cues are sought in it, with "0" for a version and "_" for a name or a quoted word."""

    text: str
    starts: list[int]  # of each token

    def token_at(self, offset: int) -> int:
        return bisect_left(self.starts, offset)

    def tokens_in(self, found: re.Match[str]) -> tuple[int, int]:
        return self.token_at(found.start()), self.token_at(found.end())


def mark(tokens: list[Token], raw: str, given: str = "") -> None:
    """Sets each token's clause and stance. `given` is the stance that the next sentence gives this one."""
    forms = [_form(token) for token in tokens]
    quotes = [at for at, form in enumerate(forms) if form == '"']
    quoted = [(first, end) for first, end in zip(quotes[::2], quotes[1::2], strict=False) if end - first > 2]
    for first, end in quoted:  # a cue in another's words sets nothing
        forms[first + 1 : end] = "_" * (end - first - 1)
        _cover(tokens[first:end], QUOTED)
    prose = _Prose(" ".join(forms), [0, *accumulate(len(form) + 1 for form in forms)])
    breaks, strong = _cut_into_clauses(tokens, prose)
    for found in CUE.finditer(prose.text):
        cue, (at, past) = CUES[(found.lastindex or 1) - 1], prose.tokens_in(found)
        if cue.stance == DIAGNOSIS and IS_MENDED.search(prose.text[: found.start()][-80:]):
            continue
        first, end = _reach(cue, at, past, tokens, breaks, strong)
        _cover(tokens[first:end], cue.stance)
        if cue.stance == CONDITIONAL:
            advice = ADVICE.match(prose.text, found.end())
            _cover(tokens[at : prose.token_at(advice.end()) if advice else end], HEDGED)
    for found in DENIED_STRETCH.finditer(prose.text) if "0" in prose.text else ():
        _cover(tokens[slice(*prose.tokens_in(found))], DENIED)
    if "?" in forms[-2:]:
        _cover(tokens, ASKED)
    if whole := SHOWN if LOG_LINE.match(raw) else HEDGED if raw.startswith("[ ]") else given:
        _cover(tokens, whole)


def stance_from(opening: str) -> str:
    return next((stance for says, stance in OF_THE_LAST if says.match(opening)), "")


def _cover(tokens: list[Token], stance: str) -> None:
    for token in tokens:
        if STRENGTH.index(stance) < STRENGTH.index(token.stance):
            token.stance = stance


def _cut_into_clauses(tokens: list[Token], prose: _Prose) -> tuple[list[int], list[int]]:
    """Gives all the breaks, and the strong ones. A change that is made ends its clause."""
    strong, weak = [0, len(tokens)], [0]
    for found in BREAK.finditer(prose.text):
        (strong if found["strong"] else weak).append(prose.token_at(found.start()))
    for found in DONE.finditer(prose.text) if "0" in prose.text else ():
        first, end = prose.tokens_in(found)
        weak.append(end)
        for token in tokens[first:end]:
            token.is_done = True
    breaks = sorted({*strong, *weak})
    for at, token in enumerate(tokens):
        token.clause = bisect_right(breaks, at)
    return breaks, sorted(strong)


def _form(token: Token) -> str:
    if token.kind in ("word", "mark") and not token.in_code:
        return token.value
    if token.kind == "symbol" and token.value in ("e.g", "i.e"):
        return token.value
    is_version = token.kind in ("version", "number") or any(each.requirement.version for each in token.wanted)
    return "0" if is_version else "→" if token.kind == "arrow" else "_"


def _reach(cue: Cue, at: int, past: int, tokens: list[Token], breaks: list[int], strong: list[int]) -> tuple[int, int]:
    end, clause = strong[bisect_right(strong, at)], bisect_right(breaks, at) - 1
    first, values = breaks[clause], [token.value for token in tokens]
    opened = max((i for i in range(at) if values[i] == "(" and ")" not in values[i:at]), default=None)
    if opened is not None:  # what is said in brackets stays there, unless it is all that they say
        first, end = max(first, opened), min(end, next((i for i in range(at, end) if values[i] == ")"), end))
    if cue.reach == "phrase":
        stops = (i for i in range(past, end) if values[i] in PHRASE_ENDS and values[i - 1] not in MOVES)
        return past, min(next(stops, end), past + 7)
    if cue.reach == "clause" and cue.stance == HEDGED:
        end = next((i for i in range(past, end - 2) if _opens_a_statement(tokens[i : i + 3])), end)
    if cue.reach == "sentence":
        return 0, len(tokens)
    if cue.reach == "onward":
        return at, end
    names_nothing = all(token.kind in ("word", "mark") for token in tokens[first:end])
    if cue.reach == "before" or (cue.reach == "afterthought" and names_nothing):
        earlier = [each for each in breaks if each < first and any(t.kind != "mark" for t in tokens[each:first])]
        if cue.reach == "before" and not names_nothing and first < at - 1:
            return first, end
        previous = earlier[-1] if earlier else first
        is_plan = cue.reach == "before" and cue.stance == HEDGED
        return (first if tokens[previous].is_done and not is_plan else previous), end
    return first, end


def _opens_a_statement(tokens: list[Token]) -> bool:
    """A colon, a name and its verb: what follows stands by itself, as an order or a list would not."""
    colon, name, verb = tokens
    return colon.value == ":" and name.text[0].isupper() and verb.kind == "word" and verb.value.endswith("s")


def may_hedge(text: str) -> bool:
    """A quick look, before any token is made."""
    return bool(CUE.search(re.sub(r"[^\w\s'.-]+", " ", text.lower())) or LOG_LINE.match(text) or text[0] == "[")

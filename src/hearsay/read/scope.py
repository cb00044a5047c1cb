"""How far the author stands behind each token. A cue has a direction, and its reach ends with its clause or block."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import Literal, NamedTuple

from hearsay.model.patterns import pattern
from hearsay.read.document.blocks import Block
from hearsay.read.document.tokens import Token
from hearsay.read.vocabulary import DENIALS

# Under the first three nothing is claimed. The others only keep some claims from accusing.
SHOWN, HEDGED, ASKED = "shown", "hedged", "asked"
QUOTED, GONE, PAST, CONDITIONAL, DIAGNOSIS = "quoted", "gone", "past", "conditional", "diagnosis"
STRENGTH = (SHOWN, HEDGED, ASKED, QUOTED, GONE, PAST, DIAGNOSIS, CONDITIONAL, "")


class Cue(NamedTuple):
    """Every reach but a phrase's runs to the next strong break, such as "but" or a semicolon.

    A clause's starts with its clause. An afterthought's takes in the clause before, if its own names nothing.
    """

    stance: str
    reach: Literal["phrase", "onward", "clause", "afterthought", "before", "sentence"]
    phrases: str


FAULT = (
    r"fail(?:s|ed|ing|ures?)?|errors?|errored|broke\w*|breaks|crash\w*|bugs?|culprit|problem|root cause|caus(?:e|es|ed|"
    r"ing)|is why|'s why|wrong|invalid|incorrect|faulty|offending|mistake|typo|(?:could|ca|was|did)(?:n't| not|nnot) "
    r"(?:\w+ ){0,2}(?:find|install|resolve)|not found|(?:does|did|wo)(?:n't| not) work|stops|tried|is red"
)
REMEDY = r"fix\w*|resolv\w+|solv\w+|avoid\w*|prevent\w*|address\w*|correct(?:ed)?|handl\w+|without|no"
CUES = [
    Cue(SHOWN, "onward", r"""wrongly|incorrectly|mistakenly|erroneously|falsely|not true that|the claim|ignore my
        |(?:i|we|you|he|she|they|it|earlier|previously|originally|initially|had|agent|bot|reviewer|comment)
        \ (?:said|claim(?:s|ed)?|wrote|stated|thought|assumed|told|suggested)|claim(?:s|ed)\ (?=that|_|\S+\ 0)
        |(?<!is\ )(?<!are\ )(?<!be\ )(?<!was\ )(?<!'s\ )used\ to|for\ (?:example|instance)|e\.g|imagine|suppose|pretend
        |hypothetical\w*|something\ like|(?:do\ not|don't|never)\ (?:run|install|use|call|pass|write)"""),
    Cue(SHOWN, "clause", r"""bogus|hallucinat\w+|made.up|non-?existent|invented|misspel\w+|typosquat\w*|placeholder
        |npm\ err|no\ matching\ (?:distribution|version)|could\ not\ find\ a\ version|traceback|etarget|e404"""),
    Cue(SHOWN, "afterthought", r"""by\ mistake|my\ mistake
        |(?:was|is|were|'s|am)\ (?:wrong|incorrect|false|not\ true|untrue|a\ mistake|a\ typo)"""),
    Cue(HEDGED, "before", r"""(?:once|when|until|after)\ (?:\S+\ ){1,4}
        (?:ships|lands|arrives|comes\ out|(?:is|'s|are)\ (?:released|out|published|available|merged))
        |not\ yet\ (?:released|out)|as\ soon\ as|next\ (?:week|month|quarter|sprint|year)"""),
    Cue(HEDGED, "afterthought", r"""not\ (?:\w+\ )?(?:sure|certain|clear|confirmed|verified)|unsure|unclear|unverified
        |unconfirmed|(?:i|we)\ (?:don't\ |do\ not\ )?(?:think|believe|guess|suspect|doubt|hope|expect|assume|recall)
        |(?:don't|do\ not)\ know|iirc|afaik|as\ far\ as\ (?:i|we)|from\ memory|maybe|perhaps|probably
        |possibly|presumably|apparently|supposedly|allegedly|reportedly|hopefully|(?:might|may|could)\ be\ wrong
        |(?:have|has|could|can|did)(?:n't|'t|not|\ not)\ (?:yet\ )?(?:check|verif|confirm|test)\w*
        |(?:needs?|have)\ to\ (?:check|verify|confirm)"""),
    Cue(HEDGED, "clause", r"""might|may(?!\ 0)|could(?!\ not)|would|likely|seems?|appears?\ to
        |(?<!you\ )(?<!we\ )should|expected\ to|supposed\ to
        |upcoming|unreleased|forthcoming|eventually|in\ (?:the\ |a\ )?future|follow-up|is\ due
        |will\ (?!reach|raise|throw|return|fail|cause|not|now)\w+|scheduled\ for|plan(?:s|ned|ning)?\ (?:to|for)"""),
    Cue(HEDGED, "onward", r"""whether|assuming|provided\ that|in\ case|todo|fixme|i'll|we'll|consider
        |(?:check|verify|confirm|ensure|make\ sure)\ that|(?:i|we)\ (?:plan|intend|want|hope|aim|are\ going)|going\ to
        |wait(?:ing)?\ (?:for|on|until)|blocked\ (?:on|by|until)"""),
    Cue(CONDITIONAL, "before", r"if|unless"),
    Cue(QUOTED, "onward", r"says|said|writes|wrote|according\ to"),
    Cue(GONE, "phrase", r"""remov\w+|dropp?\w*|delet\w+|revert\w*|replac\w+|unpinn?\w*|instead\ of|rather\ than
        |away\ from|off|not|exclud\w+|skip\w*"""),
    Cue(PAST, "phrase", r"""previous(?:ly)?|originally|formerly|earlier|initially|had|old
        |(?:was|were)\ (?:pinn|us|on)\w*|(?:you|_)\ (?:\w+ly\ )?(?:pins|pinned|specifie[sd]|lists|asks\ for)"""),
    Cue(DIAGNOSIS, "sentence", FAULT.replace(" ", r"\ ")),
]  # fmt: skip
CUE = pattern(
    r"(?<!\S)(?:" + "|".join(f"({re.sub(r'(?<=[a-z]) (?=[a-z])', '.', cue.phrases)})" for cue in CUES) + r")(?!\S)",
    re.VERBOSE,
)
BREAK = pattern(
    r"(?<!\S)(?:(?P<strong>[;—–]|- (?!0)|but|so|because|although|though|however|while|whereas)|which|if|unless|when|"
    r", (?=(?:and|i|we|it|this|that|as|since|\w+ing) )|and (?=(?:i|we|it|this|will|would|should|may|might|could) ))"
    r"(?:(?<= )|(?!\S))"
)
DONE = pattern(
    r"(?:^|(?<![\w'])(?:[^\w\s]|i|we|i've|we've|have|and|so|then|also|just|now|pr|this|change|commit) )"
    r"(?:bump|upgrad|updat|downgrad|pin|overrid|lock|mov|switch|migrat|rais|add)(?:e|es|s|ed|ned)? (?:\S+ ){0,20}?"
    r"0(?!\S| (?:to|→) (?:\S+ ){0,2}0)"
)
ARTICLES = set("the a an our my your their".split())
# Words that change nothing of what a rule looks for. Patterns are written without them.
ASIDES = set(
    """" also now still already just currently officially actually finally first even yet then simply itself really
    definitely directly only fully completely any such longer long exactly explicitly successfully recently""".split()
)
LIGHT = set("be been being to by of in".split())
LOG_LINE = pattern(
    r"(?i)\W*(?:error\b(?! [a-z]+ [a-z])|err!|npm (?:err|error|warn)|warn(?:ing)?:(?= [a-z]+ing )|fatal:|e: |"
    r"\w+(?:error|exception):|\d\d:\d\d:\d\d|traceback \()"
)
SHOWING_HEADER = pattern(
    r"^\W*(?:before|old|previous(?:ly)?|wrong|bad|incorrect|broken|don't|was|errors?|logs?|output|traceback|to-?dos?|"
    r"next steps?|future\b.*|follow[- ]?ups?|roadmap|(?:open )?questions?|ideas?|template|repro\w*|steps to reproduce)"
    r"(?: (?:way|code|version|usage|output|message|behaviou?r|work|\(.*\)))?\W*$|❌"
)
# What leads in to a block of code says whether it is at fault or the way out. The last word on that counts.
ABOUT_CODE = pattern(
    rf"\b(?:(?P<offered>(?:{REMEDY})(?: (?:\S+ ){{0,3}}?(?:{FAULT}|issues?))?|instead(?! of)|use|pass|try|run|install|"
    rf"add|should|after|new|updated|now|with(?: this)?(?=:)|to(?=:)|solution)|{FAULT}|issue|raise[sd]|throws?|logs?|"
    r"output|old|instead of|previous(?:ly)?|original(?:ly)?|current(?:ly)?|existing|before|no longer|was|had|said|"
    r"you (?:wrote|have|had|are|call)|your (?:code|call|version|snippet|script|pr)|suggested|generated|"
    r"(?:change|replace|remove)d?(?: \w+){0,2}(?=:))\b"
)
SAID_TO_FAIL = pattern(
    r"(?i)\W*(?:(?:but |however, )?(?:this|that|it|which|the above|here)(?: \w+)? )?(?:fail|raise|throw|crash|error|"
    r"(?:does|did|will|wo|ca)\W?n.t (?:work|exist|accept|take)|is (?:wrong|invalid|the (?:bug|problem|cause)|why)|"
    r"gives? (?:an |this )?error|npm ERR|there(?: is|'s) no\b|the (?:bug|problem|issue|mistake) (?:here )?is|"
    r"(?:\S+ ){1,4}(?:has no|takes no|is(?: not|n't) (?:a |an |part )|does(?: not|n't) (?:exist|accept|take|have)|"
    r"was removed))"
)


def mark(tokens: list[Token], raw: str, *, is_diagnosed: bool = False) -> list[Token]:
    """Sets each token's clause, stance and denial. Returns those that patterns are matched against."""
    forms = [_form(token) for token in tokens]
    quotes = [index for index, form in enumerate(forms) if form == '"']
    quoted = [(first, end) for first, end in zip(quotes[::2], quotes[1::2], strict=False) if end - first > 2]
    for first, end in quoted:  # a cue in another's words sets nothing
        forms[first + 1 : end] = "_" * (end - first - 1)
    prose, starts = " ".join(forms), [0, *accumulate(len(form) + 1 for form in forms)]
    strong, weak = [0, len(tokens)], [0]
    for found in BREAK.finditer(prose):
        (strong if found["strong"] else weak).append(bisect_left(starts, found.start()))
    for found in DONE.finditer(prose) if "0" in prose else ():
        weak.append(end := bisect_left(starts, found.end()))
        for token in tokens[bisect_left(starts, found.start()) : end]:
            token.is_done = True
    strong, breaks = sorted(strong), sorted({*strong, *weak})
    for index, token in enumerate(tokens):
        token.clause = bisect_right(breaks, index)

    def cover(stance: str, first: int, end: int) -> None:
        for token in tokens[first:end]:
            if STRENGTH.index(stance) < STRENGTH.index(token.stance):
                token.stance = stance

    for found in CUE.finditer(prose):
        cue, at = CUES[(found.lastindex or 1) - 1], bisect_left(starts, found.start())
        is_mended = cue.stance == DIAGNOSIS and re.search(
            rf"\b(?:{REMEDY}|if) (?:\S+ ){{0,4}}$", prose[: found.start()][-80:]
        )
        if not is_mended:
            first, end = _reach(cue, at, bisect_left(starts, found.end()), tokens, breaks, strong)
            cover(cue.stance, first, end)
            if cue.stance == CONDITIONAL:
                cover(HEDGED, at, end)
    for first, end in quoted:
        cover(QUOTED, first, end)
    if "?" in forms[-2:]:
        cover(ASKED, 0, len(tokens))
    if whole := SHOWN if LOG_LINE.match(raw) else HEDGED if raw.startswith("[ ]") else DIAGNOSIS * is_diagnosed:
        cover(whole, 0, len(tokens))
    return _units(tokens)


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
        stops = (i for i in range(past, end) if values[i] in ("with", "to", "by", "for", "and", ",", "now", "in"))
        return past, min(next(stops, end), past + 7)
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


def _units(tokens: list[Token]) -> list[Token]:
    units: list[Token] = []
    article, is_denied, whole_clause = "", False, None
    for index, token in enumerate(tokens):
        word = token.value if token.kind in ("word", "mark") and not token.in_code else ""
        if (
            word in DENIALS
            and [each.value for each in tokens[index + 1 : index + 2]] != ["only"]
            and token.text != "None"
        ):
            is_denied, whole_clause = True, token.clause if word == "neither" else whole_clause
            if word not in ("lacks", "lack", "nor", "none"):
                continue
        if word in ARTICLES:
            article = word
        elif word not in ASIDES:
            if word.endswith("n't"):
                is_denied, token.value = True, {"can't": "can", "won't": "will"}.get(word, word[:-3])
            elif word == "'s" and units and units[-1].value in ("it", "that", "there", "what", "here"):
                token.value = "is"
            token.article, token.is_denied = article, is_denied or token.clause == whole_clause
            article, is_denied = "", is_denied and (word in LIGHT or word.endswith("n't"))
            units.append(token)
    return units


def may_hedge(text: str) -> bool:
    """A quick look, before any token is made."""
    return bool(CUE.search(re.sub(r"[^\w\s'.-]+", " ", text.lower())) or LOG_LINE.match(text) or text[0] == "[")


def sets_apart(header: list[Token], text: str) -> bool:
    """Whether a heading or a lead-in makes what stands under it other than the author's own assertion."""
    is_lead_in = bool(header) and header[-1].value == ":"
    return bool(SHOWING_HEADER.search(text.lower())) or (is_lead_in and header[-1].stance in (SHOWN, HEDGED))


def is_at_fault(code: Block) -> bool:
    """Whether a block of code is a log, or is shown as the thing that is wrong."""
    lead_in = re.sub(r"`[^`]*`|[*_]", "", code.preceding).lower().strip()
    last = [*ABOUT_CODE.finditer(lead_in)][-1:]
    is_log = any(LOG_LINE.match(line) for line in code.text.split("\n") if line[:1] not in " \t")
    return is_log or bool(last and not last[0]["offered"]) or bool(SAID_TO_FAIL.match(code.following.strip()))

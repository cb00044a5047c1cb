"""The packages, versions and advisory ids that a sentence mentions, and which version belongs to which name."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hearsay.model import words
from hearsay.model.claims import ADVISORY_ID, Naming
from hearsay.model.ecosystems import loose_name
from hearsay.model.patterns import pattern
from hearsay.project.requirement import Requirement, python_requirement

# "bound" is a range that is said to be affected; "gone" is a version that was removed or is set aside.
Role = Literal["plain", "old", "new", "bound", "gone"]

NUMBER = (
    r"v?\d+(?:\.(?:\d+|[xX*](?![a-z])))*(?:[-.]?(?:alpha|beta|rc|pre|post|dev|next|canary|[ab](?=\d))(?:[.-]?\d+)*|"
    r"\.(?:Final|RELEASE)|-(?:jre|android))?"
)
OPERATOR = r"(?:[<>!~=]=|~>|[<>^~≥≤])"
TOKEN = pattern(
    rf"""(?P<url>https?://[^\s`)>]+)|(?P<id>(?i:{ADVISORY_ID})(?![\w]))|(?P<arrow>-{{1,2}}>|=>|[–—]>|[→⇒➜➔➡⟶↗⬆])
    |(?P<date>\d{{4}}-\d\d(?:-\d\d)?\b)
    |(?P<version>(?:{OPERATOR}\ ?)?{NUMBER}(?:,?\ ?(?:[<!]=?|≤)\ ?{NUMBER}){{0,3}}\+?(?![\w%]|[-./:]\w|,\d{{3}}))
    |(?P<word>(?:@(?=[A-Za-z])|\.(?=NET))?\w+(?:(?:[-./']|:(?=[a-z]))\w+)*(?:\[[\w,-]+\](?=[=<>~]))?)|(?P<mark>\S)""",
    re.VERBOSE,
)
MAX_VERSIONS = 40  # in one sentence; more is data, not prose
UNITS = set(
    "x × times percent ms s sec second seconds minutes hours days weeks kb mb gb k px faster slower stars".split()
)
# What may stand between a name and its version.
BETWEEN = set(
    """version versions release releases from to at is was were are has have been be being now currently already still
    package library dependency module gem crate requirement pin constraint floor minimum up back down all also just
    updated upgraded bumped pinned downgraded moved raised set locked goes went moves npm pypi on before below
    prior than
    older earlier newer after the its latest newest stable through until stays remains ( ) : , @ = - – — " '
    |""".split()
)
CHOOSES = ("to", "with", "use", "using", "recommend", "suggest", "chose", "picked", "try")
BUMP = pattern(
    r"(?i)\b(?:bump|upgrad|updat|downgrad|pin|overrid|overrode|mov|switch|migrat|rais|lock|requir|install|forc|"
    r"add|set)\w{0,4}\b"
)
MOVED_TO = pattern(
    rf"(?i)(?:{BUMP.pattern[4:]}(?: \w+)? to|\b(?:pin|lock|requir|install|forc|add|adopt)\w{{0,4}})(?: the)? `?$"
)
UPGRADE = pattern(r"(?i)\b(?:bump|upgrad|updat|downgrad|pin|overrid|migrat|lock|requir|install)")
IN_THE_PAST = pattern(
    r"(?i)\b(?:previously|originally|formerly|earlier|initially|had|(?:was|were) (?:pinn|us|on)\w*)\b[^,;:]*$"
)
OWN_RELEASE = pattern(
    r"(?i)\b(?:our|my|prepar\w+|cut|tag(?:ged)?|publish(?:ed)?|releas(?:e|ed|ing)|announc\w+)(?: the)? `?$"
)
SET_ASIDE = pattern(
    r"(?i)\b(?:remov\w+|dropp?\w*|delet\w+|revert\w*|replac\w+|unpinn?\w*|instead of|rather than|away from|off|not)"
    r"(?: \w+){0,3} `?$"
)
BOUNDS = {
    "before": "<",
    "below": "<",
    "prior to": "<",
    "older than": "<",
    "earlier than": "<",
    "up to": "<=",
    "through": "<=",
    "after": ">",
    "newer than": ">",
}
OPEN_END = pattern(r"`?,? \(?(?:or|and) (?:(later|newer|higher|above|greater|up)|earlier|older|lower|below)\b")
PACKAGE_NOUN = r"(?:package|library|dependency|crate|gem)"
KIND_OF_PACKAGE = r"(?:npm|PyPI|[Pp]ython|pip|Node(?:\.js)?|JavaScript|JS|Rust|Ruby|NuGet)"
NAME = r"`?(?P<name>@?\w[\w./-]*\w)`?"
CALLED_A_PACKAGE = [
    pattern(rf"{NAME} (?:{KIND_OF_PACKAGE} )?{PACKAGE_NOUN}\b"),
    pattern(rf"(?:{KIND_OF_PACKAGE} {PACKAGE_NOUN}|{PACKAGE_NOUN} (?:called|named)|[Pp]ackage(?= `)) {NAME}"),
    pattern(
        rf"{NAME} (?:is |isn't |is not )?(?:available |published )?(?:on|from) (?:PyPI|npm|crates\.io|RubyGems|NuGet)\b"
    ),
]


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    in_code: bool


@dataclass(slots=True)
class Mention:
    name: str | None  # None for a version whose package the sentence leaves out
    version: str | None
    start: int
    end: int
    role: Role = "plain"
    naming: Naming = Naming.GUESS
    ecosystem: str | None = None
    extra: str | None = None
    pinned: bool = False
    private: bool = False
    tag: str | None = None
    doubt: str | None = None
    is_package: bool = True  # else a runtime, a server or something of the author's own
    inherited: bool = False

    @classmethod
    def of(cls, given: Requirement, at: int = 0) -> "Mention":
        name, version, extra = given.name, given.version, given.extra
        return cls(
            name, version, at, at, "new", given.naming, given.ecosystem, extra, given.pinned, given.private, given.tag
        )

    @property
    def key(self) -> str:
        return loose_name(self.name or "")


def tokens_of(text: str) -> list[Token]:
    tokens, in_code = [], False
    for found in TOKEN.finditer(text):
        if found[0] == "`":
            in_code = not in_code
        elif found.lastgroup == "url" and (inside := re.search(ADVISORY_ID, found[0], re.IGNORECASE)):
            tokens.append(Token("id", inside[0], *found.span(), in_code))
        else:
            tokens.append(Token(found.lastgroup or "", found[0], *found.span(), in_code))
        if len(tokens) > 2 and tokens[-1].kind == tokens[-3].kind == "id" and _are_one_advisory(*tokens[-3:]):
            tokens[-3:] = (
                [tokens[-3], tokens[-2]] if tokens[-2].text == "(" else [tokens[-3]._replace(end=tokens[-1].end)]
            )
    return tokens


def _are_one_advisory(first: Token, between: Token, second: Token) -> bool:
    return between.text in ("/", "(", "aka") and first.text[:3].upper() != second.text[:3].upper()


def may_name_package(word: str, *, in_code: bool = False) -> bool:
    lower = word.lower()
    if not re.fullmatch(r"@?[A-Za-z][\w./:-]*\w", word) or words.is_placeholder(word) or lower in words.GRAMMAR:
        return False
    if words.FILE.search(word) or re.fullmatch(ADVISORY_ID, word, re.IGNORECASE):
        return False
    if "/" in word and not (word.startswith("@") or re.match(r"[\w-]+\.[\w.-]+/", word)):
        return False
    if (
        lower in words.PRODUCTS
        or (word.isupper() and len(word) < 5)
        or words.is_noun(word)
        or (words.is_verb(word) and not in_code)
    ):
        return False
    return not re.search(r"(?i)[-_](?:version|timeout|limit|size|count|rate|threshold)$", word)


def ecosystem_by_form(name: str) -> str | None:
    if name.startswith("@"):
        return "npm"
    if re.match(r"[\w-]+\.[\w.-]+/", name):
        return "go"
    return "maven" if re.fullmatch(r"[a-z][\w-]*\.[\w.-]+:[\w.-]+", name) else None


def mentions_in(text: str, tokens: list[Token], known: Collection[str]) -> list[Mention]:
    """In the order of the text. `known` holds the packages that the text has named before."""
    versions = [index for index, token in enumerate(tokens) if token.kind == "version"][:MAX_VERSIONS]
    found = [mention for index in versions if (mention := _versioned(text, tokens, index, known))]
    named = {mention.key for mention in found}
    for mention in _bare_names(text, tokens, known):
        if mention.key not in named:
            named.add(mention.key)
            found.append(mention)
        for other in found:
            if other.key == mention.key and mention.naming == Naming.SURE:
                other.naming, other.is_package = Naming.SURE, True
    return sorted(found, key=lambda mention: (mention.start, mention.end))


def _bare_names(text: str, tokens: list[Token], known: Collection[str]) -> Iterator[Mention]:
    if re.search(r"ackage|librar|dependency|crate|gem|PyPI|npm|NuGet|Gems", text):
        for found in (found for cue in CALLED_A_PACKAGE for found in cue.finditer(text)):
            name, in_code = found["name"], "`" in found[0]
            is_client = (
                name.lower() in words.PRODUCTS and name.islower() and name not in ("python", "node", "go", "rust")
            )
            if name.lower() not in ("npm", "pypi", "pip", "js", "nuget") and (
                is_client or may_name_package(name, in_code=in_code)
            ):
                # "a parsing library" has an adjective where "the httpx library" has a name.
                is_sure = in_code or re.search(
                    KIND_OF_PACKAGE + r"|crate|\bgem\b|Gems", text[max(0, found.start() - 8) : found.end() + 8]
                )
                after_article = re.search(
                    r"(?i)\b(?:an?|any|no|this|that|our|its|their|new|same)(?: \S+)? $", text[: found.start("name")]
                )
                if in_code or not after_article or re.search(r"(?:called|named) $", text[: found.start("name")]):
                    yield Mention(name, None, *found.span("name"), naming=Naming.SURE if is_sure else Naming.GUESS)
    for index, token in enumerate(tokens):
        name = token.text.removesuffix("'s")
        if token.kind != "word":
            continue
        opens_id_list = [t.kind for t in tokens[index + 1 : index + 3]] == ["mark", "id"] and tokens[
            index + 1
        ].text in "(:"
        follows_id = index > 1 and tokens[index - 2].kind == "id" and tokens[index - 1].text in ("(", "in", ":")
        is_chosen = index > 1 and tokens[index - 1].text in CHOOSES and name.isalnum() and name.islower()
        stands_alone = (follows_id or is_chosen) and (index + 1 == len(tokens) or tokens[index + 1].kind == "mark")
        if loose_name(name) in known or (
            (opens_id_list or stands_alone) and may_name_package(name, in_code=token.in_code)
        ):
            yield Mention(name, None, token.start, token.end)


def _versioned(text: str, tokens: list[Token], index: int, known: Collection[str]) -> Mention | None:
    token = tokens[index]
    before = " ".join(
        t.text.lower() for t in tokens[max(0, index - 3) : index] if t.text.lower() not in ("version", "versions")
    )
    following = tokens[index + 1 : index + 3]
    after = following[0].text.lower() if following else ""
    if after in UNITS or after == "%" or before.endswith(("#", "$", "cvss", "cvss :", "score", "§")):
        return None
    version = re.sub(r"(?<![a-z])v(?=\d)| ", "", token.text).replace("≥", ">=").replace("≤", "<=")
    version = re.sub(r"(?<=[\dx*])(?=[<!])", ",", version)
    role = _role(before, following, text[: token.start])
    if bound := next((sign for phrase, sign in BOUNDS.items() if before.endswith(phrase)), None):
        is_move = bound == "<=" and BUMP.search(text[: token.start]) and not before.endswith("through")
        version, role = (
            (version, role)
            if is_move or not version[0].isdigit()
            else (bound + version, "bound" if bound != ">" else role)
        )
    open_end = OPEN_END.match(text, token.end)
    if version[0].isdigit() and (version.endswith("+") or open_end):
        version = ("<=" if open_end and not open_end[1] else ">=") + version.rstrip("+")
    if version.startswith("<") and role == "plain":
        role = "bound"
    mention = Mention(None, version.rstrip("+"), token.start, token.end, role)
    if owner := _owner(tokens, index):
        _name(mention, owner, token, text, known)
    is_integer = "." not in version and not token.text.startswith("v")
    if is_integer and (
        not owner or (following and following[0].kind == "word" and words.is_noun(after) and after.endswith("s"))
    ):
        return None
    if re.fullmatch(r"(?:10|127|172|192)(?:\.\d{1,3}){3}", version) and not mention.naming:
        return None
    if re.fullmatch(r"\d{4,}|(?:\d{1,3}\.){3}\d{1,3}", version) and before.endswith(("@", "at", "on", "in")):
        return None
    return mention


def _role(before: str, following: list[Token], earlier: str) -> Role:
    ahead = [token.kind if token.kind != "word" else token.text for token in following]
    if (ahead[:1] == ["arrow"] and ahead[1:] != ["id"]) or before.endswith(("from", "was", "had", "previously")):
        return "old"
    if ahead == ["to", "version"] or re.search(r"\bfrom `?[\w@/.-]+[ @]?`? ?$", earlier[-80:]):
        return "old"
    return (
        "new"
        if re.search(r"(?:\bto|(?:latest|newest)(?: \w+)? ?[(,]?|\bnow(?: \w+){0,2}|[>→⇒➜➔➡⟶↗⬆])$", before)
        else "plain"
    )


def _owner(tokens: list[Token], index: int) -> Token | None:
    """The word that a version belongs to. It may turn out not to be a package."""
    ahead = [token.text for token in tokens[index + 1 : index + 4]]
    if ahead[:1] == ["of"] and len(ahead) > 1:
        return tokens[index + (3 if ahead[1] == "the" and len(ahead) > 2 else 2)]
    at = index - 1
    while at >= max(0, index - 40):
        token = tokens[at]
        lower = token.text.lower()
        if lower == ")" and (
            opening := next((i for i in range(at, max(0, at - 9), -1) if tokens[i].text == "("), None)
        ):
            at = opening
        elif lower in ("and", "or", ",", "/") and tokens[at - 1].kind in ("version", "id") and at:
            pass
        elif lower == "," or (lower in ("version", "release") and at and BUMP.fullmatch(tokens[at - 1].text)):
            return token if lower != "," else None
        elif at > 1 and tokens[at - 1].text == "in" and (words.FILE.search(lower) or "/" in lower):
            at -= 1
        elif token.kind == "word" and lower not in BETWEEN:
            is_filler = lower in words.GRAMMAR or (
                words.is_verb(lower) and not token.in_code and not words.is_noun(lower)
            )
            return None if is_filler else token
        elif token.kind not in ("version", "arrow", "id", "word") and lower not in BETWEEN:
            return None
        at -= 1
    return None


def _name(mention: Mention, owner: Token, version: Token, text: str, known: Collection[str]) -> None:
    name = owner.text.removesuffix("'s")
    earlier, between = text[max(0, owner.start - 60) : owner.start], text[owner.end : version.start]
    pin = python_requirement(name + version.text) if between in ("", " ") and version.text[0] in "=<>~!" else None
    name = name.partition("[")[0]
    mention.name, mention.start, mention.end = name, min(owner.start, version.start), max(owner.end, version.end)
    three_parts = (mention.version or "").count(".") >= 2
    is_pin = (pin and not between) or between == "@"
    is_client = name.lower() in words.PRODUCTS and name.islower() and is_pin and name not in ("python", "node")
    is_known = loose_name(name) in known and (name.islower() or name.lower() not in words.PRODUCTS)
    mention.is_package = bool(is_known or is_client or may_name_package(name, in_code=owner.in_code))
    mention.ecosystem = ecosystem_by_form(name)
    moved = BUMP.search(text[: version.start])
    if pin and version.text.startswith(("==", "~=")):
        mention.version, mention.extra, mention.pinned = pin.version, pin.extra, pin.pinned
        mention.ecosystem = "pypi" if three_parts or moved else None
        mention.naming = Naming.SURE if three_parts and not between else Naming.LIKELY if moved else Naming.GUESS
    elif (moved and (mention.role != "plain" or is_pin or three_parts)) or (
        three_parts and (mention.role != "plain" or is_pin)
    ):
        mention.naming = Naming.LIKELY
    if not three_parts and not is_pin and ("_" in name or not UPGRADE.search(text[: version.start])):
        mention.naming = Naming.GUESS  # more likely a setting
    if mention.role == "plain" and MOVED_TO.search(earlier):
        mention.role = "new"
    is_replaced = re.match(rf"`? (?:to|with) `?{re.escape(name)}\b", text[version.end :])
    if is_replaced or (IN_THE_PAST.search(earlier) and " now " not in earlier[-25:] and not between.endswith(" to ")):
        mention.role = "old"
    if OWN_RELEASE.search(earlier):
        mention.is_package = False
    elif SET_ASIDE.search(earlier) and mention.role != "new":
        mention.role = "gone"
    if re.search(r"\b(?:via|through|transitive|from [a-z])", between):
        mention.doubt = f"The version may be that of the package which brings in {name}."

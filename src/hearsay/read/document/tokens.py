"""A sentence's tokens. Only closed forms are recognised here: versions, ids, dates, licences, commands and code."""

import html
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from msgspec import Struct

from hearsay.model import symbols, words
from hearsay.model.claims import ADVISORY_ID
from hearsay.model.patterns import pattern
from hearsay.project.requirement import PURL, Requirement, from_purl
from hearsay.read.commands import may_install, requirements_in
from hearsay.read.document.dates import DATE, iso_date
from hearsay.read.document.sentences import IMAGE, LINK, TAG

# An identifier is a bare name in code, a symbol is dotted or called, and a setting is a name with a value.
Kind = Literal[
    "word", "mark", "arrow", "url", "version", "number", "count", "advisory", "date", "license", "runtime",
    "identifier", "symbol", "setting", "literal", "command",
]  # fmt: skip

NUMBER = (
    r"v?\d+(?:\.(?:\d+|[xX*](?![a-z])))*(?:[-.]?(?:alpha|beta|rc|pre|post|dev|next|canary|[ab](?=\d))(?:[.-]?\d+)*|"
    r"-[a-z]+\.\d+|\.(?:Final|RELEASE)|-(?:jre|android))?"
)
TOKEN = pattern(
    rf"""(?P<url>https?://[^\s`)>]+)|(?P<advisory>(?i:{ADVISORY_ID})(?!\w))|(?P<arrow>-{{1,2}}>|=>|[–—]>|[→⇒➜➔➡⟶↗⬆])
    |(?P<version>(?:(?:[<>!~=]=|~>|[<>^~≥≤])\ ?)?{NUMBER}(?:,?\ ?(?:[<>!]=?|≤)\ ?{NUMBER}){{0,3}}\+?
        (?![\w%]|[-./:]\w|,\d{{3}}))
    |(?P<word>(?:(?<!\w)@(?=[A-Za-z])|\.(?=NET))?\w+(?:(?:[-./]|'(?!s\b)|:(?=[a-z])|,(?=\d{{3}}))\w+)*
        (?:\[[\w,-]+\](?=[=<>~]))?(?:\(\))?|'s\b)
    |(?P<mark>\S)""",
    re.VERBOSE,
)
CODE = pattern(r"(`{1,3})(?P<code>[^`].{0,20000}?)\1(?!`)|<code>(?P<tagged>.{1,600}?)</code>", re.DOTALL)
UNDERLINED = pattern(r"(?<![\w.])(?:_(?=[A-Za-z])|__(?=[A-Z]))[^_]{1,300}__?(?!\w)")
MARKUP = pattern(rf"{IMAGE.pattern}|{TAG.pattern}|\*{{2,3}}|(?<![\d][.])\*|\\(?=[^\w\s])|^\[[xX]\]|&#?\w{{2,6}};")
PATH = r"(?:node:)?[A-Za-z_$][\w$]*(?:(?:\(\))?[.#][A-Za-z_$][\w$]*){0,8}"
SYMBOL = pattern(rf"(?:new |await |@(?!\w+/)|\.)?({PATH})(\(.*\))?")
SETTING = pattern(r"([A-Za-z_]\w*)\s*(?:=(?!=)|:(?!:))\s*(.*)")
NOT_CODE = pattern(r"(?i)\.(?:js|com|org|io|net|dev|ai|g|e|rs|go|rb)$")
# A search is several times quicker where each branch starts with a plain character.
MAY_BE_LICENSE = pattern(
    r"Licen|licen|LICEN|MIT|BSD|GPL|Apache|ISC|MPL|EPL|PSF|CC.?[0B]|B[SU]+L|SSPL|Zlib|zlib|ublic [Dd]omain"
)
DATES = pattern(rf"(?<![\w.#/-]){DATE}")
RUNTIMES = dict.fromkeys(("python", "cpython", "stdlib"), symbols.PYTHON)
RUNTIMES |= dict.fromkeys(("node", "node.js", "nodejs"), symbols.NODE)
RUNTIMES |= dict.fromkeys(("javascript", "ecmascript", "js"), symbols.JAVASCRIPT)
UNITS = set("x × times % percent ms s sec seconds minutes hours days weeks kb mb gb k px faster slower stars".split())
BOUND = pattern(
    r"\b(?:(?P<lt>before|below|prior to|(?:older|earlier|lower|less) than)|(?P<le>up to(?: and including)?|through)|"
    r"(?P<gt>after|above|(?:newer|later) than)|(?P<ge>at least))(?: versions?)?$"
)
MOVES_UP = pattern(r"\b(?:bump|upgrad|updat|mov|rais|br[io]|t[ao]+k|pu[lst]|went|(?:i|we)(?:'ve)? \w+ed \S+ up to$)")
OURS = ("our", "my")
SIGNS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
LATER, EARLIER = "later newer higher above greater up".split(), "earlier older lower below".split()


class Wanted(NamedTuple):
    requirement: Requirement
    start: int
    end: int


class Token(Struct, eq=False):
    kind: Kind
    text: str
    start: int
    end: int
    value: str  # a word in lower case, or an entity in its plain form
    in_code: bool = False
    href: str = ""
    wanted: tuple[Wanted, ...] = ()  # by a command, or a piece of a manifest
    # Set by the scope.
    clause: int = 0
    stance: str = ""
    is_denied: bool = False
    is_done: bool = False  # part of a change that the author says is made
    article: str = ""
    is_name: bool = False  # of a package, though patterns know the word

    @property
    def is_ours(self) -> bool:
        return self.article in OURS


def tokens_of(raw: str, offset: int) -> list[Token]:
    text, links = _without_markup(raw)
    tokens: list[Token] = []
    done = 0
    for start, end, own in sorted(_closed_forms(raw, text), key=lambda each: (each[0], -each[1])):
        if start >= done:
            tokens += [*_plain(text, done, start), *own]
            done = end
    tokens = _joined([*tokens, *_plain(text, done, len(text))])
    for token in tokens:
        if links:
            token.href = next((url for start, end, url in links if start <= token.start < end), "")
        token.start, token.end = token.start + offset, token.end + offset
        if token.wanted:
            token.wanted = tuple(Wanted(each, start + offset, end + offset) for each, start, end in token.wanted)
    return tokens


def _without_markup(raw: str) -> tuple[str, list[tuple[int, int, str]]]:
    """As long as the raw text, with its code blanked too."""
    links = []

    def label(found: re.Match[str]) -> str:
        links.append((*found.span(1), found[2]))
        return f" {found[1]}".ljust(len(found[0]))

    def blank(found: re.Match[str]) -> str:
        return (html.unescape(found[0])[:1] if found[0][0] == "&" else "").rjust(len(found[0]))

    text = CODE.sub(blank, raw) if "`" in raw or "<code>" in raw else raw
    text = MARKUP.sub(blank, UNDERLINED.sub(lambda found: found[0].replace("_", " "), text.replace("\n", " ")))
    return LINK.sub(label, text) if "](" in text else text, links


def _closed_forms(raw: str, text: str) -> Iterator[tuple[int, int, list[Token]]]:
    def one(kind: Kind, start: int, end: int, value: str) -> tuple[int, int, list[Token]]:
        return start, end, [Token(kind, text[start:end], start, end, value)]

    for found in CODE.finditer(raw) if "`" in raw or "<code>" in raw else ():
        yield *found.span(), _code(raw, *found.span("code" if found["code"] else "tagged"))
    for command in commands_in(text, 0, len(text), is_code=False):
        yield command.start, command.end, [command]
    if MAY_BE_LICENSE.search(text):
        from hearsay.model.licenses import licenses_in

        named = (found for _, found in licenses_in(text) if not found[0].islower() or "licen" in text)
        yield from (one("license", *found.span(), found[0]) for found in named if text[found.end() :][:1] != "/")
    if "19" in text or "20" in text:
        yield from (one("date", *found.span(), iso_date(found[0])) for found in DATES.finditer(text))


def commands_in(text: str, start: int, end: int, *, is_code: bool) -> Iterator[Token]:
    part = text[start:end]
    found: dict[int, list[Requirement]] = {}
    for at, requirement in requirements_in(part, is_code=is_code) if may_install(part) else ():
        found.setdefault(start + at, []).append(requirement)
    for url in PURL.finditer(part) if "pkg:" in part else ():
        if requirement_of_url := from_purl(url[0]):
            found[start + url.start()] = [requirement_of_url]
    if is_code and not found and ('":' in part or part.startswith("uses:")):
        from hearsay.project.manifest_lines import parser_for_fragment, requirements_by_line

        parser = parser_for_fragment([part], "", text)
        found = {start: requirements_by_line(parser, [part]).get(0, []) if parser else []}
    return (command_token(text, at, end, own) for at, own in found.items() if own)


def command_token(text: str, start: int, end: int, requirements: list[Requirement]) -> Token:
    wanted, at = [], start
    for each in requirements:
        words_of_it = rf"(?<![\w-]){re.escape(each.name)}(?![\w-])(?:\"?:? ?\"?[\[@=<>~^!\d][^\s\"'`]*(?<![.,;)]))?"
        place = re.compile(words_of_it).search(text, at, end)
        wanted.append(Wanted(each, *(place.span() if place else (start, end))))
        at = place.end() if place else at
    last = max(each.end for each in wanted)
    return Token("command", text[start:last], start, last, "", wanted=tuple(wanted))


def _code(raw: str, start: int, end: int) -> list[Token]:
    content = raw[start:end].strip()
    tokens = list(commands_in(raw.replace("\n", " "), start, end, is_code=True))
    inner = [] if tokens or len(content) > 200 else list(_plain(raw, start, end))
    kinds = "".join(token.text if token.kind == "mark" else token.kind[0] for token in inner)
    is_release = re.fullmatch(r"(?:[wisr]@?)?[vn](?:[a,]?[vn])*|a", kinds)
    is_name = kinds == "w" and re.search(r"[-/]", content) and not words.FILE.search(content)
    if is_release or is_name:
        tokens = inner
    elif not tokens:
        symbol, setting = SYMBOL.fullmatch(content), SETTING.fullmatch(content)
        kind: Kind = "setting" if setting else "literal"
        value = setting[1] if setting else content
        if symbol and not (words.FILE.search(content) and not re.search(r"[A-Z(]", content[1:])):
            value = symbol[1].replace("#", ".")
            kind = "symbol" if "." in value or symbol[2] or content[0] == "@" else "identifier"
        tokens = [Token(kind, content, start, end, value)]
    for token in tokens:
        token.in_code = True
    return tokens


def _plain(text: str, start: int, end: int) -> Iterator[Token]:
    for found in TOKEN.finditer(text, start, end):
        written, kind = found[0], cast(Kind, found.lastgroup)
        value = written.lower()
        if kind == "word":
            kind, value = _word(written, text)
        elif kind == "version":
            kind, value = "number" if written.isdigit() else kind, _plain_version(written)
        elif kind in ("url", "advisory"):
            inside = re.search(ADVISORY_ID, written, re.IGNORECASE)
            kind, value = ("advisory", inside[0]) if inside else (kind, written)
        yield Token(kind, written, *found.span(), value)


def _word(written: str, sentence: str) -> tuple[Kind, str]:
    lower = written.lower()
    if lower in RUNTIMES:
        return "runtime", RUNTIMES[lower]
    if written.isalpha():
        is_a_module = written in symbols.PYTHON_MODULES and "Python" in sentence and not words.is_english(written)
        return "identifier" if is_a_module else "word", lower
    if words.FILE.search(written):
        return "literal", lower
    if re.fullmatch(r"\d[\d,]*", written):
        return "count", lower
    if (symbol := SYMBOL.fullmatch(written)) and not NOT_CODE.search(written) and re.search(r"[._(]", written):
        return "symbol" if re.search(r"[.(]", written) else "identifier", symbol[1]
    return "word", lower


def _plain_version(written: str) -> str:
    """ "v1.2+" is ">=1.2", and "≥1 <2" is ">=1,<2"."""
    value = re.sub(r"(?<![a-z])v(?=\d)| ", "", written).replace("≥", ">=").replace("≤", "<=")
    value = re.sub(r"(?<=[\dx*])(?=[<>!])", ",", value)
    return (">=" if value[0].isdigit() and value[-1] == "+" else "") + value.rstrip("+")


def _joined(tokens: list[Token]) -> list[Token]:
    """A bound joins its version, and an alias its id. A number that counts something is no version."""
    kept: list[Token] = []
    passed = 0
    for index, token in enumerate(tokens):
        if index < passed:
            continue
        if token.kind in ("version", "number"):
            ahead = [each.value for each in tokens[index + 1 : index + 5]] + [""] * 4
            if _counts(token, kept[-1].value if kept else "", ahead):
                token.kind = "count"
            elif token.value[0].isdigit():
                passed = index + 1 + _bounded(token, kept, ahead)
        elif _is_an_alias(token, kept):
            if kept[-1].value != "(":
                kept.pop()
            continue
        kept.append(token)
    return kept


def _counts(number: Token, before: str, ahead: list[str]) -> bool:
    has_a_unit = ahead[0] in UNITS or (ahead[0] in ("to", "→", "->") and ahead[2] in UNITS)
    is_an_address = re.fullmatch(r"(?:10|127|172|192)(?:\.\d{1,3}){3}", number.value)
    return has_a_unit or bool(is_an_address) or before in ("#", "$", "§", "section")


def _is_an_alias(token: Token, before: list[Token]) -> bool:
    """As the second id is in "CVE-… (GHSA-…)"."""
    if token.kind != "advisory" or len(before) < 2 or before[-2].kind != "advisory":
        return False
    return before[-1].value in ("/", "(", "aka") and before[-2].value[:3].upper() != token.value[:3].upper()


def _bounded(version: Token, before: list[Token], ahead: list[str]) -> int:
    """Takes the words of a bound into the version. Returns how many of the tokens ahead it took."""
    said = " ".join(each.value for each in before[-12:])
    bound = BOUND.search(said)
    if bound and not (bound["le"] and MOVES_UP.search(said)):
        length = len(bound[0].split())
        version.start, version.value = before[-length].start, SIGNS[bound.lastgroup or ""] + version.value
        del before[-length:]
        return 0
    if ahead[0] in ("onward", "onwards"):
        version.value = ">=" + version.value
        return 1
    skip = ahead[0] in (",", "(")
    if ahead[skip] in ("or", "and") and ahead[skip + 1] in (*LATER, *EARLIER):
        version.value = (">=" if ahead[skip + 1] in LATER else "<=") + version.value
        return skip + 2 + (ahead[0] == "(" and ahead[3] == ")")
    return 0

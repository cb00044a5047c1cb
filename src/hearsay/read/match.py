"""Rules as data, and the matching of their patterns against tokens.

A pattern is a sequence of these, with `(a|b)`, `?`, `*`, `+`, `^`, `$`, `(?=…)` and `(?!…)` as in `re`:

    fix       a word, in any inflection (write `fixed` for that form alone)
    ','       a mark
    <date>    a token of that kind
    NOUN      a phrase from the vocabulary
    {name:PHRASE} or {phrase}     a slot
    ANY       any token
    ...       a gap of a few tokens, none of them a STOP

`{subject}` or `{either}` at the start, and `{object}` at the end, match nothing: they say on which side the subject is.
Each token becomes one character, and so each pattern a small regular expression.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Literal, get_args
from zlib import crc32

from msgspec import Struct

from hearsay.model.claims import ClaimType
from hearsay.model.patterns import pattern
from hearsay.read.document.tokens import MAY_BE_LICENSE, RUNTIMES, Kind, Token
from hearsay.read.vocabulary import DENIALS, IRREGULAR, PHRASES, WORDINGS

Needs = list[frozenset[str]]  # a sentence must hold a word of each set

PIECE = pattern(r"\{[\w:]+\}|<\w+>|'s\b|'.'|\.\.\.|\(\?[=!]|[()|?*+^$]|\w[\w./-]*(?:'ve)?")
# What a quick look at the raw text must find, for a token of that kind to be there.
SIGNS = {"version": "0", "number": "0", "date": "0", "count": "0", "advisory": "0", "symbol": "`", "identifier": "`"}
SIGNS |= {"setting": "`", "license": "©", "runtime": " ".join(RUNTIMES)}
LOOKS = {
    "0": pattern(r"\d(?:(?<![\w#].)|(?<=v.))"),
    "`": pattern(r"`|_|\((?<=\w.)|<code>|\.(?<=\w.)\w|Python"),
    "©": MAY_BE_LICENSE,
}
POSSESSIVE = "'s"
WORD = pattern("[a-z]+")
# Beyond the hashes. Sets of characters this high compile quickest, since no table is made for them.
FIRST_WORD = 0xFF000
CODES = {f"<{kind}>": chr(ord("a") + index) for index, kind in enumerate(get_args(Kind))}


class Rule(Struct, frozen=True, eq=False):
    """`reads` gives a statement that each text must yield, and `skips` texts that must yield none by this rule."""

    id: str
    match: str = ""
    gives: ClaimType | None = None
    row: str = ""  # in place of a pattern: the columns that a table's row must have
    # With these, the pattern finds only the thing that gives a claim its kind, and link/together.py the rest.
    words: str = ""  # all that a plain statement may have beside that thing and its subject
    states: str = ""  # what it must hold
    ends: str = "END|since|as (i|we|it)|while"  # what may follow it
    can_be_narrowed: bool = False  # by words that follow, as any denial can: "…on Windows"
    # A denial in the matched words denies the claim. It may instead affirm it, be required, or rule the match out.
    denial: Literal["denies", "affirms", "required", "required to affirm", "skips"] = "denies"
    needs: Literal["", "version", "evidence"] = ""  # of its subject
    of_packages: bool = False  # only packages are spoken of so, which is evidence for the name
    only_with: str = ""  # a pattern that its sentence must hold too
    unless: str = ""  # a pattern that rules the match out, anywhere in its sentence
    doubt: str = ""  # why it must not accuse
    doubt_if: str = ""  # a pattern for when that is so, if not always
    reads: Mapping[str, str] = {}
    skips: Sequence[str] = ()

    @property
    def takes_an_object(self) -> bool:
        return self.match.endswith("{object}")


class Frame(Struct):
    rule: Rule
    first: int  # indexes of units
    end: int
    tokens: list[Token]
    slots: dict[str, list[Token]]
    is_candidate: bool = False  # its things stand together in words that are not listed

    @property
    def is_denied(self) -> bool:
        return any(token.is_denied for token in self.tokens)

    def slot(self, name: str) -> Token | None:
        return next(iter(self.slots.get(name, ())), None)


@cache
def _forms(word: str) -> set[str]:
    if word in IRREGULAR or not word.isalpha() or len(word) < 3:
        return {word, *IRREGULAR.get(word, "").split()}
    stem = word.removesuffix("e")
    is_ies = word[-1] == "y" and word[-2] not in "aeo"
    plural = f"{word[:-1]}ies" if is_ies else f"{word}es" if word[-1] in "sxh" else f"{word}s"
    return {word, plural, f"{stem}ed", f"{stem}ing", f"{word}{word[-1]}ed", f"{word}{word[-1]}ing"}


def _code(form: str) -> str:
    """The words of rules have characters of their own. Any other has one by its hash, so that links can look for it."""
    if form in CODES:
        return CODES[form]
    first, room = (0x20000, 0xD0000) if form[1:] or form.isalnum() else (0x10000, 0xFFFF)
    return chr(first + crc32(form.encode()) % room)


@cache
def parsed(source: str) -> tuple[str, Needs]:
    return _choice(PIECE.findall(source)[::-1])


def _choice(pieces: list[str]) -> tuple[str, Needs]:
    """Takes pieces off the end of the list, up to the bracket that closes the choice."""
    options: list[tuple[str, Needs]] = [("", [])]
    while pieces and (piece := pieces.pop()) != ")":
        if piece == "|":
            options.append(("", []))
            continue
        source, needs = _item(piece, pieces)
        if pieces and pieces[-1] in "?*+":
            source, needs = _grouped(source) + pieces[-1], needs if pieces[-1] == "+" else []
            pieces.pop()
        options[-1] = options[-1][0] + source, options[-1][1] + needs
    if len(options) == 1:
        return options[0]
    # Whichever option matches, one of the rarest words is there, and one of the next rarest.
    ranked = [sorted(needs, key=_commonness) for _, needs in options]
    either = [frozenset().union(*(own[min(n, len(own) - 1)] for own in ranked)) for n in range(3) if all(ranked)]
    return "|".join(_with_sets_joined(source for source, _ in options)), either


def _with_sets_joined(options: Iterable[str]) -> Iterator[str]:
    """Compiling takes time for each set and group, and a short run compiles many patterns."""
    for are_sets, run in groupby(options, _is_a_set):
        own = list(run)
        yield "".join(own).replace("][", "") if are_sets else "|".join(own)


def _is_a_set(source: str) -> bool:
    return source.startswith("[") and source.find("]") == len(source) - 1


def _grouped(source: str) -> str:
    return source if _is_a_set(source) else f"(?:{source})"


@cache
def _commonness(forms: frozenset[str]) -> int:
    return -min(map(len, forms)) - 9 * ("©" in forms)  # short words are the frequent ones


def _item(piece: str, pieces: list[str]) -> tuple[str, Needs]:
    if piece[0] == "(":
        source, needs = _choice(pieces)
        return (_grouped(source), needs) if piece == "(" else (f"{piece}{source})", [])
    if piece in ("{subject}", "{object}", "{either}", "^", "$"):
        return piece if len(piece) == 1 else "", []
    if piece == "ANY":
        return ".", []
    if piece == "...":
        return f"(?:(?!{parsed('STOP')[0]}).){{0,12}}?", []
    if piece[0] == "{":
        name, _, phrase = piece[1:-1].partition(":")
        source, needs = parsed((phrase or name).upper())
        return f"(?P<{name}__>{source})", needs
    if piece.isupper():
        source, needs = parsed(PHRASES.get(piece) or WORDINGS[piece])
        return _grouped(source), needs
    if piece == "<word>":
        return f"[{CODES[piece]}\U00020000-\U000effff]", []
    if piece[0] == "<":
        return f"[{CODES[piece]}]", [frozenset(SIGNS[piece[1:-1]].split())] if piece[1:-1] in SIGNS else []
    if piece[0] == "'":
        return f"[{_code(piece if piece == POSSESSIVE else piece[1])}]", []
    return _word(piece)


@cache
def _word(word: str) -> tuple[str, Needs]:
    codes = sorted(map(_code, _forms(word)))
    is_a_range = ord(codes[-1]) - ord(codes[0]) == len(codes) - 1 > 1
    source = f"[{codes[0]}-{codes[-1]}]" if is_a_range else f"[{''.join(codes)}]"
    return source, [frozenset(form.partition("-")[0] for form in _forms(word))]


@cache
def _compiled(source: str) -> re.Pattern[str]:
    numbers = iter(range(1000))  # a slot may stand in several branches
    return re.compile(re.sub("__>", lambda _: f"__{next(numbers)}>", parsed(source)[0]))


def is_known(token: Token) -> bool:
    """Whether patterns know it as a word, so that it fills no slot for a name."""
    return _is_plain(token) and token.value in CODES


def _is_plain(token: Token) -> bool:
    return token.kind == "mark" or (token.kind == "word" and not token.in_code and not token.is_name)


def encoded(units: Iterable[Token]) -> str:
    return "".join(_code(unit.value) if _is_plain(unit) else CODES[f"<{unit.kind}>"] for unit in units)


def search(source: str, code: str, first: int = 0, end: int | None = None) -> re.Match[str] | None:
    return _compiled(source).search(code, first, len(code) if end is None else end)


def match(source: str, code: str, first: int, end: int | None = None) -> re.Match[str] | None:
    return _compiled(source).match(code, first, len(code) if end is None else end)


def run_end(sources: Sequence[str], code: str, at: int, until: str = "") -> int:
    """Where the run of phrases that match any of the patterns ends. Apart, each is compiled only once."""
    while not (until and match(until, code, at)):
        ends = (found.end() for source in sources if (found := match(source, code, at)))
        if not (end := next((each for each in ends if each > at), None)):
            break
        at = end
    return at


def is_all(sources: Sequence[str], code: str) -> bool:
    """Whether it is nothing but a run of such phrases."""
    return run_end(sources, code, 0) == len(code)


def frames(rule: Rule, units: list[Token], code: str) -> Iterator[Frame]:
    for found in _compiled(rule.match).finditer(code):
        slots = {
            name.partition("__")[0]: units[slice(*found.span(name))] for name, own in found.groupdict().items() if own
        }
        yield Frame(rule, *found.span(), units[slice(*found.span())], slots)


class Index:
    """The rules that a sentence could match, told from its words without making tokens of it."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._bits: dict[str, int] = {}
        self._needs: dict[Rule, int] = {}
        self._woken: dict[int, tuple[Rule, ...]] = {}
        bit_of: dict[frozenset[str], int] = {}
        for piece in dict.fromkeys(PIECE.findall(" ".join([*PHRASES.values(), *(rule.match for rule in rules)]))):
            marks = [piece if piece == POSSESSIVE else piece[1]] if piece[0] == "'" else []
            for form in _forms(piece) if piece[0].islower() else marks:
                CODES.setdefault(form, chr(FIRST_WORD + len(CODES)))
        for rule in rules:
            needs = [
                *parsed(f"({rule.match}) ({rule.only_with})")[1],
                *([frozenset(DENIALS)] if rule.denial.startswith("required") else []),
            ]
            self._needs[rule] = sum({bit_of.setdefault(forms, 1 << len(bit_of)) for forms in needs})
        for forms, bit in bit_of.items():
            for form in forms:
                self._bits[form] = self._bits.get(form, 0) | bit

    def rules_for(self, raw: str) -> tuple[Rule, ...]:
        present = 0
        for word in self._bits.keys() & WORD.findall(raw.lower().replace("n't", " not").replace("'s", " is")):
            present |= self._bits[word]
        for sign, look in LOOKS.items():
            present |= self._bits[sign] if look.search(raw) else 0
        if present not in self._woken and len(self._woken) < 10_000:
            self._woken[present] = self._rules_with(present)
        return self._woken[present] if present in self._woken else self._rules_with(present)

    def _rules_with(self, present: int) -> tuple[Rule, ...]:
        return tuple(rule for rule, needs in self._needs.items() if needs & present == needs)

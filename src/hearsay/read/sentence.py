"""A sentence, a row or a line of code, with its place in the text and what the stages have found in it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from hearsay.model.claims import ClaimType, Fields, Span
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.project.requirement import Requirement
from hearsay.read import match, scope
from hearsay.read.document.blocks import Block
from hearsay.read.document.sentences import plain
from hearsay.read.document.tokens import Token, tokens_of
from hearsay.read.match import Rule
from hearsay.read.names import Evidence, Lexicon, Name
from hearsay.read.units import units_of

# A "bound" is a range that is said to be affected.
Role = Literal["plain", "old", "new", "bound"]
Verb = Literal["", "moves", "upgrades"]
ADVISORIES = ("cve-", "ghsa-", "pysec-", "rustsec-", "go-2", "mal-2")
T = TypeVar("T")
NEAREST = 8  # sentences to look back for a subject
FURTHEST = 16  # units to look back in a sentence
SAYS_NOTHING = "'('|')'|it|its|this|that|(note|remember|mind) that?|^ (plus|and|fyi|btw|yes|for record)? ','?"
UNKNOWN_WORDING = "The text has these side by side, in words that may mean something else."


class Mention(Struct, eq=False):
    """A name, with its version if it has one. It may turn out to be no package."""

    name: Name
    version: str | None
    first: Token
    last: Token
    rule: str = ""
    role: Role = "plain"
    verb: Verb = ""
    is_pair: bool = False  # one side of "from … to …"
    is_inherited: bool = False  # the name stands elsewhere
    doubt: str = ""
    requirement: Requirement | None = None
    place: tuple[int, int] | None = None  # inside a command

    @property
    def key(self) -> str:
        return self.name.key

    @property
    def is_full(self) -> bool:
        """Whether its version has three parts, which few numbers but versions have."""
        return (self.version or "").count(".") > 1

    @property
    def is_in_use(self) -> bool:
        """Not the old side of a move, nor one that is set aside, nor a runtime."""
        return self.role != "old" and self.last.stance != scope.GONE and self.first.kind != "runtime"

    def is_named_by(self, token: Token) -> bool:
        return token in (self.first, self.last) or token.text == self.name.text


class Draft(Struct):
    """A claim as a rule and the links make it, before it is admitted."""

    rule: Rule
    kind: ClaimType
    tokens: list[Token]  # its own words
    about: Mention | None = None
    parts: dict[str, Any] = {}
    doubt: str = ""
    others: list[Mention] = []  # what else it may be, or is also, about
    statement: str = ""
    is_guess: bool = False  # nothing but its form shows that the subject is from outside
    by_the_way: bool = False
    is_presumed: bool = False  # the author uses it, and so takes it to exist
    place: tuple[int, int] | None = None
    subject: Token | None = None  # the first word of its subject, where that is not `about`
    opening: Token | None = None  # the first word that its rule matched
    end: int | None = None  # the unit after its statement, where what follows may narrow that

    @property
    def is_candidate(self) -> bool:
        return self.doubt == UNKNOWN_WORDING

    @property
    def is_doubted(self) -> bool:
        return bool(self.doubt or (self.about and self.about.doubt))

    @property
    def vouches(self) -> bool:
        """It says only that the thing is there, which to name it does too."""
        return (self.kind in ("package_exists", "version_exists") or self.is_presumed) and not self.parts.get("negated")

    def with_parts(self, **parts: Any) -> "Draft":
        return replace(self, parts=self.parts | parts)

    def as_candidate(self) -> "Draft":
        """Only things that stand together suggest it, so it is reported as a flag or not at all."""
        return replace(self, doubt=UNKNOWN_WORDING, by_the_way=True)


class Story(Struct, dict=True):
    """What the text as a whole says."""

    text: str
    span: Callable[[int, int], Span]  # from offsets in `text` to the input's own
    lexicon: Lexicon
    ecosystem: str | None = None
    sentences: list["Sentence"] = []
    releases: dict[str, dict[str, Mention]] = {}  # by name and version
    _worked_out: dict[object, Any] = {}

    def once(self, work_out: Callable[["Story"], T]) -> T:
        if work_out not in self._worked_out:
            self._worked_out[work_out] = work_out(self)
        return cast(T, self._worked_out[work_out])

    @cached_property
    def hints(self) -> tuple[str, ...]:
        """The ecosystems that its words hint at."""
        lower = self.lower
        present = ((name, cue) for name, each in ECOSYSTEMS.items() for cue in each.cues.split() if cue in lower)
        return tuple({name: None for name, cue in present if re.search(rf"(?<![a-z]){re.escape(cue)}(?!\w)", lower)})

    @cached_property
    def lower(self) -> str:
        return self.text.lower()

    def has(self, signs: tuple[str, ...]) -> bool:
        if signs not in self._worked_out:
            self._worked_out[signs] = any(sign in self.lower for sign in signs)
        return bool(self._worked_out[signs])

    @cached_property
    def bumps(self) -> list[Mention]:
        return [each for own in self.releases.values() for each in own.values() if each.role == "new"]

    def fields_of(self, about: Mention, **parts: Any) -> Fields:
        own: dict[str, Any] = {"package": about.name.text, "version": about.version}
        own["ecosystem"] = about.name.ecosystem or self.ecosystem
        return Fields(**own | parts)


class Sentence(Struct, eq=False, dict=True):
    """Most sentences wake no rule, so even their tokens are made only when asked for."""

    story: Story
    block: Block
    start: int
    raw: str
    parent: "Sentence | None"
    previous: "Sentence | None"
    given: list[Token] | None = None  # its tokens, where they are not prose
    following: "Sentence | None" = None
    cells: dict[str, list[Token]] = {}  # of a row, by the column's role
    odd_columns: frozenset[str] = frozenset()  # the roles whose headers have more words, which may change their sense
    rules: tuple[Rule, ...] = ()
    releases: list[Mention] = []
    called: dict[Token, Evidence] = {}  # the names that it calls packages
    names: list[Mention] | None = None  # those without a version, once they are asked for

    @cached_property
    def text(self) -> str:
        return plain(self.raw)

    @cached_property
    def tokens(self) -> list[Token]:
        return tokens_of(self.raw, self.start) if self.given is None else self.given

    @cached_property
    def units(self) -> list[Token]:
        scope.mark(self.tokens, self.raw, self._stance_from_the_next())
        units = units_of(self.tokens)
        for at, token in enumerate(units):
            token.is_name = token.kind == "word" and match.is_known(token) and self._is_name(units, at)
        return units

    @cached_property
    def code(self) -> str:
        return match.encoded(self.units)

    def _stance_from_the_next(self) -> str:
        """The next sentence of its block may blame it, or take it back."""
        after = self.following
        return scope.stance_from(plain(after.raw[:100])) if after and after.block is self.block else ""

    def _is_name(self, units: list[Token], at: int) -> bool:
        """Whether a word that patterns know, such as `resolve`, names a package here."""
        token, before = units[at], units[max(0, at - 1) : at]
        ahead = [each.kind for each in units[at + 1 : at + 3] if each.value not in ("from", "to")][:1]
        if token.article or (ahead != ["version"] and not any(e.value in ("package", "library") for e in before)):
            return False
        if not token.text.islower():
            return token.text == "Go"
        is_noun = match.match("NOUN|PRONOUN|QUALITY|UPGRADE|AUX|to|from|in|on|of|and", match.encoded([token]), 0)
        if is_noun and not token.value.endswith("ing"):
            return False
        is_placed = token.value.endswith("ing") or match.match("UPGRADE", match.encoded(before), 0)
        evidence = self.story.lexicon.name(token.text).evidence
        return any(is_placed or (each.pin and each.pin.is_direct and ahead == ["version"]) for each in evidence)

    @cached_property
    def span(self) -> Span:
        return self.story.span(self.start, self.start + len(self.raw))

    def has(self, source: str, first: int = 0, end: int | None = None) -> bool:
        return bool(match.search(source, self.code, first, end))

    def goes_on(self, source: str, at: int) -> int | None:
        """Where the pattern ends, if the units from there on match it."""
        found = match.match(source, self.code, at)
        return found.end() if found else None

    def places_of(self, mention: Mention) -> list[int]:
        """The units that name it."""
        return [at for at, token in enumerate(self.units) if mention.is_named_by(token)]

    def end_of(self, tokens: Sequence[Token | None], default: int) -> int:
        """The unit after the last of them."""
        return max((at + 1 for at, token in enumerate(self.units) if token in tokens), default=default)

    def releases_of(self, draft: Draft) -> list[Mention]:
        """Those that it names itself, with the version that the draft is about."""
        version = draft.parts.get("version", draft.about and draft.about.version)
        return [each for each in self.releases if each.version == version and each.first in self.units]

    def pointing_at(self, words: str, at: int) -> tuple[list[Token], tuple[int, int]]:
        """The first token and the place of words at that offset of `raw`. At -1, those of the whole sentence."""
        start, length = (self.start + at, len(words)) if at >= 0 else (self.start, len(self.raw))
        from_there = [token for token in self.units if token.start >= start] or self.units or self.tokens
        return from_there[:1], (start, start + length)

    def frames(self, rule: Rule) -> Iterator[match.Frame]:
        return match.frames(rule, self.units, self.code)

    def follows(self, source: str, at: int) -> bool:
        """Whether the units right before `at` match the pattern."""
        return self.has(f"({source}) $", max(0, at - FURTHEST), at)

    def follows_a_word(self, at: int) -> bool:
        return at > 0 and self.units[at - 1].kind == "word"

    def back_over(self, sources: Sequence[str], at: int, until: str = "") -> int:
        """Where the run of such phrases that ends at unit `at` starts."""
        starts, code = range(max(0, at - FURTHEST), at), self.code[:at]
        return next((start for start in starts if match.run_end(sources, code, start, until) == at), at)

    def clause_start(self, at: int) -> int:
        ends = (self.goes_on("OPENER", place) for place in range(at - 1, -1, -1))
        return next((end for end in ends if end is not None and end <= at), 0)

    def is_led_by(self, verbs: str, others: str, at: int) -> bool:
        """Whether its clause leads up to unit `at` with one of the verbs, no denial, and only listed words."""
        start = self.clause_start(at)
        code, is_denied = self.code[start:at], any(token.is_denied for token in self.units[start : at + 1])
        is_listed = match.is_all([verbs, others, "LIGHT", SAYS_NOTHING], code)
        return is_listed and not is_denied and bool(match.search(verbs, code))

    def says(self, *words: str) -> bool:
        return any(token.value in words for token in self.tokens)

    def ancestors(self) -> Iterator["Sentence"]:
        above = self.parent
        for _ in range(NEAREST):
            if above:
                yield above
                above = above.parent

    def earlier(self, number: int = NEAREST) -> Iterator["Sentence"]:
        before = self.previous
        for _ in range(number):
            if before:
                yield before
                before = before.previous

    def surroundings(self) -> Iterator["Sentence"]:
        """Where a left-out subject may stand, nearest first."""
        block = self.block
        yield from (each for each in self.earlier() if each.block is block)
        if not block.in_list and block.kind != "row":
            others = (each for each in self.earlier(3) if each.block is not block and not each.block.in_list)
            yield from (each for each in others if each.block.parent is block.parent)
        for above in self.ancestors():
            yield above
            if above.previous and above.previous.block is above.block:
                yield above.previous

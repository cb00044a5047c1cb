"""A sentence with everything that its rules may need: its mentions, and what stands around it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from hearsay.model.claims import Claim, ClaimType, Fields, Reading, Span
from hearsay.model.patterns import pattern
from hearsay.model.statements import statement_of
from hearsay.read.document.blocks import Block
from hearsay.read.entities.mentions import Mention, Token, ecosystem_by_form, may_name_package

PRONOUN = pattern(
    r"(?i)(?:^|\W)(?:it|its|it's|this|that|which|they|both|(?:this|that|the)(?: new| newer| latest| patched| same)? "
    r"(?:release|version|update|upgrade|bump|package|library|one))(?:'s)?(?: "
    r"(?:also|now|still|is|was|has|been|does|did|not|"
    r"isn't|doesn't|no|longer|only|already))* ?$"
)
AUXILIARIES = set(
    """is are was were has have had been be does do did not isn't aren't wasn't hasn't doesn't don't no longer
    never also
    now still currently officially itself already actually only just package library crate gem on pypi npm a
    an the directly being
    fully , ) ( :""".split()
)
DENIAL = pattern(
    r"(?i)(?:\b(?:not(?! only)|never|no longer|neither|nor|cannot)|n't)"
    r"(?: (?:yet|been|be|actually|even|currently|directly|officially|fully|an?|the))* $"
)
NEAREST = 8  # sentences to look back for a subject


@dataclass
class Story:
    """What the text as a whole says."""

    text: str
    span: Callable[[int, int], Span]  # from offsets in `text` to the input's own
    hints: tuple[str, ...] = ()
    ecosystem: str | None = None
    known: dict[str, Mention] = field(default_factory=dict)  # the surest mention of each package
    versions: dict[str, dict[str, None]] = field(default_factory=dict)
    bumps: dict[tuple[str, str | None], Mention] = field(default_factory=dict)
    old_versions: dict[str, str] = field(default_factory=dict)  # what each bump is from
    memo: dict[str, Any] = field(default_factory=dict)  # for what a rule works out once


@dataclass(eq=False, slots=True)
class Scene:
    story: Story
    block: Block
    span: Span
    raw: str
    text: str  # the asserted part, without markup
    tokens: list[Token]
    mentions: list[Mention]
    parent: "Scene | None"
    previous: "Scene | None"
    doubt: str | None = None
    with_conditions: str = ""  # the whole text, where only a condition cut it short

    @property
    def packages(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.is_package and mention.name]

    @property
    def asserted(self) -> list[Mention]:
        return [mention for mention in self.packages if mention.end <= len(self.text)]

    def ancestors(self) -> Iterator["Scene"]:
        scene = self.parent
        for _ in range(NEAREST):
            if scene:
                yield scene
                scene = scene.parent

    def surroundings(self) -> Iterator["Scene"]:
        """Where a left-out subject may stand, nearest first."""
        earlier: list[Scene] = []
        while len(earlier) < NEAREST and (scene := (earlier[-1] if earlier else self).previous):
            earlier.append(scene)
        yield from (scene for scene in earlier if scene.block is self.block)
        if not self.block.in_list and self.block.kind != "row":
            yield from (
                s
                for s in earlier[:3]
                if s.block is not self.block and s.block.parent is self.block.parent and not s.block.in_list
            )
        for above in self.ancestors():
            yield above
            if above.previous and above.previous.block is above.block:
                yield above.previous

    def topic(self) -> Mention | None:
        """The package that the text around is about, with a doubt if it names several."""
        for scene in self.surroundings():
            if named := [mention for mention in scene.mentions if mention.name]:
                packages = scene.packages
                if not packages:
                    return None
                chosen = next((m for m in reversed(packages) if m.role == "new"), packages[0])
                several = len({m.key for m in packages}) > 1 or (
                    len(named) > len(packages) and named[0] not in packages
                )
                doubt = chosen.doubt or (
                    "The text around names several things that this may be about." if several else None
                )
                return replace(chosen, doubt=doubt, inherited=True, start=0, end=0)
        return None

    def subject(self, at: int) -> Mention | None:
        """The package of which the words from `at` on are said."""
        before = [token for token in self.tokens if token.end <= at]
        while before and before[-1].text.lower() in AUXILIARIES:
            before.pop()
        earlier = [mention for mention in self.mentions if mention.end <= at and mention.name]
        if not before:
            return self.topic() if self.block.in_list and not earlier else None
        last = before[-1]
        if earlier and earlier[-1].end >= last.end - 2 * last.text.endswith("'s"):
            return earlier[-1] if earlier[-1].is_package else None
        lead = self.text[: last.end]
        if last.text.lower() in ("and", "but") or PRONOUN.search(lead):
            if not earlier:
                return self._opening_name() or self.topic() if last.text.lower() in ("and", "but") else self.topic()
            chosen = (
                earlier[-1]
                if last.text.lower() == "which"
                else next((m for m in earlier if m.role == "new"), earlier[0])
            )
            is_own = last.text.lower() in ("and", "but") and chosen.start > 25
            several = len({m.key for m in earlier if m.is_package}) > 1 and last.text.lower() != "which"
            if not chosen.is_package or is_own:
                return None
            return replace(chosen, doubt="The sentence names several packages.") if several else chosen
        return self._bare_subject(before)

    def _opening_name(self) -> Mention | None:
        opens = len(self.tokens) > 1 and self.tokens[1].text in ("is", "has", "was", "requires", "needs")
        return self._bare_subject(self.tokens[:1]) if opens else None

    def _bare_subject(self, before: list[Token]) -> Mention | None:
        """A word with no article before it, at the start of its clause."""
        last, name = before[-1], before[-1].text.removesuffix("'s")
        opener = before[-2].text.lower() if len(before) > 1 else ","
        starts_clause = not opener[0].isalnum() or opener in (
            "that",
            "because",
            "since",
            "but",
            "and",
            "as",
            "while",
            "so",
        )
        if last.kind != "word" or not starts_clause or not may_name_package(name, in_code=last.in_code):
            return None
        return Mention(name, None, last.start, last.end, ecosystem=ecosystem_by_form(name))

    def is_denied(self, at: int) -> bool:
        return bool(DENIAL.search(self.text[max(0, at - 50) : at]))

    def fields_of(self, about: Mention, **parts: Any) -> Fields:
        known = self.story.known.get(about.key)
        ecosystem = about.ecosystem or (known and known.ecosystem) or self.story.ecosystem
        own: dict[str, Any] = {"ecosystem": ecosystem, "package": about.name, "version": about.version}
        return Fields(**own | parts)

    def claim(
        self, kind: ClaimType, about: Mention | None, reading: dict[str, Any] | None = None, **parts: Any
    ) -> Claim:
        statement = parts.pop("statement", None)
        fields = self.fields_of(about, **parts) if about else Fields(**parts)
        how: dict[str, Any] = {"doubt": self.doubt, "hints": self.story.hints}
        if about:
            known = self.story.known.get(about.key, about)
            others = [version for version in self.story.versions.get(about.key, ()) if version != fields.version]
            how |= {
                "doubt": about.doubt or self.doubt,
                "naming": about.naming if about.inherited else max(about.naming, known.naming),
                "other_versions": tuple(others[:4]),
                "pinned": about.pinned and fields.version == about.version,
                "private": about.private or known.private,
            }
        given = {key: value for key, value in (reading or {}).items() if value is not None}
        statement = statement or statement_of(kind, fields)
        return Claim(type=kind, fields=fields, statement=statement, span=self.span, reading=Reading(**how | given))

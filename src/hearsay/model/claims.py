"""A claim, as read from a text or handed in by a caller."""

from collections.abc import Iterable
from enum import IntEnum
from fnmatch import fnmatchcase
from typing import Literal

from msgspec import Struct

ClaimType = Literal[
    "package_exists", "version_exists", "latest_version", "released_on", "yanked", "deprecated", "license_is",
    "requires_runtime", "depends_on", "end_of_life",
    "fixes_vulnerability", "affected_by_vulnerability", "vulnerability_exists", "vulnerability_severity",
    "no_known_vulnerabilities",
    "symbol_exists", "parameter_exists", "parameter_default", "added_in", "removed_in", "upgrade_compatible",
    "api_behavior", "other_external", "citation", "audience_affinity",
]  # fmt: skip
Origin = Literal["pattern", "model", "caller"]

# Their statement is the text's own words, and is not made from their fields.
FREE_FORM: tuple[ClaimType, ...] = ("api_behavior", "other_external")
ADVISORY_ID = r"(?:CVE-\d{4}-\d{4,8}|GHSA(?:-[a-z0-9]{4}){3}|(?:PYSEC|RUSTSEC|GO|MAL)-\d{4}-\d{1,6})"


class Fields(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The parts of a claim, where they apply."""

    ecosystem: str | None = None
    package: str | None = None
    version: str | None = None
    extra: str | None = None
    vulnerability: str | None = None
    license: str | None = None
    runtime: str | None = None
    dependency: str | None = None
    direct: bool = False
    symbol: str | None = None
    parameter: str | None = None
    value: str | None = None
    since: str | None = None
    subject: str | None = None
    source: str | None = None
    category: str | None = None
    subject_category: str | None = None
    negated: bool = False


class Span(Struct, frozen=True, omit_defaults=True):
    """Where words stand in the input: character offsets, and a line that counts from 1."""

    start: int
    end: int
    line: int
    file: str | None = None
    # For code: where the words start in their line, counted from 1, and the first column past them.
    column: int | None = None
    end_column: int | None = None


class Naming(IntEnum):
    """How sure it is that a word names a package. The registries hold a namesake of nearly every word."""

    GUESS = 0  # a word that stands before a number
    LIKELY = 1  # bumped, pinned or licensed, as packages are
    SURE = 2  # installed, listed in a manifest or called a package


KINDS_BY_RULE = """install-fresh install-runtime install-lowest install-conflict undeclared-import runtime-name
    runtime-syntax stale-example unknown-extra unknown-flag unknown-subcommand unknown-setting unknown-input
    model-id""".split()


class Reading(Struct, frozen=True, kw_only=True):
    """What the text around a claim says about how to take it."""

    rule: str = ""
    words: str = ""  # those that the rule matched
    evidence: tuple[str, ...] = ()  # for each name
    sentence: Span | None = None
    naming: Naming = Naming.SURE
    # Why the words may mean something else. A claim with a doubt is never contradicted.
    doubt: str | None = None
    is_disowned: bool = False  # plainly another's words, or of the past, so a clash is not even flagged
    # Ecosystems that the text hints at, where it states none.
    hints: tuple[str, ...] = ()
    # Other versions that the text gives for this package; they tell a package from its namesakes.
    other_versions: tuple[str, ...] = ()
    # Other releases that the sentence may be about; an advisory picks its own.
    alternatives: tuple[Fields, ...] = ()
    companions: tuple[Fields, ...] = ()  # every pick for this audience; every bump that an upgrade is of
    locked_version: str | None = None
    pinned: bool = False
    private: bool = False
    only_if_false: bool = False
    may_be_own: bool = False  # the author may be about to publish this release

    @property
    def is_candidate(self) -> bool:
        """Only things that stand together suggest it, so it is reported as a flag or not at all."""
        return self.only_if_false and bool(self.doubt)


class Claim(Struct, frozen=True, kw_only=True):
    type: ClaimType
    fields: Fields
    statement: str
    source_sentence: str = ""
    span: Span | None = None
    origin: Origin = "pattern"
    reading: Reading = Reading()

    @property
    def kind(self) -> str:
        """The name by which ignore comments, settings, SARIF and the manual know a finding."""
        return self.reading.rule if self.reading.rule in KINDS_BY_RULE else self.type

    def matches(self, globs: Iterable[str]) -> bool:
        """By its package, advisory, symbol, subject, type, kind or file."""
        own = self.fields
        parts = (
            own.package,
            own.vulnerability,
            own.symbol,
            own.subject,
            self.type,
            self.kind,
            self.span and self.span.file,
        )
        return any(fnmatchcase(part.lower(), glob.lower()) for glob in globs for part in parts if part)


class Skipped(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Words that gave no claim, and why."""

    words: str
    why: str
    rule: str = ""
    span: Span | None = None


class Dropped(Struct, frozen=True):
    """A claim that failed validation or passed a limit."""

    statement: str
    reason: str

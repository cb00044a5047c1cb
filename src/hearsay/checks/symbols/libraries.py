"""Which body of code an API claim is about: a package, Python's standard library, Node or the language."""

import re
from collections.abc import Awaitable, Callable

from msgspec import Struct
from msgspec.structs import replace

from hearsay.checks.packages.locate import Located, locate
from hearsay.code.node_and_javascript import in_language, in_node
from hearsay.code.releases.sampling import earlier_series
from hearsay.code.runtimes import versions_of_runtime
from hearsay.code.symbols import Question, in_release, in_standard_library
from hearsay.model import symbols
from hearsay.model.claims import Claim, Naming
from hearsay.model.symbols import SymbolAnswer
from hearsay.model.versions import PEP440, Scheme, dotted, numbers
from hearsay.store.lookup import Lookup

EARLIER_SERIES = 5


class Library(Struct):
    name: str
    versions: list[str]  # oldest first
    answer_in: Callable[[str], Awaitable[SymbolAnswer]]
    scheme: Scheme = PEP440
    latest: str | None = None
    dates: dict[str, str | None] = {}
    # For a runtime, the number of parts that its typings tell versions apart by.
    precision: int | None = None

    def title(self, version: str) -> str:
        return f"{self.name} {version}".strip()

    def named(self, wanted: str) -> list[str]:
        """The releases that a version, series or range names, oldest first."""
        if self.precision is not None:
            series = dotted(numbers(wanted)[: self.precision])
            wanted = f">={series}" if wanted.startswith(">") else series
        return self.scheme.finals(self.scheme.admitted(wanted, self.versions) or ())[::-1]

    def before(self, version: str) -> list[str]:
        """The final releases that precede it, both in number and in time."""
        day = self.dates.get(version)
        lower = self.versions[: self.versions.index(version)]
        return [v for v in lower if not self.scheme.is_prerelease(v) and (not day or (self.dates.get(v) or "") <= day)]

    def earlier(self, version: str) -> list[str]:
        """The last release of a few earlier series, newest first."""
        before = self.before(version)
        if self.precision == 1:
            before = [major for major in before if numbers(major)[0] % 2 == 0]  # Node's long-term lines
        return sorted(earlier_series(before, self.dates, version)[:EARLIER_SERIES], key=before.index, reverse=True)


def runtimes_for(claim: Claim) -> list[str]:
    """The runtimes whose own library the symbol may be from, the likeliest first. Empty for a package's."""
    fields = claim.fields
    root = (fields.symbol or "").removeprefix("node:").removesuffix("()").partition(".")[0]
    stated = re.match(r"(?i)python|node|javascript|ecmascript|js", fields.subject or fields.package or "")
    if fields.package and not re.fullmatch(r"(?i)python|node(?:\.?js)?|javascript", fields.package):
        return []
    fits = {
        symbols.PYTHON: root in symbols.PYTHON_MODULES or root in symbols.PYTHON_BUILTINS,
        symbols.NODE: root in symbols.NODE_MODULES,
        symbols.JAVASCRIPT: root in symbols.JAVASCRIPT_GLOBALS,
    }
    if stated:
        own = [symbols.PYTHON] if stated[0].lower() == "python" else [symbols.JAVASCRIPT, symbols.NODE]
        is_bare = "." not in (fields.symbol or "") or root[:1].isupper()
        return [runtime for runtime in own if fits[runtime]] or (own[-1:] if is_bare else [])
    is_javascript = re.search(r"\.[a-z]+[A-Z]", fields.symbol or "") or claim.reading.hints == ("npm",)
    return sorted(
        (runtime for runtime in fits if fits[runtime]),
        key=lambda runtime: (runtime == symbols.PYTHON) == bool(is_javascript),
    )


async def runtime_library(runtime: str, claim: Claim, lookup: Lookup, *, with_text: bool = False) -> Library:
    question = Question(claim.fields.symbol or "", claim.fields.parameter, with_text)
    if runtime == symbols.JAVASCRIPT:
        return Library(runtime, [""], lambda _: in_language(lookup, question), precision=0)
    versions = await versions_of_runtime(runtime, lookup)
    if runtime == symbols.NODE:
        return Library(runtime, versions, lambda major: in_node(lookup, major, question), precision=1)
    return Library(runtime, versions, lambda version: in_standard_library(lookup, version, question), precision=2)


async def packages_for(claim: Claim, lookup: Lookup) -> tuple[Claim, list[Located]]:
    """The claim with its package filled in from the symbol, where the text names none."""
    fields, symbol = claim.fields, claim.fields.symbol or ""
    if not fields.package:
        if "." not in symbol:
            return claim, []
        version = None if fields.subject else fields.version
        fields = replace(fields, package=symbols.distribution_of(symbol), version=version)
        claim = replace(
            claim, fields=fields, reading=replace(claim.reading, naming=min(claim.reading.naming, Naming.LIKELY))
        )
    found = [each for each in await locate(claim, lookup) if each.ecosystem.name in ("pypi", "npm")]
    # Code is costly to read, so a slight namesake of a long-standing package is passed over.
    most = max((len(each.package.releases) for each in found), default=0)
    return claim, [each for each in found if len(each.package.releases) * 4 > most]


def package_library(found: Located, claim: Claim, lookup: Lookup, *, with_text: bool = False) -> Library:
    package, question = found.package, Question(claim.fields.symbol or "", claim.fields.parameter, with_text)
    return Library(
        package.name,
        package.versions,
        lambda version: in_release(lookup, found.ecosystem.name, package, version, question),
        found.ecosystem.scheme,
        package.latest,
        {release.version: release.date for release in package.releases},
    )

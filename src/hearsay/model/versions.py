"""Version order and ranges, by each ecosystem's own rules."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from hearsay.model.patterns import pattern

Admits = Callable[[str], bool]

NUMBERS = pattern(r"v?(\d{1,20}(?:\.\d{1,20})*)")
SERIES = pattern(r"v?(\d{1,20}(?:\.\d{1,20})*)(?:\.[xX*])*")
RANGE_MARK = pattern(r"[<>=^~!|, \[(]|^\*$")
COMPARISON = pattern(r"(~>|[<>!=]?=|[<>])?\s*(v?\d[\w.+-]*)")
CARET_OR_TILDE = pattern(r"(\^|~(?!=))\s*v?(\d{1,20}(?:\.\d{1,20})*)([\w.]*)")


class Scheme(NamedTuple):
    key: Callable[[str], Any]  # sorts versions; None for what is not one
    is_prerelease: Callable[[str], bool]
    range: Callable[[str], Admits | None]  # None for what is not a range

    def sorted(self, versions: Iterable[str]) -> list[str]:
        """Oldest first. What does not parse predates the scheme, so it comes first."""
        keyed = [(self.key(version), version) for version in versions]
        parsed = sorted((pair for pair in keyed if pair[0] is not None), key=lambda pair: pair[0])
        return [v for key, v in keyed if key is None] + [v for _, v in parsed]

    def find(self, wanted: str, versions: Sequence[str]) -> str | None:
        """The registry's own spelling of one version."""
        if wanted in versions:
            return wanted
        key, major = self.key(wanted), numbers(wanted)[:1]
        if key is None:
            return None
        same_major = (v for v in versions if numbers(v)[:1] == major)
        return next((v for v in same_major if (other := self.key(v)) is not None and other == key), None)

    def admitted(self, wanted: str, versions: Sequence[str], *, pinned: bool = False) -> Iterator[str] | None:
        """The releases that a version, series or range names, newest first. None if it is none of these."""
        if is_range(wanted):
            admits = self.range(wanted)
            return admits and filter(admits, reversed(versions))
        exact, series = self.find(wanted, versions), SERIES.fullmatch(wanted)
        if exact and (pinned or not series or len(numbers(wanted)) > 2):
            return iter([exact])
        if series and not (pinned and wanted[-1].isdigit()):
            prefix = numbers(wanted)
            return (v for v in reversed(versions) if v == exact or numbers(v)[: len(prefix)] == prefix)
        return None if self.key(wanted) is None else iter(())

    def finals(self, versions: Iterable[str]) -> list[str]:
        """Without pre-releases, unless there is nothing else: what an installer would choose from."""
        every = list(versions)
        return [v for v in every if not self.is_prerelease(v)] or every


def is_range(text: str) -> bool:
    return bool(RANGE_MARK.search(text))


def numbers(version: str) -> tuple[int, ...]:
    """The first run of dotted numbers: (1, 26) for ">=1.26,<2"."""
    found = NUMBERS.search(version)
    return tuple(map(int, found[1].split("."))) if found else ()


def dotted(parts: Iterable[int]) -> str:
    return ".".join(map(str, parts))


def _bumped(parts: tuple[int, ...], index: int) -> str:
    return dotted([*parts[:index], parts[index] + 1])


@lru_cache(maxsize=16384)
def _pep440(version: str) -> Any:
    from packaging.version import Version

    try:
        return Version(version)
    except ValueError:
        return None


def _pep440_range(text: str) -> Admits | None:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    def from_poetry(found: re.Match[str]) -> str:
        parts = numbers(found[2])
        first_nonzero = next((i for i, part in enumerate(parts) if part), len(parts) - 1)
        index = first_nonzero if found[1] == "^" else min(1, len(parts) - 1)
        return f">={found[2]}{found[3]},<{_bumped(parts, index)}"

    text = re.sub(r"(?<=[\w*])\s+(?=[<>=!~])", ",", CARET_OR_TILDE.sub(from_poetry, text))
    try:
        specifiers = SpecifierSet("" if text == "*" else text)
    except InvalidSpecifier:
        return None
    return lambda v: _pep440(v) is not None and specifiers.contains(_pep440(v), prereleases=True)


SEMVER_PARTS = pattern(r"v?(\d{1,20})\.(\d{1,20})\.(\d{1,20})(?:-?([0-9A-Za-z][0-9A-Za-z.-]*)(?<!\.))?(?:\+[\w.-]+)?")


@lru_cache(maxsize=16384)
def _semver(version: str) -> Any:
    # A plain tuple: sorting thousands of releases through node-semver's comparator takes most of a second.
    found = SEMVER_PARTS.fullmatch(version)
    if not found:
        return None
    tag = tuple((0, int(p[:20]), "") if p.isdigit() else (1, 0, p) for p in found[4].split(".")) if found[4] else ()
    return int(found[1]), int(found[2]), int(found[3]), not tag, tag


def _semver_range(text: str) -> Admits | None:
    import nodesemver

    if "~=" in text or "!=" in text or len(text) > 200:
        return None
    try:
        parsed = nodesemver.make_range(text.replace(",", " ").replace("==", "="), False)
    except (ValueError, TypeError):
        return None

    def admits(version: str) -> bool:
        try:
            return bool(parsed.test(version))
        except ValueError:
            return False

    return admits


def _univers(class_name: str, prerelease: str) -> Scheme:
    @lru_cache(maxsize=4096)
    def key(version: str) -> Any:
        from univers import versions

        try:
            return getattr(versions, class_name)(version) if version[:1].isdigit() else None
        except Exception:  # each of its parsers has its own errors
            return None

    return Scheme(key, lambda v: bool(re.search(prerelease, v)), lambda text: _comparisons(text, key))


def _comparisons(text: str, key: Callable[[str], Any]) -> Admits | None:
    """A range written as comparisons that must all hold, RubyGems' `~>` among them."""
    import operator as op

    tests = {"<": op.lt, "<=": op.le, ">": op.gt, ">=": op.ge, "!=": op.ne, "=": op.eq, "==": op.eq, "": op.eq}
    if COMPARISON.sub("", text).strip(", "):
        return None
    bounds = []
    for sign, version in COMPARISON.findall(text):
        parts = numbers(version)
        pairs = [(">=", version), ("<", _bumped(parts, max(0, len(parts) - 2)))] if sign == "~>" else [(sign, version)]
        bounds += [(tests[s], key(v)) for s, v in pairs]
    if not bounds or any(bound is None for _, bound in bounds):
        return None
    return lambda v: key(v) is not None and all(test(key(v), bound) for test, bound in bounds)


PEP440 = Scheme(_pep440, lambda v: _pep440(v) is None or _pep440(v).is_prerelease, _pep440_range)
SEMVER = Scheme(_semver, lambda v: _semver(v) is None or not _semver(v)[3], _semver_range)
MAVEN = _univers("MavenVersion", r"(?i)[.\d-](?:alpha|beta|milestone|rc|cr|snapshot|preview|[abm]\d)")
RUBYGEMS = _univers("RubygemsVersion", r"[A-Za-z]")
NUGET = _univers("NugetVersion", r"^[^+]*-")

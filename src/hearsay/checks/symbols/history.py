"""When an API was added, removed or deprecated: the named release against the one before it."""

import re
from collections.abc import Awaitable, Callable

from hearsay.checks.symbols.libraries import Library
from hearsay.model.claims import Claim
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Finding, Undecided
from hearsay.model.symbols import Sighting
from hearsay.model.versions import dotted, numbers
from hearsay.net.concurrency import attempt, together

MAX_ARCHIVES = 5
# What held only of releases older than this is no longer what anyone means.
REMEMBERED_YEARS = 7


def thing(claim: Claim) -> str:
    fields = claim.fields
    return f"the {fields.parameter} parameter of {fields.symbol}" if fields.parameter else fields.symbol or ""


def unsettled(claim: Claim, title: str, seen: Sighting) -> Undecided:
    why = f": {seen.detail}" if seen.detail else ""
    return Undecided(
        "inconclusive" if seen.owner_found else "no_source", f"The code of {title} does not settle {thing(claim)}{why}."
    )


def earlier_series(library: Library, latest: str) -> list[str]:
    """The last release of a few earlier series, newest first: the one before, each major, then spread out."""
    year = int((library.dates.get(latest) or "0")[:4])
    recent = [v for v in library.before(latest) if int((library.dates.get(v) or "0")[:4]) >= year - REMEMBERED_YEARS]
    minors = [v for series, v in {numbers(v)[:2]: v for v in recent}.items() if series != numbers(latest)[:2]][::-1]
    if library.precision == 1:
        minors = [v for v in minors if numbers(v)[0] % 2 == 0][1::2]  # Node's long-term lines
    majors = list({numbers(v)[0]: v for v in reversed(minors)}.values())[::-1]
    spread = minors[:: -max(1, len(minors) // MAX_ARCHIVES)]
    chosen = list(dict.fromkeys([*minors[:1], *majors[:3], *spread]))[:MAX_ARCHIVES]
    return [version for version in minors if version in chosen]


def _gone(seen: Sighting) -> bool:
    return seen.present is False or (seen.present is None and seen.undeclared)


async def _around(claim: Claim, library: Library, wanted: str) -> tuple[list[str], Sighting, str, Sighting] | Undecided:
    """The named releases and the one before them, with what the first of them and that one show."""
    named = library.named(wanted.lstrip(">="))
    if library.precision in (0, 1) or not named:
        return Undecided(
            "no_source", f"The code that is to be had does not show what changed in {library.title(wanted)}."
        )
    if not (earlier := library.before(named[0])):
        return (
            named,
            await library.sight(named[0]),
            "",
            Sighting(detail="no earlier one is to be had", owner_found=True),
        )
    now, before = await together([library.sight(named[0]), library.sight(earlier[-1])])
    return named, now, earlier[-1], before


async def added(claim: Claim, library: Library) -> Finding:
    wanted, what = claim.fields.version or "", thing(claim)
    if library.precision:
        marked = await library.sight(library.versions[-1])
        stated = [numbers(each) for each in re.findall(r"\d+\.[\d.]+", marked.since.quote)] if marked.since else []
        if marked.since and any(
            each[: len(numbers(wanted))] == numbers(wanted) for each in stated[: None if library.precision == 1 else 1]
        ):
            return Decided(True, marked.since, f"{what} was added in {library.title(wanted)}.")
    if library.precision == 1 and (series := library.named(wanted.lstrip(">="))):
        last = await library.sight(series[0])  # a major's typings are those of its last release
        if last.present is False and last.proof and last.owner_found:
            return Decided(False, last.proof, f"{library.title(series[0])} does not have {what}.")
    around = await _around(claim, library, wanted)
    if isinstance(around, Undecided):
        return around
    named, now, previous, before = around
    title = library.title(named[0])
    if now.present and now.proof and _gone(before):
        return Decided(True, now.proof, f"{title} has {what}, and {previous} did not.")
    if now.present and before.present and before.proof:
        first = await _turning_point(library, library.before(named[0]), lambda seen: seen.present)
        return Decided(
            False, before.proof, f"{library.title(previous)} already had {what}.", first and f"It came in {first}."
        )
    if now.present is False and now.proof and not (named[1:] and (await library.sight(named[-1])).present is not False):
        later = library.scheme.finals(library.versions[library.versions.index(named[-1]) :])
        first = await _turning_point(library, later, lambda seen: seen.present)
        if now.owner_found or first:
            return Decided(
                False,
                now.proof,
                f"{title} does not have {what}.",
                f"It came in {first}." if first else now.detail or None,
            )
    return unsettled(claim, title, before if now.present else now)


async def removed(claim: Claim, library: Library) -> Finding:
    if not claim.fields.version:
        return await _removed_by_now(claim, library)
    around, what = await _around(claim, library, claim.fields.version), thing(claim)
    if isinstance(around, Undecided):
        return around
    named, now, previous, before = around
    title = library.title(named[0])
    if before.present and before.proof and _gone(now):
        return Decided(
            True, now.proof or before.proof, f"{library.title(previous)} had {what}, and {named[0]} does not."
        )
    if now.present and now.proof and not now.is_remnant:
        last = await library.sight(named[-1])
        if last.present and not last.is_remnant:
            later = library.scheme.finals(library.versions[library.versions.index(named[-1]) :])
            when = await _turning_point(library, later, _gone)
            return Decided(False, now.proof, f"{title} still has {what}.", when and f"It was removed in {when}.")
    if before.present is False and now.present is False and before.proof:
        for version in earlier_series(library, previous):
            if (await library.sight(version)).present:
                between = library.before(named[0])
                when = await _turning_point(library, between[between.index(version) :], _gone)
                return Decided(
                    False,
                    before.proof,
                    f"{what} was already gone in {library.title(previous)}.",
                    when and f"It was removed in {when}.",
                )
    return unsettled(claim, title, now)


async def _removed_by_now(claim: Claim, library: Library) -> Finding:
    latest = library.latest or library.versions[-1]
    now, what = await library.sight(latest), thing(claim)
    if now.present and now.proof and not now.is_remnant and not now.deprecation:
        return Decided(False, now.proof, f"{library.title(latest)}, the latest version, still has {what}.")
    for version in earlier_series(library, latest) if _gone(now) else ():
        if (before := await library.sight(version)).present and before.proof:
            return Decided(
                True,
                now.proof or before.proof,
                f"{library.title(version)} had {what}, and the latest, {latest}, does not.",
            )
    return unsettled(claim, library.title(latest), now)


async def deprecated_since(claim: Claim, library: Library, judge: Callable[[str], Awaitable[Finding]]) -> Finding:
    """The code can confirm a date, but not refute one: the docs often deprecate before the code warns."""
    since = claim.fields.since or ""
    named = library.named(since)
    version = named[-1] if named else library.latest or library.versions[-1]
    finding = await judge(version)
    if not isinstance(finding, Decided):
        return finding
    if re.search(rf"(?<![\d.]){re.escape(since)}(?:\.0)*(?!\.?\d)", finding.proof.quote):
        return finding
    around = await _around(claim, library, since)
    if not isinstance(around, Undecided) and around[1].deprecation and around[3].present and not around[3].deprecation:
        return Decided(
            True,
            around[1].deprecation,
            f"{library.title(named[0])} marks {thing(claim)} as deprecated, and {around[2]} did not.",
        )
    return Undecided("inconclusive", f"{finding.reason} It does not say since when.")


async def _turning_point(library: Library, versions: list[str], holds: Callable[[Sighting], bool | None]) -> str | None:
    """The series in which something became true, by bisection. None if a few archives do not show it."""
    firsts = sorted({numbers(v)[:2]: v for v in reversed(versions)}.values(), key=versions.index)
    low, high, seen_false, seen_true = 0, len(firsts), False, False
    for _ in range(MAX_ARCHIVES + 1):
        if low >= high:
            break
        middle = (low + high) // 2
        seen = await attempt(library.sight(firsts[middle]))
        if isinstance(seen, SourceError) or not (seen.present or _gone(seen)):
            return None
        if holds(seen):
            high, seen_true = middle, True
        else:
            low, seen_false = middle + 1, True
    return dotted(numbers(firsts[low])[:2]) if low == high and seen_false and seen_true else None

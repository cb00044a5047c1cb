"""When an API was added, removed or deprecated: the named release against the one before it."""

import re
from collections.abc import Awaitable, Callable

from hearsay.checks.symbols.libraries import Library
from hearsay.code.releases.sampling import bisection, series_of
from hearsay.model.claims import Claim
from hearsay.model.findings import Decided, Finding, Undecided
from hearsay.model.symbols import SymbolAnswer
from hearsay.model.versions import dotted, numbers
from hearsay.net.concurrency import attempt, together

MAX_PROBES = 6


def thing(claim: Claim) -> str:
    fields = claim.fields
    return f"the {fields.parameter} parameter of {fields.symbol}" if fields.parameter else fields.symbol or ""


def unsettled(claim: Claim, title: str, seen: SymbolAnswer) -> Undecided:
    why = f": {seen.detail}" if seen.detail else ""
    return Undecided(
        "inconclusive" if seen.owner_found else "no_source", f"The code of {title} does not settle {thing(claim)}{why}."
    )


def _gone(seen: SymbolAnswer) -> bool:
    return seen.present is False or (seen.present is None and seen.undeclared)


async def _around(
    claim: Claim, library: Library, wanted: str
) -> tuple[list[str], SymbolAnswer, str, SymbolAnswer] | Undecided:
    """The named releases and the one before them, with what the first of them and that one show."""
    named = library.named(wanted.lstrip(">="))
    if library.precision in (0, 1) or not named:
        return Undecided(
            "no_source", f"The code that is to be had does not show what changed in {library.title(wanted)}."
        )
    if not (earlier := library.before(named[0])):
        return (
            named,
            await library.answer_in(named[0]),
            "",
            SymbolAnswer(detail="no earlier one is to be had", owner_found=True),
        )
    now, before = await together([library.answer_in(named[0]), library.answer_in(earlier[-1])])
    return named, now, earlier[-1], before


async def added(claim: Claim, library: Library) -> Finding:
    wanted, what = claim.fields.version or "", thing(claim)
    if library.precision:
        marked = await library.answer_in(library.versions[-1])
        stated = [numbers(each) for each in re.findall(r"\d+\.[\d.]+", marked.since.quote)] if marked.since else []
        if marked.since and any(
            each[: len(numbers(wanted))] == numbers(wanted) for each in stated[: None if library.precision == 1 else 1]
        ):
            return Decided(True, marked.since, f"{what} was added in {library.title(wanted)}.")
    if library.precision == 1 and (series := library.named(wanted.lstrip(">="))):
        last = await library.answer_in(series[0])  # a major's typings are those of its last release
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
    if (
        now.present is False
        and now.proof
        and not (named[1:] and (await library.answer_in(named[-1])).present is not False)
    ):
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
        last = await library.answer_in(named[-1])
        if last.present and not last.is_remnant:
            later = library.scheme.finals(library.versions[library.versions.index(named[-1]) :])
            when = await _turning_point(library, later, _gone)
            return Decided(False, now.proof, f"{title} still has {what}.", when and f"It was removed in {when}.")
    if before.present is False and now.present is False and before.proof:
        for version in library.earlier(previous):
            if (await library.answer_in(version)).present:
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
    now, what = await library.answer_in(latest), thing(claim)
    if now.present and now.proof and not now.is_remnant and not now.deprecation:
        return Decided(False, now.proof, f"{library.title(latest)}, the latest version, still has {what}.")
    for version in library.earlier(latest) if _gone(now) else ():
        if (before := await library.answer_in(version)).present and before.proof:
            return Decided(
                True,
                now.proof or before.proof,
                f"{library.title(version)} had {what}, and the latest, {latest}, does not.",
            )
    return unsettled(claim, library.title(latest), now)


async def deprecated_since(claim: Claim, library: Library, decide_in: Callable[[str], Awaitable[Finding]]) -> Finding:
    """The code can confirm a date, but not refute one: the docs often deprecate before the code warns."""
    since = claim.fields.since or ""
    named = library.named(since)
    version = named[-1] if named else library.latest or library.versions[-1]
    finding = await decide_in(version)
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


async def _turning_point(
    library: Library, versions: list[str], holds: Callable[[SymbolAnswer], bool | None]
) -> str | None:
    """The series in which something became true. None if a few archives do not show it."""
    firsts = sorted({series_of(version): version for version in reversed(versions)}.values(), key=versions.index)
    probed: dict[str, bool] = {}

    async def has_come_true(version: str) -> bool | None:
        answer = await attempt(library.answer_in(version)) if len(probed) < MAX_PROBES else None
        if not isinstance(answer, SymbolAnswer) or not (answer.present or _gone(answer)):
            return None
        probed[version] = bool(holds(answer))
        return probed[version]

    # Neither end is known, so the search runs from before the first release to after the last.
    edges = [edge async for edge in bisection("", firsts, "", has_come_true)]
    is_found = edges[-1].is_exact and set(probed.values()) == {False, True}
    return dotted(series_of(edges[-1].version)) if is_found else None

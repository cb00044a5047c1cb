"""Which of a package's many releases to read: a sample of its past, and a bisection."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from hearsay.model.versions import numbers

Dates = Mapping[str, str | None]
# What held only of releases older than this is no longer what anyone means.
REMEMBERED_YEARS = 7


def series_of(version: str) -> tuple[int, ...]:
    return numbers(version)[:2]


def remembered(versions: Sequence[str], dates: Dates, start: str) -> list[str]:
    """Among dated releases, one with no date has no files, so nobody has it installed."""

    def year_of(version: str) -> int:
        return int((dates.get(version) or "0")[:4])

    return [version for version in versions if year_of(version) >= year_of(start) - REMEMBERED_YEARS]


def earlier_series(versions: Sequence[str], dates: Dates, start: str) -> list[str]:
    """The last release of some series before `start`, the likeliest to have had a name first.

    `versions` has the oldest first. The sample takes ever longer steps back, and the ends of earlier major versions.
    """
    earlier = [version for version in remembered(versions, dates, start) if series_of(version) < series_of(start)]
    series = list({series_of(version): version for version in earlier}.values())[::-1]
    older_majors = [version for version in earlier if numbers(version)[0] < numbers(start)[0]]
    majors = list({numbers(version)[0]: version for version in older_majors}.values())[::-1]
    likeliest = [*series[:1], *majors[:1], *majors[1:2], *series[2:3], *series[8:9], *series[-1:], *series[26:27]]
    return list(dict.fromkeys([*likeliest, *majors[2:3], *series[1:2]]))


class Edge(NamedTuple):
    version: str  # the release nearest to the start that is known to differ from it
    is_exact: bool  # the one before it does not


async def bisection(
    start: str, between: Sequence[str], end: str, differs: Callable[[str], Awaitable[bool | None]]
) -> AsyncIterator[Edge]:
    """Ever better answers to where something changed. It ends early when `differs` cannot tell."""
    yield Edge(end, not between)
    while between:
        middle = _middle(start, between, end)
        has_changed, at = await differs(middle), between.index(middle)
        if has_changed is None:
            return
        if has_changed:
            between, end = between[:at], middle
        else:
            start, between = middle, between[at + 1 :]
        yield Edge(end, not between)


def _middle(start: str, between: Sequence[str], end: str) -> str:
    """Names mostly come and go where a series starts, so the releases beside those places are tried first."""
    series = [series_of(version) for version in (start, *between, end)]
    edges = [version for index, version in enumerate(between) if len(set(series[index : index + 3])) > 1] or between
    return edges[len(edges) // 2]

"""An advisory, and which versions it covers by the OSV schema."""

from typing import Any, Literal

from msgspec import Struct

from hearsay.model.versions import Scheme

Event = tuple[str, str]  # introduced, fixed, last_affected or limit, and a version
# "unclear": after the last version known to be affected, but before the fix.
Status = Literal["affected", "unclear", "fixed", "older", "outside"]


class Affected(Struct, frozen=True, kw_only=True, omit_defaults=True):
    ecosystem: str
    package: str
    ranges: tuple[tuple[Event, ...], ...] = ()
    versions: tuple[str, ...] = ()
    last_known: str | None = None
    notice: str | None = None  # such as "unmaintained", where the record tells of no vulnerability


class Advisory(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    aliases: tuple[str, ...] = ()
    published: str | None = None
    nvd_published: str | None = None
    withdrawn: bool = False
    rating: str | None = None
    vectors: tuple[str, ...] = ()
    affected: tuple[Affected, ...] = ()

    @property
    def notice(self) -> str | None:
        return self.affected[0].notice if self.affected and all(each.notice for each in self.affected) else None


class Standing(Struct, frozen=True):
    """Where one version stands with one record, and the events that show it."""

    status: Status
    events: tuple[Event, ...] = ()

    @property
    def fix(self) -> str | None:
        return next((version for kind, version in self.events if kind == "fixed"), None)

    @property
    def in_words(self) -> str:
        words = {"introduced": "from", "fixed": "before", "limit": "before", "last_affected": "up to", "versions": "in"}
        ends = [f"{words[kind]} {version}" for kind, version in self.events if kind in words and version != "0"]
        return f"affected {' and '.join(ends) or 'in every version'}"


def beyond_ranges(entry: Affected, scheme: Scheme) -> tuple[str, ...]:
    """The listed versions that no range of the entry holds."""
    spans = [span for events in entry.ranges for span in _spans(events, scheme)] if entry.versions else []
    rest = [(key, version) for version in entry.versions if (key := scheme.key(version)) is not None]
    for span in spans:
        rest = [each for each in rest if not _covers(span, each[0], scheme)]
    return tuple(version for _, version in rest)


def standing(entries: list[Affected], version: str, scheme: Scheme) -> Standing | None:
    """None where the entries give nothing that this version can be compared with."""
    key = scheme.key(version)
    if key is None:
        return None
    spans = [(entry, span) for entry in entries for events in entry.ranges for span in _spans(events, scheme)]
    inside = [(entry, span) for entry, span in spans if _covers(span, key, scheme)]
    for entry, span in inside:
        known = scheme.range(entry.last_known) if entry.last_known else None
        if not known or known(version):
            return Standing("affected", span)
    if inside:
        entry, span = inside[0]
        return Standing("unclear", (*span, ("last_known_affected_version_range", entry.last_known or "")))
    if any(scheme.find(version, entry.versions) for entry in entries):
        return Standing("affected", (("versions", version),))
    if any(scheme.key(v) is None and v != "0" for entry in entries for events in entry.ranges for _, v in events):
        return None  # a bound that does not parse may hide the range that holds this version
    passed = [span for _, span in spans if span[0][1] == "0" or scheme.key(span[0][1]) <= key]
    if not passed:
        if not spans:
            return None
        return Standing("older", min((span for _, span in spans), key=lambda span: scheme.key(span[0][1])))
    nearest = max(passed, key=lambda span: scheme.key(span[-1][1]))
    return Standing("fixed" if nearest[-1][0] == "fixed" else "outside", nearest)


def _spans(events: tuple[Event, ...], scheme: Scheme) -> list[tuple[Event, ...]]:
    """A range's events as (introduced, end) pairs; the last may have no end."""

    def order(event: Event) -> tuple[Any, int]:
        # At one version, a fix ends the span before, and last_affected ends the span that starts there.
        return scheme.key(event[1]), ("fixed", "introduced", "last_affected").index(event[0])

    if any(scheme.key(version) is None and version not in ("0", "*") for _, version in events):
        return []
    limits = [e for e in events if e[0] == "limit"]
    start = [e for e in events if e == ("introduced", "0")][:1]
    rest = [e for e in events if e[0] != "limit" and e[1] not in ("0", "*")]
    spans: list[tuple[Event, ...]] = []
    for event in start + sorted(rest, key=order):
        is_open = bool(spans) and len(spans[-1]) == 1
        if event[0] == "introduced" and not is_open:
            spans.append((event,))
        elif event[0] != "introduced" and is_open:
            spans[-1] += (event,)
    if not limits or any(version == "*" for _, version in limits):
        return spans
    limit = max(limits, key=lambda event: scheme.key(event[1]))
    top = scheme.key(limit[1])
    below = [span for span in spans if span[0][1] == "0" or scheme.key(span[0][1]) < top]
    return [span if len(span) == 2 and scheme.key(span[1][1]) < top else (span[0], limit) for span in below]


def _covers(span: tuple[Event, ...], key: Any, scheme: Scheme) -> bool:
    if span[0][1] != "0" and key < scheme.key(span[0][1]):
        return False
    if len(span) == 1:
        return True
    kind, end = span[1]
    return bool(key <= scheme.key(end) if kind == "last_affected" else key < scheme.key(end))

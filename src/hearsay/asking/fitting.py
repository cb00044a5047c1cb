"""Cuts an answer down to a number of tokens. The most useful parts stay."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from hearsay.model.answers import Changes, Entry, Matches, Quoted, Shown
from hearsay.model.text import shorten

T = TypeVar("T")
CHARACTERS_A_TOKEN = 3.6


def _first(items: Sequence[T], room: float, length: Callable[[T], int]) -> tuple[tuple[T, ...], float]:
    """Those that fit, and the room that is left."""
    kept = []
    for item in items:
        if length(item) > room:
            break
        kept.append(item)
        room -= length(item)
    return tuple(kept), room


def _cut(entry: Entry, room: float) -> Entry:
    signatures = _first(entry.signatures, room * 0.7, len)[0] or tuple(
        shorten(each, int(room * 0.7)) for each in entry.signatures[:1]
    )
    rest = int(room) - sum(map(len, signatures))
    return replace(
        entry, signatures=signatures, documentation=shorten(entry.documentation, rest), aliases=entry.aliases[:3]
    )


def _quotes(quotes: Sequence[Quoted], room: float) -> tuple[Quoted, ...]:
    kept, rest = _first(quotes, room, lambda each: len(each.text) + len(each.url) + 20)
    cut = [
        replace(each, text=shorten(each.text, int(rest) - len(each.url)))
        for each in quotes[len(kept) :][:1]
        if rest > 400
    ]
    return (*kept, *cut)


def fitted_symbol(shown: Shown, tokens: int) -> Shown:
    room = tokens * CHARACTERS_A_TOKEN
    share = 0.85 if shown.entry and shown.entry.kind == "module" else 0.3
    members, unused = _first(shown.members, room * share, lambda each: len(each) + 2)
    entry = shown.entry and _cut(shown.entry, room * (1 - share) + unused)
    is_cut = bool(
        entry
        and shown.entry
        and (entry.signatures, entry.documentation) != (shown.entry.signatures, shown.entry.documentation)
    )
    return replace(shown, entry=entry, members=members, left_out=len(shown.members) - len(members) + is_cut)


def fitted_matches(matches: Matches, tokens: int) -> Matches:
    room = tokens * CHARACTERS_A_TOKEN
    entries = tuple(_cut(each, max(120, room * 0.55 / len(matches.entries))) for each in matches.entries)
    passages = _quotes(matches.passages, room * 0.3)
    return replace(matches, entries=entries, passages=passages, left_out=len(matches.passages) - len(passages))


def fitted_changes(changes: Changes, tokens: int) -> Changes:
    room = tokens * CHARACTERS_A_TOKEN
    share = 0.55 if changes.release_notes else 1
    kept, unused = _first(
        changes.changes, room * share, lambda each: len(f"{each.name}{each.detail}{each.used_at}") + 10
    )
    notes = _quotes(changes.release_notes, room * (1 - share) + unused)
    left_out = len(changes.changes) - len(kept) + sum(each not in notes for each in changes.release_notes)
    return replace(changes, changes=kept, release_notes=notes, left_out=left_out)

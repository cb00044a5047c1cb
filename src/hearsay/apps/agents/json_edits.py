"""Gives a JSON text another value, and keeps every byte of it that the change does not concern.

What is added is laid out on lines of its own. What fills an empty container stands tight against its closing bracket,
which is how a later edit knows that the container was there before.
"""

import json
import re
from typing import Any, NamedTuple

SPACE = re.compile(r"[\s,:]*")
DECODER = json.JSONDecoder()


class Member(NamedTuple):
    key: str | None  # None in an array
    start: int
    value_start: int
    end: int
    value: Any


def loaded(text: str) -> Any:
    """Programs disagree on which of two equal keys counts, so such a text is refused."""

    def checked(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        keys = [key for key, _ in pairs]
        if repeated := next((key for key in keys if keys.count(key) > 1), None):
            raise ValueError(f'it has the key "{repeated}" twice')
        return dict(pairs)

    return json.loads(text.strip() or "{}", object_pairs_hook=checked)


def with_value(text: str, value: dict[str, Any]) -> str:
    """An empty result means that nothing of the user's is left in it."""
    if not text.strip():
        return text + json.dumps(value, indent=2, ensure_ascii=False) + "\n" if value else text
    body = text.strip()
    if not value and _what_was_there(body, 2) is None:
        return text[: text.index(body)]
    indent = found[1] if (found := re.search(r"\n([ \t]+)\S", body)) else "  "
    return text.replace(body, _edited(body, value, indent, 1), 1)


def _members(text: str) -> list[Member]:
    members, at = [], _after_space(text, 1)
    while at < len(text) - 1:
        key, value_start = None, at
        if text[0] == "{":
            key, value_start = DECODER.raw_decode(text, at)
        value, end = DECODER.raw_decode(text, value_start := _after_space(text, value_start))
        members.append(Member(key, at, value_start, end, value))
        at = _after_space(text, end)
    return members


def _after_space(text: str, at: int) -> int:
    found = SPACE.match(text, at)
    return found.end() if found else at


def _what_was_there(text: str, depth: int) -> Any:
    """Of a container that is to go: the empty ones in it that an earlier edit only filled. None if there are none."""
    if text[0] not in "{[" or depth < 0:
        return None
    members = _members(text)
    inner = {each.key: _what_was_there(text[each.value_start : each.end], depth - 1) for each in members if each.key}
    kept = {key: own for key, own in inner.items() if own is not None}
    was_there = not members or members[-1].end == len(text) - 1
    return kept or (({} if text[0] == "{" else []) if was_there else None)


def _edited(text: str, new: Any, indent: str, depth: int) -> str:
    if json.dumps(json.loads(text)) == json.dumps(new):
        return text
    if text[0] not in "{[" or not isinstance(new, dict | list):
        return json.dumps(new, ensure_ascii=False)
    members = _members(text)
    wanted, added = _paired(text, members, new, depth)
    pieces: list[str] = []
    for index, member in enumerate(members):
        if index in wanted:
            gap = text[members[index - 1].end : member.start] if pieces else ""
            own = _edited(text[member.value_start : member.end], wanted[index], indent, depth + 1)
            pieces.append(gap + text[member.start : member.value_start] + own)
    for key, value in added:
        own = json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", f"\n{indent * depth}")
        pieces.append((f",\n{indent * depth}" if pieces else "") + (f"{json.dumps(key)}: " if key else "") + own)
    opening, closing = (text[: members[0].start], text[members[-1].end :]) if members else (text[:-1], text[-1])
    return opening + "".join(pieces) + closing


def _paired(
    text: str, members: list[Member], new: dict[str, Any] | list[Any], depth: int
) -> tuple[dict[int, Any], list[tuple[str | None, Any]]]:
    """The new value of each member that stays, by its place, and the members to add."""
    wanted: dict[int, Any] = {}
    if isinstance(new, list):
        rest = list(new)
        for index, member in enumerate(members):
            if rest and json.dumps(rest[0]) == json.dumps(member.value):
                wanted[index] = rest.pop(0)
        return wanted, [(None, each) for each in rest]
    for index, member in enumerate(members):
        if member.key in new:
            wanted[index] = new[member.key]
        elif member.key != "hearsay":
            if (own := _what_was_there(text[member.value_start : member.end], 2 - depth)) is not None:
                wanted[index] = own
    known = {member.key for member in members}
    return wanted, [(key, value) for key, value in new.items() if key not in known]

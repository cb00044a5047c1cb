"""What Hearsay answers when it is asked about a library, before any code is written."""

from typing import Literal

from msgspec import Struct

from hearsay.model.report import Json

TOKENS = 1500  # the usual length of an answer


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One public name of a release. Its texts are the package's own words."""

    name: str
    kind: Literal["module", "class", "function", "value", "type"]
    signatures: tuple[str, ...] = ()
    parameters: dict[str, str | None] | None = None  # each with its default. None where they are not known for sure
    documentation: str = ""
    deprecation: str = ""
    location: str = ""
    aliases: tuple[str, ...] = ()  # its other public names


class Quoted(Struct, frozen=True):
    title: str
    url: str
    text: str


class Answer(Json, frozen=True, kw_only=True):
    package: str | None = None
    version: str | None = None
    source_url: str | None = None
    notes: tuple[str, ...] = ()
    left_out: int = 0  # the items that did not fit; a larger `tokens` gives them


class Shown(Answer, frozen=True, kw_only=True):
    """`exists` is None where the code does not settle it."""

    symbol: str
    exists: bool | None = None
    entry: Entry | None = None
    members: tuple[str, ...] = ()


class Matches(Answer, frozen=True, kw_only=True):
    question: str
    entries: tuple[Entry, ...] = ()
    passages: tuple[Quoted, ...] = ()


class Change(Struct, frozen=True):
    kind: Literal["removed", "renamed", "default", "deprecated", "added"]
    name: str
    detail: str = ""
    used_at: tuple[str, ...] = ()  # in the project


class Changes(Answer, frozen=True, kw_only=True):
    since: str
    changes: tuple[Change, ...] = ()
    release_notes: tuple[Quoted, ...] = ()

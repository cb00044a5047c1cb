"""Every word that one release's files spell, compiled ones too, and the commands that it installs."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import IO

import msgspec

from hearsay.model.errors import SourceError
from hearsay.model.packages import Package
from hearsay.net.concurrency import parse_in_thread
from hearsay.sources.packages.archives import downloaded
from hearsay.sources.packages.indexes import python_index_of, python_indexes
from hearsay.sources.packages.registries import npm, pypi
from hearsay.sources.packages.unpacking import streams, unpacking
from hearsay.store.lookup import FOREVER, Lookup

WORD = re.compile(rb"(?:--)?[A-Za-z][\w-]{1,400}")
NOT_THE_PROGRAM = re.compile(
    r"(?i)\.(?:md|rst|map|png|jpe?g|svg|woff2?|ttf|po|mo|css)$|/(?:METADATA|RECORD|PKG-INFO)$|/tests?/"
)
COMMANDS = re.compile(r"\[console_scripts\]([^\[]*)")
PIECE, LONGEST_WORD = 2**20, 402


class Vocabulary(msgspec.Struct, dict=True):
    """Words are kept in lower case without their dashes and underscores, with a space between them."""

    url: str
    words: str = ""
    flags: str = ""  # those that are spelled after two dashes. One that ends in a dash is completed at run time
    compiled: str = ""  # where strings run into each other
    commands: tuple[str, ...] = ()
    schema_keys: tuple[str, ...] = ()  # all that its settings may have outermost, if it ships a schema that says

    @cached_property
    def spaced(self) -> str:
        return f" {self.words} "


def squeezed(word: str) -> str:
    return re.sub(r"[-_]", "", word.lower())


async def vocabulary_of(lookup: Lookup, ecosystem: str, name: str, version: str) -> Vocabulary:
    indexes = lookup.shared.once(python_indexes)
    home = indexes[0] if ecosystem == "pypi" else npm.index_for(lookup, name)

    async def ask() -> Vocabulary:
        if ecosystem == "pypi":
            archive = await pypi.archive(lookup, name, version)
        else:
            manifest = await npm.manifest(lookup, Package(name=name, url="", releases=()), version)
            archive = manifest.archive if manifest else None
        if not archive:
            raise SourceError(f"{name} {version} has no archive.", "no_source")
        index = python_index_of(indexes, archive.url) if ecosystem == "pypi" else home
        data = await downloaded(lookup, index, archive)
        return await parse_in_thread(lambda: _read(data, name, archive.url))

    return await lookup.fact(home.service, f"vocabulary2 {name} {version}", Vocabulary, ask, lasts=FOREVER)


def _read(archive: bytes, name: str, url: str) -> Vocabulary:
    vocabulary, words, compiled, flags = Vocabulary(url), set[bytes](), set[bytes](), set[str]()
    with unpacking():
        for path, file in streams(archive, lambda path: not NOT_THE_PROGRAM.search(path)):
            start = file.read(PIECE)
            _note_what_it_declares(path, start, name, vocabulary)
            for spelled in _words_by_piece(start, file):
                if b"\0" in start[:2000]:
                    compiled.update(_squeezed(word for word in spelled if len(word) > 3))
                else:
                    words.update(_squeezed(spelled))
                    flags.update(_as_a_flag(word.decode()) for word in spelled if word.startswith(b"--"))
    vocabulary.words, vocabulary.compiled = (b" ".join(sorted(each)).decode() for each in (words, compiled))
    vocabulary.flags = " ".join(sorted(flags))
    return vocabulary


def _words_by_piece(start: bytes, rest: IO[bytes]) -> Iterator[set[bytes]]:
    """A compiled tool is never in memory whole. The pieces overlap, so that no word is only seen in halves."""
    piece, overlap = start, b""
    while piece:
        yield set(WORD.findall(overlap + piece))
        piece, overlap = rest.read(PIECE), piece[-LONGEST_WORD:]


def _squeezed(words: Iterable[bytes]) -> Iterator[bytes]:
    return (word.lower().translate(None, b"-_") for word in words)


def _as_a_flag(word: str) -> str:
    return squeezed(word) + ("-" if word.endswith("-") else "")


def _note_what_it_declares(path: str, content: bytes, name: str, vocabulary: Vocabulary) -> None:
    file_name = path.rpartition("/")[2]
    if file_name == "entry_points.txt":
        section = "".join(COMMANDS.findall(content.decode(errors="replace")))
        vocabulary.commands += tuple(re.findall(r"(?m)^([\w.-]+) *=", section))
    elif ".data/scripts/" in path:
        vocabulary.commands += (file_name.removesuffix(".exe"),)
    elif re.fullmatch(rf"(?:{re.escape(name)}|config\w*)[._-]schema\.json", file_name):
        vocabulary.schema_keys += _keys_allowed_by(content)


class _Schema(msgspec.Struct, rename="camel"):
    properties: dict[str, msgspec.Raw]
    additional_properties: bool
    pattern_properties: None = None


def _keys_allowed_by(content: bytes) -> tuple[str, ...]:
    """None, unless the schema allows only those that it lists."""
    try:
        schema = msgspec.json.decode(content, type=_Schema)
    except msgspec.MsgspecError:
        return ()
    return () if schema.additional_properties else tuple(map(squeezed, schema.properties))

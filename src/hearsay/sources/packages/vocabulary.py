"""Every word that one release's files spell, compiled ones too, and the commands that it installs."""

import re
from collections.abc import Iterable
from functools import cached_property

import msgspec

from hearsay.model.errors import SourceError
from hearsay.model.packages import Package
from hearsay.sources.packages.archives import Read, download
from hearsay.sources.packages.indexes import python_index_of, python_indexes
from hearsay.sources.packages.registries import npm, pypi
from hearsay.store.lookup import FOREVER, Lookup

WORD = re.compile(rb"(?:--)?[A-Za-z][\w-]{1,400}")
NOT_THE_PROGRAM = re.compile(
    r"(?i)\.(?:md|rst|map|png|jpe?g|svg|woff2?|ttf|po|mo|css)$|/(?:METADATA|RECORD|PKG-INFO)$|/tests?/"
)
COMMANDS = re.compile(r"\[console_scripts\]([^\[]*)")
PIECE = 2**20


class Vocabulary(msgspec.Struct, dict=True):
    """Words are kept in lower case without their dashes and underscores, with a space between them."""

    url: str
    words: str = ""
    flags: str = ""  # those that are spelled after two dashes. One that ends in a dash is completed at run time
    compiled: str = ""  # where strings run into each other
    commands: tuple[str, ...] = ()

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
        return await download(lookup, index, archive, lambda read: _read(read, archive.url))

    return await lookup.fact(home.service, f"vocabulary1 {name} {version}", Vocabulary, ask, lasts=FOREVER)


def _read(read: Read, url: str) -> Vocabulary:
    words: set[bytes] = set()
    compiled: set[bytes] = set()
    commands = []
    for path, data in read(lambda path: not NOT_THE_PROGRAM.search(path)):
        own = compiled if b"\0" in data[:2000] else words
        for start in range(0, len(data), PIECE):
            own.update(WORD.findall(data, max(0, start - 400), start + PIECE))
        if path.endswith("/entry_points.txt"):
            commands += re.findall(r"(?m)^([\w.-]+) *=", "".join(COMMANDS.findall(data.decode(errors="replace"))))
        elif ".data/scripts/" in path:
            commands.append(path.rpartition("/")[2].removesuffix(".exe"))
    flags = {squeezed(each.decode()) + "-" * each.endswith(b"-") for each in words if each.startswith(b"--")}
    return Vocabulary(
        url,
        _joined(words),
        " ".join(sorted(flags)),
        _joined(each for each in compiled if len(each) > 3),
        tuple(commands),
    )


def _joined(words: Iterable[bytes]) -> str:
    return b" ".join(sorted({each.lower().translate(None, b"-_") for each in words})).decode()

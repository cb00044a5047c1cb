"""The kinds of file that Hearsay reads, and the documents that named files and folders make."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from hearsay.model.errors import InputError
from hearsay.model.patterns import pattern
from hearsay.model.report import SkippedFile
from hearsay.model.text import MAX_TEXT_BYTES, decode_text, require_size
from hearsay.project import formats
from hearsay.project.documents import Document
from hearsay.project.source_files import ecosystem_of
from hearsay.project.trees import INSTALLED, MAX_FILE_BYTES, Tree, WorkTree

GENERATED = pattern(r"(?:\.lock|-lock\.(?:json|yaml)|\.sum|\.min\.js|\.snap|\.svg|\.jsonl?|\.[ct]sv|\.map)$")
SCRIPT = pattern(r"(?:^|/)(?:Dockerfile[\w.-]*|Makefile|Justfile)$|\.(?:sh|bash|zsh|ps1|dockerfile|ya?ml)$")
HASH_COMMENTS = pattern(r"\.(?:py[iw]?|rb|toml|cfg|ini|tf|r|pl)$")
SLASH_COMMENTS = pattern(r"\.(?:[cm]?[jt]sx?|go|rs|java|kts?|cs|c|h|cc|cpp|hpp|swift|scala|php|css|dart|vue|svelte)$")
PROSE = pattern(r"(?i)\.(?:ipynb|md|mdx|markdown|rst|txt|adoc)$|(?:^|/)(?:readme|change(?:log|s)|news|history)$")


def reason_to_pass_over(path: str, *, is_found: bool) -> str | None:
    """Why a file that nobody named is not read. One that was merely found must also be of a known kind."""
    if not INSTALLED.isdisjoint(path.split("/")):
        return "installed"
    if formats.is_lock(path):
        return "a lock file"
    if formats.is_project_file(path):
        return None
    if GENERATED.search(path):
        return "generated, or data"
    is_known = any(kind.search(path) for kind in (PROSE, HASH_COMMENTS, SLASH_COMMENTS, SCRIPT))
    return None if is_known or not is_found else "of a kind that is not read"


def document_of(
    data: bytes | None,
    name: str,
    location: str | None,
    origin: Literal["found", "changed"],
    added: frozenset[int] | None = None,
) -> Document | SkippedFile:
    name = name.encode(errors="replace").decode()
    if data is None:
        return SkippedFile(name, "it could not be opened", is_gap=True)
    try:
        text = decode_text(data, name)
    except InputError:
        return SkippedFile(name, "binary")
    if len(text) > MAX_TEXT_BYTES:
        return SkippedFile(name, "it is larger than 2 MB", is_gap=True)
    return Document(text, name, location, origin, added if "\n" in text else None)


def documents_at(paths: Sequence[str], tree: Tree) -> Iterator[Document | SkippedFile]:
    """One for each of these paths in a project."""
    for path, data in zip(paths, tree.read_all(paths), strict=True):
        yield document_of(data, path, path, "found")


def documents_of(names: Sequence[str], root: Path | None) -> Iterator[Document | SkippedFile]:
    for name in dict.fromkeys(names):
        path = Path(name)
        if not os.path.isdir(name):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
            yield _named(name, root)
            continue
        tree, inside = WorkTree(path), location_of(path, root)
        for each in tree.paths:
            shown = (path / each).as_posix()
            if (reason := reason_to_pass_over(each, is_found=True)) and not _is_a_script(each, tree):
                yield SkippedFile(shown, reason)
            elif tree.has(each):
                yield document_of(
                    tree.read(each), shown, None if inside is None else Path(inside, each).as_posix(), "found"
                )


def _is_a_script(path: str, tree: WorkTree) -> bool:
    if "." in path.rpartition("/")[2] or not INSTALLED.isdisjoint(path.split("/")):
        return False
    return bool(ecosystem_of(path, (tree.read(path) or b"")[:200].decode(errors="replace")))


def _named(name: str, root: Path | None) -> Document:
    try:
        with Path(name).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        location = location_of(Path(name), root)
        siblings = frozenset(each.name for each in Path(name).parent.iterdir()) if location is None else frozenset()
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > (MAX_FILE_BYTES if formats.is_lock(name) else 4 * MAX_TEXT_BYTES):
        raise InputError(f"{name} is larger than {30 if formats.is_lock(name) else 2} MB; split it and check the parts")
    text = decode_text(data, name)
    if not formats.is_lock(name):
        require_size(text, name)
    return Document(text, name.encode(errors="replace").decode(), location, "named", siblings=siblings)


def location_of(path: Path, root: Path | None) -> str | None:
    absolute = path.resolve()
    return absolute.relative_to(root.resolve()).as_posix() if root and absolute.is_relative_to(root.resolve()) else None

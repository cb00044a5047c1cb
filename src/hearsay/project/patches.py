"""A unified diff that the user gives. A file is read whole where the project has it, and else hunk by hunk."""

import codecs
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from hearsay.model.errors import InputError
from hearsay.model.patterns import pattern
from hearsay.model.report import SkippedFile
from hearsay.model.text import decode_text
from hearsay.project.changes import Changes
from hearsay.project.documents import Document
from hearsay.project.files import reason_to_pass_over
from hearsay.project.trees import Overlay, Tree

COLOUR = pattern(r"\x1b\[[\d;]*m")
PREFIX = pattern(r"^[abciow12]/")  # diff.mnemonicPrefix names what is compared
GIT_HEADER = pattern(
    r"diff --git |index \w+\.\.|(?:new file|deleted file|old|new) mode \d|(?:dis)?similarity index |"
    r"(?:rename|copy) (?:from|to) |Binary files |Submodule "
)


def from_diff(diff: str, tree: Tree | None) -> Changes:
    if COLOUR.match(diff):
        diff = COLOUR.sub("", diff)
    files: list[Document | SkippedFile] = []
    before: dict[str, bytes | None] = {}
    after: dict[str, bytes | None] = {}
    for path, hunks, offsets in _patches(diff):
        versions = _both_versions(hunks, _text(tree, path))
        if versions:
            before[path], after[path] = versions[0].encode() or None, versions[1].encode()
        added = frozenset(line.target_line_no for hunk in hunks for line in hunk if line.is_added)
        if reason := reason_to_pass_over(path, is_found=False):
            files.append(SkippedFile(path, reason))
        elif versions and added:
            files.append(Document(versions[1], path, path, "changed", added, diff=diff, diff_offsets=offsets))
        else:
            files += (
                Document(_side(hunk, "-"), path, path, "changed", added, hunk.target_start, False, diff, offsets)
                for hunk in hunks
                if hunk.added
            )
    return Changes(iter(files), Overlay(after, tree), Overlay(before, tree), list(before))


def _patches(diff: str) -> Iterator[tuple[str, list[Any], dict[int, int]]]:
    """Each file's path, its hunks, and the offset in the diff of each line that the change leads to."""
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    lines = diff.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    # The parser knows only some of the ways in which git writes its own headers, and needs none of them.
    kept = [n for n, line in enumerate(lines[: -1 if diff.endswith("\n") else None]) if not GIT_HEADER.match(line)]
    try:
        patches = PatchSet([lines[number].rstrip("\r") + "\n" for number in kept])
    except (UnidiffParseError, UnboundLocalError, ValueError, AttributeError, IndexError) as error:
        raise InputError(f"the diff cannot be read: {str(error).strip()}") from None
    if diff.strip() and not patches and not diff.startswith("diff --git "):
        raise InputError("the input is not a unified diff")
    for patch in patches:
        own = [line for hunk in patch for line in hunk if line.is_added or line.is_context]
        offsets = {
            n.target_line_no: starts[kept[n.diff_line_no - 1]] + 1 for n in own if n.target_line_no and n.diff_line_no
        }
        source, target = _unquoted(patch.source_file), _unquoted(patch.target_file)
        if target != "/dev/null":
            yield (target if source == target and target[:2] != "b/" else PREFIX.sub("", target)), list(patch), offsets


def _unquoted(name: str) -> str:
    if not name.startswith('"'):
        return name
    try:
        return codecs.escape_decode(name.strip('"').encode())[0].decode(errors="replace")
    except ValueError:
        return name


def _text(tree: Tree | None, path: str) -> str | None:
    data = tree.read(path) if tree and not path.startswith("/") and ".." not in path.split("/") else None
    try:
        return None if data is None else decode_text(data, path)
    except InputError:
        return None


def _side(hunk: Any, without: str) -> str:
    return "".join(line.value for line in hunk if line.line_type not in (without, "\\"))


def _both_versions(hunks: list[Any], current: str | None) -> tuple[str, str] | None:
    """The file before and after, whether or not the project's copy has had the change yet."""
    if len(hunks) == 1 and hunks[0].source_start == 0 and not current:
        return "", _side(hunks[0], "-")
    if current is None:
        return None
    current = re.sub(r"\r\n", "\n", current.removesuffix("\n").removesuffix("\r")) + "\n"
    if (earlier := _applied(hunks, current, undo=True)) is not None:
        return earlier, current
    later = _applied(hunks, current, undo=False)
    return None if later is None else (current, later)


def _applied(hunks: list[Any], text: str, *, undo: bool) -> str | None:
    lines = [f"{line}\n" for line in text.split("\n")[:-1]]
    for hunk in reversed(hunks):
        old, new = (_side(hunk, "-"), _side(hunk, "+")) if undo else (_side(hunk, "+"), _side(hunk, "-"))
        start, length = (hunk.target_start, hunk.target_length) if undo else (hunk.source_start, hunk.source_length)
        start -= 1 if length else 0
        if "".join(lines[start : start + length]) != old:
            return None
        lines[start : start + length] = [new]
    return "".join(lines)

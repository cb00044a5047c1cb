"""Applies the edits that findings carry."""

import difflib
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from hearsay.model.errors import InputError
from hearsay.model.findings import Edit
from hearsay.model.report import Report
from hearsay.project.saved import Saved, saved_as, write_whole


class Mended(NamedTuple):
    path: Path
    saved: Saved
    text: str

    @property
    def diff(self) -> str:
        name = self.path.as_posix()
        lines = difflib.unified_diff(self.saved.text.splitlines(), self.text.splitlines(), name, name, lineterm="")
        return "\n".join(lines).encode(errors="replace").decode()


def mended_files(report: Report, root: Path | None, *, is_of_a_diff: bool) -> list[Mended]:
    """Nothing is written yet. A manifest, and any file of a diff, is named from the project's root."""
    edits: defaultdict[Path, set[Edit]] = defaultdict(set)
    for claim in report.new_contradictions:
        if claim.edit and claim.span and claim.span.file:
            is_from_root = root and (is_of_a_diff or claim.kind.startswith("install-"))
            edits[root / claim.span.file if root and is_from_root else Path(claim.span.file)].add(claim.edit)
    found = []
    for path, own in edits.items():
        try:
            saved = saved_as(path.read_bytes(), str(path))
        except OSError as error:
            raise InputError(f"nothing was written, since {path} cannot be read: {error.strerror}") from None
        if (text := _edited(saved.text, own)) != saved.text:
            found.append(Mended(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path, saved, text))
    return found


def _edited(text: str, edits: set[Edit]) -> str:
    """An edit whose words are not at its place is left out."""
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    for edit in sorted(edits, key=lambda each: (each.line, each.column), reverse=True):
        at = starts[edit.line - 1] + edit.column - 1 if edit.line <= len(starts) else len(text) + 1
        if text.startswith(edit.old, at):
            text = text[:at] + edit.new + text[at + len(edit.old) :]
    return text


def save(files: list[Mended]) -> None:
    for each in files:
        write_whole(each.path, each.saved.bytes_of(each.text))

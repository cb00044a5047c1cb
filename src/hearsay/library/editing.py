"""Check the lines that an edit has just changed."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hearsay.context import Context
from hearsay.job import Job
from hearsay.model.errors import InputError
from hearsay.model.report import SkippedFile
from hearsay.model.text import decode_text
from hearsay.project import git
from hearsay.project.changes import changed_lines
from hearsay.project.documents import Document
from hearsay.project.files import document_of, location_of, reason_to_pass_over
from hearsay.project.trees import Overlay, WorkTree


def edit_job(edits: Mapping[Path, Sequence[tuple[str, str]]], context: Context) -> Job:
    """Each file comes with the texts that were replaced in it. Without those, it is compared with its last commit."""
    documents: list[Document | SkippedFile] = []
    before: dict[str, bytes | None] = {}
    for path, replacements in edits.items():
        location = location_of(path, context.repo)
        if reason_to_pass_over(location or path.name, is_found=True) or not path.is_file():
            continue
        document = document_of(WorkTree(path.parent).read(path.name), location or path.name, location, "changed")
        if isinstance(document, Document):
            old = _undone(document.text, replacements) or _committed(path)
            document.added = changed_lines(old, document.text)
            document.siblings = frozenset(() if location else (each.name for each in path.parent.iterdir()))
            if location:
                before[location] = old.encode() or None
        documents.append(document)
    project = context.project()
    job = Job(documents)
    return job.as_a_change(project.at(Overlay(before, project.tree)), list(before)) if project and before else job


def _undone(text: str, replacements: Sequence[tuple[str, str]]) -> str | None:
    text = text.replace("\r\n", "\n")
    for old, new in reversed(replacements):
        if text.count(new) != 1:
            return None
        text = text.replace(new, old)
    return text if replacements else None


def _committed(path: Path) -> str:
    try:
        (data,) = git.blobs(path.parent, [f"HEAD:./{path.name}"]) if git.git_root(path.parent) else [None]
        return decode_text(data or b"", path.name)
    except InputError:
        return ""

"""Saves most of the reading of a large project: what is unchanged is kept, and the rest is shared among the cores."""

import hashlib
import os
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec

from hearsay.code.model import EDITION
from hearsay.code.scanning import dialect_of, question_on, scanned
from hearsay.code.scans import Scan
from hearsay.model import VERSION
from hearsay.model.claims import Claim
from hearsay.model.deadline import check_time
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.project.formats import is_project_file
from hearsay.project.source_files import ecosystem_of
from hearsay.store.lookup import Shared

WORTH_SHARING = 300_000  # characters. With fewer, starting processes costs more than it saves


class Said(NamedTuple):
    """What a file's words claim. Those of a source file are its comments."""

    claims: list[Claim]
    notes: list[str]


ReadComments = Callable[[Document], Said]
_work: tuple[Sequence[Document], ReadComments]  # what a forked worker inherits


class KeptReading:
    def __init__(self, project: Project, shared: Shared, read_comments: ReadComments) -> None:
        self._project, self._shared, self._read_comments = project, shared, read_comments

    def said_in(self, document: Document) -> Said:
        return self._shared.derived_from_input(self._question(document), Said, lambda: self._read_comments(document))

    def read_ahead(self, documents: Sequence[Document]) -> None:
        """Reads on all cores what is not kept yet. A process with other threads cannot be forked safely."""
        can_fork = hasattr(os, "fork") and threading.active_count() == 1 and (os.cpu_count() or 1) > 1
        if not can_fork or not self._shared.store or sum(len(document.text) for document in documents) < WORTH_SHARING:
            return
        new = [document for document in documents if not self._shared.has_derived(self._question(document))]
        if sum(len(document.text) for document in new) >= WORTH_SHARING:
            self._share_out(new)

    def _share_out(self, documents: Sequence[Document]) -> None:
        import multiprocessing

        global _work
        _work = (documents, self._read_comments)
        with multiprocessing.get_context("fork").Pool() as pool:
            for index, said, scan in pool.imap_unordered(_read, range(len(documents)), chunksize=4):
                check_time()
                document = documents[index]
                if scan is not None:
                    self._shared.keep_derived(self._question(document), said)
                    self._shared.keep_derived(question_on(document.text, _dialect_of(document)), scan)

    def _question(self, document: Document) -> str:
        digest = hashlib.sha256(document.text.encode(errors="replace")).hexdigest()
        return f"comments{EDITION} {VERSION} {self._pins} {document.name} {document.location} {digest}"

    @cached_property
    def _pins(self) -> str:
        """The reader knows a package's name by the project's pins."""
        return hashlib.sha256(msgspec.json.encode(self._project.packages)).hexdigest()[:16]


def is_source(document: Document) -> bool:
    """A whole file of code. Of one that changed, only some lines are read."""
    is_code = document.origin in ("named", "found") and ecosystem_of(document.name or "", document.text)
    return bool(is_code) and not (document.name or "").endswith((".ipynb", "setup.py"))


def is_only_words(document: Document) -> bool:
    """A file of a folder that has no block of code, and so needs no more than its claims kept."""
    name = document.name or ""
    has_code = "```" in document.text or "~~~" in document.text or name.endswith(".ipynb")
    return document.origin == "found" and not has_code and not is_project_file(name)


def _dialect_of(document: Document) -> str:
    return dialect_of(document.name or "", ecosystem_of(document.name or "", document.text) or "")


def _read(index: int) -> tuple[int, bytes, bytes | None]:
    """A file that fails here is read again in the main process, which reports why."""
    documents, read_comments = _work
    document = documents[index]
    try:
        scan: Scan | str = scanned(
            document.text, _dialect_of(document), ecosystem_of(document.name or "", document.text) or ""
        )
        return index, msgspec.json.encode(read_comments(document)), msgspec.json.encode(scan)
    except Exception:
        return index, b"", None

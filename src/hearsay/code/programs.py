"""A program's scan, placed in the document that holds it."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from msgspec import Struct

from hearsay.code.linking import File, Passed
from hearsay.code.model import Use
from hearsay.code.scanning import Scanner
from hearsay.code.scans import Occurrence, Scan
from hearsay.model.deadline import check_time
from hearsay.model.errors import InputError
from hearsay.model.pins import Pin
from hearsay.model.report import SkippedFile
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.project.files import documents_at, reason_to_pass_over
from hearsay.project.source_files import Offset, Snippet, ecosystem_of, top_of


class Placed(NamedTuple):
    """A use of a library, and its stretch of the document."""

    use: Use
    start: int
    end: int
    excuse: str = ""
    passed: Passed = ()
    may_await_its_runtime: bool = False


class Program(Struct, eq=False):
    ecosystem: str
    document: Document
    file: File
    offset: Offset
    left_out: str = ""  # what of it could not be scanned, if anything
    # What the text around a snippet says: the package of an import, and whether it speaks of a runtime's version.
    stated: dict[str, Pin] = {}
    names_runtime: bool = False

    @property
    def is_snippet(self) -> bool:
        return self.file.is_snippet

    @property
    def imports(self) -> tuple[str, ...]:
        return self.file.scan.imports

    def reported_occurrences(self) -> list[Occurrence]:
        if self.document.is_all_reported:
            return self.file.scan.occurrences
        return [each for each in self.file.scan.occurrences if self.document.is_reported(*self.stretch_of(each))]

    def stretch_of(self, occurrence: Occurrence) -> tuple[int, int]:
        line = occurrence.line - 1
        return self.offset(line, occurrence.column), self.offset(line, occurrence.end_column)


def program_in_file(document: Document, scanner: Scanner) -> Program | None:
    """Raises InputError, with the reason, where the file is a program that cannot be read."""
    path = document.name or ""
    if document.origin == "prose" or not (ecosystem := ecosystem_of(path, document.text)):
        return None
    if not document.is_whole:
        raise InputError("the diff holds only a part of it, so its code was not checked")
    if path.endswith(".ipynb"):
        return _notebook(document, scanner)
    scan = scanner.of_file(document.text, path, ecosystem)
    # Only Python takes a lone carriage return for the end of a line.
    text = document.text
    lines = re.split(r"\n|\r(?!\n)", text) if ecosystem == "pypi" and "\r" in text else text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    return Program(ecosystem, document, _file(document, scan), lambda line, column: starts[line] + column)


def programs_at(paths: Iterable[str], project: Project, scanner: Scanner, skipped: list[SkippedFile]) -> list[Program]:
    """Those among the paths. One that cannot be read is added to `skipped`."""
    sources = [path for path in paths if ecosystem_of(path) and not reason_to_pass_over(path, is_found=True)]
    programs = []
    for document in documents_at(list(filter(project.tree.has, sources)), project.tree):
        check_time()
        if isinstance(document, SkippedFile):
            skipped.append(document)
            continue
        try:
            programs.append(program_in_file(document, scanner))
        except InputError as error:
            skipped.append(SkippedFile(document.name or "", str(error), is_gap=True))
    return list(filter(None, programs))


def program_in_snippet(snippet: Snippet, document: Document, scanner: Scanner) -> Program | None:
    try:
        scan = scanner.of_code(snippet.code, snippet.dialect, snippet.ecosystem)
    except InputError:
        return None  # it is a sketch
    tops = {top_of(module, snippet.ecosystem) for module in scan.imports}
    stated = {top: pin for top in sorted(tops) if (pin := snippet.stated(top))}
    file = _file(document, scan, is_snippet=True)
    return Program(snippet.ecosystem, document, file, snippet.offset, "", stated, snippet.names_runtime)


def _notebook(document: Document, scanner: Scanner) -> Program:
    from hearsay.code.python.syntax import parse
    from hearsay.project.notebooks import notebook_in

    notebook = notebook_in(document.text, lambda code: parse(code) is not None)
    file = _file(document, scanner.of_code(notebook.code, "py", "pypi"))
    return Program("pypi", document, file, notebook.offset, notebook.left_out)


def _file(document: Document, scan: Scan, *, is_snippet: bool = False) -> File:
    return File(document.location or "", scan, document.siblings, is_snippet)

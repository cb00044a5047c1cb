"""A program's uses of libraries, placed in the document that holds it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from hearsay.code.language import language_of
from hearsay.code.model import Scan, Use
from hearsay.model.errors import InputError
from hearsay.model.pins import Pin
from hearsay.project.documents import Document
from hearsay.project.source_files import Offset, Snippet, ecosystem_of, top_of


class Placed(NamedTuple):
    use: Use
    start: int
    end: int
    excuse: str = ""


@dataclass(eq=False)
class Program:
    ecosystem: str
    document: Document
    uses: list[Placed]
    imports: tuple[str, ...]
    is_snippet: bool = False
    # What the text around a snippet says: the package of an import, and whether it speaks of a runtime's version.
    stated: dict[str, Pin] = field(default_factory=dict)
    names_runtime: bool = False


def program_in_file(document: Document) -> Program | None:
    """Raises InputError, with the reason, where the file is a program that cannot be read."""
    path = document.name or ""
    if not (ecosystem := ecosystem_of(path)) or document.origin == "prose":
        return None
    if not document.is_whole:
        raise InputError("the diff holds only a part of it, so its code was not checked")
    if path.endswith(".ipynb"):
        return _notebook(document)
    scan = language_of(ecosystem).scan(document.text, path.rpartition(".")[2])
    if scan is None:
        raise InputError("it does not parse, so its code was not checked")
    # Only Python takes a lone carriage return for the end of a line.
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n" if ecosystem == "pypi" else r"\n", document.text))]
    return _program(ecosystem, document, scan, lambda line, column: starts[line] + column)


def program_in_snippet(snippet: Snippet, document: Document) -> Program | None:
    """One that does not parse is a sketch, and is passed over."""
    scan = language_of(snippet.ecosystem).scan(snippet.code, snippet.dialect)
    if scan is None:
        return None
    program = _program(snippet.ecosystem, document, scan, snippet.offset)
    tops = {top_of(module, snippet.ecosystem) for module in scan.imports}
    program.stated = {top: pin for top in sorted(tops) if (pin := snippet.stated(top))}
    program.is_snippet, program.names_runtime = True, snippet.names_runtime
    return program


def _notebook(document: Document) -> Program:
    from hearsay.project.notebooks import cells_of

    cells = [cell for cell in cells_of(document.text) if cell.kind == "code"]
    places = [(cell, number) for cell in cells for number in range(len(cell.lines))]
    scan = language_of("pypi").scan("\n".join(line for cell in cells for line in cell.python()), "py")
    if scan is None:
        raise InputError("one of its cells does not parse, so its code was not checked")
    return _program("pypi", document, scan, lambda line, column: places[line][0].offset(places[line][1], column))


def _program(ecosystem: str, document: Document, scan: Scan, offset: Offset) -> Program:
    every = (
        Placed(use, offset(line - 1, start), offset(line - 1, end), excuse)
        for use, line, start, end, excuse in scan.occurrences
    )
    reported = [placed for placed in every if document.reported_line(placed.start, placed.end)]
    return Program(ecosystem, document, reported, scan.imports)

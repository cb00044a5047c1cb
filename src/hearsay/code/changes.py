"""What a change breaks on lines that it does not touch: the uses that fail after it, and did not before."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from hearsay.code.programs import Program, program_in_file
from hearsay.code.scanning import Scanner
from hearsay.code.tally import Result
from hearsay.model.errors import InputError
from hearsay.model.findings import is_false
from hearsay.model.text import decode_text
from hearsay.project import Project, is_own
from hearsay.project.documents import Document
from hearsay.project.files import document_of, reason_to_pass_over
from hearsay.project.source_files import ENDINGS, ecosystem_of

MAX_IMPORTERS = 300


def reached_by(changed: Collection[str], project: Project, before: Project, scanner: Scanner) -> list[str]:
    """The changed files and, by a quick look, the importers of those that now hand on something else."""
    reached = dict.fromkeys(changed)
    for ecosystem, endings in ENDINGS.items():
        sources = [path for path in changed if path.endswith(endings)]
        offered = (_offered(sources, each, scanner, ecosystem) for each in (before, project))
        fresh = [path for path, old, new in zip(sources, *offered, strict=True) if old != new]
        for _ in range(2):
            if fresh:
                names = "|".join(sorted({re.escape(_imported_as(path)) for path in fresh}))
                imports = re.compile(rf"(?m)^.*\b(?:import|require|from)\b.*\b(?:{names})\b")
                words = re.compile(names)
                texts = project.code(ecosystem).items()
                fresh = [p for p, text in texts if p not in reached and words.search(text) and imports.search(text)]
                reached |= dict.fromkeys(filter(is_own, fresh[:MAX_IMPORTERS]))
    return list(reached)


def _offered(paths: Sequence[str], project: Project, scanner: Scanner, ecosystem: str) -> Iterator[object]:
    """All of each file that another file's uses can lead through. None for one that is missing or does not parse."""
    for path, data in zip(paths, project.tree.read_all(paths), strict=True):
        try:
            scan = scanner.of_file(decode_text(data, path), path, ecosystem) if data is not None else None
        except InputError:
            scan = None
        known = {name: chain for name, chain in scan.exports.items() if chain} if scan else {}
        yield scan and (scan.definitions, known, scan.stars, scan.fixtures, scan.patches)


def _imported_as(path: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return (posixpath.basename(folder) or name) if name in ("__init__", "index") else name


def programs_at(paths: Sequence[str], project: Project, scanner: Scanner) -> Iterator[Program]:
    wanted = [path for path in paths if project.tree.has(path) and not reason_to_pass_over(path, is_found=True)]
    for path, data in zip(wanted, project.tree.read_all(wanted), strict=True):
        document = document_of(data, path, path, "found")
        if isinstance(document, Document) and ecosystem_of(path, document.text):
            try:
                yield from filter(None, [program_in_file(document, scanner)])
            except InputError:
                continue  # if the change touches it, the reading of the change has said so


def brought_in(after: Sequence[Result], before: Sequence[Result]) -> list[Result]:
    """A finding is known by its line's text, so that it stays the same one when the line or its file moves."""

    def identity(result: Result) -> object:
        claim = result[0]
        if claim.kind.startswith("install-"):  # its line is the range, which may change and stay wrong
            return claim.fields.package, claim.fields.symbol, claim.fields.parameter
        return claim.type, claim.reading.words, claim.source_sentence, is_false(*result)

    known, new = Counter(map(identity, before)), []
    for result in after:
        known[identity(result)] -= 1
        new += [result] if known[identity(result)] < 0 else []
    return new

"""The files in which a change may break something, chosen by a quick look at their text."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hearsay.code.scanning import Scanner
from hearsay.model.errors import InputError
from hearsay.project import Project, formats, is_own
from hearsay.project.documents import Document
from hearsay.project.files import documents_at
from hearsay.project.source_files import ENDINGS, ecosystem_of
from hearsay.unrun.kinds import is_page_or_example, is_script_or_settings

WORD = re.compile(r"\w{2,}")


class Edited(NamedTuple):
    """A source file before and after. A text is empty where there is no file."""

    path: str
    old: str
    new: str


def reached_by(changed: Sequence[str], project: Project, before: Project, scanner: Scanner) -> list[str]:
    sources = [path for path in changed if ecosystem_of(path)]
    edits = list(map(Edited, sources, _texts(sources, before), _texts(sources, project)))
    changing_what_they_offer = [edit.path for edit in edits if _changes_what_it_offers(edit, scanner)]
    reached = [*changed, *_importers_of(changing_what_they_offer, project)]
    others = [path for path in project.tree.paths if is_own(path)]
    if any(map(formats.is_project_file, changed)):
        reached += [path for path in others if is_script_or_settings(path) or is_page_or_example(path)]
    elif words := _words_taken_out(edits):
        reached += _spelling_any(words, list(filter(is_page_or_example, others)), project)
    return list(dict.fromkeys(reached))


def _texts(paths: Sequence[str], project: Project) -> Iterator[str]:
    for document in documents_at(paths, project.tree):
        yield document.text if isinstance(document, Document) else ""


def _changes_what_it_offers(edit: Edited, scanner: Scanner) -> bool:
    """Whether another file's uses may now lead elsewhere. None that worked went through a name that is new."""
    try:
        old, new = (scanner.offered_by(text, edit.path, ecosystem_of(edit.path) or "") for text in (edit.old, edit.new))
    except InputError:
        return True
    if not edit.old or (new.stars and new.exports != old.exports):  # a new file or name may hide another
        return True
    keeps_its_names = all(new.exports.get(name) == chain for name, chain in old.exports.items())
    keeps_its_definitions = new.definitions[: len(old.definitions)] == old.definitions
    keeps_the_rest = (new.stars, new.fixtures, new.patches) == (old.stars, old.fixtures, old.patches)
    return not (keeps_its_names and keeps_its_definitions and keeps_the_rest)


def _importers_of(paths: Sequence[str], project: Project) -> Iterator[str]:
    """With their own importers, however far."""
    for ecosystem, endings in ENDINGS.items():
        latest = [path for path in paths if path.endswith(endings)]
        left = {path: text for path, text in project.code(ecosystem).items() if is_own(path)} if latest else {}
        while latest:
            names = "|".join(sorted({re.escape(_imported_as(path)) for path in latest}))
            spelled = re.compile(names)
            imported = re.compile(rf"(?m)^(?:.*\b(?:import|require|from)\b.*\b(?:{names})\b|\s+(?:{names}),\s*$)")
            latest = [path for path, text in left.items() if spelled.search(text) and imported.search(text)]
            yield from latest
            for path in latest:
                del left[path]


def _imported_as(path: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return (posixpath.basename(folder) or name) if name in ("__init__", "index") else name


def _words_taken_out(edits: Sequence[Edited]) -> set[str]:
    """An example breaks only if it spells something of a line that is gone, or a module that is."""
    words: set[str] = set()
    for path, old, new in edits:
        gone = Counter(old.splitlines()) - Counter(new.splitlines())
        words.update(WORD.findall("\n".join(gone)))
        if old and not new:
            words.add(_imported_as(path))
    return words


def _spelling_any(words: set[str], paths: Sequence[str], project: Project) -> Iterator[str]:
    for path, text in zip(paths, _texts(paths, project), strict=True):
        if not words.isdisjoint(WORD.findall(text)):
            yield path

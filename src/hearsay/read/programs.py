"""The programs in a document: the whole of a source file, a notebook's cells, or fenced blocks."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate

from hearsay.code.model import Uses
from hearsay.model import symbols
from hearsay.model.ecosystems import loose_name
from hearsay.model.errors import InputError
from hearsay.model.patterns import pattern
from hearsay.model.pins import Pin
from hearsay.project.documents import Document
from hearsay.project.programs import Placed, Program, top_of
from hearsay.read.link.subjects import topic
from hearsay.read.link.symbols import owns
from hearsay.read.sentence import Sentence

Offset = Callable[[int, int], int]  # from a line, counted from 0, and a column to the document's offset

PYTHON_FENCES = ("python", "py", "python3", "pycon")
JAVASCRIPT_FENCES = ("js", "javascript", "ts", "typescript", "mjs", "cjs", "jsx", "tsx")
SCRIPT = pattern(r"(?<!\.d)\.(?:[cm]?[jt]s|[jt]sx|vue|svelte)$")
LONGEST_SNIPPET = 40_000
SHOWN_AS_WRONG = pattern(
    r"(?m)(?:#|//)(?:\W*(?i:bad|old|before|don't|error|was)\b|.*(?:❌|✗|\b[A-Z]\w*Error\b|\b(?i:wrong|broken|incorrect|"
    r"fails?|raises|throws|no longer|removed|deprecated|pseudo\w*|hypothetical|propos\w+|"
    r"(?:does not|doesn't) (?:work|exist))\b))"
)
PROMPT = pattern(r"\s*(?:>>>|\.\.\.)(?: |$)")
NAMES_RUNTIME = pattern(r"(?i)\b(?:python|node(?:\.?js)?) v?\d")


def ecosystem_of(path: str) -> str | None:
    return "pypi" if path.endswith((".py", ".ipynb")) else "npm" if SCRIPT.search(path) else None


def program_in_file(document: Document) -> Program | None:
    """Raises InputError, with the reason, where the file is a program that cannot be read."""
    path = document.name or ""
    if not (ecosystem := ecosystem_of(path)) or document.origin == "prose":
        return None
    if not document.is_whole:
        raise InputError("the diff holds only a part of it, so its code was not checked")
    if path.endswith(".ipynb"):
        return _notebook(document)
    found = _uses(ecosystem, document.text, path.rpartition(".")[2])
    if found is None:
        raise InputError("it does not parse, so its code was not checked")
    # Only Python takes a lone carriage return for the end of a line.
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n" if ecosystem == "pypi" else r"\n", document.text))]
    return _program(ecosystem, document, found, lambda line, column: starts[line] + column)


def _uses(ecosystem: str, code: str, language: str) -> Uses | None:
    if ecosystem == "pypi":
        from hearsay.code.python.scan import walk as python

        return python.uses_in(code)
    from hearsay.code.typescript.scan import walk as typescript

    is_typescript = language.endswith(("ts", "tsx", "typescript"))
    if language in ("vue", "svelte"):
        scripts, kept = list(typescript.scripts_in(code)), re.sub(r"[^\n]", " ", code)
        for start, end, _ in scripts:
            kept = f"{kept[:start]}{code[start:end]};{kept[end + 1 :]}"
        code, is_typescript = kept, any(is_typed for _, _, is_typed in scripts)
    read = partial(typescript.uses_in, code, is_typescript=is_typescript)
    # Angle brackets are elements or casts, and a fence's label may not say which.
    return read(has_markup=not is_typescript or language == "tsx") or read(
        has_markup=is_typescript and language != "tsx"
    )


def _program(ecosystem: str, document: Document, found: Uses, offset: Offset) -> Program:
    placed = (
        Placed(use, offset(line - 1, start), offset(line - 1, end)) for use, line, start, end in found.occurrences
    )
    return Program(ecosystem, document, [each for each in placed if document.reported_line(*each[1:])], found.imports)


def _notebook(document: Document) -> Program:
    from hearsay.project.notebooks import cells_of

    cells = [cell for cell in cells_of(document.text) if cell.kind == "code"]
    places = [(cell, number) for cell in cells for number in range(len(cell.lines))]
    found = _uses("pypi", "\n".join(line for cell in cells for line in cell.python()), "")
    if found is None:
        raise InputError("one of its cells does not parse, so its code was not checked")
    return _program("pypi", document, found, lambda line, column: places[line][0].offset(places[line][1], column))


def snippets_in(sentences: Iterable[Sentence], document: Document) -> Iterator[Program]:
    """One that does not parse is a sketch, and is passed over."""
    for sentence in sentences:
        block = sentence.block
        if block.kind != "code" or block.quoted or not ("import" in sentence.raw or "require(" in sentence.raw):
            continue
        language = re.split(r"[\s{,]", block.language)[0]
        ecosystem = "pypi" if language in PYTHON_FENCES else "npm" if language in JAVASCRIPT_FENCES else None
        if not ecosystem or len(sentence.raw) > LONGEST_SNIPPET or SHOWN_AS_WRONG.search(sentence.raw):
            continue
        lines = sentence.raw.split("\n")
        margins = _margins(lines)
        starts = list(accumulate((len(line) + 1 for line in lines), initial=block.start))
        found = _uses(
            ecosystem, "\n".join(line[margin:] for line, margin in zip(lines, margins, strict=True)), language
        )
        if found is None:
            continue

        def offset(
            line: int,
            column: int,
            sentence: Sentence = sentence,
            starts: list[int] = starts,
            margins: list[int] = margins,
        ) -> int:
            at = starts[line] + margins[line] + column
            return sentence.story.span(at, at).start

        program = _program(ecosystem, document, found, offset)
        tops = {top_of(module, ecosystem) for module in found.imports}
        program.stated = {top: pin for top in sorted(tops) if (pin := _stated(sentence, top, ecosystem))}
        program.is_snippet, program.names_runtime = True, bool(NAMES_RUNTIME.search(sentence.story.text))
        yield program


def _margins(lines: Sequence[str]) -> list[int]:
    """Where the code starts in each line: after the block's indentation, or after a prompt."""
    if any(line.lstrip().startswith(">>> ") for line in lines):
        return [found.end() if (found := PROMPT.match(line)) else len(line) for line in lines]
    return [min(len(line) - len(line.lstrip()) for line in lines if line.strip())] * len(lines)


def _stated(sentence: Sentence, top: str, ecosystem: str) -> Pin | None:
    name = symbols.distribution_of(top) if ecosystem == "pypi" else top
    around, story = topic(sentence), sentence.story
    if around and around.version and not around.doubt and (owns(around, top) or around.name.text == name):
        return Pin(ecosystem=ecosystem, name=around.name.text, range=around.version, basis="text")
    if not (evidence := story.lexicon.shown.get(loose_name(name))):
        return None
    is_private, releases = any(each.is_private for each in evidence.values()), story.releases.get(loose_name(name), {})
    versions = [version for version, each in releases.items() if each.role == "new"] or list(releases)
    if len(versions) == 1 and not is_private:
        return Pin(ecosystem=ecosystem, name=name, range=versions[0], basis="text")
    return Pin(ecosystem=ecosystem, name=name, basis="guess", is_private=is_private)

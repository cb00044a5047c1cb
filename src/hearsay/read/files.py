"""What to read of a file, by its kind: all of a document, a manifest's dependencies, a program's comments."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from hearsay.model.claims import Span
from hearsay.model.patterns import pattern
from hearsay.project import Project, formats
from hearsay.project.documents import Document
from hearsay.project.files import HASH_COMMENTS, SCRIPT, SLASH_COMMENTS
from hearsay.project.manifest_lines import parser_for_file
from hearsay.project.source_files import ecosystem_of
from hearsay.read import Extracted, extract
from hearsay.read.names import Background

STRING = r"""'(?:[^'\\\n]|\\.){0,400}'|"(?:[^"\\\n]|\\.){0,400}\""""
HASH = pattern(rf"{STRING}|(?<!\S)#+(?!!)(.*)")
SLASH = pattern(rf"{STRING}|(?<![:\\])//[/!]?(.*)|(?:/\*+|^\s*\*(?!/)(?= |$))(.*?)(?:\*/|$)")
TRIPLE_QUOTE = pattern(r'"""|\'\'\'')
OPENS_A_LINE = pattern(rf"\s*r?(?:{TRIPLE_QUOTE.pattern})")
OPENS_A_VALUE = pattern(rf"[=(,]\s*\w{{0,2}}(?:{TRIPLE_QUOTE.pattern})")


def read_document(document: Document, project: Project, background: Background) -> list[Extracted]:
    """What it says in words, commands and manifests."""
    path = document.name or ""
    if "." not in path.rpartition("/")[2] and (ecosystem := ecosystem_of(path, document.text)):
        path += ".py" if ecosystem == "pypi" else ".js"  # a script's comments are those of its language
    if document.origin == "named" and formats.is_lock(path):
        from hearsay.read.locks import claims_in_lock

        return [Extracted(document.text, claims_in_lock(document, project), [], [], document.location)]
    if path.endswith(".ipynb") and document.origin != "prose":
        return list(_markdown_cells(document, background))
    read = partial(
        extract,
        file=document.name,
        background=background,
        is_wanted=lambda span: document.reported_line(span.start, span.end),
    )
    text, is_manifest = re.sub(r"\r(?!\n)", "\n", document.text), parser_for_file(path)
    is_code = is_manifest or SCRIPT.search(path)
    if document.origin == "prose" or not (is_code or HASH_COMMENTS.search(path) or SLASH_COMMENTS.search(path)):
        return [_placed(read(text), document)]
    found = [read(text, is_code=True)] if is_code else []
    comments = [] if path.endswith((".json", ".xml")) else list(_comments(text.split("\n"), path))
    commented = {number for number, line in enumerate(comments, document.first_line) if line.strip()}
    if any(document.added is None or number in document.added for number in commented):
        found.append(read("\n".join(comments), original=text))
    return [_placed(each, document) for each in found]


def _markdown_cells(document: Document, background: Background) -> Iterator[Extracted]:
    from hearsay.project.notebooks import cells_of

    for cell in (each for each in cells_of(document.text) if each.kind == "markdown"):
        own = Document("\n".join(cell.lines))
        found, claims = extract(own.text, document.name, background), []
        for claim in found.claims:
            ends = [(own.line_at(at), at) for at in ((claim.span.start, claim.span.end) if claim.span else ())]
            start, end = (cell.offset(line - 1, at - own.offset(line)) for line, at in ends)
            if document.reported_line(start, end):
                claims.append(replace(claim, span=document.span(start, end)))
        yield Extracted(document.text, claims, [], found.notes, document.location)


def _placed(found: Extracted, document: Document) -> Extracted:
    """With spans as the report gives them."""

    def placed(span: Span | None) -> Span | None:
        return span and document.span(span.start, span.end)

    claims = [
        replace(claim, span=placed(claim.span), source_sentence=document.words_at(sentence))
        for claim in found.claims
        if (sentence := placed(claim.reading.sentence))
    ]
    skipped = tuple(replace(each, span=placed(each.span)) for each in found.skipped)
    return Extracted(
        document.diff or document.text, claims, found.sentences, found.notes, document.location, skipped, placed
    )


def _comments(lines: list[str], path: str) -> Iterator[str]:
    """The lines with everything blanked but their comments and docstrings."""
    comments = SLASH if SLASH_COMMENTS.search(path) or path.endswith((".mod", ".gradle")) else HASH
    strings = _long_strings(lines) if path.endswith((".py", ".pyi")) else {}
    for number, line in enumerate(lines):
        if number in strings:
            yield TRIPLE_QUOTE.sub("   ", line) if strings[number] else " " * len(line)
            continue
        may_have_one = "#" in line or (comments is SLASH and ("/" in line or "*" in line))
        comment = next((found for found in comments.finditer(line) if found.lastindex), None) if may_have_one else None
        start, end = comment.span(comment.lastindex or 0) if comment else (0, 0)
        yield (" " * start + line[start:end]).ljust(len(line))


def _long_strings(lines: list[str]) -> dict[int, bool]:
    """The lines in triple quotes, and whether each is in a docstring. Other strings are data."""
    inside: dict[int, bool] = {}
    is_open, is_docstring, previous = False, False, ""
    for number, line in enumerate(lines):
        quotes = len(TRIPLE_QUOTE.findall(line))
        if quotes and not is_open:
            is_docstring = bool(OPENS_A_LINE.match(line)) and (
                not previous or previous[-1] == ":" or previous[0] == "#"
            )
            if quotes == 1 and not is_docstring and not inside and not OPENS_A_VALUE.search(line):
                # It closes a string, so the lines are a fragment that began inside one.
                inside = dict.fromkeys(range(number + 1), bool(TRIPLE_QUOTE.fullmatch(line.strip())))
                continue
        if quotes or is_open:
            inside[number], is_open = is_docstring, is_open != bool(quotes % 2)
        previous = line.strip() or previous
    return inside

"""What to read of a file, by its kind: all of a document, a manifest's dependencies, a program's comments."""

import re
from collections.abc import Iterator

from hearsay.model.patterns import pattern
from hearsay.project.manifest_lines import parser_for_file
from hearsay.read import Extracted, extract

GENERATED = pattern(r"(?:\.lock|-lock\.(?:json|yaml)|\.sum|\.min\.js|\.snap|\.svg|\.jsonl?|\.[ct]sv|\.map|\.ipynb)$")
SCRIPT = pattern(r"(?:^|/)(?:Dockerfile[\w.-]*|Makefile|Justfile)$|\.(?:sh|bash|zsh|ps1|dockerfile|ya?ml)$")
HASH_COMMENTS = pattern(r"\.(?:py|pyi|rb|toml|cfg|ini|tf|r|pl)$")
SLASH_COMMENTS = pattern(r"\.(?:[cm]?[jt]sx?|go|rs|java|kts?|cs|c|h|cc|cpp|hpp|swift|scala|php|css|dart|vue)$")
STRING = r"""'(?:[^'\\\n]|\\.){0,400}'|"(?:[^"\\\n]|\\.){0,400}\""""
HASH = pattern(rf"{STRING}|(?<!\S)#+(?!!)(.*)")
SLASH = pattern(rf"{STRING}|(?<![:\\])//[/!]?(.*)|(?:/\*+|^\s*\*(?!/)(?= |$))(.*?)(?:\*/|$)")
TRIPLE_QUOTE = pattern(r'"""|\'\'\'')


def is_document(path: str) -> bool:
    return not (
        parser_for_file(path) or SCRIPT.search(path) or HASH_COMMENTS.search(path) or SLASH_COMMENTS.search(path)
    )


def extract_file(text: str, path: str) -> list[Extracted]:
    """Each result's spans are offsets in `text`."""
    if is_document(path):
        return [extract(text, path)]
    found = []
    is_manifest = parser_for_file(path)
    if is_manifest or SCRIPT.search(path):
        found.append(extract(text, path, is_code=True))
    if not path.endswith((".json", ".xml")):
        found.append(extract("\n".join(_comments(text.split("\n"), path)), path, original=text))
    return found


def _comments(lines: list[str], path: str) -> Iterator[str]:
    """The lines with everything blanked but their comments and docstrings."""
    comments = SLASH if SLASH_COMMENTS.search(path) or path.endswith((".mod", ".gradle")) else HASH
    strings = _long_strings(lines) if path.endswith((".py", ".pyi")) else {}
    for number, line in enumerate(lines):
        if number in strings:
            yield TRIPLE_QUOTE.sub("   ", line) if strings[number] else " " * len(line)
            continue
        comment = next((found for found in comments.finditer(line[:2000]) if found.lastindex), None)
        start, end = comment.span(comment.lastindex or 0) if comment else (0, 0)
        yield (" " * start + line[start:end]).ljust(len(line))


def _long_strings(lines: list[str]) -> dict[int, bool]:
    """The lines in triple quotes, and whether each is in a docstring. Other strings are data."""
    inside: dict[int, bool] = {}
    is_docstring: bool | None = None
    previous = ""
    for number, line in enumerate(lines):
        quotes = len(TRIPLE_QUOTE.findall(line))
        if is_docstring is None and quotes:
            opens = bool(re.match(r"\s*r?(?:\"\"\"|''')", line)) and (
                not previous or previous.endswith(":") or previous[0] == "#"
            )
            if quotes == 1 and not opens and not inside and not re.search(r"[=(,]\s*\w{0,2}(?:\"\"\"|''')", line):
                inside = dict.fromkeys(
                    range(number + 1), line.strip() in ('"""', "'''")
                )  # a fragment that began inside
                continue
            inside[number], is_docstring = opens, opens if quotes % 2 else None
        elif is_docstring is not None:
            inside[number], is_docstring = is_docstring, None if quotes % 2 else is_docstring
        previous = line.strip() or previous
    return inside

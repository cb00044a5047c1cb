"""The lines of a block of code that name packages: commands, manifests and package URLs."""

import re
from collections.abc import Iterator, Sequence

from hearsay.project.manifest_lines import parser_for_file, parser_for_fragment, requirements_by_line
from hearsay.project.requirement import PURL, Requirement, from_purl
from hearsay.read.commands import requirements_in
from hearsay.read.document.blocks import Block
from hearsay.read.document.tokens import Token, Wanted, command_token, tokens_of

SHELLS = """sh bash shell zsh fish console shell-session terminal text txt powershell ps1 cmd bat dockerfile docker yaml
    yml make makefile diff""".split()
Line = tuple[int, str, list[Token]]  # where it starts, its text and its tokens


def lines_of(block: Block, file: str | None) -> tuple[list[Line], bool]:
    """Also whether the block is a manifest."""
    raw = block.text.split("\n")
    lines = _new_side(raw) if block.language in ("diff", "patch") else raw
    label = " ".join([block.parent.text[-200:] if block.parent else "", *(line for line in raw[:4] if "++ " in line)])
    parser = (file and parser_for_file(file)) or parser_for_fragment(lines, block.language, label)
    found = requirements_by_line(parser, lines) if parser else {}
    if not block.language or block.language.split()[0] in SHELLS:
        for number, requirement in _commands(lines):
            found.setdefault(number, []).append(requirement)
    for number, line in enumerate(lines if "pkg:" in block.text else ()):
        found.setdefault(number, []).extend(filter(None, map(from_purl, PURL.findall(line))))
    start, named = block.start, []
    for number, line in enumerate(raw):
        if found.get(number) and (lines is raw or line.lstrip().startswith("+")):
            named.append(_line(start + len(line) - len(line.lstrip()), line.strip(), found[number]))
        start += len(line) + 1
    return named, bool(parser)


def _new_side(raw: Sequence[str]) -> list[str]:
    margin = min((len(line) - len(line.lstrip()) for line in raw if line.lstrip()[:1] in ("+", "-")), default=0)
    is_header = re.compile(r"-|\+\+\+ |@@ |diff |index ")
    return ["" if is_header.match(line, margin) else line[margin + 1 :] for line in raw]


def _line(start: int, text: str, requirements: list[Requirement]) -> Line:
    comment = re.search(r"\s(?:#|//)", text)
    end = comment.start() if comment else len(text)
    token = command_token(text, 0, end, requirements)
    token.start, token.end = token.start + start, token.end + start
    token.wanted = tuple(Wanted(each, first + start, last + start) for each, first, last in token.wanted)
    is_said = comment and not requirements[0].tag
    return (
        start,
        text,
        [token, *(tokens_of(text[end + 1 :][:600].replace("#", " ", 1), start + end + 1) if is_said else ())],
    )


def _commands(lines: Sequence[str]) -> Iterator[tuple[int, Requirement]]:
    """Each requirement, with the line that holds its name. A command may go on over several lines."""
    first = 0
    for number, line in enumerate(lines):
        if not line.rstrip().endswith("\\") or number == len(lines) - 1:
            parts, at = lines[first : number + 1], 0
            for _, requirement in requirements_in(" ".join(p.rstrip().removesuffix("\\") for p in parts), is_code=True):
                at = next((i for i in range(at, len(parts)) if requirement.name in parts[i]), at)
                yield first + at, requirement
            first = number + 1

"""A Jupyter notebook's cells, with the way back to its JSON."""

import json
import re
from collections.abc import Callable, Iterator
from keyword import iskeyword
from typing import NamedTuple

from hearsay.model.errors import InputError
from hearsay.model.text import listed

# What IPython runs itself: `%magic`, `!command`, `x = !command` and `name?`, and a magic without its sign.
MAGIC = re.compile(
    r"(\s*)(?:%%?\w|!(?!=)|\?|(\w+)\s*=\s*[%!]|[\w.]+\?+\s*$|(?:pip|conda|uv|cd|ls|mkdir|run|load_ext) +[\w./-])"
)
ASSIGNED = re.compile(r"(\w+)\s*(?=[,=])")
RUNS_PYTHON = ("%%time", "%%capture", "%%prun")


class Cell(NamedTuple):
    kind: str
    lines: list[str]
    starts: list[int]  # of each line in the file
    escapes_unicode: bool

    def offset(self, line: int, column: int) -> int:
        """Lines count from 0."""
        return self.starts[line] + len(_escaped(self.lines[line][:column], self.escapes_unicode))

    def python(self) -> list[str]:
        """Line for line, with what IPython runs itself made harmless."""
        if self.lines and self.lines[0].startswith("%%") and not self.lines[0].startswith(RUNS_PYTHON):
            return [""] * len(self.lines)
        lines, is_continued = [], False
        for line in self.lines:
            magic = MAGIC.match(line)
            lines.append("" if is_continued else f"{magic[1]}{magic[2] or '_'} = []" if magic else line)
            is_continued = bool(is_continued or magic) and line.endswith("\\")
        return lines


class Notebook(NamedTuple):
    code: str  # of all its cells, as one program
    places: list[tuple[Cell, int]]  # of each line of that
    left_out: str

    def offset(self, line: int, column: int) -> int:
        cell, number = self.places[line]
        return cell.offset(number, column)


def notebook_in(text: str, parses: Callable[[str], bool]) -> Notebook:
    """A cell that does not parse costs only itself. The names that it seems to set become unknown."""
    cells = [cell for cell in cells_of(text) if cell.kind == "code"]
    lines, bad = list[str](), list[str]()
    for number, cell in enumerate(cells, 1):
        code = cell.python()
        if not parses("\n".join(code)):
            names = sorted(
                {
                    name
                    for line in code
                    for name in ASSIGNED.findall(line)
                    if name.isidentifier() and not iskeyword(name)
                }
            )
            code = [" = ".join([*names, "[]"]), *[""] * (len(code) - 1)]
            bad.append(str(number))
        lines += code
    places = [(cell, number) for cell in cells for number in range(len(cell.lines))]
    left_out = f"code cell {listed(bad)} does not parse, and was not checked" if bad else ""
    return Notebook("\n".join(lines), places, left_out)


def _escaped(text: str, escapes_unicode: bool) -> str:
    return json.dumps(text, ensure_ascii=escapes_unicode)[1:-1]


def cells_of(text: str) -> Iterator[Cell]:
    """Markdown cells, and code cells if they are Python's."""
    try:
        notebook = json.loads(text)
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("it is not a notebook") from None
    sources = re.finditer(r'(?<!\\)"source"\s*:', text)
    for (kind, source), key in zip(cells, sources, strict=False):
        lines, starts, at = source.split("\n"), [], key.end()
        for line in lines:
            found = text.find(escaped := _escaped(line, text.isascii()), at)
            starts.append(found if found >= 0 else at)
            at = found + len(escaped) if found >= 0 else at
        if kind == "markdown" or (kind == "code" and language == "python"):
            yield Cell(kind, lines, starts, text.isascii())

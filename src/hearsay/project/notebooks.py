"""A Jupyter notebook's cells, with the way back to its JSON."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from hearsay.model.errors import InputError

# What IPython runs itself: `%magic`, `!command`, `x = !command` and `name?`.
MAGIC = re.compile(r"^(\s*)(?:[%!?]|(\w+)\s*=\s*[%!]|[\w.]+\?+\s*$).*")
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
        if self.lines and self.lines[0].startswith("%%") and not self.lines[0].startswith(RUNS_PYTHON):
            return [""] * len(self.lines)
        return [MAGIC.sub(lambda found: f"{found[1]}{found[2] or '_'} = []", line) for line in self.lines]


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

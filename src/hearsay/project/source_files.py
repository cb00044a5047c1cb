"""Which files and fenced blocks are programs, and in which language."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from hearsay.model.patterns import pattern
from hearsay.model.pins import Pin

Offset = Callable[[int, int], int]  # from a line, counted from 0, and a column to the document's offset

ENDINGS = {
    "pypi": (".py", ".pyw", ".pyi", ".ipynb"),
    "npm": (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte"),
}
TYPINGS = (".d.ts", ".d.mts", ".d.cts")
SCRIPT_MARK = "# /// script"  # opens the list of a script's own dependencies
SHEBANG = pattern(r"#![^\n]*?\b(?:(python[\d.]*|uv run)|node|bun|deno|tsx)\b")
IMPORTS = {
    "pypi": pattern(r"(?m)^[ \t\"]*(?:from|import) +(\w[\w.]*(?:, *[\w.]+)*)"),
    "npm": pattern(r"""(?:from|import|require)\s*\(?["']([@\w][^"'\s,]*)["']"""),
}


class Snippet(NamedTuple):
    """A fenced block of code, with what the text around it says."""

    ecosystem: str
    dialect: str
    code: str
    offset: Offset
    stated: Callable[[str], Pin | None]  # the package of an import
    names_runtime: bool  # the text speaks of a version of Python or Node


def ecosystem_of(path: str, text: str = "") -> str | None:
    """A script with no ending is told by its first line."""
    if "." not in path.rpartition("/")[2] and (shebang := SHEBANG.match(text)):
        return "pypi" if shebang[1] else "npm"
    if path.endswith(TYPINGS):
        return None
    return next((ecosystem for ecosystem, endings in ENDINGS.items() if path.endswith(endings)), None)


@lru_cache(4096)
def top_of(module: str, ecosystem: str) -> str:
    """The part of an import that names its package."""
    if ecosystem == "pypi":
        return module.partition(".")[0]
    return "/".join(module.split("/")[: 2 if module.startswith("@") else 1])

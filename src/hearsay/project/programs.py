"""A program's uses of libraries, placed in the document that holds it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hearsay.code.model import Use
from hearsay.model.patterns import pattern
from hearsay.model.pins import Pin
from hearsay.project.documents import Document

ENDINGS = {
    "pypi": (".py", ".ipynb"),
    "npm": (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte"),
}
IMPORTS = {
    "pypi": pattern(r"(?m)^[ \t\"]*(?:from|import) +(\w[\w.]*(?:, *[\w.]+)*)"),
    "npm": pattern(r"""(?:from|import|require)\s*\(?["']([@\w][^"'\s,]*)["']"""),
}


class Placed(NamedTuple):
    use: Use
    start: int
    end: int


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


def top_of(module: str, ecosystem: str) -> str:
    """The part of an import that names its package."""
    if ecosystem == "pypi":
        return module.partition(".")[0]
    return "/".join(module.split("/")[: 2 if module.startswith("@") else 1])

"""Scans a text once. A scan follows from the text alone, and so is kept by its hash."""

import hashlib
import sys
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from hearsay.code.language import language_of
from hearsay.code.linking import without_own_uses
from hearsay.code.model import EDITION
from hearsay.code.scans import Scan
from hearsay.model.errors import InputError

Remember = Callable[[str, Any, Callable[[], Any]], Any]  # a question, the answer's type, and how to work it out


def scanned(code: str, dialect: str, ecosystem: str) -> Scan | str:
    """The scan, or why there is none."""
    try:
        scan = language_of(ecosystem).scan(code, dialect)
    except RecursionError:
        return "it is nested too deeply"
    return "it does not parse" if scan is None else without_own_uses(scan)


class Scanner:
    def __init__(self, remember: Remember) -> None:
        self._remember = remember

    def of_file(self, text: str, path: str, ecosystem: str) -> Scan:
        """Raises InputError, with the reason, if it cannot be scanned."""
        if path.endswith(".ipynb"):
            from hearsay.project.notebooks import notebook_in

            return self.of_code(notebook_in(text, _parses).code, "py", ecosystem)
        return self.of_code(text, dialect_of(path, ecosystem), ecosystem)

    def offered_by(self, text: str, path: str, ecosystem: str) -> Scan:
        """A file's scan without its uses, which are most of it, and which its importers do not need."""

        def without_uses() -> Scan:
            return replace(self.of_file(text, path, ecosystem), occurrences=[])

        offered: Scan = self._remember(f"offers {question_on(text, dialect_of(path, ecosystem))}", Scan, without_uses)
        return offered

    def of_code(self, code: str, dialect: str, ecosystem: str) -> Scan:
        scan: Scan | str = self._remember(
            question_on(code, dialect), Scan | str, lambda: scanned(code, dialect, ecosystem)
        )
        if isinstance(scan, str):
            raise InputError(f"{scan}, so its code was not checked")
        return scan


def dialect_of(path: str, ecosystem: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2] if "." in name else "py" if ecosystem == "pypi" else "js"


def question_on(code: str, dialect: str) -> str:
    return (
        f"scan{EDITION}/{sys.version_info.minor} {dialect} {hashlib.sha256(code.encode(errors='replace')).hexdigest()}"
    )


def _parses(code: str) -> bool:
    from hearsay.code.python.syntax import parse

    return parse(code) is not None

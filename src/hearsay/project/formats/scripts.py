"""The metadata at the top of a Python script (PEP 723), which stands in for the project's."""

import re
import tomllib

from hearsay.project.formats import pyproject
from hearsay.project.formats.facts import Facts

BLOCK = re.compile(r"(?m)^# /// script\r?\n((?:#(?: .*)?\r?\n)*?)# ///\r?$")


def parse(text: str) -> Facts:
    block = BLOCK.search(text)
    document = tomllib.loads(re.sub(r"(?m)^# ?", "", block[1] if block else ""))
    return pyproject.facts_in({"project": document, "tool": document.get("tool", {})})

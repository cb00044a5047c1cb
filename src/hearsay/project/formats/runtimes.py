""".python-version, .nvmrc and .node-version."""

import re

from hearsay.model.versions import numbers
from hearsay.project.formats.facts import Facts


def parse(ecosystem: str, text: str) -> Facts:
    versions = re.findall(r"(?m)^\s*(?:v|cpython[-@]|pypy-?)?(\d+(?:\.\d+)*)", text)
    return Facts(ecosystem=ecosystem, runtime_version=min(versions, key=numbers, default=None))

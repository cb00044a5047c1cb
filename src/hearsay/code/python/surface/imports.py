"""What a release imports from other packages as soon as it is imported itself."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hearsay.code.model import Use
from hearsay.code.python.surface.distribution import Distribution

LONG_STRING = re.compile(r'""".*?"""|\'\'\'.*?\'\'\'', re.DOTALL)
# At the start of a line, an import is under no guard and in no function.
IMPORT = re.compile(r"(?m)^(?:import ([\w.]+)|from (\.*)([\w.]*) import\s*(\([^)]*\)|(?:.*\\\n)*.*))")
NAME = re.compile(r"(?:^|[(,])[\s\\]*(\w+)")


class Import(NamedTuple):
    use: Use
    location: str
    line: str


def imports_on_start(release: Distribution, roots: Iterable[str]) -> Iterator[Import]:
    """`roots` are the modules of it that are imported."""
    modules = release.layout.modules
    reached = [name for name in roots if name in modules]
    for name in reached:
        path = next((each for each in modules[name] if each.endswith(".py")), None)
        text = release.files.text(path) if path else ""
        package = name if "__init__." in (path or "") else name.rpartition(".")[0]
        inner = [name.rpartition(".")[0]]
        for use, at in _imports(text, package):
            if use.module.partition(".")[0] in release.tops:
                inner.append(".".join([use.module, *use.steps]))
            else:
                line = text[text.rfind("\n", 0, at) + 1 :].partition("\n")[0].strip()
                yield Import(use, f"{path}:{text.count(chr(10), 0, at) + 1}", line)
        reached += [each for each in dict.fromkeys(inner) if each in modules and each not in reached]


def _imports(text: str, package: str) -> Iterator[tuple[Use, int]]:
    def blanked(found: re.Match[str]) -> str:
        return " " * len(found[0])

    for found in IMPORT.finditer(re.sub(r"#.*", blanked, LONG_STRING.sub(blanked, text))):
        above = package.rsplit(".", len(found[2]) - 1)[0] if found[2] else None
        module = found[1] or ".".join(filter(None, [above, found[3]]))
        yield Use("module", module), found.start()
        for name in NAME.finditer(found[4] or ""):
            yield Use("member", module, (name[1],)), found.start(4) + name.start(1)

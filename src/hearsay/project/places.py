"""Where a package's entry stands in a manifest or a lock."""

import re

NEAR = 200  # characters from a name to its version


def place_of(text: str, name: str, version: str | None) -> tuple[int, int]:
    """The offsets of the line that holds the version, else of the first that holds the name."""
    spelled = "[-_.]".join(map(re.escape, re.split(r"[-_.]", name)))
    named = [
        found.end() for found in re.finditer(rf"(?i){spelled}(?![\w.-])", text) if not _continues(text, found.start())
    ]
    at = named[0] - 1 if named else 0
    exact = re.compile(rf"(?<![\d.^~]){re.escape(version or '')}(?![\w.])")
    for end in named if version else ():
        if found := exact.search(text, end, end + NEAR):
            at = found.start()
            break
    start = text.rfind("\n", 0, at) + 1
    line = text[start : start + 2000].partition("\n")[0]
    return start + len(line) - len(line.lstrip()), start + len(line.rstrip())


def _continues(text: str, start: int) -> bool:
    return start > 0 and (text[start - 1].isalnum() or text[start - 1] in "-_.")


def line_of_requirement(text: str, name: str, wanted: str | None) -> int:
    """The line that declares a dependency: one with its range, else the first that starts an entry with its name."""
    spelled = "[-_.]".join(map(re.escape, re.split(r"[-_.]", name)))
    entry = re.compile(rf"""(?i)(?:^\s*|["']){spelled}(?![\w.-]| \w)""")
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if entry.search(line)]
    lines = [each for each in lines if not re.match(r"""\W*(?:name|keywords|description)\W*[=:]""", each[1])] or lines
    ranged = [number for number, line in lines if (wanted or "").replace(" ", "") in line.replace(" ", "")]
    return next(iter(ranged), lines[0][0] if lines else 1)

"""Licences by their SPDX ids and everyday names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Each family with the names that it goes by. Longer names stand before those that they contain.
FAMILIES = {
    "AGPL": r"A-?GPL|(?:GNU )?Affero (?:General Public License|GPL)",
    "LGPL": r"L-?GPL|(?:GNU )?(?:Library or Lesser|Lesser|Library) (?:General Public License|GPL)",
    "GPL": r"(?:GNU )?(?:GPL|General Public License)",
    "Apache": r"Apache(?: Software)?",
    "BSD": r"0BSD|(?:(?:[234]|two|three)[- ]clause |new |modified |revised |simplified )?BSD",
    "MIT": r"MIT(?:-0|-CMU)?|Expat",
    "MPL": r"MPL|Mozilla Public",
    "EPL": r"EPL|Eclipse Public",
    "PSF": r"PSFL?|Python Software Foundation|Python(?=-2\.0)",
    "BUSL": r"BUSL|Business Source",
    "BSL": r"BSL|Boost Software",
    "CC0": r"CC0",
    "CC-BY": r"CC[- ]BY(?:-NC)?(?:-SA|-ND)?",
    "Unlicense": r"Unlicense",
    "Zlib": r"zlib(?= licen[sc]e)|(?-i:Zlib)",
    **{name: name for name in ("ISC", "SSPL", "WTFPL", "HPND", "EUPL", "CDDL", "ZPL", "BlueOak", "Artistic")},
}
EDITION = (
    r"(?:[- ]Licen[sc]e(?=,? \(?v|,? \d))?,?[- ]?\(?(?:version |v\.?)?(?P<number>\d(?:\.\d){0,2})(?![.\d]\d)"
    r"(?:[- ]clause)?"
)
LATER = r"(?P<later>\+|[- ]or[- ]later|-only)"
NAMES = "|".join(f"(?P<f{index}>{names})" for index, names in enumerate(FAMILIES.values()))
LICENSE = rf"(?i)(?<![\w-])(?:{NAMES})(?:{EDITION})?{LATER}?(?![a-z0-9])"
BSD_CLAUSES = {"0": "0", "2": "2", "two": "2", "simplified": "2", "4": "4"}


class License(NamedTuple):
    family: str
    edition: str | None  # None where the name gives only the family
    later: bool | None = None


def licenses_in(text: str) -> Iterator[tuple[License, re.Match[str]]]:
    for found in re.finditer(LICENSE, text):
        family, name = next((f, found[f"f{i}"].lower()) for i, f in enumerate(FAMILIES) if found[f"f{i}"])
        edition = re.sub(r"(\.0)+$", "", found["number"]) if found["number"] else None
        if family == "BSD" and name != "bsd":
            edition = BSD_CLAUSES.get(re.split(r"[- ]|bsd", name)[0], "3")
        elif family == "MIT":
            edition = name.partition("-")[2]
        elif family == "CC-BY":
            family = name.upper().replace(" ", "-")
        yield License(family, edition, found["later"].lower() != "-only" if found["later"] else None), found


def covers(claimed: License, declared: License) -> bool | None:
    """Whether the declared licence is the claimed one. None where it is too vague or too close to tell."""
    if claimed.family != declared.family:
        return False
    if claimed.edition is None:
        return True
    if claimed.edition != declared.edition:
        return None if declared.edition is None or declared.later or claimed.family == "MIT" else False
    return True if claimed.later in (None, declared.later) else None

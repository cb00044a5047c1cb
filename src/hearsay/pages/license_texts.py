"""Tells a licence by the phrases of its text."""

import re
from collections.abc import Iterator

# The first row of a family whose phrases are all there names it. The first phrase is the one to quote.
SIGNS = [
    ("MIT", [(
"permission is hereby granted, free of charge, to any person obtaining a copy of this software"
), "above copyright notice and this permission notice"]),
    ("ISC", ["distribute this software for any purpose with or without fee is hereby granted, provided that"]),
    ("BSD-4-Clause", ["all advertising materials mentioning", "redistribution and use in source and binary forms"]),
    ("BSD-3-Clause", ["endorse or promote products derived", "redistribution and use in source and binary forms"]),
    ("BSD-2-Clause", ["redistribution and use in source and binary forms", "redistributions in binary form must"]),
    ("Apache-2.0", ["apache license,? version 2.0"]),
    ("MPL-2.0", ["mozilla public license,? version 2.0"]),
    ("AGPL-3.0", ["gnu affero general public license version 3,"]),
    ("LGPL-3.0", ["gnu lesser general public license version 3,"]),
    ("LGPL-2.1", ["gnu lesser general public license version 2.1,"]),
    ("GPL-3.0", ["gnu general public license version 3,"]),
    ("GPL-2.0", ["gnu general public license version 2,"]),
    ("Unlicense", ["free and unencumbered software released into the public domain"]),
]  # fmt: skip


def is_license_file(path: str) -> bool:
    """The package's own, not one of something that it bundles."""
    return bool(re.fullmatch(r"(?i)(?:[^/]+/|[^/]+\.dist-info/licenses/)?(?:licen[sc]e|copying)[\w.-]{0,20}", path))


def licenses_of(text: str) -> Iterator[tuple[str, int, str]]:
    """Each licence in the text, with the line and the words that show it."""
    families = set()
    for name, phrases in SIGNS:
        found = [re.search(phrase.replace(" ", r"[\s*#]+"), text, re.IGNORECASE) for phrase in phrases]
        if found[0] and all(found) and name.partition("-")[0] not in families:
            families.add(name.partition("-")[0])
            yield name, text.count("\n", 0, found[0].start()) + 1, found[0][0]

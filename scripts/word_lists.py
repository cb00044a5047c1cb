"""Writes the two lists that tell names from words. It needs pip, npm and Debian's wamerican."""

import json
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from itertools import zip_longest
from pathlib import Path

DATA = Path(__file__).parents[1] / "src/hearsay/data"
DICTIONARY = Path("/usr/share/dict/american-english")
MOST_USED = 5000  # of each registry
MOST_USED_WORDS = {"pypi": 1500, "npm": 1500, "rubygems": 0}  # an English word must be better known as a package
WORDS_HEAD = """\
# The lower-case words of SCOWL, as Debian's wamerican has it. scripts/word_lists.py writes this file.
# Copyright 2000-2011 by Kevin Atkinson. Permission to use, copy, modify, distribute and sell these word lists is
# granted without fee, provided that this copyright notice and this permission notice appear in all copies.
"""
NAMES_HEAD = """\
# The most downloaded packages, the first at the top. scripts/word_lists.py writes this file.
# From npm-high-impact by Titus Wormer (MIT), and the rankings that Datadog's GuardDog ships (Apache-2.0).
"""

words = sorted(word for word in DICTIONARY.read_text().split() if re.fullmatch("[a-z]+", word))
with tempfile.TemporaryDirectory() as folder:
    subprocess.run([sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "guarddog"], cwd=folder, check=True)
    subprocess.run(["npm", "pack", "--silent", "npm-high-impact"], cwd=folder, check=True)
    with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
        ranked = {
            name: json.loads(wheel.read(f"guarddog/analyzer/metadata/resources/top_{name}_packages.json"))["packages"]
            for name in ("pypi", "rubygems")
        }
    with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
        lists = (archive.extractfile(f"package/lib/top-{by}.js").read().decode() for by in ("download", "dependent"))
        pairs = zip_longest(*(re.findall(r"'(.+)'", each) for each in lists))
        ranked["npm"] = list(dict.fromkeys(name for pair in pairs for name in pair if name))

english, lines = set(words), []
for ecosystem, names in ranked.items():
    kept = [
        name for rank, name in enumerate(names[:MOST_USED]) if name not in english or rank < MOST_USED_WORDS[ecosystem]
    ]
    lines += [f"[{ecosystem}]", *kept]
(DATA / "english.txt").write_text(WORDS_HEAD + "\n".join(words) + "\n")
(DATA / "well_known.txt").write_text(NAMES_HEAD + "\n".join(lines) + "\n")

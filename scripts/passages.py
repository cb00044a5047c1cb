"""Counts the statements whose labelled sentence is in the first three passages. Run it in the world.

Usage: passages.py FILE…, where each line has a `text`, and a `why` of the form URL: "sentence".
"""

import json
import re
import sys
from pathlib import Path

import hearsay
from hearsay.pages.quotes import letters

FIRST = 3


def is_found(text: str, sentence: str) -> bool:
    shown = (passage for claim in hearsay.check(text).claims for passage in claim.evidence[:FIRST])
    return any(letters(sentence) in letters(passage.text) for passage in shown)


for file in map(Path, sys.argv[1:]):
    cases = [json.loads(line) for line in file.read_text().splitlines()]
    labelled = [(case["text"], found[1]) for case in cases if (found := re.fullmatch(r'\S+: "(.*)"', case["why"]))]
    missed = [text for text, sentence in labelled if not is_found(text, sentence)]
    for text in missed:
        print(f"  missed: {text}")
    print(f"{file.stem}: {len(labelled) - len(missed)} of {len(labelled)}")

"""Draws sentences from real pages and a PDF. Retyped, each must be found; with a word or digit changed, none."""

import random
import re
import sys
import urllib.request
from pathlib import Path

from hearsay.pages import pdf
from hearsay.pages.document import sentences_of
from hearsay.pages.html import decoded, from_html
from hearsay.pages.quotes import Searchable

PAGES = [
    "https://docs.python.org/3/library/os.html",
    "https://docs.python.org/3/library/stdtypes.html",
    "https://nodejs.org/api/fs.html",
    "https://docs.djangoproject.com/en/stable/ref/models/querysets/",
    "https://www.postgresql.org/docs/current/transaction-iso.html",
    "https://www.sqlite.org/wal.html",
    "https://git-scm.com/docs/git-reset",
]
EACH = 400
choose = random.Random(1)


def retyped(sentence):
    for pattern, options in (
        ('["“”]', '"“”'),
        ("['‘’]", "'’"),
        ("[-–—]", ["-", "–", "—", "‑"]),
        (" ", [" "] * 6 + ["  ", "\u00a0", "\n"]),
    ):
        sentence = re.sub(pattern, lambda _, options=options: choose.choice(options), sentence)
    return sentence.replace("\u00ad", "").replace("fi", choose.choice(["fi", "ﬁ"]))


def changed(sentence):
    """One digit if it has any, else one word."""
    sentence = sentence.replace("\u00ad", "")
    at = choose.choice(list(re.finditer(r"\d", sentence)) or list(re.finditer(r"[^\W\d_]+", sentence)))
    other = str((int(at[0]) + 1) % 10) if at[0].isdigit() else choose.choice([f"{at[0]}s", f"un{at[0]}", "walrus"])
    return sentence[: at.start()] + other + sentence[at.end() :]


def texts():
    for url in PAGES:
        with urllib.request.urlopen(url) as answer:
            yield url, from_html(decoded(answer.read(), ""), url).text
    yield Path(sys.argv[1]).name, " ".join(pdf.pages_of(Path(sys.argv[1]).read_bytes()))


total = found = slipped = 0
for name, text in texts():
    page = Searchable(text)
    sentences = sorted(
        {each for each in sentences_of(text) if 8 <= len(each.split()) <= 60 and re.search("[a-z]{3}", each)}
    )
    drawn = choose.sample(sentences, min(EACH, len(sentences)))
    hits = sum(bool(page.find(retyped(each))) for each in drawn)
    # A change may happen to give another real sentence of the page.
    wrong = [
        other for other in map(changed, drawn) if other not in text.replace("\u00ad", "") and page.find(retyped(other))
    ]
    print(f"{name}: {hits} of {len(drawn)} found, {len(wrong)} changed ones found {wrong[:2] or ''}")
    total, found, slipped = total + len(drawn), found + hits, slipped + len(wrong)
print(f"{found / total:.2%} of {total:,} found; {slipped} found after a change")
sys.exit(found / total <= 0.99 or slipped > 0)

"""The quote rule: whether words are on a page, however their quotes, dashes and spaces were typed."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

SHORTEST = 15
CHUNK = 2000
ELLIPSIS = re.compile(r"\[?(?:\.\s?\.\s?\.|…)\]?")
MARKDOWN_LINK = re.compile(r"\[([^\[\]]{1,300})\]\([^()\s]{1,600}\)")
SAME = str.maketrans(
    dict.fromkeys('"“”„‟«»‘’‚‛‹›′″´`', "")
    | {"'": ""}
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("*_\\\u200b\u200c\u200d\u2060\ufeff", "")
    | {"\u00ad": "-"}
)
# A dash between letters may be a line's end, a hyphen or a pause, and is typed in all those ways.
DASH_IN_WORDS = re.compile(r"(?<=[^\W\d]) ?-[- ]*(?=[^\W\d])")
SIGNS = "$€£¥%"


def letters(text: str) -> str:
    """Letters and digits alone. It works character by character, so offsets can be counted back."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def normalised(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.translate(SAME)).translate(SAME).casefold()
    text = re.sub(r"-[- ]*", "-", DASH_IN_WORDS.sub("", " ".join(text.split())))
    return re.sub(r" ?([^\w ]) ?", r"\1", text)


def as_typed(quote: str) -> str:
    return html.unescape(MARKDOWN_LINK.sub(r"\1", quote)).strip()


def fault_in(quote: str) -> str | None:
    """Why a quote cannot count, wherever it may be found."""
    return f"it has fewer than {SHORTEST} characters" if len(normalised(as_typed(quote))) < SHORTEST else None


class Searchable:
    def __init__(self, text: str) -> None:
        self.text = text
        parts = [letters(text[start : start + CHUNK]) for start in range(0, len(text), CHUNK)]
        self.letters = "".join(parts)
        self._counts = [0, *accumulate(map(len, parts))]

    def find(self, quote: str) -> tuple[int, int] | None:
        """Where the page has the quote verbatim, on word boundaries. An ellipsis skips nothing."""
        typed = as_typed(quote)
        inner = re.search(r"(?s)[^\W_](?:.*[^\W_])?", typed)
        if not inner:
            return None
        lead, core, tail = typed[: inner.start()], inner[0], typed[inner.end() :]
        wanted = normalised(core)
        for start, end in islice(self._places(letters(core)), 200):
            before, after = self.text[max(0, start - 2) : start], self.text[end : end + 2]
            in_word = re.search(r"[^\W_]\Z|\w\u00ad\Z" + r"|\d[.,]\Z" * core[0].isdigit(), before) or re.match(
                r"[^\W_]|['’]t|\u00ad" + r"|[.,]\d" * core[-1].isdigit(), after
            )
            signs_agree = all(
                sign in around for edge, around in ((lead, before), (tail, after)) for sign in edge if sign in SIGNS
            )
            if not in_word and signs_agree and normalised(self.text[start:end]).strip(".,()") == wanted.strip(".,()"):
                closing = re.match(r"[%)]{0,2}[.!?]?", self.text[end : end + 3])
                return start - (before[-1:] in tuple(SIGNS)), end + (closing.end() if closing else 0)
        return None

    def _places(self, wanted: str) -> Iterator[tuple[int, int]]:
        at = self.letters.find(wanted) if wanted else -1
        while at >= 0:
            end = self._offset(at + len(wanted) - 1) + 1
            while end < len(self.text) and unicodedata.combining(self.text[end]):
                end += 1
            yield self._offset(at), end
            at = self.letters.find(wanted, at + 1)

    def _offset(self, index: int) -> int:
        chunk = bisect_right(self._counts, index) - 1
        count = self._counts[chunk]
        for offset in range(chunk * CHUNK, len(self.text)):
            character = self.text[offset]
            count += character.isalnum() if character.isascii() else len(letters(character))
            if count > index:
                return offset
        return len(self.text) - 1

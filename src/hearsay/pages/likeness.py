"""The sentences of a text that come nearest to a quote or a claim, and the numbers that the text lacks."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from difflib import SequenceMatcher

from rapidfuzz import fuzz, process

from hearsay.model.citations import Candidate
from hearsay.pages.document import sentences_of
from hearsay.pages.quotes import letters
from hearsay.pages.terms import terms_of

SHOWN = 3
LONGEST = 600
NUMBER = re.compile(
    r"(?<![\w.,])(\d{1,3}(?:[,\u202f\u00a0]\d{3})+|\d{1,30})(\.\d{1,20})?"
    r"(?:\s?(k|m|bn?|thousand|million|billion|trillion)\b)?(\s?(?:%|per ?cent\b))?",
    re.IGNORECASE,
)
SCALES = {"k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "bn": 9, "billion": 9, "trillion": 12}
SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()


def nearest(pages: Sequence[str], url: str, claim: str, quote: str | None) -> list[Candidate]:
    sentences = {
        each[:LONGEST]: number for number, page in enumerate(pages, 1) for each in sentences_of(page) if len(each) > 15
    }
    wanted = quote or claim
    terms = set(terms_of(wanted))

    def similarity(sentence: str) -> int:
        shared = 100 * len(terms & set(terms_of(sentence))) / (len(terms) or 1)
        in_order = fuzz.partial_ratio(wanted.lower(), sentence.lower()) * min(1, len(sentence) / len(wanted))
        return round((shared + in_order) / 2)

    likely = [
        each
        for each, _, _ in process.extract(
            wanted[:LONGEST], list(sentences), scorer=fuzz.token_set_ratio, processor=str.lower, limit=60
        )
    ]
    return [
        Candidate(
            text=text.replace("\u00ad", ""),
            url=url,
            similarity=similarity(text),
            differences=_differences(quote, text) if quote else None,
            page=sentences[text] if len(pages) > 1 else None,
        )
        for text in sorted(likely, key=lambda each: -similarity(each))[:SHOWN]
    ]


def _differences(quote: str, sentence: str) -> str:
    quoted, real = quote.split()[:200], sentence.replace("\u00ad", "").split()
    matcher = SequenceMatcher(None, list(map(_word_key, quoted)), list(map(_word_key, real)), autojunk=False)
    parts = []
    for change, a, b, c, d in matcher.get_opcodes():
        if change == "equal" or (change == "insert" and a in (0, len(quoted))):
            parts += real[c:d]
        else:
            parts += [f"[-{' '.join(quoted[a:b])}-]"] * (b > a) + [f"{{+{' '.join(real[c:d])}+}}"] * (d > c)
    return " ".join(parts)


def _word_key(word: str) -> tuple[str, ...]:
    return letters(word), *figures_in(word)


def figures_in(text: str) -> list[str]:
    """Its numbers, whichever marks group their thousands or set off their decimals."""
    return re.findall(r"\d+(?:\.\d+)*", re.sub(r"(?<=\d)[., \u202f\u00a0](?=\d{3}(?!\d))", "", text).replace(",", "."))


def missing_numbers(claim: str, text: str) -> list[str]:
    present = {value for _, values in _numbers(text) for value in values}
    present |= {
        (Decimal(SMALL.index(word.lower())), False) for word in re.findall(rf"(?i)\b(?:{'|'.join(SMALL)})\b", text)
    }
    present |= {(value, False) for value, _ in present}
    return list(dict.fromkeys(spelled for spelled, values in _numbers(claim) if present.isdisjoint(values)))


def _numbers(text: str) -> Iterator[tuple[str, list[tuple[Decimal, bool]]]]:
    """Each number as spelled, and what it may be: a value, and whether it is a percentage."""
    for found in NUMBER.finditer(text):
        value, scale = Decimal(re.sub(r"\D", "", found[1]) + (found[2] or "")), (found[3] or "").lower()
        scaled = [value.scaleb(SCALES.get(scale, 0)), *([value] if scale == "m" else [])]  # "5 m" may be metres
        yield found[0], [(each, bool(found[4])) for each in scaled]

"""A date as prose writes it."""

import re

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = (
    rf"(?:\d{{4}}-\d\d(?:-\d\d)?|(?:the )?{DAY} (?:of )?{MONTH},? \d{{4}}|{MONTH} (?:{DAY},? |of )?\d{{4}}|(?:19|"
    r"20)\d\d)(?![\d./-]\d|\w)"
)


def iso_date(text: str) -> str:
    """YYYY, YYYY-MM or YYYY-MM-DD, for a text that DATE matches."""
    month = re.search(MONTH, text)
    if not month:
        return text
    day = re.search(r"\b\d\d?(?!\d)", text)
    return f"{text[-4:]}-{MONTHS.index(month[0][:3].lower()) + 1:02}" + (f"-{int(day[0]):02}" if day else "")

"""The wording that all forms of a report share."""

import re

from hearsay.model.report import CheckedClaim, Report
from hearsay.model.text import counted

ORDER = ("contradicted", "unverifiable", "supported")
TASTE_WORDS = {"supported": "backed", "contradicted": "no better than random", "unverifiable": "unclear"}
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def one_line(text: str) -> str:
    """Without the line breaks and control characters by which a text could pose as the report's own."""
    return " ".join(UNPRINTABLE.sub("", text).split())


def headline(report: Report) -> str:
    if not report.claims:
        return "no claims found"
    counts = ", ".join(f"{getattr(report.totals, verdict)} {verdict}" for verdict in ORDER)
    return f"{counted(report.totals.claims, 'claim')}: {counts}"


def worst_first(report: Report) -> list[CheckedClaim]:
    return sorted(report.claims, key=lambda claim: ORDER.index(claim.verdict))


def place(claim: CheckedClaim) -> str:
    if not claim.span:
        return ""
    return f"{claim.span.file}:{claim.span.line}" if claim.span.file else f"line {claim.span.line}"


def explanation(claim: CheckedClaim) -> str:
    correction = claim.correction or ""
    return correction if correction.startswith(claim.reason) else f"{claim.reason} {correction}".strip()


def warnings(report: Report) -> list[str]:
    return list(dict.fromkeys(warning for claim in report.claims for warning in claim.warnings))


def is_web_url(url: str | None) -> bool:
    return bool(url and re.match(r"https?://[^\s/]", url))

"""A result for a visitor, who can set no variable and pass no flag."""

import re

from msgspec.structs import replace

from hearsay.model.citations import Citation
from hearsay.model.report import Report

REWORDED = {
    r"Reading the passages takes a judge;.*?sets one\.": "This site has no model to judge the passages.",
    r"Taste needs audience data.*": "This site has no audience data.",
    r"Set HEARSAY_LLM_API_KEY.*": "This site has no model.",
    r" \(HEARSAY_\w+\)|\.? Run it with -v for the traceback": "",
}


def for_visitors(result: Report | Citation) -> Report | Citation:
    if isinstance(result, Citation):
        return replace(result, warnings=tuple(map(_reworded, result.warnings)))
    return replace(
        result,
        claims=tuple(
            replace(c, reason=_reworded(c.reason), notes=tuple(map(_reworded, c.notes))) for c in result.claims
        ),
        coverage=replace(result.coverage, gaps=tuple(map(_reworded, result.coverage.gaps))),
        notes=tuple(map(_reworded, result.notes)),
    )


def _reworded(text: str) -> str:
    for form, words in REWORDED.items():
        text = re.sub(form, words, text)
    return text

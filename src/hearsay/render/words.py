"""The wording that all forms of a report share."""

import re
from collections import Counter

from hearsay.model.claims import Span
from hearsay.model.findings import AudienceScore
from hearsay.model.patterns import pattern
from hearsay.model.report import CheckedClaim, Report
from hearsay.model.text import counted
from hearsay.model.upgrades import Upgrade
from hearsay.model.versions import numbers

ORDER = ("contradicted", "unverifiable", "supported")
UPGRADE_COLUMNS = ("Package", "From", "To", "Uses that hold", "Breaks", "Warnings", "No break found at")
MAX_QUIET_ROWS = 10
MAX_GAPS = 8
SCALE_WIDTH = 20
UNPRINTABLE = pattern("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def one_line(text: str) -> str:
    """Without the breaks and control characters by which a text could pose as the report's own or as a CI command."""
    return re.sub(r"^:(?=:)", ": ", " ".join(inert(text).split()))


def inert(text: str) -> str:
    return re.sub(r"##(vso)?\[", r"##\1 [", UNPRINTABLE.sub("", text))


def headline(report: Report) -> str:
    coverage = report.coverage
    uses = (
        f"; {coverage.uses_held:,} of {counted(coverage.uses_checked, 'use')} in code hold"
        if coverage.uses_checked
        else ""
    )
    undecided = f", {coverage.uses_undecided:,} undecided" if coverage.uses_undecided else ""
    warned = f"; {counted(number, 'warning')}" if (number := len(warnings(report))) else ""
    return _counts(report) + warned + uses + undecided + (" (incomplete)" if report.incomplete else "")


def gaps(report: Report) -> list[str]:
    own = [f"Incomplete: {one_line(gap)}" for gap in report.coverage.gaps]
    return own if len(own) <= MAX_GAPS + 1 else [*own[:MAX_GAPS], f"Incomplete: {len(own) - MAX_GAPS} more gaps."]


def upgrade_rows(report: Report) -> list[tuple[str, ...]]:
    """Indirect dependencies are shown only if there is something to say of them."""
    return [
        (
            each.package,
            each.old or "added",
            each.new,
            f"{each.uses_held} of {each.uses_checked}",
            str(each.breaks),
            str(each.warnings),
            _outcome(each),
        )
        for each in report.upgrades
        if each.is_direct or each.breaks or each.warnings or len(report.upgrades) <= MAX_QUIET_ROWS
    ]


def _outcome(upgrade: Upgrade) -> str:
    if not upgrade.clear:
        return f"not checked: {upgrade.why_unchecked}" if upgrade.why_unchecked else "not checked"
    is_downgrade = numbers(upgrade.new) < numbers(upgrade.old or "")
    return (
        f"{upgrade.new} breaks; stay at {upgrade.clear} or later" if upgrade.breaks and is_downgrade else upgrade.clear
    )


def _counts(report: Report) -> str:
    if not report.claims:
        return f"nothing found in {counted(len(report.upgrades), 'upgrade')}" if report.upgrades else "no claims found"
    if all(claim.type == "audience_affinity" for claim in report.claims):
        outcomes = Counter(map(verdict_word, report.claims))
        return f"{counted(report.totals.claims, 'pick')}: " + ", ".join(
            f"{n} {word}" for word, n in outcomes.most_common()
        )
    counts = ", ".join(f"{getattr(report.totals, verdict)} {verdict}" for verdict in ORDER)
    known = report.totals.contradicted - len(report.new_contradictions)
    return f"{counted(report.totals.claims, 'claim')}: {counts}" + (f" ({known:,} in the baseline)" if known else "")


def verdict_word(claim: CheckedClaim) -> str:
    if claim.type != "audience_affinity":
        return claim.verdict
    return claim.audience.outcome if claim.audience and claim.cause != "ambiguous" else "can't check"


def position(score: AudienceScore, value: float) -> float:
    """From 0 at the typical control to 1 at the fans' top 50."""
    start = 0.5 if score.control is None else score.control
    return max(-0.2, min(1.2, (value - start) / max(0.05, (score.top or 1) - start)))


def scale(score: AudienceScore) -> str:
    marks = list("····|" + "─" * (SCALE_WIDTH - 1) + "|····")
    marks[4 + round(position(score, score.score) * SCALE_WIDTH)] = "●"
    return f"typical control {''.join(marks)} top 50"


def worst_first(report: Report) -> list[CheckedClaim]:
    return sorted(report.claims, key=lambda claim: (ORDER.index(claim.verdict), verdict_word(claim)))


def place(claim: CheckedClaim) -> str:
    return place_of(claim.span)


def place_of(span: Span | None) -> str:
    if not span:
        return ""
    return f"{span.file}:{span.line}" if span.file else f"line {span.line}"


def explanation(claim: CheckedClaim) -> str:
    correction = claim.correction or ""
    return correction if correction.startswith(claim.reason) else f"{claim.reason} {correction}".strip()


def title_and_rest(claim: CheckedClaim) -> tuple[str, list[str]]:
    """A contradiction is headed by what is true. The way out comes next, then how the text was read."""
    if claim.verdict != "contradicted" or claim.audience:
        return claim.statement, [explanation(claim)]
    way_out = (claim.correction or "").removeprefix(claim.reason).strip()
    is_in_code = claim.span and claim.span.column
    return claim.reason, [*filter(None, [way_out]), *([] if is_in_code else [f"It was read as: {claim.statement}"])]


def warnings(report: Report) -> list[str]:
    """One about a file comes with its first place."""
    first: dict[str, str] = {}
    for claim in report.claims:
        for warning in () if claim.in_baseline else claim.warnings:
            has_a_place = claim.span and (claim.span.column or (claim.span.file and claim.correction))
            first.setdefault(warning, f"{place(claim)}: {warning}" if has_a_place else warning)
    return list(first.values())


def is_web_url(url: str | None) -> bool:
    return bool(url and re.match(r"https?://[^\s/]", url))

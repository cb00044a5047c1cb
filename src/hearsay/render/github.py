"""A report as GitHub's workflow commands, which show as annotations on the changed lines."""

from collections.abc import Collection, Iterator

from hearsay.model.report import CheckedClaim, Report
from hearsay.render.words import explanation, gaps, one_line


def to_annotations(report: Report, not_files: Collection[str | None] = ()) -> str:
    """`not_files` are the names of texts that have no lines to annotate."""
    return "".join(f"{line}\n" for line in _commands(report, not_files))


def _commands(report: Report, not_files: Collection[str | None]) -> Iterator[str]:
    for claim in report.claims:
        if not claim.in_baseline and not (claim.span and claim.span.file in not_files):
            if claim.verdict == "contradicted":
                message = f"{claim.statement} Contradicted: {explanation(claim)} {claim.source_url}"
                yield f"::error {_place(claim)}title=Hearsay::{escaped(message)}"
            yield from (f"::warning {_place(claim)}title=Hearsay::{escaped(each)}" for each in claim.warnings)
    yield from (f"::warning title=Hearsay::{escaped(gap)}" for gap in gaps(report))


def _place(claim: CheckedClaim) -> str:
    if not (span := claim.span) or not span.file:
        return ""
    columns = f"col={span.column},endColumn={span.end_column}," if span.column else ""
    return f"file={escaped(span.file).replace(':', '%3A').replace(',', '%2C')},line={span.line},{columns}"


def escaped(text: str) -> str:
    return one_line(text).replace("%", "%25")

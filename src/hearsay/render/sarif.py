"""A report as SARIF 2.1.0: contradictions are errors, and warnings about packages are warnings."""

from typing import Any
from urllib.parse import quote

from hearsay.model import VERSION
from hearsay.model.report import CheckedClaim, Report, pretty_json
from hearsay.render.words import explanation, gaps, one_line


def to_sarif(report: Report) -> str:
    results = [
        _result(
            claim,
            claim.kind or claim.type,
            "error",
            f"{explanation(claim)} This contradicts: {claim.statement} {claim.source_url}",
        )
        for claim in report.new_contradictions  # GitHub ignores SARIF's suppressions, so the baseline's are left out
    ]
    results += [
        _result(claim, "risky_use" if claim.fields.symbol else "risky_package", "warning", text)
        for claim in report.claims
        for text in (() if claim.in_baseline else claim.warnings)
    ]
    rules = [
        {"id": rule, "shortDescription": {"text": rule.replace("_", " ").capitalize()}}
        for rule in sorted({r["ruleId"] for r in results})
    ]
    notifications = [{"level": "warning", "message": _message(gap)} for gap in gaps(report)]
    run = {
        "tool": {"driver": {"name": "Hearsay", "version": VERSION, "rules": rules}},
        "invocations": [{"executionSuccessful": not report.incomplete, "toolExecutionNotifications": notifications}],
        "results": results,
    }
    return pretty_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _message(text: str) -> dict[str, str]:
    # Square brackets would make a link, and braces a placeholder.
    escapes = {ord(mark): f"\\{mark}" for mark in "[]"} | {ord(mark): mark * 2 for mark in "{}"}
    return {"text": one_line(text).translate(escapes)}


def _result(claim: CheckedClaim, rule: str, level: str, message: str) -> dict[str, Any]:
    result: dict[str, Any] = {"ruleId": rule, "level": level, "message": _message(message)}
    if claim.span:
        region = {"startLine": claim.span.line, "snippet": {"text": claim.source_sentence}}
        if claim.span.column:
            region |= {"startColumn": claim.span.column, "endColumn": claim.span.end_column}
        file = {"uri": quote((claim.span.file or "stdin").replace("\\", "/"))}
        result["locations"] = [{"physicalLocation": {"artifactLocation": file, "region": region}}]
    return result

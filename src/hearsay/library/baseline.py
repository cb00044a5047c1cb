"""The findings that a repository has accepted, so that only new ones fail it."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearsay.model.errors import InputError
from hearsay.model.report import CheckedClaim, Report, pretty_json

FORMAT, FORMAT_VERSION = "hearsay-baseline", 1


class Known(Struct, frozen=True, order=True):
    """It has no line number and no release, so it survives edits elsewhere and upgrades."""

    file: str
    about: str
    line: str


class _Header(Struct):
    format: str
    version: int


class _Baseline(_Header):
    findings: list[Known]


def baseline_of(report: Report, folder: Path, root: Path) -> str:
    """Files are named from `folder`, where it is kept. `root` is what the report names them from."""
    return (
        pretty_json(_Baseline(FORMAT, FORMAT_VERSION, sorted(each for _, each in _findings(report, folder, root))))
        + "\n"
    )


def against(report: Report, baseline: str, path: Path, root: Path) -> Report:
    try:
        header = msgspec.json.decode(baseline, type=_Header)
        if header.format != FORMAT:
            raise InputError(f"{path} is not a baseline")
        if header.version > FORMAT_VERSION:
            raise InputError(f"{path} has format version {header.version}; upgrade Hearsay to read it")
        left = Counter(msgspec.json.decode(baseline, type=_Baseline).findings)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a baseline: {error}") from None
    known = set()
    for claim, each in _findings(report, path.parent, root):
        if left[each] > 0:
            left[each] -= 1
            known.add(claim.id)
    return replace(report, claims=tuple(replace(each, in_baseline=each.id in known) for each in report.claims))


def _findings(report: Report, folder: Path, root: Path) -> Iterator[tuple[CheckedClaim, Known]]:
    for claim in report.claims:
        if claim.verdict == "contradicted" or claim.warnings:
            fields, name = claim.fields, claim.span.file if claim.span and claim.span.file else ""
            file = Path(os.path.relpath(root / name, folder)).as_posix() if name else ""
            parts = (claim.verdict, claim.type, fields.symbol or fields.package, fields.parameter, fields.vulnerability)
            yield claim, Known(file, " ".join(filter(None, parts)), " ".join(claim.source_sentence.split()))

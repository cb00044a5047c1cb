"""Which findings a report holds, in which order, and what it says was left unchecked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hearsay.context import Context
from hearsay.job import Job
from hearsay.model.claims import Claim, Naming, Skipped, Span
from hearsay.model.ecosystems import loose_name
from hearsay.model.findings import Decided, Finding, Undecided, flagged, is_false, is_flag
from hearsay.model.report import Coverage, Report, Totals, checked
from hearsay.model.statements import WHAT_IS_CHECKED
from hearsay.model.text import counted, listed
from hearsay.model.upgrades import Upgrade
from hearsay.model.versions import is_range
from hearsay.read.framing import tells_of_another_time

if TYPE_CHECKING:
    from hearsay.code.tally import Tally
    from hearsay.code.upgrades.check import Surveyed
    from hearsay.store.lookup import Lookup

Result = tuple[Claim, Finding]

MAX_SKIPPED = 1000
INTERNAL_ERROR = "Hearsay itself failed on this claim"


def report_on(
    job: Job,
    context: Context,
    lookup: "Lookup",
    results: list[Result],
    tally: "Tally | None",
    surveyed: "Surveyed | None",
) -> Report:
    """`results` are of the claims, `tally` of the project's files, and `surveyed` of its upgrades."""
    job.decided = sum(isinstance(finding, Decided) for _, finding in results) + (tally.decided if tally else 0)
    job.gaps += _gaps_in([each for each in results if not each[0].reading.is_candidate])
    job.gaps += [*(tally.gaps if tally else ()), *(surveyed.gaps if surveyed else ())]
    results = _reported(results, job, lookup)
    results = _against_the_diff(results, job, surveyed.upgrades) if surveyed and job.before else results
    if in_files := _in_files(job, lookup, tally, surveyed):
        results = _joined(results, in_files, job)
    report = report_of(job, context, [each for each in results if not _is_silenced(each[0], job)], lookup, tally)
    return replace(report, upgrades=tuple(surveyed.upgrades)) if surveyed else report


def _reported(results: Sequence[Result], job: Job, lookup: "Lookup") -> list[Result]:
    """`--explain` lists the others."""
    job.idle_flags += sum(is_flag(finding) and _is_an_idle_doubt(job, claim, finding) for claim, finding in results)
    if lookup.settings.explains:
        job.unreported += [_as_skipped(*each) for each in results if not _is_reported(job, *each)]
    return [each for each in results if _is_reported(job, *each)]


def _against_the_diff(results: list[Result], job: Job, upgrades: Sequence[Upgrade]) -> list[Result]:
    """Warns where a text that comes with a diff names a release of a bumped package, and never the one it moves to."""
    texts = {document.name for document in job.documents if document.origin == "prose"}
    for upgrade in upgrades:
        named = {
            claim.fields.version: at
            for at, (claim, _) in enumerate(results)
            if claim.span
            and claim.span.file in texts
            and loose_name(claim.fields.package or "") == loose_name(upgrade.package)
        }
        others = [version for version in named if version and version != upgrade.old and not is_range(version)]
        if others and not any(f"{upgrade.new}.".startswith(f"{version}.") for version in others):
            claim, finding = results[named[others[-1]]]
            warning = f"The text names {upgrade.package} {others[-1]}, but the change moves it to {upgrade.new}."
            results[named[others[-1]]] = claim, replace(finding, warnings=(*finding.warnings, warning))
    return results


def _as_skipped(claim: Claim, finding: Finding) -> Skipped:
    return Skipped(words=claim.reading.words, why=finding.reason, rule=claim.reading.rule, span=claim.span)


def _in_files(job: Job, lookup: "Lookup", tally: "Tally | None", surveyed: "Surveyed | None") -> list[Result]:
    ignored = (*lookup.settings.ignore, *(job.project.settings.ignore if job.project else ()))
    upgraded = {each.package for each in surveyed.upgrades if each.breaks} if surveyed else set()
    of_upgrades = surveyed.results if surveyed else []
    said = [each for each in of_upgrades if each[0].type == "upgrade_compatible" and not each[1].warnings]
    found = []
    for claim, finding in (
        *(each for each in of_upgrades if each not in said),
        *_reported(said, job, lookup),
        *(tally.results if tally else ()),
    ):
        is_told_by_an_upgrade = claim.kind.startswith("install-") and claim.fields.package in upgraded
        if not is_told_by_an_upgrade and not claim.matches(ignored):
            found.append(_flagged_if_unsure((claim, finding), job))
    return found


def _is_silenced(claim: Claim, job: Job) -> bool:
    """By a comment that names its kind."""
    span = claim.span
    own = (each for each in job.documents if span and each.name == span.file and each.diff_offsets is None)
    return any(claim.kind in each.ignored_kinds.get(span.line, ()) for each in own if span)


def _flagged_if_unsure(result: Result, job: Job) -> Result:
    """Code in a block that may only be told of."""
    claim, finding = result
    span = claim.span
    is_unsure = span and any(
        each.file == span.file and each.start <= span.start < each.end for each in job.unsure_blocks
    )
    if is_unsure and isinstance(finding, Decided) and is_false(claim, finding):
        return claim, flagged(finding, "The text may only tell of this code, and not offer it.")
    return result


def _joined(results: list[Result], more: list[Result], job: Job) -> list[Result]:
    """In the order of the input. What two checks say of the same words is one claim, with the warnings of both."""
    kept: dict[object, Result] = {}
    for claim, finding in (*results, *more):
        span, is_true = claim.span, not is_false(claim, finding)
        key = (span and (span.file, span.line, span.column), claim.type, claim.statement, is_true or finding.reason)
        if key in kept:
            claim, first = kept[key]
            warnings, notes = (
                tuple(dict.fromkeys(getattr(first, f) + getattr(finding, f))) for f in ("warnings", "notes")
            )
            finding = replace(first, warnings=warnings, notes=notes)
        kept[key] = claim, finding
    order = {name: index for index, name in enumerate(job.names)}

    def place(result: Result) -> tuple[int, str, int, int]:
        span = result[0].span or Span(0, 0, 0)
        return order.get(span.file, len(order)), span.file or "", span.line, span.column or 0

    return sorted(kept.values(), key=place)


def _gaps_in(results: Sequence[Result]) -> Iterator[str]:
    unchecked = Counter(
        finding.reason
        for _, finding in results
        if isinstance(finding, Undecided)
        and (finding.cause in ("lookup_failed", "budget") or finding.reason.startswith(INTERNAL_ERROR))
    )
    return (f"{counted(number, 'claim')} went unchecked. {reason}" for reason, number in unchecked.most_common())


def _is_reported(job: Job, claim: Claim, finding: Finding) -> bool:
    if _is_an_idle_doubt(job, claim, finding):
        return False
    if claim.reading.only_if_false:
        return is_false(claim, finding) or is_flag(finding)
    if isinstance(finding, Decided) or is_flag(finding) or claim.reading.naming > Naming.GUESS or job.is_one_claim:
        return True
    if claim.type == "version_exists" and (claim.fields.version or "").count(".") < 2:
        return False
    if finding.cause == "ambiguous":
        return bool(claim.fields.symbol)
    return finding.cause in ("lookup_failed", "inconclusive", "disagreement") or bool(finding.evidence)


def _is_an_idle_doubt(job: Job, claim: Claim, finding: Finding) -> bool:
    """Who checks a whole folder wants no guesses at its prose, and no questions on what it tells of the past."""
    if isinstance(finding, Decided) or finding.cause in ("lookup_failed", "budget") or not claim.span:
        return False
    location = job.found_at.get(claim.span.file)
    return location is not None and (claim.reading.is_candidate or tells_of_another_time(location))


def _coverage(job: Job, tally: "Tally | None") -> Coverage:
    unread: dict[str, list[str]] = {}
    for each in job.skipped:
        if each.is_gap:
            unread.setdefault(each.reason, []).append(each.file)
    gaps = [
        f"Left out {listed(files if len(files) < 5 else [*files[:3], f'{len(files) - 3:,} more'])}: {reason}."
        for reason, files in unread.items()
    ]
    coverage = Coverage(
        files_read=len(job.files_read),
        files_skipped=tuple(sorted(job.skipped, key=lambda each: not each.is_gap)[:MAX_SKIPPED]),
        gaps=tuple(dict.fromkeys([*gaps, *job.gaps, *(job.project.gaps if job.project else ())])),
    )
    return tally.added_to(coverage) if tally else coverage


def report_of(
    job: Job, context: Context, results: list[Result], lookup: "Lookup | None", tally: "Tally | None" = None
) -> Report:
    claims = tuple(checked(number, *each) for number, each in enumerate(results, 1))
    notes = [
        *context.notices,
        *job.notes,
        *(note for part in job.parts for note in part.notes),
        *sorted([*lookup.notes, *(job.project.notes if job.project else ())] if lookup else ()),
    ]
    if lookup and lookup.shared.store and lookup.shared.store.problem:
        notes.append(lookup.shared.store.problem)
    if job.idle_flags:
        doubts = counted(job.idle_flags, "doubt")
        notes.append(f"{doubts} about a folder's prose went unshown. Name a file to see its own.")
    if job.is_one_claim and not claims:
        notes.append(f"No claim that Hearsay can check was found in this sentence. {WHAT_IS_CHECKED}")
    return Report(
        totals=Totals.of(claims),
        claims=claims,
        dropped=tuple(job.dropped),
        skipped=(*(each for part in job.parts for each in part.skipped), *job.unreported),
        coverage=_coverage(job, tally),
        models_used=tuple(sorted(lookup.models_used)) if lookup else (),
        notes=tuple(dict.fromkeys(notes)),
        calls=dict(sorted(lookup.calls.items())) if lookup else {},
    )

"""What a change breaks on lines that it does not touch: what is wrong after it, and was not before."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from hearsay.code.programs import Program, programs_at
from hearsay.code.tally import Result, Tally
from hearsay.model.findings import is_false
from hearsay.net.concurrency import in_thread
from hearsay.project import Project, formats, is_own
from hearsay.project.documents import Document
from hearsay.project.files import documents_at
from hearsay.project_checks import reach
from hearsay.project_checks.checks import Checks, contradicted_in


async def check_change(changed: Sequence[str], before: Project, checks: Checks) -> None:
    """The tally already holds what is wrong on the change's own lines."""
    paths = await in_thread(lambda: reach.reached_by(changed, checks.project, before, checks.scanner))
    moves_pins = any(map(formats.is_project_file, changed))
    after = await _tally_of(paths, checks.project, checks, with_every_install=moves_pins)
    checks.tally.other_gaps += after.gaps
    checks.tally.skipped += [each for each in after.skipped if each.file not in changed]
    told = {(span.file, span.line) for span in contradicted_in(checks.tally.results)}
    if untold := [result for result in after.results if _is_worth_telling(result, told)]:
        earlier = await _tally_of(paths, before, checks, with_every_install=moves_pins)
        checks.tally.other_gaps += earlier.gaps
        checks.tally.results += [each for each in _brought_in(after.results, earlier.results) if each in untold]


async def _tally_of(paths: Sequence[str], project: Project, main: Checks, *, with_every_install: bool) -> Tally:
    """Of these files, whole. A changed manifest may break the install of any other file too."""
    checks = Checks(project, main.fetcher, Tally())

    async def programs_among(wanted: Iterable[str]) -> list[Program]:
        return await in_thread(lambda: programs_at(wanted, project, checks.scanner, checks.tally.skipped))

    programs, promises = await programs_among(paths), await checks.promises()
    if with_every_install and not all(promise.is_locked for promise in promises):
        programs = await programs_among(dict.fromkeys([*paths, *filter(is_own, project.tree.paths)]))
    await checks.of_uses(programs)
    await checks.of_installs(promises, programs)
    documents = await in_thread(lambda: list(documents_at(paths, project.tree)))
    await checks.of_unrun_lines([each for each in documents if isinstance(each, Document)])
    return checks.tally


def _is_worth_telling(result: Result, told: Collection[tuple[str | None, int]]) -> bool:
    """A warning on a use is told for the change's own lines alone."""
    claim, finding = result
    if not claim.span or (claim.span.file, claim.span.line) in told:
        return False
    return is_false(claim, finding) or (bool(finding.warnings) and not claim.reading.rule.startswith("use-of-"))


def _brought_in(after: Sequence[Result], before: Sequence[Result]) -> Iterator[Result]:
    known = Counter(map(_identity, before))
    for result in after:
        known[_identity(result)] -= 1
        if known[_identity(result)] < 0:
            yield result


def _identity(result: Result) -> object:
    """A finding is known by its line's text, so that it stays the same one when the line or its file moves."""
    claim = result[0]
    if claim.kind.startswith("install-"):  # its line is the range, which may change and stay wrong
        return claim.fields.package, claim.fields.symbol, claim.fields.parameter
    return claim.type, claim.reading.words, claim.source_sentence, is_false(*result)

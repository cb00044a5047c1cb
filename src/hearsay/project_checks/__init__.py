"""The checks of a project's files: the uses in code, what its manifests allow, and the lines that nothing runs."""

import asyncio
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hearsay.job import Job
from hearsay.model.progress import Progress
from hearsay.project import Project, formats, is_own
from hearsay.project.documents import Document
from hearsay.project.files import document_of, location_of
from hearsay.project_checks.checks import Checks
from hearsay.unrun.kinds import is_script_or_settings

if TYPE_CHECKING:
    from hearsay.code.installs.promises import Promise


async def check_files_of(job: Job, checks: Checks, progress: Progress | None) -> None:
    """All that is found goes into the tally of `checks`."""
    if job.before:
        from hearsay.project_checks.changes import check_change

        await checks.of_uses(job.programs, progress)
        await check_change(job.changed, job.before, checks)
        return
    documents = [*job.documents, *_passed_over(job, checks)] if job.project else []
    await asyncio.gather(checks.of_uses(job.programs, progress), checks.of_unrun_lines(documents))
    if manifests := {each.location for each in documents if formats.is_project_file(each.location or "")}:
        promises = await checks.promises()
        await checks.of_installs([promise for promise in promises if promise.path in manifests], job.all_programs)
        for path in sorted(filter(None, manifests)):
            if _needs_a_build(path, promises, checks.project):
                checks.fetcher.lookup.note(f"No install of {path} was checked: only a build can tell its dependencies.")


def _needs_a_build(manifest: str, promises: "Sequence[Promise]", project: Project) -> bool:
    """Whether it is a published package's, and no file beside it lists what the package needs."""
    facts = project.facts(manifest) if is_own(manifest) else None
    is_covered = any(manifest in promise.beside for promise in promises)
    return bool(facts and facts.is_published and not facts.is_whole and not is_covered)


def _passed_over(job: Job, checks: Checks) -> Iterator[Document]:
    """Scripts and settings hold no prose, so the reading has left them out."""
    for name in (each.file for each in job.skipped if not each.is_gap and is_script_or_settings(each.file)):
        if location := location_of(Path(name), checks.project.root):
            document = document_of(checks.project.tree.read(location), name, location, "found")
            if isinstance(document, Document):
                yield document

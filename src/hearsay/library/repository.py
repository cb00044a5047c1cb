"""Check files, folders, changes and commit messages."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from hearsay.context import Context, project_in
from hearsay.job import Job
from hearsay.library import within
from hearsay.library.checking import arun_job, usable
from hearsay.model.errors import InputError
from hearsay.model.report import Report
from hearsay.model.text import well_formed
from hearsay.project import project_root
from hearsay.project.changes import Changes, since
from hearsay.project.documents import Document
from hearsay.project.files import documents_of
from hearsay.project.git import messages
from hearsay.project.trees import Tree

Paths = Iterable[str | os.PathLike[str]]
MAX_DIFF_BYTES = 32 * 1024 * 1024  # most of a large diff is lock files


def check_files(paths: Paths, *, context: Context | None = None) -> Report:
    """Check files, and all that git does not ignore in folders. The project is the context's `repo`, else their own."""
    from hearsay.net.concurrency import wait_for

    return wait_for(acheck_files(paths, context=context))


async def acheck_files(paths: Paths, *, context: Context | None = None) -> Report:
    names = [os.fspath(name) for name in ([paths] if isinstance(paths, str | os.PathLike) else paths)]

    async def run(own: Context) -> Report:
        own = own if own.repo or not names else replace(own, repo=root_for(names[0]))
        return await arun_job(files_job(names, own), own)

    return await within(context, run)


def root_for(name: str) -> Path | None:
    return project_root(Path(name) if Path(name).is_dir() else Path(name).parent)


def check_diff(diff: str = "HEAD", *, context: Context | None = None) -> Report:
    """Check what a change adds. `diff` is a unified diff, or a git revision or "staged" in the context's `repo`."""
    from hearsay.net.concurrency import wait_for

    return wait_for(acheck_diff(diff, context=context))


async def acheck_diff(diff: str = "HEAD", *, context: Context | None = None) -> Report:
    from hearsay.net.concurrency import in_thread

    if not isinstance(diff, str):
        raise InputError("the diff must be a string")

    async def run(own: Context) -> Report:
        make = diff_job if "\n" in diff or not diff else revision_job
        return await arun_job(await in_thread(lambda: make(diff, own)), own)

    return await within(context, run)


def files_job(paths: Paths, context: Context | None) -> Job:
    names = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Job(documents_of([os.fspath(name) for name in names], context.repo if context else None))


def diff_job(diff: str, context: Context, tree: Tree | None = None) -> Job:
    from hearsay.project.patches import from_diff

    if len(diff) > MAX_DIFF_BYTES:
        raise InputError("the diff is larger than 32 MB; split it and check the parts")
    project = context.project()
    return job_for(from_diff(well_formed(diff), tree or (project.tree if project else None)), context)


def revision_job(revision: str, context: Context) -> Job:
    changes = since(context.repo or Path(), revision)
    return job_for(changes, context) if context.repo else Job(changes.files)


def commits_job(commits: str, context: Context) -> Job:
    found = messages(context.repo or Path(), commits)
    documents = [Document(usable(text), f"commit {name}") for name, text in found.items()]
    return Job(documents, notes=[] if documents else [f"There are no commits in {commits}."])


def job_for(changes: Changes, context: Context) -> Job:
    project = project_in(changes.after, context) if changes.after else None
    job = Job(changes.files, project=project)
    return job.as_a_change(project.at(changes.before), changes.paths) if project and changes.before else job

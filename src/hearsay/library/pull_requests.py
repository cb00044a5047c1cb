"""Check a pull request on GitHub, with its project and with no checkout."""

from datetime import date
from itertools import chain

from hearsay.context import Context, project_in
from hearsay.job import Job
from hearsay.library.checking import usable
from hearsay.library.repository import diff_job
from hearsay.model.errors import InputError, SourceError
from hearsay.model.report import SkippedFile
from hearsay.net.concurrency import in_thread
from hearsay.project import is_own
from hearsay.project.documents import Document
from hearsay.project.formats import is_project_file
from hearsay.sources import github
from hearsay.sources.github.pull_requests import Thread
from hearsay.sources.github.trees import GitHubTree


async def described(reference: str, context: Context) -> tuple[github.PullRequest, Context]:
    """With a context that judges a closed one by the day that it closed."""
    pull = await github.pull_request(context.lookup(), reference)
    as_of = context.settings.as_of or (date.fromisoformat(pull.closed) if pull.closed else None)
    return pull, context.with_settings(as_of=as_of)


async def pull_request_job(
    reference: str, context: Context, *, with_project: bool, with_diff: bool
) -> tuple[Job, Context]:
    pull, context = await described(reference, context)
    named, lookup = github.PULL.fullmatch(reference.strip()), context.lookup()
    job = Job()
    if named and (with_diff or (with_project and pull.head and not lookup.has_no_network)):
        job = await job_at(Thread(lookup, named[1], int(named[2])), pull.head, context, with_diff=with_diff)
    job.inputs = chain([Document(usable(pull.text))], job.inputs)
    return job, context


async def job_at(thread: Thread, head: str | None, context: Context, *, with_diff: bool) -> Job:
    """It has the project as the pull request leaves it, even if the changes are not to be checked."""
    gaps, tree = [], None
    try:
        tree = await _tree_at(thread, head or await thread.head())
    except SourceError as error:
        gaps.append(f"The project's files could not be read, so its own packages and pins are unknown. {error}")
    job = Job(project=project_in(tree, context) if tree else None)
    try:
        if with_diff:
            diff, too_large = await thread.diff()
            job = await in_thread(lambda: diff_job(diff, context, tree))
            job.skipped += [SkippedFile(name, "GitHub gives no diff of it", is_gap=True) for name in too_large]
    except (SourceError, InputError) as error:
        gaps.append(f"The pull request's changes could not be read. {error}")
    job.gaps += gaps
    return job


async def _tree_at(thread: Thread, commit: str) -> GitHubTree:
    tree = await GitHubTree.at(thread.lookup, thread.repository, commit)
    await tree.fetch([path for path in tree.paths if is_project_file(path) and is_own(path)])
    return tree

"""hearsay check, claim and demo."""

import os
from itertools import chain
from pathlib import Path
from typing import Any, cast

import click
from msgspec.structs import replace

from hearsay.apps.cli.common import FILE
from hearsay.apps.cli.inputs import read_bytes, read_text, write
from hearsay.apps.cli.options import emit, opened, reporting, run_with_progress, running
from hearsay.context import Context
from hearsay.job import Job
from hearsay.library import checking
from hearsay.model.errors import InputError
from hearsay.model.report import CheckedClaim, Report
from hearsay.model.text import decode_text
from hearsay.project import project_root
from hearsay.project.documents import Document


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE|DIR|-]...")
@click.option("--github-pr", metavar="OWNER/REPO#N|URL", help="Check a pull request; with --diff, its changes too.")
@click.option(
    "--diff",
    is_flag=False,
    flag_value="HEAD",
    metavar="[REF|FILE|-]",
    help="Check what was added since the branch left REF, which may be `staged`.",
)
@click.option("--commits", metavar="RANGE", help="Check commit messages: those of A..B, or those since a revision.")
@click.option("--baseline", type=FILE, help="Fail only on findings that this file does not have.")
@click.option("--write-baseline", type=FILE, help="Accept today's findings, by saving them in this file.")
@click.option("--fix", is_flag=True, help="Apply the changes that are certain: a range that holds, a rename.")
@click.option("--dry-run", is_flag=True, help="With --fix, show the change without writing it.")
@running
@reporting
def check(files: tuple[str, ...], github_pr: str | None, diff: str | None, commits: str | None, **options: Any) -> int:
    """Find the claims in texts, files, folders or changes, and check each against its source."""
    _require_one_input(files, github_pr, diff, commits)
    if options["dry_run"] and not options["fix"]:
        raise InputError("--dry-run goes with --fix")
    if options["fix"] and (github_pr or not (files or diff) or "-" in (*files, diff)):
        raise InputError("--fix needs files, a folder or a revision")
    named = [Path(name) for name in (*files, diff) if name and name != "-" and os.path.exists(name)]  # noqa: PTH110
    folders = [path if path.is_dir() else path.parent for path in named[:1]]
    repo = None if github_pr else next(filter(None, map(project_root, [*folders, Path()])), None)
    with opened(options, repo=repo, reads_dotenv=True) as context:
        if github_pr:
            from hearsay.library.pull_requests import pull_request_job
            from hearsay.net.concurrency import wait_for

            with_project = not options["repo"] and not options["no_project"]
            job, context = wait_for(
                pull_request_job(github_pr, context, with_project=with_project, with_diff=bool(diff))
            )
        elif diff or commits or files not in ((), ("-",)):
            job = _repository_job(files, diff, commits, context)
        else:
            job = checking.text_job(read_text("-"))
        accepted = read_text(str(options["baseline"])) if options["baseline"] and not options["write_baseline"] else ""
        report = run_with_progress(job, context, options)
        if options["fix"] and _fix(report, context, is_of_a_diff=bool(diff), is_dry=options["dry_run"]):
            report = checking.run_job(_repository_job(files, diff, commits, context), context)
        if path := options["write_baseline"] or options["baseline"]:
            from hearsay.library.baseline import against, baseline_of

            root = context.repo if diff and context.repo else Path()
            if options["write_baseline"]:
                write(path, accepted := baseline_of(report, path.parent, root))
            report = against(report, accepted, path, root)
        if options["sarif"] or options["format"] in ("sarif", "github"):
            report = _with_paths_from_the_root(report, job)
        return emit(report, options)


def _require_one_input(files: tuple[str, ...], github_pr: str | None, diff: str | None, commits: str | None) -> None:
    """A bare --diff beside --github-pr means that pull request's changes."""
    is_local = files or (diff and not (github_pr and diff == "HEAD"))
    if sum(map(bool, (is_local, github_pr, commits))) > 1 or (diff == "-" and "-" in files):
        raise InputError("give files and --diff, or --commits, or --github-pr, but only one of them")


def _with_paths_from_the_root(report: Report, job: Job) -> Report:
    """GitHub knows a file only by its path in the repository, wherever the command was run."""
    paths = {document.name: document.location for document in job.documents if document.location}

    def moved(claim: CheckedClaim) -> CheckedClaim:
        span = claim.span
        return replace(claim, span=replace(span, file=paths[span.file])) if span and span.file in paths else claim

    return replace(report, claims=tuple(map(moved, report.claims)))


def _fix(report: Report, context: Context, *, is_of_a_diff: bool, is_dry: bool) -> bool:
    """Whether anything was written. The change goes to standard error, since the report may be JSON."""
    from hearsay.library.mending import mended_files, save

    mended = mended_files(report, context.repo, is_of_a_diff=is_of_a_diff)
    click.echo("\n".join(each.diff for each in mended) or "Nothing can be fixed for certain.", err=True)
    if not is_dry:
        save(mended)
    return bool(mended) and not is_dry


def _repository_job(files: tuple[str, ...], diff: str | None, commits: str | None, context: Context) -> Job:
    from hearsay.library import repository

    if commits:
        return repository.commits_job(commits, context)
    if diff:
        if diff == "-" or os.path.isfile(diff):  # noqa: PTH113
            job = repository.diff_job(decode_text(read_bytes(diff, repository.MAX_DIFF_BYTES), "the diff"), context)
        else:
            job = repository.revision_job(diff, context)
        texts = [Document(checking.usable(read_text(name)), name) for name in files]
        job.inputs = chain(texts, (each for each in job.inputs if getattr(each, "name", None) not in files))
        return job
    job = repository.files_job([name for name in files if name != "-"], context)
    if "-" in files:
        job.inputs = chain([Document(checking.usable(read_text("-")), "-")], job.inputs)
    return job


@click.command()
@click.argument("sentence")
@running
@reporting
def claim(sentence: str, **options: Any) -> int:
    """Check one sentence."""
    with opened(options, repo=project_root(Path()), reads_dotenv=True) as context:
        job = checking.text_job(sentence, is_one_claim=True)
        return emit(run_with_progress(job, context, options), options | {"unfold": True})


@click.command()
@click.argument("example", default="pull-request", type=click.Choice(["pull-request", "project"]))
@reporting
def demo(example: str, **options: Any) -> int:
    """Check a bundled pull request or project, from recorded facts."""
    from hearsay.library.examples import EXAMPLES, PROJECT
    from hearsay.net.concurrency import wait_for

    chosen = PROJECT if example == "project" else EXAMPLES[example]
    return emit(cast(Report, wait_for(chosen.replay())), options)

"""hearsay check, claim and demo."""

from pathlib import Path
from typing import Any, cast

import click

from hearsay.apps.cli.inputs import git_root, read_diff, read_text
from hearsay.apps.cli.options import emit, opened, progress_for, reporting, running
from hearsay.library import checking
from hearsay.model.errors import InputError
from hearsay.model.report import Report


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE|-]...")
@click.option("--github-pr", metavar="OWNER/REPO#N|URL", help="Check a pull request's title and description.")
@click.option(
    "--diff",
    is_flag=False,
    flag_value="HEAD",
    metavar="[REF|FILE|-]",
    help="Check the added lines. REF may be `staged`.",
)
@running
@reporting
def check(files: tuple[str, ...], github_pr: str | None, diff: str | None, **options: Any) -> int:
    """Find the claims in a text and check each against its source."""
    if sum(map(bool, (files, github_pr, diff))) > 1:
        raise InputError("give files, --diff or --github-pr, but only one of them")
    named = [Path(name) for name in (*files, diff) if name and name != "-" and Path(name).is_file()]
    repo = git_root(named[0].parent) if named else git_root(Path()) if diff else None
    with opened(options, repo=repo, reads_dotenv=True) as context:
        if github_pr:
            from hearsay.net.concurrency import wait_for

            text, context = wait_for(checking.pull_request(github_pr, context))
            job = checking.text_job(text)
        elif diff:
            job = checking.diff_job(read_diff(diff, options["repo"]))
        elif files in ((), ("-",)):
            job = checking.text_job(read_text("-"))
        else:
            job = checking.files_job({name: read_text(name) for name in files})
        return emit(checking.run_job(job, context, progress_for(options)), options)


@click.command()
@click.argument("sentence")
@running
@reporting
def claim(sentence: str, **options: Any) -> int:
    """Check one sentence."""
    with opened(options, reads_dotenv=True) as context:
        job = checking.text_job(sentence, is_one_claim=True)
        return emit(checking.run_job(job, context, progress_for(options)), options)


@click.command()
@reporting
def demo(**options: Any) -> int:
    """Check a bundled pull request, from recorded facts."""
    from hearsay.library.examples import EXAMPLES
    from hearsay.net.concurrency import wait_for

    return emit(cast(Report, wait_for(EXAMPLES["pull-request"].replay())), options)

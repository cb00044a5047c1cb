"""The GitHub Action: checks a pull request's words and keeps one comment up to date. It never runs its code."""

import json
import os
from itertools import chain
from pathlib import Path
from typing import Any

import click

from hearsay.apps.cli.common import CONTRADICTED
from hearsay.apps.cli.inputs import read_text, write
from hearsay.apps.reviews import MARKER as REPLY_MARKER
from hearsay.apps.reviews import reply_for, spelled_out
from hearsay.context import Context
from hearsay.library.checking import arun_job, usable
from hearsay.library.pull_requests import job_at
from hearsay.model.errors import InputError, SourceError
from hearsay.model.report import CheckedClaim, Report
from hearsay.net.concurrency import wait_for
from hearsay.project.documents import Document
from hearsay.render.github import escaped, to_annotations
from hearsay.render.markdown import to_markdown
from hearsay.render.words import headline, one_line, warnings
from hearsay.sources import github
from hearsay.sources.github.pull_requests import Comment, ReviewComment, Thread

MARKER = "<!-- hearsay-report -->"
COMMENT_LIMIT = 60_000  # GitHub's is 65,536
MAX_REPLIES = 20
SUMMARY_LIMIT = 300_000  # GitHub's is 1 MiB, in bytes
SETTINGS = {
    "GITHUB_TOKEN": "github-token",
    "TAVILY_API_KEY": "tavily-api-key",
    **{
        f"HEARSAY_{name.upper().replace('-', '_')}": name
        for name in "llm-api-key llm-base-url extract-model judge-models adjudicator-model tavily-max-calls".split()
    },
}


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def _is_on(name: str) -> bool:
    if _input(name).lower() not in ("", "true", "false"):
        raise InputError(f"the input {name} must be true or false")
    return _input(name).lower() == "true"


@click.command()
@click.option("--dry-run", is_flag=True, help="Post nothing.")
@click.option("--comment-out", type=click.Path(dir_okay=False, path_type=Path), help="Write the comment to this file.")
def action(dry_run: bool, comment_out: Path | None) -> int:
    """Check the pull request of the event in GITHUB_EVENT_PATH."""
    try:
        event = json.loads(read_text(os.environ["GITHUB_EVENT_PATH"]))
        repository = os.environ["GITHUB_REPOSITORY"]
        pull = event.get("pull_request") or ("pull_request" in event.get("issue", {}) and event["issue"])
    except (KeyError, ValueError, AttributeError):
        raise InputError("GITHUB_EVENT_PATH and GITHUB_REPOSITORY must name an event and its repository") from None
    if not pull:
        print("This event is not about a pull request, so there is nothing to check.")
        return 0
    env = {"HEARSAY_GITHUB_URL": os.environ.get("GITHUB_API_URL", "")} | dict(os.environ)
    env |= {variable: _input(name) for variable, name in SETTINGS.items() if _input(name)}
    must_pass = _is_on("fail-on-contradicted")
    with Context.create(env=env) as context:
        report = wait_for(
            _run(Thread(context.lookup(), repository, int(pull["number"])), pull, context, dry_run, comment_out)
        )
    return CONTRADICTED if must_pass and report.totals.contradicted else 0


async def _run(
    thread: Thread, pull: dict[str, Any], context: Context, dry_run: bool, comment_out: Path | None
) -> Report:
    comments, gaps = None, []
    try:
        comments = await thread.comments() if not dry_run or _is_on("include-bot-comments") else None
    except SourceError as error:
        gaps.append(f"The pull request's comments could not be read. {error}")
    texts = [Document(usable(github.text_of(pull)))]
    texts += [
        Document(usable(c.body), f"comment by {c.login}")
        for c in comments or ()
        if _is_an_agents(c) and _is_on("include-bot-comments")
    ]
    reviews: list[ReviewComment] = []
    try:
        reviews = await thread.review_comments() if _is_on("include-bot-comments") or _is_on("reply-to-bots") else []
    except SourceError as error:
        gaps.append(f"The pull request's review threads could not be read. {error}")
    by_bots = {
        f"review comment {each.comment.id} by {each.comment.login}": each
        for each in reviews
        if _is_an_agents(each.comment)
    }
    texts += [Document(usable(spelled_out(each)), name, each.path) for name, each in by_bots.items()]
    job = await job_at(thread, (pull.get("head") or {}).get("sha"), context, with_diff=_is_on("check-diff"))
    job.inputs, job.gaps = chain(texts, job.inputs), gaps + job.gaps
    report = await arun_job(job, context)
    body = f"{MARKER}\n{to_markdown(report, limit=COMMENT_LIMIT)}"
    if comment_out:
        write(comment_out, body)
    url = await _publish(thread, comments, body, report) if comments is not None and not dry_run else ""
    if _is_on("reply-to-bots") and not dry_run:
        await _reply(thread, reviews, by_bots, report)
    print(to_annotations(report, not_files={text.name for text in texts}), end="")
    _append("GITHUB_STEP_SUMMARY", to_markdown(report, evidence=True, limit=SUMMARY_LIMIT))
    outputs = report.to_dict()["totals"] | {"comment-url": one_line(url)}
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
    print(f"Hearsay: {headline(report)}")
    return report


def _is_an_agents(comment: Comment) -> bool:
    agents = _input("agent-logins").lower().replace(",", " ").split()
    return (comment.is_bot or comment.login.lower() in agents) and not comment.body.startswith((MARKER, REPLY_MARKER))


async def _reply(
    thread: Thread, reviews: list[ReviewComment], by_bots: dict[str, ReviewComment], report: Report
) -> None:
    """Once in each thread, however often it runs."""
    false: dict[int, list[CheckedClaim]] = {}
    for claim in report.claims:
        if claim.verdict == "contradicted" and claim.span and (review := by_bots.get(claim.span.file or "")):
            false.setdefault(review.thread, []).append(claim)
    marked = [each for each in reviews if each.body.startswith(REPLY_MARKER) and each.thread in false]
    login = await thread.own_login() if marked else None
    try:
        for first in sorted(false.keys() - {each.thread for each in marked if each.comment.login == login})[
            :MAX_REPLIES
        ]:
            await thread.reply(first, reply_for(false[first]))
    except SourceError as error:
        print(f"::notice::No reply was posted, so the findings are in the job summary. {escaped(str(error))}")


async def _publish(thread: Thread, comments: list[Comment], body: str, report: Report) -> str:
    marked = [comment for comment in comments if comment.body.startswith(MARKER)]
    login = await thread.own_login() if marked else None
    own = next((comment for comment in marked if comment.login == login), None)
    if own and own.body == body:
        return own.url
    needs_action = report.totals.contradicted or warnings(report)
    if not (
        own or (needs_action if _is_on("comment-only-on-findings") else report.claims) or _is_on("comment-on-empty")
    ):
        return ""
    try:
        return (await thread.post(body, own)).url
    except SourceError as error:
        print(f"::notice::No comment was posted, so the report is in the job summary. {escaped(str(error))}")
        return ""


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(text)

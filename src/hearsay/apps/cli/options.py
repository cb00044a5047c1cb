"""The options that several commands share, and what they do."""

import contextlib
import math
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from hearsay.apps.cli.common import CONTRADICTED, FILE, INCOMPLETE, env_file, no_project
from hearsay.apps.cli.inputs import read_bytes, write
from hearsay.apps.cli.progress import shown_progress
from hearsay.context import Context
from hearsay.job import Job
from hearsay.library.checking import run_job
from hearsay.model.errors import InputError
from hearsay.model.report import Report

F = TypeVar("F", bound=Callable[..., Any])
Options = Mapping[str, Any]

FORMATS = ("terminal", "markdown", "json", "sarif", "feedback", "github")
MAX_EVIDENCE_BYTES = 256 * 1024 * 1024


def _all(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


running = _all(
    env_file,
    click.option(
        "--judge", multiple=True, metavar="MODEL", help="Judge behaviour with claude, codex, gemini or a model."
    ),
    click.option("--no-llm", is_flag=True, help="Use no model, even if one is set."),
    click.option("--refresh", is_flag=True, help="Ask the sources again instead of the cache."),
    click.option("--offline", is_flag=True, help="Use only the cache and imported advisories."),
    click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Judge the text by this day."),
    click.option(
        "--timeout", type=click.FloatRange(0, 1e6, min_open=True), metavar="SECONDS", help="Deadline for the run."
    ),
    click.option(
        "--repo", type=click.Path(file_okay=False, path_type=Path), help="The project that the text is about."
    ),
    no_project,
    click.option(
        "--behaviour", is_flag=True, help="Look up statements of behaviour in a project's comments and docs too."
    ),
    click.option("--no-code", is_flag=True, help="Do not check what code uses of its libraries."),
    click.option(
        "--ignore", multiple=True, metavar="GLOB", help="Leave out a package, advisory, symbol, type or file."
    ),
    click.option("--audience-data", type=FILE, help="A table of person, item and category, for taste claims."),
    click.option("--record", type=FILE, help="Save the facts that the run used."),
    click.option("--replay", type=FILE, help="Repeat a recorded run with no network."),
    click.option("-q", "--quiet", is_flag=True, help="Show no progress."),
    click.option("-v", "--verbose", is_flag=True, help="Log each request, and the traceback of any crash."),
)
failing = _all(
    click.option("--fail-on-contradicted", is_flag=True, help="Exit with 2 if a claim is contradicted."),
    click.option("--fail-on-incomplete", is_flag=True, help="Exit with 3 if something went unchecked."),
)
reporting = _all(
    click.option("--format", type=click.Choice(FORMATS), help="What to print. `github` gives annotations."),
    click.option("--all", "unfold", is_flag=True, help="List every claim, also those that need no action."),
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
    click.option("--markdown", is_flag=True, help="Print Markdown, as when piped."),
    click.option("--sarif", is_flag=True, help="Print SARIF 2.1.0."),
    click.option("--feedback", is_flag=True, help="Print only the message for the agent."),
    click.option("--json-out", type=FILE, help="Also write JSON to this file."),
    click.option("--md-out", type=FILE, help="Also write Markdown to this file."),
    click.option("--evidence", is_flag=True, help="Show every quote and passage."),
    click.option("--explain", is_flag=True, help="Show how each sentence was read, or why it was skipped."),
    failing,
)


@contextlib.contextmanager
def opened(options: Options, *, repo: Path | None = None, reads_dotenv: bool = False) -> Iterator[Context]:
    _format_in(options)
    for first, second in (("record", "replay"), ("refresh", "offline"), ("repo", "no_project"), ("judge", "no_llm")):
        if options[first] and options[second]:
            raise InputError(f"--{first} and --{second.replace('_', '-')} cannot be used together")
    if math.isnan(options["timeout"] or 0):
        raise InputError("--timeout must be a number of seconds")
    if options["verbose"]:
        import logging

        logging.basicConfig(format="%(relativeCreated)6d ms  %(message)s")
        logging.getLogger("hearsay").setLevel(logging.INFO)
    context = Context.create(
        env_files=options["env_files"],
        found_env_file=Path(".env") if reads_dotenv else None,
        repo=options["repo"] or (None if options["no_project"] else repo),
        use_models=not options["no_llm"],
        as_of=options["as_of"] and options["as_of"].date(),
        **{name: options[name] for name in ("offline", "refresh", "timeout", "audience_data")},
    ).with_settings(
        ignore=options["ignore"],
        checks_code=not options["no_code"],
        explains=bool(options.get("explain")),
        behaviour="always" if options.get("behaviour") else "answers",
    )
    if options["judge"]:
        context = context.with_settings(judge_models=tuple(dict.fromkeys(options["judge"])))
    if replay := options["replay"]:
        context = context.replaying(read_bytes(str(replay), MAX_EVIDENCE_BYTES), str(replay))
    recorded = context.record() if options["record"] else None
    with context:
        yield context
    if recorded:
        write(options["record"], recorded())


def run_with_progress(job: Job, context: Context, options: Options) -> Report:
    with shown_progress(is_quiet=options["quiet"]) as progress:
        return run_job(job, context, progress)


def _format_in(options: Options) -> str:
    flags = (name.removeprefix("as_") for name in ("as_json", "markdown", "sarif", "feedback") if options.get(name))
    chosen: list[str] = list(dict.fromkeys(filter(None, [*flags, options.get("format")])))
    if chosen[1:]:
        raise InputError("choose one of --format, --json, --markdown, --sarif and --feedback")
    return chosen[0] if chosen else "terminal" if sys.stdout.isatty() else "markdown"


def emit(report: Report, options: Options) -> int:
    """Print and save the report. Returns the exit status."""
    form, shown = _format_in(options), {name: options[name] for name in ("evidence", "unfold")}

    def markdown() -> str:
        from hearsay.render.markdown import to_markdown

        return to_markdown(report, **shown)

    match form:
        case "json":
            print(report.to_json())
        case "markdown":
            print(markdown(), end="")
        case "sarif":
            from hearsay.render.sarif import to_sarif

            print(to_sarif(report))
        case "feedback":
            from hearsay.render.feedback import to_feedback

            print(to_feedback(report), end="")
        case "github":
            from hearsay.render.github import to_annotations
            from hearsay.render.words import headline

            print(f"{to_annotations(report)}Hearsay: {headline(report)}")
        case "terminal":
            from shutil import get_terminal_size

            from hearsay.render.terminal import to_terminal

            is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
            colour = False if is_plain else True if os.environ.get("FORCE_COLOR") else None
            click.echo(to_terminal(report, get_terminal_size().columns, **shown), color=colour)
    if options["explain"] and form not in ("json", "sarif"):
        from hearsay.render.explain import to_explanation

        print(to_explanation(report), end="")
    if options["json_out"]:
        write(options["json_out"], report.to_json() + "\n")
    if options["md_out"]:
        write(options["md_out"], markdown())
    return status_of(report, options)


def status_of(report: Report, options: Options) -> int:
    if options["fail_on_contradicted"] and report.new_contradictions:
        return CONTRADICTED
    return INCOMPLETE if options["fail_on_incomplete"] and report.incomplete else 0

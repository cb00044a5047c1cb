"""hearsay hook."""

import json
import re
import sys
from pathlib import Path

import click

from hearsay.apps.cli import CONTRADICTED
from hearsay.apps.cli.inputs import read_text
from hearsay.apps.cli.options import env_file, no_project
from hearsay.context import Context
from hearsay.project import project_root

SECONDS = 20


@click.group()
def hook() -> None:
    """Run as an agent's or git's hook."""


@hook.command("claude-code")
@env_file
@no_project
def claude_code(env_files: tuple[Path, ...], no_project: bool) -> None:
    """Read a Stop or PreToolUse event on stdin. It never blocks on a failure of its own."""
    from hearsay.apps.agents.claude_code import answer_to, text_in

    try:
        payload = json.loads(read_text("-"))
        if text := text_in(payload):
            repo = None if no_project else project_root(Path(payload.get("cwd") or "."))
            with Context.create(env_files=env_files, repo=repo, timeout=SECONDS) as context:
                if answer := answer_to(payload, text, context):
                    print(json.dumps(answer))
    except Exception as error:
        print(f"hearsay: nothing was checked: {error}", file=sys.stderr)


@hook.command("commit-msg")
@click.argument("file")
@env_file
@no_project
def commit_msg(file: str, env_files: tuple[Path, ...], no_project: bool) -> int:
    """Check a commit message, without git's comments. Exits with 2 on a contradiction."""
    from hearsay.library.checking import check
    from hearsay.render.feedback import to_feedback

    message = re.sub(r"(?m)^#.*", "", re.split(r"(?m)^# -+ >8 -+", read_text(file))[0])
    repo = None if no_project else project_root(Path())
    with Context.create(env_files=env_files, repo=repo, timeout=SECONDS) as context:
        report = check(message, context=context)
    print(to_feedback(report), end="")
    return CONTRADICTED if report.totals.contradicted else 0

"""hearsay hook. It starts on every tool call of an agent, so it loads the checks only for an event of interest."""

import json
import os
import re
import sys
from pathlib import Path

import click

from hearsay.apps.agents import AGENTS
from hearsay.apps.agents.events import Act, Agent, Edited, Event, Json, Reply
from hearsay.apps.cli.common import CONTRADICTED, env_file, no_project
from hearsay.model import NESTED

SECONDS = 20


@click.group()
def hook() -> None:
    """Run as an agent's or git's hook."""


def _command_for(agent: Agent) -> click.Command:
    @click.command(agent.name, help="Read an event on stdin. It never blocks on a failure of its own.")
    @env_file
    @no_project
    def command(env_files: tuple[Path, ...], no_project: bool) -> None:
        payload: Json = {}
        event, reply = Event(None, "", ""), Reply()
        try:
            payload = dict(json.loads(sys.stdin.buffer.read()).items())
            event = agent.event(payload)
            if event.act is not None and NESTED not in os.environ:
                reply = _reply(event.act, event, env_files, no_project)
        except Exception as error:
            reply = Reply(to_user=f"Hearsay: nothing was checked: {error}")
            print(reply.to_user, file=sys.stderr)
        for line in agent.answer(payload, event.act, reply):
            print(json.dumps(line))

    return command


def _reply(act: Act, event: Event, env_files: tuple[Path, ...], no_project: bool) -> Reply:
    from hearsay.apps.agents.memory import Memory
    from hearsay.apps.agents.replies import reply_to
    from hearsay.config.environment import cache_folder
    from hearsay.context import Context
    from hearsay.project import project_root

    folder = Path(event.folder)
    places = [*((folder / name).parent for name in (act.files if isinstance(act, Edited) else ())), folder]
    repo = None if no_project else next(filter(None, map(project_root, places)), None)
    with Context.create(env_files=env_files, repo=repo, timeout=SECONDS) as context:
        own = context.with_settings(llm_timeout=min(context.settings.llm_timeout, 1.5 * SECONDS))
        return reply_to(act, folder, Memory(event.session, cache_folder(own.settings)), own)


for each in AGENTS.values():
    hook.add_command(_command_for(each))


@hook.command("commit-msg")
@click.argument("file")
@env_file
@no_project
def commit_msg(file: str, env_files: tuple[Path, ...], no_project: bool) -> int:
    """Check a commit message, without git's comments. Exits with 2 on a contradiction."""
    from hearsay.apps.cli.inputs import read_text
    from hearsay.context import Context
    from hearsay.library.checking import check
    from hearsay.project import project_root
    from hearsay.render.feedback import to_feedback

    message = re.sub(r"(?m)^#.*", "", re.split(r"(?m)^# -+ >8 -+", read_text(file))[0])
    repo = None if no_project else project_root(Path())
    with Context.create(env_files=env_files, repo=repo, timeout=SECONDS) as context:
        report = check(message, context=context)
    print(to_feedback(report), end="")
    return CONTRADICTED if report.totals.contradicted else 0


@hook.command("pre-commit")
@env_file
def pre_commit(env_files: tuple[Path, ...]) -> int:
    """Check what the pre-commit program is run on: a range of commits, what is staged, or else every file."""
    from hearsay.context import Context
    from hearsay.library import repository
    from hearsay.library.checking import run_job
    from hearsay.project.git import git
    from hearsay.render.feedback import to_feedback

    first, last = (os.environ.get(f"PRE_COMMIT_{end}_REF") for end in ("FROM", "TO"))
    with Context.create(env_files=env_files, repo=Path()) as context:
        # Git names the index only to the hooks of a commit. Nothing tells of --all-files.
        if (first and last) or "GIT_INDEX_FILE" in os.environ or git(Path(), "diff", "--cached", "--name-only"):
            job = repository.revision_job(f"{first}...{last}" if first and last else "staged", context)
        else:
            job = repository.files_job(["."], context)
        report = run_job(job, context)
    print(to_feedback(report), end="")
    return CONTRADICTED if report.totals.contradicted else 0

"""What an agent's turn has changed in the work tree."""

import msgspec

from hearsay.apps.agents.memory import Memory
from hearsay.context import Context
from hearsay.library.checking import check, run_job
from hearsay.model.errors import InputError
from hearsay.model.report import Report
from hearsay.project import turns
from hearsay.project.git import git_root


def start(memory: Memory, context: Context) -> None:
    """What is broken by now is not the turn's."""
    if context.repo and git_root(context.repo):
        memory.keep(msgspec.json.encode(turns.snapshot_of(context.repo)).decode(), "turn", str(context.repo))


def what_changed(memory: Memory, context: Context) -> Report:
    """Where the start of the turn was not seen, the last commit stands for it."""
    from hearsay.library.repository import job_for

    if not (root := context.repo) or not git_root(root):
        return check("", context=context)
    try:
        snapshot = msgspec.json.decode(memory.recall("turn", str(root)) or "", type=turns.Snapshot)
        changes = turns.changes_since(root, snapshot)
    except (msgspec.MsgspecError, InputError):
        changes = turns.changes_since(root, turns.last_commit(root))
    return run_job(job_for(changes, context), context)

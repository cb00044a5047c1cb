"""What an agent's turn has changed in the work tree."""

import msgspec

from hearsay.apps.agents.memory import Memory
from hearsay.context import Context
from hearsay.library.checking import check, run_job
from hearsay.model.errors import InputError
from hearsay.model.report import Report
from hearsay.project.git import git_root
from hearsay.project.turns import Moment, Snapshot


class Turn:
    """Outside a git repository, nothing is known to change."""

    def __init__(self, memory: Memory, context: Context) -> None:
        self._memory, self._context, root = memory, context, context.repo
        self._now = Moment(root) if root and git_root(root) else None

    def start(self) -> None:
        """What is broken by now is not the turn's."""
        if self._now:
            self._memory.keep(msgspec.json.encode(self._now.snapshot()).decode(), "turn", str(self._context.repo))

    def what_changed(self) -> Report:
        """Where the start of the turn was not seen, the last commit stands for it."""
        from hearsay.library.repository import job_for

        if not self._now:
            return check("", context=self._context)
        try:
            kept = self._memory.recall("turn", str(self._context.repo)) or ""
            changes = self._now.changes_since(msgspec.json.decode(kept, type=Snapshot))
        except (msgspec.MsgspecError, InputError):
            changes = self._now.changes_since(Snapshot(self._now.commit))
        return run_job(job_for(changes, self._context), self._context)

"""Say what an upgrade would break, without changing a file."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path

from hearsay.context import Context
from hearsay.job import Job
from hearsay.library import within
from hearsay.library.checking import arun_job
from hearsay.model.errors import InputError
from hearsay.model.report import Report
from hearsay.model.upgrades import Request
from hearsay.net.concurrency import wait_for
from hearsay.project import project_root

MORE_HISTORY = 6  # times the usual seconds: here, the last release that works is the answer


def check_upgrade(
    packages: Iterable[str] = (), *, latest: bool = False, lowest: bool = False, context: Context | None = None
) -> Report:
    """Each package is NAME, for its newest release, or NAME==VERSION. `latest` and `lowest` go to the ends of the
    declared ranges. The project is the context's `repo`, else that of the working directory."""
    return wait_for(acheck_upgrade(packages, latest=latest, lowest=lowest, context=context))


async def acheck_upgrade(
    packages: Iterable[str] = (), *, latest: bool = False, lowest: bool = False, context: Context | None = None
) -> Report:
    async def run(own: Context) -> Report:
        return await arun_job(
            *upgrade_job(
                packages, latest, lowest, own if own.repo else dataclasses.replace(own, repo=project_root(Path()))
            )
        )

    return await within(context, run)


def upgrade_job(packages: Iterable[str], latest: bool, lowest: bool, context: Context) -> tuple[Job, Context]:
    names = (packages,) if isinstance(packages, str) else tuple(packages)
    if (
        (latest and lowest)
        or not (names or latest or lowest)
        or not all(isinstance(each, str) and each for each in names)
    ):
        raise InputError("name a package, or choose one of latest and lowest")
    if not context.repo:
        raise InputError("an upgrade needs a project: run it inside one, or name one as the repo")
    request = Request(names, "latest" if latest else "lowest" if lowest else "newest")
    return Job(change=request), context.with_settings(history_seconds=context.settings.history_seconds * MORE_HISTORY)

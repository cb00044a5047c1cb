"""Runs each check of unrun lines over some files of a project."""

import asyncio
import re
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.tally import Result, Tally
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.project.source_files import ecosystem_of
from hearsay.unrun.kinds import is_page_or_example


class Check(NamedTuple):
    """Its module is loaded only if a file may concern it, since a run on one source file is mostly start-up."""

    module: str
    setting: str  # that turns it off
    what: str
    sign: str  # a pattern that a source file of its concern has

    def may_concern(self, document: Document) -> bool:
        path = document.location or ""
        is_plain_source = ecosystem_of(path) and not is_page_or_example(path)
        return not is_plain_source or bool(self.sign and re.search(self.sign, document.text))


CHECKS = (
    Check("examples", "examples", "The project's examples", ">>> "),
    Check("extras", "examples", "The extras that install lines name", ""),
    Check(
        "tools",
        "tools",
        "The flags and settings of tools",
        r"(?:subprocess\.\w+|check_call|check_output|Popen)\(\s*\[\s*(?:[\"']|sys\.)",
    ),
    Check("actions", "tools", "The inputs of Actions", ""),
    Check("models", "models", "The model ids", "model"),
)


async def check_unrun(documents: Sequence[Document], project: Project, fetcher: Fetcher, tally: Tally) -> None:
    async def run(check: Check) -> list[Result]:
        from hearsay.unrun.files import Files

        try:
            async with asyncio.timeout_at(fetcher.deadline):
                module = import_module(f"hearsay.unrun.{check.module}")
                results: list[Result] = await module.check(Files(documents, project, fetcher, tally))
        except Exception as error:  # a fault in one check must not cost the others
            tally.other_gaps.append(f"{check.what} went unchecked. {fetcher.why(error)}")
            return []
        return results

    skipped = await fetcher.run(lambda: project.settings.skip)
    wanted = [check for check in CHECKS if check.setting not in skipped and any(map(check.may_concern, documents))]
    for results in await asyncio.gather(*map(run, wanted)):
        tally.results += results

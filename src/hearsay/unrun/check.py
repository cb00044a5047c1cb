"""Runs each check of unrun lines over some files of a project."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Sequence
from importlib import import_module
from typing import NamedTuple

from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.tally import Result
from hearsay.model.errors import SourceError
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.project.source_files import ecosystem_of
from hearsay.unrun.files import Files


class Check(NamedTuple):
    """Its module is loaded only if a file may concern it, since a run on one source file is mostly start-up."""

    module: str
    setting: str  # that turns it off
    what: str
    sign: str  # that a source file of its concern has

    def may_concern(self, document: Document) -> bool:
        path = document.location or ""
        is_source = ecosystem_of(path) and not re.search(r"example|sample|docs?/|\.ipynb", path)
        return not is_source or bool(self.sign and self.sign in document.text)


CHECKS = (
    Check("examples", "examples", "The project's examples", ">>> "),
    Check("extras", "examples", "The extras that install lines name", ""),
    Check("tools", "tools", "The flags and settings of tools", "subprocess"),
    Check("actions", "tools", "The inputs of Actions", ""),
    Check("models", "models", "The model ids", "model"),
)


async def check_unrun(
    documents: Sequence[Document], project: Project, fetcher: Fetcher, gaps: list[str]
) -> list[Result]:
    files, skipped = Files(documents, project, fetcher, gaps), await fetcher.run(lambda: project.settings.skip)

    async def guarded(what: str, work: Awaitable[list[Result]]) -> list[Result]:
        try:
            async with asyncio.timeout_at(fetcher.deadline):
                return await work
        except (SourceError, TimeoutError) as error:
            gaps.append(f"{what} went unchecked. {str(error) or fetcher.too_late}")
        except Exception as error:  # a fault in one check must not cost the others
            logging.getLogger(__name__).info("The check of %a crashed", what, exc_info=True)
            gaps.append(f"{what} went unchecked. Hearsay itself failed ({type(error).__name__}).")
        return []

    found = await asyncio.gather(
        *(
            guarded(each.what, import_module(f"hearsay.unrun.{each.module}").check(files))
            for each in CHECKS
            if each.setting not in skipped and any(each.may_concern(document) for document in documents)
        )
    )
    return [result for own in found for result in own]

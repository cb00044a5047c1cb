"""Runs each check of unrun lines over some files of a project."""

import asyncio
import logging
from collections.abc import Awaitable, Sequence

from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.tally import Result
from hearsay.model.errors import SourceError
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.unrun import actions, examples, extras, models, tools
from hearsay.unrun.files import Files


async def check_unrun(
    documents: Sequence[Document], project: Project, fetcher: Fetcher, gaps: list[str]
) -> list[Result]:
    files, skipped = Files(documents, project, fetcher, gaps), project.settings.skip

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

    checks = [
        ("examples", "The project's examples", examples.check),
        ("examples", "The extras that install lines name", extras.check),
        ("tools", "The flags and settings of tools", tools.check),
        ("tools", "The inputs of Actions", actions.check),
        ("models", "The model ids", models.check),
    ]
    found = await asyncio.gather(*(guarded(what, check(files)) for kind, what, check in checks if kind not in skipped))
    return [result for own in found for result in own]

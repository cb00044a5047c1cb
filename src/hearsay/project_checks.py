"""The checks of a project's files: the uses in code, what its manifests allow, and the lines that nothing runs."""

import asyncio
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from hearsay.checks.symbols.snippets import stored_as_claims
from hearsay.code.check import check_programs
from hearsay.code.programs import Program
from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.scanning import Scanner
from hearsay.code.tally import Result, Tally
from hearsay.job import Job, every_program
from hearsay.model.findings import is_false
from hearsay.net.concurrency import in_thread
from hearsay.project import Project, formats, is_own
from hearsay.project.documents import Document
from hearsay.project.files import document_of, location_of
from hearsay.project.source_files import ENDINGS
from hearsay.store.lookup import Lookup
from hearsay.unrun.commands import SCRIPTS
from hearsay.unrun.files import SETTINGS

PAGES = (".md", ".mdx", ".rst")


def is_script_or_settings(path: str) -> bool:
    is_data = path.endswith(".json") and not re.search(r"config|rc\.|package\.json", path)
    return not path.endswith(".py") and not is_data and bool(SCRIPTS.search(path) or SETTINGS.search(path))


@dataclass
class ProjectChecks:
    project: Project
    lookup: Lookup
    deadline: float
    gaps: list[str] = field(default_factory=list)

    async def of_job(self, job: Job, progress: Callable[[int, int], None] | None) -> Tally:
        if job.before:
            tally = await self._uses(job.programs, progress)
            tally.results = await self._with_what_it_breaks(job, job.before, tally.results)
            return tally
        documents = [*job.documents, *self._passed_over(job)] if job.project else []
        tally, unrun = await asyncio.gather(self._uses(job.programs, progress), self._unrun(documents))
        named = {each.location for each in documents if formats.is_project_file(each.location or "")}
        tally.results = [
            *await self._with_installs(tally.results, job.all_programs if named else (), named.__contains__),
            *unrun,
        ]
        return tally

    def _passed_over(self, job: Job) -> Iterator[Document]:
        """Scripts and settings hold no prose, so the reading has left them out."""
        for name in (each.file for each in job.skipped if not each.is_gap and is_script_or_settings(each.file)):
            if location := location_of(Path(name), self.project.root):
                yield from self._documents([location], name)

    def _documents(self, paths: Sequence[str], name: str | None = None) -> Iterator[Document]:
        there = [path for path in paths if self.project.tree.has(path)]
        read = (
            document_of(data, name or path, path, "found")
            for path, data in zip(there, self.project.tree.read_all(there), strict=True)
        )
        return (each for each in read if isinstance(each, Document))

    async def _unrun(self, documents: Sequence[Document]) -> list[Result]:
        if not any(each.location for each in documents) or self.lookup.settings.is_public:
            return []
        from hearsay.unrun.check import check_unrun

        return await check_unrun(documents, self.project, Fetcher(self.lookup, self.deadline), self.gaps)

    async def _uses(self, programs: Sequence[Program], progress: Callable[[int, int], None] | None = None) -> Tally:
        if not programs:
            return Tally()
        seconds = self.deadline - time.monotonic()
        return await check_programs(programs, self.project, self.lookup, seconds, stored_as_claims, progress)

    async def _with_installs(
        self,
        results: list[Result],
        programs: Sequence[Program],
        is_wanted: Callable[[str], bool],
        *,
        are_checked: bool = True,
    ) -> list[Result]:
        from hearsay.code.installs.promises import promises_of

        if not programs or self.lookup.settings.is_public:  # a public server starts no other program
            return results
        await in_thread(lambda: self.project.settings)  # its files may be on the network
        promises = await in_thread(lambda: [each for each in promises_of(self.project) if is_wanted(each.path)])
        if not promises or self.project.gaps:
            return results
        from hearsay.code.installs.check import check_installs

        are_needed = not are_checked and not all(each.is_locked for each in promises)
        of_uses = (await self._uses(programs)).results if are_needed else results
        known = {
            (claim.span.file, claim.span.start) for claim, finding in of_uses if claim.span and is_false(claim, finding)
        }
        installed = await check_installs(promises, programs, self.project, Fetcher(self.lookup, self.deadline), known)
        self.gaps += installed.gaps
        lines = {(claim.span.file, claim.span.line) for claim, _ in installed.results if claim.span}
        kept = [
            (claim, finding)
            for claim, finding in results
            if is_false(claim, finding)
            or not claim.span
            or (
                (claim.span.file, claim.span.start) not in installed.explained
                and (claim.span.file, claim.span.line) not in lines
            )
        ]
        return [*kept, *installed.results]

    async def _with_what_it_breaks(self, job: Job, before: Project, on_its_lines: list[Result]) -> list[Result]:
        """What is wrong in the files that a change reaches, and was not before it."""
        from hearsay.code import changes

        scanner = Scanner(self.lookup.shared.derived_from_input)
        paths = await in_thread(partial(changes.reached_by, job.changed, self.project, before, scanner))
        moves_pins = any(map(formats.is_project_file, job.changed))
        is_of_code = moves_pins or any(path.endswith(ENDINGS["pypi"] + ENDINGS["npm"]) for path in paths)
        every = self.project.tree.paths
        paths += [
            path for path in every if is_of_code and path.endswith(PAGES) and path not in job.changed and is_own(path)
        ]
        paths += [path for path in every if moves_pins and is_script_or_settings(path) and path not in paths]
        after = await self._in_files(paths, is_all=moves_pins)
        lines = {
            (claim.span.file, claim.span.line)
            for claim, finding in on_its_lines
            if claim.span and is_false(claim, finding)
        }
        elsewhere = [
            each
            for each in after
            if each[0].span and (each[0].span.file, each[0].span.line) not in lines and is_false(*each)
        ]
        if not elsewhere:
            return on_its_lines
        earlier = await ProjectChecks(before, self.lookup, self.deadline, self.gaps)._in_files(paths, is_all=moves_pins)
        return [*on_its_lines, *(each for each in changes.brought_in(after, earlier) if each in elsewhere)]

    async def _in_files(self, paths: Sequence[str], *, is_all: bool) -> list[Result]:
        """Their uses, and the installs: of these files alone, unless it `is_all`."""
        from hearsay.code.changes import programs_at

        scanner = Scanner(self.lookup.shared.derived_from_input)
        programs = await in_thread(lambda: list(programs_at(paths, self.project, scanner)))
        tally = await self._uses(programs)
        self.gaps += tally.gaps
        if is_all:
            every = partial(every_program, Job(project=self.project), self.lookup)
            programs = await in_thread(lambda: [*every("pypi"), *every("npm")])
        unrun = await self._unrun(await in_thread(lambda: list(self._documents(paths))))
        return [*await self._with_installs(tally.results, programs, bool, are_checked=not is_all), *unrun]

"""The checks that need more than one claim at a time: the uses in code, and what a project's manifests allow."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from hearsay.checks.symbols.snippets import stored_as_claims
from hearsay.code.check import check_programs
from hearsay.code.programs import Program
from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.scanning import Scanner
from hearsay.code.tally import Result, Tally
from hearsay.job import Job, every_program
from hearsay.model.findings import is_false
from hearsay.net.concurrency import in_thread
from hearsay.project import Project, formats
from hearsay.project.source_files import ENDINGS
from hearsay.store.lookup import Lookup


@dataclass
class ProjectChecks:
    project: Project
    lookup: Lookup
    deadline: float
    gaps: list[str] = field(default_factory=list)

    async def of_job(self, job: Job, progress: Callable[[int, int], None] | None) -> Tally:
        tally = await self._uses(job.programs, progress)
        if job.before:
            tally.results = await self._with_what_it_breaks(job, job.before, tally.results)
        elif job.project:
            manifests = {each.location for each in job.documents}
            tally.results = await self._with_installs(tally.results, job.all_programs, manifests.__contains__)
        return tally

    async def _uses(self, programs: Sequence[Program], progress: Callable[[int, int], None] | None = None) -> Tally:
        if not programs:
            return Tally()
        seconds = self.deadline - time.monotonic()
        return await check_programs(programs, self.project, self.lookup, seconds, stored_as_claims, progress)

    async def _with_installs(
        self, results: list[Result], programs: Sequence[Program], is_wanted: Callable[[str], bool]
    ) -> list[Result]:
        from hearsay.code.installs.promises import promises_of

        if not programs or self.lookup.settings.is_public:  # a public server starts no other program
            return results
        promises = await in_thread(lambda: [each for each in promises_of(self.project) if is_wanted(each.path)])
        if not promises or self.project.gaps:
            return results
        from hearsay.code.installs.check import check_installs

        known = {
            (claim.span.file, claim.span.start) for claim, finding in results if claim.span and is_false(claim, finding)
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

        paths = await in_thread(partial(changes.reached_by, job.changed, self.project))
        moves_pins = any(map(formats.is_project_file, job.changed))
        if not moves_pins and not any(path.endswith(ENDINGS["pypi"] + ENDINGS["npm"]) for path in paths):
            return on_its_lines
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
        return await self._with_installs(tally.results, programs, bool)

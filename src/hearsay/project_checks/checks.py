"""The three checks, of one state of a project."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from hearsay.checks.symbols.snippets import stored_as_claims
from hearsay.code.check import check_programs
from hearsay.code.programs import Program
from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.scanning import Scanner
from hearsay.code.subjects import Subjects
from hearsay.code.tally import Result, Tally
from hearsay.model.claims import Span
from hearsay.model.findings import is_false
from hearsay.model.progress import Progress
from hearsay.net.concurrency import in_thread
from hearsay.project import Project
from hearsay.project.documents import Document

if TYPE_CHECKING:
    from hearsay.code.installs.promises import Promise


class Checks(Struct, dict=True):
    """Each adds what it finds to the tally. A check's modules are loaded only when it has work."""

    project: Project
    fetcher: Fetcher
    tally: Tally

    @property
    def scanner(self) -> Scanner:
        return Scanner(self.fetcher.recalled)

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self.fetcher, self.project)

    @property
    def _is_on_a_public_server(self) -> bool:
        """That starts no other program, and downloads no tool."""
        return self.fetcher.lookup.settings.is_public

    async def of_uses(self, programs: Sequence[Program], progress: Progress | None = None) -> None:
        if programs:
            await check_programs(programs, self._subjects, self.tally, stored_as_claims, progress)

    async def of_unrun_lines(self, documents: Sequence[Document]) -> None:
        if any(document.location for document in documents) and not self._is_on_a_public_server:
            from hearsay.unrun.check import check_unrun

            await check_unrun(documents, self.project, self.fetcher, self.tally)

    async def promises(self) -> "list[Promise]":
        from hearsay.code.installs.promises import promises_of

        if self._is_on_a_public_server:
            return []
        await in_thread(lambda: self.project.settings)  # its files may be on the network
        return await in_thread(lambda: list(promises_of(self.project)))

    async def of_installs(self, promises: "Sequence[Promise]", programs: Sequence[Program]) -> None:
        """It follows the check of uses, since what is contradicted in every release needs no second finding."""
        if not promises or not programs or self.project.gaps:
            return
        from hearsay.code.installs.check import check_installs

        known = {(span.file, span.start) for span in contradicted_in(self.tally.results)}
        installed = await check_installs(promises, programs, self._subjects, known)
        self.tally.other_gaps += installed.gaps
        kept = [result for result in self.tally.results if not installed.accounts_for(result)]
        self.tally.results = [*kept, *installed.results]


def contradicted_in(results: Sequence[Result]) -> list[Span]:
    return [claim.span for claim, finding in results if claim.span and is_false(claim, finding)]

"""One run's input, and the reading of it. The project is known before anything is read."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from hearsay.context import Context, project_in
from hearsay.model.claims import Claim, Dropped
from hearsay.model.deadline import OutOfTimeError, check_time, until
from hearsay.model.report import SkippedFile
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.project.trees import Overlay
from hearsay.read import Extracted
from hearsay.read.files import read_document

READING_SHARE = 0.7  # of the run's time, so that what was read can still be checked


@dataclass
class Job:
    inputs: Iterable[Document | SkippedFile] = ()
    given: Sequence[Claim] = ()
    dropped: list[Dropped] = field(default_factory=list)
    # The caller says that the input is a claim, so even an unsure reading of it is reported.
    is_one_claim: bool = False
    notes: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    project: Project | None = None  # by default the context's
    started: float = field(default_factory=time.monotonic)
    # Set by the reading.
    is_read: bool = False
    parts: list[Extracted] = field(default_factory=list)
    files_read: set[str] = field(default_factory=set)
    skipped: list[SkippedFile] = field(default_factory=list)
    # Set by the run. It counts the claims that hold but are reported only when false, too.
    decided: int = 0


def read(job: Job, context: Context) -> None:
    job.project = job.project or context.project()
    job.is_read, seconds = True, context.settings.timeout
    with until(job.started + seconds * READING_SHARE):
        for each in job.inputs:
            if isinstance(each, SkippedFile):
                job.skipped.append(each)
                continue
            try:
                check_time()
                job.parts += read_document(each, job.project or project_in(Overlay({}), context))
            except OutOfTimeError:
                reason = f"it could not be read within {seconds:g} seconds"
                job.skipped.append(SkippedFile(each.name or "the text", reason, is_gap=True))
            else:
                job.files_read |= {each.name} if each.name and each.origin != "prose" else set()

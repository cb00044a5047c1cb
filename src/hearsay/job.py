"""One run's input, and the reading of it. The project is known before anything is read."""

import contextlib
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from hearsay.context import Context, project_in
from hearsay.model.claims import Claim, Dropped, Skipped, Span
from hearsay.model.deadline import OutOfTimeError, check_time, until
from hearsay.model.errors import HearsayError, InputError
from hearsay.model.report import SkippedFile
from hearsay.model.upgrades import Request
from hearsay.project import Project, formats
from hearsay.project.documents import Document
from hearsay.project.source_files import ecosystem_of
from hearsay.project.trees import Overlay
from hearsay.read import Extracted
from hearsay.read.files import read_document
from hearsay.read.framing import tells_of_another_time
from hearsay.read.names import Background
from hearsay.read.neighbours import may_be_only_shown
from hearsay.read.sentence import Sentence

if TYPE_CHECKING:
    from hearsay.code.programs import Program

Read = Callable[[Document], list[Extracted]]
READING_SHARE = 0.7  # of the run's time, so that what was read can still be checked


class Job(Struct):
    inputs: Iterable[Document | SkippedFile] = ()
    given: Sequence[Claim] = ()
    dropped: list[Dropped] = []
    # The caller says that the input is a claim, so even an unsure reading of it is reported.
    is_one_claim: bool = False
    notes: list[str] = []
    gaps: list[str] = []
    project: Project | None = None  # by default the context's
    project_name: str = ""  # where nothing else is known of it
    # The project as it was before a diff that changes its pins, or the upgrades that are asked about.
    change: Project | Request | None = None
    # Of a change: the project as it was, and every path that is touched.
    before: Project | None = None
    changed: Sequence[str] = ()
    started: float = field(default_factory=time.monotonic)
    # Set by the reading.
    is_read: bool = False
    parts: list[Extracted] = []
    documents: list[Document] = []
    programs: "list[Program]" = []  # those that use anything
    found_at: dict[str | None, str] = {}  # the path of each file that was found in a folder
    all_programs: "list[Program]" = []
    unsure_blocks: list[Span] = []
    names: list[str | None] = []  # of the documents, in order
    files_read: set[str] = set()
    skipped: list[SkippedFile] = []
    # Set by the run. It counts the claims that hold but are reported only when false, too.
    decided: int = 0
    idle_flags: int = 0  # those that a whole folder does not show
    unreported: list[Skipped] = []  # only where the run explains itself

    def as_a_change(self, before: Project, changed: Sequence[str]) -> "Job":
        self.before, self.changed = before, changed
        self.change = before if any(map(formats.is_project_file, changed)) else None
        return self


def read(job: Job, context: Context) -> None:
    job.project = job.project or context.project()
    job.is_read, inputs = True, list(job.inputs)
    job.skipped += [each for each in inputs if isinstance(each, SkippedFile)]
    documents = job.documents = [each for each in inputs if isinstance(each, Document)]
    with until(job.started + context.settings.timeout * READING_SHARE):
        reader = _reader_for(documents, job, context)
        for document in documents:
            if reason := _fault_in_reading(document, job, context, reader):
                if (skipped := SkippedFile(document.name or "the text", reason, is_gap=True)) not in job.skipped[-1:]:
                    job.skipped.append(skipped)


def _reader_for(documents: Sequence[Document], job: Job, context: Context) -> Read:
    """What a project's comments and plain documents say is kept from one run to the next."""
    settings, project = context.settings, job.project or no_project(context)

    def read_afresh(document: Document) -> list[Extracted]:
        return read_document(document, project, _background(document, job, context))

    has_source = any(document.origin != "prose" and ecosystem_of(document.name or "") for document in documents)
    if (
        not job.project
        or not has_source
        or settings.explains
        or settings.extract_model
        or settings.is_public
        or settings.behaviour == "always"
    ):
        return read_afresh
    from hearsay.reading_ahead import KeptReading, Said, is_only_words, is_source

    def read_comments(document: Document) -> Said:
        parts = read_afresh(document)
        return Said([claim for part in parts for claim in part.claims], [note for part in parts for note in part.notes])

    def read_or_recall(document: Document) -> list[Extracted]:
        if not is_source(document) and not is_only_words(document):
            return read_afresh(document)
        claims, notes = kept.said_in(document)
        return [Extracted(document.text, claims, [], notes, document.location)]

    kept = KeptReading(project, context.lookup().shared, read_comments)
    with contextlib.suppress(OutOfTimeError):  # each file that is left is then named
        kept.read_ahead(list(filter(is_source, documents)))
    return read_or_recall


def _fault_in_reading(document: Document, job: Job, context: Context, reader: Read) -> str:
    try:
        check_time()
        return _read(document, job, context, reader)
    except OutOfTimeError:
        return f"it could not be read within {context.settings.timeout:g} seconds"
    except InputError as error:
        return str(error)
    except HearsayError:
        raise
    except Exception as error:  # a fault in reading one document must not cost the rest
        import logging

        logging.getLogger(__name__).info("The reading of %a crashed", document.name, exc_info=True)
        return f"Hearsay itself failed on it ({type(error).__name__}). Run it with -v for the traceback"


def _read(document: Document, job: Job, context: Context, reader: Read) -> str:
    """What of it was left out, if anything."""
    name = document.name or ""
    job.names.append(document.name)
    if document.origin == "found":
        job.found_at[document.name] = document.location or ""
    parts = reader(document)
    job.parts += parts
    job.files_read |= {name} if document.origin != "prose" else set()
    fences = [sentence for part in parts for sentence in part.sentences if sentence.block.language]
    if document.origin == "found" and tells_of_another_time(document.location or ""):
        fences = []
    job.unsure_blocks += [each.span for each in fences if may_be_only_shown(each)]
    is_a_program = document.origin != "prose" and ecosystem_of(name, document.text)
    if not context.settings.checks_code or not (fences or is_a_program):
        return ""
    programs = list(filter(None, _programs_in(document, fences, context)))
    job.all_programs += programs
    job.programs += [program for program in programs if program.file.scan.occurrences]
    return "".join(program.left_out for program in programs)


def _programs_in(document: Document, fences: Sequence[Sentence], context: Context) -> "list[Program | None]":
    from hearsay.code.programs import program_in_file, program_in_snippet
    from hearsay.code.scanning import Scanner

    scanner = Scanner(context.lookup().shared.derived_from_input)
    if whole := program_in_file(document, scanner):
        return [whole]
    from hearsay.read.snippets import snippets_in

    return [program_in_snippet(snippet, document, scanner) for snippet in snippets_in(fences)]


def _background(document: Document, job: Job, context: Context) -> Background:
    def is_vendor(name: str) -> bool:
        from hearsay.sources.docs.sites import vendors

        return name.lower() in vendors(context.settings)

    settings = context.settings
    is_an_answer = document.origin != "found" and not (document.origin != "prose" and ecosystem_of(document.name or ""))
    known = Background(
        project=job.project_name,
        is_vendor=is_vendor,
        is_asked=job.is_one_claim,
        explains=settings.explains,
        is_an_answer=is_an_answer and document.origin != "changed",
        wants_behaviour=settings.behaviour == "always" or (settings.behaviour == "answers" and is_an_answer),
    )
    if not job.project:
        return known
    return replace(
        known, pins=cache(partial(job.project.pins_of, file=document.location)), is_member=job.project.is_member
    )


def no_project(context: Context) -> Project:
    return project_in(Overlay({}), context)

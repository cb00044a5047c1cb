"""A well-known package that a project imports without declaring it, as tests and optional features often do."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from hearsay.code.model import Holds, Outcome, Undecided, cause_of
from hearsay.code.subjects import Subject
from hearsay.model.errors import SourceError
from hearsay.model.pins import Pin
from hearsay.model.symbols import distribution_of
from hearsay.model.words import well_known_on
from hearsay.net.concurrency import attempt


async def as_its_namesake(subject: Subject, outcomes: Sequence[Outcome]) -> tuple[Subject, list[Outcome]] | None:
    """The uses against the published package of that name, which is read as one without a pin is."""
    environment, ecosystem = subject.environment, subject.program.ecosystem
    name = distribution_of(subject.top) if ecosystem == "pypi" else subject.top
    if not _is_unprovided(subject, outcomes) or ecosystem not in well_known_on(name):
        return None
    guess = Pin(ecosystem=ecosystem, name=name, basis="guess", is_direct=False)
    workspace = replace(environment.workspace, pins=environment.workspace.pins | {environment.canonical(name): guess})
    guessed = replace(subject, environment=replace(environment, workspace=workspace))
    answers = await attempt(guessed.outcomes())
    if isinstance(answers, SourceError) or not _is_borne_out(subject, answers):
        return None
    # That nothing declares the import is still so.
    is_an_import = [placed.use.kind == "module" for placed in subject.uses]
    return guessed, [old if keeps else new for keeps, old, new in zip(is_an_import, outcomes, answers, strict=True)]


def _is_unprovided(subject: Subject, outcomes: Sequence[Outcome]) -> bool:
    """A private package, or one of a like name, may be a fork that provides it."""
    if not all(isinstance(outcome, Undecided) for outcome in outcomes):
        return False
    asked = (outcome for placed, outcome in zip(subject.uses, outcomes, strict=True) if placed.use.kind != "module")
    if {"no_provider", "unknown_provider"}.isdisjoint(map(cause_of, asked)):
        return False
    pins = subject.environment.workspace.pins
    return not any(pin.is_private or subject.top.lower() in re.split(r"[-/]", key) for key, pin in pins.items())


def _is_borne_out(subject: Subject, answers: Sequence[Outcome]) -> bool:
    """A file that git ignores may have a package's name too. So some name that is used must be in the package."""
    named = (answer for placed, answer in zip(subject.uses, answers, strict=True) if placed.use.kind != "module")
    return any(isinstance(answer, Holds) for answer in named)

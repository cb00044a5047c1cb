"""The uses that fail in one install: the project's own, and those that its dependencies make of each other."""

import hashlib
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from hearsay.code import dependents
from hearsay.code.dependents import Needed
from hearsay.code.engine import outcomes_of
from hearsay.code.installs.ends import Install
from hearsay.code.model import EDITION, Broken, Use
from hearsay.code.programs import Placed, Program
from hearsay.code.releases.environment import Environment
from hearsay.code.subjects import Subject
from hearsay.model.ecosystems import loose_name
from hearsay.model.findings import Proof
from hearsay.model.versions import numbers
from hearsay.project.source_files import top_of
from hearsay.store.lookup import HOURS

YEAR_OLD = 1  # in years: a dependency that is left alone for longer may have been overtaken by its own


class Fault(NamedTuple):
    install: Install
    environment: Environment
    use: Use
    broken: Broken
    program: Program
    placed: Placed  # the project's own line that leads to it
    through: str = ""  # the dependency that makes the use, if the project does not
    proof: Proof | None = None  # that dependency's line


async def faults_in(subject: Subject, install: Install, environment: Environment) -> AsyncIterator[Fault]:
    if subject.unread or not subject.asked:
        return
    outcomes = await replace(subject, environment=environment).outcomes()
    for placed, outcome in zip(subject.uses, outcomes, strict=True):
        if isinstance(outcome, Broken) and _fails_at_run_time(placed.use, subject.program):
            yield Fault(install, environment, placed.use, outcome, subject.program, placed)


def _fails_at_run_time(use: Use, program: Program) -> bool:
    """Typings that lack a type or an option stop no program."""
    if program.ecosystem == "pypi":
        return True
    is_typed = program.file.path.endswith(("ts", "tsx"))
    return use.kind in ("module", "member") and (use.is_called or not is_typed)


async def faults_between(
    package: str,
    subjects: Sequence[Subject],
    install: Install,
    environment: Environment,
    is_loaded: Callable[[str], bool],
) -> AsyncIterator[Fault]:
    """Where a dependency asks of its own dependencies what they no longer have. `subjects` are the uses of it."""
    if not await _may_be_overtaken(package, environment):
        return
    places = [(subject.program, placed) for subject in subjects for placed in subject.uses if not placed.excuse]
    asked = sorted(set(filter(None, (dependents.entry_of(placed.use) for _, placed in places))), key=repr)
    digest = hashlib.sha256(repr((environment.key, asked)).encode()).hexdigest()[:32]
    work = partial(environment.fetcher.run, partial(dependents.reached_by, environment, package, asked))
    reached = await environment.fetcher.lookup.fact(
        environment.service, f"reached{EDITION} {package} {digest}", list[tuple[Use, Needed]], work, lasts=HOURS
    )
    title = f"{package} {environment.choose(package).version}"
    for top in dict.fromkeys(top_of(needed.use.module, "pypi") for _, needed in reached):
        own = [(entry, needed) for entry, needed in reached if top_of(needed.use.module, "pypi") == top]
        outcomes = await outcomes_of([needed.use for _, needed in own], environment)
        for (entry, needed), outcome in zip(own, outcomes, strict=True):
            if not isinstance(outcome, Broken) or loose_name(outcome.package) not in environment.workspace.pins:
                continue
            leading_there = (
                (program, placed) for program, placed in places if dependents.entry_of(placed.use) == entry
            )
            if place := next((each for each in leading_there if is_loaded(each[0].file.path)), None):
                yield Fault(install, environment, needed.use, outcome, *place, title, needed.proof)
                break


async def _may_be_overtaken(name: str, environment: Environment) -> bool:
    """The newest release of a tended package works with the newest of what it needs, or is soon mended."""
    pin, today = environment.pin_of(name), environment.fetcher.lookup.settings.today
    package = await environment.fetcher.run(partial(environment.fetcher.package, "pypi", name))
    if not pin or not pin.needs or not package or pin.version not in package.versions:
        return False
    released = package.release(pin.version or "").date
    is_old = bool(released) and (released or "") < f"{today.year - YEAR_OLD}{today.isoformat()[4:]}"
    return is_old or numbers(pin.version or "") < numbers(package.latest or "")

"""The last doubts about a use that fails: other releases that may be installed, and the project's own code."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from hearsay.code import history
from hearsay.code.model import HOLDS, UNKNOWN, Outcome, Use
from hearsay.model.errors import SourceError
from hearsay.net.concurrency import attempt
from hearsay.project import Project

if TYPE_CHECKING:
    from hearsay.code.subjects import Subject

FAILING = ("fails", "unreached")


async def confirmed(use: Use, outcome: Outcome, subject: "Subject", project: Project) -> Outcome:
    environment = subject.environment
    if not outcome.proof or await environment.shelf.run(lambda: _is_supplied(use, outcome, subject, project)):
        return UNKNOWN
    for name, versions in outcome.rests_on.items():
        for version in versions:
            other = environment.with_release(name, version, is_probe=True)
            answer = await attempt(other.outcomes([use], (), confirms=False))
            if isinstance(answer, SourceError) and answer.cause == "lookup_failed":
                raise answer
            state = "unknown" if isinstance(answer, SourceError) else answer[0].state
            if state not in (*FAILING, outcome.state, "unprovided"):
                return HOLDS if state == "holds" else UNKNOWN
    if outcome.state == "fails":
        return outcome
    # The object can have attributes of any name. But a method that another release declares is not one of those.
    return replace(outcome, state="fails") if await history.held_elsewhere(use, outcome, environment) else UNKNOWN


def _is_supplied(use: Use, outcome: Outcome, subject: "Subject", project: Project) -> bool:
    shelf = subject.environment.shelf
    if subject.program.ecosystem == "npm":
        from hearsay.code.typescript import own_names as own_javascript

        return own_javascript.is_supplied(use, outcome, project.code("npm"))
    from hearsay.code.python.excuses import elsewhere

    texts = project.code("pypi")
    if use.kind == "module":
        return elsewhere.makes_module(texts, outcome.names[0])
    name, *lineage = outcome.names
    is_attribute = use.kind in ("member", "assignment")
    if elsewhere.sets(texts, name, lineage, on_anything=is_attribute):
        return True
    if not outcome.classes:
        return False
    heirs = shelf.once(("heirs", id(project)), lambda: elsewhere.Heirs(texts))
    return heirs.supply(outcome.classes, lineage, name, may_make_it=is_attribute)

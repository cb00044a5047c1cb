"""The last doubts about a broken use: the project's own code, and other releases that may be installed."""

from hearsay.code import history
from hearsay.code.engine import probe
from hearsay.code.language import ProjectCode
from hearsay.code.model import Broken, Holds, Outcome, Undecided, Use, cause_of, is_absent, undecided
from hearsay.code.releases.environment import Environment


async def confirmed(use: Use, outcome: Outcome, environment: Environment, project: ProjectCode | None) -> Outcome:
    broken = outcome.unexcused if isinstance(outcome, Undecided) and outcome.cause == "undeclared_method" else outcome
    if not isinstance(broken, Broken):
        return outcome
    if not broken.proof:
        return undecided("nothing_to_quote", broken)
    # An object may have attributes of any name. But a method that another release declares is not one of those.
    if outcome is not broken and not await history.holds_elsewhere(use, broken, environment):
        return outcome
    if await environment.fetcher.run(lambda: project is not None and project.supplies(use, broken)):
        return undecided("supplied_by_the_project", broken)
    cause = await _doubt_in_other_releases(use, broken, environment)
    return undecided(cause, broken) if cause else broken


async def _doubt_in_other_releases(use: Use, broken: Broken, environment: Environment) -> str | None:
    doubt = None
    for package, versions in broken.rests_on.items():
        for version in versions:
            outcome = await probe(use, package, version, environment)
            if isinstance(outcome, Holds):
                return "only_in_other_releases"
            if not is_absent(outcome) and cause_of(outcome) != "undeclared_method":
                doubt = "unsettled_in_other_releases"
    return doubt

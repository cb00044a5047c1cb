"""One symbol of a release or, if it is not there, what is there instead."""

from msgspec.structs import replace

from hearsay.asking.releases import Release
from hearsay.code.causes import CAUSES
from hearsay.code.engine import outcome_of, with_resolver
from hearsay.code.language import Resolver
from hearsay.code.model import EDITION, Broken, Holds, Outcome, Undecided, Use, cause_of
from hearsay.code.releases.environment import Environment
from hearsay.model.answers import Shown
from hearsay.model.findings import Decided
from hearsay.store.lookup import DAYS

MADE_AT_RUN_TIME = "The name is made at run time. This is the release's one definition of it."


async def shown(symbol: str, release: Release) -> Shown:
    environment = release.environment
    question = f"shown{EDITION} {release.title} {symbol}"
    return await release.lookup.fact(
        environment.service,
        question,
        Shown,
        lambda: shown_in(symbol, release.package.name, release.version, environment),
        lasts=DAYS,
    )


async def shown_in(symbol: str, package: str, version: str, environment: Environment) -> Shown:
    asked = Shown(symbol=symbol, package=package, version=version)

    def look(resolver: Resolver) -> Shown | tuple[Use, Outcome] | None:
        readings = resolver.readings(package, symbol, None) if symbol != package else []
        readings = readings or [Use("module", resolver.main_module(package))] * (symbol == package)
        outcomes = [(use, outcome_of(use, resolver, (), is_thorough=True)) for use in readings]
        for use in (use for use, outcome in outcomes if isinstance(outcome, Holds)):
            entry, members = resolver.entry(use) or (None, [])
            proof = resolver.describe(use, with_text=False).proof
            return replace(
                asked, exists=True, entry=entry, members=tuple(members), source_url=proof.url if proof else None
            )
        for use in (use for use, outcome in outcomes if isinstance(outcome, Undecided)):
            if likely := resolver.entry(use):
                return replace(asked, entry=likely[0], members=tuple(likely[1]), notes=(MADE_AT_RUN_TIME,))
        return min(outcomes, key=lambda pair: cause_of(pair[1]) == "earlier_step_missing", default=None)

    found = await with_resolver(environment, package, look)
    if isinstance(found, Shown):
        return found
    notes, exists, url = ["It was not found."], None, None
    use, outcome = found or (None, None)
    broken = outcome.unexcused if isinstance(outcome, Undecided) else outcome
    if outcome and cause_of(outcome) == "earlier_step_missing" and "." in symbol:
        outer = await shown_in(symbol.rpartition(".")[0], package, version, environment)
        notes, exists = list(outer.notes) or notes, False if outer.exists is False else None
    elif use and isinstance(broken, Broken) and broken.proof:
        from hearsay.code.findings import contradiction
        from hearsay.code.history import Search, boundaries

        (boundary,) = await boundaries([Search(use, broken, environment)], environment.fetcher)
        finding = contradiction(use, broken, environment, boundary)
        notes = [finding.reason, *([finding.correction] if isinstance(finding, Decided) and finding.correction else [])]
        notes += [f"It may still work. {CAUSES[outcome.cause]}"] if isinstance(outcome, Undecided) else []
        exists, url = None if isinstance(outcome, Undecided) else False, broken.proof.url
    elif isinstance(outcome, Undecided):
        notes = [CAUSES[outcome.cause]]
    return replace(asked, exists=exists, notes=tuple(notes), source_url=url)

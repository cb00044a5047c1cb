"""One release's answer to each use: resolve it, and accuse only an absence that nothing excuses."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TypeVar

import msgspec

from hearsay.code.causes import MAY_BE_SHOWN
from hearsay.code.cores import HELPERS
from hearsay.code.language import Resolver, language_of
from hearsay.code.model import EDITION, Absence, Outcome, Use, undecided
from hearsay.code.releases.environment import Environment
from hearsay.model.deadline import check_time
from hearsay.model.errors import SourceError
from hearsay.net.concurrency import unless_missing
from hearsay.project.source_files import top_of
from hearsay.store.lookup import HOURS

T = TypeVar("T")


def outcome_of(use: Use, resolver: Resolver, imports: Sequence[str], *, is_thorough: bool) -> Outcome:
    """Unless it `is_thorough`, an absence is not confirmed, and must not be held against anyone."""
    resolved = resolver.resolve(use, imports)
    if not isinstance(resolved, Absence):
        return resolved
    cause = resolver.excuse(resolved, is_thorough=is_thorough)
    if cause and cause not in MAY_BE_SHOWN:
        return undecided(cause, resolved.broken)
    broken = resolver.explained(resolved) if is_thorough else resolved.broken
    return undecided(cause, broken) if cause else broken


async def outcomes_of(
    uses: Sequence[Use], environment: Environment, imports: Sequence[str] = (), *, is_thorough: bool = True
) -> list[Outcome]:
    """The uses are of one package. Calls for different packages may run side by side."""

    def decide(resolver: Resolver) -> list[Outcome]:
        outcomes = []
        for use in uses:
            check_time()
            outcomes.append(outcome_of(use, resolver, imports, is_thorough=is_thorough))
        return outcomes

    lookup, module = environment.fetcher.lookup, uses[0].module
    digest = hashlib.sha256(msgspec.json.encode([environment.key, uses, imports, is_thorough])).hexdigest()[:32]
    try:
        return await lookup.fact(
            environment.service,
            f"uses{EDITION} {module} {digest}",
            list[Outcome],
            lambda: with_resolver(environment, module, decide),
            lasts=HOURS,
        )
    except SourceError:
        if not lookup.has_no_network:
            raise
        from hearsay.code.earlier_formats import stored_outcomes

        return await stored_outcomes(uses, environment, imports, is_thorough=is_thorough)


async def probe(use: Use, package: str, version: str, environment: Environment) -> Outcome:
    """A quick look at one use in another release."""
    other = environment.with_release(package, version)
    outcomes = await unless_missing(outcomes_of([use], other, is_thorough=False))
    return outcomes[0] if outcomes else undecided("unknown_provider")


async def with_resolver(environment: Environment, module: str, work: Callable[[Resolver], T]) -> T:
    """Each package has a resolver of its own, which does one thing at a time."""
    fetcher, ecosystem = environment.fetcher, environment.workspace.ecosystem
    key = ("resolver", environment.key, environment.is_probe, top_of(module, ecosystem))

    def alone() -> T:
        # A public server starts no other program.
        with fetcher.lock(key), nullcontext() if fetcher.lookup.settings.is_public else HELPERS.reading_a_package():
            return work(fetcher.once(key, lambda: language_of(ecosystem).resolver(environment)))

    return await fetcher.run(alone)

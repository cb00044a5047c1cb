"""What one release shows of a symbol that a text names. The symbol is read as uses, which the engine decides."""

import math
import sys
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from hearsay.code.causes import CAUSES, UNDECLARED
from hearsay.code.engine import with_resolver
from hearsay.code.model import EDITION, Broken, Holds, Outcome, Undecided, Use, cause_of, is_absent
from hearsay.code.releases.environment import Environment
from hearsay.code.releases.fetcher import Fetcher
from hearsay.model.answers import Entry
from hearsay.model.ecosystems import ECOSYSTEMS, loose_name
from hearsay.model.packages import Package
from hearsay.model.pins import Pin, Runtime, Workspace
from hearsay.model.symbols import PYTHON, SymbolAnswer
from hearsay.model.text import listed
from hearsay.net.request import Service
from hearsay.sources.packages.indexes import python_indexes
from hearsay.sources.packages.registries import npm
from hearsay.store.lookup import FOREVER, Lookup


class Question(Struct, frozen=True):
    symbol: str
    parameter: str | None = None
    with_text: bool = False  # its signature and documentation are wanted too

    def __str__(self) -> str:
        return f"{self.symbol} {self.parameter or ''}"


async def in_release(
    lookup: Lookup, ecosystem: str, package: Package, version: str, question: Question
) -> SymbolAnswer:
    async def ask() -> SymbolAnswer:
        # Its dependencies are those that an installer would have chosen when it was at its newest.
        successor = next((later.date for later in package.releases[package.versions.index(version) + 1 :]), None)
        environment = only(lookup, ecosystem, {package.name: version}, day=successor if ecosystem == "pypi" else None)
        return await answer(question, package.name, environment)

    kind = "about" if question.with_text else "api"
    if ecosystem == "npm":
        service = npm.index_for(lookup, package.name).service
        return await remembered(lookup, service, kind, f"{package.name} {version} {question}", ask)
    index = lookup.shared.once(python_indexes)[0].service
    # What one interpreter cannot parse, another can.
    service = index._replace(url=f"{index.url} {sys.version_info.minor}")
    return await remembered(lookup, service, kind, f"{loose_name(package.name)} {version} {question}", ask, first=index)


async def in_standard_library(lookup: Lookup, version: str, question: Question) -> SymbolAnswer:
    from hearsay.code.python.surface import typeshed

    async def ask() -> SymbolAnswer:
        return await answer(question, PYTHON, only(lookup, "pypi", {}, runtime=version))

    kind = "about" if question.with_text else "api"
    return await remembered(lookup, Service("typeshed"), kind, f"{typeshed.edition()} {version} {question}", ask)


def only(
    lookup: Lookup, ecosystem: str, versions: dict[str, str], *, runtime: str | None = None, day: str | None = None
) -> Environment:
    """An environment that holds these releases and what they need."""
    pins = {
        ECOSYSTEMS[ecosystem].canonical(name): Pin(ecosystem=ecosystem, name=name, versions=(version,))
        for name, version in versions.items()
    }
    workspace = Workspace(ecosystem=ecosystem, pins=pins, runtime=Runtime(runtime))
    return Environment(Fetcher(lookup, math.inf), workspace, day=day)


async def remembered(
    lookup: Lookup,
    service: Service,
    kind: str,
    asked: str,
    ask: Callable[[], Awaitable[SymbolAnswer]],
    *,
    lasts: float = FOREVER,
    first: Service | None = None,
) -> SymbolAnswer:
    """`first` is the service that the first release of Hearsay kept the answer under."""
    formerly = [(service, f"{kind}2 {asked}"), (first or service, f"{kind}1 {asked}")]
    return await lookup.fact(service, f"{kind}{EDITION} {asked}", SymbolAnswer, ask, lasts=lasts, formerly=formerly)


async def answer(question: Question, package: str, environment: Environment) -> SymbolAnswer:
    """It is there if any reading of it holds, and absent only if every reading is broken."""
    from hearsay.code.confirming import confirmed
    from hearsay.code.engine import outcome_of, with_resolver

    resolve = partial(with_resolver, environment, package)
    readings = await resolve(lambda resolver: resolver.readings(package, question.symbol, question.parameter))
    outcomes = await resolve(lambda resolver: [outcome_of(use, resolver, (), is_thorough=True) for use in readings])
    if not any(isinstance(outcome, Holds) for outcome in outcomes):
        outcomes = [await confirmed(*pair, environment, None) for pair in zip(readings, outcomes, strict=True)]
    if not readings:
        return SymbolAnswer(detail="it was not found")
    use, outcome = _deciding(readings, outcomes)
    if cause_of(outcome) == "earlier_step_missing":
        return await _of_its_owner(question, package, environment)
    described = await resolve(lambda resolver: resolver.describe(use, with_text=question.with_text))
    if isinstance(outcome, Holds):
        return replace(described, present=bool(described.proof) or None, deprecation=outcome.deprecation)
    return _lacking(outcome, described)


def _deciding(readings: Sequence[Use], outcomes: Sequence[Outcome]) -> tuple[Use, Outcome]:
    def weight(pair: tuple[Use, Outcome]) -> tuple[bool, bool, bool, bool]:
        outcome = pair[1]
        is_open = not is_absent(outcome) and cause_of(outcome) != "unread_option"
        may_be_declared = is_open and cause_of(outcome) not in UNDECLARED
        return isinstance(outcome, Holds), may_be_declared, is_open, cause_of(outcome) != "earlier_step_missing"

    return max(zip(readings, outcomes, strict=True), key=weight)


async def _of_its_owner(question: Question, package: str, environment: Environment) -> SymbolAnswer:
    """Only the outermost missing name can be shown to be absent."""
    owner = question.symbol if question.parameter else question.symbol.rpartition(".")[0]
    outer = await answer(Question(owner), package, environment) if owner else SymbolAnswer()
    if outer.present:
        return SymbolAnswer(detail="it could not be followed")
    return replace(outer, owner_found=False)


def _lacking(outcome: Broken | Undecided, described: SymbolAnswer) -> SymbolAnswer:
    broken = outcome if isinstance(outcome, Broken) else outcome.unexcused
    cause = cause_of(outcome)
    # Code that passes such an option or value runs all the same, but the claim that it is taken is false.
    if broken and cause in ("", "unread_option", "refused_only_if_set"):
        hints = [f"Did you mean {listed(list(broken.nearest), 'or')}?"] if broken.nearest else []
        hints += [f'{broken.package} says: "{broken.advice}"'] if broken.advice else []
        detail = " ".join([*hints, described.detail]).strip()
        return replace(described, present=False, proof=broken.proof, detail=detail, undeclared=True)
    why = CAUSES[cause]
    return replace(
        described,
        proof=broken.proof if broken else None,
        detail=why[0].lower() + why[1:-1],
        undeclared=bool(broken) and cause in UNDECLARED,
        cause=cause,
    )


async def catalogue_of(lookup: Lookup, ecosystem: str, name: str, version: str) -> list[Entry]:
    """Every public name of a release, with its docstring."""
    environment = only(lookup, ecosystem, {name: version})

    async def ask() -> list[Entry]:
        return await with_resolver(environment, name, lambda resolver: resolver.catalogue(name))

    question = f"catalogue{EDITION} {name} {version}"
    return await lookup.fact(environment.service, question, list[Entry], ask, lasts=FOREVER, exported=False)

"""Reads the answers that earlier releases of Hearsay stored, for runs that have nothing else to go by."""

import hashlib
from collections.abc import Sequence
from typing import Any, NoReturn

import msgspec
from msgspec import Struct

from hearsay.code.model import Broken, Holds, Lack, Outcome, Use, undecided
from hearsay.code.releases.environment import Environment
from hearsay.model.errors import SourceError
from hearsay.model.findings import Proof
from hearsay.net.concurrency import attempt
from hearsay.net.request import Service
from hearsay.store.lookup import HOURS, Lookup

CAUSES = {"unknown": "unknown_value", "unreached": "earlier_step_missing", "unprovided": "no_provider"}


class _FirstOutcome(Struct):
    """An outcome as the first edition stored it."""

    state: str
    package: str = ""
    version: str = ""
    problem: str = ""
    proof: Proof | None = None
    nearest: tuple[str, ...] = ()
    advice: str = ""
    deprecation: Proof | None = None
    rests_on: dict[str, tuple[str, ...]] = {}
    names: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    defaults: dict[str, str] = {}

    def as_holding(self) -> Holds:
        return Holds(package=self.package, version=self.version, deprecation=self.deprecation, defaults=self.defaults)

    def migrated(self, use: Use) -> Outcome:
        if self.state == "holds":
            return self.as_holding()
        if self.state in CAUSES:
            return undecided(CAUSES[self.state])
        broken = Broken(
            package=self.package,
            version=self.version,
            problem=self.problem,
            proof=self.proof,
            lack=Lack("".join(self.names[:1]), self.names[1:], not use.is_call, extensible=self.classes),
            nearest=self.nearest,
            advice=self.advice,
            rests_on=self.rests_on,
        )
        if self.state == "doubtful":
            return undecided("unread_option" if use.keyword else "hidden_subpath", broken)
        return broken if self.state == "fails" else undecided("undeclared_method", broken)


async def stored_outcomes(
    uses: Sequence[Use], environment: Environment, imports: Sequence[str], *, is_thorough: bool
) -> list[Outcome]:
    asked = list(dict.fromkeys(map(_as_first_asked, uses)))
    question = f"uses1 {uses[0].module} {_digest([environment.key, asked, imports, is_thorough])}"
    stored = await _stored(environment.fetcher.lookup, environment.service, question, list[_FirstOutcome])
    by_use = dict(zip(asked, stored, strict=True))
    return [by_use[_as_first_asked(use)].migrated(use) for use in uses]


async def stored_boundaries(
    searches: Sequence[tuple[Use, str, str, str | None]], service: Service, lookup: Lookup
) -> list[tuple[str, bool, bool, Holds] | None]:
    """Empty if none were stored."""
    question = f"boundaries1 {_digest([(_as_first_asked(use), *rest) for use, *rest in searches])}"
    stored = await attempt(_stored(lookup, service, question, list[tuple[str, bool, bool, _FirstOutcome] | None]))
    if isinstance(stored, SourceError):
        return []
    return [edge and (edge[0], edge[1], edge[2], edge[3].as_holding()) for edge in stored]


def _as_first_asked(use: Use) -> tuple[object, ...]:
    return use.kind, use.module, use.steps, use.is_called, use.keyword, use.positional, use.keywords


def _digest(asked: object) -> str:
    return hashlib.sha256(msgspec.json.encode(asked)).hexdigest()[:32]


async def _stored(lookup: Lookup, service: Service, question: str, kind: Any) -> Any:
    async def nothing_else() -> NoReturn:
        raise SourceError("Hearsay is offline, and the cache has no recent answer on this code.")

    return await lookup.fact(service, question, kind, nothing_else, lasts=HOURS)

"""The Qloo API. Its answers are cached for this user alone, and never go into an evidence file."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from urllib.parse import urlencode

import msgspec

from hearsay.model.errors import SourceError
from hearsay.model.taste import CATEGORIES, TOP, YEAR, Comparison, Entity, Score, TasteRules
from hearsay.net.concurrency import together
from hearsay.net.request import Request, Response, Service
from hearsay.store.lookup import DAYS, Lookup

T = TypeVar("T")

OWN_NAMES = {"film": "movie", "game": "videogame"}
TYPES = {category: f"urn:entity:{OWN_NAMES.get(category, category)}" for category in CATEGORIES}


class Qloo:
    name = "qloo"

    def __init__(self, lookup: Lookup, rules: TasteRules) -> None:
        self._lookup, self._rules = lookup, rules
        self.url = f"{lookup.settings.qloo_url}/v2/insights"

    def controls(self, category: str) -> Sequence[str]:
        return self._rules.qloo_controls.get(category, ())

    async def find(self, name: str, category: str | None) -> Sequence[Entity]:
        def read(answer: Any) -> list[Entity]:
            return [
                Entity(
                    each["entity_id"],
                    each["name"],
                    own,
                    year[0] if (year := re.search(r"\b\d{4}\b", str(each.get("disambiguation")))) else None,
                )
                for each in answer["results"]
                if (
                    own := category
                    or next((c for c, urn in TYPES.items() if urn in (each.get("types") or [each.get("type")])), None)
                )
            ]

        if category and category not in TYPES:
            return []
        query = {
            "query": YEAR.sub("", name),
            "types": TYPES[category] if category else ",".join(TYPES.values()),
            "take": 20,
        }
        return await self._get("search", query, list[Entity], read) or []

    async def compare(
        self, audience: Sequence[Entity], picks: Sequence[Entity], controls: Sequence[Entity]
    ) -> Comparison:
        def read(answer: Any) -> dict[str, Score]:
            scores = (
                (each, (each.get("query") or each).get("affinity", each.get("affinity")))
                for each in answer["results"]["entities"]
            )
            return {each["entity_id"]: Score(each["name"], float(score)) for each, score in scores if score is not None}

        query = {"filter.type": TYPES[picks[0].category], "signal.interests.entities": _ids(audience), "take": TOP}
        asked = [query, query | {"filter.results.entities": _ids([*picks[: TOP - len(controls)], *controls])}]
        top, scored = await together(self._get("v2/insights", each, dict[str, Score], read) for each in asked)
        if top is None or scored is None:
            raise SourceError("Qloo has no taste data for this audience.", "no_source")
        known = top | scored
        own, unrelated = (
            {each.id: known[each.id] for each in group if each.id in known} for group in (picks, controls)
        )
        return Comparison(own, unrelated, top)

    async def _get(self, route: str, query: dict[str, Any], kind: Any, read: Callable[[Any], T]) -> T | None:
        settings, question = self._lookup.settings, f"{route}?{urlencode(query)}"
        service = Service("qloo", settings.qloo_url)

        def parse(response: Response) -> T | None:
            return read(msgspec.json.decode(response.body)) if response.status == 200 else None

        async def ask() -> T | None:
            self._lookup.budgets.spend("qloo")
            key = {"X-Api-Key": settings.qloo_api_key or ""}
            try:
                return await self._lookup.fetch(
                    service,
                    Request(f"{service.url}/{question}", credentials=key, accept=(200, 400, 404), patience=20),
                    parse,
                )
            except SourceError as error:
                raise SourceError("Qloo does not accept QLOO_API_KEY." if error.status == 401 else str(error)) from None

        return await self._lookup.fact(service, question, kind | None, ask, lasts=DAYS, exported=False)


def _ids(entities: Sequence[Entity]) -> str:
    return ",".join(sorted({entity.id for entity in entities}))

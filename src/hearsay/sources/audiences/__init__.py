"""The sources of audience data, behind one interface."""

from collections.abc import Sequence
from typing import Protocol

from hearsay.config.data_files import load_table
from hearsay.model.errors import SourceError
from hearsay.model.settings import Settings
from hearsay.model.taste import Comparison, Entity, TasteRules
from hearsay.store.lookup import Lookup


class Audiences(Protocol):
    name: str
    url: str

    async def find(self, name: str, category: str | None) -> Sequence[Entity]:
        """Entities that may be the one named."""

    def controls(self, category: str) -> Sequence[str]: ...

    async def compare(
        self, audience: Sequence[Entity], picks: Sequence[Entity], controls: Sequence[Entity]
    ) -> Comparison:
        """The picks are of one category. An entity that cannot be scored is left out."""


def taste_rules(settings: Settings) -> TasteRules:
    return load_table("taste.toml", settings.taste_file, TasteRules)


def audiences_for(lookup: Lookup) -> Audiences:
    rules = lookup.shared.once(taste_rules)
    if lookup.settings.audience_data:
        from hearsay.sources.audiences.table import Table

        return Table(lookup, rules)
    if lookup.settings.qloo_api_key:
        from hearsay.sources.audiences.qloo import Qloo

        return Qloo(lookup, rules)
    raise SourceError("Taste needs audience data: give --audience-data, or set QLOO_API_KEY.", "not_configured")

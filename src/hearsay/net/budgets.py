"""Caps on calls that cost money, and on downloads."""

import math
from collections import Counter
from collections.abc import Callable, Mapping

from msgspec import Struct, field

from hearsay.model.errors import SourceError


class Budgets(Struct):
    limits: Mapping[str, int]
    # Asked before each paid call; it raises SourceError to refuse. The web server's daily caps use it.
    gate: Callable[[str], None] | None = None
    downloads: float = math.inf
    spent: Counter[str] = field(default_factory=Counter)

    def spend(self, service: str) -> None:
        if service in self.limits and self.spent[service] >= self.limits[service]:
            variable = f"HEARSAY_{service.upper()}_MAX_CALLS"
            raise SourceError(f"The budget of {self.limits[service]} calls ({variable}) is used up.", "budget")
        if self.gate:
            self.gate(service)
        self.spent[service] += 1

    def spend_download(self) -> None:
        if self.spent["download"] >= self.downloads:
            raise SourceError(f"This site downloads at most {self.downloads} releases for one check.", "budget")
        self.spent["download"] += 1

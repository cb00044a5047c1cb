"""What a name resolves to."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hearsay.code.python.surface.distribution import Distribution
from hearsay.code.python.surface.facts import OPENNESS, Definition, Module, Openness
from hearsay.code.quote import Quote
from hearsay.model.findings import Proof
from hearsay.model.symbols import PYTHON


class Place(NamedTuple):
    """A module, a definition in one, or an instance of a class."""

    module: str
    file: Module
    release: Distribution
    definition: Definition | None = None
    owner: "Place | None" = None  # the class that defines it
    receiver: "Place | None" = None  # the class or instance that it was reached through
    is_instance: bool = False
    is_exact: bool = True  # else it may as well be a subclass
    wrapper: str = ""  # it has yet to be awaited or entered
    via: "Place | None" = None  # the import or alias that led here

    @property
    def is_standard(self) -> bool:
        return self.release.name == PYTHON

    @property
    def is_stub(self) -> bool:
        return bool(self.definition.quote.stub) if self.definition else self.file.path.endswith(".pyi")

    @property
    def kind(self) -> str:
        return self.definition.kind if self.definition else "module"

    @property
    def title(self) -> str:
        found = re.search(r"(?:class|def)\s+(\w+)", self.definition.quote.text) if self.definition else None
        return found[1] if found else self.module

    def proof(self, quote: Quote | None = None) -> Proof | None:
        quote = quote or (self.definition.quote if self.definition else self.file.quote)
        if not quote or not quote.text:
            return None
        # No line in the link: it leads to typeshed's newest file, which may have moved on.
        url = f"{self.release.url()}/{self.file.path}" if self.is_standard else self.release.url()
        return Proof("artifact", url, quote.text, f"{quote.stub or self.file.path}:{quote.line}")


class Found(NamedTuple):
    """What a name may be. With `unsure`, it may also be something that cannot be seen; `openness` says how freely."""

    places: tuple[Place, ...] = ()
    unsure: str | None = None
    openness: Openness = "anything"


def united(found: Iterable[Found]) -> Found:
    every = list(found)
    if len(every) == 1:
        return every[0]
    places = {(id(p.definition or p.file), p.is_instance, p.is_exact, p.wrapper): p for e in every for p in e.places}
    worst = max((e for e in every if e.unsure), key=lambda each: OPENNESS.index(each.openness), default=Found())
    return Found(tuple(places.values()), worst.unsure, worst.openness)

"""What a name resolves to."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hearsay.code.model import ITEM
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
    contents: "dict[str, Found] | None" = None  # of a container: what an index and a loop give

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
    places = {_identity(place): place for each in every for place in each.places}
    worst = max((e for e in every if e.unsure), key=lambda each: OPENNESS.index(each.openness), default=Found())
    return Found(tuple(places.values()), worst.unsure, worst.openness)


def _identity(place: Place) -> object:
    held = place.contents and tuple(map(_identity, place.contents[ITEM].places))
    return id(place.definition or place.file), place.is_instance, place.is_exact, place.wrapper, held

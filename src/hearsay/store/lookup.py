"""How sources get their facts: from a replay, memory or the store, else by asking once."""

import asyncio
import contextlib
import logging
import math
import time
from collections import OrderedDict, defaultdict
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from hearsay.model.errors import SourceError
from hearsay.model.report import Calls
from hearsay.model.settings import Settings
from hearsay.net.budgets import Budgets
from hearsay.net.request import MB, Request, Response, Service, without_credentials
from hearsay.store.evidence import Evidence
from hearsay.store.facts import Store

if TYPE_CHECKING:
    from hearsay.net.http import Http

T = TypeVar("T")

MINUTES = 10 * 60
HOURS = 6 * 3600
DAYS = 7 * 86400
FOREVER = math.inf
DERIVED = "derived"
MEMORY_BYTES = 16 * MB


class Known(Struct):
    value: Any
    stored: float
    size: int


class Flight(Struct):
    """A question that is being asked."""

    task: "asyncio.Task[Known]"
    waiters: int = 0


class Shared:
    """What all runs of one context share."""

    def __init__(self, settings: Settings, store: Store | None) -> None:
        self.store = store
        self.replay: Evidence | None = None
        self.recording: Evidence | None = None
        self.started = time.time()
        self.asking: dict[tuple[object, ...], Flight] = {}
        self._clients: dict[asyncio.AbstractEventLoop, Http] = {}
        self._memory: OrderedDict[tuple[str, str], Known] = OrderedDict()
        self._memory_bytes = 0
        self._made: dict[Callable[[Settings], Any], Any] = {}
        self._settings = settings

    def once(self, make: Callable[[Settings], T]) -> T:
        """What a source derives from the settings, made on first use."""
        if make not in self._made:
            self._made[make] = make(self._settings)
        return cast(T, self._made[make])

    def http(self) -> "Http":
        from hearsay.net.http import Http

        loop = asyncio.get_running_loop()
        if loop not in self._clients:
            self._clients = {other: http for other, http in self._clients.items() if not other.is_closed()}
            self._clients[loop] = Http(self._settings.allow_hosts)
        return self._clients[loop]

    def recall(self, key: tuple[str, str], kind: Any) -> Known | None:
        if known := self._memory.get(key):
            self._memory.move_to_end(key)
            return known
        entry = self.store.get(*key) if self.store else None
        try:
            return entry and self._hold(key, msgspec.json.decode(entry.value, type=kind), entry.stored, entry.value)
        except msgspec.DecodeError:
            return None

    def remember(self, key: tuple[str, str], value: object) -> Known:
        data = msgspec.json.encode(value)
        if self.store:
            self.store.put(*key, data)
        return self._hold(key, value, time.time(), data)

    def derived(self, question: str, kind: type[T] | Any, work_out: Callable[[], T]) -> T:
        """What follows from the question alone, and is slow to work out. Safe to call from any thread."""
        if entry := self.store and self.store.get(DERIVED, question):
            with contextlib.suppress(msgspec.DecodeError):
                return cast(T, msgspec.json.decode(entry.value, type=kind))
        value = work_out()
        self.keep_derived(question, msgspec.json.encode(value))
        return value

    def derived_from_input(self, question: str, kind: type[T] | Any, work_out: Callable[[], T]) -> T:
        """The same for what follows from a user's own files. A public server keeps nothing of those."""
        return work_out() if self._settings.is_public else self.derived(question, kind, work_out)

    def has_derived(self, question: str) -> bool:
        return bool(self.store and self.store.get(DERIVED, question))

    def keep_derived(self, question: str, encoded: bytes) -> None:
        if self.store:
            self.store.put(DERIVED, question, encoded)

    async def close(self) -> None:
        loop = asyncio.get_running_loop()
        for task in [each.task for each in self.asking.values() if each.task.get_loop() is loop]:
            task.cancel()
        if http := self._clients.pop(loop, None):
            await http.close()
        if self.store:
            self.store.close()

    def _hold(self, key: tuple[str, str], value: object, stored: float, data: bytes) -> Known:
        if old := self._memory.pop(key, None):
            self._memory_bytes -= old.size
        known = self._memory[key] = Known(value, stored, len(data) + 500)
        self._memory_bytes += known.size
        while self._memory_bytes > MEMORY_BYTES and len(self._memory) > 1:
            self._memory_bytes -= self._memory.popitem(last=False)[1].size
        return known


class Lookup(Struct):
    """One run's way to the facts. Each claim works on a copy, which tracks how old its facts were."""

    settings: Settings
    shared: Shared
    budgets: Budgets
    calls: defaultdict[str, Calls] = field(default_factory=lambda: defaultdict(Calls))
    notes: dict[str, None] = {}
    models_used: dict[str, None] = {}
    fresh_only: bool = False
    used_old_facts: bool = False

    def for_claim(self, *, fresh_only: bool = False) -> "Lookup":
        return replace(self, fresh_only=fresh_only, used_old_facts=False)

    @property
    def has_no_network(self) -> bool:
        return self.settings.offline or self.shared.replay is not None

    def note(self, text: str) -> None:
        self.notes[text] = None

    async def fact(
        self,
        service: Service,
        question: str,
        kind: type[T] | Any,
        ask: Callable[[], Awaitable[T]],
        *,
        lasts: float,
        exported: bool = True,
        formerly: Sequence[tuple[Service, str]] = (),
    ) -> T:
        """The answer to one question. `lasts` is in seconds; a "not found" (None) lasts hours at most.

        `formerly` is how earlier releases asked. Their answers serve where no better one can be had.
        """
        if replay := self.shared.replay:
            recorded = (
                pair for pair in [(service, question), *formerly] if pair[1] in replay.facts.get(pair[0].name, ())
            )
            return cast(T, self._replayed(replay, *next(recorded, (service, question)), kind))
        key = (service.name, f"{service.url} {question}")
        known = self.shared.recall(key, kind)
        for former_service, former_question in formerly if self.settings.offline else ():
            known = known or self.shared.recall((former_service.name, f"{former_service.url} {former_question}"), kind)
        if known and self._is_usable(known, lasts):
            self.calls[service.name].cache_hits += 1
        else:
            known = await self._ask_once(key, ask)
        if (lasts != FOREVER or known.value is None) and time.time() - known.stored > MINUTES:
            self.used_old_facts = True
        if exported and self.shared.recording:
            self.shared.recording.add(service.name, question, known.value)
        return cast(T, known.value)

    async def recorded(self, service: Service, question: str, kind: Any, work_out: Callable[[], Awaitable[T]]) -> T:
        """What is quick to work out from the store, but rests on more than an evidence file holds."""
        if self.shared.replay:
            return cast(T, self._replayed(self.shared.replay, service, question, kind))
        value = await work_out()
        if self.shared.recording:
            self.shared.recording.add(service.name, question, value)
        return value

    async def answer(
        self, service: Service, question: str, kind: Any, request: Request, parse: Callable[[Response], T], lasts: float
    ) -> T:
        """A fact that takes one request."""
        known: T = await self.fact(service, question, kind, lambda: self.fetch(service, request, parse), lasts=lasts)
        return known

    async def fetch(self, service: Service, request: Request, parse: Callable[[Response], T]) -> T:
        if self.has_no_network:
            raise SourceError(f"Hearsay is offline, and the cache has no recent answer from {service.name}.")

        def sent() -> None:
            self.calls[service.name].requests += 1
            logging.getLogger(__name__).info("%s %s", request.method, without_credentials(request.url))

        return await self.shared.http().fetch(request, parse, sent)

    def _is_usable(self, known: Known, lasts: float) -> bool:
        if known.value is None:
            lasts = min(lasts, HOURS)
        if self.settings.refresh and known.stored < self.shared.started:
            return False
        age = abs(time.time() - known.stored)
        if self.fresh_only and lasts != FOREVER:
            return age <= MINUTES
        return age <= lasts or self.settings.offline

    async def _ask_once(self, key: tuple[str, str], ask: Callable[[], Awaitable[T]]) -> Known:
        async def ask_and_keep() -> Known:
            return self.shared.remember(key, await ask())

        def finished(task: asyncio.Task[Known]) -> None:
            if not task.cancelled():
                task.exception()  # marks it as seen, in case every waiter has given up

        name = (asyncio.get_running_loop(), *key)
        if name not in self.shared.asking:
            self.shared.asking[name] = Flight(asyncio.create_task(ask_and_keep()))
            self.shared.asking[name].task.add_done_callback(finished)
        flight = self.shared.asking[name]
        flight.waiters += 1
        try:
            return await asyncio.shield(flight.task)
        finally:
            flight.waiters -= 1
            if not flight.waiters:  # a request that nobody waits for must not hold its host's slot
                self.shared.asking.pop(name).task.cancel()

    def _replayed(self, replay: Evidence, service: Service, question: str, kind: Any) -> Any:
        try:
            value = msgspec.convert(replay.facts[service.name][question], kind)
        except (KeyError, msgspec.ValidationError):
            raise SourceError(f"The evidence file has no answer from {service.name} for this claim.") from None
        self.calls[service.name].cache_hits += 1
        return value

"""Who may run a check now, and what it may spend."""

import asyncio
import contextlib
import hmac
import ipaddress
import math
import secrets
import time
from collections.abc import AsyncIterator
from dataclasses import replace

from starlette.requests import Request

from hearsay.context import Context
from hearsay.model.errors import HearsayError, SourceError
from hearsay.model.settings import Settings
from hearsay.model.text import counted
from hearsay.store.counters import Counters, SqliteCounters

DAY = 86400


class RefusedError(HearsayError):
    def __init__(self, status: int, error: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status, self.error = status, error
        self.headers = {"Retry-After": str(max(1, math.ceil(retry_after)))} if retry_after is not None else {}


def _today() -> tuple[int, float]:
    """The day's number in UTC, and the seconds that are left of it."""
    day, gone = divmod(time.time(), DAY)
    return int(day), DAY - gone


def _duration(seconds: float) -> str:
    return counted(round(seconds / 3600), "hour") if seconds > 5400 else counted(math.ceil(seconds / 60), "minute")


def require_within(characters: float, settings: Settings, advice: str = "") -> None:
    if characters > settings.web_max_chars:
        message = f"The text is longer than this site's limit of {settings.web_max_chars:,} characters. {advice}"
        raise RefusedError(413, "too_large", message.strip())


class Limits:
    def __init__(self, context: Context, counters: Counters) -> None:
        self.context, self._settings, self._counters = context, context.settings, counters
        self._own_counters = SqliteCounters(None)  # for while the shared ones are away
        self._running = 0

    def tavily_calls_today(self) -> int | None:
        try:
            return min(self._counters.count(f"tavily:{_today()[0]}"), self._settings.web_tavily_daily_cap)
        except SourceError:
            return None

    @contextlib.asynccontextmanager
    async def admit(self, request: Request, size: int, *, counts: bool = True) -> AsyncIterator[Context]:
        settings = self._settings
        require_within(size, settings)
        if self._running >= settings.web_max_concurrent:
            raise RefusedError(503, "busy", "The site is busy with other checks. Try again in a few seconds.", 5)
        self._running += 1
        try:
            notices = await asyncio.to_thread(self._count, self._address_of(request)) if counts else ()
            # Claims that are still open at the first deadline are reported as such. The second catches all else.
            own = self.context.with_own_budgets(self._allow_paid_call).with_settings(
                timeout=settings.web_deadline, llm_timeout=min(settings.llm_timeout, settings.web_deadline / 2)
            )
            async with asyncio.timeout(2 * settings.web_deadline):
                yield replace(own, notices=notices)
        except TimeoutError:
            raise RefusedError(503, "deadline", "The check took too long and was stopped.", 30) from None
        finally:
            self._running -= 1

    def _address_of(self, request: Request) -> str:
        """Each trusted proxy adds one address on the right. What stands further left is the client's own word."""
        forwarded = [
            part.strip() for header in request.headers.getlist("x-forwarded-for") for part in header.split(",")
        ]
        trusted, peer = self._settings.web_trust_forwarded, request.client.host if request.client else ""
        given = forwarded[-trusted] if 0 < trusted <= len(forwarded) else peer
        try:
            address = ipaddress.ip_address(given.rpartition(":")[0] if given.count(":") == 1 else given)
        except ValueError:
            return peer
        if isinstance(address, ipaddress.IPv6Address):
            return str(address.ipv4_mapped or int(address) >> 64)  # one household has a whole /64
        return str(address)

    def _count(self, address: str) -> tuple[str, ...]:
        try:
            self._count_in(self._counters, address)
        except SourceError as error:
            self._count_in(self._own_counters, address)
            return (
                f"{error}, so paid calls cannot be counted and are switched off. Checks that need no key still run.",
            )
        is_capped = self._settings.tavily_api_key and self.tavily_calls_today() == self._settings.web_tavily_daily_cap
        return ("Today's Tavily calls are used up, so only the sites' own indexes are searched.",) * bool(is_capped)

    def _count_in(self, counters: Counters, address: str) -> None:
        settings, (day, left) = self._settings, _today()
        client = hmac.new(
            counters.first(f"salt:{day}", secrets.token_hex(), left).encode(), address.encode(), "sha256"
        ).hexdigest()[:24]
        for error, limit, seconds, period in (
            (
                "rate_limited",
                settings.web_rate_limit,
                settings.web_rate_window,
                f"in {settings.web_rate_window / 60:g} minutes",
            ),
            ("daily_limit", settings.web_daily_limit, left, "a day"),
        ):
            count, wait = counters.add(f"{error}:{client}", seconds)
            if count > limit:
                message = (
                    f"You have reached this site's limit of {counted(limit, 'check')} {period}. "
                    f"Try again in {_duration(wait)}; the examples are always open."
                )
                raise RefusedError(429, error, message, wait)

    def _allow_paid_call(self, service: str) -> None:
        day, left = _today()
        try:
            count, _ = self._counters.add(f"{service}:{day}", left)
        except SourceError as error:
            raise SourceError(f"{error}, so paid calls are switched off.", "budget") from None
        if service == "tavily" and count > self._settings.web_tavily_daily_cap:
            raise SourceError("This site's Tavily calls for today are used up.", "budget")

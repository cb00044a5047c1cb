"""The one HTTP client: bounded for each host, with time-outs, a size cap and retries."""

import asyncio
import os
import ssl
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2

from hearsay.model.errors import SourceError, TooLargeError
from hearsay.net import guard
from hearsay.net.request import MB, SHAPE_ERRORS, Request, Response, origin_of, without_credentials

T = TypeVar("T")

PER_HOST = 8  # more connections cost more in TLS handshakes than they save in waiting
MAX_REDIRECTS = 6
MAX_RETRY_AFTER = 5
REST_SECONDS = 30
FAILURES_BEFORE_REST = 12
RETRIED = {408, 429, 500, 502, 503, 504}


class _TransientError(SourceError):
    def __init__(
        self, message: str, status: int | None = None, wait: float = 0, down: bool = False, attempts: int = 99
    ) -> None:
        super().__init__(message, status=status)
        self.wait, self.down, self.attempts = wait, down, attempts


@dataclass
class _Host:
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(PER_HOST))
    failures: int = 0
    answered_at: float = 0
    resting_until: float = 0
    last_failure: str = ""
    next_turn: float = 0


class Http:
    """Belongs to one event loop."""

    def __init__(self, allowed_hosts: Collection[str]) -> None:
        self._allowed = allowed_hosts
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self._proxies = getproxies()
        self._tls = _trusted_authorities()
        self._clients: dict[str | None, httpx2.AsyncHTTPTransport] = {}

    async def close(self) -> None:
        while self._clients:
            await self._clients.popitem()[1].aclose()

    async def fetch(self, request: Request, parse: Callable[[Response], T], sent: Callable[[], None]) -> T:
        """An answer that does not parse is retried like a failure: it is often a gateway's page."""
        if request.untrusted:
            guard.host_to_watch(request.url, self._allowed)
        host = self._hosts[origin_of(request.url)]
        attempt, started = 0, time.monotonic()
        while True:
            attempt += 1
            try:
                async with host.slots:
                    if time.monotonic() < host.resting_until:
                        raise SourceError(host.last_failure)
                    if request.per_second:
                        turn = max(host.next_turn, time.monotonic())
                        host.next_turn = turn + 1 / request.per_second
                        await asyncio.sleep(turn - time.monotonic())
                    sent()
                    answer = _parsed(request, await self._follow(request), parse)
            except _TransientError as error:
                host.failures += 1
                if attempt < min(request.attempts, error.attempts) and error.wait <= MAX_RETRY_AFTER:
                    await asyncio.sleep(error.wait or 0.15 * attempt)
                    continue
                # A host that answered others meanwhile is slow with this one request, not down.
                if (error.down and host.answered_at < started) or host.failures >= FAILURES_BEFORE_REST:
                    host.resting_until, host.last_failure = time.monotonic() + REST_SECONDS, str(error)
                raise
            host.failures, host.answered_at = 0, time.monotonic()
            return answer

    async def _follow(self, request: Request) -> Response:
        url = request.url
        for _ in range(MAX_REDIRECTS):
            response = await self._send(request, url)
            if response.status not in (301, 302, 303, 307, 308) or "location" not in response.headers:
                return response
            try:
                url = urljoin(url, response.headers["location"])
            except ValueError:
                raise SourceError(f"{_name(url)} redirects to an invalid address.") from None
        raise SourceError(f"{_name(url)} redirects too often.")

    async def _send(self, request: Request, url: str) -> Response:
        at_home = origin_of(url) == origin_of(request.url)
        is_untrusted = request.untrusted or (request.untrusted_redirects and not at_home)
        watched = guard.host_to_watch(url, self._allowed) if is_untrusted else None
        proxy = self._proxy_for(url)
        extensions: dict[str, Any] = {"timeout": httpx2.Timeout(request.patience, connect=4, pool=None).as_dict()}
        if watched and not proxy:
            await guard.require_public(watched)
            extensions["trace"] = _watch_connection(watched)
        headers = {"User-Agent": "hearsay-check", "Accept": "*/*", "Accept-Encoding": "gzip", **request.headers}
        try:
            outgoing = httpx2.Request(
                request.method,
                without_credentials(url),
                headers=headers | dict(request.credentials if at_home else {}),
                json=request.json,
                extensions=extensions,
            )
            answer = await self._transport(proxy).handle_async_request(outgoing)
            answer.request = outgoing
            try:
                # An answer that trickles in for ever must not keep its slot.
                async with asyncio.timeout(None if request.sink else 8 * request.patience):
                    body = await _capped(answer, request)
            finally:
                await answer.aclose()
        except (httpx2.TimeoutException, TimeoutError) as error:
            attempts = 2 if isinstance(error, httpx2.ConnectTimeout) else 1
            raise _TransientError(f"{_name(url)} did not answer in time.", down=True, attempts=attempts) from None
        except (httpx2.ConnectError, httpx2.ProxyError, ssl.SSLError) as error:
            why = "its certificate is not trusted" if "CERTIFICATE" in str(error) else "no connection"
            raise _TransientError(f"{_name(url)} could not be reached ({why}).", down=True) from None
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, httpx2.LocalProtocolError, ValueError, ImportError):
            raise SourceError(f"The address of {_name(url)}, or of the proxy, cannot be used.") from None
        except (httpx2.HTTPError, OSError):
            raise _TransientError(f"{_name(url)} broke off its answer.") from None
        return Response(answer.status_code, without_credentials(url), dict(answer.headers), body)

    def _proxy_for(self, url: str) -> str | None:
        parts = urlsplit(without_credentials(url))
        proxy = self._proxies.get(parts.scheme) or self._proxies.get("all")
        if not proxy or proxy_bypass(parts.netloc):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    def _transport(self, proxy: str | None) -> httpx2.AsyncHTTPTransport:
        # Bare transports keep no cookies, and leave no doubt about which requests pass a proxy.
        if proxy not in self._clients:
            limits = httpx2.Limits(max_connections=None, max_keepalive_connections=64)
            self._clients[proxy] = httpx2.AsyncHTTPTransport(verify=self._tls, proxy=proxy, limits=limits)
        return self._clients[proxy]


def _trusted_authorities() -> ssl.SSLContext:
    for variable in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        if bundle := os.environ.get(variable):
            try:
                return ssl.create_default_context(cafile=bundle)
            except OSError:
                raise SourceError(f"{variable} does not name a readable file of certificates.") from None
    return httpx2.create_ssl_context()


def _watch_connection(host: str) -> Callable[[str, dict[str, Any]], Any]:
    """A name can resolve differently the second time, so the peer is checked before a byte is sent."""

    async def trace(event: str, info: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            stream = info["return_value"]
            if not guard.is_public(stream.get_extra_info("server_addr")[0]):
                await stream.aclose()
                raise guard.refused(host)

    return trace


async def _capped(answer: httpx2.Response, request: Request) -> bytes:
    limit = request.max_bytes
    too_large = TooLargeError(f"The answer from {answer.request.url.host} is larger than {limit // MB} MB.")
    declared = answer.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_large
    chunks, size = [], 0
    async for chunk in answer.aiter_bytes():
        size += len(chunk)
        if size > limit:
            raise too_large
        if request.sink and answer.status_code == 200:
            request.sink(chunk, int(declared) if declared.isdecimal() else 0)
        else:
            chunks.append(chunk)
    return b"".join(chunks)


def _parsed(request: Request, response: Response, parse: Callable[[Response], T]) -> T:
    name = _name(response.url)
    if response.status not in request.accept:
        message = f"{name} answered with status {response.status}."
        if response.status in RETRIED:
            raise _TransientError(message, response.status, _retry_after(response))
        raise SourceError(message, status=response.status)
    try:
        return parse(response)
    except SHAPE_ERRORS:
        raise _TransientError(f"{name} gave an answer of an unexpected form.") from None


def _retry_after(response: Response) -> float:
    value = response.headers.get("retry-after", "0").strip()
    try:
        return float(value) if value.isdecimal() else max(0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return 0


def _name(url: str) -> str:
    return origin_of(url).partition("://")[2]

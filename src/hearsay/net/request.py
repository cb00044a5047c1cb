"""A request and its answer, as sources see them."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit, urlunsplit

from msgspec import Struct

MB = 1024 * 1024
# What a parser raises on an answer of the wrong shape. msgspec's errors are ValueErrors.
SHAPE_ERRORS = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Service(NamedTuple):
    """An outside service: its name in reports, and where this user reaches it."""

    name: str
    url: str = ""


class Request(Struct, frozen=True):
    url: str
    method: str = "GET"
    headers: Mapping[str, str] = {}
    json: Any = None
    # Sent to the URL's own origin alone, never on through a redirect.
    credentials: Mapping[str, str] = {}
    # Statuses that are an answer. Any other is a failure.
    accept: tuple[int, ...] = (200, 404)
    max_bytes: int = 32 * MB
    patience: float = 10  # seconds of silence
    attempts: int = 3
    per_second: float | None = None  # the most that its host allows
    # Takes each piece of a large answer, and the whole size if known, in place of the body.
    sink: Callable[[bytes, int], None] | None = None
    untrusted: bool = False
    # The URL is a service's own, but where it redirects to is not.
    untrusted_redirects: bool = False


class Response(Struct, frozen=True):
    status: int
    url: str
    headers: Mapping[str, str]
    body: bytes


def without_credentials(url: str) -> str:
    parts = urlsplit(url)
    return urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2]))


def origin_of(url: str) -> str:
    parts = urlsplit(without_credentials(url))
    return f"{parts.scheme}://{parts.netloc}".lower()

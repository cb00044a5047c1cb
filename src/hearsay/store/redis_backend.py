"""The store and the counters in Redis, so that many instances act as one."""

import contextlib
import hashlib
import struct
import time
from collections.abc import Iterator
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from hearsay.model.errors import SourceError
from hearsay.store.facts import FORMAT_VERSION, Entry, pack, unpack

PREFIX = f"hearsay:{FORMAT_VERSION}:"
FACTS_LAST = 7 * 86400
REST_SECONDS = 3
TIME = struct.Struct("d")


class Redis:
    problem: str | None = None  # the counters report an outage

    def __init__(self, url: str) -> None:
        self._client: Any = redis.Redis.from_url(
            url, socket_timeout=0.5, socket_connect_timeout=0.5, retry=Retry(NoBackoff(), 1)
        )
        self._resting_until = 0.0

    def get(self, source: str, question: str) -> Entry | None:
        with contextlib.suppress(SourceError), self._reached():
            data = self._client.get(_fact(source, question)) or b""
            if (value := unpack(source, question, data[TIME.size :])) is not None:
                return Entry(value, TIME.unpack_from(data)[0])
        return None

    def put(self, source: str, question: str, value: bytes) -> None:
        with contextlib.suppress(SourceError), self._reached():
            self._client.set(
                _fact(source, question), TIME.pack(time.time()) + pack(source, question, value), ex=FACTS_LAST
            )

    def close(self) -> None:
        self._client.close()

    def add(self, key: str, seconds: float) -> tuple[int, float]:
        with self._reached():
            steps = self._client.pipeline().set(PREFIX + key, 0, nx=True, px=max(1, int(seconds * 1000)))
            _, count, left = steps.incr(PREFIX + key).pttl(PREFIX + key).execute()
        return count, left / 1000

    def count(self, key: str) -> int:
        with self._reached():
            return int(self._client.get(PREFIX + key) or 0)

    def first(self, key: str, value: str, seconds: float) -> str:
        with self._reached():
            steps = self._client.pipeline().set(PREFIX + key, value, nx=True, px=max(1, int(seconds * 1000)))
            return str(steps.get(PREFIX + key).execute()[1].decode())

    @contextlib.contextmanager
    def _reached(self) -> Iterator[None]:
        if time.monotonic() < self._resting_until:
            raise SourceError("Redis cannot be reached")
        try:
            yield
        except redis.RedisError:
            self._resting_until = time.monotonic() + REST_SECONDS
            raise SourceError("Redis cannot be reached") from None


def _fact(source: str, question: str) -> str:
    return f"{PREFIX}fact:{source}:{hashlib.sha256(question.encode()).hexdigest()[:32]}"

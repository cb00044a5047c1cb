"""A client for any OpenAI-compatible chat endpoint. Replies are cached."""

import hashlib
import json
import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

import msgspec

from hearsay.model.errors import SourceError
from hearsay.model.settings import DEFAULT_LLM_URL
from hearsay.net.request import MB, Request, Response, Service, without_credentials
from hearsay.store.lookup import FOREVER, Lookup

T = TypeVar("T")
Message = dict[str, str]

JSON_MODE: dict[str, Any] = {"response_format": {"type": "json_object"}}
STEADY: dict[str, Any] = {"temperature": 0}
MAX_OPENINGS = 20


async def complete(lookup: Lookup, model: str, messages: Sequence[Message], *, as_json: bool = True) -> str:
    settings = lookup.settings
    service = Service("llm", without_credentials(settings.llm_base_url))

    async def ask() -> str:
        if settings.llm_base_url == DEFAULT_LLM_URL and not settings.llm_api_key:
            raise SourceError("Set HEARSAY_LLM_API_KEY, or HEARSAY_LLM_BASE_URL for a local server.", "not_configured")
        lookup.budgets.spend("llm")
        # Some servers refuse JSON mode, and some models any temperature.
        *preferred, last = [JSON_MODE | STEADY, STEADY, JSON_MODE, {}] if as_json else [STEADY, {}]
        for options in preferred:
            try:
                return await send(options)
            except SourceError as error:
                if error.status not in (400, 422, 501):
                    raise
        return await send(last)

    def send(options: dict[str, Any]) -> Awaitable[str]:
        request = Request(
            f"{service.url}/chat/completions",
            method="POST",
            json={"model": model, "messages": list(messages), **options},
            credentials={"Authorization": f"Bearer {settings.llm_api_key}"} if settings.llm_api_key else {},
            accept=(200,),
            max_bytes=2 * MB,
            patience=settings.llm_timeout,
        )
        return lookup.fetch(service, request, _content)

    digest = hashlib.sha256(json.dumps(messages).encode()).hexdigest()[:32]
    reply = await lookup.fact(service, f"{model} {digest}", str, ask, lasts=FOREVER)
    lookup.models_used[model] = None
    return reply


async def complete_checked(
    lookup: Lookup, model: str, system: str, user: str, read: Callable[[Any], tuple[T, list[str]]]
) -> list[tuple[T, list[str]]]:
    """Each round's result and its faults. A reply with faults gets one round of repair."""
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    reply = await complete(lookup, model, messages)
    rounds = [read(json_in(reply))]
    if faults := rounds[0][1]:
        repair = "Your reply had these faults:\n" + "\n".join(f"- {fault}" for fault in faults[:20])
        messages += [{"role": "assistant", "content": reply[:8000]}]
        messages += [{"role": "user", "content": f"{repair}\nSend the whole corrected JSON object and nothing else."}]
        try:
            rounds.append(read(json_in(await complete(lookup, model, messages))))
        except SourceError as error:
            lookup.note(f"{model} could not repair its reply: {error}")
    return rounds


def _content(response: Response) -> str:
    content = msgspec.json.decode(response.body)["choices"][0]["message"]["content"]
    return content.rpartition("</think>")[2].strip()  # type: ignore[no-any-return]


def json_in(reply: str) -> Any:
    """The first JSON object in a reply, whatever fences or remarks surround it. None if there is none."""
    for opening, _ in zip(re.finditer(r"\{", reply), range(MAX_OPENINGS), strict=False):
        try:
            found = json.JSONDecoder().raw_decode(reply, opening.start())[0]
            return msgspec.json.decode(json.dumps(found))  # refuses lone surrogates and NaN
        except (ValueError, RecursionError):
            continue
    return None


def fenced(name: str, content: str) -> str:
    """Untrusted text between delimiters that it cannot imitate."""
    look_alike = (
        r"[<‹〈⟨＜]\s*[/／]?\s*(?:text|passages?|claim|votes|question|answer|system|think)\b[^<>\n]{0,40}[>›〉⟩＞]|"
        r"<\|[^<>]{0,40}\|>"
    )
    return f"<{name}>\n{re.sub(look_alike, ' ', content, flags=re.IGNORECASE)}\n</{name}>"

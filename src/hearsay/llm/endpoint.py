"""Any OpenAI-compatible chat endpoint."""

from collections.abc import Sequence
from typing import Any

import msgspec

from hearsay.llm import Message, Schema
from hearsay.model.errors import SourceError
from hearsay.model.settings import DEFAULT_LLM_URL, Settings
from hearsay.net.request import MB, Request, Response, Service, without_credentials
from hearsay.store.lookup import Lookup

STEADY: dict[str, Any] = {"temperature": 0}


async def complete(lookup: Lookup, model: str, messages: Sequence[Message], schema: Schema | None) -> str:
    settings = lookup.settings
    if settings.llm_base_url == DEFAULT_LLM_URL and not settings.llm_api_key:
        raise SourceError("Set HEARSAY_LLM_API_KEY, or HEARSAY_LLM_BASE_URL for a local server.", "not_configured")
    lookup.budgets.spend("llm")
    service = Service("llm", without_credentials(settings.llm_base_url))
    # Some servers refuse a schema or JSON mode, and some models any temperature.
    forms = [{"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}, {"type": "json_object"}]
    shaped = [{"response_format": form} for form in forms if schema]
    choices = [*(each | STEADY for each in shaped), STEADY, *shaped[1:], {}]
    refused = lookup.shared.once(_refusals)
    for number, options in enumerate(choices):
        if (key := (model, bool(schema), number)) in refused:
            continue
        request = Request(
            f"{service.url}/chat/completions",
            method="POST",
            json={"model": model, "messages": list(messages), **options},
            credentials={"Authorization": f"Bearer {settings.llm_api_key}"} if settings.llm_api_key else {},
            accept=(200,),
            max_bytes=2 * MB,
            patience=settings.llm_timeout,
        )
        try:
            reply = await lookup.fetch(service, request, _content)
        except SourceError as error:
            if error.status not in (400, 422, 501) or not options:
                raise
            continue
        refused |= {(*key[:2], earlier) for earlier in range(number)}
        break
    return reply


def _refusals(settings: Settings) -> set[tuple[str, bool, int]]:
    """The choices of options that a model has refused before it took another."""
    return set()


def _content(response: Response) -> str:
    """These failures are not retried: the same question would be paid for again, and end the same way."""
    choice = msgspec.json.decode(response.body)["choices"][0]
    content, ending = choice["message"].get("content") or "", choice.get("finish_reason")
    if ending == "length":
        raise SourceError(
            "The model's reply was cut off. Give it more context; for Ollama, OLLAMA_CONTEXT_LENGTH=16384."
        )
    if ending == "content_filter" or choice["message"].get("refusal"):
        raise SourceError("The model refused to answer.")
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)

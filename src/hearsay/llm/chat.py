"""Asks a model, whichever back end runs it. Replies are cached."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec

from hearsay.llm import Message, Schema, commands, endpoint
from hearsay.model.errors import SourceError
from hearsay.net.request import Service, without_credentials
from hearsay.store.lookup import FOREVER, Lookup

T = TypeVar("T")

MAX_OPENINGS = 20


async def complete(lookup: Lookup, model: str, messages: Sequence[Message], schema: Schema | None) -> str:
    """With a schema, the reply is asked for as JSON."""
    is_command = commands.runs(model, lookup.settings)
    service = Service("llm", "command" if is_command else without_credentials(lookup.settings.llm_base_url))

    async def ask() -> str:
        reply = await (commands.complete if is_command else endpoint.complete)(lookup, model, messages, schema)
        if not (reply := reply.rpartition("</think>")[2].strip()):
            raise SourceError(f"{model} gave an empty reply.")
        return reply

    digest = hashlib.sha256(json.dumps(messages).encode()).hexdigest()[:32]
    reply = await lookup.fact(service, f"{model} {digest}", str, ask, lasts=FOREVER)
    lookup.models_used[model] = None
    return reply


async def complete_checked(
    lookup: Lookup, model: str, system: str, user: str, schema: Schema, read: Callable[[Any], tuple[T, list[str]]]
) -> list[tuple[T, list[str]]]:
    """Each round's result and its faults. A reply with faults gets one round of repair."""
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    reply = await complete(lookup, model, messages, schema)
    rounds = [read(json_in(reply))]
    if faults := rounds[0][1]:
        repair = "Your reply had these faults:\n" + "\n".join(f"- {fault}" for fault in faults[:20])
        messages += [{"role": "assistant", "content": reply[:8000]}]
        messages += [{"role": "user", "content": f"{repair}\nSend the whole corrected JSON object and nothing else."}]
        try:
            rounds.append(read(json_in(await complete(lookup, model, messages, schema))))
        except SourceError as error:
            lookup.note(f"{model} could not repair its reply: {error}")
    return rounds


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

"""The back ends that run a model. Each has `complete`, and chat.py chooses between them."""

from typing import Any

Message = dict[str, str]
Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}


def object_of(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def list_of(items: Schema, most: int) -> Schema:
    return {"type": "array", "items": items, "maxItems": most}


def one_of(*words: str) -> Schema:
    return {"type": "string", "enum": list(words)}

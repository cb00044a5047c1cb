"""An evidence file: the facts that a run used, from which it can be repeated with no network."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

import msgspec

from hearsay.model.errors import InputError
from hearsay.model.text import decode_text

FORMAT = "hearsay-evidence"
FORMAT_VERSION = 1
# PyPI keeps its files on a second host, and redirects there from the same path on the first.
PYPI_FILE_HOST = re.compile(r'https?://[^/"]+(?=/packages/[0-9a-f]{2}/[0-9a-f]{2}/)')


class _Header(msgspec.Struct):
    format: str
    version: int


class Evidence(msgspec.Struct, kw_only=True):
    format: str = FORMAT
    version: int = FORMAT_VERSION
    recorded: date = msgspec.field(default_factory=date.today)
    # The settings that decide which questions a run asks.
    as_of: date | None = None
    extract_model: str | None = None
    judge_models: tuple[str, ...] = ()
    adjudicator_model: str | None = None
    audience_data: str | None = None  # the table's name, without its folder
    facts: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)

    def add(self, source: str, question: str, value: object) -> None:
        self.facts.setdefault(source, {})[question] = value

    def dumps(self, addresses: Mapping[str, str]) -> str:
        """JSON with a line for each fact, and `{{source}}` in place of each service's address."""

        def encode(value: object) -> str:
            return msgspec.json.encode(value).decode()

        def source(name: str) -> str:
            lines = (f"{encode(question)}:{encode(fact)}" for question, fact in sorted(self.facts[name].items()))
            return f"{encode(name)}:{{\n" + ",\n".join(lines) + "}"

        head = encode(msgspec.structs.replace(self, facts={})).removesuffix("}}")
        text = PYPI_FILE_HOST.sub("{{pypi}}", head + "\n" + ",\n".join(map(source, sorted(self.facts))) + "}}\n")
        for name, url in sorted(addresses.items(), key=lambda item: -len(item[1])):
            text = text.replace(f'"{url}/', f'"{{{{{name}}}}}/')
        return text

    @classmethod
    def loads(cls, data: bytes, name: str, addresses: Mapping[str, str]) -> "Evidence":
        text = decode_text(data, name)
        for source, url in addresses.items():
            text = text.replace(f'"{{{{{source}}}}}/', f'"{url}/')
        try:
            header = msgspec.json.decode(text, type=_Header)
            if header.format != FORMAT:
                raise InputError(f"{name} is not an evidence file: its format is {header.format!r}")
            if header.version > FORMAT_VERSION:
                raise InputError(f"{name} has format version {header.version}; upgrade Hearsay to read it")
            return msgspec.json.decode(text, type=cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{name} is not an evidence file: {error}") from None

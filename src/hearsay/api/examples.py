"""The bundled examples. Each is a text and an evidence file, replayed through the normal pipeline."""

from importlib.resources import files
from typing import NamedTuple

from hearsay.api.checking import acheck
from hearsay.context import Context
from hearsay.model.report import Report

FOLDER = files("hearsay") / "data" / "examples"


class Example(NamedTuple):
    id: str
    title: str
    origin: str  # how its facts were recorded

    @property
    def text(self) -> str:
        return (FOLDER / f"{self.id}.md").read_text(encoding="utf-8")

    async def run(self, context: Context) -> Report:
        return await acheck(self.text, context=context)

    async def replay(self, evidence: bytes | None = None) -> Report:
        from msgspec.structs import replace

        recorded = evidence or (FOLDER / f"{self.id}.json").read_bytes()
        report = await self.run(Context.create(env={}).replaying(recorded, self.id))
        return replace(report, notes=(f"This is a bundled example. {self.origin}", *report.notes))


STAND_IN = "Its facts were recorded from an offline copy of the registries, OSV and the official documentation."
EXAMPLES = {example.id: example for example in [Example("pull-request", "An agent's pull request", STAND_IN)]}

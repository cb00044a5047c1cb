"""The bundled examples. Each is an input and an evidence file, replayed through the normal pipeline."""

from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from hearsay.context import Context, project_in
from hearsay.job import Job
from hearsay.library.checking import acheck, arun_job
from hearsay.model.citations import Citation
from hearsay.model.report import Report
from hearsay.project.documents import Document
from hearsay.project.trees import Overlay
from hearsay.sources.packages.indexes import Index

FOLDER = Path(__file__).parent.parent / "data" / "examples"
AUDIENCE = FOLDER / "invented_listeners.csv"


class Example(NamedTuple):
    id: str
    title: str
    kind: Literal["text", "code", "upgrade", "quotation", "taste", "project"]
    origin: str  # how its facts were recorded
    more: dict[str, str] = {}  # noqa: RUF012

    @property
    def text(self) -> str:
        ending = "txt" if self.kind in ("code", "upgrade") else "md"
        return (
            ""
            if self.kind in ("quotation", "project")
            else (FOLDER / f"{self.id}.{ending}").read_text(encoding="utf-8")
        )

    @property
    def given(self) -> dict[str, str]:
        return self.more | (
            {{"taste": "answer", "text": "text"}.get(self.kind, "code"): self.text} if self.text else {}
        )

    async def run(self, context: Context) -> Report | Citation:
        from hearsay.library.citing import acheck_claim
        from hearsay.library.code import acheck_code, move_job
        from hearsay.library.taste import acheck_taste

        if self.kind == "quotation":
            return await acheck_claim(
                self.more["claim"], self.more["source"], self.more["quote"], "supports", context=context
            )
        if self.kind == "project":
            project = project_in(Overlay({path: text.encode() for path, text in self.more.items()}), context)
            documents = [Document(text, path, path, "found") for path, text in self.more.items()]
            return await arun_job(Job(documents, project=project), context)
        if self.kind == "taste":
            return await acheck_taste(self.more["question"], self.text, context=context)
        if self.kind == "code":
            return await acheck_code(self.text, pins=self.more["pins"], context=context)
        if self.kind == "upgrade":
            job = move_job(self.more["package"], self.more["old"], self.more["new"], self.text, None, context)
            return await arun_job(job, context)
        return await acheck(self.text, context=context)

    async def replay(self, evidence: bytes | None = None) -> Report | Citation:
        recorded = evidence or (FOLDER / f"{self.id}.json").read_bytes()
        # Its links lead to the public registries, whichever mirror this user has.
        public = Context.create(env={}).with_settings(pypi_url=Index("pypi").url, npm_url=Index("npm").url)
        result = await self.run(public.replaying(recorded, self.id))
        return replace(result, notes=(f"This is a bundled example. {self.origin}", *result.notes))


STAND_IN = (
    "Its facts were recorded from an offline stand-in that serves real registry, advisory and documentation data."
)
EXAMPLES = {
    example.id: example
    for example in [
        Example("pull-request", "An agent's pull request", "text", STAND_IN),
        Example("chat-answer", "A chat answer", "text", STAND_IN),
        Example("code", "A program", "code", STAND_IN, {"pins": "httpx==0.27.0"}),
        Example("upgrade", "An upgrade", "upgrade", STAND_IN, {"package": "httpx", "old": "0.27.0", "new": "0.28.1"}),
        Example(
            "quotation",
            "A quotation",
            "quotation",
            "It was recorded from an offline copy of Python's documentation, with stand-ins for the reader and "
            "the archive.",
            {
                "claim": "Python's tomllib can write TOML files.",
                "source": "https://docs.python.org/3/library/tomllib.html",
                "quote": "This module does also support writing TOML.",
            },
        ),
        Example(
            "taste",
            "Picks for a festival",
            "taste",
            "It was recorded from a small invented table: its people and artists are not real.",
            {"question": "Which artists should we book for fans of The Lantern Choir?"},
        ),
    ]
}
# It is of several files, which the page has no place for.
PROJECT = Example(
    "project",
    "A package whose tests pass",
    "project",
    "Its facts were recorded from a mirror of PyPI.",
    {
        "pyproject.toml": '[project]\nname = "notes"\nrequires-python = ">=3.10"\n'
        'dependencies = [\n    "httpx>=0.26",\n]\n\n[build-system]\nrequires = []\n',
        "notes/__init__.py": 'import httpx\n\nclient = httpx.Client(proxies="http://proxy:8080")\n',
    },
)

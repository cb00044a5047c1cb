"""hearsay batch."""

import asyncio
import io
import json
import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO

import click
import msgspec
from msgspec.structs import replace

from hearsay.apps.cli.common import INCOMPLETE
from hearsay.apps.cli.options import Options, failing, opened, running, status_of
from hearsay.context import Context
from hearsay.library.checking import arun_job, text_job
from hearsay.model.errors import InputError
from hearsay.model.report import Report, inert_json
from hearsay.model.text import MAX_TEXT_BYTES, encoding_of
from hearsay.net.concurrency import streamed, wait_for

AT_ONCE = 16
LONGEST_LINE = 7 * MAX_TEXT_BYTES  # JSON may spell a character with six


class _About(msgspec.Struct):
    as_of: date | None = None
    project: str | None = None


@click.command()
@click.argument("file", default="-", metavar="[FILE|-]")
@running
@failing
def batch(file: str, **options: Any) -> int:
    """Check many texts: JSON Lines of id and text (and as_of, project) in, id and report out."""
    try:
        # Stdin gets a reader of its own: a thread that still waits on sys.stdin would stall the exit.
        stream = Path(file).open("rb") if file != "-" else open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    with opened(options, reads_dotenv=True) as context:
        return wait_for(_run(stream, context, options))


async def _run(stream: BinaryIO, context: Context, options: Options) -> int:
    running: asyncio.Queue[asyncio.Task[dict[str, Any]] | None] = asyncio.Queue(AT_ONCE)

    async def start_all() -> None:
        try:
            async for number, line in streamed(_lines(stream)):
                await running.put(asyncio.create_task(_answer(number, line, context)))
        finally:
            await running.put(None)

    reading, statuses, done = asyncio.create_task(start_all()), set(), 0
    shows_progress = sys.stderr.isatty() and not sys.stdout.isatty() and not options["quiet"]
    while task := await running.get():
        answer = await task
        line = msgspec.json.encode(answer | {"id": msgspec.Raw(json.dumps(answer["id"]).encode())})
        sys.stdout.buffer.write(inert_json(line.decode()).encode() + b"\n")
        sys.stdout.buffer.flush()
        if isinstance(report := answer.get("report"), Report):
            statuses.add(status_of(report, options))
        elif options["fail_on_incomplete"]:
            statuses.add(INCOMPLETE)
        done += 1
        if shows_progress:
            print(f"Checked {done} texts", end="\r", file=sys.stderr)
    await reading
    return min(statuses - {0}, default=0)


def _lines(stream: BinaryIO) -> Iterator[tuple[int, str]]:
    head = stream.peek(2000) if isinstance(stream, io.BufferedReader) else b""
    encoding = encoding_of(head)
    if not encoding:
        raise InputError("the input is not text: it looks like a binary file")
    with io.TextIOWrapper(stream, encoding, errors="replace") as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
            rest = line
            while len(rest) == LONGEST_LINE and not rest.endswith("\n"):
                rest = text.readline(LONGEST_LINE)
            if line.strip():
                yield number, line.lstrip("\ufeff")


async def _answer(number: int, line: str, context: Context) -> dict[str, Any]:
    entry: Any = None
    try:
        if len(line) >= LONGEST_LINE - 1:
            raise InputError("it is larger than 2 MB")
        entry = json.loads(line)  # unlike msgspec, it takes a lone surrogate
        if not isinstance(entry, dict) or not isinstance(entry.get("text"), str):
            raise InputError('it must be an object with "id" and a string under "text"')
        given = msgspec.convert(entry, _About)
        job = replace(text_job(entry["text"]), project_name=given.project or "")
        own = context.with_settings(as_of=given.as_of) if given.as_of else context
        return {"id": entry.get("id"), "report": await arun_job(job, own)}
    except (InputError, ValueError, msgspec.DecodeError, RecursionError) as error:
        return {"id": entry.get("id") if isinstance(entry, dict) else None, "error": f"line {number}: {error}"}

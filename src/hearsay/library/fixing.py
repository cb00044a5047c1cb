"""The fix loop: hand the writer its failed claims, then check the rewrite the same way."""

import inspect
import os
import re
import shlex
import subprocess
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from hearsay import pipeline
from hearsay.context import Context
from hearsay.job import Job
from hearsay.library import within
from hearsay.library.checking import text_job, usable
from hearsay.llm.chat import complete, fenced
from hearsay.model import NESTED
from hearsay.model.errors import HearsayError, InputError, SettingsError, SourceError
from hearsay.model.fixes import Fix
from hearsay.model.report import Report
from hearsay.model.text import decode_text, shorten
from hearsay.net.concurrency import in_thread, wait_for
from hearsay.project.documents import Document
from hearsay.project.files import location_of
from hearsay.render.feedback import to_feedback

Rewrite = Callable[[str], str | Awaitable[str]]
# A text's report, and how many of its claims could be decided.
Check = Callable[[str, Context], Awaitable[tuple[Report, int]]]

AGENT_SECONDS = 900


def fix(text: str, rewrite: Rewrite | None = None, *, rounds: int = 2, context: Context | None = None) -> Fix:
    """`rewrite` takes a prompt and returns the whole new text. Without it, HEARSAY_FIX_MODEL is the writer."""
    return wait_for(afix(text, rewrite, rounds=rounds, context=context))


async def afix(text: str, rewrite: Rewrite | None = None, *, rounds: int = 2, context: Context | None = None) -> Fix:
    return await within(context, lambda each: fix_loop(text, _check_text, rewrite, rounds, each))


def fix_file(text: str, name: str, rewrite: Rewrite | None, rounds: int, context: Context) -> Fix:
    """As `fix`, for a text that is checked as the file that it comes from."""

    async def check_as_file(current: str, own: Context) -> tuple[Report, int]:
        job = Job([Document(usable(current), name, location_of(Path(name), own.repo), "named")])
        return await pipeline.run(job, own), job.decided

    return wait_for(fix_loop(text, check_as_file, rewrite, rounds, context))


async def _check_text(text: str, context: Context) -> tuple[Report, int]:
    job = text_job(text)
    return await pipeline.run(job, context), job.decided


async def fix_loop(
    text: str, check: Check, rewrite: Rewrite | None, rounds: int, context: Context, task: str = ""
) -> Fix:
    """`task` is what the text was written in answer to."""
    if rounds < 1:
        raise InputError("rounds must be 1 or more")
    write = rewrite or _model_writer(context)
    before, checkable = await check(text, context)
    current, after, left, done, notes = text, before, checkable, 0, []
    while after.totals.contradicted and done < rounds:
        asked = f"It answers this question:\n{fenced('question', task)}\n\n" if task else ""
        prompt = (
            f"You wrote the text below. {asked}\n{fenced('text', current)}\n\n{to_feedback(after)}\n"
            "Reply with the whole corrected text and nothing else."
        )
        try:
            reply = await in_thread(partial(write, prompt))
            rewritten = usable(await reply if inspect.isawaitable(reply) else reply, "the rewrite")
        except HearsayError as error:
            notes.append(f"The writer failed in round {done + 1}: {error}")
            break
        current, done = re.sub(r"(?s)\A\s*<text>\n?(.*?)</text>\s*\Z", r"\1", rewritten), done + 1
        after, left = await check(current, context)
    if left < checkable:
        notes.append(f"The rewrite has fewer checkable claims ({left}, from {checkable}). Deleting is not fixing.")
    is_fixed = not after.totals.contradicted and left >= checkable
    return Fix(
        original=text,
        text=current,
        before=before,
        after=after,
        rounds=done,
        fixed=is_fixed,
        fewer_claims=left < checkable,
        notes=tuple(notes),
    )


def _model_writer(context: Context) -> Rewrite:
    if not (model := context.settings.fix_model):
        raise SettingsError(
            "fixing needs a writer: give --agent-cmd claude, codex, gemini or a command "
            "(rewrite= in the library), or set HEARSAY_FIX_MODEL"
        )
    return lambda prompt: complete(context.lookup(), model, [{"role": "user", "content": prompt}], None)


def command_writer(command: str) -> Callable[[str], str]:
    """Runs the command with no shell, the prompt on its stdin."""
    import shutil

    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"the agent's command cannot be read: {error}") from None
    if not words or not shutil.which(words[0]):
        raise InputError(f"the agent's command was not found: {words[0] if words else command!r}")

    def write(prompt: str) -> str:
        try:
            env = os.environ | {NESTED: "1"}
            done = subprocess.run(
                words, input=prompt.encode(), env=env, capture_output=True, timeout=AGENT_SECONDS, check=False
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise SourceError(f"{words[0]} did not finish ({type(error).__name__}).") from None
        if done.returncode:
            last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise SourceError(f"{words[0]} exited with status {done.returncode}. {shorten(last, 200)}".strip())
        return decode_text(done.stdout, "the agent's output")

    return write

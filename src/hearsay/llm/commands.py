"""A coding agent's own command line as a model that can only read its prompt and write text."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import signal
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from hearsay.llm import Message, Schema
from hearsay.model import NESTED
from hearsay.model.errors import SourceError
from hearsay.model.settings import DEFAULT_LLM_URL, Settings, preset_in
from hearsay.model.text import shorten
from hearsay.store.lookup import Lookup

AT_ONCE = 4
AT_SIGN = "\N{FULLWIDTH COMMERCIAL AT}"  # the programs read the file that follows a plain one
NO_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
GEMINI_SETTINGS = {"hooksConfig": {"enabled": False}, "skills": {"enabled": False}, "context": {"fileName": "none"}}
CODEX_FEATURES = (
    "hooks shell_tool unified_exec apps multi_agent plugins view_image image_generation goals sleep_tool".split()
)


class Call(NamedTuple):
    arguments: list[str]
    env: dict[str, str]
    field: str = ""  # of the JSON that it prints, if it does not print the reply alone


def _claude(files: Path) -> Call:
    arguments = ["-p", "--safe-mode", "--strict-mcp-config", "--no-session-persistence", "--disable-slash-commands"]
    arguments += ["--output-format", "json", "--system-prompt", "Do as the message says.", "--tools", ""]
    return Call(arguments, {"CLAUDE_CODE_DISABLE_FILE_MENTIONS": "1"}, "result")


def _codex(files: Path) -> Call:
    arguments = ["exec", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--sandbox", "read-only"]
    settings = [*(f"features.{name}=false" for name in CODEX_FEATURES), "web_search=disabled", "agents.enabled=false"]
    return Call([*arguments, *(word for each in settings for word in ("-c", each))], {})


def _gemini(files: Path) -> Call:
    (files / "policy.toml").write_text(NO_TOOLS)
    (files / "settings.json").write_text(json.dumps(GEMINI_SETTINGS))
    arguments = ["--skip-trust", "--output-format", "json", "--policy", str(files / "policy.toml")]
    arguments += ["--extensions", "none", "--allowed-mcp-server-names", "none", "-p", "Reply now."]
    return Call(arguments, {"GEMINI_CLI_SYSTEM_DEFAULTS_PATH": str(files / "settings.json")}, "response")


CALLS: dict[str, Callable[[Path], Call]] = {"claude": _claude, "codex": _codex, "gemini": _gemini}


def program_for(preset: str) -> str | None:
    """Never one that is found by way of the working directory, which may hold the code under review."""
    found = shutil.which(preset)
    return found if found and Path(found).is_absolute() else None


def runs(model: str, settings: Settings) -> bool:
    """An endpoint of the user's own may have a model of the same name."""
    preset = preset_in(model)
    return bool(preset and (settings.llm_base_url == DEFAULT_LLM_URL or program_for(preset)))


async def complete(lookup: Lookup, model: str, messages: Sequence[Message], schema: Schema | None) -> str:
    preset, _, own_model = model.partition(":")
    if NESTED in os.environ:
        raise SourceError(f"{preset} is not started by a Hearsay that another one started.", "not_configured")
    if not (program := program_for(preset)):
        raise SourceError(f"{preset} is not on the PATH.", "not_configured")
    if lookup.settings.offline:
        raise SourceError(f"Hearsay is offline, and the cache has no answer from {preset}.")
    lookup.budgets.spend("llm")
    prompt = "\n\n".join(("Your reply was:\n" if m["role"] == "assistant" else "") + m["content"] for m in messages)
    slots = lookup.shared.once(_slots).setdefault(asyncio.get_running_loop(), asyncio.Semaphore(AT_ONCE))
    async with slots:
        lookup.calls["llm"].requests += 1
        with tempfile.TemporaryDirectory() as files, tempfile.TemporaryDirectory() as empty:
            call = CALLS[preset](Path(files))
            command = [program, *call.arguments, *(["--model", own_model] if own_model else [])]
            printed = await _printed(
                command, call.env, empty, prompt.replace("@", AT_SIGN), lookup.settings.llm_timeout
            )
    return (_field_of(printed, call.field, preset) if call.field else printed).replace(AT_SIGN, "@")


def _slots(settings: Settings) -> dict[asyncio.AbstractEventLoop, asyncio.Semaphore]:
    return {}


async def _printed(command: list[str], env: dict[str, str], folder: str, prompt: str, seconds: float) -> str:
    name, pipe = Path(command[0]).stem, asyncio.subprocess.PIPE
    own = {key: value for key, value in os.environ.items() if not re.match("HEARSAY_|TAVILY_|QLOO_|GITHUB_TOKEN", key)}
    try:
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            cwd=folder,
            env=own | env | {NESTED: "1"},
            start_new_session=True,
        )
    except OSError as error:
        raise SourceError(f"{name} could not be started: {error.strerror}.") from None
    try:
        async with asyncio.timeout(seconds):
            out, errors = await process.communicate(prompt.encode(errors="replace"))
    except TimeoutError:
        raise SourceError(f"{name} did not answer within {seconds:g} seconds.") from None
    finally:
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
            await process.wait()
    if process.returncode:
        said = (out.strip() or errors.strip()).decode(errors="replace")
        message = re.search(r'"(?:result|message)": ?"([^"]*)', said)
        why = shorten(message[1] if message else said.rpartition("\n")[2], 200)
        raise SourceError(f"{name} exited with status {process.returncode}. {why}".strip())
    return out.decode(errors="replace")


def _field_of(printed: str, field: str, preset: str) -> str:
    try:
        answer = json.loads(printed)
        is_whole = not (
            answer.get("is_error") or answer.get("error") or answer.get("stop_reason") in ("max_tokens", "refusal")
        )
    except (ValueError, AttributeError):
        raise SourceError(f"{preset} did not print the JSON that was asked for.") from None
    if not is_whole or not isinstance(answer.get(field), str):
        raise SourceError(
            f"{preset} gave no whole reply. {shorten(str(answer.get('error') or answer.get(field) or ''), 200)}".strip()
        )
    return str(answer[field])

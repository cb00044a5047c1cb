"""What an agent is about to do or has done, and Hearsay's reply, in no agent's own terms.

It loads on every tool call, so it imports next to nothing.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

Json = dict[str, Any]
Replacements = Sequence[tuple[str, str]]  # old and new text. There are none where a whole file was written

# The tools of GitHub's and GitLab's MCP servers that put words before people.
PUBLISHING_TOOLS = "pull_request|merge_request|issue|comment|review|release|push_files|create_or_update_file"
WRITES = r"(?:^|[_-])(?:create|update|add|submit|merge|write|push|reply)(?:_|$)"
PUBLISHED_FIELDS = ("title", "body", "description", "message", "commit_title", "commit_message")
# A quick look, which only has to let through all that the grammar might find something in.
OF_INTEREST = (
    r"\b(?:gh|glab|npx|bunx|uvx|Install-Package)\b|\bgit\b[\s\S]*\b(?:commit|tag|merge|notes)\b|"
    r"\b(?:pip[\d.x]*|uv|poetry|pdm|rye|pipenv|p?npm|yarn|bun|cargo|go|gem|bundle|dotnet)\b.*"
    r"\b(?:install|add|i|get|dlx|(?<=pipx )run|(?<=tool )run)\b"
)
SECONDS = 60  # that an agent gives the hook


class Command(NamedTuple):
    """Before a shell command."""

    text: str


class Publishing(NamedTuple):
    """Before a tool that posts a text."""

    text: str


class Edited(NamedTuple):
    files: dict[str, Replacements]


class Answered(NamedTuple):
    """After an answer, where the end of the turn will not repeat it."""

    text: str


class Starting(NamedTuple):
    """Before a session, or a turn of it."""


class Ending(NamedTuple):
    text: str | None  # None for the last answer that was seen
    goes_on: bool  # a hook, whichever it was, has already continued this turn


Act = Command | Publishing | Edited | Answered | Starting | Ending


class Event(NamedTuple):
    act: Act | None
    session: str
    folder: str


class Reply(NamedTuple):
    to_agent: str = ""
    to_user: str = ""
    refuses: bool = False
    context: str = ""  # for the agent, where it can be told without being stopped


class Agent(NamedTuple):
    name: str
    signs: Sequence[str]  # files by which a repository shows that it is used
    hooks_file: str
    hooks: Callable[[str], Json]  # that file's content, for the command
    mcp_file: str
    event: Callable[[Json], Event]
    answer: Callable[[Json, Act | None, Reply], Sequence[Json]]  # a line each
    next_step: str = ""


def arguments_of(given: object) -> Json:
    """Some agents pass a tool's arguments as JSON in a string, and a patch as a bare one."""
    if isinstance(given, str):
        return dict(json.loads(given)) if given.lstrip().startswith("{") else {"input": given}
    return given if isinstance(given, dict) else {}


def before_tool(name: str, arguments: Json) -> Command | Publishing | None:
    if re.search(PUBLISHING_TOOLS, name) and re.search(WRITES, name):
        parts = [arguments, *(each for each in arguments.get("comments") or () if isinstance(each, dict))]
        texts = (part.get(field) for part in parts for field in PUBLISHED_FIELDS)
        return Publishing("\n\n".join(each for each in texts if isinstance(each, str)))
    command = arguments.get("command")
    is_shell = name.lower() in ("bash", "powershell", "shell", "run_shell_command")
    return Command(command) if is_shell and isinstance(command, str) and re.search(OF_INTEREST, command) else None


def after_tool(arguments: Json) -> Edited | None:
    patch = str(arguments.get("command") or arguments.get("input") or arguments.get("patch") or "")
    if "*** Begin Patch" in patch:
        return Edited(dict(_patched(patch)))
    path = arguments.get("file_path") or arguments.get("path") or arguments.get("notebook_path")
    edits = (
        (each.get("old_string", each.get("old_str")), each.get("new_string", each.get("new_str")))
        for each in arguments.get("edits") or [arguments]
    )
    return Edited({path: [(old, new) for old, new in edits if old and new]}) if path else None


def _patched(patch: str) -> Iterator[tuple[str, Replacements]]:
    form = r"(?m)^\*\*\* (Add|Update) File: (.+)\n(?:\*\*\* Move to: (.+)\n)?((?:(?!\*\*\* ).*\n)*)"
    for kind, path, moved, body in re.findall(form, patch):
        hunks = [each.splitlines() for each in re.split(r"(?m)^@@.*\n", body) if each and kind == "Update"]
        sides = [["\n".join(line[1:] for line in hunk if line[:1] != other) for other in "+-"] for hunk in hunks]
        yield (moved or path).strip(), [(old, new) for old, new in sides]


def end_of(transcript: object) -> bytes:
    if not isinstance(transcript, str) or not transcript:
        return b""
    with open(transcript, "rb") as file:  # noqa: PTH123 - pathlib is slow to load
        file.seek(max(0, file.seek(0, 2) - 2**21))
        return file.read()


def last_answer(transcript: object) -> str:
    """From a transcript in JSON lines, as Claude Code, Codex and Copilot write them."""
    lines = reversed(end_of(transcript).splitlines())
    entries = (json.loads(line) for line in lines if line[:1] + line[-1:] == b"{}" and b"assistant" in line)
    return next(filter(None, map(_answer_in, entries)), "")


def _answer_in(entry: Json) -> str:
    message = entry.get("message") or entry.get("data") or entry.get("payload") or {}
    if entry.get("type") not in ("assistant", "assistant.message") and message.get("role") != "assistant":
        return ""
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n\n".join(filter(None, (part.get("text") for part in content)))

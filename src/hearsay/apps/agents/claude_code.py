"""Claude Code's hooks: check what the agent is about to say, and send it back once."""

import contextlib
import hashlib
import re
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hearsay.config.environment import cache_folder
from hearsay.context import Context
from hearsay.library.checking import check
from hearsay.model.text import MAX_TEXT_BYTES, decode_text
from hearsay.render.feedback import to_feedback

PUBLISHES = re.compile(r"\bgh\s+pr\s+(?:create|edit)\b|\bgit\s+(?:-\S+\s+(?:[^-\s]\S*\s+)?){0,4}commit\b")
HEREDOC = re.compile(r"""(\$\(\s*cat\s+)?<<-?\s*['"]?(\w+)['"]?([^\n]*)\n(.*?)\n\s*\2\b(?(1)\s*\))""", re.DOTALL)
TEXT_FLAG = re.compile(r"(?:--(?:message|body|title)(?:=|$)|-[aqsnv]*m|-[bt])(.*)", re.DOTALL)
FILE_FLAG = re.compile(r"(?:--(?:body-)?file(?:=|$)|-F)(.*)")


def text_in(payload: dict[str, Any]) -> str:
    if payload.get("hook_event_name") in ("Stop", "SubagentStop"):
        return "" if payload.get("stop_hook_active") else payload.get("last_assistant_message") or ""
    if payload.get("hook_event_name") == "PreToolUse" and payload.get("tool_name") == "Bash":
        return "\n\n".join(_published_by(payload["tool_input"]["command"], Path(payload.get("cwd") or ".")))
    return ""


def answer_to(payload: dict[str, Any], text: str, context: Context) -> dict[str, Any] | None:
    report = check(text, context=context)
    feedback = to_feedback(report) if report.totals.contradicted else ""
    passed = {"systemMessage": to_feedback(report).strip()} if report.incomplete and not feedback else None
    if payload["hook_event_name"] != "PreToolUse":
        return {"decision": "block", "reason": feedback} if feedback else passed
    # This event does not say whether the agent has just been sent back, so a mark is left for its next try.
    session = hashlib.sha256(str(payload.get("session_id")).encode()).hexdigest()[:16]
    mark = (cache_folder(context.settings) or Path(tempfile.gettempdir())) / f"hearsay-sent-back-{session}"
    with contextlib.suppress(FileNotFoundError):
        mark.unlink()
        return None
    if not feedback:
        return passed
    mark.parent.mkdir(parents=True, exist_ok=True)
    mark.touch(exist_ok=False)
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": feedback}
    return {"hookSpecificOutput": decision}


def _published_by(command: str, folder: Path) -> Iterator[str]:
    """The titles, bodies and messages in a shell command. Nothing is run or expanded."""
    if not PUBLISHES.search(command):
        return
    documents: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        documents.append(found[4])
        return f"\0{len(documents) - 1}\0" if found[1] else f" {found[3]}\n"

    lexer = shlex.shlex(HEREDOC.sub(set_aside, command).replace("\\\n", " "), posix=True, punctuation_chars=";&|\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    words, own = list(lexer), ""
    for word, following in zip(words, [*words[1:], ""], strict=True):
        own = "" if not word.strip(";&|\n") else f"{own} {word if ' ' not in word else '_'}"
        if not PUBLISHES.search(own):
            continue
        if text := TEXT_FLAG.fullmatch(word):
            yield re.sub(r"\0(\d+)\0", lambda found: documents[int(found[1])], text[1] or following).replace("\\`", "`")
        elif (file := FILE_FLAG.fullmatch(word)) and documents:
            yield documents[-1]  # given on stdin, or written by this very command
        elif file and (path := folder / (file[1] or following)).is_file() and path.stat().st_size < MAX_TEXT_BYTES:
            yield decode_text(path.read_bytes(), path.name)

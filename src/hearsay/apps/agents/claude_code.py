"""Claude Code's hooks. Cursor and Copilot run them too."""

import re

from hearsay.apps.agents import events
from hearsay.apps.agents.events import Act, Agent, Edited, Ending, Event, Json, Reply

FIRST_WITH_CONTEXT = (2, 1, 163)
MISSING = """{"systemMessage": "Hearsay is not on the PATH, so its hooks check nothing."}"""


def hooks_in_this_shape(command: str, matchers: dict[str, str], timeout: int = events.SECONDS) -> Json:
    def entry(matcher: str, line: str) -> list[Json]:
        hooks = {"hooks": [{"type": "command", "command": line, "timeout": timeout}]}
        return [{"matcher": matcher} | hooks if matcher else hooks]

    # Both sh and PowerShell read "; exit 0". Some agents refuse a tool call on any other status.
    own = {name: entry(matcher, f"{command}; exit 0") for name, matcher in matchers.items()}
    return {"hooks": own | {"SessionStart": entry("", f"{command} || echo '{MISSING}'")}}


def _hooks(command: str) -> Json:
    before = f"Bash|PowerShell|mcp__.*({events.PUBLISHING_TOOLS}).*"
    return hooks_in_this_shape(
        command,
        {"PreToolUse": before, "PostToolUse": "Write|Edit|MultiEdit|NotebookEdit", "UserPromptSubmit": "", "Stop": ""},
    )


def event(payload: Json) -> Event:
    act: Act | None = None
    arguments = events.arguments_of(payload.get("tool_input"))
    match payload.get("hook_event_name"):
        case "PreToolUse":
            act = events.before_tool(payload["tool_name"], arguments)
        case "PostToolUse":
            act = events.after_tool(arguments)
        case "UserPromptSubmit" | "SessionStart" if payload.get("source") != "compact":
            act = events.Starting()
        case "Stop" | "SubagentStop":
            text = payload.get("last_assistant_message") or events.last_answer(payload.get("transcript_path"))
            act = Ending(text, bool(payload.get("stop_hook_active")))
    return Event(act, f"{payload.get('session_id')} {payload.get('agent_id')}", payload.get("cwd") or ".")


def answer(payload: Json, act: Act | None, reply: Reply, *, blocks: bool = False) -> list[Json]:
    own: Json = {"systemMessage": reply.to_user} if reply.to_user else {}
    # A block is shown as an error, so it is only for those that know nothing else.
    only_blocks = isinstance(act, Ending) and (blocks or not _takes_context_at_the_end(payload))
    if reply.to_agent and only_blocks:
        own |= {"decision": "block", "reason": reply.to_agent}
    elif reply.to_agent or (reply.context and not only_blocks):
        said = {"additionalContext": reply.to_agent or reply.context}
        if reply.refuses and not isinstance(act, Ending | Edited):
            said = {"permissionDecision": "deny", "permissionDecisionReason": reply.to_agent}
        own["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"]} | said
    return [own] if own else []


def _takes_context_at_the_end(payload: Json) -> bool:
    """The others who run these hooks do not, nor does an old Claude Code, whose transcript gives its version."""
    if "timestamp" in payload or "cursor_version" in payload:
        return False
    try:
        versions = re.findall(rb'"version": ?"(\d+)\.(\d+)\.(\d+)"', events.end_of(payload.get("transcript_path")))
    except OSError:
        return True
    return not versions or tuple(map(int, versions[-1])) >= FIRST_WITH_CONTEXT


AGENT = Agent("claude-code", (".claude", "CLAUDE.md"), ".claude/settings.json", _hooks, ".mcp.json", event, answer)

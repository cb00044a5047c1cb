"""The hooks of Copilot's CLI and cloud agent."""

import re
import time

from hearsay.apps.agents import events
from hearsay.apps.agents.events import Act, Agent, Edited, Ending, Event, Json, Reply


def _hooks(command: str) -> Json:
    entry = {"type": "command", "command": f"{command}; exit 0", "timeoutSec": events.SECONDS}
    own = {
        "preToolUse": [entry | {"matcher": f"bash|powershell|.*({events.PUBLISHING_TOOLS}).*"}],
        "postToolUse": [entry | {"matcher": "create|edit|str_replace_editor|apply_patch"}],
        "agentStop": [entry],
    }
    return {"version": 1, "hooks": own}


def _event(payload: Json) -> Event:
    """A payload does not name its event."""
    act: Act | None = None
    arguments = events.arguments_of(payload.get("toolArgs"))
    if "toolResult" in payload:
        act = events.after_tool(arguments) if arguments.get("command") != "view" else None
    elif "toolName" in payload:
        act = events.before_tool(payload["toolName"], arguments)
    elif "transcriptPath" in payload:
        _wait_until_written(payload["transcriptPath"])
        act = Ending(events.last_answer(payload["transcriptPath"]), bool(payload.get("stop_hook_active")))
    return Event(act, str(payload.get("sessionId")), payload.get("cwd") or ".")


def _wait_until_written(transcript: str) -> None:
    """The hook can start before the answer has reached the file. A turn that ends the work has no tool call."""
    for _ in range(30):
        with open(transcript, "rb") as file:  # noqa: PTH123 - pathlib is slow to load
            file.seek(max(0, file.seek(0, 2) - 2**18))
            last_turn = re.split(rb'"type": ?"(?:assistant\.turn_start|user\.message)"', file.read())[-1]
        if b'"assistant.turn_end"' in last_turn and b'"tool.execution_start"' not in last_turn:
            return
        time.sleep(0.05)


def _answer(payload: Json, act: Act | None, reply: Reply) -> list[Json]:
    own: Json = {"additionalContext": reply.to_agent}
    if isinstance(act, Ending):
        own = {"decision": "block", "reason": reply.to_agent}
    elif reply.refuses and not isinstance(act, Edited):
        own = {"permissionDecision": "deny", "permissionDecisionReason": reply.to_agent}
    shown = [{"type": "progress", "message": reply.to_user}] if reply.to_user else []
    return [*shown, own] if reply.to_agent else shown


SIGNS = (".github/copilot-instructions.md", ".github/hooks", ".github/copilot", ".github/instructions")
AGENT = Agent("copilot", SIGNS, ".github/hooks/hearsay.json", _hooks, ".github/mcp.json", _event, _answer)

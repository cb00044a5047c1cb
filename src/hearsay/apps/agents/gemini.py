"""Gemini CLI's hooks."""

import os

from hearsay.apps.agents import claude_code, events
from hearsay.apps.agents.events import Act, Agent, Edited, Ending, Event, Json, Reply


def _hooks(command: str) -> Json:
    before = f"run_shell_command|mcp_.*({events.PUBLISHING_TOOLS}).*"
    matchers = {"BeforeTool": before, "AfterTool": "write_file|replace", "AfterAgent": ""}
    return claude_code.hooks_in_this_shape(command, matchers, timeout=events.SECONDS * 1000)


def _event(payload: Json) -> Event:
    act: Act | None = None
    arguments = events.arguments_of(payload.get("tool_input"))
    match payload.get("hook_event_name"):
        case "BeforeTool":
            act = events.before_tool(payload["tool_name"], arguments)
        case "AfterTool":
            act = events.after_tool(arguments)
        case "AfterAgent":
            act = Ending(payload.get("prompt_response") or "", bool(payload.get("stop_hook_active")))
    folder = os.path.join(payload.get("cwd") or ".", arguments.get("dir_path") or "")  # noqa: PTH118 - it loads faster
    return Event(act, str(payload.get("session_id")), folder)


def _answer(payload: Json, act: Act | None, reply: Reply) -> list[Json]:
    own: Json = {"systemMessage": reply.to_user} if reply.to_user else {}
    if reply.to_agent and isinstance(act, Edited):  # a denial would hide the tool's result
        own["hookSpecificOutput"] = {"hookEventName": "AfterTool", "additionalContext": reply.to_agent}
    elif reply.refuses:
        own |= {"decision": "deny", "reason": reply.to_agent}
    return [own] if own else []


SETTINGS = ".gemini/settings.json"
AGENT = Agent("gemini", (".gemini", "GEMINI.md"), SETTINGS, _hooks, SETTINGS, _event, _answer)

"""Cursor's hooks."""

from hearsay.apps.agents import events
from hearsay.apps.agents.events import Act, Agent, Answered, Edited, Ending, Event, Json, Reply

GATES = ("beforeShellExecution", "beforeMCPExecution")


def _hooks(command: str) -> Json:
    entry = {"command": f"{command}; exit 0", "timeout": events.SECONDS}
    # A gate that ends well with no answer may block the tool. One that is not on the PATH fails, which blocks nothing.
    own = {name: [entry | {"command": command}] for name in GATES} | {"afterAgentResponse": [entry]}
    # Cursor counts follow-ups over the whole conversation. Hearsay's own memory ends a loop.
    more = {"postToolUse": [entry | {"matcher": "Write"}], "stop": [entry | {"loop_limit": None}]}
    return {"version": 1, "hooks": own | more}


def _event(payload: Json) -> Event:
    act: Act | None = None
    match payload.get("hook_event_name"):
        case "beforeShellExecution":
            act = events.before_tool("shell", payload)
        case "beforeMCPExecution":
            act = events.before_tool(payload["tool_name"], events.arguments_of(payload.get("tool_input")))
        case "postToolUse":
            act = events.after_tool(events.arguments_of(payload.get("tool_input")))
        case "afterAgentResponse":
            act = Answered(payload.get("text") or "")
        case "stop" if payload.get("status", "completed") == "completed":
            act = Ending(None, bool(payload.get("loop_count")))
    folder = payload.get("cwd") or next(iter(payload.get("workspace_roots") or ()), ".")
    return Event(act, str(payload.get("conversation_id")), folder)


def _answer(payload: Json, act: Act | None, reply: Reply) -> list[Json]:
    """A gate must say "allow" or "deny". Cursor applies the user's own rules after it."""
    own = {"user_message": reply.to_user}
    if isinstance(act, Ending):
        own["followup_message"] = reply.to_agent
    elif isinstance(act, Edited):  # only the agent can be told here
        own["additional_context"] = reply.to_agent or reply.to_user
    else:
        passing = "allow" if payload.get("hook_event_name") in GATES else ""
        own |= {"agent_message": reply.to_agent, "permission": "deny" if reply.refuses else passing}
    return [{name: value for name, value in own.items() if value}]


AGENT = Agent("cursor", (".cursor", ".cursorrules"), ".cursor/hooks.json", _hooks, ".cursor/mcp.json", _event, _answer)

"""`init` writes each set-up, and its commands are run as they were installed, on the documented payloads."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

FALSE, TRUE = "tidewrack 2.0.0 fixes CVE-2023-1001.", "tidewrack 2.0.2 fixes CVE-2023-1001."
PATCH = f"*** Begin Patch\n*** Add File: notes.md\n+{FALSE}\n*** End Patch\n"
POST = {"owner": "o", "repo": "r", "title": "Bump", "body": FALSE}
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"


def like_claude(before, after, end, shell, edit, mcp, final="last_assistant_message"):
    def payload(event, **fields):
        return event, {"session_id": "s", "cwd": str(Path.cwd()), "hook_event_name": event} | fields

    return {
        "shell": lambda command: [payload(before, tool_name=shell, tool_input={"command": command})],
        "mcp": lambda: [payload(before, tool_name=mcp, tool_input=POST)],
        "edit": lambda: [payload(after, tool_name=edit[0], tool_input=edit[1], tool_response={})],
        "end": lambda text, again: [payload(end, stop_hook_active=again, **{final: text})],
    }


def cursor(event, **fields):
    return event, {"conversation_id": "s", "workspace_roots": [str(Path.cwd())], "hook_event_name": event} | fields


def copilot(event, **fields):
    return event, {"sessionId": "s", "timestamp": 1, "cwd": str(Path.cwd())} | fields


def copilots_end(text, again):
    entries = [{"type": "assistant.message", "data": {"content": text}}, {"type": "assistant.turn_end", "data": {}}]
    Path("events.jsonl").write_text("".join(json.dumps(each) + "\n" for each in entries))
    return [copilot("agentStop", transcriptPath="events.jsonl", stopReason="end_turn", stop_hook_active=again)]


WRITTEN = {"file_path": "notes.md", "content": FALSE}
EVENTS = ("PreToolUse", "PostToolUse", "Stop", "Bash")
PAYLOADS = {
    "claude-code": like_claude(*EVENTS, ("Write", WRITTEN), "mcp__github__create_pull_request"),
    "codex": like_claude(*EVENTS, ("apply_patch", {"command": PATCH}), "mcp__github__add_issue_comment"),
    "gemini": like_claude(
        *("BeforeTool", "AfterTool", "AfterAgent", "run_shell_command"),
        ("write_file", WRITTEN),
        "mcp_github_issue_write",
        "prompt_response",
    ),
    "cursor": {
        "shell": lambda command: [cursor("beforeShellExecution", command=command, cwd="")],
        "mcp": lambda: [cursor("beforeMCPExecution", tool_name="create_pull_request", tool_input=json.dumps(POST))],
        "edit": lambda: [cursor("postToolUse", tool_name="Write", tool_input=WRITTEN)],
        "end": lambda text, again: [
            cursor("afterAgentResponse", text=text),
            cursor("stop", status="completed", loop_count=int(again)),
        ],
    },
    "copilot": {
        "shell": lambda command: [copilot("preToolUse", toolName="bash", toolArgs=json.dumps({"command": command}))],
        "mcp": lambda: [copilot("preToolUse", toolName="github-mcp-server-create_pull_request", toolArgs=POST)],
        "edit": lambda: [
            copilot("postToolUse", toolName="create", toolArgs={"path": "notes.md", "file_text": FALSE}, toolResult={})
        ],
        "end": copilots_end,
    },
}
GATES = ("beforeShellExecution", "beforeMCPExecution")
DENIED = "hookSpecificOutput.permissionDecision hookSpecificOutput.permissionDecisionReason"
CONTEXT = "hookSpecificOutput.additionalContext"
# The file, and the fields for a refusal, for feedback on an edit and for feedback at the end.
PROTOCOLS = {
    "claude-code": (".claude/settings.json", DENIED, CONTEXT, CONTEXT),
    "codex": (".codex/hooks.json", DENIED, CONTEXT, "reason"),
    "gemini": (".gemini/settings.json", "decision reason", CONTEXT, "reason"),
    "cursor": (".cursor/hooks.json", "permission agent_message", "additional_context", "followup_message"),
    "copilot": (
        ".github/hooks/hearsay.json",
        "permissionDecision permissionDecisionReason",
        "additionalContext",
        "reason",
    ),
}


class Agent:
    def __init__(self, name):
        self.payloads, (self.file, self.refusal, self.on_edit, self.on_end) = PAYLOADS[name], PROTOCOLS[name]

    def fire(self, act, *given, fields="", **env):
        for event, payload in self.payloads[act](*given):
            (entry,) = json.loads(Path(self.file).read_text())["hooks"][event]
            assert re.fullmatch(entry.get("matcher", ".*"), payload.get("tool_name") or payload.get("toolName") or "")
            command, env = entry.get("hooks", [entry])[0]["command"], os.environ | {"PATH": PATH} | env
            done = subprocess.run(
                ["/bin/sh", "-c", command], input=json.dumps(payload), env=env, text=True, capture_output=True
            )
            assert done.returncode == 0 or (event in GATES and done.returncode != 2)  # only 2 blocks there
        if not fields:
            return done.stdout.strip().removeprefix("{}").removeprefix('{"permission": "allow"}')
        answer = json.loads(done.stdout.splitlines()[-1] if done.stdout else "{}")
        return " ".join(
            (answer | {f"hookSpecificOutput.{k}": v for k, v in answer.get("hookSpecificOutput", {}).items()}).get(
                each, ""
            )
            for each in fields.split()
        )


@pytest.fixture(params=PAYLOADS)
def agent(request, cli):
    cli("init", request.param)
    return Agent(request.param)


def test_before_a_tool(agent):
    refusal = agent.fire("shell", "pip install tidewrack==9.9.9", fields=agent.refusal)
    assert refusal.startswith("deny ") and "2.1.0" in refusal
    assert agent.fire("shell", "pip install tidewrack==2.1.0 && ls") == ""
    assert re.match(r"(?s)deny .*The fix is in 2\.0\.2", agent.fire("mcp", fields=agent.refusal))


def test_after_an_edit(agent):
    Path("notes.md").write_text(FALSE)
    assert "notes.md:1" in agent.fire("edit", fields=agent.on_edit)
    assert agent.fire("edit") == ""


def test_at_the_end(agent):
    # Another hook has continued the turn.
    assert "The fix is in 2.0.2." in agent.fire("end", FALSE, True, fields=agent.on_end)
    assert agent.fire("end", FALSE, True, fields=agent.on_end) == ""
    assert agent.fire("end", TRUE, False) == ""


def test_a_failure_reaches_the_user_and_stops_nothing(agent):
    for env, words in (
        ({"HEARSAY_TIMEOUT": "x"}, "nothing was checked"),
        ({"HEARSAY_PYPI_URL": "http://127.0.0.1:9"}, "Incomplete"),
    ):
        answer = agent.fire("shell", "pip install tidewrack==9.9.9", **env)
        assert words in answer and "deny" not in answer
    assert agent.fire("shell", "pip install tidewrack==9.9.9", PATH="/nowhere") == ""


def test_cursors_gates_are_always_answered(cli):
    cli("init", "cursor")
    assert Agent("cursor").fire("shell", "ls", fields="permission") == "allow"


@pytest.mark.parametrize(("version", "field"), [("2.1.162", "reason"), ("2.1.163", "hookSpecificOutput")])
def test_an_old_claude_code_is_stopped_in_the_way_that_it_knows(cli, version, field):
    Path("log.jsonl").write_text(json.dumps({"type": "user", "version": version}))
    stop = {"hook_event_name": "Stop", "last_assistant_message": FALSE, "transcript_path": "log.jsonl"}
    assert field in json.loads(cli("hook", "claude-code", stdin=json.dumps(stop)).stdout)


def test_geminis_folder_may_be_absolute(cli, write, tmp_path):
    write({"sub/body.md": FALSE})
    given = {"command": "git commit -F body.md", "dir_path": str(tmp_path / "sub")}
    event = {
        "hook_event_name": "BeforeTool",
        "tool_name": "run_shell_command",
        "tool_input": given,
        "cwd": "/elsewhere",
    }
    assert json.loads(cli("hook", "gemini", stdin=json.dumps(event)).stdout)["decision"] == "deny"

"""The changes to a repository's files that wire Hearsay into an agent, and their undoing. All else in them is kept."""

import json
import re
import tomllib
from collections.abc import Callable
from functools import partial
from typing import Any

from hearsay.apps.agents.events import Agent, Json

Change = Callable[[str], str]  # of a file's text. An empty result means no file

SERVER = {"command": "hearsay", "args": ["mcp"]}
SERVER_IN_TOML = '[mcp_servers.hearsay]\ncommand = "hearsay"\nargs = ["mcp"]\n'
INSTRUCTION = (
    "Before you use an unfamiliar API, add or upgrade a dependency, or state a fact about a package or a CVE, check it "
    "with Hearsay's MCP tools or `hearsay check --diff`. <!-- hearsay -->\n"
)


def changes_for(agent: Agent, *, remove: bool) -> list[tuple[str, Change]]:
    hooks = agent.hooks(f"hearsay hook {agent.name}")
    server = _server_in_toml if agent.mcp_file.endswith(".toml") else _server_in_json
    return [(agent.hooks_file, partial(_hooks, hooks, remove=remove)), (agent.mcp_file, partial(server, remove=remove))]


def instruction(old: str, *, remove: bool) -> str:
    return _with_block(old, INSTRUCTION, r"(?m)^.*<!-- hearsay -->\n?", remove=remove)


def _hooks(wanted: Json, old: str, *, remove: bool) -> str:
    settings = json.loads(old.strip() or "{}")
    hooks = settings.setdefault("hooks", {})
    for event in dict.fromkeys([*hooks, *wanted["hooks"]]):
        own, given = ([] if remove else wanted["hooks"].get(event, [])), hooks.get(event, [])
        is_users_own = event not in wanted["hooks"] or any(map(_is_adjusted, _commands(given)))
        if remove or not is_users_own:
            kept = [rest for each in given if (rest := _without_ours(each))]
            hooks[event] = given if own and all(each in given for each in own) else [*kept, *own]
            if not hooks[event] and (given or event in wanted["hooks"]):
                del hooks[event]
    if not hooks:
        del settings["hooks"]
    is_empty = remove and settings.keys() <= {"version"}
    return "" if is_empty else _dumped(old, settings if remove else settings | wanted | settings)


def _commands(entries: list[Json]) -> list[str]:
    return [str(hook.get("command")) for entry in entries for hook in entry.get("hooks", [entry])]


def _is_adjusted(command: str) -> bool:
    """As with a path before it or a flag after it."""
    return "hearsay hook " in command and not re.fullmatch(r"hearsay hook [\w-]+(?:; exit 0| \|\| .*)?", command)


def _without_ours(entry: Json) -> Json | None:
    if "hooks" not in entry:
        return None if "hearsay hook " in str(entry.get("command")) else entry
    others = [hook for hook in entry["hooks"] if _without_ours(hook)]
    return entry | {"hooks": others} if others or not entry["hooks"] else None


def _server_in_json(old: str, *, remove: bool) -> str:
    settings = json.loads(old.strip() or "{}")
    servers = settings.setdefault("mcpServers", {})
    if remove:
        servers.pop("hearsay", None)
    else:
        servers.setdefault("hearsay", SERVER)
    if not servers:
        del settings["mcpServers"]
    return _dumped(old, settings) if settings else ""


def _server_in_toml(old: str, *, remove: bool) -> str:
    if not remove and "hearsay" in tomllib.loads(old).get("mcp_servers", {}):
        return old
    new = _with_block(old, SERVER_IN_TOML, r"(?m)^\[mcp_servers\.hearsay\b.*\n(?:\w.*\n?)*", remove=remove)
    tomllib.loads(new)
    return new


def _with_block(old: str, block: str, form: str, *, remove: bool) -> str:
    if remove:
        return re.sub(rf"(?m)(?:^\n)?{form.removeprefix('(?m)')}", "", old)
    return old if re.search(form, old) else f"{old.rstrip()}\n\n{block}".lstrip("\n")


def _dumped(old: str, settings: dict[str, Any]) -> str:
    if old.strip() and json.loads(old) == settings:
        return old
    indent = re.search(r"\n([ \t]+)\S", old)
    return json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"

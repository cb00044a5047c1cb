"""The changes to a repository's files that wire Hearsay into an agent, and their undoing. All else in them is kept."""

import re
import tomllib
from collections.abc import Callable
from functools import partial

from hearsay.apps.agents.events import Agent, Json
from hearsay.apps.agents.json_edits import loaded, with_value

Change = Callable[[str], str]  # of a file's text. An empty result means no file

SERVER = {"command": "hearsay", "args": ["mcp"]}
SERVER_IN_TOML = '[mcp_servers.hearsay]\ncommand = "hearsay"\nargs = ["mcp"]\n'
INSTRUCTION = (
    "Before you use an unfamiliar API, ask `hearsay show NAME`; before you upgrade, `hearsay changes NAME OLD NEW`. "
    "Check a new dependency, or a fact about a package or a CVE, with Hearsay's MCP tools or `hearsay check --diff`. "
    "<!-- hearsay -->\n"
)


def changes_for(agent: Agent, *, remove: bool) -> list[tuple[str, Change]]:
    hooks = agent.hooks(f"hearsay hook {agent.name}")
    server = _server_in_toml if agent.mcp_file.endswith(".toml") else _server_in_json
    return [(agent.hooks_file, partial(_hooks, hooks, remove=remove)), (agent.mcp_file, partial(server, remove=remove))]


def instruction(old: str, *, remove: bool) -> str:
    return _with_block(old, INSTRUCTION, r"Before you use an unfamiliar API.*<!-- hearsay -->", remove=remove)


def _hooks(wanted: Json, old: str, *, remove: bool) -> str:
    settings = loaded(old)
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
    if remove:
        is_only_ours = settings == {key: value for key, value in wanted.items() if key != "hooks"}
        return with_value(old, {} if is_only_ours else settings) if "hearsay hook" in old else old
    return with_value(old, settings | wanted | settings)


def _commands(entries: list[Json]) -> list[str]:
    return [str(hook.get("command")) for entry in entries for hook in entry.get("hooks", [entry])]


def _is_adjusted(command: str) -> bool:
    """As with a path before it or a flag after it."""
    return "hearsay hook " in command and not re.fullmatch(
        r"hearsay hook [\w-]+(?:; exit 0| \|\| echo '[^']*')?", command
    )


def _without_ours(entry: Json) -> Json | None:
    if "hooks" not in entry:
        command = str(entry.get("command"))
        return None if "hearsay hook " in command and not _is_adjusted(command) else entry
    others = [hook for hook in entry["hooks"] if _without_ours(hook)]
    return entry | {"hooks": others} if others or not entry["hooks"] else None


def _server_in_json(old: str, *, remove: bool) -> str:
    settings = loaded(old)
    servers = settings.setdefault("mcpServers", {})
    if remove and servers.get("hearsay") != SERVER:
        return old
    if remove:
        del servers["hearsay"]
    else:
        servers.setdefault("hearsay", SERVER)
    if not servers:
        del settings["mcpServers"]
    return with_value(old, settings)


def _server_in_toml(old: str, *, remove: bool) -> str:
    if tomllib.loads(old).get("mcp_servers", {}).get("hearsay") != (SERVER if remove else None):
        return old
    new = _with_block(old, SERVER_IN_TOML, re.escape(SERVER_IN_TOML.strip()), remove=remove)
    tomllib.loads(new)
    return new


def _with_block(old: str, block: str, form: str, *, remove: bool) -> str:
    """The block ends as the file did, with a line end or without, so that taking it out restores the file."""
    if remove:
        return re.sub(rf"(?m)\n\n{form}\Z|(?:^\n|(?<=\n)\n|^){form}\n?", "", old)
    if re.search(form, old):
        return old
    return block if not old else f"{old}\n{block}" if old.endswith("\n") else f"{old}\n\n{block.rstrip()}"

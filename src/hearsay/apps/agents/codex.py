"""Codex's hooks, which have Claude Code's shape."""

from functools import partial

from hearsay.apps.agents import claude_code
from hearsay.apps.agents.events import PUBLISHING_TOOLS, Agent

MATCHERS = {"PreToolUse": f"Bash|mcp__.*({PUBLISHING_TOOLS}).*", "PostToolUse": "Edit|Write|apply_patch", "Stop": ""}

AGENT = Agent(
    "codex",
    (".codex",),
    ".codex/hooks.json",
    partial(claude_code.hooks_in_this_shape, matchers=MATCHERS),
    ".codex/config.toml",
    claude_code.event,
    partial(claude_code.answer, blocks=True),
    "In Codex, trust this project, then the new hooks in /hooks.",
)

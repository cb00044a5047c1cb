"""The coding agents' hooks: one small file for each agent's protocol, over shared events."""

from hearsay.apps.agents import claude_code, codex, copilot, cursor, gemini

AGENTS = {each.AGENT.name: each.AGENT for each in (claude_code, codex, cursor, gemini, copilot)}

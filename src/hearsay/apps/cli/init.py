"""hearsay init."""

import difflib
import json
import re
import textwrap
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import click

from hearsay.apps.cli.inputs import read_text, write
from hearsay.model.errors import InputError
from hearsay.project.git import git_root

HOOK = "hearsay hook claude-code"
ACTION = "OWNER/hearsay@COMMIT"
PRE_COMMIT = """\
- repo: local
  hooks:
    - id: hearsay-message
      name: hearsay (commit message)
      entry: hearsay hook commit-msg
      language: system
      stages: [commit-msg]
    - id: hearsay-diff
      name: hearsay (staged diff)
      entry: hearsay check --diff staged --feedback --fail-on-contradicted
      language: system
      pass_filenames: false
      stages: [pre-commit]
"""


@click.command()
@click.argument("target", type=click.Choice(["claude-code", "github", "pre-commit"]))
@click.option("--action", default=ACTION, metavar="OWNER/REPO@REF", help="For github: where your copy of Hearsay is.")
@click.option("--dry-run", is_flag=True, help="Show the change without writing it.")
def init(target: str, action: str, dry_run: bool) -> None:
    """Show and write the set-up for an agent, GitHub or pre-commit. What is there is kept."""
    if not re.fullmatch(r"[\w./-]+(?:@[\w./-]+)?", action):
        raise InputError("--action must have the form OWNER/REPO@REF")
    workflow = (files("hearsay") / "data" / "workflow.yml").read_text("utf-8").replace(ACTION, action)
    setups: dict[str, tuple[str, Callable[[str], str], str]] = {
        "claude-code": (
            ".claude/settings.json",
            _with_claude_hooks,
            "For the tools too: claude mcp add hearsay -- hearsay mcp",
        ),
        "github": (
            ".github/workflows/hearsay.yml",
            lambda old: old or workflow,
            f"Replace {ACTION} with your copy of Hearsay." if action == ACTION else "",
        ),
        "pre-commit": (
            ".pre-commit-config.yaml",
            _with_pre_commit_hooks,
            "Now run: pre-commit install -t pre-commit -t commit-msg",
        ),
    }
    name, change, next_step = setups[target]
    path = (git_root(Path()) or Path()) / name
    old = read_text(str(path)) if path.exists() else ""
    try:
        new = change(old)
    except (ValueError, TypeError, AttributeError, LookupError) as error:
        raise InputError(f"{name} was left as it is, since it cannot be extended safely: {error}") from None
    if new == old:
        print(f"{name} is already set up.")
        return
    print("\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), name, name, lineterm="")))
    if not dry_run:
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path, new.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in old else new)
        print(f"\nWrote {name}. {next_step}".rstrip())


def _with_claude_hooks(old: str) -> str:
    settings, changed = json.loads(old.strip() or "{}"), False
    for event, matcher in (("Stop", {}), ("PreToolUse", {"matcher": "Bash"})):
        entries = settings.setdefault("hooks", {}).setdefault(event, [])
        if HOOK not in json.dumps(entries):
            entries.append(matcher | {"hooks": [{"type": "command", "command": HOOK, "timeout": 60}]})
            changed = True
    return json.dumps(settings, indent=2, ensure_ascii=False) + "\n" if changed else old


def _with_pre_commit_hooks(old: str) -> str:
    """Added as text, so that comments and layout stay."""
    import yaml

    if "id: hearsay-" in old:
        return old
    base = re.sub(r"(?m)^repos:\s*\[\]", "repos:", old) if "repos:" in old else f"{old.rstrip()}\nrepos:\n".lstrip()
    found = re.search(r"(?m)^repos:.*\n?", base)
    indent = re.search(r"(?m)^( *)- ", base[found.end() :]) if found else None
    if not found:
        raise ValueError("it has no list of repos")
    new = (
        base[: found.end()].rstrip("\r\n")
        + "\n"
        + textwrap.indent(PRE_COMMIT, indent[1] if indent else "  ")
        + base[found.end() :]
    )
    try:
        if yaml.safe_load(new)["repos"][1:] != ((yaml.safe_load(old) or {}).get("repos") or []):
            raise ValueError("its layout is unusual")
    except yaml.YAMLError:
        raise ValueError("it is not valid YAML") from None
    return new

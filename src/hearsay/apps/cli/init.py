"""hearsay init."""

import difflib
import re
import shutil
import textwrap
from functools import partial
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import click

from hearsay.apps.agents import AGENTS, setup
from hearsay.apps.cli.inputs import read_bytes, read_text
from hearsay.model.errors import InputError
from hearsay.model.text import listed
from hearsay.project.git import git_root
from hearsay.project.saved import Saved, saved_as, write_whole

ACTION = "OWNER/hearsay@COMMIT"
MAX_BYTES = 2**21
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
      entry: hearsay hook pre-commit
      language: system
      pass_filenames: false
      stages: [pre-commit]
      minimum_pre_commit_version: "3.2.0"
"""


@click.command()
@click.argument("target", required=False, type=click.Choice([*AGENTS, "github", "pre-commit"]))
@click.option("--action", default=ACTION, metavar="OWNER/REPO@REF", help="For github: where your copy of Hearsay is.")
@click.option("--remove", is_flag=True, help="Undo the set-up.")
@click.option("--dry-run", is_flag=True, help="Show the change without writing it.")
def init(target: str | None, action: str, remove: bool, dry_run: bool) -> None:
    """Set up hooks and MCP for the repository's agents, or for one, GitHub or pre-commit. What is there is kept."""
    if not re.fullmatch(r"[\w./-]+(?:@[\w./-]+)?", action):
        raise InputError("--action must have the form OWNER/REPO@REF")
    root = git_root(Path()) or Path()
    changes: list[tuple[str, setup.Change]]
    if target == "github":
        changes = [(".github/workflows/hearsay.yml", partial(_workflow, action, remove=remove))]
        steps = ["Name your copy of Hearsay: hearsay init github --action OWNER/REPO@REF"] if action == ACTION else []
    elif target == "pre-commit":
        changes = [(".pre-commit-config.yaml", _without_pre_commit_hooks if remove else _with_pre_commit_hooks)]
        steps = ["Now run: pre-commit install -t pre-commit -t commit-msg"]
    else:
        changes, steps = _for_agents(target, root, remove=remove)
    saved = {name: _saved(root, name) for name, _ in changes}
    old = {name: each.text for name, each in saved.items()}
    new = dict(old)
    for name, change in changes:
        try:
            new[name] = change(new[name])
        except (ValueError, TypeError, AttributeError, LookupError) as error:
            raise InputError(f"nothing was written, since {name} cannot be changed safely: {error}") from None
    changed = [name for name in old if new[name] != old[name]]
    if not changed:
        print("There is nothing to remove." if remove else f"{listed(list(old))}: already set up.")
    for name in changed:
        shown = difflib.unified_diff(old[name].splitlines(), new[name].splitlines(), name, name, lineterm="")
        print("\n".join(shown).encode(errors="replace").decode())
        if not dry_run:
            _save(root / name, saved[name], new[name])
    if changed and not dry_run:
        print(
            f"\n{'Took Hearsay out of' if remove else 'Wrote'} {listed(changed)}.", *([] if remove else steps), sep="\n"
        )


def _for_agents(target: str | None, root: Path, *, remove: bool) -> tuple[list[tuple[str, setup.Change]], list[str]]:
    used = [each for each in AGENTS.values() if remove or any((root / sign).exists() for sign in each.signs)]
    if not (agents := [AGENTS[target]] if target else used) and not (root / "AGENTS.md").exists():
        raise InputError(f"no agent's files were found here; name one of {listed(list(AGENTS), 'or')}")
    changes = [change for agent in agents for change in setup.changes_for(agent, remove=remove)]
    others = (root / each.hooks_file for each in AGENTS.values() if each not in agents)
    if not remove or not any(path.is_file() and "hearsay hook" in read_text(str(path)) for path in others):
        changes.append(("AGENTS.md", partial(setup.instruction, remove=remove)))
    steps = [each.next_step for each in agents if each.next_step]
    steps += [] if find_spec("mcp") else ["The MCP tools need Hearsay's `mcp` extra, which is not installed."]
    steps += (
        [] if shutil.which("hearsay") else ["The agent must find `hearsay` on its PATH, and it is not on this one."]
    )
    return changes, steps


def _saved(root: Path, name: str) -> Saved:
    return saved_as(read_bytes(str(root / name), MAX_BYTES) if (root / name).exists() else b"", name)


def _save(path: Path, old: Saved, text: str) -> None:
    """A file that `init` made goes when nothing is left in it. A blank first line marks one that was there, empty."""
    if text or old.text.startswith("\n"):
        was_empty = path.exists() and not old.text
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, old.bytes_of(f"\n{text}" if was_empty else text))
        return
    path.unlink()
    if not any(path.parent.iterdir()):
        path.parent.rmdir()


def _workflow(action: str, old: str, *, remove: bool) -> str:
    ours = (files("hearsay") / "data" / "workflow.yml").read_text("utf-8")
    if remove and old and not re.fullmatch(re.escape(ours).replace(re.escape(ACTION), r"\S+"), old):
        raise ValueError("it is not as `init` wrote it; delete it yourself")
    return "" if remove else (old or ours).replace(ACTION, action)


def _without_pre_commit_hooks(old: str) -> str:
    new = re.sub(r"(?m)^( *)- id: hearsay-(?:message|diff)\n(?:\1 +\S.*\n?)*", "", old)
    new = re.sub(r"(?m)^( *)- repo: local\n\1 +hooks:\n(?!\1 +- )", "", new) if new != old else old
    return "" if new != old and new.strip() == "repos:" else new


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

"""hearsay doctor."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import click

from hearsay import __version__
from hearsay.apps.agents import AGENTS
from hearsay.apps.cli.common import env_file
from hearsay.config.environment import cache_folder
from hearsay.context import Context
from hearsay.llm.commands import program_for
from hearsay.model.settings import PRESETS
from hearsay.net.concurrency import wait_for
from hearsay.project import formats, is_own, project_root
from hearsay.sources.health import ask_each_source

EXTRAS = {"mcp": "mcp", "pdf": "pypdfium2", "taste": "duckdb", "web": "fastapi"}


@click.command()
@env_file
def doctor(env_files: tuple[Path, ...]) -> None:
    """Show what is configured and which sources answer."""
    with Context.create(env_files=env_files, repo=project_root(Path())) as context:
        settings = context.settings
        print(f"Hearsay {__version__}\n\nConfigured")
        configured = {
            "cache": cache_folder(settings) or "off",
            "extras": ", ".join(extra for extra, module in EXTRAS.items() if find_spec(module)),
            "extraction model": settings.extract_model,
            "judges": ", ".join(settings.judge_models),
            "adjudicator": settings.adjudicator_model,
            "fix model": settings.fix_model,
            "audience table": settings.audience_data,
        }
        keys = {
            "model key": "llm_api_key",
            "GitHub token": "github_token",
            "Tavily key": "tavily_api_key",
            "Qloo key": "qloo_api_key",
        }
        for name, value in (
            configured | {name: getattr(settings, key) and "set" for name, key in keys.items()}
        ).items():
            print(f"  {name:18}{value or 'none'}")
        for preset in () if settings.judge_models else filter(program_for, PRESETS):
            print(f"  {preset} is on the PATH: `--judge {preset}` would decide behaviour claims with it.")
        print(*(f"  {notice}\n" for notice in context.notices), sep="", end="")
        print(
            "\nThis project", *(f"  {name:18}{value or 'none'}" for name, value in _of_the_project(context)), sep="\n"
        )
        print("\nSources")
        for name, url, outcome in wait_for(ask_each_source(context.lookup())):
            print(f"  {name:18}{outcome}  ({url})")


def _of_the_project(context: Context) -> Iterator[tuple[str, str | None]]:
    project = context.project()
    yield "root", str(context.repo or "")
    if project:
        paths = [path for path in project.tree.paths if formats.is_project_file(path) and is_own(path)]
        yield "manifests", ", ".join([path for path in paths if not formats.is_lock(path)][:12])
        yield "locks", ", ".join([path for path in paths if formats.is_lock(path)][:12])
        yield "oldest Python", project.workspace(None, "pypi").runtime.lowest
        yield "oldest Node", project.workspace(None, "npm").runtime.lowest
        hooked = (
            name for name, each in AGENTS.items() if b"hearsay hook" in (project.tree.read(each.hooks_file) or b"")
        )
        yield "hooks", ", ".join(hooked)
        yield from (("unread", gap) for gap in project.gaps)

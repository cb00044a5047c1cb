"""hearsay doctor."""

from importlib.util import find_spec
from pathlib import Path

import click

from hearsay import __version__
from hearsay.apps.cli.common import env_file
from hearsay.config.environment import cache_folder
from hearsay.context import Context
from hearsay.llm.commands import program_for
from hearsay.model.settings import PRESETS
from hearsay.net.concurrency import wait_for
from hearsay.sources.health import ask_each_source

EXTRAS = {"mcp": "mcp", "pdf": "pypdfium2", "taste": "duckdb", "web": "fastapi"}


@click.command()
@env_file
def doctor(env_files: tuple[Path, ...]) -> None:
    """Show what is configured and which sources answer."""
    with Context.create(env_files=env_files) as context:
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
        print(*(f"  {notice}\n" for notice in context.notices), "\nSources", sep="")
        for name, url, outcome in wait_for(ask_each_source(context.lookup())):
            print(f"  {name:18}{outcome}  ({url})")

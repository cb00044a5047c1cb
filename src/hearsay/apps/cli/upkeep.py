"""hearsay cache and schema."""

from pathlib import Path

import click

from hearsay.apps.cli.common import env_file
from hearsay.config.environment import cache_folder, load_settings
from hearsay.model.errors import SettingsError
from hearsay.model.report import Report, pretty_json, schema_of
from hearsay.model.text import counted
from hearsay.store.facts import FORMAT_VERSION, SqliteStore


@click.command()
@click.argument("action", type=click.Choice(["info", "clear"]))
@env_file
def cache(action: str, env_files: tuple[Path, ...]) -> None:
    """Show or empty the cache of facts."""
    settings = load_settings(env_files=env_files)[0]
    if not (folder := cache_folder(settings)):
        print("The cache is off.")
        return
    store = SqliteStore(folder, settings.cache_max_mb * 2**20)
    summary = store.summary()
    if action == "clear":
        store.clear()
    store.close()
    if store.problem and "started again" not in store.problem:
        raise SettingsError(f"{store.path}: {store.problem.partition(', so')[0]}")
    total = counted(sum(facts for facts, _ in summary.values()), "fact")
    if action == "clear":
        print(f"Removed {total} from {store.path}")
        return
    print(f"{store.path} (format {FORMAT_VERSION}): {total}, limit {settings.cache_max_mb} MB")
    for source, (facts, size) in summary.items():
        print(f"  {source:12}{facts:8,}{size / 1024:12,.0f} kB")


@click.command()
def schema() -> None:
    """Print the report's JSON Schema."""
    print(pretty_json(schema_of(Report)))

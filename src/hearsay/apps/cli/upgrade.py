"""hearsay upgrade."""

from pathlib import Path
from typing import Any

import click

from hearsay.apps.cli.options import emit, opened, reporting, run_with_progress, running
from hearsay.library.upgrading import upgrade_job
from hearsay.project import project_root

SECONDS = 600  # it reads two releases of every package, and nobody waits on it as on a hook


@click.command()
@click.argument("packages", nargs=-1, metavar="[NAME[==VERSION]]...")
@click.option("--latest", is_flag=True, help="Try the newest release that each declared range allows.")
@click.option("--lowest", is_flag=True, help="Try the oldest release that each declared range allows.")
@running
@reporting
def upgrade(packages: tuple[str, ...], latest: bool, lowest: bool, **options: Any) -> int:
    """Say what an upgrade would break. No file is changed."""
    options["timeout"] = options["timeout"] or SECONDS
    with opened(options, repo=project_root(Path()), reads_dotenv=True) as context:
        return emit(run_with_progress(*upgrade_job(packages, latest, lowest, context), options), options)

"""The exit statuses and the options that even the lightest commands share."""

from pathlib import Path

import click

UNVERIFIED, CONTRADICTED, INCOMPLETE, BAD_USAGE, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 64, 130, 141

FILE = click.Path(dir_okay=False, path_type=Path)
env_file = click.option(
    "--env-file", "env_files", multiple=True, type=FILE, help="Read settings from this file. Repeatable."
)
no_project = click.option("--no-project", is_flag=True, help="Do not use the project of the working directory.")

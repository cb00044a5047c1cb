"""The command line. Each command is loaded only when it is called."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from hearsay import __version__
from hearsay.model.errors import HearsayError

UNVERIFIED, CONTRADICTED, INCOMPLETE, BAD_USAGE, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 64, 130, 141

COMMANDS = {
    "check": "check",
    "claim": "check",
    "demo": "check",
    "batch": "batch",
    "cite": "cite",
    "taste": "taste",
    "taste-eval": "taste_eval",
    "fix": "fix",
    "mcp": "serve",
    "web": "serve",
    "hook": "hook",
    "init": "init",
    "osv": "osv",
    "doctor": "doctor",
    "cache": "upkeep",
    "schema": "upkeep",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{COMMANDS[cmd_name]}"), cmd_name.replace("-", "_"))
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="hearsay")
def hearsay() -> None:
    """Check what a text says about packages, vulnerabilities, APIs and sources."""


def main(command: click.Command = hearsay) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Start-up makes many objects and little garbage, and nothing needs collecting at the end.
    gc.set_threshold(50_000)
    status = _run(command)
    gc.freeze()
    sys.exit(status)


def _run(command: click.Command) -> int:
    try:
        with command.make_context("hearsay", sys.argv[1:]) as context:
            status = command.invoke(context)
        sys.stdout.flush()
        return int(status or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return BAD_USAGE
    except HearsayError as error:
        print(f"hearsay: {error}", file=sys.stderr)
        return BAD_USAGE
    except (KeyboardInterrupt, click.Abort):
        print("\nhearsay: interrupted", file=sys.stderr)
        return INTERRUPTED
    except OSError as error:
        os.dup2(
            os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno()
        )  # what is left unwritten would fail again at exit
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        print(f"hearsay: {error}", file=sys.stderr)
        return BAD_USAGE

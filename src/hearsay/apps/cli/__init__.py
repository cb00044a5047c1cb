"""The command line. Each command is loaded only when it is called."""

import gc
import io
import os
import sys
from typing import NoReturn

import click

from hearsay import __version__
from hearsay.apps.cli.common import BAD_USAGE, INTERRUPTED, PIPE_CLOSED
from hearsay.model.errors import HearsayError

COMMANDS = """check claim upgrade show changes demo batch cite taste taste-eval fix mcp web hook init osv doctor cache
    schema""".split()


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            meant = "".join(f" Did you mean {each}?" for each in get_close_matches(args[0], COMMANDS, 1))
            ctx.fail(f"No such command {args[0]!r}.{meant}")
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        match cmd_name:
            case "check":
                from hearsay.apps.cli.check import check

                return check
            case "claim":
                from hearsay.apps.cli.check import claim

                return claim
            case "upgrade":
                from hearsay.apps.cli.upgrade import upgrade

                return upgrade
            case "show" | "changes":
                from hearsay.apps.cli import asking

                return asking.show if cmd_name == "show" else asking.changes
            case "demo":
                from hearsay.apps.cli.check import demo

                return demo
            case "batch":
                from hearsay.apps.cli.batch import batch

                return batch
            case "cite":
                from hearsay.apps.cli.cite import cite

                return cite
            case "taste":
                from hearsay.apps.cli.taste import taste

                return taste
            case "taste-eval":
                from hearsay.apps.cli.taste_eval import taste_eval

                return taste_eval
            case "fix":
                from hearsay.apps.cli.fix import fix

                return fix
            case "mcp":
                from hearsay.apps.cli.serve import mcp

                return mcp
            case "web":
                from hearsay.apps.cli.serve import web

                return web
            case "hook":
                from hearsay.apps.cli.hook import hook

                return hook
            case "init":
                from hearsay.apps.cli.init import init

                return init
            case "osv":
                from hearsay.apps.cli.osv import osv

                return osv
            case "doctor":
                from hearsay.apps.cli.doctor import doctor

                return doctor
            case "cache":
                from hearsay.apps.cli.upkeep import cache

                return cache
            case "schema":
                from hearsay.apps.cli.upkeep import schema

                return schema
        return None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="hearsay")
def hearsay() -> None:
    """Check what a text says about packages, vulnerabilities, APIs and sources."""


def main(command: click.Command = hearsay) -> NoReturn:
    if sys.stdout is None:
        sys.exit(PIPE_CLOSED)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Start-up makes many objects and little garbage, and nothing needs collecting at the end.
    gc.set_threshold(200_000)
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

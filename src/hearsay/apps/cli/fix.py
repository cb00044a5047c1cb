"""hearsay fix."""

from pathlib import Path
from typing import Any

import click

from hearsay.apps.cli.common import CONTRADICTED, FILE
from hearsay.apps.cli.inputs import read_text, write
from hearsay.apps.cli.options import Options, failing, opened, running, status_of
from hearsay.context import Context
from hearsay.library import fixing
from hearsay.model.fixes import Fix
from hearsay.model.settings import preset_in
from hearsay.project import project_root
from hearsay.project.manifest_lines import parser_for_file
from hearsay.project.source_files import ecosystem_of
from hearsay.render.fix import fix_markdown

agent_cmd = click.option(
    "--agent-cmd", metavar="COMMAND", help="The writer: claude, codex, gemini, or a command that reads a prompt."
)
rounds = click.option(
    "--rounds", type=click.IntRange(1, 10), default=2, show_default=True, help="Most rewrites to ask for."
)
out = click.option("--out", type=FILE, help="Write the final text to this file.")


@click.command()
@click.argument("file", default="-", metavar="[FILE|-]")
@agent_cmd
@rounds
@out
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@running
@failing
def fix(file: str, agent_cmd: str | None, rounds: int, **options: Any) -> int:
    """Send the writer back to its false claims, and check the rewrite."""
    with opened(options, repo=project_root(Path(file).parent) if file != "-" else None) as context:
        writer, own = writer_for(agent_cmd, context)
        if ecosystem_of(file) or parser_for_file(file):
            return emit_fix(fixing.fix_file(read_text(file), file, writer, rounds, own), options)
        return emit_fix(fixing.fix(read_text(file), writer, rounds=rounds, context=own), options)


def writer_for(command: str | None, context: Context) -> tuple[fixing.Rewrite | None, Context]:
    if command and preset_in(command):
        return None, context.with_settings(fix_model=command)
    return fixing.command_writer(command) if command else None, context


def emit_fix(result: Fix, options: Options) -> int:
    print(result.to_json() + "\n" if options["as_json"] else fix_markdown(result), end="")
    for name, content in (("out", result.text), ("json_out", result.to_json()), ("md_out", fix_markdown(result))):
        if options.get(name):
            write(options[name], content)
    return CONTRADICTED if options["fail_on_contradicted"] and not result.fixed else status_of(result.after, options)

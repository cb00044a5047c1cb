"""hearsay taste."""

from typing import Any

import click

from hearsay.apps.cli.fix import agent_cmd, emit_fix, out, rounds, writer_for
from hearsay.apps.cli.inputs import read_text
from hearsay.apps.cli.options import emit, opened, reporting, running
from hearsay.library.taste import check_taste, fix_taste
from hearsay.net.concurrency import wait_for


@click.command()
@click.argument("file", default="-", metavar="[FILE|-]")
@click.option("--question", default="", help="The question that the text answers. It names the audience.")
@click.option("--fix", "fixes", is_flag=True, help="Send the failed picks back to the writer.")
@agent_cmd
@rounds
@out
@running
@reporting
def taste(file: str, question: str, fixes: bool, agent_cmd: str | None, rounds: int, **options: Any) -> int:
    """Check "fans of X like Y" against audience data."""
    with opened(options) as context:
        if fixes or agent_cmd:
            writer, own = writer_for(agent_cmd, context)
            return emit_fix(wait_for(fix_taste(question, read_text(file), writer, rounds, own)), options)
        return emit(check_taste(question, read_text(file), context=context), options)

"""hearsay show and changes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hearsay.apps.cli.common import env_file, no_project
from hearsay.context import Context
from hearsay.library import asking
from hearsay.model.answers import TOKENS, Answer
from hearsay.project import project_root
from hearsay.render.answers import answer_text

SECONDS = 180  # a large release takes a while to read, once


def _options(command: Callable[..., int]) -> Callable[..., int]:
    for option in (
        click.option("--json", "as_json", is_flag=True, help="Print JSON."),
        click.option("--offline", is_flag=True, help="Use only the cache."),
        click.option("--tokens", default=TOKENS, show_default=True, help="About how long the answer may be."),
        click.option("--ecosystem", type=click.Choice(["pypi", "npm"]), help="Where both have a package of that name."),
        no_project,
        env_file,
    ):
        command = option(command)
    return command


def _answered(ask: Callable[..., Answer], options: dict[str, Any]) -> int:
    repo = None if options["no_project"] else project_root(Path())
    with Context.create(
        env_files=options["env_files"], repo=repo, offline=options["offline"], timeout=SECONDS
    ) as context:
        answer = ask(ecosystem=options["ecosystem"], tokens=options["tokens"], context=context)
    print(answer.to_json() if options["as_json"] else answer_text(answer))
    return 0


@click.command()
@click.argument("symbol", metavar="SYMBOL|PACKAGE")
@click.option("--search", "question", metavar="QUESTION", help="Find the package's symbols that bear on a question.")
@click.option("--package", help="The package, where the symbol does not start with its name.")
@click.option("--version", help="The release, in place of the project's or the latest.")
@_options
def show(symbol: str, question: str | None, package: str | None, version: str | None, **options: Any) -> int:
    """Show a symbol of a library as it is published: signature, documentation and members."""
    if question is not None:
        return _answered(lambda **rest: asking.search(package or symbol, question, version=version, **rest), options)
    return _answered(lambda **rest: asking.show(symbol, package=package, version=version, **rest), options)


@click.command()
@click.argument("package")
@click.argument("old", required=False)
@click.argument("new", required=False)
@_options
def changes(package: str, old: str | None, new: str | None, **options: Any) -> int:
    """Show what differs between two releases. By default they are the project's and the latest."""
    return _answered(lambda **rest: asking.changes(package, old, new, **rest), options)

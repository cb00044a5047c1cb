"""hearsay cite."""

from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click
import msgspec

from hearsay.apps.cli.common import UNVERIFIED, env_file
from hearsay.context import Context
from hearsay.library.citing import check_claim
from hearsay.model.citations import Citation
from hearsay.model.errors import InputError
from hearsay.net.concurrency import wait_for
from hearsay.net.request import Request, Response, Service
from hearsay.render.citation import citation_text


@click.command()
@click.argument("claim")
@click.argument("source")
@click.option("--quote", help="The source's words, verbatim.")
@click.option("--stance", type=click.Choice(["supports", "contradicts"]), help="What the quote does for the claim.")
@click.option(
    "--paths", type=click.Choice(["all", "origin"]), default="all", help="`origin` keeps the URL from third parties."
)
@click.option(
    "--min-paths", type=click.IntRange(1, 3), default=2, show_default=True, help="Paths that must have the quote."
)
@click.option("--server", metavar="URL", help="Ask a hosted Hearsay instead.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--judge", multiple=True, metavar="MODEL", help="Check the stance with claude, codex, gemini or a model.")
@env_file
def cite(server: str | None, as_json: bool, judge: tuple[str, ...], env_files: tuple[Path, ...], **asked: Any) -> int:
    """Prove that a quote is in SOURCE: a URL, an arXiv id or a DOI."""
    with Context.create(env_files=env_files) as context:
        own = context.with_settings(judge_models=judge or context.settings.judge_models)
        result = _from_server(server, asked, own) if server else check_claim(**asked, context=own)
    print(result.to_json() + "\n" if as_json else citation_text(result), end="")
    return UNVERIFIED if result.verdict == "unverifiable" else 0


def _from_server(server: str, asked: dict[str, Any], context: Context) -> Citation:
    from hearsay.sources.docs.copies import has_secret

    if asked["paths"] == "origin" or has_secret(asked["source"]):
        raise InputError("--server is a third party, and this URL is to be kept from third parties")

    def parse(response: Response) -> Citation:
        if response.status != 200:
            raise InputError(f"the server refused: {msgspec.json.decode(response.body)['message']}")
        return msgspec.json.decode(response.body, type=Citation)

    query = urlencode({name: value for name, value in asked.items() if value and name != "paths"})
    request = Request(f"{server.rstrip('/')}/check?{query}", accept=(200, 400, 413, 429, 503), patience=90, attempts=1)
    return wait_for(context.lookup().fetch(Service("server"), request, parse))

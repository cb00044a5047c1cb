"""hearsay mcp and web."""

import asyncio
import socket
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from hearsay.apps.cli.common import env_file, no_project
from hearsay.context import Context
from hearsay.model.errors import InputError, MissingExtraError
from hearsay.project import project_root

host = click.option("--host", default="127.0.0.1", show_default=True)


@click.command()
@click.option("--http", is_flag=True, help="Serve streamable HTTP at /mcp instead of stdio.")
@host
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)
@click.option("--repo", type=click.Path(file_okay=False, path_type=Path), help="The project that the agent works in.")
@no_project
@env_file
def mcp(http: bool, host: str, port: int, repo: Path | None, no_project: bool, env_files: tuple[Path, ...]) -> None:
    """Serve the checks as MCP tools."""
    if not find_spec("mcp"):
        raise MissingExtraError("hearsay mcp", "mcp")
    from mcp.server.stdio import stdio_server

    from hearsay.apps.mcp import server_for

    repo = repo or (None if no_project else project_root(Path()))
    server = server_for(Context.create(env_files=env_files, repo=repo))

    async def on_stdio() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    if http:
        _serve(server.streamable_http_app(stateless_http=True, json_response=True, host=host), host, port, "/mcp")
    else:
        asyncio.run(on_stdio())


@click.command()
@host
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@env_file
def web(host: str, port: int, env_files: tuple[Path, ...]) -> None:
    """Serve the web page and the JSON API."""
    if not all(map(find_spec, ("fastapi", "jinja2", "mcp", "redis", "uvicorn"))):
        raise MissingExtraError("hearsay web", "web")
    from hearsay.apps.web.app import app_for

    _serve(app_for(Context.create(env_files=env_files), host), host, port, "/")


def _serve(app: Any, host: str, port: int, path: str) -> None:
    import uvicorn

    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise InputError(f"cannot listen on {host}:{port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    click.echo(f"Serving on http://{host}:{listener.getsockname()[1]}{path}", err=True)
    # No access log: it would hold addresses, and the texts in GET requests.
    config = uvicorn.Config(app, log_level="warning", access_log=False, proxy_headers=False, server_header=False)
    uvicorn.Server(config).run([listener])

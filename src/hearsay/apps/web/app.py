"""The routes."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Route

from hearsay import __version__
from hearsay.apps.mcp import server_for
from hearsay.apps.web import pages
from hearsay.apps.web.envelope import Envelope, error_response
from hearsay.apps.web.limits import Limits, RefusedError
from hearsay.apps.web.runs import Run, Runs
from hearsay.config.environment import cache_folder
from hearsay.context import Context
from hearsay.library.examples import EXAMPLES
from hearsay.model.citations import Citation
from hearsay.model.report import Report
from hearsay.store.counters import SqliteCounters

SECONDS_FOR_A_BODY = 15


def app_for(context: Context, host: str) -> FastAPI:
    # The operator's token must not open private repositories to the public.
    context = context.with_settings(github_token=None, is_public=True)
    settings = context.settings
    if settings.redis_url:
        from hearsay.store.redis_backend import Redis

        redis = Redis(settings.redis_url)
        limits = Limits(context.with_store(redis), redis)
    else:
        limits = Limits(context, SqliteCounters(cache_folder(settings)))
    mcp = server_for(context, limits.admit).streamable_http_app(stateless_http=True, json_response=True, host=host)
    app = FastAPI(
        title="Hearsay", version=__version__, docs_url=None, redoc_url=None, lifespan=mcp.router.lifespan_context
    )
    app.add_middleware(Envelope, settings=settings)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    # Without GET: this server sends nothing unasked, and an open stream would count against no limit.
    app.router.routes.append(Route("/mcp", mcp, methods=["POST"], include_in_schema=False))
    runs = Runs(limits)
    _add_api(app, runs)
    _add_pages(app, runs, context)

    @app.get("/healthz")
    def health() -> dict[str, Any]:
        has_models = bool(settings.extract_model or settings.judge_models)
        return {
            "status": "ok",
            "models_configured": has_models,
            "tavily_configured": bool(settings.tavily_api_key),
            "tavily_calls_today": limits.tavily_calls_today(),
        }

    @app.exception_handler(RefusedError)
    async def refused(request: Request, error: RefusedError) -> Response:
        is_for_a_person = "text/html" in request.headers.get("accept", "")
        if is_for_a_person and not request.url.path.startswith(("/api/", "/check")):
            return pages.page(settings, "text", error=error)
        return error_response(error)

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> Response:
        return await refused(
            request, RefusedError(error.status_code, error.detail.lower().replace(" ", "_"), f"{error.detail}.")
        )

    _, schemas = msgspec.json.schema_components([Report, Citation], ref_template="#/components/schemas/{name}")
    app.openapi().setdefault("components", {}).setdefault("schemas", {}).update(schemas)
    return app


def _add_api(app: FastAPI, runs: Runs) -> None:
    def described(gives: str, *takes: str) -> dict[str, Any]:
        def json(schema: dict[str, Any]) -> dict[str, Any]:
            return {"content": {"application/json": {"schema": schema}}}

        def strings(*names: str) -> dict[str, Any]:
            return json({"type": "object", "properties": {name: {"type": "string"} for name in names}})

        errors: dict[int | str, dict[str, Any]] = {
            status: strings("error", "message") for status in (400, 411, 413, 429, 503)
        }
        body = {"requestBody": strings(*takes)} if takes else None
        return {"responses": errors | {200: json({"$ref": f"#/components/schemas/{gives}"})}, "openapi_extra": body}

    async def posted(tab: str, request: Request) -> Response:
        try:
            given = msgspec.json.decode(await _body(request), type=dict[str, str | None])
        except (ValueError, RecursionError):
            raise RefusedError(400, "bad_request", "The body must be a JSON object of strings.") from None
        return _json(await (runs.example(name) if (name := given.get("example")) else runs.live(tab, given, request)))

    @app.post("/api/check", **described("Report", "text", "example"))
    async def check(request: Request) -> Response:
        return await posted("text", request)

    @app.post("/api/code", **described("Report", "code", "pins", "path", "example"))
    async def code(request: Request) -> Response:
        return await posted("code", request)

    @app.post("/api/upgrade", **described("Report", "package", "old", "new", "ecosystem", "code", "example"))
    async def upgrade(request: Request) -> Response:
        return await posted("upgrade", request)

    @app.post("/api/taste", **described("Report", "question", "answer", "example"))
    async def taste(request: Request) -> Response:
        return await posted("taste", request)

    @app.get("/check", **described("Citation"))
    async def cite(
        request: Request, claim: str = "", source: str = "", quote: str = "", stance: str = "", min_paths: str = ""
    ) -> Response:
        given = {"claim": claim, "source": source, "quote": quote, "stance": stance, "min_paths": min_paths}
        return _json(await runs.live("quotation", given, request))

    @app.get("/api/examples")
    async def examples() -> list[dict[str, str]]:
        return [{"id": each.id, "title": each.title, "kind": each.kind} for each in EXAMPLES.values()]

    @app.get("/api/examples/{name}")
    async def example(name: str) -> dict[str, Any]:
        run = await runs.example(name)
        own = EXAMPLES[name]
        return {
            "id": name,
            "title": own.title,
            "kind": own.kind,
            "recorded": own.origin,
            **own.given,
            "result": run.result.to_dict(),
        }


def _add_pages(app: FastAPI, runs: Runs, context: Context) -> None:
    def tab_page(tab: str) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            if request.method != "POST":
                return pages.page(context.settings, tab)
            given = dict(parse_qsl((await _body(request)).decode(errors="replace")))
            asked = given if given.get("quote") else given | {"stance": ""}  # the form always sends a stance
            try:
                run = await runs.live(tab, asked, request, is_form=True)
            except RefusedError as error:
                return pages.page(context.settings, tab, given, error=error)
            return _with_headers(pages.page(context.settings, tab, given, run), run)

        return respond

    for path, tab in pages.TABS.items():
        app.add_route(path, tab_page(tab), methods=["GET", "POST"], include_in_schema=False)

    @app.get("/examples/{name}", include_in_schema=False)
    async def example_page(name: str) -> Response:
        run = await runs.example(name)
        return _with_headers(pages.page(context.settings, EXAMPLES[name].kind, EXAMPLES[name].given, run), run)


async def _body(request: Request) -> bytes:
    try:
        return await asyncio.wait_for(request.body(), SECONDS_FOR_A_BODY)
    except (TimeoutError, ClientDisconnect):
        raise RefusedError(400, "bad_request", "The body did not arrive.") from None


def _json(run: Run) -> Response:
    return _with_headers(Response(run.result.to_json(), media_type="application/json"), run)


def _with_headers(response: Response, run: Run) -> Response:
    for name, value in run.headers:
        response.headers.append(name, value)
    return response

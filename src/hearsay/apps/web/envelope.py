"""What holds for every request: a cap on its body before any of it is read, and the security headers."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hearsay.apps.web import pages
from hearsay.apps.web.limits import RefusedError, require_within
from hearsay.model.settings import Settings

BYTES_FOR_A_CHARACTER = 12  # percent-encoded UTF-8, or a JSON surrogate pair
LONGEST_FORM = 1024 * 1024  # a text that is too long is still read up to this, so that it can be handed back
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def error_response(error: RefusedError) -> Response:
    return JSONResponse({"error": error.error, "message": str(error)}, error.status, error.headers)


class Envelope:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (error := self._refusal(scope)):
            tab = pages.TABS.get(scope["path"])
            app = pages.page(self._settings, tab, error=error) if tab else error_response(error)
        await app(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> RefusedError | None:
        headers, is_form = Headers(scope=scope), scope["path"] in pages.TABS
        length = headers.get("content-length", "")
        if "transfer-encoding" in headers or (scope["method"] == "POST" and not length.isdecimal()):
            return RefusedError(411, "length_required", "The request needs a Content-Length.")
        try:
            if not is_form or int(length or 0) > LONGEST_FORM:
                advice = "Your browser's Back button brings it back." if is_form else ""
                require_within((int(length or 0) - 1000) / BYTES_FOR_A_CHARACTER, self._settings, advice)
        except RefusedError as error:
            return error
        return None

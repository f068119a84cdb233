"""Decides who is answered, before any route sees the request.

Everything needs the token except the page's own files, and on a read-only server everything
that is not a known read is refused. So a new route is closed until it is opened here.
"""

import hmac

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gitmem.errors import GitmemError
from gitmem.frontends.web import page
from gitmem.frontends.web.failures import failure, too_large

MAX_BODY_BYTES = 4 * 1024 * 1024
"""Room for the largest memory, with JSON's escapes."""

_OWN_NAMES = ("127.0.0.1", "localhost")
_READING_METHODS = ("GET", "HEAD")
# A read-only server builds its MCP server without the tools that write.
_READING_POSTS = ("/api/preview", "/api/query", "/api/drawing", "/mcp")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, read_only: bool) -> None:
        self._app = app
        self._token = token.encode()
        self._read_only = read_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Request(scope))
        answer = failure(refusal) if refusal else self._app
        return await answer(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> GitmemError | None:
        host, path = request.headers.get("host", "").lower(), request.scope["path"]
        # The name is checked against DNS rebinding. Any port will do, as it may be forwarded.
        name, _, port = host.partition(":")
        if name not in _OWN_NAMES or (port and not port.isdigit()):
            hint = "Use the address that `gitmem serve` printed."
            return GitmemError("this server does not answer to that name", hint, code="bad-host")
        if request.headers.get("origin") not in (None, f"http://{host}"):
            return GitmemError("pages of other sites may not call this server", code="bad-origin")
        reading = request.method in _READING_METHODS
        if not (reading and page.is_public(path)) and not self._has_token(request, reading):
            hint = "Send `Authorization: Bearer TOKEN`. `gitmem status` repeats the token."
            return GitmemError("the token is missing or wrong", hint, code="unauthorized")
        if self._read_only and not reading and path not in _READING_POSTS:
            hint = "Start `gitmem serve` without --read-only."
            return GitmemError("this server is read-only", hint, code="read-only")
        if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return too_large()
        return None

    def _has_token(self, request: Request, reading: bool) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            # A browser's EventSource can send no header.
            token = request.query_params.get("token", "") if reading else ""
        return hmac.compare_digest(token.strip().encode(), self._token)

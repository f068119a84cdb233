"""Serves the page, the API and MCP behind the guard, on the loopback address and nowhere else."""

import errno
import os
import re
import secrets
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import uvicorn
from starlette.routing import Route

from gitmem.errors import GitmemError, InvalidInput
from gitmem.frontends.web.api import build_api
from gitmem.frontends.web.guard import Guard
from gitmem.frontends.web.mcp import McpEndpoint
from gitmem.frontends.web.page import page_routes
from gitmem.frontends.web.site import Site
from gitmem.store import Store
from gitmem.store.web import announcing_server, running_servers

_HOST = "127.0.0.1"
_GRACE_SECONDS = 3


@dataclass(frozen=True)
class Serving:
    """`url` opens the page, and holds the token."""

    url: str
    port: int
    token: str
    store: str
    read_only: bool


class WebServer(uvicorn.Server):
    def __init__(self, site: Site, listener: socket.socket, serving: Serving) -> None:
        mcp = McpEndpoint(site)
        app = build_api(mcp.lifespan)
        app.state.site = site
        # Put these first, so that they do not wait for the API's routes to be built on first use.
        app.router.routes[:0] = [*page_routes(), Route("/mcp", mcp)]
        config = uvicorn.Config(
            Guard(app, serving.token, site.read_only),
            # A log of requests would hold tokens and what was searched for.
            access_log=False,
            log_level="warning",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)
        self.serving = serving
        self._site = site
        self._listener = listener

    def serve_until_stopped(self) -> None:
        self._site.store()  # Starts its watcher, which speeds up other processes too.
        self.run([self._listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Streams of changes never end by themselves, and would be waited for.
        self._site.end_streams()
        await super().shutdown(sockets)


@contextmanager
def listening(store: Store, port: int, *, read_only: bool, alone: bool) -> Iterator[WebServer]:
    """Open a port for a server. Unless `alone`, it offers the user's other stores too."""
    token = _token()
    with _listen(store, port) as listener, closing(Site(store, read_only, alone)) as site:
        port = listener.getsockname()[1]
        url = f"http://{_HOST}:{port}/?token={token}"
        server = WebServer(site, listener, Serving(url, port, token, str(store.path), read_only))
        with announcing_server(store, port, url):
            yield server


def _token() -> str:
    token = os.environ.get("GITMEM_TOKEN") or secrets.token_urlsafe(24)
    if not re.fullmatch(r"[A-Za-z0-9._~-]{16,200}", token):
        hint = "Use 16 to 200 letters, digits, dots, dashes or underscores, or unset it."
        raise InvalidInput("GITMEM_TOKEN cannot be used as a token", hint)
    return token


def _listen(store: Store, port: int) -> socket.socket:
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        hint = "`--port 0` takes any free one."
        if error.errno != errno.EADDRINUSE:
            cause = os.strerror(error.errno or 0)
            raise GitmemError(f"port {port} cannot be used: {cause}", hint, code="io") from None
        if running := running_servers(store):
            hint = f"This store is being served at {running[0]}"
        raise GitmemError(f"port {port} is in use", hint, code="port-in-use") from None
    # asyncio sets TCP_NODELAY only on its own sockets. Without it a short answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

"""MCP over HTTP. The SDK is slower to load than all the rest, so the first client loads it."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

import anyio
from anyio.abc import TaskStatus
from starlette.types import ASGIApp, Receive, Scope, Send

from gitmem.frontends.web.guard import MAX_BODY_BYTES
from gitmem.frontends.web.site import Site


class McpEndpoint:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._starting = anyio.Lock()
        self._transport: ASGIApp | None = None

    @asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        async with anyio.create_task_group() as self._tasks:
            yield
            self._tasks.cancel_scope.cancel()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._starting:
            transport = self._transport = self._transport or await self._tasks.start(self._run)
        await transport(scope, receive, send)

    async def _run(self, *, task_status: TaskStatus[ASGIApp]) -> None:
        running, transport = await anyio.to_thread.run_sync(self._build)
        async with running:
            task_status.started(transport)
            await anyio.sleep_forever()

    def _build(self) -> tuple[AbstractAsyncContextManager[None], ASGIApp]:
        from mcp.server.transport_security import TransportSecuritySettings

        from gitmem.frontends.agent.mcp.server import build_server

        server = build_server(self._site.store(), read_only=self._site.read_only)
        transport = server.streamable_http_app(
            json_response=True,
            max_request_body_size=MAX_BODY_BYTES,
            # The guard checks Host and Origin, for every route alike.
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )
        return server.session_manager.run(), transport

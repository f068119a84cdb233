"""What all routes share: the store that is meant, who writes, and JSON as `--json` prints it."""

from collections.abc import Callable, Coroutine, Iterable
from functools import wraps
from inspect import isasyncgenfunction
from typing import Annotated, Any, TypeAlias

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.dependencies.utils import get_flat_params
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, Field

from gitmem.errors import InvalidInput
from gitmem.model.printable import to_json
from gitmem.store import Store
from gitmem.web.site import Site
from gitmem.writes.intent import GIT_USER

_OWN = "/api"


def as_json(result: object, status: int = 200) -> Response:
    return Response(to_json(result), status, media_type="application/json")


class _JsonRequest(Request):
    """A body is JSON, whatever type curl or urllib gave it, and none is as good as `{}`."""

    def __init__(self, request: Request) -> None:
        headers = [pair for pair in request.scope["headers"] if pair[0] != b"content-type"]
        super().__init__({**request.scope, "headers": headers}, request.receive)

    async def body(self) -> bytes:
        return await super().body() or b"{}"


class _Route(APIRoute):
    """The return annotation describes the answer, and the command line's encoder writes it."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **settings: Any) -> None:
        @wraps(endpoint)
        def answer(**arguments: Any) -> Response:
            result = endpoint(**arguments)
            return result if isinstance(result, Response) else as_json(result)

        super().__init__(path, endpoint if isasyncgenfunction(endpoint) else answer, **settings)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_checked(request: Request) -> Response:
            if self.path.startswith(_OWN):  # Ormah ignores them, and its scripts may count on that.
                self._refuse_unknown(request.query_params.keys())
            return await handle(_JsonRequest(request))

        return handle_checked

    def _refuse_unknown(self, given: Iterable[str]) -> None:
        """Ignored, `?tags=` would list everything and `?dry_run=` would write."""
        known = {field.alias for field in get_flat_params(self.dependant)} | {"store", "token"}
        if unknown := [name for name in given if name not in known]:
            hint = f"It takes {', '.join(sorted(known - self.param_convertors.keys()))}."
            raise InvalidInput(f"this route has no query parameter '{unknown[0]}'", hint)


def routes(tag: str, prefix: str = _OWN) -> APIRouter:
    return APIRouter(prefix=prefix, tags=[tag], route_class=_Route)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite: TypeAlias = Annotated[Site, Depends(_site)]


def _store(
    site: TheSite,
    store: Annotated[
        str | None, Query(description="A key from /api/stores. Default: the server's own.")
    ] = None,
) -> Store:
    return site.store(store)


TheStore: TypeAlias = Annotated[Store, Depends(_store)]


class Body(BaseModel):
    """A misspelt key is refused, never ignored."""

    model_config = ConfigDict(extra="forbid")


class Write(Body):
    reason: str | None = Field(None, description="Why. It goes into the commit.")
    actor: str = Field(GIT_USER, description="Default: the git user, as `human:NAME`.")
    session: str | None = None
    op_id: str | None = Field(None, description="A repeat returns the first result.")
    allow_secret: bool = False

    def arguments(self) -> dict[str, Any]:
        """The keys are the facade's keyword arguments."""
        return self.model_dump()


class MemoryWrite(Write):
    if_revision: str | None = Field(None, description="Refuse if the memory has changed since.")

"""What all routes share: the chosen store, filters, write options, and JSON as `--json` has it."""

from collections.abc import Callable, Coroutine, Iterable
from functools import cached_property, wraps
from inspect import isasyncgenfunction
from typing import Annotated, Any, TypeAlias

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from gitmem import Filters
from gitmem.errors import InvalidInput
from gitmem.frontends.web.site import Site
from gitmem.model.printable import to_json
from gitmem.store import Store
from gitmem.writes.intent import GIT_USER

_API = "/api"


def as_json(result: object, status: int = 200) -> Response:
    return Response(to_json(result), status, media_type="application/json")


class _JsonRequest(Request):
    """Reads a body as JSON, whatever type curl or urllib gave it, and an empty one as `{}`."""

    def __init__(self, request: Request) -> None:
        headers = [pair for pair in request.scope["headers"] if pair[0] != b"content-type"]
        super().__init__({**request.scope, "headers": headers}, request.receive)

    async def body(self) -> bytes:
        return await super().body() or b"{}"


class _Route(APIRoute):
    """A route whose answer is described by its return annotation, and written by `to_json`."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **settings: Any) -> None:
        @wraps(endpoint)
        def answer(**arguments: Any) -> Response:
            result = endpoint(**arguments)
            return result if isinstance(result, Response) else as_json(result)

        super().__init__(path, endpoint if isasyncgenfunction(endpoint) else answer, **settings)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_checked(request: Request) -> Response:
            # Ormah's routes ignore unknown parameters, as scripts written for Ormah may expect.
            if self.path.startswith(_API):
                self._refuse_unknown(request.query_params.keys())
            return await handle(_JsonRequest(request))

        return handle_checked

    def _refuse_unknown(self, given: Iterable[str]) -> None:
        """Ignoring an unknown parameter would make `?dry_run=1` write, and `?tags=x` list all."""
        if unknown := [name for name in given if name not in self._parameters]:
            in_query = sorted(name for name, place in self._parameters.items() if place != "path")
            hint = f"It takes {', '.join(in_query)}."
            raise InvalidInput(f"this route has no query parameter '{unknown[0]}'", hint)

    @cached_property
    def _parameters(self) -> dict[str, str]:
        """Where each parameter goes, such as `path` or `query`, by its name."""
        (methods,) = get_openapi(title="route", version="1", routes=[self])["paths"].values()
        listed = (one for method in methods.values() for one in method.get("parameters", ()))
        return {"store": "query", "token": "query"} | {one["name"]: one["in"] for one in listed}


def routes(tag: str, prefix: str = _API) -> APIRouter:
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


_Pair: TypeAlias = Annotated[str, StringConstraints(pattern="^[^=]+=")]


async def _filters(
    type: Annotated[list[str] | None, Query(description="Of any of these types.")] = None,
    tag: Annotated[list[str] | None, Query(description="With all of these tags.")] = None,
    tier: str | None = None,
    trust: str | None = None,
    scope: Annotated[str | None, Query(description="This scope, its project or global.")] = None,
    where: Annotated[list[_Pair] | None, Query(description="KEY=VALUE in the header.")] = None,
    since: str | None = None,
    until: str | None = None,
    inactive: Annotated[bool, Query(description="Include inactive memories.")] = False,
    as_of: Annotated[str | None, Query(description="A date or a commit.")] = None,
) -> Filters:
    return Filters(
        type=type,
        tag=tag,
        tier=tier,
        trust=trust,
        scope=scope,
        where=[pair.partition("=")[::2] for pair in where or ()],
        since=since,
        until=until,
        inactive=inactive,
        as_of=as_of,
    )


TheFilters: TypeAlias = Annotated[Filters, Depends(_filters)]


class Body(BaseModel):
    """A misspelt key is refused, never ignored."""

    model_config = ConfigDict(extra="forbid")


class Write(Body):
    reason: str | None = Field(None, description="Why. It goes into the commit.")
    actor: str = Field(GIT_USER, description="Default: the git user, as `human:NAME`.")
    session: str | None = None
    op_id: str | None = Field(None, description="A repeat returns the first result.")
    allow_secret: bool = False


class MemoryWrite(Write):
    if_revision: str | None = Field(None, description="Refuse if the memory has changed since.")

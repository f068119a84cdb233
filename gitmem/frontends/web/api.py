"""The JSON API, and its description."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from starlette.types import Lifespan

from gitmem.frontends.web.failures import Failure, answer_failures
from gitmem.frontends.web.guard import MAX_BODY_BYTES
from gitmem.frontends.web.routes import (
    changes,
    graph,
    history,
    hosts,
    memories,
    ormah,
    review,
    sessions,
    stores,
    upkeep,
)


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        components = description["components"]
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        description["security"] = [{"token": []}]
        for schema in components["schemas"].values():
            # Only requests set `additionalProperties`. The rest are results, of which `to_json`
            # always writes every key, without any trailing underscore.
            if "properties" in schema and "additionalProperties" not in schema:
                keys = {key.removesuffix("_"): one for key, one in schema["properties"].items()}
                schema.update(properties=keys, required=list(keys))
        return description


def build_api(lifespan: Lifespan[FastAPI] | None = None) -> FastAPI:
    app = _Api(
        title="gitmem",
        summary="Memory for coding agents and their people: markdown files in git.",
        version=version("gitmem-store"),
        lifespan=lifespan,
        # Both of FastAPI's own pages load scripts from the network.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        max_body_size=MAX_BODY_BYTES,
        redirect_slashes=False,
        # The token keeps other sites out, so a script need not send a Content-Type.
        strict_content_type=False,
        responses={"default": {"model": Failure, "description": "A failure"}},
        generate_unique_id_function=lambda route: route.name,
    )
    answer_failures(app)
    for group in (
        stores,
        memories,
        changes,
        history,
        sessions,
        graph,
        review,
        upkeep,
        hosts,
        ormah,
    ):
        app.include_router(group.router)
    return app

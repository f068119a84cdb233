"""Puts the page, the API and MCP together behind the guard."""

from starlette.routing import Route
from starlette.types import ASGIApp

from gitmem.web.api import build_api
from gitmem.web.guard import Guard
from gitmem.web.mcp import McpEndpoint
from gitmem.web.page import page_routes
from gitmem.web.site import Site


def build_app(site: Site, token: str) -> ASGIApp:
    mcp = McpEndpoint(site)
    app = build_api(mcp.lifespan)
    app.state.site = site
    # First, as the API's routes are prepared only when one of them is tried.
    app.router.routes[:0] = [*page_routes(), Route("/mcp", mcp)]
    return Guard(app, token, site.read_only)

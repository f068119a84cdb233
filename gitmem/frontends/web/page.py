"""Serves the built page. Its files are known by name, so no request's path reaches the disk."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

_FOLDER = Path(__file__).with_name("static")
_VIEWS = ("/", "/graph", "/memories", "/review", "/sessions", "/health")
# Not left to `mimetypes`, which on Windows believes the registry.
_TYPES = {
    "index.html": "text/html",
    "page.js": "text/javascript",
    "page.css": "text/css",
    "inter.woff2": "font/woff2",
    "icon.svg": "image/svg+xml",
    "licences.txt": "text/plain",
}
_FILES = {**dict.fromkeys(_VIEWS, "index.html"), **{f"/static/{name}": name for name in _TYPES}}


def is_public(path: str) -> bool:
    """Whether a path is one of the page's files, which hold nothing of any store."""
    return path in _FILES


def page_routes() -> list[Route]:
    return [Route(path, _send) for path in _FILES]


async def _send(request: Request) -> FileResponse:
    name = _FILES[request.scope["path"]]
    return FileResponse(_FOLDER / name, media_type=_TYPES[name])

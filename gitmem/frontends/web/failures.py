"""Answers every failure as `--json` prints it, with a status that fits."""

from dataclasses import dataclass
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from gitmem.errors import Conflict, GitmemError, InvalidInput, NotFound, explained
from gitmem.frontends.web.routing import as_json

_BY_KIND = {InvalidInput: 422, NotFound: 404, Conflict: 409}
_BY_CODE = {
    "unauthorized": 401,
    **dict.fromkeys(("bad-host", "bad-origin", "read-only"), 403),
    "too-large": 413,
    **dict.fromkeys(("io", "cache", "internal"), 500),
    "missing-extra": 501,
}
_DESCRIBED = "/openapi.json describes every route."


@dataclass(frozen=True)
class Cause:
    """`code` is stable; `message` and `hint` are for people."""

    code: str
    message: str
    hint: str


@dataclass(frozen=True)
class Failure:
    error: Cause


def failure(error: GitmemError, status: int | None = None) -> Response:
    by_kind = next((code for kind, code in _BY_KIND.items() if isinstance(error, kind)), 400)
    status = status or _BY_CODE.get(error.code, by_kind)
    response = as_json(Failure(Cause(error.code, error.message, error.hint)), status)
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def too_large() -> GitmemError:
    hint = "Nothing was saved. A memory holds at most 1 MiB."
    return GitmemError("the request's body is too large", hint, code="too-large")


def answer_failures(app: FastAPI) -> None:
    # Any other exception is a bug. Starlette also logs those that reach the `Exception` handler.
    expected = (GitmemError, OSError, UnicodeError, RequestValidationError, HTTPException)
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        causes = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:5])
        return failure(InvalidInput("; ".join(causes), _DESCRIBED))
    if not isinstance(error, HTTPException):
        return failure(explained(error))
    if error.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return failure(too_large())
    code = HTTPStatus(error.status_code).phrase.lower().replace(" ", "-")
    message = f"{request.method} {request.scope['path']}: {error.detail}"
    response = failure(GitmemError(message, _DESCRIBED, code=code), error.status_code)
    response.headers.update(error.headers or {})
    return response

"""Asks an OpenAI-compatible endpoint, such as Ollama's."""

import json
import os
import time
from contextlib import suppress
from http.client import HTTPException
from ipaddress import ip_address
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from gitmem.errors import InvalidInput
from gitmem.learning.models.base import BadAnswer, ModelFailure, Unavailable
from gitmem.learning.prompt import schema
from gitmem.learning.transcripts.texts import text_of

KEY_VARIABLE = "GITMEM_API_KEY"
_PATH = "/chat/completions"
_MOST_BYTES = 4 << 20
_LONGEST_WAIT_SECONDS, _MOST_WAITS = 30, 2
_BAD_REQUEST, _TOO_MANY = (400, 413, 422), 429


class _Reply(NamedTuple):
    status: int
    retry_after: str
    body: str


class _NoRedirects(HTTPRedirectHandler):
    """The person agreed to one address, and the key is for that one."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Endpoint:
    def __init__(self, url: str, model: str | None, timeout: float) -> None:
        host, self._url = _checked(url)
        self._model, self._timeout, self._has_schemas = model, timeout, True
        self._is_local = _is_loopback(host)
        # OpenAI's own key must not go to some other provider only because it is set.
        is_its_own = self._is_local or host == "api.openai.com"
        variables = [KEY_VARIABLE, *(["OPENAI_API_KEY"] if is_its_own else [])]
        variable = next(filter(os.environ.get, variables), None)
        self._key = os.environ[variable].strip() if variable else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise InvalidInput(f"{variable} holds more than a key", "Set it to the key alone.")
        self.name = model or host
        self.recipient = f"{model} at {url}" if model else url
        self.recipient += f", with the key in {variable}" if variable else ""
        if not self._is_local and self._url.startswith("http:"):
            self.recipient += ", unencrypted"

    def answer(self, request: str) -> str:
        reply = self._post_patiently(request)
        if reply.status in _BAD_REQUEST and self._has_schemas:
            self._has_schemas = False  # Not every server knows `response_format`.
            reply = self._post_patiently(request)
            self._has_schemas = reply.status != 200
        if reply.status != 200:
            said = reply.body.replace(self._key, "[key]") if self._key else reply.body
            cause = f"HTTP {reply.status}: {said}"
            if reply.status in _BAD_REQUEST or reply.status >= 500:
                raise ModelFailure(cause)
            raise Unavailable(f"a rate limit, {cause}" if reply.status == _TOO_MANY else cause)
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            return text_of(json.loads(reply.body)["choices"][0]["message"]["content"])
        raise BadAnswer("the answer is not a chat completion")

    def _post_patiently(self, request: str) -> _Reply:
        """Wait out a rate limit only if the server says that it is short."""
        reply = self._post_in_time(request)
        for _ in range(_MOST_WAITS):
            wait = reply.retry_after if reply.status == _TOO_MANY else ""
            if wait.isdecimal() and int(wait) <= _LONGEST_WAIT_SECONDS:
                time.sleep(int(wait))
                reply = self._post_in_time(request)
        return reply

    def _post_in_time(self, request: str) -> _Reply:
        """On a thread, as a socket's own timeout starts again with each byte that trickles in."""
        outcome: SimpleQueue[_Reply | Exception] = SimpleQueue()

        def post() -> None:
            try:
                outcome.put(self._post(request))
            except (OSError, HTTPException, ValueError) as error:
                outcome.put(error)

        Thread(target=post, daemon=True).start()
        try:
            reply = outcome.get(timeout=self._timeout)
        except Empty:
            raise ModelFailure(f"no answer in {self._timeout:g} seconds") from None
        if isinstance(reply, _Reply):
            return reply
        if reason := getattr(reply, "reason", None):  # The request did not go out.
            raise Unavailable(f"{self._url} cannot be reached: {reason}")
        raise ModelFailure(f"the connection broke: {reply}")

    def _post(self, request: str) -> _Reply:
        body: dict[str, object] = {"messages": [{"role": "user", "content": request}]}
        if self._model:
            body["model"] = self._model
        if self._has_schemas:
            shape = {"name": "memories", "strict": True, "schema": schema(strict=True)}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        headers = {"Content-Type": "application/json", "User-Agent": "gitmem"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        opener = build_opener(_NoRedirects, ProxyHandler({} if self._is_local else None))
        try:
            post = Request(self._url, json.dumps(body).encode(), headers)
            response = opener.open(post, timeout=self._timeout + 1)
        except HTTPError as refusal:
            response = refusal
        with response:
            text = response.read(_MOST_BYTES).decode(errors="replace")
            return _Reply(response.status, response.headers.get("Retry-After", ""), text)


def _checked(url: str) -> tuple[str, str]:
    """The host, and the address to post to."""
    try:
        parts = urlsplit(url)
        is_valid = parts.hostname and parts.port != 0 and url.isprintable() and " " not in url
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InvalidInput("that is not a URL", "Ollama's is http://localhost:11434/v1.")
    if parts.username or parts.password or parts.query:
        hint = f"A key is taken only from the environment: set {KEY_VARIABLE}."
        raise InvalidInput("the URL has a password or a query", hint)
    path = parts.path.rstrip("/").removesuffix(_PATH) if parts.path.strip("/") else "/v1"
    return str(parts.hostname), f"{parts.scheme}://{parts.netloc}{path}{_PATH}"


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"

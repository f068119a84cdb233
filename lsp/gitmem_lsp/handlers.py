"""Collects a module's handlers, so that they can be given to any server."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from gitmem_lsp.server import Server

F = TypeVar("F", bound=Callable[..., Any])


class Handlers:
    def __init__(self) -> None:
        self._handlers: list[tuple[str, object, Callable[..., Any]]] = []

    def on(self, method: str, options: object = None) -> Callable[[F], F]:
        """Add a handler that takes the server and the parameters."""

        def add(handler: F) -> F:
            self._handlers.append((method, options, handler))
            return handler

        return add

    def on_file(self, method: str, options: object = None) -> Callable[[F], F]:
        """Add a handler that also takes the document's file. Other documents get no answer."""

        def add(handler: F) -> F:
            def with_file(server: Server, params: Any) -> Any:
                file = server.documents.file(params.text_document.uri)
                return handler(server, file, params) if file else None

            self.on(method, options)(with_file)
            return handler

        return add

    def register(self, server: Server) -> None:
        for method, options, handler in self._handlers:
            server.feature(method, options)(partial(handler, server))

"""Sends diagnostics once typing pauses, one file at a time, so that requests can come between."""

from typing import TYPE_CHECKING

from lsprotocol import types

from gitmem.ide.diagnostics import Finding, files_with_problems, findings
from gitmem_lsp import to_lsp

if TYPE_CHECKING:
    from gitmem_lsp.server import Server

PAUSE_SECONDS = 0.1


class Publisher:
    def __init__(self, server: "Server") -> None:
        self._server = server
        self._sent: dict[str, tuple[str, list[Finding]]] = {}
        self._due: dict[str, bool] = {}
        """For each file, whether its editor waits for an answer even if nothing has changed."""
        self._closed_files: list[str] = []

    def edited(self, file: str) -> None:
        """It was opened, changed or closed. A memory can break or mend the links of others."""
        stores = self._server.stores
        others = stores.buffers if stores.memory_in(file) else ()
        self._due = {file: True} | dict.fromkeys(others, False) | self._due | {file: True}
        self._server.timers.after(PAUSE_SECONDS, self, self._next)

    def store_changed(self) -> None:
        server = self._server
        is_wanted = server.settings["checkWholeStore"]
        self._closed_files = server.ask_stores(files_with_problems) if is_wanted else []
        files = (*server.stores.buffers, *self._closed_files, *self._sent)
        self._due = dict.fromkeys(files, False) | self._due
        self._next()

    def _next(self) -> None:
        if self._due:
            file = next(iter(self._due))
            is_awaited = self._due.pop(file)
            self._server.timers.after(0, self, self._next)
            self._diagnose(file, is_awaited)

    def _diagnose(self, file: str, is_awaited: bool) -> None:
        server = self._server
        buffer = server.stores.buffers.get(file)
        found = server.ask(file, findings) if buffer or file in self._closed_files else []
        uri, before = self._sent.pop(file, (None, []))
        uri = uri if uri and not buffer else server.documents.uri(file)
        if found:
            self._sent[file] = uri, found
        if is_awaited or found != before:
            is_versioned = server.can("text_document.publish_diagnostics.version_support")
            version = buffer.version if buffer and is_versioned else None
            items = [to_lsp.diagnostic(server, file, one) for one in found]
            server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, items, version)
            )

"""Sends diagnostics once typing pauses, one file at a time, so that requests can come between."""

from lsprotocol import types

from gitmem.frontends.editor.diagnostics import Diagnostic, diagnostics, files_with_problems
from gitmem.frontends.editor.timers import Timers
from gitmem.frontends.editor.workspace import Workspace
from gitmem_lsp import to_lsp
from gitmem_lsp.connection import EditorConnection

PAUSE_SECONDS = 0.1


class Publisher:
    def __init__(self, editor: EditorConnection, stores: Workspace, timers: Timers) -> None:
        self._editor, self._stores, self._timers = editor, stores, timers
        self._sent: dict[str, tuple[str, list[Diagnostic]]] = {}
        self._due: dict[str, bool] = {}
        """The files to check, in order. True means to publish even unchanged diagnostics."""
        self._closed_files: list[str] = []

    def edited(self, file: str) -> None:
        """Queue a file for checking. For a memory, queue all buffers, as it affects their links."""
        others = self._editor.buffers if self._stores.memory_in(file) else ()
        self._due = dict.fromkeys([file, *others], False) | self._due | {file: True}
        self._timers.after(PAUSE_SECONDS, self, self._next)

    def store_changed(self, whole_store: bool) -> None:
        self._closed_files = self._stores.ask_stores(files_with_problems) if whole_store else []
        files = (*self._editor.buffers, *self._closed_files, *self._sent)
        self._due = dict.fromkeys(files, False) | self._due
        self._next()

    def _next(self) -> None:
        if self._due:
            file = next(iter(self._due))
            is_awaited = self._due.pop(file)
            self._timers.after(0, self, self._next)
            self._diagnose(file, is_awaited)

    def _diagnose(self, file: str, is_awaited: bool) -> None:
        editor, buffer = self._editor, self._editor.buffers.get(file)
        is_checked = buffer or file in self._closed_files
        found = self._stores.ask_or_report(file, diagnostics) if is_checked else []
        uri, before = self._sent.pop(file, (None, []))
        uri = uri if uri and not buffer else editor.documents.uri(file)
        if found:
            self._sent[file] = uri, found
        if is_awaited or found != before:
            is_versioned = editor.can("text_document.publish_diagnostics.version_support")
            version = buffer.version if buffer and is_versioned else None
            items = [to_lsp.diagnostic(editor, file, one) for one in found]
            params = types.PublishDiagnosticsParams(uri, items, version)
            editor.text_document_publish_diagnostics(params)

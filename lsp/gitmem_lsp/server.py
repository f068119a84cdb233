"""The server's state, its settings and its loop."""

import logging
import sys
import threading
from collections.abc import Mapping
from typing import Any

from pygls.exceptions import JsonRpcException
from pygls.io_ import StdoutWriter, run

from gitmem.frontends.editor.commands import Commands
from gitmem.frontends.editor.saving import QUIET_SECONDS, Saving
from gitmem.frontends.editor.timers import Timers
from gitmem.frontends.editor.workspace import Workspace
from gitmem_lsp.connection import EditorConnection
from gitmem_lsp.progress import ProgressReport
from gitmem_lsp.publishing import PAUSE_SECONDS, Publisher

SETTINGS: dict[str, Any] = {
    "autoCommit": True,
    "commitDelay": QUIET_SECONDS,
    "checkWholeStore": False,
    "gotoFromCode": True,
}


class Server(EditorConnection):
    def __init__(self, named_store: str | None) -> None:
        super().__init__()
        self.timers = Timers(self.protocol.lock)
        self.stores = Workspace(
            named_store, self.buffers, self.store_changed, self.fault, ProgressReport(self)
        )
        self.ask = self.stores.ask_or_report
        self.saving = Saving(self.stores, self.timers, self.warn)
        self.commands = Commands(self.stores, self.saving)
        self.settings = dict(SETTINGS)
        self.publisher = Publisher(self, self.stores, self.timers)

    def serve(self) -> int:
        """Talk on standard input and output until the editor leaves. Gives the exit status."""
        logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_no_refusal)
        self.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
        try:
            # Not pygls's asynchronous loop: a signal could not end its blocked reader.
            stop = threading.Event()
            run(stop, sys.stdin.buffer, self.protocol, error_handler=self.report_server_error)
        except SystemExit as leaving:
            return int(leaving.code or 0)
        finally:
            self.timers.close()
            self.protocol.writer = None
            self.saving.commit_all()
            self.stores.close()
        return 0

    def configure(self, given: object) -> None:
        was_whole = self.settings["checkWholeStore"]
        values = given.get("gitmem", given) if isinstance(given, Mapping) else None
        for name, value in values.items() if isinstance(values, Mapping) else ():
            if name in SETTINGS and value is not None:
                is_switch = isinstance(SETTINGS[name], bool)
                if type(value) in ((bool,) if is_switch else (int, float)):
                    self.settings[name] = value
                else:
                    wanted = "true or false" if is_switch else "a number"
                    self.warn(f"The setting {name} must be {wanted}.")
        self.saving.enabled = self.settings["autoCommit"]
        self.saving.quiet_seconds = self.settings["commitDelay"]
        if self.settings["checkWholeStore"] != was_whole:
            self.store_changed()

    def store_changed(self) -> None:
        """Refresh what the editor shows, after a pause. Any thread may call this."""
        self.timers.after(PAUSE_SECONDS, self, self._refresh)

    def _refresh(self) -> None:
        self.publisher.store_changed(self.settings["checkWholeStore"])
        if self.can("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
        if self.can("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)


def _is_no_refusal(record: logging.LogRecord) -> bool:
    """A log filter: a refused rename is an answer, and needs no traceback in the editor's log."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))

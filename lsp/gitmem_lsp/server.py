"""The server's state, its settings and its loop."""

import logging
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from operator import attrgetter
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import FeatureRequestError, JsonRpcException
from pygls.io_ import StdoutWriter, run
from pygls.lsp.server import LanguageServer

from gitmem.errors import GitmemError, explained
from gitmem.ide.commands import Commands
from gitmem.ide.page import Page
from gitmem.ide.saving import QUIET_SECONDS, Saving
from gitmem.ide.snapshot import Snapshot
from gitmem.ide.timers import Timers
from gitmem.ide.workspace import Workspace
from gitmem_lsp import to_lsp
from gitmem_lsp.capabilities import make_converter
from gitmem_lsp.documents import Documents
from gitmem_lsp.progress import ProgressReport
from gitmem_lsp.protocol import Protocol
from gitmem_lsp.publishing import PAUSE_SECONDS, Publisher

T = TypeVar("T")

SETTINGS: dict[str, Any] = {
    "autoCommit": True,
    "commitDelay": QUIET_SECONDS,
    "checkWholeStore": False,
    "gotoFromCode": True,
}


class Server(LanguageServer):
    def __init__(self, named_store: str | None) -> None:
        self.timers = Timers()
        super().__init__("gitmem", "", protocol_cls=Protocol, converter_factory=make_converter)
        self.protocol.server_info.version = None  # Looking it up would slow the start.
        self.stores = Workspace(named_store, self.store_changed, self.fault, ProgressReport(self))
        self.documents = Documents(self.stores.buffers)
        self.saving = Saving(self.stores, self.timers, self.warn)
        self.commands = Commands(self.stores, self.saving)
        self.settings = dict(SETTINGS)
        self.publisher = Publisher(self)
        self._warned: set[str] = set()

    def serve(self) -> int:
        logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_no_refusal)
        self.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
        try:
            # Not pygls's asynchronous loop: a signal could not end its blocked reader.
            run(
                threading.Event(),
                sys.stdin.buffer,
                self.protocol,
                error_handler=self.report_server_error,
            )
        except SystemExit as leaving:
            return int(leaving.code or 0)
        finally:
            self.timers.close()
            self.protocol.writer = None
            self.saving.commit_all()
            self.stores.close()
        return 0

    def can(self, capability: str, default: Any = False) -> Any:
        """What the client says of itself, by a dotted path into its capabilities."""
        with suppress(AttributeError):
            return attrgetter(capability)(self.client_capabilities) or default
        return default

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

    def ask(self, file: str, feature: Callable[[Page], Iterable[T]], **keywords: bool) -> list[T]:
        """A store that cannot be read is named once, and not with every keystroke."""
        try:
            return self.stores.ask(file, feature, **keywords)
        except (GitmemError, OSError) as error:
            self.fault(explained(error))
            return []

    def ask_stores(self, question: Callable[[Snapshot], Iterable[T]]) -> list[T]:
        try:
            return self.stores.ask_stores(question)
        except (GitmemError, OSError) as error:
            self.fault(explained(error))
            return []

    def fault(self, error: GitmemError) -> None:
        self.warn(to_lsp.explanation(error))

    def warn(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self.tell(text, types.MessageType.Warning)

    def tell(self, text: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, f"gitmem: {text}"))

    def report_server_error(self, error: Exception, source: object) -> None:
        """To the editor's log: a message would interrupt the user with each keystroke."""
        if source is not FeatureRequestError:
            logging.getLogger("gitmem").error("%s\n%s", error, getattr(error, "data", ""))

    def store_changed(self) -> None:
        """Any thread may call this."""
        self.timers.after(PAUSE_SECONDS, self, self._refresh)

    def _refresh(self) -> None:
        self.publisher.store_changed()
        if self.can("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
        if self.can("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)


def _is_no_refusal(record: logging.LogRecord) -> bool:
    """A rename that was refused is an answer, and needs no traceback in the editor's log."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))

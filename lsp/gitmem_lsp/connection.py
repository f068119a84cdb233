"""The connection to an editor: what it can do, the documents it has open, and messages to it."""

import logging
from contextlib import suppress
from operator import attrgetter
from typing import Any

from lsprotocol import types
from pygls.exceptions import FeatureRequestError
from pygls.lsp.server import LanguageServer

from gitmem.errors import GitmemError
from gitmem.frontends.editor.buffers import Buffers
from gitmem_lsp.capabilities import make_converter
from gitmem_lsp.documents import Documents
from gitmem_lsp.protocol import LockingProtocol


class EditorConnection(LanguageServer):
    protocol: LockingProtocol

    def __init__(self) -> None:
        super().__init__(
            "gitmem", "", protocol_cls=LockingProtocol, converter_factory=make_converter
        )
        self.protocol.server_info.version = None  # Looking it up would slow the start.
        self.buffers = Buffers()
        self.documents = Documents(self.buffers)
        self._warned: set[str] = set()

    def can(self, capability: str, default: Any = False) -> Any:
        """The client's capability at a dotted path, or `default` if it is absent or empty."""
        with suppress(AttributeError):
            return attrgetter(capability)(self.client_capabilities) or default
        return default

    def fault(self, error: GitmemError) -> None:
        self.warn(explanation(error))

    def warn(self, text: str) -> None:
        """Show a warning, but only once, as its cause may recur with every keystroke."""
        if text not in self._warned:
            self._warned.add(text)
            self.tell(text, types.MessageType.Warning)

    def tell(self, text: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, f"gitmem: {text}"))

    def report_server_error(self, error: Exception, source: object) -> None:
        """Log the error, since a message would interrupt the user with each keystroke."""
        if source is not FeatureRequestError:
            logging.getLogger("gitmem").error("%s\n%s", error, getattr(error, "data", ""))


def explanation(error: GitmemError) -> str:
    return f"{error.message.rstrip('.')}. {error.hint}".strip()

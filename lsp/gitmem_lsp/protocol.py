"""pygls's protocol, but each message is handled under a lock, and every request is answered."""

import threading
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest, JsonRpcServerNotInitialized
from pygls.protocol import LanguageServerProtocol

# pygls's handlers for these are removed: they keep a second text, split into lines differently.
_OWN_METHODS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)


class LockingProtocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.lock = threading.RLock()
        self._has_begun = self._has_ended = False
        for method in _OWN_METHODS:
            del self.fm.builtin_features[method]

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        with self.lock:
            method = getattr(message, "method", None)
            if (refusal := self._refusal_of(method)) is None:
                self._has_begun |= method == types.INITIALIZE
                self._has_ended |= method == types.SHUTDOWN
                super().handle_message(message)
            elif hasattr(message, "id"):  # A notification at the wrong time is only dropped.
                self._send_response(message.id, error=refusal.to_response_error())

    def _refusal_of(self, method: str | None) -> JsonRpcException | None:
        """Only `initialize` may come first, and only `exit` after `shutdown`."""
        if method in (None, types.EXIT):
            return None
        if self._has_ended:
            return JsonRpcInvalidRequest("The server has been shut down.")
        if method == types.INITIALIZE:
            return JsonRpcInvalidRequest("It was initialized already.") if self._has_begun else None
        return None if self._has_begun else JsonRpcServerNotInitialized()

"""Reads a client's capabilities without validating them.

pygls would refuse a client that names an enum value which this lsprotocol does not know.
"""

import re
from typing import Any

from lsprotocol import types
from pygls.protocol import default_converter


class RawCapabilities:
    """A client's JSON, read by the names in `ClientCapabilities`. A missing key is None."""

    def __init__(self, sent: dict[str, Any]) -> None:
        self._sent = sent

    def __getattr__(self, name: str) -> Any:
        value = self._sent.get(re.sub("_(.)", lambda found: found[1].upper(), name))
        return RawCapabilities(value) if isinstance(value, dict) else value


def make_converter() -> Any:
    converter = default_converter()  # type: ignore[no-untyped-call]
    converter.register_structure_hook(types.ClientCapabilities, lambda raw, _: RawCapabilities(raw))
    return converter

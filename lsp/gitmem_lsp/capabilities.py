"""Capabilities without the converter's generated code, which takes a fifth of the start for them.

It also lets a client have any that this version of the protocol does not know.
"""

import re
from typing import Any

import attrs
from cattrs import Converter
from lsprotocol import types
from pygls.protocol import default_converter


class Declared:
    """What a client sent, read by the names of `ClientCapabilities`. What it left out is None."""

    def __init__(self, sent: dict[str, Any]) -> None:
        self._sent = sent

    def __getattr__(self, name: str) -> Any:
        value = self._sent.get(_camel_case(name))
        return Declared(value) if isinstance(value, dict) else value


def make_converter() -> Converter:
    def offered(capabilities: types.ServerCapabilities) -> dict[str, Any]:
        values = attrs.asdict(capabilities, recurse=False).items()
        return {
            _camel_case(key): converter.unstructure(one) for key, one in values if one is not None
        }

    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    converter.register_structure_hook(types.ClientCapabilities, lambda sent, _: Declared(sent))
    converter.register_unstructure_hook(types.ServerCapabilities, offered)
    return converter


def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)

"""Imports lsprotocol's types without building those that are never used.

attrs writes and compiles the methods of each of its 550 classes on import, which would be half
of the time to the first hover. Here each class is left as written until it is first instantiated,
or asked for its fields.
"""

import sys
import threading
from typing import Any

import attrs

_building = threading.RLock()
_define = attrs.define


def import_protocol_types() -> None:
    if "lsprotocol.types" in sys.modules:
        return
    attrs.define = _define_later  # type: ignore[assignment]
    try:
        import lsprotocol.types  # noqa: F401
    finally:
        attrs.define = _define
    from lsprotocol import _hooks

    # Otherwise the converter would ask every class for its fields. `_build` does its work.
    _hooks._resolved_forward_references = True


class _Fields:
    def __get__(self, instance: object, cls: Any) -> object:
        return _build(cls).__attrs_attrs__


def _define_later(cls: Any) -> Any:
    cls.__attrs_attrs__, cls.__init__ = _Fields(), _first_init
    return cls


def _first_init(self: object, *arguments: object, **keywords: object) -> None:
    _build(type(self)).__init__(self, *arguments, **keywords)


def _build(cls: Any) -> Any:
    with _building:
        if isinstance(vars(cls)["__attrs_attrs__"], _Fields):
            # Without slots, attrs completes this very class and makes no new one.
            _define(cls, slots=False, init=True, repr=False, on_setattr=attrs.setters.NO_OP)
            attrs.resolve_types(cls, sys.modules[cls.__module__].ALL_TYPES_MAP, {})
    return cls

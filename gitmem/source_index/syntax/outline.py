"""What one source file defines, binds, imports and calls, in the same terms for every language."""

from typing import NamedTuple, TypeAlias

Reference: TypeAlias = tuple[str, ...]
"""An expression or a type as steps: `self.pool.get().close` is self, pool, get, CALL, close.

It is empty where the expression is of another form.
"""

CALL = "()"
INSTANCE = "(new)"
WRAP, UNWRAP = "(wrap)", "(unwrap)"
"""Into and out of Rust's `Option` and `Result`."""
BUILTIN = "(builtin)"
"""Stands first for a literal or a primitive type."""
UNKNOWN = "(unknown)"
"""Stands first for a receiver that is no reference."""
THIS_MODULE = "self::"
"""Rust's `self` where it starts a path."""
MODULE = "@"
"""Starts a first step that names a module as the import spells it."""
EVERYTHING = "*"
"""The name that a wildcard import binds."""

CALLABLE_KINDS = ("function", "method", "macro")
TYPE_KINDS = ("class", "struct", "union", "enum", "interface", "trait", "type")
TOP = -1
"""The scope of whatever no definition encloses."""


class Definition(NamedTuple):
    """`name` is dotted in every language. Lines count from 1, and include decorators.

    Namespaces, `impl` blocks and object literals are here too, as they lend their names.
    """

    name: str
    kind: str
    start: int
    end: int
    comment_start: int
    scope: int
    offset: int
    owner: Reference = ()
    """The type of a method that is written outside it."""
    returns: Reference = ()
    parameters: int = 0
    is_static: bool = False
    """In C: other files cannot call it."""

    @property
    def is_symbol(self) -> bool:
        return self.kind in CALLABLE_KINDS or self.kind in TYPE_KINDS


class Binding(NamedTuple):
    """A variable, field or imported name. A local one is seen only between two byte offsets."""

    name: str
    value: Reference
    scope: int
    offset: int
    within: tuple[int, int] | None
    is_import: bool = False


class Use(NamedTuple):
    """An import, a call, or a base type."""

    target: Reference
    scope: int
    offset: int
    line: int
    arguments: int = 0


class Outline(NamedTuple):
    package: str
    definitions: list[Definition]
    bindings: list[Binding]
    imports: list[Use]
    bases: list[Use]
    calls: list[Use]
    error_line: int | None
    """The first place that the grammar could not read."""


def qualified(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def spelling(reference: Reference) -> str:
    """A reference for people."""
    marks = {UNKNOWN: "…", BUILTIN: "…", INSTANCE: CALL, UNWRAP: "?"}
    steps = [marks.get(step, step).removeprefix(MODULE) for step in reference]
    text = ""
    for step in steps:
        text += step if step in (CALL, "?") or not text.strip(".") else f".{step}"
    return text

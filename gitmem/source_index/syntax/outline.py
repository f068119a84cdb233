"""What one source file defines, binds, imports and calls, in the same terms for every language."""

from typing import NamedTuple, TypeAlias

Reference: TypeAlias = tuple[str, ...]
"""An expression or a type as steps: `self.pool.get().close` is self, pool, get, CALL, close.

It is empty where the expression is of another form.
"""

CALL = "()"
INSTANCE = "(new)"
WRAP, UNWRAP = "(wrap)", "(unwrap)"
"""Steps into and out of Rust's `Option` and `Result`."""
BUILTIN = "(builtin)"
"""The first step for a literal or a primitive type."""
UNKNOWN = "(unknown)"
"""The first step for a receiver that cannot be written as steps, such as `items[0]`."""
THIS_MODULE = "self::"
"""Rust's `self` where it starts a path."""
MODULE = "@"
"""The prefix of a first step that names a module, spelled as in the import: `@os.path`."""
EVERYTHING = "*"
"""The name that a wildcard import binds."""

CALLABLE_KINDS = ("function", "method", "macro")
TYPE_KINDS = ("class", "struct", "union", "enum", "interface", "trait", "type")
TOP = -1
"""The scope of whatever no definition encloses."""


class Definition(NamedTuple):
    """A function or type, or a namespace, `impl` block or object literal that qualifies names.

    `name` is dotted in every language. Lines count from 1, and include decorators. `scope` is the
    position of the enclosing definition. The class's `repr` goes into a stored digest.
    """

    name: str
    kind: str
    start: int
    end: int
    comment_start: int
    scope: int
    offset: int
    owner: Reference = ()
    """For a method that is defined outside its type, that type: `A` in `void A::f() {}`."""
    returns: Reference = ()
    parameters: int = 0
    is_static: bool = False
    """Whether it is private to its file, as C's `static` functions and macros are."""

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


class NameUse(NamedTuple):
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
    imports: list[NameUse]
    bases: list[NameUse]
    calls: list[NameUse]
    error_line: int | None
    """The first place that the grammar could not read."""


def qualified(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def spelling(reference: Reference) -> str:
    """A reference as it is shown to people."""
    marks = {UNKNOWN: "…", BUILTIN: "…", INSTANCE: CALL, UNWRAP: "?"}
    steps = [marks.get(step, step).removeprefix(MODULE) for step in reference]
    text = ""
    for step in steps:
        text += step if step in (CALL, "?") or not text.strip(".") else f".{step}"
    return text

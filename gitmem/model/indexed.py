"""The id prefix, types and trust level that distinguish indexed source from memories."""

from collections.abc import Iterable

from gitmem.errors import GitmemError

PREFIX = "code:"
MODULE, FUNCTION, CHUNK = TYPES = ("Module", "Function", "Chunk")
TRUST = "indexed-source"

_ASKED_AS = ("module", "function", "class", "chunk")


class NotAMemory(GitmemError):
    code = "indexed-source"

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is indexed source, which cannot be edited and has no history")
        self.hint = (
            "Edit the file itself, then run `gitmem ingest`."
            " To save a memory about it: gitmem add TEXT --cite PATH::symbol"
        )


def is_indexed_id(name: str) -> bool:
    return name.startswith(PREFIX)


def may_name_source(name: str) -> bool:
    """Whether a name could mean indexed source: a whole `code:` id, or just `PATH::symbol`."""
    return is_indexed_id(name) or "::" in name


def asks_for_source(types: str | Iterable[str] | None) -> bool:
    asked = [types] if isinstance(types, str) else types or ()
    return any(one.strip().lower() in _ASKED_AS for one in asked)

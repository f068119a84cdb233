"""Finds a header's value in the shapes that Obsidian's property editor and Claude Code give it."""

import re
from collections.abc import Mapping

from gitmem.model.document import Document, HeaderEntry
from gitmem.model.header import Node, Value
from gitmem.model.vocabulary import canonical_key

_NULLS = ("", "~", "null", "Null", "NULL")
_OTHER_KEYS = {
    "alias": "aliases",
    "tag": "tags",
    **dict.fromkeys(("date created", "date_created", "creation date", "creation_date"), "created"),
}
_ONLY_AT_THE_TOP = ("verified", "generated", "sources")
_ONE_LINK = r"\[\[(?:[^\[\]|]*/)?([^\[\]|#]+)[^\[\]]*\]\]|\[([^\[\]]+)\]\([^()]*\)"


def stand_ins_of(entries: Mapping[str, HeaderEntry]) -> dict[str, HeaderEntry]:
    """Obsidian's older keys and its plugins', and those that Claude Code moves to `metadata`."""
    nested = entries["metadata"].node if "metadata" in entries else None
    pairs = nested.pairs if nested and isinstance(nested.value, dict) else []
    moved = (HeaderEntry(canonical_key(str(key.value)), key, node) for key, node in pairs)
    found = {entry.name: entry for entry in moved if entry.name not in _ONLY_AT_THE_TOP}
    return found | {key: entries[old] for old, key in _OTHER_KEYS.items() if old in entries}


def without_nulls(node: Node, is_prose: bool) -> Value:
    """A value without what an emptied property, or an emptied item of its list, leaves behind."""
    if isinstance(node.value, list) and node.children:
        return [value for child in node.children if (value := without_nulls(child, is_prose))]
    return "" if node.style == "plain" and node.value in _NULLS and not is_prose else node.value


def name_in(document: Document) -> str:
    """The `name` by which Claude Code knows a memory, and links to it."""
    entry = document.entry("name")
    name = without_nulls(entry.node, is_prose=False) if entry else ""
    return " ".join(unlinked(name).split()) if isinstance(name, str) else ""


def line_in(value: Value) -> str:
    if not isinstance(value, str):
        found = "a list" if isinstance(value, list) else "keys and values"
        raise ValueError(f"expected text, found {found}; put it in quotes")
    return value.strip()


def only_line(value: Value) -> str:
    """Obsidian's property editor writes a list even for one value."""
    return line_in(value[0] if isinstance(value, list) and len(value) == 1 else value)


def unlinked(text: str) -> str:
    """The name in a value that is one link, such as `[[Gardens]]`."""
    link = re.fullmatch(_ONE_LINK, text) if text.startswith("[") else None
    return (link[1] or link[2]).strip() if link else text


def word_in(value: Value) -> str:
    """A value's text, or that of the first in its list."""
    return unlinked(line_in(value[0] if isinstance(value, list) else value))

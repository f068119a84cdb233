"""Merges two versions of a header, key by key. A key that only one side changed keeps its bytes."""

import re
from collections.abc import Hashable
from contextlib import suppress

from gitmem.model import editing
from gitmem.model.dates import parse_date
from gitmem.model.document import Document
from gitmem.model.fields import keyed
from gitmem.model.header import Value
from gitmem.model.ids import fold
from gitmem.model.rendering import render_header
from gitmem.model.value_merge import Clash, changed_one, merge_items, merge_values
from gitmem.model.vocabulary import WORD_LIST_KEYS

# Tools set these times on every save, so two values are no conflict: the latest or earliest wins.
_TIMESTAMPS = {"generated": max, "updated": max, "modified": max, "lastmod": max, "created": min}
_LISTS = (*WORD_LIST_KEYS, "sources", "verified")
_SIGNED = ("retired", "disputed")
_COMMENT = re.compile(r"(?m)(?:^|(?<=[ \t]))#(?: .*|(?<![^\n]#).*)")
_AFTER_THE_KEYS = ""


def merge_headers(base: Document, ours: Document, theirs: Document) -> tuple[str, list[Clash]]:
    """The merged text between the `---` lines. Each side has `\\n` line ends and no error."""
    if base.header in (ours.header, theirs.header) or ours.header == theirs.header:
        return changed_one(base.header, ours.header, theirs.header), []
    clashes: list[Clash] = []
    sides = (base, ours, theirs)
    old, mine, other = map(_texts_by_key, sides)
    values: dict[str, Value] = {}
    header = ""
    for name in dict.fromkeys(entry.name for side in (theirs, ours) for entry in side.entries):
        value = _merged_value(name, sides, clashes)
        entry = theirs.entry(name) or ours.entry(name)
        if value is not None and entry:
            key = str(entry.key.value)
            values[key] = value
            preferred = changed_one(old.get(name), mine.get(name), other.get(name))
            header += _text_for(key, value, [preferred, other.get(name), mine.get(name)])
    header += changed_one(*(texts[_AFTER_THE_KEYS] for texts in (old, mine, other)))
    # YAML anchors or unequal indentation can make the joined lines mean something else.
    if keyed(_as_document(header).fields) != keyed(values):
        header = Document(render_header(values)).header
    added = (one for side in (theirs, ours) for one in _COMMENT.findall(side.header))
    lost = [one for one in dict.fromkeys(added) if one not in base.header and one not in header]
    return header + "".join(f"{comment}\n" for comment in lost), clashes


def _merged_value(name: str, sides: tuple[Document, ...], clashes: list[Clash]) -> Value | None:
    entries = (side.entry(name) for side in sides)
    base, ours, theirs = (entry.node.value if entry else None for entry in entries)
    if base in (ours, theirs) or ours == theirs:
        return changed_one(base, ours, theirs)
    if name in _LISTS or any(map(_is_list, (ours, theirs))):
        old, mine, other = (editing.items_of(side, name) for side in sides)
        return merge_items(old, mine, other, lambda item: _identity(name, item)) or None
    if name == "session":
        return theirs or ours
    if name in _TIMESTAMPS and ours and theirs:
        with suppress(ValueError):
            return _TIMESTAMPS[name](theirs, ours, key=_time_of)
    if name in _SIGNED and ours and theirs:  # Taken whole, as who, when and why belong together.
        clashes.append(Clash((name,), ours))
        return theirs
    merged: Value | None = merge_values(base, ours, theirs, clashes, (name,))
    return merged


def _is_list(value: Value | None) -> bool:
    return isinstance(value, list) or (isinstance(value, str) and value.startswith("[["))


def _identity(name: str, item: Value) -> Hashable:
    if name == "sources":  # Two entries for one resource are one item, whatever their pins.
        entry = keyed(item) if isinstance(item, dict) else {"resource": item}
        return repr((entry.get("resource", item), entry.get("project")))
    return fold(item).lstrip("#") if name == "tags" and isinstance(item, str) else repr(item)


def _time_of(value: Value) -> int:
    return parse_date(str(keyed(value).get("at") if isinstance(value, dict) else value))


def _texts_by_key(document: Document) -> dict[str, str]:
    """Each key's lines, with the comments above them."""
    texts, start = {}, document.header_start
    for entry in document.entries:
        last = document.header_start + max(entry.key.end, entry.node.end) - 1
        end = max(start, document.end_of_line(last))
        texts[entry.name], start = document.text[start:end], end
    return {**texts, _AFTER_THE_KEYS: document.text[start : document.header_end]}


def _text_for(key: str, value: Value, texts: list[str | None]) -> str:
    """The lines that give `key` this value, reusing or editing one of `texts` if possible."""
    written = [one for one in map(_as_document, filter(None, texts)) if len(one.entries) == 1]
    for document in written:
        if document.entries[0].node.value == value:
            return document.header
    for document in written:
        with suppress(editing.EditRefused):
            if isinstance(value, list):
                document = editing.remove_items(document, key, lambda item: item not in value)
                for item in value[len(editing.items_of(document, key)) :]:
                    document = editing.add_item(document, key, item)
            return editing.set_field(document, key, value).header
    return Document(render_header({key: value})).header


def _as_document(header: str) -> Document:
    return Document(f"---\n{header}---\n")

"""Edits that change only the bytes that they set.

Each splices the text, then parses it again to confirm that the header now says what was
meant and nothing else. A header that defeats this is refused, never rewritten.
"""

import re
from collections.abc import Callable

from gitmem.model.document import Document, HeaderEntry, tidy_body, with_line_ends
from gitmem.model.fields import as_list, tags_of, words_of
from gitmem.model.header import Node, Value
from gitmem.model.rendering import after_colon, inline, list_item, render_header
from gitmem.model.vocabulary import WORD_LIST_KEYS, canonical_key

# A comment on a key's line, before a value that starts below it.
_COMMENT = re.compile(r"(?:[ \t]+[|>][-+\d]*)?([ \t]+#[^\r\n]*)(?=[\r\n])")


class EditRefused(Exception):
    def __init__(self, message: str, line: int, code: str = "frontmatter") -> None:
        super().__init__(message)
        self.line = line
        self.code = code


def set_field(document: Document, key: str, value: Value) -> Document:
    _require_header(document)
    entry = document.entry(key)
    if entry is None:
        text = _with_new_key(document, key, value)
    elif entry.node.value == value:
        return document
    else:
        text = _with_new_value(document, entry, value)
    return confirmed(document, text, key, value)


def unset_field(document: Document, key: str) -> Document:
    _require_header(document)
    name = canonical_key(key)
    text = document.text
    for entry in reversed(document.entries):
        if entry.name == name and document.root:
            start, end = _span_to_remove(document, document.root, entry.key, entry.node)
            text = text[:start] + text[end:]
    return document if text == document.text else confirmed(document, text, key, None)


def items_of(document: Document, key: str) -> list[Value]:
    """A key's value as a list, whether it was typed as a YAML list, as `a, b` or as one item."""
    _require_header(document)
    entry = document.entry(key)
    if entry is None or entry.node.value in ("~", "null"):
        return []
    value = entry.node.value
    if isinstance(value, str) and entry.name in WORD_LIST_KEYS:
        return list(tags_of(value) if entry.name == "tags" else words_of(value))
    if isinstance(value, str) and re.fullmatch(r"(\[\[[^\[\]]+\]\][\s,]*)+", value):
        return re.findall(r"\[\[[^\[\]]+\]\]", value)
    return as_list(value)


def add_item(document: Document, key: str, item: Value) -> Document:
    items = [*items_of(document, key), item]
    entry = document.entry(key)
    if entry is None or not isinstance(entry.node.value, list) or not entry.node.children:
        return set_field(document, key, items)
    last = entry.node.children[-1]
    place = document.header_start + last.end
    if entry.node.style == "flow":
        addition = ", " + inline(item, entry.name, in_flow=True)
    else:
        first = document.header_start + entry.node.start
        indent = re.split(r"\S", document.text[document.start_of_line(first) : first])[0]
        place = document.end_of_line(place)
        below = f"{document.newline}{indent}  "
        addition = f"{indent}- {list_item(entry.name, item, below)}{document.newline}"
    text = document.text[:place] + addition + document.text[place:]
    return confirmed(document, text, key, items)


def remove_items(document: Document, key: str, unwanted: Callable[[Value], bool]) -> Document:
    """Remove the unwanted items from a key's list, and the key itself if none is left."""
    while True:
        items = items_of(document, key)
        kept = [item for item in items if not unwanted(item)]
        entry = document.entry(key)
        if entry is None or len(kept) == len(items):
            return document
        if not kept:
            return unset_field(document, key)
        if not isinstance(entry.node.value, list) or not entry.node.children:
            return set_field(document, key, kept)
        position = next(position for position, item in enumerate(items) if unwanted(item))
        document = remove_item(document, key, position)


def remove_item(document: Document, key: str, position: int) -> Document:
    """Remove one item from a YAML list of several."""
    items, entry = items_of(document, key), document.entry(key)
    assert entry is not None
    node = entry.node.children[position]
    start, end = _span_to_remove(document, entry.node, node, node)
    text = document.text[:start] + document.text[end:]
    return confirmed(document, text, key, items[:position] + items[position + 1 :])


def set_body(document: Document, body: str) -> Document:
    if document.error and not document.has_header:
        _require_header(document)  # Nothing tells where an unclosed header ends.
    body = tidy_body(body)
    if body == document.body:
        return document
    start, end = document.body_span
    newline = document.newline
    before, after = document.text[:start], document.text[end:]
    if start == end:
        before, after = document.text[: document.body_start], newline
        if document.has_header:
            before += newline if before.endswith(("\n", "\r")) else newline * 2
    return with_body_changed(document, before + with_line_ends(body, newline) + after)


def append_to_body(document: Document, addition: str) -> Document:
    """Add a paragraph, or an item to the list that the body ends with."""
    start, end = document.body_span
    if start == end:
        return set_body(document, addition)
    addition = addition.strip("\r\n").rstrip()
    last_line = document.text[document.start_of_line(end) : end]
    both_items = all(re.match(r"\s*([-*+]|\d+[.)]) ", line) for line in (last_line, addition))
    place = end + len(re.split(r"[\r\n]", document.text[end:])[0])
    added = with_line_ends(("\n" if both_items else "\n\n") + addition, document.newline)
    after = document.text[place:] or document.newline
    return with_body_changed(document, document.text[:place] + added + after)


def with_body_changed(document: Document, text: str) -> Document:
    """Parse `text`, which is `document` with a changed body.

    If the new body would be mistaken for a header, an empty header is put before it.
    """
    edited = Document(text)
    if document.has_header or document.error or not (edited.has_header or edited.error):
        return edited
    start = document.body_start
    return Document(text[:start] + render_header({}, document.newline) + text[start:])


def _require_header(document: Document) -> None:
    if document.error:
        line = document.line_at(document.header_start + document.error.offset)
        raise EditRefused(str(document.error), line, document.error.code)


def _with_new_key(document: Document, key: str, value: Value) -> str:
    root, text, newline = document.root, document.text, document.newline
    if not document.has_header:
        place, addition = document.body_start, render_header({key: value}, newline)
    elif root and root.style == "flow":
        place = document.header_start + (root.children[-1].end if root.children else root.end - 1)
        addition = (", " if root.children else "") + inline({key: value})[1:-1]
    else:
        indent = _indent(document)
        place = document.header_end
        addition = f"{indent}{inline(key)}:{after_colon(key, value, newline, indent)}{newline}"
    return text[:place] + addition + text[place:]


def _with_new_value(document: Document, entry: HeaderEntry, value: Value) -> str:
    base, text, node = document.header_start, document.text, entry.node
    colon = text.find(":", base + entry.key.end) + 1
    in_flow = document.root is not None and document.root.style == "flow"
    if in_flow:
        new = " " + inline(value, entry.name, in_flow=True)
    else:
        new = after_colon(entry.name, value, document.newline, _indent(document))
    gap = text[colon : base + node.start]
    end = base + node.end
    if node.start == node.end:
        end = colon
    elif (comment := _COMMENT.match(text, colon)) and comment.end() < end:
        new += comment[1]
    elif gap and not gap.strip(" \t") and new.startswith(" "):
        new = gap + new[1:]
    return text[:colon] + new + text[end:]


def _span_to_remove(document: Document, parent: Node, first: Node, last: Node) -> tuple[int, int]:
    """The span to cut to remove the children `first` to `last`, with their comma or their lines."""
    base = document.header_start
    if parent.style != "flow":
        start = base + first.start
        if isinstance(parent.value, list):
            start = document.text.rfind("-", base, start)
        return document.start_of_line(start), document.end_of_line(base + last.end)
    start, end = document.start_of_line(base + first.start), document.end_of_line(base + last.end)
    around = document.text[start : base + first.start] + document.text[base + last.end : end]
    if re.fullmatch(r"\s*,?\s*(#.*\s*)?", around):
        return start, end  # Alone on its lines: the neighbours keep their comments.
    before = [child for child in parent.children if child.end < first.start]
    after = [child for child in parent.children if child.start > last.end]
    if after:
        return base + first.start, base + after[0].start
    return base + (before[-1].end if before else first.start), base + last.end


def _indent(document: Document) -> str:
    if not document.entries:
        return ""
    start = document.header_start + document.entries[0].key.start
    return " " * (start - document.start_of_line(start))


def confirmed(before: Document, text: str, key: str, value: Value | None) -> Document:
    """Parse the edited text. Raise unless `key` now has `value` and no other key has changed."""
    after = Document(text)
    name = canonical_key(key)
    entry = after.entry(key)
    if after.error and after.error.code == "too-large":
        raise EditRefused(str(after.error), 1, "too-large")
    others = [
        [(other.key.value, other.node.value) for other in document.entries if other.name != name]
        for document in (before, after)
    ]
    if after.error or others[0] != others[1] or (entry.node.value if entry else None) != value:
        old = before.entry(key)
        message = f"'{key}' cannot be changed without rewriting other parts of this header"
        raise EditRefused(message, before.line_of(old.key) if old else 1)
    return after

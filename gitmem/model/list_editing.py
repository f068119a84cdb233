"""Gives a list in a header new items. Those that stay keep their bytes and their comments."""

from difflib import SequenceMatcher

from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.header import Node, Value
from gitmem.model.rendering import inline, list_item

_MOST_ONE_BY_ONE = 50  # Each change parses the header again.


def set_items(document: Document, key: str, items: list[Value]) -> Document:
    entry = document.entry(key)
    if not (items and entry and isinstance(entry.node.value, list) and entry.node.children):
        return editing.set_field(document, key, items)
    old, new = ([_identity(entry.name, one) for one in side] for side in (entry.node.value, items))
    changes = [one for one in SequenceMatcher(None, old, new).get_opcodes() if one[0] != "equal"]
    sizes = (max(end - start, last - first) for _, start, end, first, last in changes)
    if sum(sizes) > _MOST_ONE_BY_ONE:
        return editing.set_field(document, key, items)
    # From last to first, so that the earlier positions stay valid.
    for _, start, end, first, last in reversed(changes):
        for position, item in enumerate(items[first:last], start):
            change = replace_item if position < end else _insert_item
            document = change(document, key, position, item)
        for position in reversed(range(start + last - first, end)):
            document = editing.remove_item(document, key, position)
    return document


def replace_item(document: Document, key: str, position: int, item: Value) -> Document:
    """Write another item in the place of one. A comment after it stays."""
    items, parent = editing.items_of(document, key), _list_under(document, key)
    node, base, text = parent.children[position], document.header_start, document.text
    start = base + node.start
    in_flow = parent.style == "flow"
    if in_flow or node.style == "flow":
        written = inline(item, key, in_flow=in_flow)
    else:
        below = document.newline + " " * (start - document.start_of_line(start))
        written = list_item(key, item, below)
    items = [*items[:position], item, *items[position + 1 :]]
    return editing.confirmed(document, text[:start] + written + text[base + node.end :], key, items)


def _insert_item(document: Document, key: str, position: int, item: Value) -> Document:
    items, parent = editing.items_of(document, key), _list_under(document, key)
    if position == len(items):
        return editing.add_item(document, key, item)
    base, text = document.header_start, document.text
    if parent.style == "flow":
        place = base + parent.children[position].start
        written = inline(item, key, in_flow=True) + ", "
    else:
        dash = text.rfind("-", base, base + parent.children[position].start)
        place = document.start_of_line(dash)
        indent, newline = text[place:dash], document.newline
        written = f"{indent}- {list_item(key, item, f'{newline}{indent}  ')}{newline}"
        if position:  # A comment above an item belongs to that item.
            place = document.end_of_line(base + parent.children[position - 1].end)
    items = [*items[:position], item, *items[position:]]
    return editing.confirmed(document, text[:place] + written + text[place:], key, items)


def _list_under(document: Document, key: str) -> Node:
    entry = document.entry(key)
    assert entry is not None
    return entry.node


def _identity(key: str, item: Value) -> str:
    return repr(item.lstrip("#") if key == "tags" and isinstance(item, str) else item)

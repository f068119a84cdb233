"""Sets some keys of one record in a list, and leaves its other keys and its comments alone."""

from collections.abc import Mapping

from gitmem.model import editing
from gitmem.model.document import Document
from gitmem.model.header import Node, Value
from gitmem.model.list_editing import replace_item
from gitmem.model.rendering import inline
from gitmem.model.vocabulary import canonical_key


def update_record(
    document: Document, key: str, position: int, values: Mapping[str, str]
) -> Document:
    """Set keys of the item at `position` in the list under `key`.

    An empty value removes its key. An item that is a plain string is replaced by a mapping.
    """
    items, entry = editing.items_of(document, key), document.entry(key)
    old = items[position]
    new = _updated(old if isinstance(old, dict) else {}, values)
    items = [*items[:position], new, *items[position + 1 :]]
    if entry is None or new == old:
        return document
    if not isinstance(entry.node.value, list) or not entry.node.children:
        return editing.set_field(document, key, items)
    node = entry.node.children[position]
    if not (isinstance(old, dict) and node.style == "block"):
        return replace_item(document, key, position, new)
    start = document.header_start + node.start
    below = document.newline + " " * (start - document.start_of_line(start))
    return editing.confirmed(document, _with_lines_changed(document, node, new, below), key, items)


def _updated(record: dict[str, Value], values: Mapping[str, str]) -> dict[str, Value]:
    spellings = {canonical_key(name): name for name in record}
    wanted = {spellings.get(name, name): value for name, value in values.items()}
    return {name: value for name, value in (record | wanted).items() if wanted.get(name) != ""}


def _with_lines_changed(document: Document, node: Node, new: dict[str, Value], below: str) -> str:
    """The document's text with a block mapping changed to `new`.

    Its lines are edited from last to first, so that the earlier offsets stay valid.
    """
    base, text = document.header_start, document.text
    had = {str(name.value) for name, _ in node.pairs}
    added = (f"{below}{name}: {inline(new[name], name)}" for name in new if name not in had)
    end = len(text[: document.end_of_line(base + node.end)].rstrip("\r\n"))
    text = text[:end] + "".join(added) + text[end:]
    for name_node, value in reversed(node.pairs):
        name, start, end = str(name_node.value), base + name_node.start, base + value.end
        if name not in new:
            line_end = len(document.text[: document.end_of_line(end)].rstrip("\r\n"))
            if name_node is node.pairs[0][0]:  # The next key takes its place after the dash.
                text = text[:start] + text[line_end:].lstrip()
            else:
                text = text[:start].rstrip() + text[line_end:]
        elif new[name] != value.value:
            pair = f"{inline(name)}: {inline(new[name], canonical_key(name))}"
            text = text[:start] + pair + text[end:]
    return text

"""Turns a body into a tree of a few known elements, so that the page never handles HTML.

HTML in a memory stays text, an image is only named, and a link has an address only if it leads
to a memory, the web or a mailbox.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import pyromark

from gitmem.model.links import anchor_key
from gitmem.model.logseq import with_outlines_as_lists
from gitmem.model.tables import with_bars_escaped
from gitmem.model.wikilinks import WIKILINK

_OPTIONS = (
    pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_STRIKETHROUGH
)
_DEEPEST = 40
_SAFE_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
# A URL in plain text, without trailing punctuation or unpaired brackets.
_BARE_ADDRESS = re.compile(
    r"\b(https?://(?:[\w.~:/?#@!$&*+,;=%-]|\([\w.,%-]*\))+(?<![.:?!*,;]))", re.IGNORECASE
)
_VERBATIM = ("code-block", "html-block", "memory-link", "web-link", "dead-link", "image")
_PLAIN = {
    "Paragraph": "paragraph",
    "BlockQuote": "quote",
    "CodeBlock": "code-block",
    "HtmlBlock": "html-block",
    "Item": "item",
    "Table": "table",
    "TableHead": "head",
    "TableRow": "row",
    "TableCell": "cell",
    "Emphasis": "emphasis",
    "Strong": "strong",
    "Strikethrough": "struck",
}
_LEAVES = {"Code": "code", "InlineHtml": "html", "FootnoteReference": "footnote-mark"}
_BREAKS = {"HardBreak": "break", "Rule": "rule"}

Targets: TypeAlias = Callable[[str, bool], tuple[str, str] | None]
"""Maps a link's destination, and whether it is a wikilink, to a memory's id and anchor."""


@dataclass(frozen=True)
class Element:
    """`value` is a link's address or id, a heading's level, a list's start or a note's name."""

    kind: str
    children: list["Element | str"] = field(default_factory=list)
    value: str = ""
    anchor: str = ""


def tree_of(body: str, targets: Targets) -> list[Element | str]:
    open_elements = [Element("body")]
    events: Any = pyromark.events(with_bars_escaped(with_outlines_as_lists(body)), options=_OPTIONS)
    for event in events:
        name, detail = _named(event)
        siblings = open_elements[-1].children
        if name == "Start":
            open_elements.append(_opened(detail, targets))
        elif name == "End":
            closed = open_elements.pop()
            if closed.kind == "heading":
                closed = replace(closed, anchor=anchor_key(_text_of(closed).replace("#", "")))
            # Past the deepest level, drop the element and keep its children.
            kept = [closed] if len(open_elements) < _DEEPEST else closed.children
            open_elements[-1].children.extend(kept)
        elif name == "TaskListMarker":
            siblings.append(Element("done" if detail else "to-do"))
        elif name in _BREAKS:
            siblings.append(Element(_BREAKS[name]))
        elif name in _LEAVES:
            siblings.append(Element(_LEAVES[name], [detail]))
        elif name == "SoftBreak":
            siblings.append(" ")
        elif any(element.kind in _VERBATIM for element in open_elements[-_DEEPEST:]):
            siblings.append(detail)
        else:
            siblings.extend(_with_links(detail))
    return open_elements[0].children


def _named(variant: Any) -> tuple[str, Any]:
    """An event's or tag's name, and its details if the parser gave any."""
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def _opened(tag: Any, targets: Targets) -> Element:
    name, detail = _named(tag)
    if name == "Heading":
        return Element("heading", value=detail["level"].removeprefix("H"))
    if name == "List":
        return Element("bullets") if detail is None else Element("numbers", value=str(detail))
    if name == "FootnoteDefinition":
        return Element("footnote", value=detail)
    if name in ("Link", "Image"):
        return _link(detail, name == "Image", targets)
    return Element(_PLAIN[name])


def _link(link: dict[str, Any], is_image: bool, targets: Targets) -> Element:
    address = ("mailto:" if link["link_type"] == "Email" else "") + link["dest_url"]
    page = WIKILINK.fullmatch(address)  # Logseq's `[label]([[page]])`.
    if found := targets(
        page[1] if page else address, bool(page) or isinstance(link["link_type"], dict)
    ):
        return Element("memory-link", value=found[0], anchor=anchor_key(found[1]))
    if is_image:
        return Element("image", value=address)
    return Element("web-link" if _SAFE_ADDRESS.match(address) else "dead-link", value=address)


def _with_links(text: str) -> list[Element | str]:
    parts = enumerate(_BARE_ADDRESS.split(text))
    return [Element("web-link", [part], part) if at % 2 else part for at, part in parts if part]


def _text_of(part: Element | str) -> str:
    return part if isinstance(part, str) else "".join(map(_text_of, part.children))

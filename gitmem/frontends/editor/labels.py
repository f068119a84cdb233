"""Footnotes, and the labels of links by reference. Each holds within one memory."""

import re
from typing import NamedTuple

from gitmem.ide.blocks import outside_code
from gitmem.ide.page import Page
from gitmem.ide.results import Span
from gitmem.model.ids import fold
from gitmem.model.parsing import Parsed

_DEFINITION = re.compile(r"(?<![^\r\n]) {0,3}\[([^\[\]\r\n]+)\]:[ \t]*([^\r\n]*)")
# In `[text](url)` and `[text][label]`, the text is no label.
_MENTION = re.compile(r"(?<![\[\\])\[(\^[^\[\]\s]+(?=\])|[^\[\]\r\n]+(?=\](?!\(|\[[^\]^])))")


class Label(NamedTuple):
    name: str
    """With its `^`, if it is a footnote."""
    span: Span
    """Of the name, where it is defined."""
    meaning: str


def labels_in(memory: Parsed) -> dict[str, Label]:
    """By folded name. Of two definitions, the first counts."""
    labels: dict[str, Label] = {}
    text = memory.document.text
    for found in _DEFINITION.finditer(outside_code(memory)) if "]:" in text else ():
        name, meaning = (text[slice(*found.span(group))] for group in (1, 2))
        labels.setdefault(fold(name), Label(name, found.span(1), meaning))
    return labels


def label_at(page: Page, offset: int) -> tuple[Span, Label] | None:
    """Where the cursor's label is written, and its definition."""
    if page.memory and (labels := labels_in(page.memory)):
        for span, key in _mentions(page.memory):
            if span[0] - 1 <= offset <= span[1] and key in labels:
                return span, labels[key]
    return None


def mentions_of(memory: Parsed, label: Label) -> list[Span]:
    """Its definition among them."""
    return [span for span, key in _mentions(memory) if key == fold(label.name)]


def _mentions(memory: Parsed) -> list[tuple[Span, str]]:
    spans = (found.span(1) for found in _MENTION.finditer(outside_code(memory)))
    return [(span, fold(memory.document.text[slice(*span)])) for span in spans]

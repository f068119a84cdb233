"""Footnotes, and the labels of links by reference. A label is local to its memory."""

import re
from typing import NamedTuple

from gitmem.frontends.editor.blocks import outside_code
from gitmem.frontends.editor.open_file import OpenFile
from gitmem.frontends.editor.results import Span
from gitmem.model.ids import fold
from gitmem.model.parsing import Parsed

_DEFINITION = re.compile(r"(?<![^\r\n]) {0,3}\[([^\[\]\r\n]+)\]:[ \t]*([^\r\n]*)")
# Matches a footnote or a label, but not the `text` of `[text](url)` or `[text][label]`.
_MENTION = re.compile(r"(?<![\[\\])\[(\^[^\[\]\s]+(?=\])|[^\[\]\r\n]+(?=\](?!\(|\[[^\]^])))")


class LinkLabel(NamedTuple):
    name: str
    """A footnote's name starts with `^`."""
    span: Span
    """Where the name is written in the definition."""
    meaning: str


def labels_in(memory: Parsed) -> dict[str, LinkLabel]:
    """The labels that a memory defines, by folded name. Of two definitions, the first counts."""
    labels: dict[str, LinkLabel] = {}
    text = memory.document.text
    for found in _DEFINITION.finditer(outside_code(memory)) if "]:" in text else ():
        name, meaning = (text[slice(*found.span(group))] for group in (1, 2))
        labels.setdefault(fold(name), LinkLabel(name, found.span(1), meaning))
    return labels


def label_at(doc: OpenFile, offset: int) -> tuple[Span, LinkLabel] | None:
    """Where the cursor's label is written, and its definition."""
    if doc.memory and (labels := labels_in(doc.memory)):
        for span, key in _mentions(doc.memory):
            if span[0] - 1 <= offset <= span[1] and key in labels:
                return span, labels[key]
    return None


def mentions_of(memory: Parsed, label: LinkLabel) -> list[Span]:
    """Everywhere that a label is written, its definition included."""
    return [span for span, key in _mentions(memory) if key == fold(label.name)]


def _mentions(memory: Parsed) -> list[tuple[Span, str]]:
    spans = (found.span(1) for found in _MENTION.finditer(outside_code(memory)))
    return [(span, fold(memory.document.text[slice(*span)])) for span in spans]

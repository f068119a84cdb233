"""Parses a wikilink."""

import re
from typing import TYPE_CHECKING

from gitmem.model.links import WrittenLink

if TYPE_CHECKING:  # A hook needs the patterns, and has no time to import YAML.
    from gitmem.model.document import Document

WIKILINK = re.compile(r"\[\[([^\[\]\r\n]+)\]\]")
WIKILINK_IN_TEXT = re.compile(r"`[^`]*`|\[\[(?![\s:])([^\[\]\r\n]+)\]\]")
"""For text that no markdown parser reads. Code has no group, and `[[ -f a ]]` does not match."""


def wikilink(document: "Document", rel: str, inner: str, start: int) -> WrittenLink | None:
    """The link that this text between `[[` and `]]` makes, if any."""
    padded = inner.partition("|")[0].removesuffix("\\")
    text = padded.strip()
    if not text or "://" in text:
        return None
    name, _, anchor = (part.strip() for part in text.partition("#"))
    start += len(padded) - len(padded.lstrip())
    line = document.line_at(start)
    return WrittenLink(rel, text, name, anchor, True, line, start, start + len(name))


def label_of(written: str) -> str:
    """The words that a reader sees of `[[name]]` or `[[name|label]]`."""
    name, _, label = written[2:-2].partition("|")
    return (label or name).strip()

"""Headings and blocks as the targets of links."""

import re

from gitmem.frontends.editor.results import Span
from gitmem.model.links import WrittenLink, anchor_key, anchor_keys
from gitmem.model.markup import Heading, Place
from gitmem.model.parsing import Parsed

_AFTER_WIKI_NAME = re.compile(r"[ \t]*#[ \t]*((?:[^|\]\\\r\n]|\\(?!\|))*)")
_AFTER_ANGLED_PATH = re.compile(r"(?:\?[^#>]*)?#([^>\r\n]*)")
_AFTER_PATH = re.compile(r"(?:\?[^#\s)]*)?#((?:[^\s()]|\([^\s()]*\))*)")
_FITS_A_WIKILINK = re.compile(r"""[^\[\]|#^"'\\]+""")


def anchor_span(link: WrittenLink, text: str) -> Span:
    """Where a link's anchor is written. If it has none, an empty span at the end of its name."""
    angled = text[link.start - 1 : link.start] == "<"
    pattern = _AFTER_WIKI_NAME if link.wiki else _AFTER_ANGLED_PATH if angled else _AFTER_PATH
    if found := pattern.match(text, link.end):
        return found.start(1), found.start(1) + len(found[1].rstrip())
    return link.end, link.end


def place_named(memory: Parsed, anchor: str) -> Place | None:
    places = memory.markup.places
    return next((one for key in anchor_keys(anchor) for one in places if one.key == key), None)


def heading_at(memory: Parsed, offset: int) -> Heading | None:
    return next((one for one in memory.markup.headings if one.start <= offset <= one.end), None)


def sections(memory: Parsed) -> dict[Heading, int]:
    """Where each heading's section ends, without the blank lines before the next."""
    text, ends = memory.document.text, {}
    unclosed: list[Heading] = []
    for heading in [*memory.markup.headings, None]:
        end = heading.start if heading else len(text)
        while end and text[end - 1].isspace():
            end -= 1
        while unclosed and (heading is None or unclosed[-1].level >= heading.level):
            ends[unclosed.pop()] = end
        if heading:
            unclosed.append(heading)
    return {heading: max(ends[heading], heading.end) for heading in memory.markup.headings}


def anchor_for(heading: Heading, *, as_text: bool) -> str:
    """The heading as a link names it: by its text where that works, else by GitHub's slug."""
    repeat = heading.place.key.removeprefix(anchor_key(heading.text.replace("#", "")))
    if as_text and not repeat and _FITS_A_WIKILINK.fullmatch(heading.text):
        return heading.text
    slug = re.sub(r"[^\w -]", "", heading.text.lower()).replace(" ", "-")
    return f"{slug}-{repeat}" if repeat else slug

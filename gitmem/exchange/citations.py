"""Turns the ways in which other tools name a file or a page into `sources`."""

import re
from collections.abc import Iterable

from gitmem.model.header import Value

_LABELLED = re.compile(r"(?i)(?:\bsources?:|\[sources?\])[^\S\n]+`?([^\s`]{1,500})")
_PLACE = re.compile(
    r"(?P<path>[\w./@+-]+)(?:(?::|#L)(?P<first>\d+)(?:[-–]L?(?P<last>\d+)|:\d+)?|::[\w.]+)?"
)
_FILE_NAME = re.compile(r"\w\w\.[A-Za-z][A-Za-z0-9]{0,7}\Z")


def resource_named(word: str) -> str | None:
    """The URL, or file and lines, that a word names, in gitmem's spelling. Otherwise None."""
    word = word.lstrip("(<\"'`").rstrip(".,;:)>\"'`")
    if re.match(r"https?://\S", word):
        return word
    place = _PLACE.fullmatch(word)
    if place is None or not re.search(r"[^\W\d]", place["path"]):
        return None
    if place["first"]:
        last = f"-L{place['last']}" if place["last"] else ""
        return f"{place['path']}#L{place['first']}{last}"
    return word if _FILE_NAME.search(place["path"]) else None


def labelled_in(text: str) -> list[str]:
    """What a text cites as `Source: PLACE` or `[source] PLACE`."""
    return list(filter(None, map(resource_named, _LABELLED.findall(text))))


def cite(fields: dict[str, Value], resources: Iterable[str]) -> None:
    """Set `sources` in the header fields, unless it is set already."""
    if unique := dict.fromkeys(resources):
        fields.setdefault("sources", [{"resource": resource} for resource in unique])

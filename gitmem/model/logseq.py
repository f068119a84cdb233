"""Logseq's conventions: the name of a page's file, and the `key:: value` lines that open it."""

import re
from datetime import date

from gitmem.model.ids import last_segment

_JOURNAL = r"(?:^|/)journals/(\d{4})[_-](\d\d)[_-](\d\d)"
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_PROPERTY = r"[ \t]*(?:-[ \t]+)?([\w-]+)::(?:[ \t]+([^\r\n]*))?(?:\r\n?|\n|\Z)"
_LISTED = r"#?\[\[([^\[\]]+)\]\]|([^,，\s](?:(?!#?\[\[)[^,，])*)"
# Logseq puts no dash before a top-level heading, so markdown takes the blocks under it for code.
# The same goes for those under a page's properties.
_OUTLINE = (
    r"(?m)(^#{1,6} .*\n(?:[ \t]*[\w-]+:: .*\n)*+|\A(?:[\w-]+:: .*\n)++\r?\n)"
    r"(\t-(?!\S).*(?:\n\t.*)*)"
)
_QUERY = r"(?is)#\+BEGIN_(QUERY|SRC|EXAMPLE|EXPORT)\b(?:(?!#\+BEGIN_).)*?#\+END_\1"


def name_of_file(memory_id: str) -> str:
    """A file's name as a title: `tools___tongs` is `tools/tongs`, and `Why%3F` is `Why?`."""
    name = last_segment(memory_id)
    if "___" in name:
        name = re.sub(r"(?<=[^_])___(?=[^_])", "/", name)
    if "%" in name:
        name = re.sub(r"(?i)%(2[235aef]|3[acef]|[57]c)", lambda code: chr(int(code[1], 16)), name)
    return name


def page_name(memory_id: str) -> str:
    """The name that Logseq's links use for a file, unless a graph is set up otherwise."""
    return page_names(memory_id)[0]


def page_names(memory_id: str) -> list[str]:
    """A journal's are like `Mar 14th, 2024` and `2024-03-14`."""
    if "journals/" in memory_id and (found := re.search(_JOURNAL + r"\Z", memory_id)):
        try:
            day = date(*map(int, found.groups()))
        except ValueError:
            return [name_of_file(memory_id)]
        endings = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
        month = _MONTHS.split()[day.month - 1]
        return [f"{month} {day.day}{endings.get(day.day, 'th')}, {day.year}", day.isoformat()]
    return [name_of_file(memory_id)]


def page_properties(text: str, start: int) -> dict[str, str]:
    """The properties in the first block of the body that begins at `start`."""
    properties: dict[str, str] = {}
    line = re.compile(_PROPERTY).match if "::" in text else None
    while line and (found := line(text, start)):
        if properties and found[0].lstrip().startswith("-"):
            break
        properties[found[1].lower()] = (found[2] or "").strip()
        start = found.end()
    return properties


def pages_listed(value: str) -> list[str]:
    """The names in a value such as `kiln, [[Big oven]]`."""
    return [linked or plain.strip() for linked, plain in re.findall(_LISTED, value)]


def with_outlines_as_lists(body: str) -> str:
    """The same text for a markdown parser, with every offset kept."""
    if "\n\t-" not in body:
        return body
    return re.sub(_OUTLINE, lambda found: found[1] + re.sub(r"(?m)^\t", " ", found[2]), body)


def with_queries_masked(body: str) -> str:
    """The same text without the brackets in `#+BEGIN_QUERY` and its like, which hold code."""
    return re.sub(_QUERY, lambda found: found[0].replace("[", "("), body) if "#+" in body else body

"""Tells notes that only share a template from notes that make the same statement."""

import re

from gitmem.index.catalogue import Row
from gitmem.model.ids import fold, last_segment

_READ = 50_000
# Queries, comments, headings, embeds, links, tags, placeholders and labels that await a value.
_NOT_PROSE = (
    r"(?ms)^[ \t]*+(?:- )?```[ \t]*(?:dataview\w*|base|query|tasks|leaflet)\b.*?(?:```|\Z)"
    r"|<!--.*?(?:-->|\Z)|%%.*?(?:%%|\Z)|<%.*?(?:%>|\Z)|\{\{[^{}]*\}\}"
    r"|^[ \t]*+(?:- )?(?:#{1,6} [^\n]*|[\w-]++::[^\n]*|[^\n:]{1,40}:[* \t]*$)"
    r"|!?\[\[[^\[\]]*\]\]|!\[[^\[\]]*\]\([^()]*\)|\[[ xX]\]|(?<!\S)#[\w/-]+"
)
_DAY = r"(?<!\d)(?:19|20)\d\d[-_./]?(?:[01]\d(?:[-_./]?[0-3]\d)?|[WQ]\d\d?)(?!\d)"


def has_prose(body: str) -> bool:
    return re.search(r"[^\W_]", re.sub(_NOT_PROSE, "", body[:_READ])) is not None


def are_of_different_days(one: Row, other: Row) -> bool:
    """Whether each is named for a day, a week or a month, as daily notes are, and not the same."""
    first, second = (re.match(_DAY, last_segment(row.id)) for row in (one, other))
    if not (first and second) or first[0] == second[0]:
        return False
    # Decision records are named for their day too, but then go on to name their subject.
    return fold(first.string[first.end() :]) == fold(second.string[second.end() :])

"""Tells notes that only share a template from notes that make the same statement."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from gitmem.index.catalogue import Row
from gitmem.model.ids import fold, folder_of, last_segment
from gitmem.model.links import PLACEHOLDER

_READ = 50_000
_NOT_PROSE = "(?ms)" + "|".join(
    (
        # Queries and comments.
        r"^[ \t]*+(?:- )?```[ \t]*(?:dataview\w*|base|query|tasks|leaflet)\b.*?(?:```|\Z)",
        rf"<!--.*?(?:-->|\Z)|%%.*?(?:%%|\Z)|{PLACEHOLDER}",
        # Headings, properties, and the titles of callouts and tables.
        r"^[ \t]*+(?:- )?(?:#{1,6} |[\w-]++::|> ?\[!)[^\n]*|^\|[^\n]*\n\|[ :|-]+$",
        # Labels, rows and questions that await an answer.
        r"^[ \t]*+(?:- )?[^\n:]{1,40}:[* \t]*$|^\|[^\n|]*\|[ |]+$",
        r"^[^\n.]{1,100}(?:[?？…]|\.\.\.)[*_ \t]*$|^[ \t]*+\d+[.)][ \t]*$",
        # Embeds, links, boxes and tags.
        r"!?\[\[[^\[\]]*\]\]|!\[[^\[\]]*\]\([^()]*\)|\[[ xX]\]|(?<!\S)#[\w/-]+",
    )
)
_TEMPLATE_FOLDER = r"(?i)(?:^|/)[\W\d_]*templates?(?:/|$)"
_DATE_PART = (
    r"(?:\d++(?:st|nd|rd|th|[年月日년월일])?|(?<![^\W\d_])(?:[wq]\d\d?|week"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|(?:sept?|nov|dec)(?:ember)?|oct(?:ober)?"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)(?![^\W\d_]))"
)
_DATE = rf"{_DATE_PART}(?:[-_./, ]*+{_DATE_PART})*+"
_HAS_A_YEAR = r"(?=.{6})(?:.*\D)?(?:19|20)\d\d"


class Subject(NamedTuple):
    """What a note's name says that it is about, and what the note says of that."""

    text: str
    """Its body, without what a template put there."""
    is_headed_by_its_name: bool
    dates: tuple[str, ...]
    series: str
    """Its name, with `*` for a date."""

    def is_other_than(self, other: "Subject") -> bool:
        """Whether they are two days of one series, or one form filled in for two names."""
        if "*" in self.series and self.series == other.series:
            return self.dates != other.dates
        is_same_form = self.is_headed_by_its_name and other.is_headed_by_its_name
        return is_same_form and self.series != other.series and self.text == other.text


def is_template(row: Row) -> bool:
    return re.search(_TEMPLATE_FOLDER, folder_of(row.id)) is not None


def lines_of(templates: Iterable[str]) -> frozenset[str]:
    return frozenset(line.strip() for body in templates for line in body[:_READ].split("\n"))


def subject_of(row: Row, body: str, template_lines: frozenset[str]) -> Subject:
    lines = body[:_READ].split("\n")
    is_headed = fold(lines[0].rstrip()) == f"# {fold(last_segment(row.id))}"
    own = (line for line in lines[is_headed:] if line.strip() not in template_lines)
    # `add` names a memory after its statement, in which a date is a value and not the subject.
    is_statement = body.startswith(row.title.rstrip("…")) and not row.title[:1].isdigit()
    name = fold(row.id)
    dates = [] if is_statement else re.findall(_DATE, name)
    dates = [one for one in dates if re.match(_HAS_A_YEAR, one)]
    for date in dates:
        name = name.replace(date, "*")
    return Subject("\n".join(own).strip(), is_headed, tuple(dates), last_segment(name))


def has_prose(text: str) -> bool:
    return re.search(r"[^\W_]", re.sub(_NOT_PROSE, "", text)) is not None

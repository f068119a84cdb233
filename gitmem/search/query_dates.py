"""Reads the days and months that a query names, as periods in seconds since the epoch."""

import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime

from gitmem.model.fading import DAY

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), start=1)}
_MONTH = f"({'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS.split())}|sept)"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_WRITTEN = rf"(?ai)\b(?:{_DAY} (?:of )?)?{_MONTH}\b\.?(?: {_DAY}\b)?(?:,? (?:of )?(\d{{4}})\b)?"
_NUMERIC = r"\b(\d{4})-(\d\d)(?:-(\d\d))?\b"
_DAYS_BACK = {"today": (0, 0), "yesterday": (1, 1), "this week": (7, 0), "last week": (14, 1)}


def periods_in(query: str, now: int, before: int, after: int) -> Iterator[tuple[int, int]]:
    """The start and end of each period. A calendar date is widened by `before` and `after`."""
    for words, (first, last) in _DAYS_BACK.items():
        if words in query.lower():
            yield (now // DAY - first) * DAY, (now // DAY - last + 1) * DAY
    for year, month, day in _calendar_dates(query, time.gmtime(now)):
        try:
            start = datetime(year, month, day or 1, tzinfo=UTC).timestamp()
            next_month = datetime(year + month // 12, month % 12 + 1, 1, tzinfo=UTC).timestamp()
        except ValueError:
            continue
        yield int(start) - before, int(start + DAY if day else next_month) + after


def _calendar_dates(query: str, today: time.struct_time) -> Iterator[tuple[int, int, int]]:
    """Each date's year, month and day, with day 0 for a whole month."""
    lowered = query.lower()
    # These cheap tests spare most queries the compiling of a pattern.
    if not any(map(str.isdigit, query)) and "in " not in lowered:
        return
    for year, month, day in re.findall(_NUMERIC, query) if "-" in query else ():
        yield int(year), int(month), int(day or 0)
    if any(name in lowered for name in _MONTH_NUMBERS):
        for found in re.finditer(_WRITTEN, query):
            day, month, year = found[1] or found[3], _MONTH_NUMBERS[found[2][:3].lower()], found[4]
            # A month's name alone may be another word: `may`, `march`.
            if day or year or lowered[: found.start()].split()[-1:] == ["in"]:
                latest_year = today.tm_year - 1 if month > today.tm_mon else today.tm_year
                yield int(year or latest_year), month, int(day or 0)

"""Reads the days and months that a query names, as local periods in seconds since the epoch."""

import re
from collections.abc import Iterator
from datetime import date

from gitmem.model.dates import local_time, start_of

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), start=1)}
_MONTH = f"({'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS.split())}|sept)"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_WRITTEN = rf"(?ai)\b(?:{_DAY} (?:of )?)?{_MONTH}\b\.?(?: {_DAY}\b)?(?:,? (?:of )?(\d{{4}})\b)?"
_NUMERIC = r"\b(\d{4})-(\d\d)(?:-(\d\d))?\b"
_DAYS_BACK = {"today": (0, 0), "yesterday": (1, 1), "this week": (7, 0), "last week": (14, 1)}


def periods_in(query: str, now: int, before: int, after: int) -> Iterator[tuple[int, int]]:
    """The start and end of each period. A calendar date is widened by `before` and `after`."""
    today = local_time(now).date()
    for words, (first, last) in _DAYS_BACK.items():
        if words in query.lower():
            yield start_of(today, -first), start_of(today, 1 - last)
    for year, month, day in _calendar_dates(query, today):
        try:
            start = date(year, month, day or 1)
            next_month = date(year + month // 12, month % 12 + 1, 1)
        except ValueError:
            continue
        yield (
            start_of(start) - before,
            (start_of(start, 1) if day else start_of(next_month)) + after,
        )


def _calendar_dates(query: str, today: date) -> Iterator[tuple[int, int, int]]:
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
                latest_year = today.year - 1 if month > today.month else today.year
                yield int(year or latest_year), month, int(day or 0)

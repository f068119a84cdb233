"""The authors and the days that a question names."""

import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.filters import EVERYTHING, Selection
from gitmem.index.query import Clause
from gitmem.index.words import index_texts
from gitmem.model.fading import DAY
from gitmem.model.traits import TELLS_WHEN

_FOR_AUTHOR, _FOR_DATE, _FOR_TELLING_WHEN = 2.0, 3.0, 1.4
_ASKING_WHEN = ("when ", "since when", "how long", "what year", "which year", "what date")
# What happened on a day is often written down a little later.
_BEFORE, _AFTER = DAY, 3 * DAY
_MOST_PERIODS, _CHARACTERS_READ = 8, 2000
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), start=1)}
_MONTH = f"({'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS.split())}|sept)"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_WRITTEN = rf"(?ai)\b(?:{_DAY} (?:of )?)?{_MONTH}\b\.?(?: {_DAY}\b)?(?:,? (?:of )?(\d{{4}})\b)?"
_NUMERIC = r"\b(\d{4})-(\d\d)(?:-(\d\d))?\b"
_DAYS_BACK = {"today": (0, 0), "yesterday": (1, 1), "this week": (7, 0), "last week": (14, 1)}

Period = tuple[int, int]


class Named(NamedTuple):
    authors: list[str]
    periods: list[Period]
    asks_when: bool

    def lifts(self, row: Row) -> dict[str, float]:
        in_period = any(start <= row.created < end for start, end in self.periods)
        return {
            "author": _FOR_AUTHOR if row.author in self.authors else 1,
            "date": _FOR_DATE if in_period else 1,
            "when": _FOR_TELLING_WHEN if self.asks_when and row.traits & TELLS_WHEN else 1,
        }

    def selections(self) -> Iterator[Selection]:
        """The memories that are lifted, which words alone might leave too far down."""
        for author in self.authors:
            yield EVERYTHING.narrowed("author = ?", author)
        for period in self.periods:
            yield EVERYTHING.narrowed("created between ? and ?", *period)


def named_in(view: View, query: str, clauses: Sequence[Clause], now: int) -> Named:
    query = query[:_CHARACTERS_READ]
    words = {word.removesuffix("'s") for clause in clauses for word in clause.words}
    authors = view.catalogue.authors()
    named = [author for author in authors if _name_of(author) in words]
    periods = list(dict.fromkeys(_periods(query, now)))[:_MOST_PERIODS]
    asks_when = query.lower().startswith(_ASKING_WHEN)
    return Named(named if len(named) < len(authors) else [], periods, asks_when)


def _name_of(actor: str) -> str | None:
    """What people call an actor: `ada` for `human:Ada Byron`, `codex` for `codex/1.2`."""
    kind, _, name = actor.rpartition(":")
    return None if kind == "process" else index_texts(name)[0].partition(" ")[0]


def _periods(query: str, now: int) -> Iterator[Period]:
    lowered = query.lower()
    for words, (first, last) in _DAYS_BACK.items():
        if words in lowered:
            yield (now // DAY - first) * DAY, (now // DAY - last + 1) * DAY
    if not any(map(str.isdigit, query)) and "in " not in lowered:
        return
    for year, month, day in re.findall(_NUMERIC, query) if "-" in query else ():
        yield from _period(int(year), int(month), int(day or 0))
    if any(name in lowered for name in _MONTH_NUMBERS):
        for found in re.finditer(_WRITTEN, query):
            day, month, year = found[1] or found[3], _MONTH_NUMBERS[found[2][:3].lower()], found[4]
            # A month's name alone may be another word: `may`, `march`.
            if day or year or lowered[: found.start()].split()[-1:] == ["in"]:
                today = time.gmtime(now)
                latest = today.tm_year - (month > today.tm_mon)
                yield from _period(int(year or latest), month, int(day or 0))


def _period(year: int, month: int, day: int) -> Iterator[Period]:
    from datetime import UTC, datetime

    try:
        start = datetime(year, month, day or 1, tzinfo=UTC).timestamp()
        next_month = datetime(year + month // 12, month % 12 + 1, 1, tzinfo=UTC).timestamp()
    except ValueError:
        return
    yield int(start) - _BEFORE, int(start + DAY if day else next_month) + _AFTER

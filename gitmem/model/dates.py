"""Dates as people type them. One that could mean two days is refused, never guessed.

In a file, a time without a zone is UTC, so that every clone reads the same moment. Typed into a
command, it is the person's own.
"""

import re
import time
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

_SECONDS = {"min": 60, "h": 3600, "d": 86400, "w": 604800, "mo": 2592000, "y": 31536000}
_SPAN = r"(\d{1,6}) ?(min(?:ute)?|h(?:our)?|d(?:ay)?|w(?:eek)?|mo(?:nth)?|y(?:ear)?)s?(?: ago)?"
# A time such as `202603021015`, as note apps write it. Read as milliseconds since the epoch, it
# would be in 1976.
_NOTE_STAMP = r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d[0-5]\d"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECONDS_FROM = 10**11
_LONGEST_DATE = 80


def iso(seconds: float) -> str:
    return (_EPOCH + timedelta(seconds=int(seconds))).isoformat().replace("+00:00", "Z")


def local_time(seconds: float) -> datetime:
    moment = _EPOCH + timedelta(seconds=int(seconds))
    with suppress(OverflowError, OSError, ValueError):  # Systems know no zones for far years.
        return moment.astimezone()
    return moment


def start_of(day: date, days_later: int = 0) -> int:
    """When a local day begins. Where clocks change, a day is not 24 hours."""
    return _seconds(datetime.combine(day + timedelta(days_later), datetime.min.time()), local=True)


def parse_date(text: str, *, local: bool = False) -> int:
    """A date as seconds since the epoch. A ValueError says why a text is not one."""
    text = " ".join(text.split())
    try:
        if re.fullmatch(r"\d{9,13}(\.\d+)?", text) and not re.fullmatch(_NOTE_STAMP, text):
            number = float(text)
            return int(number / 1000 if number >= _MILLISECONDS_FROM else number)
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = _parse_spelling(text)
        return _seconds(moment, local)
    except OverflowError:
        raise ValueError(f"'{text}' is not a date") from None


def parse_span(text: str) -> int | None:
    """The seconds in `30d` or `2 weeks ago`, or None for any other text."""
    found = re.fullmatch(_SPAN, text.strip().lower())
    if found is None:
        return None
    unit = next(seconds for name, seconds in _SECONDS.items() if found[2].startswith(name))
    return int(found[1]) * unit


def parse_bound(text: str, *, end: bool) -> int:
    """The start or end of a period in seconds since the epoch, from a date or a span like `30d`.

    Days are local. With `end`, a date without a time means the last second of that day.
    """
    now = int(time.time())
    if (span := parse_span(text)) is not None:
        return now - span
    days_back = {"today": 0, "yesterday": 1}.get(text.strip().lower())
    if days_back is None:
        start = parse_date(text, local=True)
    else:
        start = start_of(local_time(now).date(), -days_back)
    if not end or names_a_time(text):
        return start
    with suppress(OverflowError):
        return start_of(local_time(start).date(), 1) - 1
    return start + _SECONDS["d"] - 1


def names_a_time(text: str) -> bool:
    return re.search(r"\d:\d|\dT\d|\d{9}|\d ?[ap]m", text, re.IGNORECASE) is not None


def _seconds(moment: datetime, local: bool) -> int:
    if local and moment.tzinfo is None:
        with suppress(OverflowError, OSError, ValueError):
            return int(moment.timestamp())
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).timestamp())


def _parse_spelling(text: str) -> datetime:
    from dateutil import parser

    def zone(name: str | None, offset: int | None) -> int | None:
        if name and offset is None:
            raise LookupError(name)
        return offset

    def read(day_first: bool, fill: int) -> datetime:
        default = datetime(2000 + 4 * fill, fill, fill)  # noqa: DTZ001
        return parser.parse(plain, default=default, dayfirst=day_first, tzinfos=zone)

    if len(text) > _LONGEST_DATE or not re.search(r"\d{4}|\d[./-]\d+[./-]\d", text):
        raise ValueError(f"'{text[:_LONGEST_DATE]}' is not a date; write it like 2026-03-02")
    plain = re.sub(r"(\d{4}) ?[年년] ?(\d+) ?[月월] ?(\d+) ?[日일]", r"\1-\2-\3 ", text)
    # People and JavaScript mean east of Greenwich by `GMT+1`; dateutil reads it as west.
    plain = re.sub(r"(?i)(?:GMT|UTC) ?([-+][\d:]+)(?: \(.*\))?", r"\1", plain)
    year_first = re.match(r"\d{4}\D|\d{8}", plain) is not None
    try:
        first, refilled, swapped = read(False, 1), read(False, 3), read(not year_first, 1)
    except LookupError as error:
        raise ValueError(f"'{text}' has the zone name {error}; use an offset like +01:00") from None
    except (ValueError, ArithmeticError):
        raise ValueError(f"'{text}' is not a date; write it like 2026-03-02") from None
    if first != refilled:
        raise ValueError(f"'{text}' lacks a day, month or year; write it like 2026-03-02")
    if first != swapped:
        raise ValueError(
            f"'{text}' is ambiguous: it could be {first:%Y-%m-%d} or {swapped:%Y-%m-%d}"
        )
    if not re.search(r"\d{4}", text):
        raise ValueError(f"'{text}' is ambiguous: give the year in four digits")
    return first

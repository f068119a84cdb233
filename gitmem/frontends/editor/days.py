"""Daily notes: memories that are named after a date, and the words for a day."""

import posixpath
from datetime import date, timedelta

from gitmem.errors import InvalidInput
from gitmem.frontends.editor.edited_store import EditedStore
from gitmem.model.dates import local_time, parse_date, parse_span
from gitmem.model.ids import fold, folder_of
from gitmem.model.links import resolve_name

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DEFAULT_FOLDER = "event"


def named_days() -> dict[str, date]:
    today = date.today()  # noqa: DTZ011 The user's local date is wanted.
    ahead = {"today": 0, "yesterday": -1, "tomorrow": 1}
    for word, step in (("next", 1), ("last", -1)):
        for days in range(step, 8 * step, step):
            ahead[f"{word} {_WEEKDAYS[(today.weekday() + days) % 7]}"] = days
    return {name: today + timedelta(days) for name, days in ahead.items()}


def day_named(typed: str) -> date:
    """The day meant by `next friday`, `2 days ago`, `in 3 weeks`, or a date."""
    days, text = named_days(), fold(typed)
    seconds = parse_span(text.removeprefix("in "))
    try:
        if seconds is not None:
            sign = 1 if text.startswith("in ") else -1
            return days["today"] + sign * timedelta(timedelta(seconds=seconds).days)
        return days.get(text) or local_time(parse_date(typed, local=True)).date()
    except (ValueError, OverflowError) as error:
        hint = "Give a date, or words such as `today`, `next friday` or `2 days ago`."
        raise InvalidInput(str(error), hint) from None


def note_for(store: EditedStore, day: date) -> str:
    """The id of that day's note. A new one goes in the folder of the latest daily note."""
    if found := resolve_name(str(day), store.names, by_label=False):
        return found[0]
    latest = store.view.latest_daily_note()
    return posixpath.join(folder_of(latest) if latest else _DEFAULT_FOLDER, str(day))

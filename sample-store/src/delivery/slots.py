"""Opens delivery slots."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

DEPOT = ZoneInfo("Europe/London")


def generate_slots(today):
    for slot_date in (today + timedelta(days=ahead) for ahead in range(1, 15)):
        for local_start in (time(hour) for hour in range(7, 22)):
            yield slot_date, local_start, datetime.combine(slot_date, local_start, DEPOT)

"""What became of the memories that `learn` saved in this clone."""

from contextlib import suppress
from dataclasses import replace

from gitmem.digests.database import has_digests, opened
from gitmem.digests.lessons import SavedLesson, saved_lessons
from gitmem.errors import GitmemError
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.reads.listing import Entry
from gitmem.reads.pages import Page


def memory_of(view: View, lesson: SavedLesson) -> Row | None:
    """A lesson's memory, wherever it has moved. None if it is gone, or was never written."""
    event = view.history.event_of_op(lesson.op)
    return event and view.catalogue.get(view.history.latest_name(lesson.memory, event.position))


def standing_lessons(view: View) -> list[tuple[SavedLesson, Row]]:
    """Each lesson whose memory is still in this store, the latest said first."""
    lessons: list[SavedLesson] = []
    if has_digests(view.layout):
        # Damage to the digests must not stop a review or a tidying. `learn` reports it.
        with suppress(GitmemError), opened(view.layout) as database:
            lessons = saved_lessons(database)
    return [(one, row) for one in lessons if (row := memory_of(view, one))]


def with_quotes(view: View, page: Page[Entry]) -> Page[Entry]:
    quotes = {row.id: lesson.quote for lesson, row in standing_lessons(view)}
    quoted = (replace(entry, quote=quotes.get(entry.id) or None) for entry in page.results)
    return replace(page, results=tuple(quoted))

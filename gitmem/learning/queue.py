"""The memories that `learn` saved, each with the words that it rests on, and their review."""

from collections.abc import Mapping, Sequence

from gitmem.citations.staleness import stale_numbers
from gitmem.digests.outcomes import standing_lessons
from gitmem.errors import InvalidInput, require_one_of, some_of
from gitmem.index.cache import View
from gitmem.learning.results import Lesson
from gitmem.model.dates import iso
from gitmem.model.printable import counted
from gitmem.reads.names import find
from gitmem.reads.pages import Page, cut, page_of
from gitmem.writes import lifecycle
from gitmem.writes.draft import Draft


def lessons(
    view: View, name: str | None, session: str | None, waiting: bool, limit: int, offset: int
) -> Page[Lesson]:
    only = name and find(view, name).id
    found = [
        (lesson, row)
        for lesson, row in standing_lessons(view)
        if not (waiting and (row.inactive or row.trust == "human-reviewed"))
        and session in (None, lesson.session)
        and only in (None, row.id)
    ]
    results = [
        Lesson(
            *(row.id, row.revision, row.title, view.catalogue.contents(row.number).body, row.type),
            *(lesson.session, lesson.host, iso(lesson.time), lesson.speaker, lesson.quote),
            replaces=tuple(lesson.replaces),
            store=view.layout.root,
        )
        for lesson, row in cut(found, limit, offset)
    ]
    return page_of(results, len(found), offset)


def review(draft: Draft, names: Sequence[str], verdict: str, revisions: Mapping[str, str]) -> None:
    """Accept or reject several at once, or none. Rejecting deletes, and `learn` remembers it.

    One that is stale is not accepted, but named in a note.
    """
    require_one_of(("accept", "reject"), verdict, "a verdict")
    ids = list(dict.fromkeys(find(draft.view, name, writing=True).id for name in names))
    learned = {row.id for _, row in standing_lessons(draft.view)}
    if not ids or (others := [id_ for id_ in ids if id_ not in learned]):
        message = f"`learn` did not save {others[0]} in this clone" if ids else "no memory is named"
        raise InvalidInput(message, "Nothing was saved. `gitmem review` takes any memory.")
    intent = draft.intent
    stale = _stale(draft.view, ids) if verdict == "accept" else []
    ids = [memory_id for memory_id in ids if memory_id not in stale]
    for memory_id in ids:
        draft.intent = intent._replace(if_revision=revisions.get(memory_id, intent.if_revision))
        if verdict == "accept":
            lifecycle.review(draft, memory_id, verdict)
        else:
            lifecycle.delete(draft, memory_id)
    draft.intent = intent
    if len(ids) != 1:
        draft.subject = f"{verdict.title()} {counted(len(ids), 'learned memory')}"
        draft.path, draft.notes = None, []
    else:
        draft.subject = f"{verdict.title()} {ids[0]}"
    if stale:
        draft.notes.append(f"The code of {some_of(stale)} has changed: review it as stale.")


def _stale(view: View, ids: Sequence[str]) -> list[str]:
    """Accepting one of these would vouch for changed code, which the queue does not show."""
    rows = [find(view, memory_id) for memory_id in ids]
    numbers = stale_numbers(view, [row.number for row in rows])
    return [row.id for row in rows if row.number in numbers]

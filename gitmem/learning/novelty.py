"""How a proposed memory stands to what the store has, or had."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from gitmem.delivery.likeness import Wording, repeats_any
from gitmem.digests.lessons import Candidate, SavedLesson
from gitmem.digests.outcomes import memory_of
from gitmem.errors import GitmemError
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.ids import fold
from gitmem.reads.names import find
from gitmem.reads.similar import similar_to

DUPLICATE, REJECTED = "a memory says it already", "it was rejected before"
# These touch a memory's header, and do not say it anew.
_NOT_RESTATING = ("review", "verify", "prove", "mv", "used", "link", "unlink")


def stated_at(view: View, row: Row) -> float:
    """When what a memory says was last said. For a learned one, that is its session's time."""
    history = view.history
    steps = history.steps(row.id)
    if not steps or steps[0].after != row.revision:
        return row.updated
    edits = (
        one for one in steps[:-1] if history.event_at(one.position).action not in _NOT_RESTATING
    )
    return max(row.created, next((step.time for step in edits), 0))


def rejected_lessons(view: View, lessons: Sequence[SavedLesson]) -> list[SavedLesson]:
    """Those that were deleted, undone, retired or disputed."""
    written = (one for one in lessons if view.history.event_of_op(one.op))
    return [one for one in written if _is_rejected(memory_of(view, one))]


def named_by(view: View, candidate: Candidate) -> Iterator[Row]:
    """The active memories that a candidate claims to supersede."""
    for name in candidate.supersedes:
        with suppress(GitmemError):
            if not (row := find(view, name, writing=True)).inactive:
                yield row


def why_not_new(
    view: View, candidate: Candidate, rejected: Sequence[SavedLesson], replaced: Sequence[Row]
) -> str | None:
    """Why saving this would add nothing, or None. It may have the title of one that it replaces."""
    if any(is_same(candidate, one) or _is_reworded(candidate, one) for one in rejected):
        return REJECTED
    catalogue = view.catalogue
    titled = [row for row in catalogue.with_title(candidate.title) if row not in replaced]
    similar = filter(None, map(catalogue.get, similar_to(view, candidate.text)))
    repeated = [
        row for row in similar if repeats_any(candidate.text, [catalogue.contents(row.number).body])
    ]
    same = [*catalogue.with_text(candidate.text), *titled, *repeated]
    if any(not row.inactive for row in same):
        return DUPLICATE
    if any(map(_is_rejected, same)):
        return REJECTED
    # What was once superseded may become true again, but only by superseding in its turn.
    return DUPLICATE if same and not replaced else None


def is_same(one: Candidate, other: Candidate | SavedLesson) -> bool:
    return fold(one.title) == fold(other.title) or repeats_any(one.text, [other.text])


def _is_reworded(candidate: Candidate, rejected: SavedLesson) -> bool:
    """Whether it is drawn from the very words of a rejected one, or has nearly its title."""
    return candidate.quote == rejected.quote or Wording(candidate.title).repeats(
        Wording(rejected.title)
    )


def _is_rejected(row: Row | None) -> bool:
    return row is None or not {"retired", "disputed"}.isdisjoint(row.inactive)

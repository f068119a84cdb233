"""How a proposed memory stands to what the store has, or had."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from gitmem.delivery.likeness import Wording, repeats_any
from gitmem.delivery.visibility import scope_at
from gitmem.digests.lessons import Candidate, SavedLesson
from gitmem.digests.outcomes import memory_of
from gitmem.errors import GitmemError
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.model.ids import fold
from gitmem.model.vocabulary import scopes_around
from gitmem.reads.names import find
from gitmem.reads.similar import sharing_words
from gitmem.settings.projects import working_folder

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
    # What another project was told does not reach this one.
    scopes = set(map(fold, scopes_around(scope_at(view.layout, working_folder()))))
    same = [row for row in _saying(view, candidate, replaced) if fold(row.scope) in scopes]
    if any(not row.inactive for row in same):
        return DUPLICATE
    if any(map(_is_rejected, same)):
        return REJECTED
    # What was once superseded may become true again, but only by superseding in its turn.
    return DUPLICATE if same and not replaced else None


def is_same(one: Candidate, other: SavedLesson) -> bool:
    is_plain = fold(one.title) == fold(other.title) or repeats_any(one.text, [other.text])
    return is_plain or _restates(one, other.title, other.text, other.time)


def _saying(view: View, candidate: Candidate, replaced: Sequence[Row]) -> Iterator[Row]:
    """The memories that have a candidate's text or title, or make its point."""
    catalogue = view.catalogue
    yield from catalogue.with_text(candidate.text)
    yield from (row for row in catalogue.with_title(candidate.title) if row not in replaced)
    for row in sharing_words(view, f"{candidate.title}\n{candidate.text}"):
        body = catalogue.contents(row.number).body
        if repeats_any(candidate.text, [body]) or (
            row not in replaced and _restates(candidate, row.title, body, stated_at(view, row))
        ):
            yield row


def _restates(candidate: Candidate, title: str, text: str, stated: float) -> bool:
    """Whether a candidate says the same in other words.

    A later one may be a correction that differs in one word, so its title must bring no new one.
    """
    ours, theirs = Wording(f"{candidate.title}\n{candidate.text}"), Wording(f"{title}\n{text}")
    if not ours.is_covered_by(theirs):
        return False
    point = Wording(candidate.title)
    if point.may_oppose(Wording(title)) or Wording(candidate.text).contradiction(Wording(text)):
        return False
    return int(candidate.said) <= stated or point.set <= theirs.set


def _is_reworded(candidate: Candidate, rejected: SavedLesson) -> bool:
    """Whether it is drawn from the very words of a rejected one, or has nearly its title."""
    return candidate.quote == rejected.quote or Wording(candidate.title).repeats(
        Wording(rejected.title)
    )


def _is_rejected(row: Row | None) -> bool:
    return row is None or not {"retired", "disputed"}.isdisjoint(row.inactive)

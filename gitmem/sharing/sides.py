"""The two sides of a memory's conflict, and choosing one.

They are found by merging again, and count only if that gives a conflict that the memory still
notes. So an older, settled conflict is never taken for it.
"""

from dataclasses import dataclass
from typing import NamedTuple

from gitmem.errors import Conflict
from gitmem.index.cache import View
from gitmem.index.catalogue import Row
from gitmem.index.history import Step
from gitmem.model.dates import iso
from gitmem.model.document import Document
from gitmem.model.editing import EditRefused
from gitmem.model.ids import id_of
from gitmem.model.line_merge import SideName
from gitmem.model.merging import conflicts_in, without_conflicts
from gitmem.model.two_sides import SIDES, Disagreement, TwoSides
from gitmem.reads.names import find_id
from gitmem.reads.versions import raw
from gitmem.sharing.conflicts import DELETED_AND_CHANGED, moved_on_both_sides
from gitmem.sharing.forks import Branch, Fork, forks_before, parents_of, text_in
from gitmem.vcs.log import Commit
from gitmem.writes.draft import Draft
from gitmem.writes.lifecycle import delete
from gitmem.writes.move import relocate

_MOST_STEPS_BACK = 50
_BRINGING_BACK = ("undo", "restore")


@dataclass(frozen=True)
class Contested:
    """`part` is `text`, `name` or a key of the header. `value` is null if this side removed it."""

    part: str
    value: str | None


@dataclass(frozen=True)
class Side:
    """`time` is that of its last change. Both sides have the same `parts`, in the same order."""

    side: SideName
    authors: tuple[str, ...]
    time: str | None
    deleted: bool
    parts: tuple[Contested, ...]


@dataclass(frozen=True)
class Sides:
    """`results` is empty if history does not tell, and leaves out parts that were edited since.

    Once all were `edited`, it has them all, and neither side can be chosen.
    """

    results: tuple[Side, ...]
    edited: bool


class _Origin(NamedTuple):
    fork: Fork
    texts: TwoSides | None
    """None if a side deleted the memory."""
    conflicts: list[str]

    def disagreements(self, path: str, now: Document) -> list[Disagreement]:
        """What is left to choose, of the memory that is `now` at `path`."""
        found = self.texts.disagreements(now) if self.texts else []
        if self.is_name_open(path):
            names = id_of(self.fork.ours.path), id_of(self.fork.theirs.path)
            found.insert(0, Disagreement("name", *names))
        return found

    def is_name_open(self, path: str) -> bool:
        return _both_moved(self.fork) and path in (self.fork.ours.path, self.fork.theirs.path)

    def is_overtaken(self, path: str, now: Document) -> bool:
        return self.texts is not None and not self.disagreements(path, now)


def sides_of(view: View, name: str) -> Sides:
    row = view.catalogue.get(find_id(view, name))
    if row is None:  # It was deleted, which settled it.
        return Sides((), False)
    now = Document(raw(view, row.id, None).decode(errors="replace"))
    origin = _origin(view, row, now)
    if origin is None:
        return Sides((), False)
    fork, texts, _ = origin
    is_edited = origin.is_overtaken(row.path, now)
    shown = (fork.ours.path, texts.merged) if texts and is_edited else (row.path, now)
    found = origin.disagreements(*shown)
    return Sides(tuple(_side(name, getattr(fork, name), found) for name in SIDES), is_edited)


def keep_side(draft: Draft, name: str, side: SideName) -> None:
    """Settle a conflict for one side. What merged cleanly, or was changed later, stays."""
    row = draft.choose(name)
    draft.intent = draft.intent._replace(if_revision=None)  # It is checked, and about to change.
    with draft.editing(row.path) as memory:
        now = memory.document
        origin = _origin(draft.view, row, now)
        if origin is None or origin.is_overtaken(row.path, now):
            hint = (
                "Nothing was saved. Edit the memory until it is right, then keep it as it stands."
            )
            raise Conflict(f"{row.id} has no two sides left to choose from", hint, code="no-sides")
        chosen: Branch = getattr(origin.fork, side)
        if chosen.text is None:
            delete(draft, row.id)
            return
        rest = without_conflicts(now, origin.conflicts)
        draft.save(row.path, origin.texts.settled_for(side, rest) if origin.texts else rest)
    if origin.is_name_open(row.path) and chosen.path != row.path:
        # Unlike `mv`, this takes a name that history has: it was this memory's, on that side.
        draft.require_free(chosen.path)
        relocate(draft, {row: id_of(chosen.path)})
    draft.subject = f"Keep the side of {' and '.join(_authors(chosen)) or side} in {row.id}"


def _origin(view: View, row: Row, now: Document) -> _Origin | None:
    """The latest merge that left one of the conflicts that the memory notes."""
    noted = set(conflicts_in(now.fields))
    for step in view.history.steps(row.id)[:_MOST_STEPS_BACK] if noted else ():
        event = view.history.event_at(step.position)
        if not event.commit or not (live := noted & _noted_in(view, event.commit, step.path)):
            continue
        parents = parents_of(view, event.commit)
        is_new = live - _inherited(view, parents, step)
        if is_new or len(parents) == 2:
            for fork in forks_before(view, event.commit, step.path):
                if (origin := _merged_again(fork)) and live.intersection(origin.conflicts):
                    return origin
        if is_new and event.action not in _BRINGING_BACK:
            return None
    return None


def _noted_in(view: View, commit: str, path: str) -> set[str]:
    return set(conflicts_in(Document(text_in(view, commit, path) or "").fields))


def _inherited(view: View, parents: list[str], step: Step) -> set[str]:
    path = step.former_path or step.path
    return {conflict for parent in parents for conflict in _noted_in(view, parent, path)}


def _merged_again(fork: Fork) -> _Origin | None:
    base, ours, theirs = (branch.text for branch in fork)
    if ours is None or theirs is None:
        return _Origin(fork, None, [DELETED_AND_CHANGED]) if base is not None else None
    if Document(ours).error or Document(theirs).error:
        return None
    try:
        texts = TwoSides(base or "", ours, theirs)
    except EditRefused:
        return None
    moves = [moved_on_both_sides(fork.ours.path)] if _both_moved(fork) else []
    return _Origin(fork, texts, [*texts.conflicts, *moves])


def _both_moved(fork: Fork) -> bool:
    return len({branch.path for branch in fork}) == 3


def _side(name: SideName, branch: Branch, found: list[Disagreement]) -> Side:
    time = iso(branch.commits[-1].time) if branch.commits else None
    parts = tuple(Contested(one.part, getattr(one, name)) for one in found)
    return Side(name, _authors(branch), time, branch.text is None, parts)


def _authors(branch: Branch) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_author, branch.commits)))


def _author(commit: Commit) -> str:
    """A person by name, or an agent with the person whose clone it wrote in."""
    actor = commit.message.actor
    if not actor or actor.startswith("human:"):
        return actor.removeprefix("human:") or commit.author
    return f"{actor} for {commit.author}"

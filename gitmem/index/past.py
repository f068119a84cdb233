"""Reads the store as of a past commit, from a second cache that is updated to that commit."""

from collections.abc import Callable, Mapping
from contextlib import closing
from typing import NamedTuple, TypeVar

from gitmem.errors import Conflict, InvalidInput, NotFound
from gitmem.index import history_writer
from gitmem.index.cache import (
    PAST_SUFFIX,
    View,
    create_catalogue,
    index_words,
    locked,
    open_catalogue,
)
from gitmem.index.catalogue_writer import CatalogueWriter
from gitmem.index.database import updating
from gitmem.index.refresh import ignore_matcher
from gitmem.model.dates import parse_bound
from gitmem.model.ids import is_memory_path
from gitmem.vcs.contents import checked_out
from gitmem.vcs.operations import waiting_contents
from gitmem.vcs.timeline import commit_at

T = TypeVar("T")

_BATCH = 5000


class Moment(NamedTuple):
    name: str
    """The commit or date, as the caller gave it."""
    commit: str | None
    """None before the first commit."""
    time: int


def commit_named(view: View, name: str) -> str:
    commit = view.git.commit(name) if name.isprintable() else None
    if commit is None:
        hint = "`gitmem log` lists the commits."
        raise NotFound(f"there is no commit '{name}'", hint, code="no-such-commit")
    return commit


def moment_named(view: View, name: str) -> Moment:
    """The moment that a name means: a commit if there is one so named, or else a date."""
    if name.isprintable() and (commit := view.git.commit(name)):
        stamp = view.git.run("rev-list", "-1", "--no-commit-header", "--format=%at", commit)
        return Moment(name, commit, int(stamp))
    try:
        time = parse_bound(name, end=True)
    except ValueError as error:
        hint = "Give a commit from `gitmem log`, a date like 2026-03-02, or a span like 7d."
        raise InvalidInput(f"there is no such commit, and {error}", hint) from None
    commit = commit_at(view.git, view.layout.repository, time)
    if commit is None and view.layout.repository.shallow_ends():
        raise history_cut_before(name)
    return Moment(name, commit, time)


def history_cut_before(what: str) -> Conflict:
    hint = "`git fetch --unshallow` in the store fetches the rest."
    return Conflict(f"this shallow clone has no history from before {what}", hint, code="shallow")


def texts_of(view: View, blobs: Mapping[str, str]) -> dict[str, bytes]:
    """For each path, the bytes of a blob that a commit or a waiting operation holds."""
    waiting = waiting_contents(view.layout)
    texts = {path: waiting[blob] for path, blob in blobs.items() if blob in waiting}
    in_git = {path: blob for path, blob in blobs.items() if path not in texts}
    return texts | checked_out(view.git, view.layout, in_git)


def read_past(present: View, moment: Moment, question: Callable[[View], T], *, words: bool) -> T:
    cache, layout = present.cache, present.layout
    if moment.commit is None:
        with cache.scratch() as nothing:
            return question(nothing)
    folder = cache.folder + PAST_SUFFIX

    def attempt() -> T:
        with locked(folder):
            create_catalogue(folder)
            with closing(open_catalogue(folder)) as database:
                view = View(cache, database, folder)
                with updating(database):
                    touched = history_writer.follow_commit(
                        database, view.git, layout, moment.commit
                    )
                    touched |= load_blobs(
                        view, present, view.history.committed_files(), moment.time
                    )
                    history_writer.date_memories(database, view.git, layout, touched)
                if words:
                    index_words(database, folder, cache.progress)
                return question(view)

    return cache.rebuilding(folder, attempt)


def load_blobs(view: View, present: View, blobs: Mapping[str, str], time: int) -> set[str]:
    """Make a view's catalogue hold exactly these files. Gives the paths that it had to read."""
    excluded = ignore_matcher(present.catalogue.state().get("globs", []))
    wanted = {path for path in blobs if is_memory_path(path) and not excluded(path)}
    held = view.catalogue.revisions()
    missing = sorted(path for path in wanted if held.get(path) != blobs[path])
    writer = CatalogueWriter(view.database)
    writer.remove_all_but(wanted)
    for start in range(0, len(missing), _BATCH):
        batch = {path: blobs[path] for path in missing[start : start + _BATCH]}
        for done, (path, data) in enumerate(texts_of(present, batch).items(), start + 1):
            writer.put(path, data, blobs[path], time)
            view.cache.progress("Reading history", done, len(missing))
    writer.finish(time, view.catalogue.state())
    return set(missing)

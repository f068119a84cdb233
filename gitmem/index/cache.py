"""Brings the caches up to date for a read, and rebuilds any damaged or of another version."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from gitmem.errors import DISK_IS_FULL, GitmemError
from gitmem.files import rename_over
from gitmem.full_disk import is_full
from gitmem.index.catalogue import Catalogue
from gitmem.index.database import (
    Damaged,
    Progress,
    begin_reading,
    connect,
    connect_current,
    create_tables,
    updating,
)
from gitmem.index.fading import Fading
from gitmem.index.freshness import is_fresh_if_no_file_changed, observe
from gitmem.index.history import History
from gitmem.index.watcher_status import unchanged_since
from gitmem.local_state.usage import Usage
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive, shared

if TYPE_CHECKING:
    from gitmem.index.text import TextIndex
    from gitmem.vcs.program import Git

T = TypeVar("T")

PAST_SUFFIX = ".past"
_CATALOGUE = "catalogue.db"
_TEXT = "text"
_READERS_LOCK = ".readers"


class View:
    """The store at one moment: its catalogue, history and text index."""

    def __init__(self, cache: "Cache", database: sqlite3.Connection, folder: str | None) -> None:
        self.cache = cache
        self.layout = cache.layout
        self.database = database
        self.catalogue = Catalogue(database)
        self.history = History(database)
        self._folder = folder
        database.create_function("faded", 3, lambda *columns: self.fading.faded_in_sql(*columns))

    @property
    def is_present(self) -> bool:
        """Whether this view shows the memories as they are now, and not as they once were."""
        return self._folder == self.cache.folder

    @cached_property
    def fading(self) -> Fading:
        return Fading(Usage(self.layout) if self.is_present else None)

    @cached_property
    def text(self) -> "TextIndex":
        from gitmem.index.text import TextIndex

        return TextIndex(self._folder and os.path.join(self._folder, _TEXT))

    @cached_property
    def git(self) -> "Git":
        from gitmem.vcs.program import Git

        return Git(self.layout.root)


class Cache:
    def __init__(self, layout: Layout, progress: Progress | None = None) -> None:
        self.layout = layout
        self.progress: Progress = progress or (lambda task, done, total: None)
        self.watcher_status: Callable[[], int | None] | None = None
        """Set by a watcher in this process, and then asked in place of `unchanged_since`."""

    @property
    def exists(self) -> bool:
        """Whether the repository exists: the personal store can be read before it is made."""
        return os.path.isdir(self.layout.repository.git_dir)

    @cached_property
    def folder(self) -> str:
        """Where the cache is: the git directory, or if that is read-only, the user's cache."""
        own = self.layout.cache
        if os.access(own if os.path.isdir(own) else self.layout.repository.git_dir, os.W_OK):
            return own
        import hashlib

        from platformdirs import user_cache_dir

        name = hashlib.sha256(os.fsencode(own)).hexdigest()[:16]
        return os.path.join(user_cache_dir("gitmem", appauthor=False), name)

    def is_built(self) -> bool:
        """Whether the store has been read once, so that the next read only has to catch up."""
        if os.path.isdir(self.folder):
            with suppress(sqlite3.Error, Damaged), closing(open_catalogue(self.folder)) as database:
                return "generation" in Catalogue(database).state()
        return False

    def read(self, question: Callable[[View], T], *, words: bool = False, lag: int = 0) -> T:
        """Call `question` with an up-to-date view. With `words`, update the text index too.

        That costs a Tantivy commit, so it is skipped while at most `lag` memories are unindexed.
        """
        if not self.exists:
            with self.scratch() as view:
                return question(view)
        try:
            self._wait_for_readers_of_a_deleted_cache()
            return self.rebuilding(self.folder, lambda: self._read(question, words, lag))
        except (GitmemError, OSError) as error:
            is_ours = not isinstance(error, GitmemError) or error.code == "cache"
            if not (is_ours and is_full(self.layout.repository.git_dir)):
                raise
        return self._read_from_temporary_cache(question, words)

    def rebuilding(self, folder: str, attempt: Callable[[], T]) -> T:
        """Call `attempt`. If the cache in `folder` proves damaged, delete it and call again."""
        try:
            with suppress(sqlite3.DatabaseError, Damaged), shared(folder + _READERS_LOCK):
                return attempt()
            if is_full(os.path.dirname(folder)):
                raise Damaged(DISK_IS_FULL)  # The cache may be whole, so it stays.
            with _discarded(folder):
                return attempt()
        except (sqlite3.DatabaseError, Damaged) as error:
            hint = f"Check that {folder} can be written and that its disk has room."
            raise GitmemError(f"the cache cannot be built: {error}", hint, code="cache") from error

    def discard_all(self) -> None:
        for suffix in (PAST_SUFFIX, ".code", ".graph", ""):
            with _discarded(self.folder + suffix):
                pass

    @contextmanager
    def scratch(self) -> Iterator[View]:
        """A view of an empty catalogue in memory."""
        with closing(connect(":memory:")) as database:
            create_tables(database)
            yield View(self, database, None)

    def _has_catalogue(self) -> bool:
        return os.path.exists(os.path.join(self.folder, _CATALOGUE))

    def _wait_for_readers_of_a_deleted_cache(self) -> None:
        """They would crash on a new database's shared-memory file, which SQLite finds by name."""
        if not self._has_catalogue():
            with exclusive(self.folder + _READERS_LOCK):
                pass

    def _read(self, question: Callable[[View], T], words: bool, lag: int) -> T:
        if not self._has_catalogue():
            with locked(self.folder):
                create_catalogue(self.folder)
        with closing(open_catalogue(self.folder)) as database:
            self._refresh(database)
            if words and not words_are_fresh(database, self.folder, lag):
                with locked(self.folder):
                    index_words(database, self.folder, self.progress)
            begin_reading(database)
            return question(View(self, database, self.folder))

    def _read_from_temporary_cache(self, question: Callable[[View], T], words: bool) -> T:
        """Answer on a full disk, slowly, from a cache in memory that is then thrown away."""
        from gitmem.scratch import scratch_folder

        memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        with scratch_folder(memory) as spare:
            cache = Cache(self.layout, self.progress)
            cache.folder = os.path.join(spare, "cache")
            return cache._read(question, words, lag=0)

    def _refresh(self, database: sqlite3.Connection) -> None:
        catalogue = Catalogue(database)
        generation = self.watcher_status() if self.watcher_status else unchanged_since(self.folder)
        if generation and is_fresh_if_no_file_changed(catalogue.state(), self.layout, generation):
            return
        seen = observe(catalogue, self.layout)
        if seen.is_fresh:
            return
        from gitmem.index.refresh import Refresh

        with locked(self.folder):
            if catalogue.state().get("generation") != seen.state.get("generation"):
                seen = observe(catalogue, self.layout)  # Another process refreshed meanwhile.
            if not seen.is_fresh:
                with updating(database):
                    Refresh(database, self.layout, seen, self.progress).run()


@contextmanager
def _discarded(folder: str) -> Iterator[None]:
    """Delete a cache once no one reads it, and keep others out meanwhile."""
    import shutil

    with exclusive(folder + _READERS_LOCK):
        shutil.rmtree(folder, ignore_errors=True)
        yield


def locked(folder: str) -> AbstractContextManager[None]:
    """The lock for changing a cache. It lies outside the folder, which may be deleted."""
    return exclusive(folder + ".lock")


def create_catalogue(folder: str) -> None:
    """Make the catalogue under another name first, so that no reader finds it half made."""
    path = os.path.join(folder, _CATALOGUE)
    if not os.path.exists(path):
        _make_empty(folder)
        with closing(connect(path + ".new")) as database:
            create_tables(database)
        rename_over(path + ".new", path)


def open_catalogue(folder: str) -> sqlite3.Connection:
    return connect_current(os.path.join(folder, _CATALOGUE))


def words_are_fresh(database: sqlite3.Connection, folder: str, lag: int = 0) -> bool:
    """Whether the text index is at most `lag` memories behind the catalogue."""
    catalogue = Catalogue(database)
    is_near = len(catalogue.unindexed()) <= lag
    return is_near and catalogue.state().get("text", "") == _text_checksum(folder)


def index_words(database: sqlite3.Connection, folder: str, progress: Progress) -> None:
    """Catch the text index up, or build it again if it is not the one that was last written."""
    from gitmem.index.text import TextIndex

    if words_are_fresh(database, folder):
        return
    catalogue, text_folder = Catalogue(database), os.path.join(folder, _TEXT)
    with updating(database):
        if catalogue.state().get("text", "") != _text_checksum(folder):
            _make_empty(text_folder)
            catalogue.mark_all_unindexed()
        TextIndex(text_folder).write(catalogue, progress)
        catalogue.mark_all_indexed(_text_checksum(folder))


def _text_checksum(folder: str) -> int | None:
    try:
        with open(os.path.join(folder, _TEXT, "meta.json"), "rb") as file:
            return zlib.crc32(file.read())
    except FileNotFoundError:
        return None


def _make_empty(folder: str) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
    os.makedirs(folder)

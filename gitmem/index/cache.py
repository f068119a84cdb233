"""Opens the caches for one read, fresh, and builds them again if they are old or damaged."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from gitmem.errors import GitmemError
from gitmem.index import database as tables
from gitmem.index.assurance import address_file, resident_assures
from gitmem.index.catalogue import Catalogue
from gitmem.index.database import Damaged, Progress
from gitmem.index.freshness import holds_but_for_files, observe
from gitmem.index.history import History
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive, shared

if TYPE_CHECKING:
    from gitmem.index.scout import Scout
    from gitmem.index.text import TextIndex
    from gitmem.index.wear import Wear
    from gitmem.vcs.program import Git

T = TypeVar("T")

_CATALOGUE = "catalogue.db"
_TEXT = "text"
_IN_USE = ".readers"
_LEAST_ROOM_BYTES = 4 << 20
# The catalogue of some 2,000 memories. Fewer are scanned in the time that a fork takes.
_BYTES_WORTH_A_SCOUT = 6 << 20


class View:
    """The store at one moment."""

    def __init__(self, cache: "Cache", database: sqlite3.Connection, folder: str | None) -> None:
        self.cache = cache
        self.layout = cache.layout
        self.database = database
        self.catalogue = Catalogue(database)
        self.history = History(database)
        self._folder = folder
        database.create_function("faded", 3, lambda *columns: self.wear.faded_in_sql(*columns))

    @property
    def is_present(self) -> bool:
        """Whether it shows the memories as they are now."""
        return self._folder == self.cache.folder

    @cached_property
    def wear(self) -> "Wear":
        from gitmem.activity.usage import Usage
        from gitmem.index.wear import Wear

        return Wear(Usage(self.layout) if self.is_present else None)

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
        self.assurance: Callable[[], int | None] | None = None
        """Set by a resident in this process, to answer as `resident_assures` does."""
        self._scout: Scout | None = None

    @property
    def exists(self) -> bool:
        """The personal store can be read before it is made."""
        return os.path.isdir(self.layout.repository.git_dir)

    @cached_property
    def folder(self) -> str:
        """In the git directory; for a read-only repository, in the user's cache folder."""
        own = self.layout.cache
        if os.access(own if os.path.isdir(own) else self.layout.repository.git_dir, os.W_OK):
            return own
        import hashlib

        from platformdirs import user_cache_dir

        name = hashlib.sha256(os.fsencode(own)).hexdigest()[:16]
        return os.path.join(user_cache_dir("gitmem", appauthor=False), name)

    def send_scout(self) -> None:
        """Only for a process that reads and soon ends, as it will miss later changes."""
        with suppress(OSError):
            is_large = os.path.getsize(self._catalogue) >= _BYTES_WORTH_A_SCOUT
            if is_large and hasattr(os, "fork") and not os.path.exists(address_file(self.folder)):
                from gitmem.index.scout import Scout

                self._scout = Scout(self.layout, lambda: open_catalogue(self.folder))

    def read(self, question: Callable[[View], T], *, words: bool = False, lag: int = 0) -> T:
        """Ask about the files as they are now. With `words`, the view can be searched.

        Indexing words costs a commit, so a caller may accept that `lag` memories are unindexed.
        """
        if not self.exists:
            with self.scratch() as view:
                return question(view)
        try:
            self._outwait_readers_of_a_deleted_cache()
            return self.rebuilding(self.folder, lambda: self._read(question, words, lag))
        except (GitmemError, OSError) as error:
            is_ours = not isinstance(error, GitmemError) or error.code == "cache"
            if not (is_ours and _is_full(self.layout.repository.git_dir)):
                raise
        return self._read_elsewhere(question, words)

    def rebuilding(self, folder: str, attempt: Callable[[], T]) -> T:
        """Make an attempt; if the cache in `folder` fails it, make another with a new cache."""
        try:
            with suppress(sqlite3.DatabaseError, Damaged), shared(folder + _IN_USE):
                return attempt()
            if _is_full(os.path.dirname(folder)):
                raise Damaged("the disk is full")  # The cache may be whole, so it stays.
            with _discarded(folder):
                return attempt()
        except (sqlite3.DatabaseError, Damaged) as error:
            hint = f"Check that {folder} can be written and that its disk has room."
            raise GitmemError(f"the cache cannot be built: {error}", hint, code="cache") from error

    @property
    def past_folder(self) -> str:
        return self.folder + ".past"

    def discard_all(self) -> None:
        for folder in (
            self.past_folder,
            self.folder + ".code",
            self.folder + ".graph",
            self.folder,
        ):
            with _discarded(folder):
                pass

    @contextmanager
    def scratch(self) -> Iterator[View]:
        """An empty catalogue in memory."""
        with closing(tables.connect(":memory:")) as database:
            tables.create_tables(database)
            yield View(self, database, None)

    @property
    def _catalogue(self) -> str:
        return os.path.join(self.folder, _CATALOGUE)

    def _outwait_readers_of_a_deleted_cache(self) -> None:
        """SQLite finds a database's shared memory by name, so they would crash in a new one's."""
        if not os.path.exists(self._catalogue):
            with exclusive(self.folder + _IN_USE):
                pass

    def _read(self, question: Callable[[View], T], words: bool, lag: int) -> T:
        if not os.path.exists(self._catalogue):
            with locked(self.folder):
                create_catalogue(self.folder)
        if self._scout and (answers := self._read_ahead(self._scout, question, words)):
            return answers[0]
        with closing(open_catalogue(self.folder)) as database:
            view = View(self, database, self.folder)
            self._refresh(view)
            if words and not words_are_fresh(database, self.folder, lag):
                with locked(self.folder):
                    index_words(database, self.folder, self.progress)
            database.execute("begin")
            return question(view)

    def _read_ahead(self, scout: "Scout", question: Callable[[View], T], words: bool) -> list[T]:
        """The answer of the caches as they are, if the scout meanwhile finds them fresh."""
        with closing(open_catalogue(self.folder)) as database, suppress(GitmemError, OSError):
            database.execute("begin")
            is_likely = holds_but_for_files(database, self.layout, generation=1)
            if is_likely and (not words or words_are_fresh(database, self.folder)):
                answer = question(View(self, database, self.folder))
                if scout.generation and holds_but_for_files(
                    database, self.layout, scout.generation
                ):
                    return [answer]
        self._scout = None
        return []

    def _read_elsewhere(self, question: Callable[[View], T], words: bool) -> T:
        """On a full disk: slowly, from a cache in memory that is then thrown away."""
        import tempfile

        memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        with tempfile.TemporaryDirectory(prefix="gitmem-", dir=memory) as spare:
            cache = Cache(self.layout, self.progress)
            cache.folder = os.path.join(spare, "cache")
            return cache._read(question, words, lag=0)

    def _refresh(self, view: View) -> None:
        database = view.database
        generation = self.assurance() if self.assurance else resident_assures(self.folder)
        if generation and holds_but_for_files(database, self.layout, generation):
            return
        seen = observe(database, self.layout)
        if seen.is_fresh:
            return
        from gitmem.index.refresh import refresh

        with locked(self.folder):
            if tables.read_state(database).get("generation") != seen.state.get("generation"):
                seen = observe(database, self.layout)  # Another process came first.
            if not seen.is_fresh:
                refresh(view, seen)


def _is_full(folder: str) -> bool:
    import shutil

    return shutil.disk_usage(folder).free < _LEAST_ROOM_BYTES


@contextmanager
def _discarded(folder: str) -> Iterator[None]:
    """Delete a cache once no one reads it, and keep others out meanwhile."""
    import shutil

    with exclusive(folder + _IN_USE):
        shutil.rmtree(folder, ignore_errors=True)
        yield


@contextmanager
def locked(folder: str) -> Iterator[None]:
    """Whoever changes a cache holds this. It lies outside the folder, which may be deleted."""
    with exclusive(folder + ".lock"):
        yield


def create_catalogue(folder: str) -> None:
    """Make the catalogue under another name first, so that no reader finds it half made."""
    path = os.path.join(folder, _CATALOGUE)
    if os.path.exists(path):
        return
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
    os.makedirs(folder)
    with closing(tables.connect(path + ".new")) as database:
        tables.create_tables(database)
    os.replace(path + ".new", path)


def open_catalogue(folder: str) -> sqlite3.Connection:
    database = tables.connect(os.path.join(folder, _CATALOGUE))
    if not tables.is_current(database):
        database.close()
        raise Damaged("the catalogue is of another version")
    return database


def words_are_fresh(database: sqlite3.Connection, folder: str, lag: int = 0) -> bool:
    from gitmem.index import text

    return text.is_fresh(database, os.path.join(folder, _TEXT), lag)


def index_words(database: sqlite3.Connection, folder: str, progress: Progress) -> None:
    from gitmem.index import text

    if not words_are_fresh(database, folder):
        text.catch_up(database, os.path.join(folder, _TEXT), progress)

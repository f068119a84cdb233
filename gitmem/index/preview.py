"""Answers about one file while a large store is read for the first time.

Looking for a word in every file is many times quicker than parsing them all. A link's target has
the link's name in its path or text, and a file that links to a memory contains one of its names.
So a catalogue of just the files with those words gives the same answers as the full one.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote

from gitmem.files import read_bytes
from gitmem.index import history_writer
from gitmem.index.cache import Cache
from gitmem.index.database import create_tables, updating, write_state
from gitmem.index.overlay import ingest_files, private_view
from gitmem.index.refresh import ignore_matcher
from gitmem.model.ids import fold, is_memory_path
from gitmem.model.links import leaf_of
from gitmem.settings.config import load_settings
from gitmem.vcs.program import fields

# Past these, waiting for the whole catalogue is about as quick.
_MOST_WORDS = 150
_MOST_FILES = 2000


class Preview:
    def __init__(self, cache: Cache) -> None:
        view = self.view = private_view(cache)
        create_tables(view.database)
        with updating(view.database):
            history_writer.follow_commit(view.database, view.git, view.layout, view.git.head())
            history_writer.follow_waiting(view.database, view.layout)
        excluded = ignore_matcher(list(load_settings(view.layout).ignore))
        listed = fields(view.git.run("ls-files", "-zco", "--exclude-standard"))
        paths = (path for path in listed if is_memory_path(path) and not excluded(path))
        self._unread = {
            path: fold(unquote(f"{path} {data.decode(errors='replace')}"))
            for path in paths
            if (data := self._read(path)) is not None
        }
        self._sought: set[str] = set()

    def cover(self, names: Iterable[str]) -> bool:
        """Load the memories with these names, and all that link to them. False if too many."""
        words = set(map(leaf_of, names))
        if not self._load_files_with(words):
            return False
        known = self.view.database.execute("select key, number from names").fetchall()
        leaves = [(leaf_of(key), number) for key, number in known]
        named = {number for leaf, number in leaves if leaf in words}
        return self._load_files_with({leaf for leaf, number in leaves if number in named})

    def close(self) -> None:
        self.view.database.close()

    def _load_files_with(self, words: set[str]) -> bool:
        words = words - self._sought - {""}
        if len(words) > _MOST_WORDS:
            return False
        paths = {path for word in words for path in self._unread_with(word)}
        if len(paths) > _MOST_FILES:
            return False
        if paths:
            view = self.view
            ingest_files(view, {path: self._read(path) or b"" for path in sorted(paths)})
            history_writer.date_memories(view.database, view.git, view.layout, paths)
            self._unread = {path: text for path, text in self._unread.items() if path not in paths}
            write_state(view.database, unread=len(self._unread))
        self._sought |= words
        return True

    def _unread_with(self, word: str) -> list[str]:
        """The unread files with this as a whole word: as a substring, `ci` is in nearly all."""
        name = re.escape(word)
        whole = re.compile(rf"{name}(?![^\W_])(?<![^\W_]{name})").search
        return [path for path, text in self._unread.items() if word in text and whole(text)]

    def _read(self, path: str) -> bytes | None:
        file = self.view.layout.file(path)
        with suppress(OSError):
            return None if os.path.islink(file) else read_bytes(file)
        return None

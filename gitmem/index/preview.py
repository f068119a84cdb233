"""Answers about one file while a large store is read for the first time.

Looking for a word in every file is many times quicker than parsing them all. A link can only find
a memory that holds its name, and only a memory that holds one of its names can link to it. So a
catalogue of the files that hold those words gives the answers that the whole one will.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote

from gitmem.config import load_settings
from gitmem.ide.overlay import private_view, take_in
from gitmem.index import chronicle
from gitmem.index.cache import Cache
from gitmem.index.database import create_tables, updating, write_state
from gitmem.index.refresh import matching
from gitmem.model.ids import fold, is_memory_path
from gitmem.model.links import leaf_of
from gitmem.vcs.files import read_bytes
from gitmem.vcs.program import fields

# Past these, waiting for the whole catalogue is about as quick.
_MOST_WORDS = 150
_MOST_FILES = 2000


class Preview:
    def __init__(self, cache: Cache) -> None:
        view = self.view = private_view(cache)
        create_tables(view.database)
        with updating(view.database):
            chronicle.follow_commit(view.database, view.git, view.layout, view.git.head())
            chronicle.follow_waiting(view.database, view.layout)
        excluded = matching(list(load_settings(view.layout).ignore))
        listed = fields(view.git.run("ls-files", "-zco", "--exclude-standard"))
        paths = (path for path in listed if is_memory_path(path) and not excluded(path))
        self._unread = {
            path: fold(unquote(f"{path} {data.decode(errors='replace')}"))
            for path in paths
            if (data := self._read(path)) is not None
        }
        self._sought: set[str] = set()

    def cover(self, names: Iterable[str]) -> bool:
        """Take in the memories with these names, and those that link to them, unless too many."""
        words = set(map(leaf_of, names))
        if not self._take_in(words):
            return False
        known = self.view.database.execute("select key, number from names").fetchall()
        leaves = [(leaf_of(key), number) for key, number in known]
        named = {number for leaf, number in leaves if leaf in words}
        return self._take_in({leaf for leaf, number in leaves if number in named})

    def _take_in(self, words: set[str]) -> bool:
        words = words - self._sought - {""}
        if len(words) > _MOST_WORDS:
            return False
        paths = {path for word in words for path in self._holding(word)}
        if len(paths) > _MOST_FILES:
            return False
        if paths:
            view = self.view
            take_in(view, {path: self._read(path) or b"" for path in sorted(paths)})
            chronicle.date_memories(view.database, view.git, view.layout, paths)
            self._unread = {path: text for path, text in self._unread.items() if path not in paths}
            write_state(view.database, unread=len(self._unread))
        self._sought |= words
        return True

    def _holding(self, word: str) -> list[str]:
        """Not as part of a longer word: nearly every file holds `ci` that way."""
        whole = re.compile(rf"{(name := re.escape(word))}(?![^\W_])(?<![^\W_]{name})").search
        return [path for path, text in self._unread.items() if word in text and whole(text)]

    def _read(self, path: str) -> bytes | None:
        file = self.view.layout.file(path)
        with suppress(OSError):
            return None if os.path.islink(file) else read_bytes(file)
        return None

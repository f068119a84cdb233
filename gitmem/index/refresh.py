"""Brings the catalogue up to date, doing work only for what has changed."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable

from gitmem.index import history_writer
from gitmem.index.catalogue_writer import CatalogueWriter
from gitmem.index.database import Progress, write_state
from gitmem.index.freshness import Observation, rules_stamp
from gitmem.index.history import History
from gitmem.index.scan import IGNORE_FILE, Listing, differences, scan
from gitmem.model.ids import folder_of, is_memory_path, last_segment
from gitmem.model.vocabulary import MAX_MEMORY_BYTES
from gitmem.settings.config import BadSettings, load_settings
from gitmem.vcs import ignores
from gitmem.vcs.blobs import read_start
from gitmem.vcs.layout import SETTINGS_FILE, Layout
from gitmem.vcs.program import Git, decode


def ignore_matcher(globs: list[str]) -> Callable[[str], bool]:
    """A test of paths against the `ignore` setting, whose globs read as `.gitignore` lines."""
    if not globs:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(glob.removeprefix("./") for glob in globs).match_file
    except ValueError as error:
        raise BadSettings(SETTINGS_FILE, f"ignore: {error}") from None


class Refresh:
    """One refresh. Run it in a transaction, under the cache's lock."""

    def __init__(
        self, database: sqlite3.Connection, layout: Layout, seen: Observation, progress: Progress
    ) -> None:
        self.database = database
        self.layout = layout
        self.seen = seen
        self.progress = progress
        self.git = Git(layout.root)
        self.writer = CatalogueWriter(database)
        self.state = dict(seen.state)
        self.stamps = dict(seen.stamps)
        self.listing = seen.listing
        self.began, self.keep_after = time.monotonic(), 1

    def run(self) -> None:
        touched: set[str] = set()
        if self._differs("head"):
            touched = history_writer.follow_commit(
                self.database, self.git, self.layout, self.git.head()
            )
        remembered = self.seen.remembered
        if self._ignore_rules_may_differ(touched) and self._ask_what_is_ignored():
            remembered = {}
        touched |= self._read_changed_files(remembered)
        self.writer.finish(self.seen.time_ns // 10**9, self.seen.state)
        touched |= history_writer.follow_waiting(self.database, self.layout)
        history_writer.date_memories(self.database, self.git, self.layout, touched)
        self.writer.put_listing(self.seen.remembered, self.listing, self.seen.time_ns)
        # Taken from the clock, so that a rebuilt catalogue never repeats an earlier generation.
        generation = max(self.state.get("generation", 0) + 1, self.seen.time_ns)
        write_state(self.database, stamps=self.stamps, generation=generation)

    def _differs(self, stamp: str) -> bool:
        return bool(self.stamps[stamp] != self.state.get("stamps", {}).get(stamp))

    def _ignore_rules_may_differ(self, committed_paths: set[str]) -> bool:
        if self._differs("rules"):
            return True
        changed = differences(self.seen.remembered, self.listing)
        if any(last_segment(path) == IGNORE_FILE for path in changed):
            return True
        # What HEAD holds is never ignored, so the usual write, which changes a file and HEAD
        # together, needs no question to git.
        appeared = {path for path, (before, _) in changed.items() if before is None}
        new_folders = map(os.fsdecode, self.listing.keys() - self.seen.remembered.keys())
        if set(new_folders) - {f"{folder_of(path)}/" for path in appeared}:
            return True
        history = History(self.database)
        for path in appeared | committed_paths:
            in_head = history.committed(_storable(path)) is not None
            if in_head != os.path.exists(self.layout.file(path)):
                return True
            if in_head and path.startswith(tuple(self.state["ignored"])):
                return True
        return False

    def _ask_what_is_ignored(self) -> bool:
        """Reload the ignore rules. True if the result changed, so every file must be reread."""
        rule_files = ignores.rule_files(self.git, self.layout)
        self.stamps["rules"] = rules_stamp(self.layout, rule_files)
        answer = {
            "ignored": ignores.ignored_paths(self.git, self.layout),
            "name_encoding": sys.getfilesystemencoding(),
            "globs": list(load_settings(self.layout).ignore),
        }
        is_new = any(self.state.get(key) != value for key, value in answer.items())
        self.state.update(answer)
        write_state(self.database, rule_files=rule_files, **answer)
        if is_new:
            self.listing = scan(self.layout.root, set(answer["ignored"]), {})
        return is_new

    def _read_changed_files(self, remembered: Listing) -> set[str]:
        ignored, excluded = set(self.state["ignored"]), ignore_matcher(self.state["globs"])
        changed = {
            path: after and is_memory_path(path) and path not in ignored and not excluded(path)
            for path, (_, after) in differences(remembered, self.listing).items()
        }
        self.writer.expect(len(changed))
        touched = set(map(_storable, changed))
        if not remembered:
            self.writer.remove_all_but(touched)
        for done, (path, is_memory) in enumerate(changed.items(), start=1):
            if is_memory:
                self._read_file(path)
            else:
                self.writer.remove(_storable(path))
            self.progress("Reading memories", done, len(changed))
            self._keep_progress()
        return touched

    def _keep_progress(self) -> None:
        """Commit a first reading after 1, 2, 4... seconds, so that one that is cut short resumes.

        No reader uses a catalogue before it has a generation, and a file that is unchanged is not
        parsed again. Each commit rewrites much of the indexes, so they are few.
        """
        if "generation" not in self.state and time.monotonic() > self.began + self.keep_after:
            self.keep_after *= 2
            self.database.execute("commit")
            self.database.execute("begin immediate")

    def _read_file(self, path: str) -> None:
        if _storable(path) != path:
            self.writer.put_unreadable(_storable(path), "its name, or the locale, is not UTF-8")
            return
        file = self.layout.file(path)
        try:
            data, revision = read_start(file, MAX_MEMORY_BYTES + 1)
            modified = int(os.stat(file).st_mtime)
        except FileNotFoundError:
            self.writer.remove(path)
        except OSError as error:
            self.writer.put_unreadable(path, error.strerror or str(error))
        else:
            self.writer.put(path, data, revision, modified)


def _storable(path: str) -> str:
    """A path as SQLite can store it, which differs if its name is not UTF-8."""
    return path if path.isascii() else decode(os.fsencode(path))

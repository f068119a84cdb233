"""Commits what the editor has saved, where the store commits automatically.

Only files that this editor saved, moved or deleted are committed, and never one whose header is
broken: that one waits for the save that mends it.
"""

import os
from collections.abc import Callable, Mapping

from gitmem.errors import GitmemError
from gitmem.files import is_within
from gitmem.frontends.editor.results import TextChange
from gitmem.frontends.editor.timers import Timers
from gitmem.frontends.editor.workspace import Workspace
from gitmem.model.written import Written
from gitmem.store.editor.open_store import OpenStore

QUIET_SECONDS = 30.0


class Saving:
    def __init__(self, workspace: Workspace, timers: Timers, warn: Callable[[str], None]) -> None:
        self.enabled = True
        self.quiet_seconds = QUIET_SECONDS
        self._workspace = workspace
        self._timers = timers
        self._warn = warn
        self._saved: set[str] = set()
        self._proposed = TextChange({})
        """The last rename, which the editor may or may not have carried out."""
        self._texts_before: dict[str, str] = {}
        self._moves: dict[str, str] = {}

    def typed(self, file: str) -> None:
        if file in self._saved:
            self.saved(file)

    def saved(self, *files: str) -> None:
        if memories := [file for file in files if self._workspace.memory_in(file)]:
            self._saved.update(memories)
            self._timers.after(self.quiet_seconds, self, self.commit_all)

    def deleted(self, file_or_folder: str) -> None:
        if found := self._workspace.store_of(file_or_folder):
            recorded = found[0].read(lambda view: view.paths_without_memory())
            files = (os.path.join(found[0].root, *path.split("/")) for path in recorded)
            self.saved(*(file for file in files if is_within(file, file_or_folder)))

    def proposed(self, change: TextChange) -> None:
        """Remember a rename. Its files count as saved, as an editor may write them silently."""
        self._proposed = change
        text_of = self._workspace.buffers.text_of
        self._texts_before = {file: text_of(file) for file in change.splices}
        for old, new in change.moves.items():
            first = next((one for one, now in self._moves.items() if now == old), old)
            self._moves[old if os.path.exists(first) else first] = new
        self.saved(*self._renamed_files())

    def is_carrying_out(self, moves: Mapping[str, str]) -> bool:
        """Whether these moves belong to the last rename, and the editor has made its edits."""
        text_of, before = self._workspace.buffers.text_of, self._texts_before
        return moves == self._proposed.moves and any(text_of(one) != before[one] for one in before)

    def closed(self, file: str) -> None:
        files, buffers = self._with_its_rename(file), self._workspace.buffers
        # The editor closes files during a rename. Wait for its end, so that it is one commit.
        is_under_way = file in self._renamed_files() and (
            any(map(buffers.is_unsaved, files)) or any(map(os.path.exists, self._proposed.moves))
        )
        if file in self._saved and not is_under_way:
            self._auto_commit(files)

    def commit_move_to(self, file: str) -> None:
        """Commit the move that brought a file here, or a write would record it as a new memory."""
        if file in self._moves.values():
            self._auto_commit(self._with_its_rename(file))

    def commit_all(self) -> None:
        self._auto_commit(set(self._saved))

    def commit(self, file: str, reason: str | None) -> Written:
        opened, _ = self._workspace.required_memory(file)
        return self._commit(opened, self._with_its_rename(file), reason)

    def _renamed_files(self) -> set[str]:
        return {*self._proposed.splices, *self._proposed.moves, *self._proposed.moves.values()}

    def _with_its_rename(self, file: str) -> set[str]:
        renamed = self._renamed_files()
        return renamed if file in renamed else {file}

    def _auto_commit(self, files: set[str]) -> None:
        stores = {found[0] for file in files if (found := self._workspace.memory_in(file))}
        for opened in stores if self.enabled else ():
            try:
                if opened.commits_automatically():
                    written = self._commit(opened, files, None)
                    for note in written.notes if written.held else ():
                        self._warn(note)
            except GitmemError as error:
                self._warn(f"Saved edits stay uncommitted: {error.message}. {error.hint}")

    def _commit(self, opened: OpenStore, files: set[str], reason: str | None) -> Written:
        ends = {end for move in self._moves.items() if files.intersection(move) for end in move}
        paths = {file: path for file in files | ends if (path := opened.path_of(file))}
        moves = {paths[old]: paths[new] for old, new in self._moves.items() if old in paths}
        written = opened.commit_saved(set(paths.values()), moves, reason)
        waiting = {*written.held, *(old for old, new in moves.items() if new in written.held)}
        done = {file for file, path in paths.items() if path not in waiting}
        self._saved -= done
        # Remember a move while its old file exists, as the editor may yet carry it out.
        made = {old for old in self._moves.keys() & done if not os.path.exists(old)}
        self._moves = {old: new for old, new in self._moves.items() if old not in made}
        if written.changed and self._renamed_files() <= done:
            self._proposed = TextChange({})
        return written

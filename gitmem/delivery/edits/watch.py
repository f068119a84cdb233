"""Watches the cited files for one session.

Each session keeps the stamps of the cited files, and which of their code was stale then. While
those stamps and the store are as they were, no database is opened and no process is started.
"""

import os
import time
from collections.abc import Collection
from contextlib import suppress

from gitmem.delivery.edits.watched import Watched
from gitmem.gateway import Gateway
from gitmem.local_state.notebook import read_note, write_note
from gitmem.settings.projects import code_repository, working_in
from gitmem.vcs.locks import exclusive

_MOST_TOLD = 2000


class EditWatch:
    """One session's watch on the code that one store cites, in the checkout at `folder`."""

    def __init__(self, gateway: Gateway, session: str, folder: str) -> None:
        self._gateway, self._layout, self._folder = gateway, gateway.layout, folder
        repository = code_repository(folder)
        self._latest = f"watched {repository.work_tree if repository else ''}"
        self._own = f"{self._latest} {session}"

    def catch_up(self, *, begin: bool) -> None:
        """Take the code as it is now for granted, as others changed it before the agent's turn."""
        if begin or read_note(self._layout, self._own) or read_note(self._layout, self._latest):
            self._look(None, is_the_agents=False)

    def made_stale(self, files: Collection[str] | None) -> dict[str, list[str]]:
        """The memories that became stale in these files, or in any, each with its digests.

        A memory comes once for each change.
        """
        return self._look(files, is_the_agents=True)

    def take_unreviewed(self) -> list[str]:
        """The memories that were reported since the last call, and are still stale."""
        self.made_stale(None)
        watched = self._load()
        if not watched.unreviewed:
            return []
        from gitmem.delivery.edits.checking import still_stale

        ids, watched.unreviewed = list(watched.unreviewed), {}
        self._save(watched)
        with working_in(self._folder):
            return self._gateway.read(lambda view: still_stale(view, ids))

    def _look(self, files: Collection[str] | None, is_the_agents: bool) -> dict[str, list[str]]:
        watched, store = self._load(), self._stamp_of_store()
        if watched.store == store and not self._doubtful(watched, files):
            return {}
        from gitmem.delivery.edits.checking import check

        with exclusive(os.path.join(self._layout.local, "watching.lock")), working_in(self._folder):
            watched = self._load()  # A hook that ran beside this one may have looked meanwhile.
            began, doubtful = time.time_ns(), self._doubtful(watched, files)
            seen, found = self._gateway.read(
                lambda view: check(view, watched, store, doubtful, files)
            )
            seen.time = began
            new = {
                memory_id: stale
                for memory_id, stale in (found.items() if is_the_agents else ())
                if not set(stale.digests) <= set(seen.told)
            }
            seen.told += [digest for stale in new.values() for digest in stale.digests]
            seen.unreviewed |= {memory_id: stale.paths for memory_id, stale in new.items()}
            self._save(seen)
        return {memory_id: stale.digests for memory_id, stale in new.items()}

    def _doubtful(self, watched: Watched, files: Collection[str] | None) -> set[str]:
        if files is None:
            return watched.changed(watched.stamps)
        named = {os.path.realpath(file) for file in files}
        paths = (file.removeprefix(watched.root + os.sep).replace(os.sep, "/") for file in named)
        changed = watched.changed(path for path in paths if path in watched.stamps)
        # Code that an earlier edit took away may have been put into any file by this one.
        return changed.union(*watched.unreviewed.values())

    def _stamp_of_store(self) -> str:
        return f"{self._layout.stamp_between_writes()} {self._layout.repository.head_stamp()}"

    def _load(self) -> Watched:
        """The session's note. A new session starts from what any session saw last."""
        with suppress(TypeError):
            if own := read_note(self._layout, self._own):
                return Watched(**own)
            latest = Watched(**read_note(self._layout, self._latest))
            write_note(self._layout, self._own, vars(latest))
            return latest
        return Watched()

    def _save(self, watched: Watched) -> None:
        note = vars(watched) | {"told": watched.told[-_MOST_TOLD:]}
        write_note(self._layout, self._own, note)
        write_note(self._layout, self._latest, note | {"told": [], "unreviewed": {}})

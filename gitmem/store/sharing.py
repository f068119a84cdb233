"""The methods that sync, back up and snapshot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from gitmem.home import absolute
from gitmem.store.base import Base, Folder

if TYPE_CHECKING:
    from gitmem.reads.pages import Page
    from gitmem.sharing.results import Backup, Snapshot, Synced
    from gitmem.writes.intent import WriteOptions


class Sharing(Base):
    def sync(
        self,
        *,
        to: Folder | None = None,
        with_code: bool = False,
        rejoin: bool = False,
        interactive: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Synced:
        """Commit hand edits, fetch, merge and push. If `interactive`, git may ask for a password.

        `to` names the remote, and `with_code` picks the code's. Either is needed only once.
        """
        from gitmem.sharing.destination import Request
        from gitmem.sharing.sync import sync
        from gitmem.writes.intent import intent_of

        intent = intent_of(options, self._origin)
        if to is not None:  # A new machine's first step may be to fetch the personal store.
            self._make_if_absent("commit", options)
        request = Request(None if to is None else str(to), with_code, rejoin, interactive)
        return sync(self._writer("sync", options), self._home.layout, request, intent)

    def backup(self, file: Folder, *, allow_secret: bool = False) -> Backup:
        """Write a verified git bundle of all history, and of what is not yet committed."""
        from gitmem.sharing.backup import backup

        with self._writer("backup", {}).paused():
            return self._cache.read(lambda view: backup(view, absolute(file), allow_secret))

    def snapshot(
        self, name: str | None = None, *, delete: bool = False, allow_secret: bool = False
    ) -> Snapshot:
        """Name the store's state, by default after the time, for `restore(snapshot=name)`."""
        from gitmem.sharing import snapshots

        with self._writer("snapshot", {}).paused():
            if delete:
                return self._cache.read(lambda view: snapshots.delete(view, name))
            return self._cache.read(lambda view: snapshots.take(view, name, allow_secret))

    def snapshots(self, *, limit: int = 50, offset: int = 0) -> Page[Snapshot]:
        """The snapshots, newest first."""
        from gitmem.sharing.snapshots import listed

        return self._read(lambda view: listed(view, limit, offset))

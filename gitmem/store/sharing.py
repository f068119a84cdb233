"""The methods that sync, back up and snapshot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from gitmem.settings.locations import absolute
from gitmem.store.base import Base, Folder

if TYPE_CHECKING:
    from gitmem.reads.pages import Page
    from gitmem.sharing.results import Backup, Snapshot, Synced
    from gitmem.writes.intent import WriteOptions


class SharingMethods(Base):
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
        from gitmem.reads.placement import refuse_stand_in
        from gitmem.sharing.destination import SyncRequest, is_to_the_code
        from gitmem.sharing.routine import sync_and_note

        request = SyncRequest(None if to is None else str(to), with_code, rejoin, interactive)
        # Else a team could be sent what is personal.
        refuse_stand_in(self._gateway.location, for_project=is_to_the_code(request))
        intent = self._gateway.intent(options)
        if to is not None:  # A new machine's first step may be to fetch the personal store.
            self._gateway.make_if_absent("commit", options)
        writer = self._gateway.writer("sync", options)
        return sync_and_note(writer, self._gateway.layout, request, intent)

    def backup(self, file: Folder, *, allow_secret: bool = False) -> Backup:
        """Write a verified git bundle of all history, and of what is not yet committed."""
        from gitmem.sharing.backup import backup

        with self._gateway.writer("backup", {}).locked_for_read():
            return self._gateway.cache.read(lambda view: backup(view, absolute(file), allow_secret))

    def snapshot(
        self, name: str | None = None, *, delete: bool = False, allow_secret: bool = False
    ) -> Snapshot:
        """Name the current state for `restore(snapshot=name)`. The default name is the time."""
        from gitmem.sharing import snapshots

        with self._gateway.writer("snapshot", {}).locked_for_read():
            if delete:
                return self._gateway.cache.read(lambda view: snapshots.delete(view, name))
            return self._gateway.cache.read(lambda view: snapshots.take(view, name, allow_secret))

    def snapshots(self, *, limit: int = 50, offset: int = 0) -> Page[Snapshot]:
        """The snapshots, newest first."""
        from gitmem.sharing.snapshots import listed

        return self._gateway.read(lambda view: listed(view, limit, offset))

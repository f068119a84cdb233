"""Reports unpushed and unmerged commits, the last sync and backup, and unresolved conflicts."""

import os
from collections.abc import Iterator

from gitmem.errors import some_of
from gitmem.index.cache import View
from gitmem.local_state import auto_sync
from gitmem.model.printable import counted
from gitmem.reads.status import Fault
from gitmem.settings.finding import PROJECT_STORE
from gitmem.sharing import last_transfer
from gitmem.sharing.conflicts import unsettled
from gitmem.sharing.fetched import branches_beside, commits_behind
from gitmem.sharing.results import SharingStatus
from gitmem.sharing.side_commit import is_bundle
from gitmem.vcs.layout import Layout
from gitmem.vcs.remotes import upstream_of
from gitmem.vcs.transport import without_credentials
from gitmem.vcs.trees import count_commits


def status_of(view: View) -> tuple[SharingStatus, list[Fault]]:
    layout = view.layout
    if not os.path.isdir(layout.repository.git_dir):
        return SharingStatus(None, 0, None, None, None, 0, ()), []
    head, upstream = view.git.head(), upstream_of(view.git, layout.repository.branch_ref)
    synced, saved = last_transfer.last(layout, "sync"), last_transfer.last(layout, "backup")
    missing = saved.place if saved and not is_bundle(saved.place) else None
    saved = None if missing else saved

    def commits_since(commit: str | None) -> int:
        return count_commits(view.git, head, [commit], within=layout.prefix) if head else 0

    status = SharingStatus(
        remote=upstream and without_credentials(upstream.url),
        unpushed=commits_since(upstream and view.git.commit(upstream.tracking)),
        last_sync=(synced and synced.time) or None,
        backup=saved and saved.place,
        last_backup=saved and saved.time,
        not_backed_up=commits_since(saved and saved.commit),
        conflicts=tuple(sorted(row.id for row in unsettled(view))),
        missing_backup=missing,
        behind=commits_behind(layout, view.git),
        auto_sync=auto_sync.is_on(layout),
    )
    return status, list(_faults(layout, status))


def _faults(layout: Layout, status: SharingStatus) -> Iterator[Fault]:
    if status.conflicts:
        message = f"a merge kept two versions in {some_of(status.conflicts, 3)}"
        yield Fault("merge-conflicts", message, "gitmem tidy")
    if status.behind:
        message = f"the store is behind its remote by {counted(status.behind, 'commit')}"
        yield Fault("behind", message, "gitmem sync")
    if failure := auto_sync.failure(layout):
        yield Fault(
            "auto-sync-failed", f"an automatic sync failed: {failure.message}", "gitmem sync"
        )
    is_a_projects = os.path.basename(layout.root) == PROJECT_STORE
    if is_a_projects and status.remote is None and branches_beside(layout):
        message = "this store has not joined the project's shared branch gitmem"
        yield Fault("not-joined", message, "gitmem sync --with-code")

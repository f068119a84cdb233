"""Keeps the records that let sharing run unasked, around a sync or a merge of what was fetched."""

import os
from dataclasses import replace

from gitmem.local_state import auto_sync
from gitmem.sharing import fetched, last_transfer
from gitmem.sharing.destination import SyncRequest
from gitmem.sharing.results import Synced
from gitmem.sharing.sync import merge_fetched, sync
from gitmem.vcs.code_branch import CodeBranch
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive, is_held
from gitmem.vcs.program import Git
from gitmem.vcs.transport import Transport
from gitmem.vcs.trees import is_ancestor
from gitmem.writes.intent import Intent
from gitmem.writes.writer import Writer

_SUGGESTION = (
    "`gitmem config auto_sync true` syncs in the background from now on: "
    "when a session starts, and after an agent's writes."
)


def sync_and_note(writer: Writer, layout: Layout, request: SyncRequest, intent: Intent) -> Synced:
    earlier = last_transfer.last(layout, "sync")
    before = fetched.branches_beside(layout)
    result = sync(writer, layout, request, intent)
    if result.remote is None:
        return result
    auto_sync.clear_failure(layout)
    branch = fetched.followed_branch(layout, Git(layout.root)) if before else None
    if branch and branch in before:  # Else the code was fetched meanwhile.
        fetched.pass_over(layout, branch)
    if (earlier and earlier.time) or auto_sync.is_on(layout):
        return result
    return replace(result, notes=(*result.notes, _SUGGESTION))


def merge_from_code(writer: Writer, layout: Layout, branch: CodeBranch, intent: Intent) -> int:
    """Merge the code's copy of the branch, and count the commits. A running sync is left to it."""
    lock, code = os.path.join(layout.local, "sync.lock"), branch.code.work_tree
    # A partial clone would have to download the texts.
    if is_held(lock) or Git(code).is_partial:
        return 0
    with exclusive(lock):
        git = Git(layout.root)
        tip = Transport(git, code, code, interactive=False).fetch(branch.ref)
        # A sync may have passed it meanwhile, and an old tip would look like a rewritten remote.
        if tip is None or is_ancestor(git, tip, "HEAD"):
            return 0
        merged = merge_fetched(writer, layout, tip, intent)
    if not auto_sync.is_on(layout):  # Else its failure to push may still hold.
        auto_sync.clear_failure(layout)
    return merged

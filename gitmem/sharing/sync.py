"""Commits hand edits, fetches, merges and pushes, again if the push lost a race.

The store is consistent after each step, so a failure loses nothing. Writers wait only for
the merge, never for the network.
"""

import os
import random
import time
from collections.abc import Iterator
from contextlib import suppress

from gitmem.errors import Conflict, GitmemError, InvalidInput, some_of
from gitmem.files import names_in
from gitmem.full_disk import noticing_a_full_disk
from gitmem.model.ids import id_of, is_memory_path
from gitmem.model.written import Written
from gitmem.sharing import erased, last_transfer
from gitmem.sharing.destination import SyncRequest, destination_of
from gitmem.sharing.incoming import Incoming, require_store
from gitmem.sharing.results import Synced
from gitmem.vcs.checkout import WouldOverwrite
from gitmem.vcs.driver_registration import register_driver
from gitmem.vcs.layout import SETTINGS_FILE, Layout
from gitmem.vcs.locks import exclusive
from gitmem.vcs.packing import leaving_no_broken_pack
from gitmem.vcs.program import Git
from gitmem.vcs.remotes import CODE_BRANCH, set_upstream
from gitmem.vcs.transport import without_credentials
from gitmem.vcs.trees import count_commits, is_ancestor, uncommitted_paths
from gitmem.writes.commit import commit
from gitmem.writes.intent import GIT_USER, Intent
from gitmem.writes.writer import Writer

_ATTEMPTS = 12
_PAUSE_SECONDS = 0.05
_NOTHING_WRITTEN = Written(None, None, None, changed=False, store="", summary="")
_USE_GIT = (
    "This store is tracked by the code's repository, which gitmem never pushes or merges. "
    "Use git as usual: commit, `git pull` and `git push`. Memories then merge by meaning."
)


def sync(writer: Writer, layout: Layout, request: SyncRequest, intent: Intent) -> Synced:
    if request.to is not None and request.with_code:
        raise InvalidInput("--to and --with-code name two remotes", "Give one.")
    git = Git(layout.root)
    with writer.locked():
        register_driver(layout, git)
    if layout.prefix:
        if request.to is not None or request.with_code:
            raise Conflict("a tracked store has no remote of its own", _USE_GIT, code="tracked")
        return Synced(layout.root, notes=(_USE_GIT,))
    git.refuse_unsupported()
    with noticing_a_full_disk(layout.root), exclusive(os.path.join(layout.local, "sync.lock")):
        return _Sync(writer, layout, git, request, intent._replace(op_id="")).run()


def merge_fetched(writer: Writer, layout: Layout, tip: str, intent: Intent) -> int:
    """Merge a commit of the upstream that is here already, and count the commits that it brought.

    It uses no network. The caller holds `sync.lock`, and has checked that there is an upstream.
    """
    git, request = Git(layout.root), SyncRequest(None, False, False, False)
    git.refuse_unsupported()
    return _Sync(writer, layout, git, request, intent, commits_first=False).merge(tip)


class _Sync:
    def __init__(
        self,
        writer: Writer,
        layout: Layout,
        git: Git,
        request: SyncRequest,
        intent: Intent,
        commits_first: bool = True,
    ) -> None:
        self._writer, self._layout, self._git = writer, layout, git
        self._request, self._intent = request, intent
        self._incoming = Incoming(writer, layout, git, intent)
        # Operations that wait have changed files that a merge must not move under them.
        must_commit = self._may_have_edits() if commits_first else names_in(layout.waiting)
        self._committed = self._commit_hand_edits() if must_commit else _NOTHING_WRITTEN
        self._destination = destination_of(layout, git, request)
        self._url = without_credentials(self._destination.upstream.url)
        self._place = last_transfer.place_of(self._destination.upstream)

    def run(self) -> Synced:
        upstream, transport, is_recorded = self._destination
        tip = self._fetch(upstream.tracking if is_recorded else None)
        head = self._take_in(tip)
        if not is_recorded:
            with self._writer.locked():
                set_upstream(self._git, self._incoming.branch, upstream, tip)
        for attempt in range(1, _ATTEMPTS + 1):
            refusal = None if head == tip else transport.push(head, upstream.ref)
            if refusal is None:
                break
            time.sleep(random.uniform(0, _PAUSE_SECONDS * attempt))
            known, tip = tip, self._fetch(upstream.tracking)
            if attempt == _ATTEMPTS or (tip == known and "cannot lock ref" not in refusal):
                hint = (
                    "Your memories are committed here, with all that was fetched. "
                    "Check that you may push to that branch, then sync again."
                )
                raise GitmemError(f"the push was rejected: {refusal}", hint, code="push-rejected")
            head = self._take_in(tip)
        if head != tip:  # The push moved this ref only if the remote's refspec covers the branch.
            self._git.ask("update-ref", upstream.tracking, head)
        last_transfer.remember(self._layout, "sync", self._place, head)
        return self._result(head, tip)

    def merge(self, tip: str) -> int:
        self._take_in(tip)
        self._git.run("update-ref", self._destination.upstream.tracking, tip)
        last_transfer.remember_merged(self._layout, self._place, tip)
        return self._incoming.commits

    def _may_have_edits(self) -> bool:
        """Ask git whether there may be hand edits, so that a sync need not load the caches."""
        if self._layout.repository.obstacle() or names_in(self._layout.waiting):
            return True
        paths = uncommitted_paths(self._git, "")
        return any(is_memory_path(path) or path == SETTINGS_FILE for path in paths)

    def _commit_hand_edits(self) -> Written:
        return self._writer.write("commit", commit, self._intent._replace(actor=GIT_USER), None)

    def _fetch(self, into: str | None) -> str | None:
        """Fetch the branch, and the rest of a shallow clone's history if the checks need it."""
        git, repository = self._git, self._layout.repository
        upstream, transport, _ = self._destination
        seen = self._seen()  # Before the fetch moves the ref that shows the latest.
        with leaving_no_broken_pack(self._layout):
            tip = transport.fetch(upstream.ref, into)
            if tip and erased.needs_deepening(git, repository, seen, tip):
                tip = transport.fetch(upstream.ref, into, unshallow=True)
        return tip

    def _take_in(self, tip: str | None) -> str:
        """Check the fetched commit and merge it. Gives the commit to push."""
        if tip is None:
            if self._was_emptied() and not self._request.rejoin:
                raise erased.Rewritten
            return self._incoming.head()
        erased.require_safe_merge(self._git, self._layout.repository, self._seen(), tip)
        require_store(self._git, tip, self._url)
        with suppress(WouldOverwrite):
            return self._incoming.take(tip)
        self._committed = self._commit_hand_edits()  # A file may have changed during the fetch.
        return self._incoming.take(tip)

    def _was_emptied(self) -> bool:
        """Whether this clone has synced with the branch, which the remote now lacks."""
        record = last_transfer.last(self._layout, "sync")
        is_known = record and record.time and record.place == self._place
        return bool(record and is_known and is_ancestor(self._git, record.commit, "HEAD"))

    def _seen(self) -> set[str]:
        """The commits that the remote has been at, unless they may be pushed back."""
        seen = erased.ever_seen(self._git, self._layout, self._destination.upstream)
        return set() if self._request.rejoin else seen

    def _cloning_note(self) -> Iterator[str]:
        """Say how to clone a remote with no default branch, as a plain clone would be empty."""
        branch, transport = self._destination.upstream.branch, self._destination.transport
        with suppress(GitmemError):
            if branch != CODE_BRANCH and transport.branches().default is None:
                yield f"The remote has no default branch, so clone it with `git clone -b {branch}`."

    def _unshared_files_note(self) -> Iterator[str]:
        """Name the files that sync leaves out, so that no one assumes attachments are shared."""
        held = self._committed.held
        if paths := [path for path in uncommitted_paths(self._git, "") if path not in held]:
            yield (
                f"Not shared: {some_of(paths, 3)}. "
                "Sync commits only memories and settings; commit other files with git."
            )

    def _result(self, head: str, tip: str | None) -> Synced:
        incoming = self._incoming
        pushed = 0 if head == tip else count_commits(self._git, head, [tip])
        others = {p: said for p, said in incoming.conflicts.items() if not is_memory_path(p)}
        return Synced(
            store=self._layout.root,
            remote=self._url,
            branch=self._destination.upstream.branch,
            commit=head,
            changed=bool(pushed or incoming.commits),
            pulled=incoming.commits,
            pushed=pushed,
            ids=tuple(sorted(map(id_of, filter(is_memory_path, incoming.paths)))),
            conflicts=tuple(sorted(map(id_of, incoming.conflicts.keys() - others.keys()))),
            held=self._committed.held,
            notes=(
                *self._committed.notes,
                *(f"In {path}, {one}." for path, said in others.items() for one in said),
                *(self._cloning_note() if tip is None else ()),
                *(() if self._destination.is_recorded else self._unshared_files_note()),
            ),
        )

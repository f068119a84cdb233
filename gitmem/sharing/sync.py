"""Commits hand edits, fetches, merges and pushes, again if the push lost a race.

Each step leaves a whole store, so a failure between two costs nothing. Writers wait only for
the merge, never for the network.
"""

import os
import random
import time
from collections.abc import Iterator
from contextlib import suppress

from gitmem.errors import Conflict, GitmemError, InvalidInput, some_of
from gitmem.model.ids import id_of, is_memory_path
from gitmem.sharing import records
from gitmem.sharing.destination import Destination, Request, destination_of
from gitmem.sharing.incoming import Incoming, refuse_unfit
from gitmem.sharing.results import Synced
from gitmem.vcs.checkout import InTheWay
from gitmem.vcs.driver import register_driver
from gitmem.vcs.layout import SETTINGS_FILE, Layout, names_in
from gitmem.vcs.locks import exclusive
from gitmem.vcs.program import Git
from gitmem.vcs.remotes import CODE_BRANCH, set_upstream
from gitmem.vcs.transport import without_credentials
from gitmem.vcs.trees import count_commits, is_ancestor, uncommitted_paths
from gitmem.writes.commit import commit
from gitmem.writes.intent import GIT_USER, Intent
from gitmem.writes.result import Written
from gitmem.writes.writer import Writer

_ATTEMPTS = 12
_PAUSE_SECONDS = 0.05
_NOTHING = Written(None, None, None, changed=False, store="", summary="")
_USE_GIT = (
    "This store is tracked by the code's repository, which gitmem never pushes or merges. "
    "Use git as usual: commit, `git pull` and `git push`. Memories then merge by meaning."
)


def sync(writer: Writer, layout: Layout, request: Request, intent: Intent) -> Synced:
    if request.to is not None and request.with_code:
        raise InvalidInput("--to and --with-code name two remotes", "Give one.")
    git = Git(layout.root)
    with writer.turn():
        register_driver(layout, git)
    if layout.prefix:
        if request.to is not None or request.with_code:
            raise Conflict("a tracked store has no remote of its own", _USE_GIT, code="tracked")
        return Synced(layout.root, notes=(_USE_GIT,))
    git.refuse_unsupported()
    with exclusive(os.path.join(layout.local, "sync.lock")):
        return _Sync(writer, layout, git, request, intent._replace(op_id="")).run()


class _Sync:
    def __init__(
        self, writer: Writer, layout: Layout, git: Git, request: Request, intent: Intent
    ) -> None:
        self._writer, self._layout, self._git = writer, layout, git
        self._request, self._intent = request, intent
        self._incoming = Incoming(writer, layout, git, intent)
        self._committed = self._commit_hand_edits() if self._may_have_edits() else _NOTHING
        self._to: Destination = destination_of(layout, git, request)
        self._url = without_credentials(self._to.upstream.url)
        self._place = f"{self._url} {self._to.upstream.branch}"

    def run(self) -> Synced:
        upstream, transport, is_recorded = self._to
        known = self._last_shared()
        tip = transport.fetch(upstream.ref, upstream.tracking if is_recorded else None)
        head = self._take_in(tip, known)
        if not is_recorded:
            with self._writer.turn():
                set_upstream(self._git, self._incoming.branch, upstream, tip)
        for attempt in range(1, _ATTEMPTS + 1):
            refusal = None if head == tip else transport.push(head, upstream.ref)
            if refusal is None:
                break
            time.sleep(random.uniform(0, _PAUSE_SECONDS * attempt))
            known, tip = tip, transport.fetch(upstream.ref, upstream.tracking)
            if attempt == _ATTEMPTS or (tip == known and "cannot lock ref" not in refusal):
                hint = (
                    "Your memories are committed here, with all that was fetched. "
                    "Check that you may push to that branch, then sync again."
                )
                raise GitmemError(f"the push was rejected: {refusal}", hint, code="push-rejected")
            head = self._take_in(tip, known)
        if head != tip:  # Git has done so only if the remote's refspec covers the branch.
            self._git.ask("update-ref", upstream.tracking, head)
        records.remember(self._layout, "sync", self._place, head)
        return self._result(head, tip)

    def _may_have_edits(self) -> bool:
        """Git tells that sooner than the caches, which a sync otherwise has no need of."""
        if self._layout.repository.obstacle() or names_in(self._layout.waiting):
            return True
        paths = uncommitted_paths(self._git, "")
        return any(is_memory_path(path) or path == SETTINGS_FILE for path in paths)

    def _commit_hand_edits(self) -> Written:
        return self._writer.write("commit", commit, self._intent._replace(actor=GIT_USER), None)

    def _last_shared(self) -> str | None:
        record = records.last(self._layout, "sync")
        if record and record.place == self._place:
            return record.commit
        known = self._git.commit(self._to.upstream.tracking) if self._to.is_recorded else None
        if known:  # The fetch is about to move that ref.
            records.remember(self._layout, "sync", self._place, known, done=False)
        return known

    def _take_in(self, tip: str | None, known: str | None) -> str:
        """Gives the commit to push."""
        if tip is None:
            return self._incoming.head()
        if tip != known:
            self._refuse_rewritten(tip, known)
        refuse_unfit(self._git, tip, self._url)
        with suppress(InTheWay):
            return self._incoming.take(tip)
        self._committed = self._commit_hand_edits()  # One may have been saved during the fetch.
        return self._incoming.take(tip)

    def _refuse_rewritten(self, tip: str, known: str | None) -> None:
        """A merge would push back what someone took pains to erase."""
        git = self._git
        if not known or self._request.rejoin or is_ancestor(git, known, tip):
            return
        if is_ancestor(git, known, "HEAD"):
            hint = (
                "Nothing was merged or pushed. If a secret was erased there, clone the store "
                "afresh and copy your newest memories over. If not, `gitmem sync --rejoin` "
                "merges, and pushes the dropped commits back."
            )
            raise Conflict("the remote's history was rewritten", hint, code="rewritten")

    def _how_to_clone(self) -> Iterator[str]:
        """A remote may wait for a branch that it never gets, and a clone of it is then empty."""
        branch = self._to.upstream.branch
        with suppress(GitmemError):
            if branch != CODE_BRANCH and self._to.transport.branches().default is None:
                yield f"The remote has no default branch, so clone it with `git clone -b {branch}`."

    def _what_stays(self) -> Iterator[str]:
        """Said at the first sync, so that no one takes a vault's attachments to be shared."""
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
            branch=self._to.upstream.branch,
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
                *(self._how_to_clone() if tip is None else ()),
                *(() if self._to.is_recorded else self._what_stays()),
            ),
        )

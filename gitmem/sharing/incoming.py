"""Takes a fetched commit into the store: by a fast-forward where it can, else by a merge."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from gitmem.errors import Conflict, GitmemError
from gitmem.model.ids import EXTENSION, id_of, is_memory_path
from gitmem.model.printable import counted
from gitmem.model.secrets import redact, refuse_secret
from gitmem.settings.config import load_settings
from gitmem.sharing.conflicts import name_was_taken
from gitmem.sharing.tree_merge import TreeMerge
from gitmem.vcs.advance import advance
from gitmem.vcs.layout import SETTINGS_FILE, Layout
from gitmem.vcs.log import read_tree
from gitmem.vcs.message import SYNC_ACTION, Message, compose
from gitmem.vcs.packing import pack_if_due
from gitmem.vcs.program import Git
from gitmem.vcs.timeline import MERGE_SUBJECT
from gitmem.vcs.trees import count_commits, paths_in, write_commit, write_tree
from gitmem.writes.draft import Draft
from gitmem.writes.intent import Intent
from gitmem.writes.planning import signed, with_prefix
from gitmem.writes.writer import Writer

# What a hosting service offers to put in a new repository.
_STARTER_FILE = re.compile(r"(?i)\.git\w+|(readme|licen[cs]e|copying)(\.\w+)?")


class Incoming:
    def __init__(self, writer: Writer, layout: Layout, git: Git, intent: Intent) -> None:
        self._writer, self._layout, self._git, self._intent = writer, layout, git, intent
        self.branch = layout.repository.branch_ref or ""
        self.commits = 0
        self.paths: set[str] = set()
        self.conflicts: dict[str, list[str]] = {}

    def head(self) -> str:
        """The branch's commit. Fails after a switch, so that no other branch gets pushed."""
        head = self._git.commit(self.branch)
        if head is None or self._layout.repository.branch_ref != self.branch:
            raise Conflict("git switched branches during the sync", "Sync again.", code="git-state")
        return head

    def take(self, tip: str) -> str:
        """Fast-forward to `tip` or merge it. Gives the commit that the branch is then at."""
        tried: set[str] = set()
        while True:
            with self._writer.locked():
                head = self.head()
                base = self._git.ask("merge-base", head, tip)
                if base == tip:
                    return head
                if base == head:
                    return self._advance(head, tip, tip)
                merge = TreeMerge(self._layout, self._git, base, head, tip)
                in_the_way = set(filter(is_memory_path, merge.displaced)) - tried
                if not in_the_way:
                    head = self._advance(head, self._commit(merge, head, tip), tip)
                    self.conflicts |= merge.conflicts
                    break
            for path in sorted(in_the_way):
                self._move_aside(path, merge.displaced[path])
            tried |= in_the_way
        if merge.moves:
            from gitmem.sharing.relinking import follow_moves

            self._try_write(partial(follow_moves, moves=merge.moves))
        return self.head()

    def _move_aside(self, path: str, new_path: str) -> None:
        """Commit a rename, so links and history follow. If that fails, the merge renames it."""
        from gitmem.sharing.relinking import move_aside

        if self._try_write(partial(move_aside, path=path, new_path=new_path)):
            self.conflicts[new_path] = [name_was_taken(path)]

    def _try_write(self, fill: Callable[[Draft], None]) -> str | None:
        """Try an optional write. Returns its commit, or None if it failed."""
        with suppress(GitmemError):
            written = self._writer.write(SYNC_ACTION, fill, self._intent, None)
            self.paths.update(memory_id + EXTENSION for memory_id in written.ids)
            return written.commit
        return None

    def _commit(self, merge: TreeMerge, head: str, tip: str) -> str:
        intent = signed(self._intent, self._git)
        conflicts = [f"{path}: {one}" for path, said in merge.conflicts.items() for one in said]
        subject = MERGE_SUBJECT
        if conflicts:
            subject += f", keeping both versions of {counted(len(merge.conflicts), 'file')}"
        message = Message(
            with_prefix(load_settings(self._layout), subject),
            SYNC_ACTION,
            "\n\n".join(filter(None, [intent.reason, redact("\n".join(conflicts))])),
            ids=tuple(map(id_of, filter(is_memory_path, merge.conflicts))),
            actor=intent.actor,
            origin=intent.origin,
            session=intent.session,
        )
        if not intent.allow_secret:  # The names of the files are in history already.
            refuse_secret(compose(message._replace(ids=())), "the commit message")
        tree = write_tree(self._git, head, merge.changes)
        return write_commit(self._git, tree, [head, tip], compose(message))

    def _advance(self, head: str, new: str, tip: str) -> str:
        self.paths.update(advance(self._layout, self._git, head, new, self._check_settings))
        self.commits += count_commits(self._git, tip, [head])
        pack_if_due(self._layout, self._git)
        return new

    def _check_settings(self) -> None:
        try:
            load_settings(self._layout)
        except GitmemError as error:
            error.hint = (
                "That came from the remote, and nothing was merged. Upgrade gitmem, "
                "or mend the file in the clone that changed it."
            )
            raise


def require_store(git: Git, tip: str, url: str) -> None:
    """Refuse a remote that is neither a store nor new, such as one with the project's code."""
    if read_tree(git, tip, [SETTINGS_FILE]):
        return
    base = git.ask("merge-base", "HEAD", tip)
    if base and read_tree(git, base, [SETTINGS_FILE]):
        hint = "Nothing was merged. Put it back in the clone that deleted it, and push."
        raise Conflict(f"{SETTINGS_FILE} was deleted in {url}", hint, code="not-a-store")
    if not base and not all(map(_STARTER_FILE.fullmatch, paths_in(git, tip))):
        hint = (
            "Nothing was merged or pushed. Name an empty repository or a store's. "
            "`gitmem sync --with-code` shares through a project's remote, on a branch of its own."
        )
        raise Conflict(f"{url} holds something other than a store", hint, code="not-a-store")

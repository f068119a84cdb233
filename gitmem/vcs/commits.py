"""Makes commits with libgit2: builds a tree from HEAD's, then moves the branch if no one else has.

Only the operation's files go in, whatever else the user has staged.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

import pygit2
from pygit2.enums import FileMode, Option, RepositoryOpenFlag

from gitmem.errors import Conflict, GitmemError
from gitmem.vcs.blobs import revision_of
from gitmem.vcs.index_lock import PAUSE_SECONDS, RETRY_SECONDS, GitLocked, moving_branch
from gitmem.vcs.layout import Layout
from gitmem.vcs.message import compose
from gitmem.vcs.operations import Operation, keep_text
from gitmem.vcs.program import USE_PLAIN_GIT, Git
from gitmem.vcs.staging import Staging
from gitmem.vcs.trees import TreeEntry, write_commit

_Entries = Mapping[str, TreeEntry | None]
_OWNER_CHECK = threading.Lock()


def create_repository(folder: str) -> None:
    try:
        pygit2.init_repository(folder, initial_head="main")
    except pygit2.GitError as error:
        raise GitmemError(f"no repository can be made in {folder}: {error}", code="git") from None


def _open(git_dir: str, git: Git) -> pygit2.Repository:
    """Git alone judges whether another user's repository is safe to open.

    libgit2 knows neither `safe.directory = FOLDER/*` nor config from the environment.
    """
    with suppress(pygit2.GitError):
        return pygit2.Repository(git_dir, RepositoryOpenFlag.NO_SEARCH)
    git.run("rev-parse", "--git-dir")
    with _OWNER_CHECK:  # The option holds for the whole process, so it is put back.
        was_on = pygit2.option(Option.GET_OWNER_VALIDATION)
        pygit2.option(Option.SET_OWNER_VALIDATION, False)
        try:
            return pygit2.Repository(git_dir, RepositoryOpenFlag.NO_SEARCH)
        finally:
            pygit2.option(Option.SET_OWNER_VALIDATION, was_on)


class Committer:
    def __init__(self, layout: Layout, git: Git) -> None:
        self._layout = layout
        self._git = git
        self._attempt: pygit2.Oid | None = None
        git.refuse_unsupported()
        pygit2.settings.enable_fsync_gitdir(True)
        try:
            self._repo = _open(layout.repository.git_dir, git)
        except pygit2.GitError as error:
            message = f"libgit2 cannot open this repository: {error}"
            raise Conflict(message, USE_PLAIN_GIT, code="unsupported-repository") from None

    def commit(self, operation: Operation) -> str | None:
        """Commit the operation's files. Gives the commit, or None if HEAD already holds them."""
        self._attempt = None
        files = {path: write.data for path, write in operation.files.items()}
        with Staging(self._layout, self._git) as staging:
            if operation.message.action != "add":
                self._keep_staged_texts(staging, operation)
            staged = staging.stage(files)
            entries = {self._layout.prefix + path: entry for path, entry in staged.items()}
            try:
                # Index first: a racing `git commit` that sees our commit must see our files.
                staging.publish()
                return self._commit_with_retries(entries, operation)
            except BaseException:
                if not self.landed():
                    staging.withdraw()
                raise

    def landed(self) -> bool:
        """Whether the last commit that was attempted is on the branch."""
        branch = self._repo.references.get(self._layout.repository.branch_ref or "HEAD")
        return branch is not None and branch.target == self._attempt

    def _keep_staged_texts(self, staging: Staging, operation: Operation) -> None:
        """Save each version that the user staged and that is neither in HEAD nor in the file."""
        head = None if self._repo.head_is_unborn else self._repo.head.peel(pygit2.Tree)
        for path, entry in staging.entries(operation.files).items():
            write, name = operation.files[path], self._layout.prefix + path
            in_head = str(head[name].id) if head is not None and name in head else None
            if entry and entry.blob not in (in_head, write.previous, revision_of(write.data)):
                keep_text(self._layout, path, self._repo[entry.blob].read_raw())

    def _commit_with_retries(self, entries: _Entries, operation: Operation) -> str | None:
        deadline = time.monotonic() + RETRY_SECONDS
        while True:
            try:
                return self._commit_once(entries, operation)
            except (GitLocked, pygit2.GitError, pygit2.AlreadyExistsError) as error:
                if time.monotonic() < deadline:
                    time.sleep(PAUSE_SECONDS)
                elif isinstance(error, GitLocked):
                    raise
                else:
                    hint = "Nothing was saved. `git fsck` checks the repository."
                    raise GitmemError(f"the commit failed: {error}", hint, code="git") from None

    def _commit_once(self, entries: _Entries, operation: Operation) -> str | None:
        name = self._layout.repository.branch_ref
        if name is None:
            raise Conflict("HEAD is detached", "Switch to a branch.", code="git-state")
        branch = self._repo.references.get(name)
        parent = None if branch is None else branch.peel(pygit2.Commit)
        base = None if parent is None else parent.tree
        tree = self._tree(base, entries) or self._repo.TreeBuilder().write()
        if base is not None and tree == base.id:
            return None
        self._attempt = self._create(tree, [] if parent is None else [parent.id], operation)
        with moving_branch(self._layout, name, str(self._attempt)):
            # Both fail if the branch has moved since it was looked up.
            if branch is None:
                self._repo.references.create(name, self._attempt)
            else:
                branch.set_target(self._attempt, f"gitmem: {operation.message.action}")
        return str(self._attempt)

    def _tree(self, base: pygit2.Tree | None, entries: _Entries) -> pygit2.Oid | None:
        """Write `base` with these entries changed. Gives None if the tree would be empty."""
        builder = self._repo.TreeBuilder() if base is None else self._repo.TreeBuilder(base)
        folders: dict[str, dict[str, TreeEntry | None]] = defaultdict(dict)
        for path, entry in entries.items():
            name, slash, rest = path.partition("/")
            if slash:
                folders[name][rest] = entry
            elif entry:
                builder.insert(name, pygit2.Oid(hex=entry.blob), int(entry.mode, 8))
            elif builder.get(name) is not None:
                builder.remove(name)
        for name, inside in folders.items():
            existing = builder.get(name)
            subtree = self._tree(existing if isinstance(existing, pygit2.Tree) else None, inside)
            if subtree is not None:
                builder.insert(name, subtree, FileMode.TREE)
            elif existing is not None:
                builder.remove(name)
        return builder.write() if len(builder) else None

    def _create(self, tree: pygit2.Oid, parents: list[pygit2.Oid], op: Operation) -> pygit2.Oid:
        text = compose(op.message)
        if self._git.is_on("commit.gpgsign"):
            env = {
                "GIT_AUTHOR_NAME": op.author,
                "GIT_AUTHOR_EMAIL": op.email,
                "GIT_AUTHOR_DATE": f"@{op.time}",
            }
            signed = write_commit(self._git, str(tree), list(map(str, parents)), text, env)
            return pygit2.Oid(hex=signed)
        author = pygit2.Signature(op.author, op.email, op.time, self._git.author.offset_minutes)
        committer = pygit2.Signature(*self._git.committer)
        return self._repo.create_commit(None, author, committer, text, tree, parents)

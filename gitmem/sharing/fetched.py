"""What a fetch of the code has brought for the store. None of this uses the network."""

import os

from gitmem.settings.projects import code_repository
from gitmem.sharing import last_transfer
from gitmem.vcs.code_branch import CodeBranch, code_branches
from gitmem.vcs.identity import address_of
from gitmem.vcs.layout import Layout
from gitmem.vcs.program import Git
from gitmem.vcs.remotes import CODE_BRANCH, upstream_of
from gitmem.vcs.trees import is_ancestor


def branches_beside(layout: Layout) -> list[CodeBranch]:
    """The store's branches in the clone of the code that holds this store."""
    code = None if layout.prefix else code_repository(os.path.dirname(layout.root))
    return code_branches(code) if code else []


def followed_branch(layout: Layout, git: Git) -> CodeBranch | None:
    """The code's copy of the branch that this store syncs with. No other is ever merged."""
    upstream = upstream_of(git, layout.repository.branch_ref)
    if upstream is None or upstream.branch != CODE_BRANCH:
        return None
    address = address_of(upstream.url)
    return next((b for b in branches_beside(layout) if address_of(b.upstream.url) == address), None)


def newer_branch(layout: Layout, git: Git) -> CodeBranch | None:
    """The followed branch, if it has commits that the store lacks and no sync has passed over."""
    branch, passed = followed_branch(layout, git), last_transfer.last(layout, "code")
    if branch is None or (passed and passed.commit == branch.commit):
        return None
    return None if is_ancestor(git, branch.commit, "HEAD") else branch


def pass_over(layout: Layout, branch: CodeBranch) -> None:
    """Note that a sync saw the remote later than this copy did, which may hold erased commits."""
    last_transfer.remember(layout, "code", branch.ref, branch.commit)


def commits_behind(layout: Layout, git: Git) -> int:
    """How many commits have been fetched, by the code's clone or the store's, and not merged."""
    upstream = upstream_of(git, layout.repository.branch_ref)
    if layout.prefix or upstream is None:
        return 0
    lacking = _commits(git, upstream.tracking, "^HEAD")
    if branch := newer_branch(layout, git):
        lacking |= _commits(Git(branch.code.work_tree), branch.commit) - _commits(git, "HEAD")
    return len(lacking)


def _commits(git: Git, *revisions: str) -> set[str]:
    return set((git.ask("rev-list", *revisions, "--") or "").split())

"""Finds the branch `gitmem` in a clone of the code, as last fetched. It needs no network."""

from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.vcs.layout import SETTINGS_FILE, Repository
from gitmem.vcs.program import Git
from gitmem.vcs.remotes import CODE_BRANCH, Upstream, remote_urls


class CodeBranch(NamedTuple):
    code: Repository
    upstream: Upstream
    ref: str
    """Its name in the code's clone."""
    commit: str


def code_branches(code: Repository) -> list[CodeBranch]:
    """The store's branch of each of the code's remotes that has one, that of `origin` first."""
    git, found = Git(code.work_tree), []
    try:
        urls = remote_urls(git)
    except GitmemError:  # That git cannot open the code must not stop the store.
        return []
    for name in sorted(urls, key=lambda name: name != "origin"):
        upstream = Upstream(name, urls[name], CODE_BRANCH)
        # `git clone --bare` keeps the remote's branches under their own names.
        is_bare = git.is_on("core.bare") and name == "origin"
        for ref in (upstream.tracking, *([upstream.ref] if is_bare else [])):
            # A partial clone has the tree, though it may lack the file.
            if (commit := git.commit(ref)) and git.ask("ls-tree", commit, "--", SETTINGS_FILE):
                found.append(CodeBranch(code, upstream, ref, commit))
                break
    return found


def shared_with(code: Repository) -> CodeBranch | None:
    return next(iter(code_branches(code)), None)

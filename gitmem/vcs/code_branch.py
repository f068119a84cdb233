"""Finds the branch `gitmem` in a clone of the code, as last fetched. It needs no network."""

import re
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.vcs.layout import SETTINGS_FILE, Repository
from gitmem.vcs.program import Git
from gitmem.vcs.remotes import CODE_BRANCH, Upstream, remote_urls, usual_remote

# Where hosts keep a project's settings, such as `.mcp.json` and `.codex/config.toml`.
_HOST_SETTINGS = (":(glob).*.json", ":(glob).*/*.json", ":(glob).*/*.toml")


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
            # A partial clone may lack the tree. The listing then fails, and the name must do.
            commit = git.commit(ref)
            if commit and git.ask("ls-tree", commit, "--", SETTINGS_FILE) != "":
                found.append(CodeBranch(code, upstream, ref, commit))
                break
    return found


def shared_with(code: Repository) -> CodeBranch | None:
    return next(iter(code_branches(code)), None)


def unfetched_branch(code: Repository) -> Upstream | None:
    """Where the branch would be, if the project uses gitmem and this clone fetches just one branch.

    Only the remote knows whether it is there. `git clone --depth` makes such a clone.
    """
    git = Git(code.work_tree)
    try:
        name = usual_remote(git) or ""
    except GitmemError:
        return None
    refspecs = git.config.get(f"remote.{name}.fetch")
    # The name goes into a command that an agent may be shown.
    if not refspecs or "*" in refspecs or not re.fullmatch(r"\w[\w.-]*", name):
        return None
    if git.ask("grep", "-qw", "gitmem", "--", *_HOST_SETTINGS) is None:
        return None
    return Upstream(name, remote_urls(git)[name], CODE_BRANCH)

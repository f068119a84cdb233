"""Starts a project's new store from the branch that a teammate has shared with the code.

It reads the code's clone, as last fetched, and so needs no network.
"""

from contextlib import suppress

from gitmem.config import load_settings
from gitmem.vcs.advance import advance
from gitmem.vcs.layout import SETTINGS_FILE, Layout, Repository, names_in
from gitmem.vcs.log import read_tree
from gitmem.vcs.program import Git
from gitmem.vcs.remotes import CODE_BRANCH, Upstream, name_for, remote_urls, set_upstream
from gitmem.vcs.transaction import finish_interrupted
from gitmem.vcs.transport import Transport, Unreachable


def shared_with(code: Repository) -> Upstream | None:
    """The remote of the code that is known to have a store's branch."""
    git = Git(code.work_tree)
    urls = remote_urls(git)
    for name in sorted(urls, key=lambda name: name != "origin"):
        upstream = Upstream(name, urls[name], CODE_BRANCH)
        if git.commit(upstream.tracking) and read_tree(git, upstream.tracking, [SETTINGS_FILE]):
            return upstream
    return None


def start_from_code(layout: Layout, code: Repository) -> None:
    """A folder that holds anything starts as it is, and `sync --with-code` joins the two."""
    git, branch = Git(layout.root), layout.repository.branch_ref
    if layout.prefix or not branch or git.head():
        return
    finish_interrupted(layout)
    if names_in(layout.root) == [".git"] and (shared := shared_with(code)):
        clone = Transport(git, code.work_tree, code.work_tree, interactive=False)
        tip = None
        with suppress(Unreachable):  # A partial clone lacks the texts.
            tip = clone.fetch(shared.tracking)
        if tip:
            set_upstream(git, branch, shared._replace(remote=name_for(git, shared.url)), tip)
            advance(layout, git, None, tip, check=lambda: load_settings(layout))

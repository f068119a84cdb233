"""Fills a project's new store from the `gitmem` branch that a teammate pushed to the code's remote.

It reads the code's clone, as last fetched, and so needs no network.
"""

from contextlib import suppress

from gitmem.files import names_in
from gitmem.settings.config import load_settings
from gitmem.vcs.advance import advance
from gitmem.vcs.layout import SETTINGS_FILE, Layout, Repository
from gitmem.vcs.log import read_tree
from gitmem.vcs.program import Git
from gitmem.vcs.remotes import CODE_BRANCH, Upstream, name_for, remote_urls, set_upstream
from gitmem.vcs.transaction import finish_interrupted
from gitmem.vcs.transport import Transport, Unreachable


def shared_with(code: Repository) -> Upstream | None:
    """The code's remote that, as last fetched, has a store's branch, if any does."""
    git = Git(code.work_tree)
    urls = remote_urls(git)
    for name in sorted(urls, key=lambda name: name != "origin"):
        upstream = Upstream(name, urls[name], CODE_BRANCH)
        if git.commit(upstream.tracking) and read_tree(git, upstream.tracking, [SETTINGS_FILE]):
            return upstream
    return None


def start_from_code(layout: Layout, code: Repository) -> None:
    """Fill an empty store from the code's `gitmem` branch. Other stores need `sync --with-code`."""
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

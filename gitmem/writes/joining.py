"""Fills a project's new store from the `gitmem` branch that a teammate pushed to the code's remote.

It reads the code's clone, as last fetched, and so needs no network.
"""

from contextlib import suppress

from gitmem.files import names_in
from gitmem.settings.config import load_settings
from gitmem.vcs.advance import advance
from gitmem.vcs.code_branch import shared_with
from gitmem.vcs.layout import Layout, Repository
from gitmem.vcs.program import Git
from gitmem.vcs.remotes import name_for, set_upstream
from gitmem.vcs.transaction import finish_interrupted
from gitmem.vcs.transport import Transport, Unreachable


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
            tip = clone.fetch(shared.ref)
        if tip:
            upstream = shared.upstream._replace(remote=name_for(git, shared.upstream.url))
            set_upstream(git, branch, upstream, tip)
            advance(layout, git, None, tip, check=lambda: load_settings(layout))

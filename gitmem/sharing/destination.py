"""Chooses the remote and branch of a sync, and never a remote that the user has not named."""

import os
from contextlib import suppress
from typing import NamedTuple

from gitmem.errors import GitmemError, InvalidInput
from gitmem.settings.projects import code_repository, working_folder
from gitmem.vcs import remotes
from gitmem.vcs.code_branch import shared_with
from gitmem.vcs.identity import address_of
from gitmem.vcs.layout import Layout, Repository
from gitmem.vcs.program import Git
from gitmem.vcs.remotes import CODE_BRANCH, Upstream
from gitmem.vcs.transport import Transport

_DEFAULT_BRANCHES = ("main", "master")


class SyncRequest(NamedTuple):
    to: str | None
    with_code: bool
    rejoin: bool
    interactive: bool


class Destination(NamedTuple):
    upstream: Upstream
    transport: Transport
    is_recorded: bool
    """Whether git's config has this upstream. A new one is saved after fetch and merge."""


def is_to_the_code(request: SyncRequest) -> bool:
    """Whether the request names a remote of the project in the working folder."""
    if request.to is None or (code := code_repository(working_folder())) is None:
        return request.with_code
    urls: dict[str, str] = {}
    with suppress(GitmemError):  # That git cannot open the code must not stop the store.
        urls = remotes.remote_urls(Git(code.work_tree))
    return address_of(_url_from_address(request.to)) in map(address_of, urls.values())


def destination_of(layout: Layout, git: Git, request: SyncRequest) -> Destination:
    code = code_repository(os.path.dirname(layout.root))
    branch_ref = layout.repository.branch_ref or ""
    current = remotes.upstream_of(git, branch_ref)
    urls = remotes.remote_urls(git)
    if request.with_code:
        url = _url_of_code(code)
    elif request.to is not None:
        url = urls.get(request.to) or _url_from_address(request.to)
    elif name := (current.remote if current else remotes.usual_remote(git)):
        url = urls[name]
    else:
        hint = "`gitmem sync --to URL` names one: any git remote, empty or another store's."
        if code:
            hint += " `gitmem sync --with-code` uses the branch gitmem of the code's remote."
        raise GitmemError("this store has no remote yet", hint, code="no-remote")
    if os.path.isfile(url):
        hint = "`gitmem sync --to URL` names the remote to use from now on."
        message = f"{url} is a file, to which nothing can be pushed"
        raise GitmemError(message, hint, code="no-remote")

    is_current = current and current.url == url
    name = current.remote if current and is_current else remotes.name_for(git, url)
    settings = {}
    if code and url in remotes.remote_urls(code_git := Git(code.work_tree)).values():
        settings = remotes.connection_settings(code_git, git)
    address = name if urls.get(name) == url else url
    transport = Transport(git, address, url, request.interactive, settings)
    if current and is_current and (current.branch == CODE_BRANCH or not request.with_code):
        return Destination(current, transport, is_recorded=True)
    own = branch_ref.removeprefix("refs/heads/")
    branch = CODE_BRANCH if request.with_code else _branch_for(own, transport)
    return Destination(Upstream(name, url, branch), transport, is_recorded=False)


def _branch_for(own: str, transport: Transport) -> str:
    """The remote's branch to sync ours with: its main branch may have another name."""
    if own not in _DEFAULT_BRANCHES:
        return own
    branches = transport.branches()
    if not branches.names:
        return transport.default_branch_when_empty(own)
    candidates = (CODE_BRANCH, own, branches.default, *_DEFAULT_BRANCHES)
    return next((name for name in candidates if name and name in branches.names), own)


def _url_of_code(code: Repository | None) -> str:
    hint = "`gitmem sync --to URL` names a remote for the store alone."
    if code is None:
        raise InvalidInput("this store is not inside a code repository", hint, code="no-remote")
    if shared := shared_with(code):
        return shared.upstream.url
    git = Git(code.work_tree)
    if name := remotes.usual_remote(git):
        return remotes.remote_urls(git)[name]
    if upstream := remotes.upstream_of(git, code.branch_ref):
        return upstream.url
    raise GitmemError(f"{code.work_tree} has no remote `origin`", hint, code="no-remote")


def _url_from_address(address: str) -> str:
    if not address.strip() or address.startswith("-") or not address.isprintable():
        hint = "Give a git URL, the path of a bare repository, or the name of a remote."
        raise InvalidInput(f"{address!r} is not the address of a remote", hint)
    return remotes.absolute_url(address.strip(), os.getcwd())

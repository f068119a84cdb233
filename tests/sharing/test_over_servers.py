"""`sync` through real servers, with the user's own credential helper and SSH settings."""

from contextlib import ExitStack

import pytest
from sharing.servers import PASSWORD, over_http, over_ssh
from sharing.team import meet
from support import git, write

from gitmem import GitmemError, Store


@pytest.fixture
def running():
    with ExitStack() as stack:
        yield stack


@pytest.fixture(params=["http", "ssh"])
def url(request, team, home, running, monkeypatch):
    if request.param == "ssh":
        git(home, "config", "--global", "core.sshCommand", f"ssh -F '{home}/keys/client'")
        return running.enter_context(over_ssh(team.remote, home / "keys"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    address = running.enter_context(over_http(team.remote))
    write(home, {".git-credentials": address.replace("://", f"://ada:{PASSWORD}@") + "\n"})
    git(home, "config", "--global", "credential.helper", "store")
    return address


def refusal(store):
    with pytest.raises(GitmemError) as raised:
        store.sync()
    assert git(store.path, "status", "--porcelain") == ""
    return raised.value


def test_two_clones_share_through_a_server(team, url, home, running):
    a = Store.init(team.folder / "a")
    a.add("The pool has ten connections.", title="Pool")
    assert a.sync(to=url).pushed == 2
    git(team.folder, "clone", "-q", "--depth=1", url, "b")
    b = Store.open(team.folder / "b")
    a.edit("pool", replace=("ten", "nine"))
    b.edit("pool", append="Per worker.")
    assert not meet(a, b).conflicts
    assert a.show("pool").body == "The pool has nine connections.\n\nPer worker."

    git(team.remote, "update-ref", "refs/heads/main", "main^2")
    git(b.path, "fetch", "-q")
    assert refusal(b).code == "rewritten"

    # With the credentials gone, and then the server, it fails at once and asks nothing.
    (home / ("keys/known" if url.startswith("ssh") else ".git-credentials")).unlink()
    denied = refusal(a)
    assert denied.code == "unreachable"
    assert "Host key verification" in denied.message or "prompts disabled" in denied.message
    running.close()
    assert "connect" in refusal(a).message

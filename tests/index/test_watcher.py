"""A watcher spares reads their scan, and must never change what they answer."""

import os
import shutil
import signal
import socket
import stat
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import PROGRAM, git, ids, until, write

from gitmem import Store
from gitmem.index import freshness, watcher_status


def is_watched(store):
    return watcher_status.unchanged_since(store._gateway.cache.folder)


@contextmanager
def watching(store):
    with subprocess.Popen([PROGRAM, "watch", "--settle", "999"], cwd=store.path) as process:
        try:
            until(lambda: is_watched(store))
            yield process
        finally:
            process.kill()


def test_with_a_watcher_a_read_scans_nothing(store, monkeypatch):
    write(store.path, {"a.md": "kiln"})
    with watching(store):
        monkeypatch.setattr(watcher_status, "_TIMEOUT_SECONDS", 30)
        scans, scan = [], freshness.scan
        monkeypatch.setattr(freshness, "scan", lambda *given: scans.append(1) or scan(*given))

        def reads_without_a_scan():
            scans.clear()
            return ids(store.search("kiln")) == ["a"] and not scans

        until(reads_without_a_scan)
        folder = (
            Path(watcher_status.address_file(store._gateway.cache.folder))
            .read_text()
            .rpartition("/")[0]
        )
        assert stat.S_IMODE(os.stat(folder).st_mode) == 0o700


@pytest.mark.parametrize("in_process", [False, True])
def test_every_kind_of_change_shows_in_the_very_next_read(store, in_process):
    root, reader = store.path, store if in_process else Store.open(store.path)
    changes = [
        (lambda: write(root, {"a.md": "kiln"}), ["a"]),
        (lambda: write(root, {"a.md": "clay"}), []),
        (lambda: write(root, {"new/deep/b.md": "kiln"}), ["new/deep/b"]),
        (lambda: (root / "new").rename(root / "moved"), ["moved/deep/b"]),
        (lambda: write(root, {"moved/deep/b.md": "clay"}), []),
        (lambda: write(root, {"moved/deep/b.md": "kiln"}), ["moved/deep/b"]),
        (lambda: write(root, {".git/info/exclude": "moved/\n"}), []),
        (lambda: store.add("kiln"), ["fact/kiln"]),
        (lambda: shutil.rmtree(root / ".git/gitmem/cache", ignore_errors=True), ["fact/kiln"]),
        (lambda: git(root, "reset", "-q", "--hard", "HEAD~"), []),
    ]
    with store.resident():
        for change, expected in changes:
            until(lambda: is_watched(store))
            change()
            assert ids(reader.search("kiln")) == expected


def test_on_change_is_called_and_the_socket_goes_with_the_watcher(store):
    changed = threading.Event()
    with store.resident(changed.set):
        until(lambda: is_watched(store) and changed.is_set())
        address = Path(watcher_status.address_file(store._gateway.cache.folder)).read_text()
        changed.clear()
        write(store.path, {"a.md": "kiln"})
        assert changed.wait(60)
    assert not os.path.exists(address) and not is_watched(store)


@pytest.mark.parametrize("sign", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_stuck_watcher_is_passed_over_and_replaced(store, cli, sign):
    with watching(store) as process:
        process.send_signal(sign)
        write(store.path, {"a.md": "kiln"})
        done = cli("--json", "search", "kiln")
        assert '"a"' in done.stdout and done.stderr == ""
    with store.resident():
        until(lambda: is_watched(store))


def test_another_version_or_a_copy_of_the_store_is_not_watched(store, tmp_path, monkeypatch):
    with watching(store):
        assert not is_watched(Store.open(shutil.copytree(store.path, tmp_path / "copy")))
        monkeypatch.setattr(watcher_status, "VERSION", 0)
        assert not is_watched(store)


def test_a_socket_that_answers_something_else_is_not_believed(store, tmp_path_factory):
    address = str(tmp_path_factory.mktemp("s") / "s")
    Path(watcher_status.address_file(store._gateway.cache.folder)).write_text(address)
    with socket.create_server(address, family=socket.AF_UNIX) as server:
        threading.Thread(
            target=lambda: server.accept()[0].sendall(b"HTTP/1.1 200"), daemon=True
        ).start()
        assert not is_watched(store)


@pytest.mark.parametrize("depth", [0, 1])
def test_a_folder_that_is_replaced_is_watched_anew(tmp_path, depth):
    store = Store.init(tmp_path / "project" / "store")
    replaced = [store.path, store.path.parent][depth]
    with store.resident():
        until(lambda: is_watched(store))
        shutil.copytree(replaced, tmp_path / "copy", symlinks=True)
        replaced.rename(tmp_path / "old")
        (tmp_path / "copy").rename(replaced)
        for name in ("amber", "beryl"):
            write(store.path, {f"{name}.md": name})
            assert name in ids(Store.open(store.path).list())
            until(lambda: is_watched(store))

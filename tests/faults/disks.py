"""Runs in a mount namespace of its own, where it makes a real disk that is small or read-only."""

import errno
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from faults.writes import Trial
from support import LONG, git, ids

from gitmem import GitmemError, Store
from gitmem.errors import explained

PAGE = 4096


def mount(*arguments):
    subprocess.run(["mount", *map(str, arguments)], check=True)


def fill(disk, pages_left):
    with suppress(OSError), open(disk / "filler", "wb", buffering=0) as file:
        while True:
            file.write(bytes(16 * PAGE))
    size = (disk / "filler").stat().st_size
    os.truncate(disk / "filler", size - size % PAGE - pages_left * PAGE)


def attempt(trial, cause=""):
    """Whether the write was acknowledged."""
    try:
        trial.write()
    except (GitmemError, OSError) as error:
        if isinstance(error, OSError):
            assert error.errno in (errno.ENOSPC, errno.EROFS, errno.EACCES), error
        assert cause in explained(error).message, error
        return False
    return True


def read_everything(trial):
    store = Store.open(trial.path)
    found = ids(store.search("ten connections pool", inactive=True))  # The write may remove one.
    assert store.show(found[0]).body and store.log(found[0]).total
    assert store.status().counts.memories and store.check().ok


def full(trial, disk):
    """With ever more room, until the write has enough."""
    for pages in range(0, 2000, 1 if LONG else 19):
        trial.start_over()
        fill(disk, pages)
        acknowledged = attempt(trial, "the disk is full")
        read_everything(trial)
        (disk / "filler").unlink()
        trial.verify(acknowledged)
        if acknowledged:
            assert pages > 0
            return
    raise AssertionError("there never was enough room")


def read_only(trial, disk):
    trial.start_over()
    mount("--options-mode=ignore", "-o", "remount,ro,bind", disk)
    read_everything(trial)
    store = Store.open(trial.path)
    assert "db/pool" in ids(store.context("how many connections does the pool have"))
    assert store.list(as_of="HEAD").total and store.diff("pool").diff and store.graph().nodes
    assert not store.tidy().truncated and not store.verify().results
    git(disk.parent, "clone", "-q", store.backup(disk.parent / "bundle").file, "restored")
    assert Store.open(disk.parent / "restored").raw("pool") == store.raw("pool")
    assert not attempt(trial)
    mount("--options-mode=ignore", "-o", "remount,rw,bind", disk)
    trial.verify(acknowledged=False)


def main(fault, name, folder):
    (disk := Path(folder, "disk")).mkdir()
    mount("-t", "tmpfs", "-o", "size=8m", "none", disk)
    {"full": full, "read-only": read_only}[fault](
        Trial(name, disk / "trial", disk.parent / "saved"), disk
    )


if __name__ == "__main__":
    main(*sys.argv[1:])

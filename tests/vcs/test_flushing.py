"""A write returns only when its files, and their folders, are on the disk."""

import errno
import os
import subprocess
import sys

import pytest
from support import git, write

from gitmem import GitmemError
from gitmem.vcs.staging import MANY_FILES

pytestmark = pytest.mark.skipif(os.name != "posix", reason="flushes folders")

NOTES = {f"deep/down/note-{number}.md": f"Note {number}\n" for number in range(MANY_FILES + 1)}


@pytest.fixture
def vault(tmp_path):
    write(tmp_path / "vault", NOTES)
    return tmp_path / "vault"


@pytest.fixture
def flushed(store, monkeypatch):
    inodes = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: inodes.add(os.fstat(descriptor).st_ino))
    return inodes


@pytest.mark.parametrize("count", [1, len(NOTES)])
def test_each_file_is_flushed_with_the_folders_that_lead_to_it(store, tmp_path, flushed, count):
    notes = dict(list(NOTES.items())[:count])
    write(tmp_path / "notes", notes)
    store.import_(tmp_path / "notes")
    for path in (*notes, "deep/down", "deep", "."):
        assert (store.path / path).stat().st_ino in flushed, path


def test_a_delete_flushes_the_folder_that_lost_a_name(store, flushed):
    store.add("Kiln")
    store.add("Glaze")
    for name, folder in (("kiln", "fact"), ("glaze", ".")):
        flushed.clear()
        store.rm(name)
        assert (store.path / folder).stat().st_ino in flushed, name


def test_a_flush_that_fails_takes_the_write_back(store, vault, monkeypatch):
    note = store.path / "deep/down/note-7.md"

    def fsync(descriptor):
        if note.exists() and os.path.samestat(os.fstat(descriptor), note.stat()):
            raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises((OSError, GitmemError), match="Input/output error"):
        store.import_(vault)
    assert not (store.path / "deep").exists()


@pytest.mark.parametrize("earlier", ["import threading", "import concurrent.futures.thread"])
def test_many_files_can_be_written_while_python_exits(store, vault, earlier):
    script = f"""{earlier}
import atexit, sys, gitmem
atexit.register(gitmem.Store.open(sys.argv[1]).import_, sys.argv[2])
"""
    subprocess.run([sys.executable, "-c", script, store.path, vault], check=True)
    assert store.list().total == len(NOTES)


def test_many_files_are_committed_when_the_first_is_empty(store_with):
    store = store_with({"a.md": "", **{f"n{number}.md": f"Note {number}" for number in range(60)}})
    assert store.log().results[0].subject == "Record 61 hand edits"
    assert git(store.path, "status", "--porcelain") == ""
    assert git(store.path, "fsck", "--no-dangling") == ""

"""A scout spares a command the wait for its scan, and must never change what it answers."""

import json
import shutil
import subprocess
import sys
import time

from support import git, ids, write

# The command line, to which every store is large, and which names each process that scans.
PROGRAM = """
import os, sys
from gitmem.cli import main
from gitmem.index import cache, freshness

command, scan, log = os.getpid(), freshness.scan, open(sys.argv.pop(1), "w", buffering=1)
cache._BYTES_WORTH_A_SCOUT = 0
freshness.scan = lambda *given: (
    print("command" if os.getpid() == command else "scout", file=log) or scan(*given)
)
main()
"""


def scouted(store, *arguments):
    """What it printed, and who scanned."""
    time.sleep(0.05)  # A file that was written within the clock's grain is read again.
    log = store.path.with_name("scans")
    command = [sys.executable, "-c", PROGRAM, log, "--json", *arguments]
    done = subprocess.run(command, cwd=store.path, capture_output=True, text=True)
    assert done.stderr == ""
    return json.loads(done.stdout), log.read_text().split()


def test_a_command_does_not_scan_what_its_scout_finds_unchanged(store):
    write(store.path, {"a.md": "kiln"})
    scouted(store, "search", "kiln")
    for command in (("search", "kiln"), ("list",), ("context", "kiln")):
        found, scans = scouted(store, *command)
        assert (ids(found), scans) == (["a"], ["scout"])


def test_every_kind_of_change_shows_in_the_very_next_command(store):
    root = store.path
    for change, expected in [
        (lambda: write(root, {"a.md": "kiln"}), ["a"]),
        (lambda: write(root, {"a.md": "clay"}), []),
        (lambda: write(root, {"new/b.md": "kiln"}), ["new/b"]),
        (lambda: (root / "new/b.md").unlink(), []),
        (lambda: store.add("kiln"), ["fact/kiln"]),
        (lambda: next(root.rglob("catalogue.db")).write_text("damaged"), ["fact/kiln"]),
        (lambda: shutil.rmtree(root / ".git/gitmem/cache"), ["fact/kiln"]),
        (lambda: git(root, "reset", "-q", "--hard", "HEAD~"), []),
    ]:
        change()
        assert ids(scouted(store, "search", "kiln")[0]) == expected


def test_a_memory_that_the_caches_lack_is_not_called_missing(store):
    scouted(store, "list")
    write(store.path, {"a.md": "kiln"})
    assert scouted(store, "show", "a")[0]["body"] == "kiln"
    assert scouted(store, "show", "b")[0]["error"]["code"] == "not-found"

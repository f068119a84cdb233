"""gitmem beside basic-memory, on copies of one generated store: whole processes, by words alone.

Uses the `basic-memory` on PATH, or else installs it into a temporary environment, which needs
Python 3.12. It takes minutes. Either program's answers are checked before they are timed.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import GITMEM, arguments, make_store, measure, needle, scratch_home

PEER = "basic-memory==0.24.1"
PYTHONS = (sys.executable, "python3.14", "python3.13", "python3.12")
OFFLINE = {
    "BASIC_MEMORY_NO_PROMOS": "1",  # And no analytics.
    "BASIC_MEMORY_LOGFIRE_ENABLED": "false",
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "BASIC_MEMORY_FORCE_LOCAL": "true",
    "BASIC_MEMORY_DEFAULT_SEARCH_TYPE": "text",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "HF_HUB_OFFLINE": "1",  # It has no switch for embedding: a write finds no model, and goes on.
}


def skip(reason):
    print(f"Skipped: basic-memory is not on PATH, and {reason}")
    sys.exit()


def install(folder):
    for python in filter(shutil.which, PYTHONS):
        is_recent = [python, "-c", "import sys; sys.exit(sys.version_info < (3, 12))"]
        if subprocess.run(is_recent, capture_output=True).returncode == 0:
            break
    else:
        skip("installing it needs Python 3.12.")
    for step in ([python, "-m", "venv", folder], [folder / "bin/pip", "install", PEER]):
        done = subprocess.run(step, capture_output=True, text=True)
        if done.returncode:
            skip(f"it does not install: {(done.stdout + done.stderr).strip().splitlines()[-1]}")
    return str(folder / "bin/basic-memory")


def cost(folder, command):
    """Seconds of wall time, seconds of CPU time, and megabytes at the peak."""
    before = sum(os.times()[2:4])
    wall, peak = measure(folder, *command)
    return wall, sum(os.times()[2:4]) - before, peak


def side_by_side(name, folders, rounds):
    """Each round is a command for each program."""
    costs = [list(map(cost, folders, commands)) for commands in rounds]
    ours, theirs = (
        [statistics.median(figures) for figures in zip(*own, strict=True)]
        for own in zip(*costs, strict=True)
    )
    shown = "{:7.2f} s {:7.2f} s CPU {:4.0f} MB"
    print(
        f"{name:12} {shown.format(*ours)}   basic-memory {shown.format(*theirs)}"
        f"   {theirs[0] / ours[0]:.0f} times as long",
        flush=True,
    )


def require_a_hit(folders, commands, text):
    for folder, command in zip(folders, commands, strict=True):
        if text not in subprocess.check_output(command, cwd=folder, text=True):
            sys.exit(f"{command} did not find {text}")


def compare(peer, home, count, runs):
    ours = make_store(home / "ours", count)
    folders = ours, shutil.copytree(ours, home / "theirs", ignore=shutil.ignore_patterns(".git"))
    for name in [name for name in os.environ if name.startswith("BASIC_MEMORY_")]:
        del os.environ[name]
    os.environ.update(OFFLINE, BASIC_MEMORY_HOME=str(folders[1]))
    # This also compiles its modules, which is no part of the first index.
    version = subprocess.check_output([peer, "--version"], text=True).strip()
    print(f"{count:,} memories, {runs} runs. {version}", flush=True)

    def search(word):
        return (GITMEM, "search", word, "--json"), (peer, "tool", "search-notes", word)

    def add(number):
        title, text = f"Worker {needle(number)}", "The webhook worker needs a longer timeout."
        note = "--title", title, "--folder", "fact", "--content", f"{text} {number}"
        return (GITMEM, "add", f"{title}\n\n{text} {number}"), (peer, "tool", "write-note", *note)

    side_by_side("first index", folders, [((GITMEM, "reindex"), (peer, "reindex", "--search"))])
    word = needle(count // 2)
    (holder,) = (path for path in ours.rglob("*.md") if word in path.read_text())
    require_a_hit(folders, search(word), holder.stem)
    side_by_side("search", folders, [search(word)] * runs)
    side_by_side("add", folders, [add(count + number) for number in range(runs)])
    require_a_hit(folders, search(needle(count)), f"worker-{needle(count)}")


def main():
    options = arguments(__doc__, count=1000, runs=3)
    with tempfile.TemporaryDirectory() as environment:
        peer = shutil.which("basic-memory") or install(Path(environment))
        with scratch_home() as home:
            compare(peer, home, options.count, options.runs)


if __name__ == "__main__":
    main()

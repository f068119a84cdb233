"""What the benchmarks share: a scratch home, generated stores, and timing beside a floor.

Each round runs the floor's commands and gitmem's in turn, so that both meet the same machine.
The figures are medians of wall time. Needs `../shared/tools/make_store.py`, and POSIX.
"""

import argparse
import os
import re
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

SHARED = Path(__file__).parents[3] / "shared"
MAKE_STORE = SHARED / "tools" / "make_store.py"
GITMEM = str(Path(sys.executable).with_name("gitmem"))


def measure(folder, *command):
    """Seconds of wall time and megabytes at the peak."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} failed")
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def seconds(folder, *commands):
    return sum(measure(folder, *command)[0] for command in commands)


def importing(modules):
    return sys.executable, "-c", f"import {modules}"


def compare(name, bound, runs, floor, ours):
    """The first round only warms up."""
    rounds = [(floor(number), ours(number)) for number in range(runs + 1)][1:]
    floor_time, our_time = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratio = our_time / floor_time
    judged = f" (bound {bound}: {verdict(ratio <= bound)})" if bound else ""
    print(
        f"{name:28} {our_time * 1000:5.0f} ms   floor {floor_time * 1000:4.0f} ms"
        f"   {ratio:.2f} times{judged}"
    )


def verdict(met):
    return "met" if met else "MISSED"


def arguments(description, count=10_000, runs=30, embed=False):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--count", type=int, default=count)
    parser.add_argument("--runs", type=int, default=runs)
    if embed:
        parser.add_argument("--embed", action="store_true")
    return parser.parse_args()


@contextmanager
def scratch_home():
    """A folder that is the home folder meanwhile. Without the shared tools, the script ends."""
    if not MAKE_STORE.exists():
        print("Skipped: ../shared/tools/make_store.py is not here.")
        sys.exit()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n")
        os.environ.update(HOME=scratch, GIT_CONFIG_NOSYSTEM="1")
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            del os.environ[name]
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        yield Path(scratch)


def make_store(folder, count, edits=2000):
    # In another process: a child's peak memory starts from its parent's.
    measure(folder.parent, sys.executable, MAKE_STORE, folder, str(count), "--edits", str(edits))
    settle(folder)
    return folder


def settle(*folders):
    time.sleep(2)  # Git reads again every file that is as new as its index.
    for folder in folders:
        measure(folder, "git", "status")


def needle(number):
    """The word that only this memory of a generated store holds."""
    return runpy.run_path(MAKE_STORE)["needle"](number)


def needle_in(store, scope):
    """The needle of a memory of a generated store that has this scope."""
    texts = (path.read_text() for path in sorted(store.glob("fact/*/*.md")))
    return next(re.search(r"Marker (\w+)", text)[1] for text in texts if f"scope: {scope}" in text)

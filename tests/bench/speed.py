"""Times whole gitmem processes beside their floors: speed.py [--count N] [--runs N].

Each round runs the floor's commands and gitmem's in turn, so that both meet the same machine.
The figures are medians of wall time. Needs `../shared/tools/make_store.py`, and POSIX.
"""

import argparse
import os
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MAKE_STORE = Path(__file__).parents[3] / "shared" / "tools" / "make_store.py"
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
    verdict = "met" if ratio <= bound else "MISSED"
    print(
        f"{name:28} {our_time * 1000:5.0f} ms   floor {floor_time * 1000:4.0f} ms"
        f"   {ratio:.2f} times (bound {bound}: {verdict})"
    )


def first_index(store, count):
    took, peak = measure(store, GITMEM, "reindex")
    verdict = "met" if peak < 300 else "MISSED"
    print(
        f"{'first index':28} {took:5.1f} s    {count / took:,.0f} memories a second"
        f"   {peak:.0f} MB (bound 300: {verdict})"
    )


def searches(store, needle, runs):
    def floor(_):
        return seconds(store, importing("click, json, sqlite3, tantivy"), ("git", "status"))

    for name, query in (("one rare word", needle), ("a question", "when do we retry the deploy")):
        command = GITMEM, "search", query, "--json"
        compare(f"search, {name}", 1.5, runs, floor, lambda _, it=command: seconds(store, it))


def adds(store, plain, runs):
    def text(number):
        return f"The webhook worker {number} needs a longer timeout after release {number * 7919}."

    def floor(number):
        (plain / "fact" / f"new-{number}.md").write_text(text(number))
        git = ("git", "add", f"fact/new-{number}.md"), ("git", "commit", "-qm", "Add")
        return seconds(plain, importing("click, pygit2"), *git)

    compare("add", 2, runs, floor, lambda n: seconds(store, (GITMEM, "add", text(n), "--json")))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=30)
    arguments = parser.parse_args()
    if not MAKE_STORE.exists():
        print("Skipped: ../shared/tools/make_store.py is not here.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n")
        os.environ.update(HOME=scratch, GIT_CONFIG_NOSYSTEM="1")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        store, plain = Path(scratch, "store"), Path(scratch, "plain")
        # In another process: a child's peak memory starts from its parent's.
        measure(scratch, sys.executable, MAKE_STORE, store, str(arguments.count), "--edits", "2000")
        shutil.copytree(store, plain)
        time.sleep(2)  # Git reads again every file that is as new as its index.
        for folder in (store, plain):
            measure(folder, "git", "status")
        print(f"{arguments.count:,} memories, 2,000 edit commits, {arguments.runs} runs")
        first_index(store, arguments.count)
        needle = runpy.run_path(MAKE_STORE)["needle"](arguments.count // 2)
        searches(store, needle, arguments.runs)
        adds(store, plain, arguments.runs)


if __name__ == "__main__":
    main()

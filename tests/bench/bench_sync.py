"""Times a sync of 10 changes beside `git pull` and `git push`, and counts plain git's conflicts."""

import shutil
import sys
import time
import timeit
from collections import Counter
from functools import partial
from pathlib import Path

from harness import GITMEM, arguments, compare, make_store, measure, scratch_home, seconds, settle

from gitmem.model.merging import merge_memory

sys.path.insert(0, str(Path(__file__).parents[1]))
from sharing.three_clones import Run

CHANGES = 10
SEEDS, STEPS = 10, 40


class Team:
    """A clone whose sync is timed, a teammate's, and their remote."""

    def __init__(self, store, folder):
        remote = folder / "remote.git"
        measure(store, "git", "clone", "-q", "--bare", store, remote)
        self.ours, self.theirs = folder / "ours", folder / "theirs"
        for clone in (self.ours, self.theirs):
            measure(folder, "git", "clone", "-q", remote, clone)
        self.paths = iter(sorted(path.relative_to(store) for path in store.rglob("*.md"))[::7])
        settle(self.ours, self.theirs)

    def diverge(self, number):
        """Half of the changes are ours, and half wait in the remote: a commit each."""
        measure(self.theirs, "git", "pull", "-q", "--ff-only")
        for clone in [self.ours, self.theirs] * (CHANGES // 2):
            with open(clone / (path := next(self.paths)), "a") as file:
                file.write(f"\nChanged in round {number}.\n")
            measure(clone, "git", "commit", "-qm", "Change", path)
        measure(self.theirs, "git", "push", "-q")


def syncs(home, count, runs):
    store = make_store(home / "store", count)
    plain, team = Team(store, home / "plain"), Team(store, home / "team")

    def floor(number):
        plain.diverge(number)
        pull, push = ("git", "pull", "-q", "--no-rebase", "--no-edit"), ("git", "push", "-q")
        return seconds(plain.ours, pull, push, (GITMEM, "sync", "--help"))

    def ours(number):
        team.diverge(number)
        return seconds(team.ours, (GITMEM, "sync", "--json"))

    print(
        f"{count:,} memories, {runs} runs. The floor is git pull, git push and gitmem's start-up."
    )
    compare(f"sync of {CHANGES} changes", 2, runs, floor, ours)


def long_notes():
    """One side ticks every other item of a checklist, and the other adds an item."""
    times = {}
    for count in (1000, 10_000):
        base = [f"- [ ] item {number}\n" for number in range(count)]
        ticked = [line.replace("[ ]", "[x]") if n % 2 else line for n, line in enumerate(base)]
        sides = ["".join(lines) for lines in (base, ticked, [*base, "- [ ] last\n"])]
        merge = partial(merge_memory, *sides)
        times[count] = min(timeit.repeat(merge, timer=time.process_time, number=1, repeat=7))
    short, long = times.values()
    print(
        f"merging 1,000 lines: {short * 1000:.0f} ms of CPU; 10,000: {long * 1000:.0f} ms,"
        f" {long / short:.1f} times as much (at most 15)"
    )


def conflicts(home):
    counts = Counter()
    for seed in range(SEEDS):
        (folder := home / "run").mkdir()
        run = Run(folder, seed).play(STEPS)
        run.verify()
        counts += run.counts
        shutil.rmtree(folder)
    print(
        f"three clones, {SEEDS} seeds, {counts['merges']} merges: plain git stops at"
        f" {counts['plain git stops']}; gitmem at none, and lists a memory to look at in"
        f" {counts['gitmem keeps both']}"
    )


def main():
    options = arguments(__doc__, runs=10)
    with scratch_home() as home:
        measure(home, "git", "config", "--global", "init.defaultBranch", "main")
        syncs(home, options.count, options.runs)
        long_notes()
        conflicts(home)


if __name__ == "__main__":
    main()

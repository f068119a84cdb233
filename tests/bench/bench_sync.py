"""Times a sync of 10 changes beside `git pull` and `git push`, and counts plain git's conflicts."""

import shutil
import sys
from collections import Counter
from pathlib import Path

from harness import GITMEM, arguments, compare, make_store, measure, scratch_home, seconds, settle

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
        conflicts(home)


if __name__ == "__main__":
    main()

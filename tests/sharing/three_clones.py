"""Three clones edit, move and delete at random, and sync in random order.

Every line and tag is unique, so the run knows which ones someone added and no one removed.
"""

import os
import random
import re
import subprocess
from collections import Counter
from itertools import count
from unittest import mock

from sharing.team import Team, tree
from support import git, write

from gitmem import Conflict

TOKEN = re.compile(r"\b(?:line|tag)-\d+\b")
NAMES = [f"{folder}{name}" for folder in ("", "db/") for name in "abcdef"]


class Run:
    def __init__(self, folder, seed):
        self.random = random.Random(seed)
        self.numbers = count()
        self.added, self.removed = set(), set()
        self.counts = Counter()
        self.team = Team(folder)
        self.clones = self.team.start({f"{name}.md": self.new_text() for name in "abc"}, 3)

    @mock.patch.dict(os.environ)
    def play(self, steps):
        changes = [*[self.edit_lines] * 4, self.append, self.tag, self.rate, self.create]
        moves = [self.move, self.move_by_hand, self.delete]
        for step in range(steps):
            store = self.random.choice(self.clones)
            paths = sorted(store.path.rglob("*.md"))
            action = self.random.choice([*changes, *moves]) if paths else self.create
            # Some changes share a second, and some clocks are behind.
            now = f"{1_700_000_000 + 100 * step - self.random.choice([0, 0, 100, 300])} +0000"
            os.environ.update(GIT_AUTHOR_DATE=now, GIT_COMMITTER_DATE=now)
            action(store, paths and self.random.choice(paths))
            if self.random.random() < 0.25:
                self.sync(self.random.choice(self.clones))
        for store in [*self.random.sample(self.clones, 3), *self.clones]:
            self.sync(store)
        return self

    def verify(self):
        assert len({tree(store) for store in self.clones}) == 1
        for store in self.clones:
            assert git(store.path, "status", "--porcelain") == ""
        text = "".join(path.read_text() for path in store.path.rglob("*.md"))
        assert self.added - self.removed - set(TOKEN.findall(text)) == set()
        assert not re.search(r"(?m)^(<{7}|={7}|>{7})", text)
        assert store.check().errors == 0
        for store in self.clones:
            followed = dates(store)
            store.reindex()
            assert dates(store) == followed
        git(self.team.remote, "fsck", "--strict")

    def sync(self, store):
        store.commit()
        ours, theirs = (git(one, "rev-parse", "main") for one in (store.path, self.team.remote))
        result = store.sync()
        if result.pulled and result.pushed:
            self.counts["merges"] += 1
            self.counts["plain git stops"] += self.plain_git_conflicts(ours, theirs)
            self.counts["gitmem keeps both"] += bool(result.conflicts)

    def plain_git_conflicts(self, ours, theirs):
        """The machinery of `git merge`, in the remote, where no driver is registered."""
        merge = ["git", "-C", self.team.remote, "merge-tree", "--write-tree", ours, theirs]
        status = subprocess.run(merge, capture_output=True).returncode
        assert status in (0, 1)
        return status

    def fresh(self, kind):
        self.added.add(token := f"{kind}-{next(self.numbers)}")
        return token

    def new_text(self):
        lines = "".join(f"{self.fresh('line')}\n" for _ in range(self.random.randint(1, 8)))
        return f"---\ntags: [{self.fresh('tag')}]\n---\n\n{lines}"

    def free_name(self, store):
        return self.random.choice(
            [name for name in NAMES if not (store.path / f"{name}.md").exists()]
            or [f"n{next(self.numbers)}"]
        )

    def edit_lines(self, store, path):
        header, _, body = path.read_text().partition("\n---\n")
        lines = body.splitlines()
        start = self.random.randint(0, len(lines))
        end = start + self.random.randint(0, 2)
        self.removed.update(lines[start:end])
        lines[start:end] = [self.fresh("line") for _ in range(self.random.randint(0, 2))]
        path.write_text("\n".join([header, "---", *lines, ""]))

    def append(self, store, path):
        store.edit(id_of(store, path), append=self.fresh("line"))

    def tag(self, store, path):
        tags = store.show(id_of(store, path)).tags
        dropped = self.random.sample(tags, min(len(tags), self.random.randint(0, 1)))
        self.removed.update(dropped)
        store.edit(id_of(store, path), tag=self.fresh("tag"), untag=dropped)

    def rate(self, store, path):
        store.edit(id_of(store, path), set={"importance": self.random.randint(1, 10)})

    def create(self, store, _):
        write(store.path, {f"{self.free_name(store)}.md": self.new_text()})

    def move(self, store, path):
        try:
            store.mv(id_of(store, path), self.free_name(store))
        except Conflict:  # That was another memory's id.
            store.mv(id_of(store, path), f"n{next(self.numbers)}")

    def move_by_hand(self, store, path):
        write(store.path, {f"{self.free_name(store)}.md": path.read_text()})
        path.unlink()

    def delete(self, store, path):
        self.removed.update(TOKEN.findall(path.read_text()))
        store.rm(id_of(store, path))


def dates(store):
    return {one.id: (one.created, one.updated) for one in store.list(limit=0).results}


def id_of(store, path):
    return path.relative_to(store.path).with_suffix("").as_posix()

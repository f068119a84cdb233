"""Every kind of write, each with the store that it needs, and what must hold after a fault."""

import re
import shutil
import sys
from pathlib import Path

from sharing.team import Team
from support import code_repository, git, ids, write

from gitmem import Store

NOTES = {"db/pool.md": "Ten connections.\n", "a.md": "[[pool]]\n", "b.md": "[p](db/pool.md)\n"}
TYPED = "Typed by hand."
CODE = "def retry(key):\n    return send(key, attempts=3)\n"


def session_of_three(store):
    store.add("Wrong", session="s")
    store.edit("a", append="Wrong too.", session="s")
    store.mv("b", "c", session="s")


def snapshot_and_changes(store):
    store.snapshot("s")
    session_of_three(store)


def duplicates(store):
    write(store.path, dict.fromkeys(("x.md", "y.md"), "Deploys wait for the nightly build.\n"))
    store.commit()


def accept_duplicate(store):
    for proposal in store.tidy(kind="duplicate").results:
        store.tidy(accept=proposal.key)


def moved_code(store):
    write(store.path.parent, {"retry.py": CODE})
    for name in ("a", "b"):
        store.edit(name, cite=f"{store.path.parent}/retry.py#L1-L2")
    write(store.path.parent, {"retry.py": f"import os\n\n\n{CODE}"})


def notes_to_import(size):
    notes = {f"n{number}.md": f"Imported {number}\n" for number in range(size)}
    return lambda store: write(store.path.parents[1] / "export", notes)


def import_notes(store):
    store.import_(store.path.parents[1] / "export")


def teammates_changes(store):
    team = Team(store.path.parents[1])
    store.sync(to=team.remote)
    other = team.clone("other")
    other.edit("pool", tag="theirs")
    other.mv("b", "moved/b")
    other.add("Theirs")
    other.sync()
    store.edit("a", tag="ours")


def with_hand_edits(store):
    write(store.path, {"new.md": "New.\n"})
    (store.path / "b.md").unlink()


def nothing(store):
    pass


WRITES = {
    "add": (nothing, lambda store: store.add("Fresh", op_id="once")),
    "add, waiting": (lambda store: store.config("commit", "manual"), lambda it: it.add("Fresh")),
    "edit": (nothing, lambda store: store.edit("pool", append="Or twelve.", op_id="once")),
    "link": (nothing, lambda store: store.link("pool", "part_of", "a")),
    "mv": (nothing, lambda store: store.mv("db/pool", "infra/connections", op_id="once")),
    "rm": (nothing, lambda store: store.rm("pool", op_id="once")),
    "retire": (nothing, lambda store: store.retire("pool", reason="Gone")),
    "restore": (lambda store: store.rm("a"), lambda store: store.restore("a")),
    "review": (nothing, lambda store: store.review("pool", "accept")),
    "prove": (nothing, lambda store: store.prove("pool", [sys.executable, "-V"], op_id="once")),
    "config": (nothing, lambda store: store.config("ignore", "drafts/")),
    "commit": (with_hand_edits, lambda store: store.commit()),
    "undo": (session_of_three, lambda store: store.undo(op_id="once")),
    "undo --session": (session_of_three, lambda store: store.undo(of_session="s", op_id="once")),
    "restore --snapshot": (snapshot_and_changes, lambda store: store.restore(snapshot="s")),
    "tidy": (duplicates, accept_duplicate),
    "verify --update": (moved_code, lambda store: store.verify(update=True)),
    "import": (notes_to_import(2), import_notes),
    "import, many": (notes_to_import(51), import_notes),
    "sync": (teammates_changes, lambda store: store.sync()),
}


class Trial:
    """One kind of write on a project's store, which holds a hand edit. It can start over."""

    def __init__(self, name, folder, saved):
        self.folder, self._saved = Path(folder), saved
        self.path = code_repository(self.folder / "app") / ".gitmem"
        prepare, self._write = WRITES[name]
        write(self.path, NOTES)
        prepare(Store.init(self.path))
        with open(self.path / "db/pool.md", "a") as file:
            file.write(f"\n{TYPED}\n")
        self.absent = self.state()
        shutil.copytree(self.folder, saved)
        self.write()
        self.whole = self.state()
        assert self.whole != self.absent

    def start_over(self):
        shutil.rmtree(self.folder)
        shutil.copytree(self._saved, self.folder)

    def write(self):
        self._write(Store.open(self.path))

    def files(self):
        found = (path for path in self.path.rglob("*") if ".git" not in path.parts)
        return {
            path.relative_to(self.path).as_posix(): _steady(path.read_text())
            for path in found
            if path.is_file()
        }

    def state(self):
        """The files and the operations, as the next command leaves them."""
        store = Store.open(self.path)
        listed = ids(store.list(inactive=True, limit=0))
        files = self.files()
        assert sorted(f"{name}.md" for name in listed) == sorted(files.keys() - {"gitmem.toml"})
        return files, sorted(entry.subject for entry in store.log(limit=0).results)

    def verify(self, acknowledged):
        files, log = self.state()
        assert (files, log) == self.whole or (not acknowledged and self._is_absent(files, log))
        assert TYPED in str(files) + git(self.path, "log", "-p")
        assert litter(self.path) == []
        git(self.path, "fsck", "--strict")
        self.write()
        assert self.state() == self.whole
        Store.open(self.path).commit()
        assert git(self.path, "status", "--porcelain") == ""

    def _is_absent(self, files, log):
        """The hand edit may have had its own commit already."""
        but_that = [subject for subject in log if subject != "Edit db/pool by hand"]
        return (files, but_that) == self.absent


def litter(folder):
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return [
        name
        for name in names
        if "/underway/" in name
        or (name.endswith((".tmp", ".lock")) and not name.startswith(".git/gitmem/"))
    ]


def _steady(text):
    return re.sub(r"\d{4}-\d\d-\d\dT[\d:]+Z|(?<=seconds: )[\d.\"]+", "TIME", text)

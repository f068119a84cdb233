"""Adds memories one at a time, and compares the size of `.git` with that of the files.

The bound is for `--count 10000`, which takes some twenty minutes.
"""

import runpy

from harness import MAKE_STORE, arguments, scratch_home, verdict

from gitmem import Store
from gitmem.model.document import Document

BOUND = 5
REPORTS = 10


def size_of(paths):
    """In bytes, and in the bytes of the disk's blocks."""
    stats = [path.stat() for path in paths if path.is_file()]
    return sum(one.st_size for one in stats), sum(one.st_blocks * 512 for one in stats)


def report(store, done):
    git_dir = store.path / ".git"
    files, _ = size_of(store.path.rglob("*.md"))
    own = (path for path in git_dir.rglob("*") if not path.is_relative_to(git_dir / "gitmem"))
    history, blocks = size_of(own)
    print(
        f"{done:6,} adds   files {files / 1e6:5.1f} MB   .git {history / 1e6:5.1f} MB"
        f" ({blocks / 1e6:.1f} on the disk)   {history / files:.2f} times",
        flush=True,
    )
    return history / files


def main():
    count = arguments(__doc__, count=1000).count
    with scratch_home() as home:
        texts = runpy.run_path(MAKE_STORE)["memories"](count).values()
        store = Store.init(home / "store")
        for done, note in enumerate(map(Document, texts), start=1):
            fields = {key: note.fields[key] for key in ("type", "title", "scope", "importance")}
            store.add(note.body, tag=note.fields["tags"], **fields)
            if done % max(count // REPORTS, 1) == 0 or done == count:
                ratio = report(store, done)
        print(
            f"bound {BOUND} at 10,000: {verdict(ratio < BOUND) if count >= 10_000 else 'not run'}"
        )


if __name__ == "__main__":
    main()

"""Finds the stores that a repository tracks with its code.

Every hook in a project with no `.gitmem` asks, so git's index is searched and git is not run.
"""

import os
from collections.abc import Iterator
from functools import lru_cache

from gitmem.files import file_stamp, names_in, read_bytes
from gitmem.vcs.layout import SETTINGS_FILE, Repository, prefixes_with_local_state, repository_at

_ENTRY_END = f"/{SETTINGS_FILE}\0".encode()
# Version 4 stores only how each path differs from the one before.
_HEADERS_OF_WHOLE_PATHS = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")


def tracked_stores(repository: Repository) -> list[str]:
    """The folders of the stores in this work tree that git has, or that `init --tracked` made."""
    indexed = _indexed(repository, file_stamp(os.path.join(repository.git_dir, "index")))
    prefixes = sorted({*indexed, *prefixes_with_local_state(repository)})
    folders = (os.path.join(repository.work_tree, *one.split("/")) for one in prefixes)
    return [
        folder
        for folder in folders
        if os.path.isfile(os.path.join(folder, SETTINGS_FILE)) and not repository_at(folder)
    ]


def stores_left_out(repository: Repository) -> list[str]:
    """The tracked stores that a sparse checkout leaves off the disk, as git names their folders."""
    if not os.path.isfile(os.path.join(repository.git_dir, "info", "sparse-checkout")):
        return []
    from gitmem.vcs.program import Git

    listing = Git(repository.work_tree).ask("ls-files", "-zt", "--", f"*/{SETTINGS_FILE}") or ""
    return [one[2:].rpartition("/")[0] for one in listing.split("\0") if one.startswith("S ")]


@lru_cache(maxsize=16)
def _indexed(repository: Repository, index_stamp: str) -> list[str]:
    """Each folder with a `gitmem.toml` in the index, and perhaps some that do not exist."""
    shared = (name for name in names_in(repository.git_dir) if name.startswith("sharedindex."))
    parts = (read_bytes(os.path.join(repository.git_dir, name)) for name in ("index", *shared))
    indexes = list(filter(None, parts))
    if all(index.startswith(_HEADERS_OF_WHOLE_PATHS) for index in indexes):
        return [folder for index in indexes for folder in _folders_in(index)]
    from gitmem.vcs.program import Git

    listing = Git(repository.work_tree).ask("ls-files", "-z", "--", f"*/{SETTINGS_FILE}") or ""
    return [path.rpartition("/")[0] for path in listing.split("\0") if path]


def _folders_in(index: bytes) -> Iterator[str]:
    """A path starts two bytes after its length in 12 bits, or four if it has more flags."""
    end = -1
    while (end := index.find(_ENTRY_END, end + 1)) >= 0:
        for start in range(index.rfind(b"\0", 0, end) + 1, end):
            lengths = (int.from_bytes(index[at : at + 2]) & 0xFFF for at in (start - 2, start - 4))
            if end + len(_ENTRY_END) - 1 - start in lengths:
                yield os.fsdecode(index[start:end])

"""Commits the store's current files for a backup or snapshot, without changing any file or ref."""

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.index.cache import View
from gitmem.model.vocabulary import MAX_MEMORY_BYTES
from gitmem.reads.hand_edits import HandEdit, new_secret, secret_in_name
from gitmem.vcs.message import Message, compose
from gitmem.vcs.program import Git
from gitmem.vcs.trees import tree_with_files, uncommitted_paths, write_commit

_BYTES_AT_ONCE = 16 * MAX_MEMORY_BYTES
_OVERLAP_BYTES = 4096


class SideCommit(NamedTuple):
    commit: str
    """The new commit, or HEAD if nothing is uncommitted."""
    uncommitted: tuple[str, ...]
    held: Mapping[str, str]
    """The files that were left out, each with the reason."""

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(
            f"The uncommitted text of {path} was left out: {why}. --allow-secret includes it."
            for path, why in self.held.items()
        )


def side_commit(view: View, git: Git, subject: str, allow_secret: bool) -> SideCommit:
    """Commit the uncommitted files on top of HEAD. `git` decides where the new objects go."""
    head, paths = git.head(), uncommitted_paths(git, view.layout.prefix)
    paths = [path for path in paths if not is_bundle(view.layout.file(path))]  # Earlier backups.
    held = {} if allow_secret else {p: why for p in paths if (why := _secret_in(view, p))}
    paths = [path for path in paths if path not in held]
    tree = tree_with_files(git, head, paths) if paths else None
    if tree and not (head and tree == git.ask("rev-parse", f"{head}^{{tree}}")):
        text = compose(Message(subject, "commit"))
        return SideCommit(write_commit(git, tree, [head] if head else [], text), tuple(paths), held)
    if head is None:
        raise GitmemError("the store holds nothing yet", "`gitmem init` starts it.")
    return SideCommit(head, (), held)


def is_bundle(file: str) -> bool:
    return _start_of(file, 16) in (b"# v2 git bundle\n", b"# v3 git bundle\n")


def _secret_in(view: View, path: str) -> str | None:
    found = (new_secret(view, part, [path]) for part in _parts_of(view.layout.file(path)))
    secret = secret_in_name(view, path) or next(filter(None, found), None)
    return HandEdit(path, "edited", None, secret).why_held()


def _parts_of(file: str) -> Iterator[bytes]:
    """What a commit would hold of a file, in parts that overlap by more than a secret's length."""
    if os.path.islink(file):
        yield os.fsencode(os.readlink(file))
    elif os.path.isfile(file):
        with open(file, "rb") as opened:
            overlap = b""
            while part := opened.read(_BYTES_AT_ONCE):
                yield overlap + part
                overlap = part[-_OVERLAP_BYTES:]


def _start_of(file: str, size: int) -> bytes:
    if os.path.islink(file) or not os.path.isfile(file):
        return b""
    with open(file, "rb") as opened:
        return opened.read(size)

"""Carries an operation out, whole or not at all. The caller holds the write lock.

The journal is written before any file. After an error the files are put back at once. After
a crash the next command finishes the operation from the journal, since a person may
meanwhile have seen its files, or edited them.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from gitmem import files
from gitmem.errors import StaleRevision
from gitmem.vcs.advance import take_back_advance
from gitmem.vcs.blobs import revision_of
from gitmem.vcs.index_lock import holding_index, release_index
from gitmem.vcs.layout import Layout
from gitmem.vcs.operations import Operation, load_operation, next_waiting_record, save_operation
from gitmem.vcs.packing import pack_if_due
from gitmem.vcs.program import Git
from gitmem.vcs.staging import MANY_FILES

if TYPE_CHECKING:
    from gitmem.vcs.commits import Committer


class _File(NamedTuple):
    data: bytes | None
    mode: int | None


class Transaction:
    """Writes operations. With a committer each becomes a commit; without, its commit waits."""

    def __init__(self, layout: Layout, committer: "Committer | None") -> None:
        self._layout = layout
        self._committer = committer

    def record(self, operation: Operation) -> str | None:
        """Commit what is already written, or queue it."""
        if self._committer:
            return self._committer.commit(operation)
        save_operation(next_waiting_record(self._layout), operation)
        return None

    def apply(self, operation: Operation) -> str | None:
        """Write the files, then commit them or queue the commit."""
        journal = _journal(self._layout)
        overwritten: dict[str, _File] = {}
        commit, queued, committing = None, next_waiting_record(self._layout), False
        try:
            save_operation(journal, operation)
            one_by_one = len(operation.files) <= MANY_FILES
            for path in _deletes_first(operation):
                file, write = self._layout.file(path), operation.files[path]
                current = files.read_bytes(file)
                if revision_of(current) != write.previous:
                    raise StaleRevision(f"another program changed {path} just now")
                overwritten[path] = _File(current, files.mode_of(file))
                _put(self._layout, path, _File(write.data, write.mode), flush=one_by_one)
            if not one_by_one:
                files.flush_files(list(map(self._layout.file, operation.files)), self._layout.root)
            if self._committer:
                committing = True
                commit = self._committer.commit(operation)
            else:
                files.rename_over(journal, queued)
        except BaseException:
            landed = committing and self._committer and self._committer.landed()
            if not landed and not os.path.exists(queued):
                self._put_back(operation, overwritten)
            files.remove_file(journal)
            raise
        files.remove_file(journal)
        return commit

    def _put_back(self, operation: Operation, overwritten: dict[str, _File]) -> None:
        for path, earlier in reversed(overwritten.items()):
            current = files.read_bytes(self._layout.file(path))
            if current == operation.files[path].data:
                _put(self._layout, path, earlier)
            elif current is None:  # Its folder may have been made for it.
                files.remove_empty_folders(
                    os.path.dirname(self._layout.file(path)), self._layout.root
                )


@contextmanager
def transaction(layout: Layout, git: Git, *, commits: bool) -> Iterator[Transaction]:
    if not commits:
        yield Transaction(layout, None)
        return
    from gitmem.vcs.commits import Committer

    committer = Committer(layout, git)
    with holding_index(layout):
        yield Transaction(layout, committer)
    pack_if_due(layout, git)


def finish_interrupted(layout: Layout) -> None:
    """Complete the files of a write that was killed, and queue its commit."""
    release_index(layout)
    take_back_advance(layout)
    operation = load_operation(_journal(layout))
    if operation:
        for path in _deletes_first(operation):
            write = operation.files[path]
            files.remove_file(files.temporary_beside(layout.file(path)))
            current = files.read_bytes(layout.file(path))
            # A power cut can leave empty a file that was not yet flushed.
            if revision_of(current) == write.previous or (current == b"" and write.data):
                _put(layout, path, _File(write.data, write.mode))
        files.rename_over(_journal(layout), next_waiting_record(layout))
    for name in files.names_in(layout.underway):
        files.remove_file(os.path.join(layout.underway, name))


def _journal(layout: Layout) -> str:
    return os.path.join(layout.underway, "operation.json")


def _deletes_first(operation: Operation) -> list[str]:
    # On a disk that ignores case, a move's old and new names can be the same file.
    return sorted(operation.files, key=lambda path: operation.files[path].data is not None)


def _put(layout: Layout, path: str, file: _File, flush: bool = True) -> None:
    target, (data, mode) = layout.file(path), file
    if data is None:
        files.remove_file(target)
        files.remove_empty_folders(os.path.dirname(target), layout.root)
    else:
        files.replace_file(target, data, flush=flush, mode=mode)
    if flush:
        # A folder that was made or emptied changes the one above it too. `replace_file` has
        # already flushed the file's own folder.
        changed = target if data is None else os.path.dirname(target)
        for folder in files.folders_leading_to([changed], layout.root):
            files.flush_path(folder)

"""Stages files in a copy of git's index, to be swapped in when their commit is ready.

The `git` program does the staging, since libgit2 skips clean filters and cannot open a split
or sparse index. The caller holds `index.lock`.
"""

import os
import shutil
from collections.abc import Collection, Iterable, Mapping
from typing import Self

from gitmem.errors import Conflict, GitmemError
from gitmem.files import read_bytes, remove_file, rename_over
from gitmem.vcs.layout import Layout
from gitmem.vcs.program import Git, nul_terminated
from gitmem.vcs.trees import TreeEntry, index_lines, write_blob

# Past this many files, one flush, pack or listing for all is quicker than one for each.
MANY_FILES = 50
# Every blob then counts as big, and git streams them all into one pack.
_INTO_ONE_PACK = ("-c", "core.bigFileThreshold=1")
_ONE_FLUSH = ("-c", "core.fsyncMethod=batch")


class Staging:
    def __init__(self, layout: Layout, git: Git) -> None:
        self._layout = layout
        self._git = git
        self._index = os.path.join(layout.repository.git_dir, "index")
        # The name has our process id, as a killed writer's git may still be using its own copy.
        self._copy = os.path.join(layout.underway, f"index.{os.getpid()}")
        self._original = self._copy + ".before"
        self._published = False

    def __enter__(self) -> Self:
        try:
            shutil.copy2(self._index, self._original)
            shutil.copy2(self._index, self._copy)
        except BaseException as error:
            self.__exit__()
            if not isinstance(error, FileNotFoundError):  # A new repository has no index.
                raise
        return self

    def stage(self, files: Mapping[str, bytes | None]) -> dict[str, TreeEntry | None]:
        """Stage these contents, where None deletes. Gives the new entries."""
        # Stage from the working file where it is the same, so that git also records its stamp.
        on_disk = {path for path, data in files.items() if self._is_on_disk(path, data)}
        if deleted := [path for path, data in files.items() if data is None]:
            self._run("update-index", "--force-remove", "-z", "--stdin", lines=deleted)
        if on_disk:
            self._add(sorted(on_disk))
        for path, data in files.items():
            if data is not None and path not in on_disk:
                self.set_entries({path: TreeEntry("100644", write_blob(self._git, path, data))})
        for path in on_disk:
            if not self._is_on_disk(path, files[path]):
                raise Conflict(f"{path} changed while it was being committed", "Try again.")
        entries = self.entries(files)
        for path, entry in entries.items():
            if entry is None and files[path] is not None:
                hint = "Look for a folder whose name differs only in case or Unicode form."
                raise Conflict(f"git would not stage {path} under that name", hint, code="git")
        return entries

    def entries(self, paths: Collection[str]) -> dict[str, TreeEntry | None]:
        """The staged entry of each path, or None where it has none."""
        named = paths if len(paths) <= MANY_FILES else ["."]
        entries: dict[str, TreeEntry | None] = dict.fromkeys(paths)
        for line in self._run("--literal-pathspecs", "ls-files", "-sz", "--", *named).split(b"\0"):
            details, _, path = line.decode(errors="surrogateescape").partition("\t")
            if path in entries:
                entries[path] = TreeEntry(*details.split()[:2])
        return entries

    def set_entries(self, entries: Mapping[str, TreeEntry | None]) -> None:
        """Stage these entries. Git silently skips a forbidden path, such as one into `.git`."""
        whole = {self._layout.prefix + path: entry for path, entry in entries.items()}
        self._run("update-index", "-z", "--index-info", lines=index_lines(whole))

    def check_out(self, paths: Collection[str], folder: str) -> None:
        """Write these entries under another folder, as a checkout would."""
        if paths:
            where = ("--ignore-skip-worktree-bits", f"--prefix={folder}/")
            self._run("checkout-index", *where, "-z", "--stdin", lines=paths)

    def refresh(self, paths: Collection[str]) -> None:
        """Record the files' stamps, so that git need not read them again."""
        if len(paths) > MANY_FILES:
            self._run("update-index", "-q", "--ignore-missing", "--ignore-submodules", "--refresh")
        elif paths:
            self._run("--literal-pathspecs", "add", "--sparse", "--refresh", "--", *paths)

    def publish(self) -> None:
        if os.path.exists(self._copy):
            self._published = True
            rename_over(self._copy, self._index)

    def withdraw(self) -> None:
        if self._published and os.path.exists(self._original):
            rename_over(self._original, self._index)
        elif self._published:
            remove_file(self._index)

    def __exit__(self, *_: object) -> None:
        remove_file(self._copy)
        remove_file(self._original)

    def _is_on_disk(self, path: str, data: bytes | None) -> bool:
        return data is not None and read_bytes(self._layout.file(path)) == data

    def _add(self, paths: list[str]) -> None:
        add = ("update-index", "--add", "-z", "--stdin")
        if len(paths) <= MANY_FILES:
            self._run(*add, lines=paths)
            return
        try:
            self._run(*_ONE_FLUSH, *_INTO_ONE_PACK, *add, lines=paths)
        except GitmemError:
            # Git 2.39 loses the pack if it first met a file that it cannot stream: an empty one,
            # or one whose line ends it converts.
            self._run(*_ONE_FLUSH, *add, lines=paths)

    def _run(self, *arguments: str, lines: Iterable[str] = ()) -> bytes:
        env = {"GIT_INDEX_FILE": self._copy}
        return self._git.run(*arguments, stdin=nul_terminated(lines), env=env)

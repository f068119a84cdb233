"""Stages files in a copy of git's index, to be swapped in when their commit is ready.

The `git` program does the staging, since libgit2 skips clean filters and cannot open a split
or sparse index. The caller holds `index.lock`.
"""

import os
import shutil
from collections.abc import Collection, Mapping
from typing import Self

from gitmem.errors import Conflict
from gitmem.vcs.files import MANY_FILES, read_bytes, remove_file
from gitmem.vcs.layout import Layout
from gitmem.vcs.program import Git, terminated
from gitmem.vcs.trees import Entry, index_lines, write_blob

# Every blob then counts as big, and git streams them all into one pack.
_INTO_ONE_PACK = ("-c", "core.bigFileThreshold=1", "-c", "core.fsyncMethod=batch")


class Staging:
    def __init__(self, layout: Layout, git: Git) -> None:
        self._layout = layout
        self._git = git
        self._index = os.path.join(layout.repository.git_dir, "index")
        # The process id keeps us clear of a killed writer's git, which may still be running.
        self._draft = os.path.join(layout.underway, f"index.{os.getpid()}")
        self._original = self._draft + ".before"
        self._published = False

    def __enter__(self) -> Self:
        try:
            shutil.copy2(self._index, self._original)
            shutil.copy2(self._index, self._draft)
        except BaseException as error:
            self.__exit__()
            if not isinstance(error, FileNotFoundError):  # A new repository has no index.
                raise
        return self

    def stage(self, files: Mapping[str, bytes | None]) -> dict[str, Entry | None]:
        """Gives the new entries."""
        # From the working file where it is the same, so that git also records its stamp.
        on_disk = {path for path in files if files[path] is not None and self._holds(path, files)}
        deleted = [path for path, data in files.items() if data is None]
        if deleted:
            self._run("update-index", "--force-remove", "-z", "--stdin", stdin=terminated(deleted))
        if on_disk:
            batch = _INTO_ONE_PACK if len(on_disk) > MANY_FILES else ()
            self._run(
                *batch, "update-index", "--add", "-z", "--stdin", stdin=terminated(sorted(on_disk))
            )
        for path, data in files.items():
            if data is not None and path not in on_disk:
                self.set_entries({path: Entry("100644", write_blob(self._git, path, data))})
        for path in on_disk:
            if not self._holds(path, files):
                raise Conflict(f"{path} changed while it was being committed", "Try again.")
        entries = self.entries(files)
        for path, entry in entries.items():
            if entry is None and files[path] is not None:
                hint = "Look for a folder whose name differs only in case or Unicode form."
                raise Conflict(f"git would not stage {path} under that name", hint, code="git")
        return entries

    def entries(self, paths: Collection[str]) -> dict[str, Entry | None]:
        """None where a path is absent."""
        named = paths if len(paths) <= MANY_FILES else ["."]
        entries: dict[str, Entry | None] = dict.fromkeys(paths)
        for line in self._run("--literal-pathspecs", "ls-files", "-sz", "--", *named).split(b"\0"):
            details, _, path = line.decode(errors="surrogateescape").partition("\t")
            if path in entries:
                entries[path] = Entry(*details.split()[:2])
        return entries

    def set_entries(self, entries: Mapping[str, Entry | None]) -> None:
        """Git passes over a path that no work tree may have, such as one into `.git`."""
        whole = {self._layout.prefix + path: entry for path, entry in entries.items()}
        self._run("update-index", "-z", "--index-info", stdin=terminated(index_lines(whole)))

    def check_out(self, paths: Collection[str], folder: str) -> None:
        """Write these entries under another folder, as a checkout would."""
        if paths:
            where = ("--ignore-skip-worktree-bits", f"--prefix={folder}/")
            self._run("checkout-index", *where, "-z", "--stdin", stdin=terminated(paths))

    def refresh(self, paths: Collection[str]) -> None:
        """Record the files' stamps, so that git need not read them again."""
        if len(paths) > MANY_FILES:
            self._run("update-index", "-q", "--ignore-missing", "--ignore-submodules", "--refresh")
        elif paths:
            self._run("--literal-pathspecs", "add", "--sparse", "--refresh", "--", *paths)

    def publish(self) -> None:
        if os.path.exists(self._draft):
            self._published = True
            os.replace(self._draft, self._index)

    def withdraw(self) -> None:
        if self._published and os.path.exists(self._original):
            os.replace(self._original, self._index)
        elif self._published:
            remove_file(self._index)

    def __exit__(self, *_: object) -> None:
        remove_file(self._draft)
        remove_file(self._original)

    def _holds(self, path: str, files: Mapping[str, bytes | None]) -> bool:
        return read_bytes(self._layout.file(path)) == files[path]

    def _run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return self._git.run(*arguments, stdin=stdin, env={"GIT_INDEX_FILE": self._draft})

"""A store that the editor has in use: watched, read with the buffers over it, and written to."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from gitmem.errors import Conflict, GitmemError
from gitmem.ide.buffers import Buffers
from gitmem.ide.overlay import Overlay
from gitmem.index.cache import Cache, View, open_catalogue
from gitmem.index.database import Damaged, Progress, read_state
from gitmem.store import Store
from gitmem.vcs.layout import is_within

if TYPE_CHECKING:
    from gitmem.ide.preview import Preview
    from gitmem.writes.draft import Draft
    from gitmem.writes.intent import WriteOptions
    from gitmem.writes.result import Written

T = TypeVar("T")

# A first reading that takes longer is not waited for.
_PATIENCE_SECONDS = 0.3
_FILES_WORTH_A_BAR = 1000


class EditorStore(Store):
    """Its writes are the git user's, and none touches a file that has unsaved edits."""

    buffers: Buffers

    def _write(
        self,
        action: str,
        operation: Callable[..., None],
        options: "WriteOptions",
        dry_run: bool = False,
        **request: Any,
    ) -> "Written":
        from gitmem.writes.intent import GIT_USER

        def guarded(draft: "Draft", **request: Any) -> None:
            operation(draft, **request)
            for path in draft.after:
                if self.buffers.is_unsaved(draft.view.layout.file(path)):
                    raise UnsavedEdits(path)

        return super()._write(action, guarded, {**options, "actor": GIT_USER}, dry_run, **request)


class UnsavedEdits(Conflict):
    code = "unsaved"

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} has unsaved edits", "Nothing was changed. Save it, then retry.")


class _Closed(GitmemError):
    """Ends a long reading that no one waits for any more."""


class OpenStore:
    def __init__(
        self, root: str, buffers: Buffers, on_change: Callable[[], None], progress: Progress
    ) -> None:
        self.root = root
        self.store = EditorStore.open(root, origin="editor", progress=self._advance)
        self.store.buffers = self._buffers = buffers
        self._progress = progress
        self._overlay = Overlay()
        self._preview: Preview | None = None
        self._previewing = threading.Lock()
        self._built, self._answered, self._closed = (threading.Event() for _ in range(3))
        if _has_catalogue(self.store._cache):
            self._built.set()
        self._keeper = threading.Thread(target=self._keep_fresh, args=[on_change], daemon=True)
        self._keeper.start()

    def path_of(self, file: str) -> str | None:
        """The path from the store's root, if the file is inside it."""
        inside = is_within(file, self.root)
        return file[len(self.root) + 1 :].replace(os.sep, "/") if inside else None

    def read(
        self, question: Callable[[View], T], about: Callable[[], Iterable[str]] | None = None
    ) -> T:
        """With `about`, only the memories of those names matter, and those that link to them."""

        def with_buffers(view: View) -> T:
            return question(self._overlay.over(view, self._unsaved()))

        try:
            if about and not self._built.wait(0 if self._preview else _PATIENCE_SECONDS):
                from gitmem.ide.preview import Preview

                with self._previewing:
                    self._preview = self._preview or Preview(self.store._cache)
                    if self._preview.cover(about()):
                        return with_buffers(self._preview.view)
            self._built.wait()
            self._drop_preview()
            return self.store._read(with_buffers)
        finally:
            self._answered.set()

    def close(self) -> None:
        self._closed.set()
        self._answered.set()
        self._keeper.join()
        self._overlay.close()
        self._drop_preview()

    def _drop_preview(self) -> None:
        if self._preview:
            self._preview.view.database.close()
            self._preview = None

    def _unsaved(self) -> dict[str, bytes]:
        paths = ((self.path_of(file), file) for file in self._buffers)
        return {
            path: self._buffers[file].data
            for path, file in paths
            if path and self._buffers.is_unsaved(file)
        }

    def _keep_fresh(self, on_change: Callable[[], None]) -> None:
        try:
            # What fails here fails again in the next read, which can say so.
            with suppress(GitmemError, OSError):
                if not self._built.is_set():
                    self.store._read(lambda view: None)
        finally:
            self._built.set()
        self._answered.wait(_PATIENCE_SECONDS)  # Starting to watch would delay the first answer.
        if not self._closed.is_set():
            with self.store.resident(on_change):
                self._closed.wait()

    def _advance(self, task: str, done: int, total: int) -> None:
        if self._closed.is_set():
            raise _Closed("the editor has closed the store")
        if total >= _FILES_WORTH_A_BAR:
            with self._previewing:  # Two busy threads are slower than one after the other.
                self._progress(task, done, total)


def _has_catalogue(cache: Cache) -> bool:
    if os.path.isdir(cache.folder):
        with suppress(sqlite3.Error, Damaged), closing(open_catalogue(cache.folder)) as database:
            return "generation" in read_state(database)
    return False

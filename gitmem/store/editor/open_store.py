"""A store that the editor has in use: watched, read with the buffers over it, and written to."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import suppress
from typing import Protocol, TypeAlias, TypeVar

from gitmem.errors import GitmemError
from gitmem.files import is_within
from gitmem.gateway import Gateway
from gitmem.index.cache import View
from gitmem.index.database import Progress
from gitmem.index.overlay import Overlay
from gitmem.index.preview import Preview
from gitmem.model.written import Written
from gitmem.settings.config import load_settings
from gitmem.store import Store
from gitmem.store.editor.view import EditorView
from gitmem.writes.intent import GIT_USER

__all__ = ["Names", "OpenStore", "Progress"]

T = TypeVar("T")
Names: TypeAlias = Callable[[], Iterable[str]]

# How long a request waits for the caches' first build before it tries a `Preview`.
_PATIENCE_SECONDS = 0.3
_FILES_WORTH_A_BAR = 1000


class UnsavedText(Protocol):
    """What the store needs to know of an editor's buffers. Files are absolute paths."""

    def is_unsaved(self, file: str) -> bool: ...
    def unsaved(self) -> Mapping[str, bytes]: ...


class _Closed(GitmemError):
    """Raised from the progress callback to stop building the caches once the store is closed."""


class OpenStore:
    """Writes are made as the git user, and never touch a file that has unsaved edits."""

    def __init__(
        self, root: str, buffers: UnsavedText, on_change: Callable[[], None], progress: Progress
    ) -> None:
        self.root = root
        self._gateway = Gateway.open(root, False, "editor", self._advance)
        self._gateway.actor, self._gateway.is_unsaved = GIT_USER, buffers.is_unsaved
        self.store = Store(self._gateway)
        self._buffers = buffers
        self._progress = progress
        self._overlay = Overlay()
        self._preview: Preview | None = None
        self._previewing = threading.Lock()
        self._built, self._answered, self._closed = (threading.Event() for _ in range(3))
        if self._gateway.cache.is_built():
            self._built.set()
        self._thread = threading.Thread(target=self._build_and_watch, args=[on_change], daemon=True)
        self._thread.start()

    def path_of(self, file: str) -> str | None:
        """The path from the store's root, if the file is inside it."""
        inside = is_within(file, self.root)
        return file[len(self.root) + 1 :].replace(os.sep, "/") if inside else None

    def read(self, question: Callable[[EditorView], T], about: Names | None = None) -> T:
        """Answer a question, with the unsaved buffers laid over the store.

        While the caches are first built, a `Preview` of the names from `about` may answer instead.
        """

        def with_buffers(view: View) -> T:
            return question(EditorView(self._overlay.over(view, self._unsaved())))

        try:
            if about and not self._built.wait(0 if self._preview else _PATIENCE_SECONDS):
                with self._previewing:
                    self._preview = self._preview or Preview(self._gateway.cache)
                    if self._preview.cover(about()):
                        return with_buffers(self._preview.view)
            self._built.wait()
            self._drop_preview()
            return self._gateway.read(with_buffers)
        finally:
            self._answered.set()

    def create(self, path: str, scope: str, heading: str) -> Written:
        from gitmem.writes.add import create

        return self._gateway.write("add", create, {}, path=path, scope=scope, heading=heading)

    def extract(self, source: str, text: str, scope: str) -> Written:
        from gitmem.writes.extract import extract

        return self._gateway.write("add", extract, {}, source=source, text=text, scope=scope)

    def commit_saved(
        self, paths: Set[str], moves: Mapping[str, str], reason: str | None
    ) -> Written:
        from gitmem.writes.commit import commit_saved

        return self._gateway.write(
            "commit", commit_saved, {"reason": reason}, paths=paths, moves=moves
        )

    def commits_automatically(self) -> bool:
        return load_settings(self._gateway.layout).commit == "auto"

    def close(self) -> None:
        self._closed.set()
        self._answered.set()
        self._thread.join()
        self._overlay.close()
        self._drop_preview()

    def _drop_preview(self) -> None:
        if self._preview:
            self._preview.close()
            self._preview = None

    def _unsaved(self) -> dict[str, bytes]:
        texts = self._buffers.unsaved().items()
        return {path: data for file, data in texts if (path := self.path_of(file))}

    def _build_and_watch(self, on_change: Callable[[], None]) -> None:
        try:
            # An error here recurs in the next read, which reports it to the user.
            with suppress(GitmemError, OSError):
                if not self._built.is_set():
                    self._gateway.read(lambda view: None)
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
            with self._previewing:  # Pause the build for a preview: both at once are slower.
                self._progress(task, done, total)

"""Opens or makes a store. The methods for each area are built on this."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Self, TypeAlias, Unpack

from gitmem.full_disk import noticing_a_full_disk
from gitmem.gateway import Gateway
from gitmem.settings.locations import StoreLocation, absolute, default_folder, named_store
from gitmem.settings.projects import working_folder

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from pathlib import Path

    from gitmem.index.database import Progress
    from gitmem.model.written import Written
    from gitmem.writes.intent import WriteOptions

Folder: TypeAlias = str | os.PathLike[str]
Words: TypeAlias = str | Sequence[str]
Pairs: TypeAlias = Mapping[str, object] | Iterable[tuple[str, object]]


class Base:
    def __init__(self, _gateway: Gateway, _initialized: Written | None = None) -> None:
        self._gateway = _gateway
        self._initialized = _initialized

    @classmethod
    def open(
        cls,
        path: Folder | None = None,
        *,
        personal: bool = False,
        origin: str = "python",
        progress: Progress | None = None,
    ) -> Self:
        """Open the store at `path`, or else the one that the command line would use.

        `origin` goes into commits. `progress(task, done, total)` is called during long work.
        """
        return cls(Gateway.open(path, personal, origin, progress))

    @classmethod
    def init(
        cls,
        path: Folder | None = None,
        *,
        personal: bool = False,
        sample: bool = False,
        tracked: bool = False,
        commit: str | None = None,
        origin: str = "python",
        progress: Progress | None = None,
        **options: Unpack[WriteOptions],
    ) -> Self:
        """Make a store, or adopt a folder of notes without changing a byte of them."""
        from gitmem.writes import init
        from gitmem.writes.intent import intent_of
        from gitmem.writes.sample import replay_sample, require_empty

        intent = intent_of(options, origin)
        root = named_store(path or None, personal) or absolute(
            default_folder(working_folder(), tracked)
        )
        if sample:
            require_empty(root)
        with noticing_a_full_disk(root):
            layout = init.prepare(root, tracked, commit, joins=not sample)
        gateway = Gateway(StoreLocation(layout, "it was given by name"), origin, progress)
        if sample:
            return cls(gateway, replay_sample(gateway.cache, intent))
        return cls(gateway, init.start(gateway.cache, commit, intent))

    @property
    def initialized(self) -> Written | None:
        """The result of the `Store.init` call that returned this store, else None."""
        return self._initialized

    @property
    def path(self) -> Path:
        """The store's folder."""
        from pathlib import Path

        return Path(self._gateway.layout.root)

    def resident(self, on_change: Callable[[], None] | None = None) -> AbstractContextManager[None]:
        """Watch the files during a `with` block, so that reads in any process need not scan them.

        `on_change()` is called, on another thread, once they have been read and after each change.
        """
        from gitmem.index.watcher.refreshing import watching
        from gitmem.search.embeddings.optional import embed_some

        return watching(self._gateway.cache, on_change, embed_some)

    def __repr__(self) -> str:
        return f"Store.open({self._gateway.layout.root!r})"

"""Opening a store, and the one way in for each read and each write."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar, Unpack

from gitmem.config import refuse_newer_format
from gitmem.errors import NotFound
from gitmem.home import Home, absolute, find_home, is_store, personal_folder
from gitmem.index.cache import Cache, View

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from pathlib import Path

    from gitmem.index.database import Progress
    from gitmem.writes.intent import WriteOptions
    from gitmem.writes.result import Written
    from gitmem.writes.writer import Writer

T = TypeVar("T")
Folder: TypeAlias = str | os.PathLike[str]
Words: TypeAlias = str | Sequence[str]
Pairs: TypeAlias = Mapping[str, object] | Iterable[tuple[str, object]]

_SCRIPTED = ("cli", "ci", "python")


class Base:
    def __init__(self, _home: Home, _origin: str, _progress: Progress | None) -> None:
        self._home = _home
        self._origin = _origin
        self._cache = Cache(_home.layout, _progress)
        self._initialized: Written | None = None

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
        home = find_home(path, personal)
        refuse_newer_format(home.layout)
        return cls(home, origin, progress)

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
        named = personal_folder() if personal else path or os.environ.get("GITMEM_STORE")
        root = absolute(named or init.default_folder(tracked))
        if sample:
            require_empty(root)
        layout = init.prepare(root, tracked, commit, joins=not sample)
        store = cls(Home(layout, "it was given by name"), origin, progress)
        cache = store._cache
        store._initialized = (
            replay_sample(cache, intent) if sample else init.start(cache, commit, intent)
        )
        return store

    @property
    def initialized(self) -> Written | None:
        """What `Store.init` did, if it made this object."""
        return self._initialized

    @property
    def path(self) -> Path:
        """The store's folder."""
        from pathlib import Path

        return Path(self._home.layout.root)

    def resident(self, on_change: Callable[[], None] | None = None) -> AbstractContextManager[None]:
        """Watch the files meanwhile, so that reads in any process need not scan them.

        `on_change()` is called, on another thread, once they have been read and after each change.
        """
        from gitmem.resident import resident

        return resident(self._cache, on_change)

    def __repr__(self) -> str:
        return f"Store.open({self._home.layout.root!r})"

    def _with_personal(self) -> list[Self]:
        """This store and the personal one, as far as they exist."""
        is_other = self._home.layout.root != personal_folder() and is_store(personal_folder())
        personal = [self.open(personal=True, origin=self._origin)] if is_other else []
        return [self, *personal] if self._home.exists else personal

    def _note_read(self, tool: str, ids: Iterable[str], query: str = "") -> None:
        """Servers journal their own reads, as they serve sessions of their own."""
        if self._origin in _SCRIPTED and (session := os.environ.get("GITMEM_SESSION")):
            from gitmem.activity.journal import record

            layout, actor = self._home.layout, os.environ.get("GITMEM_ACTOR", "")
            record(layout, session, self._origin, tool, actor=actor, read=ids, prompt=query)

    def _read(
        self, question: Callable[[View], T], *, as_of: str | None = None, words: bool = False
    ) -> T:
        ask = partial(self._cache.read, question, words=words)
        if as_of and self._home.exists:
            from gitmem.index.past import moment_named, read_past

            ask = partial(
                self._cache.read,
                lambda now: read_past(now, moment_named(now, as_of), question, words=words),
            )
        # A read that overlaps a write could see half of it, and is then made again in turn.
        layout = self._home.layout
        if (stamp := layout.stamp_between_writes()) is not None:
            try:
                answer = ask()
                if layout.stamp_between_writes() == stamp:
                    return answer
            except NotFound:
                if layout.stamp_between_writes() == stamp:
                    raise
        from gitmem.writes.writer import Writer

        with Writer(self._cache).paused():
            return ask()

    def _write(
        self,
        action: str,
        operation: Callable[..., Any],
        options: WriteOptions,
        dry_run: bool = False,
        **request: Any,
    ) -> Written:
        from gitmem.writes.intent import intent_of

        intent, fill = intent_of(options, self._origin), partial(operation, **request)
        return self._writer(action, options).write(action, fill, intent, request, dry_run=dry_run)

    def _writer(self, action: str, options: WriteOptions) -> Writer:
        from gitmem.writes.writer import Writer

        self._make_if_absent(action, options)
        return Writer(self._cache)

    def _make_if_absent(self, action: str, options: WriteOptions) -> None:
        """The first write that needs no memory makes the personal store."""
        if not self._home.exists:
            if action not in ("add", "commit", "config", "import", "ingest"):
                hint = (
                    "`gitmem add TEXT` saves the first memory; `--store DIR` names another store."
                )
                raise NotFound("the personal store has no memories yet", hint)
            self.init(self._home.layout.root, origin=self._origin, actor=options.get("actor"))

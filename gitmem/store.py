"""The facade that every front end calls. Each method gathers its arguments and hands them on.

Modules are imported by the methods that need them, so that a read never loads the write path.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar, Unpack

from gitmem.config import refuse_newer_format
from gitmem.errors import InvalidInput, NotFound
from gitmem.home import Home, absolute, find_home, personal_folder
from gitmem.index.cache import Cache, View
from gitmem.index.filters import Filters, one_or_many, pairs_of, selection_of

if TYPE_CHECKING:
    from pathlib import Path
    from threading import Event

    from gitmem.index.database import Progress
    from gitmem.reads.check import Report
    from gitmem.reads.diff import Diff
    from gitmem.reads.listing import Entry
    from gitmem.reads.log import LogEntry
    from gitmem.reads.pages import Page
    from gitmem.reads.search import Hits
    from gitmem.reads.show import Memory
    from gitmem.reads.status import IndexHealth, Status
    from gitmem.writes.intent import WriteOptions
    from gitmem.writes.result import Written
    from gitmem.writes.settings import Config
    from gitmem.writes.writer import Writer

T = TypeVar("T")
Folder: TypeAlias = str | os.PathLike[str]
Words: TypeAlias = str | Sequence[str]
Pairs: TypeAlias = Mapping[str, object] | Iterable[tuple[str, object]]


class Store:
    """A folder of memories in git. Get one from `Store.open` or `Store.init`.

    It holds nothing open, every read sees the files as they are now, and threads may share it.
    """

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
        layout = init.prepare(root, tracked, commit)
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

    def __repr__(self) -> str:
        return f"Store.open({self._home.layout.root!r})"

    def search(
        self, query: str, *, limit: int = 10, offset: int = 0, **filters: Unpack[Filters]
    ) -> Hits:
        """The memories that match best. Any text is a query, and "a phrase" is the only syntax."""
        from gitmem.reads.search import search

        selection, inactive = selection_of(filters), filters.get("inactive", False)
        return self._read(
            lambda view: search(view, query, selection, inactive, limit, offset),
            as_of=filters.get("as_of"),
            words=True,
        )

    def list(
        self,
        *,
        sort: str = "updated",
        open_tasks: bool = False,
        deleted: bool = False,
        to_review: bool = False,
        limit: int = 50,
        offset: int = 0,
        **filters: Unpack[Filters],
    ) -> Page[Entry]:
        """A page of memories, sorted by `updated`, `created`, `importance` or `title`."""
        from gitmem.reads.listing import listing

        selection, page = selection_of(filters), listing
        if open_tasks:
            selection = selection.open_tasks()
        if to_review:
            selection = selection.to_review()
        elif not (deleted or filters.get("inactive")):
            selection = selection.active()
        if deleted:
            from gitmem.reads.deleted import deleted as page
        as_of = filters.get("as_of")
        return self._read(lambda view: page(view, selection, sort, limit, offset), as_of=as_of)

    def show(self, name: str, *, at: str | None = None) -> Memory:
        """One memory, now or at a commit or date."""
        from gitmem.reads.show import show

        return self._read(lambda view: show(view, name, at))

    def raw(self, name: str, *, at: str | None = None) -> bytes:
        """A memory's file, byte for byte."""
        from gitmem.reads.versions import raw

        return self._read(lambda view: raw(view, name, at))

    def log(
        self,
        name: str | None = None,
        *,
        actor: str | None = None,
        since: str | None = None,
        session: str | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Page[LogEntry]:
        """The store's history, or one memory's through its moves, newest first."""
        from gitmem.reads.log import log

        return self._read(lambda view: log(view, name, actor, since, session, limit, offset))

    def diff(self, name: str, from_: str | None = None, to: str | None = None) -> Diff:
        """A memory's latest change, or its change since a commit or between two."""
        from gitmem.reads.diff import diff

        return self._read(lambda view: diff(view, name, from_, to))

    def check(self, *, strict: bool = False) -> Report:
        """Every problem in the store."""
        from gitmem.reads.check import check

        return self._read(lambda view: check(view, strict))

    def status(self) -> Status:
        """Where the store is, what it holds, and each fault with the command that mends it."""
        from gitmem.reads.status import status

        return self._read(lambda view: status(view, self._home), words=True)

    def reindex(self) -> IndexHealth:
        """Build the caches again from the files and git."""
        if self._home.exists:
            self._cache.discard_all()
        return self.status().index

    def add(
        self,
        text: str,
        *,
        title: str | None = None,
        type: str | None = None,
        tag: Words = (),
        scope: str | None = None,
        tier: str | None = None,
        importance: int | str | None = None,
        confidence: float | str | None = None,
        expires: str | None = None,
        set: Pairs = (),
        link: Pairs = (),
        supersedes: Words = (),
        cite: Words = (),
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Save a memory. If an active one of that scope has this text, its id is returned."""
        from gitmem.writes.add import NewMemory, add

        named = {"title": title, "type": type, "scope": scope, "tier": tier}
        numbers = {"importance": importance, "confidence": confidence, "stale_after": expires}
        given = [(key, value) for key, value in (named | numbers).items() if value is not None]
        links = [*pairs_of(link), *(("supersedes", name) for name in one_or_many(supersedes))]
        new = NewMemory(text, [*given, *pairs_of(set)], one_or_many(tag), links, one_or_many(cite))
        return self._write("add", add, options, new=new)

    def edit(
        self,
        name: str,
        *,
        body: str | None = None,
        append: str | None = None,
        replace: tuple[str, str] | None = None,
        set: Pairs = (),
        unset: Words = (),
        tag: Words = (),
        untag: Words = (),
        cite: Words = (),
        uncite: Words = (),
        raw: bytes | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Change a memory, leaving every other byte as it is. `raw` replaces the whole file."""
        from gitmem.writes.edit import Edit, edit

        lists = map(one_or_many, (unset, tag, untag, cite, uncite))
        change = Edit(raw, body, replace, append, pairs_of(set), *lists)
        return self._write("edit", edit, options, name=name, change=change)

    def link(self, name: str, rel: str, target: str, **options: Unpack[WriteOptions]) -> Written:
        """Give a memory a typed link to another."""
        from gitmem.writes.link import link

        return self._write("link", link, options, name=name, relation=rel, other=target)

    def unlink(self, name: str, rel: str, target: str, **options: Unpack[WriteOptions]) -> Written:
        """Remove a typed link."""
        from gitmem.writes.link import unlink

        return self._write("unlink", unlink, options, name=name, relation=rel, other=target)

    def mv(
        self,
        old: str,
        new: str | None = None,
        *,
        to_store: Folder | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Move a memory or a folder and rewrite the links to it, or hand it to another store."""
        from gitmem.writes.intent import intent_of
        from gitmem.writes.move import hand_over, move

        if to_store is None:
            return self._write("mv", move, options, old=old, new=new)
        personal = absolute(to_store) == personal_folder()
        other = self.open(to_store, personal=personal, origin=self._origin)
        writers = self._writer("mv", options), other._writer("add", options)
        return hand_over(*writers, old, new, intent_of(options, self._origin))

    def rm(self, name: str, **options: Unpack[WriteOptions]) -> Written:
        """Delete a memory. History keeps it, and `restore` brings it back."""
        from gitmem.writes.lifecycle import delete

        return self._write("rm", delete, options, name=name)

    def retire(
        self, name: str, *, superseded_by: str | None = None, **options: Unpack[WriteOptions]
    ) -> Written:
        """Mark a memory as no longer true. Needs a `reason`."""
        from gitmem.writes.lifecycle import retire

        return self._write("retire", retire, options, name=name, superseded_by=superseded_by)

    def restore(
        self, name: str, *, at: str | None = None, **options: Unpack[WriteOptions]
    ) -> Written:
        """Undelete or un-retire a memory, or bring back its text of a commit or date."""
        from gitmem.writes.lifecycle import restore

        return self._write("restore", restore, options, name=name, at=at)

    def review(self, name: str, verdict: str, **options: Unpack[WriteOptions]) -> Written:
        """`accept` a memory, or `dispute` it with a `reason`. See `list(to_review=True)`."""
        from gitmem.writes.lifecycle import review

        return self._write("review", review, options, name=name, verdict=verdict)

    def undo(
        self, commit: str | None = None, *, dry_run: bool = False, **options: Unpack[WriteOptions]
    ) -> Written:
        """Revert a commit, or this actor's last operation that still stands, with a new commit."""
        from gitmem.writes.undo import undo

        return self._write("undo", undo, options, dry_run=dry_run, commit=commit)

    def commit(self, **options: Unpack[WriteOptions]) -> Written:
        """Commit the operations that wait, then the hand edits."""
        from gitmem.writes.commit import commit

        return self._write("commit", commit, options)

    def watch(
        self, *, settle: float = 2.0, stop: Event | None = None, **options: Unpack[WriteOptions]
    ) -> Iterator[Written]:
        """Commit each hand edit once it has been left alone for `settle` seconds, until `stop`."""
        from gitmem.writes.intent import GIT_USER, intent_of
        from gitmem.writes.watch import watch

        self._make_if_absent("commit", options)
        intent = intent_of(options, self._origin, default_actor=GIT_USER)
        return watch(self._cache, intent._replace(op_id=""), settle, stop)

    def config(
        self,
        key: str | None = None,
        value: object = None,
        *,
        unset: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Config:
        """Show all settings or one, or change one."""
        from gitmem.writes import settings

        layout, commit, changed = self._home.layout, None, False
        key = None if key is None else settings.known_key(key)
        if unset and (key is None or value is not None):
            raise InvalidInput("unsetting takes a key and no value", "Try: config --unset ignore")
        if key and (unset or value is not None):
            if settings.is_local(key):
                self._make_if_absent("config", options)
                changed = settings.set_local(layout, key, value)
            else:
                written = self._write("config", settings.set_shared, options, key=key, value=value)
                commit, changed = written.commit, written.changed
        return settings.describe(layout, key, commit, changed)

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
        operation: Callable[..., None],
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
            if action not in ("add", "commit", "config"):
                hint = (
                    "`gitmem add TEXT` saves the first memory; `--store DIR` names another store."
                )
                raise NotFound("the personal store has no memories yet", hint)
            self.init(self._home.layout.root, origin=self._origin, actor=options.get("actor"))

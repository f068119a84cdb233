"""The methods that change memories and settings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Unpack

from gitmem.errors import InvalidInput
from gitmem.index.filters import one_or_many, pairs_of
from gitmem.model.vocabulary import SELF
from gitmem.settings.locations import absolute, personal_folder
from gitmem.store.base import Base, Folder, Pairs, Words

if TYPE_CHECKING:
    from threading import Event

    from gitmem.model.written import Written
    from gitmem.writes.intent import WriteOptions
    from gitmem.writes.settings import Config


class WriteMethods(Base):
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
        applies_to: Words = (),
        when: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Save a memory. If an active one of that scope has this text, its id is returned."""
        from gitmem.writes.add import NewMemory, add

        named = {"title": title, "type": type, "scope": scope, "tier": tier}
        numbers = {"importance": importance, "confidence": confidence, "stale_after": expires}
        triggers = {"when": when or None, "applies_to": list(one_or_many(applies_to)) or None}
        fields = named | numbers | triggers
        given = [(key, value) for key, value in fields.items() if value is not None]
        links = [*pairs_of(link), *(("supersedes", name) for name in one_or_many(supersedes))]
        new = NewMemory(text, [*given, *pairs_of(set)], one_or_many(tag), links, one_or_many(cite))
        self._make_self_for([str(name) for _, name in links], options)
        return self._gateway.write("add", add, options, new=new)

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
        from gitmem.writes.edit import EditRequest, edit

        lists = map(one_or_many, (unset, tag, untag, cite, uncite))
        change = EditRequest(raw, body, replace, append, pairs_of(set), *lists)
        self._make_self_for([name], options)
        return self._gateway.write("edit", edit, options, name=name, change=change)

    def link(self, name: str, rel: str, target: str, **options: Unpack[WriteOptions]) -> Written:
        """Give a memory a typed link to another."""
        from gitmem.writes.link import link

        self._make_self_for([name, target], options)
        return self._gateway.write("link", link, options, name=name, relation=rel, other=target)

    def unlink(self, name: str, rel: str, target: str, **options: Unpack[WriteOptions]) -> Written:
        """Remove a typed link."""
        from gitmem.writes.link import unlink

        return self._gateway.write("unlink", unlink, options, name=name, relation=rel, other=target)

    def mv(
        self,
        old: str,
        new: str | None = None,
        *,
        to_store: Folder | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Move a memory or a folder and rewrite the links to it, or hand it to another store."""
        from gitmem.writes.move import hand_over, move

        if to_store is None:
            return self._gateway.write("mv", move, options, old=old, new=new)
        personal = absolute(to_store) == personal_folder()
        other = self.open(to_store, personal=personal, origin=self._gateway.origin)
        writers = self._gateway.writer("mv", options), other._gateway.writer("add", options)
        return hand_over(*writers, old, new, self._gateway.intent(options))

    def rm(self, name: str, **options: Unpack[WriteOptions]) -> Written:
        """Delete a memory. History keeps it, and `restore` brings it back."""
        from gitmem.writes.lifecycle import delete

        return self._gateway.write("rm", delete, options, name=name)

    def retire(
        self, name: str, *, superseded_by: str | None = None, **options: Unpack[WriteOptions]
    ) -> Written:
        """Mark a memory as no longer true. Needs a `reason`."""
        from gitmem.writes.lifecycle import retire

        return self._gateway.write(
            "retire", retire, options, name=name, superseded_by=superseded_by
        )

    def restore(
        self,
        name: str | None = None,
        *,
        at: str | None = None,
        snapshot: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Undelete or un-retire a memory, or bring back its text of a commit or date.

        With `snapshot`, return the whole store to that one.
        """
        from gitmem.writes.lifecycle import restore

        if snapshot is not None:
            from gitmem.sharing.snapshots import restore_snapshot

            if name or at:
                hint = "For one memory: gitmem restore ID --at refs/gitmem/snapshots/NAME"
                raise InvalidInput("a snapshot is of the whole store", hint)
            return self._gateway.write("restore", restore_snapshot, options, name=snapshot)
        if name is None:
            raise InvalidInput("there is nothing to restore", "Give an ID, or --snapshot NAME.")
        return self._gateway.write("restore", restore, options, name=name, at=at)

    def review(
        self,
        name: str,
        verdict: str,
        *,
        shown: Words | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """`accept` a memory, or `dispute` it with a `reason`. See `list(to_review=True)`.

        `shown` has the `digest` of each stale citation that the reviewer saw. If other changed
        code would be pinned, the review is refused.
        """
        from gitmem.writes.lifecycle import review

        # As in `undo`, a keyword that is not given must stay out of the op id's request.
        seen = {} if shown is None else {"shown": one_or_many(shown)}
        return self._gateway.write(
            "review", review, options, False, name=name, verdict=verdict, **seen
        )

    def undo(
        self,
        commit: str | None = None,
        *,
        of_session: str | None = None,
        dry_run: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Revert a commit, or this actor's last operation that still stands, with a new commit.

        `of_session` takes back all that a session wrote, here and in the personal store. The
        result is then an `UndoneSession`.
        """
        from gitmem.writes.undo import undo

        if of_session is None:
            return self._gateway.write("undo", undo, options, dry_run=dry_run, commit=commit)
        if commit is not None:
            raise InvalidInput("a commit and a session name two things to undo", "Give one.")
        from gitmem.sessions.undoing import undo_session

        return undo_session(self._gateway, of_session, options, dry_run)

    def commit(self, **options: Unpack[WriteOptions]) -> Written:
        """Commit the operations whose commit was put off, then the hand edits."""
        from gitmem.writes.commit import commit

        return self._gateway.write("commit", commit, options)

    def watch(
        self, *, settle: float = 2.0, stop: Event | None = None, **options: Unpack[WriteOptions]
    ) -> Iterator[Written]:
        """Commit each hand edit once it has been left alone for `settle` seconds, until `stop`."""
        from threading import Event

        from gitmem.writes.intent import GIT_USER
        from gitmem.writes.watch import watch

        self._gateway.make_if_absent("commit", options)
        intent = self._gateway.intent(options, default_actor=GIT_USER)

        def results(changed: Event) -> Iterator[Written]:
            with self.resident(changed.set):
                each = intent._replace(op_id="")
                yield from watch(self._gateway.cache, each, settle, changed, stop or Event())

        return results(Event())

    def config(
        self,
        key: str | None = None,
        value: object = None,
        *,
        unset: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Config:
        """Show all settings or one, or change one."""
        from gitmem.writes import settings, trust

        layout, commit, changed = self._gateway.layout, None, False
        key = None if key is None else settings.known_key(key)
        if unset and (key is None or value is not None):
            raise InvalidInput("unsetting takes a key and no value", "Try: config --unset ignore")
        if key and (unset or value is not None):
            if settings.is_local(key):
                self._gateway.make_if_absent("config", options)
                changed = trust.set_local_setting(layout, key, value)
            else:
                written = self._gateway.write(
                    "config", settings.set_shared, options, key=key, value=value
                )
                commit, changed = written.commit, written.changed
        return settings.describe(layout, key, commit, changed)

    def _make_self_for(self, names: Sequence[str], options: WriteOptions) -> None:
        """Create the personal store's `self` memory the first time that a write names it."""
        from gitmem.writes.self_memory import make_self

        if SELF in names and self._gateway.location.is_personal:
            self._gateway.write("add", make_self, {"actor": options.get("actor")})

"""Any sequence of operations leaves the store as it leaves a few dicts and lists."""

import shutil
from itertools import count
from typing import NamedTuple

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support import git, ids, write

from gitmem import Store


class Note(NamedTuple):
    word: str
    links: frozenset = frozenset()
    retired: str = ""


class Event(NamedTuple):
    """`before` and `after` hold the notes that changed, with None for no file."""

    action: str
    before: dict
    after: dict
    former_id: str | None = None


def present(notes):
    return {id_: note for id_, note in notes.items() if note}


def differing(old, new):
    return {id_: new.get(id_) for id_ in {*old, *new} if old.get(id_) != new.get(id_)}


def one_of(choices, number):
    return sorted(choices)[number % len(choices)]


numbers = st.integers(0, 5)
with_notes = precondition(lambda self: self.notes)


class Machine(RuleBasedStateMachine):
    def __init__(self, folder, mode):
        super().__init__()
        self.store, self.mode = Store.init(folder, commit=mode), mode
        self.words = (f"w{number}x" for number in count(100))
        self.notes = {}
        self.committed = [Event("init", {}, {})]
        self.waiting = []
        self.undoable = []

    def replay(self, events):
        """The last text that history has of each id, and None for one that is gone."""
        return {id_: note for event in events for id_, note in event.after.items()}

    def recorded(self):
        return present(self.replay(self.committed + self.waiting))

    def deleted(self):
        last = {}
        for event in self.committed + self.waiting:
            last.update(present(event.after))
            last.pop(event.former_id, None)
        return {id_: note for id_, note in last.items() if id_ not in self.notes}

    def record(self, action, changes, former_id=None):
        changes = {id_: note for id_, note in changes.items() if note != self.notes.get(id_)}
        by_hand = differing(self.recorded(), self.notes)
        log = self.committed if self.mode == "auto" else self.waiting
        if in_the_way := {id_: by_hand[id_] for id_ in changes if id_ in by_hand}:
            log.append(Event("commit", {}, in_the_way))
        if changes:
            log.append(Event(action, {id_: self.notes.get(id_) for id_ in changes}, changes))
            log[-1] = log[-1]._replace(former_id=former_id)
            self.undoable += [log[-1]] if action != "undo" else []
            self.notes = present(self.notes | changes)

    @initialize()
    def start_with_two(self):
        self.add()
        self.add()

    @rule()
    def add(self):
        word = next(self.words)
        self.store.add(word, title=f"n{word[1:-1]}")
        self.record("add", {f"fact/n{word[1:-1]}": Note(word)})

    @with_notes
    @rule(number=numbers)
    def edit(self, number):
        id_, word = one_of(self.notes, number), next(self.words)
        self.store.edit(id_, body=word)
        self.record("edit", {id_: self.notes[id_]._replace(word=word)})

    @precondition(lambda self: len(self.notes) > 1)
    @rule(number=numbers, rel=st.sampled_from(["supersedes", "supports"]), other=numbers)
    def link(self, number, rel, other):
        id_ = one_of(self.notes, number)
        note, target = self.notes[id_], one_of(self.notes.keys() - {id_}, other)
        self.store.link(id_, rel, target)
        self.record("link", {id_: note._replace(links=note.links | {(rel, target)})})

    @with_notes
    @rule(number=numbers)
    def mv(self, number):
        old, new = one_of(self.notes, number), f"moved/n{next(self.words)[1:-1]}"
        self.store.mv(old, new)
        changes = {
            id_: note._replace(
                links=frozenset((rel, new if to == old else to) for rel, to in note.links)
            )
            for id_, note in self.notes.items()
        }
        self.record("mv", changes | {old: None, new: changes[old]}, former_id=old)

    @with_notes
    @rule(number=numbers)
    def rm(self, number):
        id_ = one_of(self.notes, number)
        self.store.rm(id_)
        self.record("rm", {id_: None})

    @with_notes
    @rule(number=numbers)
    def retire_or_restore(self, number):
        id_ = one_of(self.notes, number)
        note = self.notes[id_]
        if note.retired:
            self.store.restore(id_)
            self.record("restore", {id_: note._replace(retired="")})
        else:
            reason = f"Reason {next(self.words)[1:-1]}"
            self.store.retire(id_, reason=reason)
            self.record("retire", {id_: note._replace(retired=reason)})

    @precondition(lambda self: self.deleted())
    @rule(number=numbers)
    def undelete(self, number):
        id_ = one_of(self.deleted(), number)
        self.store.restore(id_)
        self.record("restore", {id_: self.deleted()[id_]})

    @precondition(lambda self: self.undoable and self.is_untouched(self.undoable[-1]))
    @rule()
    def undo(self):
        event = self.undoable.pop()
        self.store.undo()
        moved = event.former_id and next(id_ for id_ in event.before if not event.before[id_])
        self.record("undo", event.before, former_id=moved)

    def is_untouched(self, event):
        return all(self.notes.get(id_) == note for id_, note in event.after.items())

    @rule()
    def write_by_hand(self):
        word = next(self.words)
        id_ = f"hand/n{word[1:-1]}"
        write(self.store.path, {f"{id_}.md": f"---\ntype: idea\n---\n{word}\n"})
        self.notes[id_] = Note(word)

    @with_notes
    @rule(number=numbers)
    def edit_by_hand(self, number):
        id_, word = one_of(self.notes, number), next(self.words)
        file = self.store.path / f"{id_}.md"
        file.write_text(file.read_text().replace(self.notes[id_].word, word))
        self.notes[id_] = self.notes[id_]._replace(word=word)

    # Deleting a file that only a waiting operation made takes that operation back instead.
    def deletable(self):
        return self.notes.keys() - (
            self.replay(self.waiting).keys() - present(self.replay(self.committed)).keys()
        )

    @precondition(lambda self: self.deletable())
    @rule(number=numbers)
    def delete_by_hand(self, number):
        id_ = one_of(self.deletable(), number)
        (self.store.path / f"{id_}.md").unlink()
        del self.notes[id_]

    @rule()
    def commit(self):
        by_hand = differing(self.recorded(), self.notes)
        self.store.commit(actor="human:Ada")
        self.committed += self.waiting + ([Event("commit", {}, by_hand)] if by_hand else [])
        self.waiting = []
        assert git(self.store.path, "status", "--porcelain") == ""

    def unseen_by_git(self):
        return differing(present(self.replay(self.committed)), self.notes)

    # Git cannot see operations that cancel out, and only guesses at moves.
    @precondition(lambda self: self.unseen_by_git())
    @precondition(lambda self: self.replay(self.waiting).keys() <= self.unseen_by_git().keys())
    @precondition(lambda self: not any(event.former_id for event in self.waiting))
    @rule()
    def commit_with_plain_git(self):
        git(self.store.path, "add", "-A")
        git(self.store.path, "commit", "-qm", "Plain")
        self.committed.append(Event("plain", {}, self.unseen_by_git()))
        self.undoable = [event for event in self.undoable if event not in self.waiting]
        self.waiting = []

    @rule()
    def delete_the_cache(self):
        shutil.rmtree(self.store.path / ".git/gitmem/cache")

    def inactive(self, id_):
        def superseded_by(start):
            note = self.notes[start]
            targets = {to for rel, to in note.links if rel == "supersedes" and to in self.notes}
            return set() if note.retired else targets

        below = set()
        while fresh := set().union(*map(superseded_by, below | {id_})) - below:
            below |= fresh
        superseded = any(id_ in superseded_by(other) for other in self.notes.keys() - below)
        return ("retired",) * bool(self.notes[id_].retired) + ("superseded",) * superseded

    @invariant()
    def memories_agree(self):
        files = self.store.path.glob("*/*.md")
        assert {f"{file.parent.name}/{file.stem}" for file in files} == set(self.notes)
        assert set(ids(self.store.list())) == {id_ for id_ in self.notes if not self.inactive(id_)}
        for id_, note in self.notes.items():
            memory = self.store.show(id_)
            assert (memory.body, memory.inactive) == (note.word, self.inactive(id_))
            assert {(link.rel, link.text) for link in memory.links} == note.links
            assert {(link.rel, link.source) for link in memory.backlinks} == {
                (rel, source)
                for source, other in self.notes.items()
                for rel, to in other.links
                if to == id_
            }
            assert ids(self.store.search(note.word, inactive=True)) == [id_]

    @invariant()
    def the_log_agrees(self):
        log = [
            (entry.action if entry.origin else "plain", set(entry.ids), bool(entry.commit))
            for entry in reversed(self.store.log(limit=0).results)
        ]
        assert log == [
            (event.action, event.after.keys() - {event.former_id}, is_committed)
            for events, is_committed in ((self.committed, True), (self.waiting, False))
            for event in events
        ]


@pytest.mark.parametrize("mode", ["auto", pytest.param("manual", marks=pytest.mark.long)])
def test_any_sequence_of_operations_agrees_with_the_model(tmp_path, mode):
    folders = (tmp_path / f"store-{number}" for number in count())
    run_state_machine_as_test(
        lambda: Machine(next(folders), mode),
        settings=settings(max_examples=8, stateful_step_count=20),
    )

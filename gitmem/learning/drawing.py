"""Has a model read the digests, the newest session first, and saves what it draws from each."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from sqlite3 import Connection
from typing import NamedTuple

from gitmem.delivery.framing import tokens_in
from gitmem.digests import lessons, queries
from gitmem.digests.database import opened
from gitmem.digests.following import learned_folder
from gitmem.digests.lessons import Candidate
from gitmem.digests.results import Digest, PastSession
from gitmem.errors import Conflict
from gitmem.exchange.results import Skips
from gitmem.gateway import Gateway
from gitmem.index.cache import View
from gitmem.index.filters import EVERYTHING
from gitmem.learning import prompt
from gitmem.learning.models.base import BadAnswer, Model, ModelFailure, Unavailable
from gitmem.learning.nearest import LONGEST_KNOWN, MOST_KNOWN, nearest
from gitmem.learning.novelty import named_by, rejected_lessons, why_not_new
from gitmem.learning.results import Drawn, Sending
from gitmem.learning.saving import Saving
from gitmem.learning.vetting import candidates_in
from gitmem.model.written import Written
from gitmem.vcs.layout import Layout
from gitmem.vcs.locks import exclusive, is_held
from gitmem.writes.intent import WriteOptions

_STILL_RUNNING_SECONDS = 3600
_MOST_FAILURES_IN_A_ROW = 3
_MOST_REJECTED_SHOWN = 30


class Unread(NamedTuple):
    about: PastSession
    turns: list[Digest]
    has_often_failed: bool


def unread_sessions(database: Connection, since: float) -> list[Unread]:
    """The newest first, and those that keep failing last, so that they hold up no others.

    A turn that may still be running waits, as it would be read only once.
    """
    unread, recently = lessons.unread_turns(database, since), time.time() - _STILL_RUNNING_SECONDS
    for turns in unread.values():
        if turns[-1].ended > recently and not turns[-1].is_closed:
            turns.pop()
    failing = lessons.often_failed(database)
    found = (
        Unread(about, unread[session], session in failing)
        for session, about in queries.all_sessions(database).items()
        if unread.get(session)
    )
    return sorted(found, key=lambda one: one.has_often_failed)


@contextmanager
def one_at_a_time(layout: Layout, *, wait: bool) -> Iterator[None]:
    """Two runs at once would send the same turns."""
    path = os.path.join(learned_folder(layout), "drawing.lock")
    if not wait and is_held(path):
        raise Conflict("another `gitmem learn` is asking a model", "Let it finish.", code="busy")
    with exclusive(path):
        yield


class Drawing:
    def __init__(
        self, gateway: Gateway, database: Connection, model: Model, options: WriteOptions
    ) -> None:
        self._gateway, self._database, self._model = gateway, database, model
        self._options = options
        self._dropped, self._failed = Skips(), Skips()
        self._writes: list[Written] = []
        self._failures_in_a_row = 0

    def sending(self, sessions: Sequence[Unread]) -> Sending:
        parts = [(one.about, part) for one in sessions for part in prompt.in_parts(one.turns)]
        held = sum(
            gateway.read(lambda view: view.catalogue.count(EVERYTHING.active()))
            for gateway in self._trusted()
        )
        known = tokens_in("x" * LONGEST_KNOWN * min(held, MOST_KNOWN))
        tokens = sum(tokens_in(prompt.request(*part)) + known for part in parts)
        turns = sum(len(one.turns) for one in sessions)
        return Sending(self._model.recipient, len(sessions), turns, len(parts), tokens)

    def run(
        self, sessions: Sequence[Unread], report: Callable[[Drawn], object] | None = None
    ) -> Drawn:
        """`report` gets the totals so far, after each session."""
        unfinished = {one.about.session for one in sessions}
        self._save(lambda session: session not in unfinished)  # What a killed run left.
        done, stopped = 0, None
        for one in sessions:
            try:
                done += self._ask_about(one)
            except Unavailable as error:
                stopped = str(error)
                break
            self._save(one.about.session.__eq__)
            if report:
                report(self._result(done, None))
        return self._result(done, stopped)

    def _result(self, sessions: int, stopped: str | None) -> Drawn:
        return Drawn(
            sessions=sessions,
            saved=sum(len(written.ids) for written in self._writes),
            writes=tuple(self._writes),
            dropped=self._dropped.reasons,
            failed=self._failed.reasons,
            stopped=stopped,
        )

    def _ask_about(self, unread: Unread) -> bool:
        """Whether the model answered for all of the session. A later run asks for the rest."""
        session, is_whole = unread.about.session, True
        for turns in prompt.in_parts(unread.turns):
            try:
                answer = self._model.answer(self._request(unread.about, turns))
                found = candidates_in(answer, turns, self._dropped)
            except Unavailable:
                raise
            except ModelFailure as error:
                self._note_failure(session, turns, error)
                is_whole = False
            else:
                self._failures_in_a_row = 0
                signed = (
                    one._replace(model=self._model.name, host=unread.about.host) for one in found
                )
                lessons.note_answer(self._database, session, turns, signed)
        return is_whole

    def _note_failure(self, session: str, turns: Sequence[Digest], error: ModelFailure) -> None:
        self._failed.add(str(error), session)
        if isinstance(error, BadAnswer):
            self._failures_in_a_row = 0
        else:
            self._failures_in_a_row += 1
        lessons.note_failure(self._database, session, turns)
        if self._failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
            raise Unavailable(f"{_MOST_FAILURES_IN_A_ROW} requests in a row failed: {error}")

    def _request(self, about: PastSession, turns: Sequence[Digest]) -> str:
        near = partial(nearest, turns=turns)
        known = [one for gateway in self._trusted() for one in gateway.read(near, words=True)]
        saved = lessons.saved_lessons(self._database)
        rejected = self._gateway.read(lambda view: rejected_lessons(view, saved))
        titles = [one.title for one in rejected[:_MOST_REJECTED_SHOWN]]
        return prompt.request(about, turns, known, titles)

    def _trusted(self) -> list[Gateway]:
        return [one for one in self._gateway.with_personal() if one.location.is_trusted]

    def _save(self, is_due: Callable[[str], bool]) -> None:
        for session, candidates in lessons.waiting_candidates(self._database).items():
            if is_due(session):
                personal = [
                    one
                    for one in candidates
                    if one.personal and not self._gateway.location.is_personal
                ]
                self._write(
                    self._gateway, session, [one for one in candidates if one not in personal]
                )
                if personal := [one for one in personal if self._is_new_to_project(one)]:
                    self._write(Gateway.open(None, True, self._gateway.origin), session, personal)
                lessons.drop_candidates(self._database, session)

    def _is_new_to_project(self, candidate: Candidate) -> bool:
        """A model may call personal what the project has already, or has rejected."""
        saved = lessons.saved_lessons(self._database)

        def why_not(view: View) -> str | None:
            replaced = list(named_by(view, candidate))
            return why_not_new(view, candidate, rejected_lessons(view, saved), replaced)

        if reason := self._gateway.read(why_not, words=True):
            self._dropped.add(reason, candidate.title)
        return not reason

    def _write(self, gateway: Gateway, session: str, candidates: Sequence[Candidate]) -> None:
        if not candidates:
            return
        # After a kill between the commit and our note of it, the op id keeps it from a repeat.
        op_id = "learn-" + hashlib.sha256(ascii((session, candidates)).encode()).hexdigest()[:32]
        options: WriteOptions = {
            "actor": self._options.get("actor"),
            "session": session,
            "op_id": op_id,
        }
        gateway.make_if_absent("learn", options)
        with opened(gateway.layout, create=True) as database:
            written = gateway.write(
                "learn", Saving(database, candidates, self._dropped).fill, options
            )
        if written.changed:
            self._writes.append(written)

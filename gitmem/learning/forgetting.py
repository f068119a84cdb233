"""Erases the digest of one session for good, or of all and turns learning off."""

from gitmem.digests import keeping, queries
from gitmem.digests.database import opened, remove_database
from gitmem.digests.following import Following, change_following
from gitmem.errors import GitmemError, NotFound
from gitmem.learning.results import Learned
from gitmem.reads.log import session_named
from gitmem.vcs.layout import Layout

EVERY_SESSION = "all"


def forget(layout: Layout, name: str, dry_run: bool) -> Learned:
    if name.strip().lower() == EVERY_SESSION:
        return _forget_all(layout, dry_run)
    with opened(layout) as database:
        session = session_named(name, queries.all_sessions(database))
        if session is None and not keeping.is_forgotten(database, name):
            hint = "`gitmem sessions` lists them, and `gitmem search --sessions` finds one."
            raise NotFound(f"no learned session is named '{name}'", hint, code="no-such-session")
        if session and not dry_run:
            keeping.forget(database, session)
        sessions, turns = queries.counts(database)
    forgotten = (session or name,)
    return Learned(total_sessions=sessions, total_turns=turns, forgotten=forgotten, dry_run=dry_run)


def _forget_all(layout: Layout, dry_run: bool) -> Learned:
    if not dry_run:
        change_following(layout, lambda _: Following())
    sessions: tuple[str, ...] = ()
    try:
        with opened(layout) as database:
            sessions = tuple(queries.all_sessions(database))
            if not dry_run:
                keeping.forget_all(database)
    except GitmemError as error:
        if error.code != "damaged-digests" or dry_run:
            raise
        remove_database(layout)
    return Learned(forgotten=sessions, dry_run=dry_run)

"""Erases the digest of one session for good, or of all and turns learning off."""

from gitmem.digests import keeping, queries
from gitmem.digests.database import opened, remove_database
from gitmem.digests.following import Following, change_following
from gitmem.errors import GitmemError, NotFound
from gitmem.gateway import Gateway
from gitmem.learning.results import Learned
from gitmem.reads.log import session_named

EVERY_SESSION = "all"


def forget(gateway: Gateway, name: str, dry_run: bool) -> Learned:
    """The personal store is cleared too, as it has the quotes of this project's personal notes."""
    if name.strip().lower() == EVERY_SESSION:
        return _forget_all(gateway, dry_run)
    with opened(gateway.layout) as database:
        session = session_named(name, queries.all_sessions(database))
        if session is None and not keeping.is_forgotten(database, name):
            hint = "`gitmem sessions` lists them, and `gitmem search --sessions` finds one."
            raise NotFound(f"no learned session is named '{name}'", hint, code="no-such-session")
    for one in gateway.with_personal() if session and not dry_run else ():
        with opened(one.layout) as database:
            keeping.forget(database, session or name)
    with opened(gateway.layout) as database:
        sessions, turns = queries.counts(database)
    forgotten = (session or name,)
    return Learned(total_sessions=sessions, total_turns=turns, forgotten=forgotten, dry_run=dry_run)


def _forget_all(gateway: Gateway, dry_run: bool) -> Learned:
    sessions: list[str] = []
    for one in gateway.with_personal():
        if not dry_run:
            change_following(one.layout, lambda _: Following())
        try:
            with opened(one.layout) as database:
                sessions += queries.all_sessions(database)
                if not dry_run:
                    keeping.forget_all(database)
        except GitmemError as error:
            if error.code != "damaged-digests" or dry_run:
                raise
            remove_database(one.layout)
    return Learned(forgotten=tuple(dict.fromkeys(sessions)), dry_run=dry_run)
